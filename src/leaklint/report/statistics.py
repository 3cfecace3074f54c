"""How many findings each rule has, and from how many causes."""

from collections import Counter
from collections.abc import Iterator

from leaklint.findings import by_cause
from leaklint.report import Run
from leaklint.report.text import as_json, counted
from leaklint.rules import RULES


def render(run: Run, is_json: bool) -> Iterator[str]:
    counts = Counter(sorted(finding.code for finding in run.findings)).most_common()
    causes = Counter(findings[0].code for findings in by_cause(run.findings))
    if is_json:
        rows = [
            {"code": code, "name": RULES[code].name, "count": count, "causes": causes[code]}
            for code, count in counts
        ]
        yield as_json(rows)
        return
    for code, count in counts:
        fewer = f"\t({counted(causes[code], 'cause')})" * (causes[code] < count)
        yield f"{count:{len(str(counts[0][1]))}}\t{code}\t{RULES[code].name}{fewer}\n"
