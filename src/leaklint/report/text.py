"""Wording that the formats for people share."""

from collections import Counter

from leaklint.findings import SEVERITIES, Finding, Span
from leaklint.report import Run, relative


def printable(text: str) -> str:
    """Spell out what a terminal would obey rather than show."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def location(span: Span) -> str:
    cell = "" if span.cell is None else f"cell {span.cell}:"
    return f"{printable(relative(span.path))}:{cell}{span.line}:{span.column}"


def headline(finding: Finding) -> str:
    return printable(("note: " if finding.severity == "note" else "") + finding.message)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def summary(run: Run) -> str:
    levels = Counter(finding.severity for finding in run.findings)
    found = ", ".join(counted(levels[level], level) for level in SEVERITIES if levels[level])
    text = f"Found {found}" if found else "No findings"
    text += f" in {counted(run.files, 'file')}."
    if run.fixed:
        text = f"Fixed {run.fixed:,}. {text}"
    safe = Counter(finding.fix.safe for finding in run.findings if finding.fix)
    if safe[True]:
        text += f" {safe[True]:,} can be fixed with `--fix`."
    if safe[False]:
        more = " more" if safe[True] else ""
        text += f" {safe[False]:,}{more} can be fixed with `--fix --unsafe-fixes`."
    return text
