"""Work out the edits that repair findings. Nothing here writes a file.

A planner returns a fix only where the lineage and the names show it to be valid. The edited code is
then analysed again, and a fix that does not hold up is not offered.
"""

from importlib import import_module

from leaklint.analysis.program import Analysis
from leaklint.findings import Finding

PLANNERS = {
    "LK101": "resampling",
    "LK102": "resampling",
    "LK103": "resampling",
    "LK104": "held_out",
    "LK201": "pipeline_import",
    "LK301": "transformers",
    "LK302": "transformers",
    "LK304": "refits",
    "LK404": "stratify",
}


def attach_fixes(findings: list[Finding], analysis: Analysis) -> list[Finding]:
    candidates = [
        (finding, report)
        for finding in findings
        if finding.code in PLANNERS
        and (report := analysis.reports[finding])
        and report.evidence
        and report.site.path == finding.span.path
    ]
    if not candidates:
        return findings
    from leaklint.fixes.editor import Editor, NoFixError
    from leaklint.fixes.name_index import NameIndex
    from leaklint.fixes.verify import verified

    index, planned = NameIndex(analysis), {}
    for finding, report in candidates:
        planner = import_module(f"leaklint.fixes.planners.{PLANNERS[finding.code]}")
        try:
            planned[finding] = planner.plan(Editor(index, analysis.flow), report.evidence)
        except NoFixError:
            continue
    fixes = verified(planned, analysis)
    return [finding._replace(fix=fixes.get(finding)) for finding in findings]
