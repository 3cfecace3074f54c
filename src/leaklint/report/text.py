"""Wording that the formats for people share."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from leaklint.findings import SEVERITIES, Finding, Severity, Span, by_cause
from leaklint.report import HeldBack, Run, relative

MAX_REASONS = 3
MAX_REASON_WIDTH = 100
_LOG_COMMAND = "##["
"""GitHub Actions obeys this anywhere in a line of a job's log, and `::` at the start of one."""


def printable(text: str) -> str:
    """Spell out what a terminal or a job's log would obey rather than show."""
    return without_controls(text).replace(_LOG_COMMAND, r"##\x5b")


def without_controls(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def as_json(value: object) -> str:
    import json

    return json.dumps(value, indent=2).replace(_LOG_COMMAND, r"##\u005b") + "\n"


def file_name(path: str) -> str:
    name = printable(relative(path))
    return os.path.join(os.curdir, name) if f"{name}:".lstrip().startswith("::") else name


def location(span: Span) -> str:
    cell = "" if span.cell is None else f"cell {span.cell}:"
    return f"{file_name(span.path)}:{cell}{span.line}:{span.column}"


def headline(severity: Severity, message: str) -> str:
    return printable(("note: " if severity == "note" else "") + message)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def by_level(findings: Iterable[Finding]) -> str:
    levels = Counter(finding.severity for finding in findings)
    return ", ".join(counted(levels[level], level) for level in SEVERITIES if levels[level])


def skipped(reasons: Sequence[str]) -> str:
    counts = Counter(reasons)
    shown = [
        printable(clipped(reason, MAX_REASON_WIDTH)) + f" ({count:,})" * (len(counts) > 1)
        for reason, count in counts.most_common(MAX_REASONS)
    ]
    shown += ["and other reasons"] * (len(counts) > MAX_REASONS)
    return f"{counted(len(reasons), 'file')} skipped: {'; '.join(shown)}."


def _held_back(counts: HeldBack) -> str:
    causes = (("the baseline", counts.by_baseline), ("comments", counts.by_comments))
    parts = [f"{count:,} by {cause}" for cause, count in causes if count]
    text = f" Held back: {' and '.join(parts)}." if parts else ""
    if counts.stale:
        entries = "entry is" if counts.stale == 1 else "entries are"
        text += f" {counts.stale:,} baseline {entries} stale."
    return text


def _scores(run: Run) -> str:
    stories, end = run.account.stories, "." if run.is_audit else "; see `--audit`."
    if not stories:
        return f" No score was recognised{end}" * run.account.trains
    lost = sum(story.held_out == "unknown" for story in stories)
    return f" {counted(len(stories) - lost, 'score')} traced, {lost:,} not traced{end}"


def summary(run: Run) -> str:
    if run.skipped and not run.files:
        return f"Nothing was checked. {skipped(run.skipped)}"
    text = f"Found {by_level(run.findings)}" if run.findings else "No findings"
    text += f" in {counted(run.files, 'file')}"
    causes = len(by_cause(run.findings))
    text += f", from {counted(causes, 'cause')}." if causes < len(run.findings) else "."
    if run.skipped:
        text += f" {skipped(run.skipped)}"
    if run.fixed:
        text = f"Fixed {run.fixed:,}. {text}"
    text += _held_back(run.held_back)
    safe = Counter(finding.fix.safe for finding in run.findings if finding.fix)
    if safe[True]:
        text += f" {safe[True]:,} can be fixed with `--fix`."
    if safe[False]:
        more = " more" if safe[True] else ""
        text += f" {safe[False]:,}{more} can be fixed with `--fix --unsafe-fixes`."
    return text + _scores(run)
