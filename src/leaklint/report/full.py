"""Each cause with its annotated source, why it matters and what to do."""

import unicodedata
from collections.abc import Iterator

import click

from leaklint.findings import Finding, Label
from leaklint.report import Run
from leaklint.report.causes import Cause, causes, source_line
from leaklint.report.text import clipped, headline, location, printable, summary

MAX_LINES = 5
MAX_WIDTH = 140
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def render(run: Run) -> Iterator[str]:
    for cause in causes(run.findings):
        yield show(cause, run.colour) + "\n"
    yield summary(run) + "\n"


def show(cause: Cause, colour: bool) -> str:
    def paint(text: str, shade: str | None = "blue") -> str:
        return click.style(text, fg=shade, bold=True) if colour else text

    def excerpt(label: Label, is_step: bool) -> Iterator[str]:
        is_first = label is steps[0]
        yield bar if is_first else f" {margin}{paint(':::')} {location(label.span)}"
        for number, source, indent, width in _rows(label):
            yield f"{paint(f' {number:>{len(margin)}} |')} {source}".rstrip()
            if width:
                mark = ("^" if is_step else "-") * width
                if number == str(label.span.end_line):
                    mark = f"{mark} {printable(label.text)}".rstrip()
                yield f"{bar} {' ' * indent}{paint(mark, shade if is_step else 'blue')}"
        yield bar

    first, steps = cause.first, [statement.label for statement in cause.statements]
    labels = [label for step, stops in cause.statements for label in (step, *stops)] + cause.trace
    shade = _COLOURS[first.severity]
    margin = " " * len(str(max(label.span.end_line for label in labels)))
    bar = paint(f" {margin} |")
    message = headline(first.severity, cause.headline)
    lines = [f"{paint(location(first.span), None)}: {paint(first.code, shade)} {message}"]
    for label in labels:
        if label.lines:
            lines += excerpt(label, label in steps)
    for heading, listed in cause.rest.items():
        lines.append(f" {margin} {paint('=')} {printable(heading)}")
        lines += [f"{bar} {location(at.span)}: {printable(source_line(at))}" for at in listed]
        lines.append(bar)
    for title, remarks in (
        ("why", cause.notes),
        ("help", cause.helps),
        ("fix", cause.remarks(_fix)),
    ):
        lines += [
            f" {margin} {paint('=')} {paint(title, None)}{scope}: {printable(text)}"
            for text, scope in remarks
        ]
    return "\n".join(lines) + "\n"


def _fix(finding: Finding) -> str:
    fix = finding.fix
    return f"{fix.message} (`--fix{'' if fix.safe else ' --unsafe-fixes'}`)" if fix else ""


def _rows(label: Label) -> Iterator[tuple[str, str, int, int]]:
    """Each line's number and text, and the indent and width of the mark below it."""
    span, last = label.span, len(label.lines) - 1
    for index, line in enumerate(label.lines):
        if last >= MAX_LINES and MAX_LINES - 2 <= index < last:
            if index == last - 1:
                yield "", "...", 0, 0
            continue
        start = span.column - 1 if index == 0 else len(line) - len(line.lstrip())
        end = span.end_column - 1 if index == last else len(line)
        before, marked, after = (
            _shown(part) for part in (line[:start], line[start:end], line[end:])
        )
        if len(before + marked + after) > MAX_WIDTH:
            before = before if len(before) < 50 else "..." + before[-40:]
            marked = clipped(marked, MAX_WIDTH - len(before))
            after = clipped(after, max(MAX_WIDTH - len(before + marked), 3))
        width = max(_width(marked), 1) if index in (0, last) else 0
        yield str(span.line + index), before + marked + after, _width(before), width


def _shown(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )
