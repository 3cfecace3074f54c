"""GitHub Actions workflow commands."""

from collections.abc import Iterator

from leaklint.report import Run
from leaklint.report.physical import Locator, description
from leaklint.report.text import location, without_controls

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def _escaped(text: str, also: str = "") -> str:
    for character in "%\r\n" + also:
        text = text.replace(character, f"%{ord(character):02X}")
    return without_controls(text)


def render(run: Run) -> Iterator[str]:
    locator = Locator(run)
    for finding in run.findings:
        span = locator.span(finding.span)
        properties: dict[str, object] = {
            "title": f"leaklint ({finding.code})",
            "file": span.path,
            "line": span.line,
            "col": span.column,
            "endLine": span.end_line,
            "endColumn": span.end_column,
        }
        if span.line != span.end_line:
            del properties["col"], properties["endColumn"]
        lines = [f"{finding.code} {description(finding)}"]
        lines += [f"{location(label.span)}: {label.text}" for label in finding.trace]
        lines += [f"help: {finding.help}"] if finding.help else []
        listed = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items()
        )
        yield f"::{_LEVELS[finding.severity]} {listed}::{_escaped(chr(10).join(lines))}\n"
