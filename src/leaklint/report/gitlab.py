"""A GitLab Code Quality report."""

import hashlib
from collections import Counter
from collections.abc import Iterator

from leaklint.config.baseline import fingerprint
from leaklint.report import Run
from leaklint.report.physical import Locator, description
from leaklint.report.text import as_json

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def render(run: Run) -> Iterator[str]:
    locator, repeats, entries = Locator(run), Counter[object](), []
    for finding in run.findings:
        span = locator.span(finding.span)
        key = (span.path, finding.code, fingerprint(finding))
        repeats[key] += 1  # GitLab shows only one of the entries that share a fingerprint
        entries.append(
            {
                "description": f"{finding.code} {description(finding)}",
                "check_name": finding.code,
                "fingerprint": hashlib.sha256(ascii((key, repeats[key])).encode()).hexdigest()[:32],
                "severity": _SEVERITIES[finding.severity],
                "location": {
                    "path": span.path,
                    "lines": {"begin": span.line, "end": span.end_line},
                },
            }
        )
    yield as_json(entries)
