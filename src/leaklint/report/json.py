"""An array in ruff's shape, plus each finding's trace."""

import os
from collections.abc import Iterator

from leaklint.findings import Finding, Fix, Span
from leaklint.report import Run
from leaklint.report.text import as_json
from leaklint.rules import RULES


def render(run: Run) -> Iterator[str]:
    yield as_json([_finding(finding) for finding in run.findings])


def _place(span: Span) -> dict[str, object]:
    return {
        "cell": span.cell,
        "location": {"row": span.line, "column": span.column},
        "end_location": {"row": span.end_line, "column": span.end_column},
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "code": finding.code,
        "name": RULES[finding.code].name,
        "message": finding.message,
        "severity": finding.severity,
        "url": None,
        "filename": os.path.abspath(finding.span.path),
        **_place(finding.span),
        "noqa_row": finding.statement.span.end_line,
        "note": finding.note,
        "help": finding.help,
        "trace": [
            {
                "message": label.text,
                "filename": os.path.abspath(label.span.path),
                **_place(label.span),
            }
            for label in (finding.primary, *finding.trace)
            if label.text
        ],
        "fix": finding.fix and _fix(finding.fix),
    }


def _fix(fix: Fix) -> dict[str, object]:
    return {
        "applicability": "safe" if fix.safe else "unsafe",
        "message": fix.message,
        "edits": [{"content": edit.content, **_place(edit.span)} for edit in fix.edits],
    }
