"""An array in ruff's shape, plus each finding's trace and cause."""

import hashlib
import os
from collections.abc import Iterator

from leaklint.findings import Finding, Fix, Label, Span
from leaklint.report import Run, relative
from leaklint.report.text import as_json
from leaklint.rules import RULES


def render(run: Run) -> Iterator[str]:
    yield as_json([finding_fields(finding) for finding in run.findings])


def _place(span: Span) -> dict[str, object]:
    return {
        "cell": span.cell,
        "location": {"row": span.line, "column": span.column},
        "end_location": {"row": span.end_line, "column": span.end_column},
    }


def where(span: Span) -> dict[str, object]:
    return {"filename": os.path.abspath(span.path), **_place(span)}


def stop_fields(label: Label) -> dict[str, object]:
    return {"message": label.text, **where(label.span)}


def finding_fields(finding: Finding) -> dict[str, object]:
    return {
        "code": finding.code,
        "name": RULES[finding.code].name,
        "message": finding.message,
        "severity": finding.severity,
        "url": None,
        **where(finding.span),
        "noqa_row": finding.statement.span.end_line,
        "note": finding.note,
        "help": finding.help,
        "trace": [stop_fields(label) for label in (finding.primary, *finding.trace) if label.text],
        "fix": finding.fix and _fix(finding.fix),
        "cause": _cause(finding),
    }


def _cause(finding: Finding) -> str:
    """The same however the files were named, and in any copy of the working directory."""
    code, (spans, turn), message = finding.cause
    places = [(relative(os.path.abspath(span.path)), *span[1:]) for span in spans]
    return hashlib.sha256(ascii((code, places, turn, message)).encode()).hexdigest()[:16]


def _fix(fix: Fix) -> dict[str, object]:
    return {
        "applicability": "safe" if fix.safe else "unsafe",
        "message": fix.message,
        "edits": [{"content": edit.content, **_place(edit.span)} for edit in fix.edits],
    }
