"""GitHub Actions workflow commands: one annotation for each cause, at its first statement."""

from collections.abc import Iterator

from leaklint.findings import Label
from leaklint.report import Run
from leaklint.report.causes import Cause, causes, source_line
from leaklint.report.physical import Locator, with_cell
from leaklint.report.text import location, printable, without_controls

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def _escaped(text: str, also: str = "") -> str:
    for character in "%\r\n" + also:
        text = text.replace(character, f"%{ord(character):02X}")
    return without_controls(text)


def render(run: Run) -> Iterator[str]:
    locator = Locator(run)
    for cause in causes(run.findings):
        finding = cause.first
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
        listed = ",".join(
            f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items()
        )
        yield f"::{_LEVELS[finding.severity]} {listed}::{_escaped(chr(10).join(_message(cause)))}\n"


def _message(cause: Cause) -> Iterator[str]:
    """A long list comes last, so that a message which is cut short keeps its help."""
    yield f"{cause.first.code} {with_cell(cause.headline, cause.first.span)}"
    for label, stops in cause.statements if len(cause.findings) > 1 else ():
        yield _statement(label)
        yield f"  {label.text}"
        yield from (f"  {_stop(stop)}" for stop in stops)
    yield from map(_stop, cause.trace)
    yield from (f"help{scope}: {text}" for text, scope in cause.helps)
    for heading, labels in cause.rest.items():
        yield heading
        yield from map(_statement, labels)


def _statement(label: Label) -> str:
    return f"{location(label.span)}: {printable(source_line(label))}"


def _stop(label: Label) -> str:
    return f"{location(label.span)}: {label.text}"
