"""How many findings each rule has."""

from collections import Counter
from collections.abc import Iterator

from leaklint.report import Run
from leaklint.report.text import as_json
from leaklint.rules import RULES


def render(run: Run, is_json: bool) -> Iterator[str]:
    counts = Counter(sorted(finding.code for finding in run.findings)).most_common()
    if is_json:
        rows = [{"code": code, "name": RULES[code].name, "count": count} for code, count in counts]
        yield as_json(rows)
        return
    for code, count in counts:
        yield f"{count:{len(str(counts[0][1]))}}\t{code}\t{RULES[code].name}\n"
