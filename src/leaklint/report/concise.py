"""One line for each finding."""

from collections.abc import Iterator

from leaklint.report import Run
from leaklint.report.text import headline, location


def render(run: Run) -> Iterator[str]:
    for finding in run.findings:
        message = headline(finding.severity, finding.message)
        yield f"{location(finding.span)}: {finding.code} {message}\n"
