"""Each finding with its annotated source, why it matters and what to do."""

import unicodedata
from collections.abc import Iterator

import click

from leaklint.findings import Finding, Label
from leaklint.report import Run
from leaklint.report.text import clipped, headline, location, printable, summary

MAX_LINES = 5
MAX_WIDTH = 140
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def render(run: Run) -> Iterator[str]:
    for finding in run.findings:
        yield show(finding, run.colour) + "\n"
    yield summary(run) + "\n"


def show(finding: Finding, colour: bool) -> str:
    def paint(text: str, shade: str | None = "blue") -> str:
        return click.style(text, fg=shade, bold=True) if colour else text

    shade = _COLOURS[finding.severity]
    labels = [finding.primary, *finding.trace]
    margin = " " * len(str(max(label.span.end_line for label in labels)))
    bar = paint(f" {margin} |")
    lines = [
        f"{paint(location(finding.span), None)}: {paint(finding.code, shade)} {headline(finding)}"
    ]
    for label in labels:
        if not label.lines:
            continue
        is_primary = label is finding.primary
        lines.append(bar if is_primary else f" {margin}{paint(':::')} {location(label.span)}")
        for number, source, indent, width in _rows(label):
            lines.append(f"{paint(f' {number:>{len(margin)}} |')} {source}".rstrip())
            if width:
                mark = ("^" if is_primary else "-") * width
                text = (
                    f"{mark} {printable(label.text)}"
                    if number == str(label.span.end_line)
                    else mark
                )
                lines.append(
                    f"{bar} {' ' * indent}{paint(text.rstrip(), shade if is_primary else 'blue')}"
                )
        lines.append(bar)
    fix = (
        finding.fix
        and f"{finding.fix.message} (`--fix{'' if finding.fix.safe else ' --unsafe-fixes'}`)"
    )
    for title, text in (("why", finding.note), ("help", finding.help), ("fix", fix or "")):
        if text:
            lines.append(f" {margin} {paint('=')} {paint(title, None)}: {printable(text)}")
    return "\n".join(lines) + "\n"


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
