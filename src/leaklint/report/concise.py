"""One line for each finding."""

from collections.abc import Iterator

from leaklint.report import Run
from leaklint.report.text import headline, location


def render(run: Run) -> Iterator[str]:
    for finding in run.findings:
        yield f"{location(finding.span)}: {finding.code} {headline(finding)}\n"
