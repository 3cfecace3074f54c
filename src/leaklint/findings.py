"""The one result type from which every output format is drawn."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Span(NamedTuple):
    """A stretch of source. Lines and columns count from 1, in code points; the end is exclusive.

    In a notebook, `cell` counts every cell from 1 and lines count within that cell.
    """

    path: str
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def start(self) -> tuple[int, int, int]:
        """What the spans of one file are sorted by."""
        return self.cell or 0, self.line, self.column


class Label(NamedTuple):
    """A span, what happens there, and the whole source lines that it touches."""

    span: Span
    text: str
    lines: tuple[str, ...] = ()


class Edit(NamedTuple):
    """Replace the span with `content`, whose lines end in a line feed alone."""

    span: Span
    content: str


class Fix(NamedTuple):
    """Edits that repair one finding. An unsafe fix changes what the program computes."""

    message: str
    safe: bool
    edits: tuple[Edit, ...]


class Fault(NamedTuple):
    """An exception inside leaklint."""

    cause: str
    traceback: str = ""


class DivisionKey(NamedTuple):
    """Tells one division of rows from every other, in any program."""

    spans: tuple[Span, ...]
    """Where it is made, and each call that leads there."""
    turn: int = 0
    """Tells apart the unrelated tables that a loop divides there."""


class Finding(NamedTuple):
    """One statement that must change, or one file or cell that could not be read."""

    code: str
    severity: Severity
    message: str
    primary: Label
    """The step that must move or change. It is always in the checked file."""
    statement: Label
    """The whole statement that holds `primary`."""
    trace: tuple[Label, ...] = ()
    """The rows' path onward from `primary`, in order. It may enter imported files."""
    note: str = ""
    """Why it matters."""
    help: str = ""
    """What to do."""
    fix: Fix | None = None
    fault: Fault | None = None
    """What an LK001 reports, or why a finding of another code has no fix."""
    division: DivisionKey | None = None
    """The first division that the step reaches."""
    plural: str = ""
    """What several such statements do, worded to follow "3 statements"."""

    @property
    def span(self) -> Span:
        return self.primary.span

    @property
    def cause(self) -> tuple[str, DivisionKey, str]:
        """Equal for the findings of one code that reach one division, and for no others."""
        if self.division:
            return self.code, self.division, ""
        return self.code, DivisionKey((self.span,)), self.message


def by_cause(findings: Iterable[Finding]) -> list[list[Finding]]:
    """In the order of each cause's first finding."""
    causes: dict[object, list[Finding]] = {}
    for finding in findings:
        causes.setdefault(finding.cause, []).append(finding)
    return list(causes.values())


def describe(error: BaseException) -> Fault:
    import traceback

    return Fault(
        f"{type(error).__name__}: {error}"[:200], "".join(traceback.format_exception(error))
    )


def start_of(path: str) -> Label:
    return Label(Span(path, None, 1, 1, 1, 1), "")


def failure(label: Label, what: str, fault: Fault) -> Finding:
    """leaklint itself failed. No setting hides that."""
    message = f"leaklint failed on {what}, so it is not checked ({fault.cause})"
    advice = "please report this as a bug, with the output of `--show-traceback`"
    return Finding("LK001", "error", message, label, label, help=advice, fault=fault)
