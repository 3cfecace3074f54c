"""What the formats for people show of each cause: every statement, and the rest once."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from leaklint.findings import Finding, Label, by_cause
from leaklint.report.text import clipped, counted, file_name

MAX_IN_FULL = 10
"""The statements after so many are listed with a line each."""
MAX_SOURCE_WIDTH = 100
_CODE = re.compile(r"(`[^`]+`)")


class Statement(NamedTuple):
    label: Label
    """Where the statements' messages differ, its text is this one's."""
    stops: list[Label]
    """Those on the way to the division that not all statements share."""


class Remark(NamedTuple):
    text: str
    scope: str
    """The lines that it is about, in brackets, unless it is about all."""


class Cause(NamedTuple):
    findings: Sequence[Finding]
    headline: str
    statements: list[Statement]
    trace: list[Label]
    rest: dict[str, list[Label]]
    """The statements that are only listed, under a heading for each message."""

    @property
    def first(self) -> Finding:
        return self.findings[0]

    @property
    def notes(self) -> list[Remark]:
        return self.remarks(lambda finding: finding.note)

    @property
    def helps(self) -> list[Remark]:
        if text := _as_one([finding.help for finding in self.findings]):
            return [Remark(text, "")]
        return self.remarks(lambda finding: finding.help)

    def remarks(self, text_of: Callable[[Finding], str]) -> list[Remark]:
        """Each text once."""
        return [
            Remark(text, "" if len(its) == len(self.findings) else f" ({self._lines(its)})")
            for text, its in _grouped(self.findings, text_of).items()
            if text
        ]

    def _lines(self, findings: list[Finding]) -> str:
        has_files = len({finding.span.path for finding in self.findings}) > 1
        places = []
        for (path, cell), its in groupby(findings, lambda f: (f.span.path, f.span.cell)):
            lines = sorted({finding.span.line for finding in its})
            parts = [file_name(path)] * has_files + [f"cell {cell}"] * (cell is not None)
            places.append(", ".join([*parts, f"line{'s' * (len(lines) > 1)} {_ranges(lines)}"]))
        return "; ".join(places)


def causes(findings: Iterable[Finding]) -> list[Cause]:
    return [_cause(its) for its in by_cause(findings)]


def source_line(label: Label) -> str:
    """A label's source on one line."""
    return clipped(" ".join(" ".join(label.lines).split()), MAX_SOURCE_WIDTH)


def _cause(findings: list[Finding]) -> Cause:
    first, shown = findings[0], findings[:MAX_IN_FULL]
    is_alike = all(finding.message == first.message for finding in findings)
    shared = set(first.trace).intersection(*(finding.trace for finding in findings))
    placed: set[Label] = set()
    statements, trace = [], list[Label]()
    for finding in shown:
        before = finding.trace[: _division_stop(finding)]
        new = [stop for stop in finding.trace if stop not in placed]
        placed.update(new)
        own = [stop for stop in new if stop in before and stop not in shared]
        trace += [stop for stop in new if stop not in own]
        label = finding.primary if is_alike else finding.primary._replace(text=finding.message)
        statements.append(Statement(label, own))
    rest = {
        f"{len(its):,} more: {message}": [finding.primary for finding in its]
        for message, its in _grouped(findings[MAX_IN_FULL:], lambda f: f.message).items()
    }
    return Cause(findings, _headline(findings, is_alike), statements, trace, rest)


def _headline(findings: list[Finding], is_alike: bool) -> str:
    first, count = findings[0], len(findings)
    if is_alike:
        return first.message + f" ({count:,} statements)" * (count > 1)
    if first.plural:
        return f"{count:,} statements {first.plural}"
    return f"{first.message} (and {counted(count - 1, 'more statement')})"


def _division_stop(finding: Finding) -> int:
    """Its index in the trace. A division that is only a second table may have none."""
    spans = finding.division.spans[:1] if finding.division else ()
    return next((n for n, stop in enumerate(finding.trace) if stop.span in spans), 0)


def _grouped(
    findings: Iterable[Finding], text_of: Callable[[Finding], str]
) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(text_of(finding), []).append(finding)
    return groups


def _as_one(texts: list[str]) -> str | None:
    """Texts that differ in one name alone, as one that has all the names."""
    pieces = [_CODE.split(text) for text in dict.fromkeys(texts)]
    if len({tuple(each[::2]) for each in pieces}) > 1:
        return None
    slots = [list(dict.fromkeys(slot)) for slot in zip(*pieces, strict=True)]
    if sum(len(slot) > 1 for slot in slots) > 1:
        return None
    return "".join(f"{', '.join(most)} and {last}" if most else last for *most, last in slots)


def _ranges(lines: list[int]) -> str:
    runs = (
        [line for _, line in run] for _, run in groupby(enumerate(lines), lambda e: e[1] - e[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
