"""Parse a document with LibCST, one top-level statement at a time, and locate nodes on demand."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import libcst as cst

from leaklint.findings import Label, Span
from leaklint.sources import forms, syntax_errors
from leaklint.sources.document import Cell, Document, UnreadableError
from leaklint.sources.libcst_private import parse
from leaklint.sources.lines import bound_names
from leaklint.sources.passage import Extent, Passage
from leaklint.sources.pieces import IsInert, LimitError, Piece, code_of, cut, respelled
from leaklint.sources.positions import line_starts, locate
from leaklint.sources.text import merge_conflict


class Unit:
    """A cell of a file, able to turn offsets into positions."""

    def __init__(self, path: str, cell: Cell, location: str = "") -> None:
        self.path = path
        self.location = location or path
        """Where its imports start from, which for a written script is not the notebook's path."""
        self.number = cell.number
        self.text = cell.text

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, self.number, *self.position(start), *self.position(end))

    def label(self, start: int, end: int, text: str) -> Label:
        span = self.span(start, end)
        stop = self.text.find("\n", end)
        lines = self.text[self._starts[span.line - 1] : stop if stop >= 0 else None]
        return Label(span, text, tuple(lines.split("\n")))


class Statement:
    """A parsed top-level statement. Statements with the same text share their nodes."""

    __slots__ = ("module", "node", "piece", "unit")

    def __init__(self, unit: Unit, piece: Piece) -> None:
        self.unit = unit
        self.piece = piece
        self.module = parse(piece.text)
        self.node = self.module.body[0]

    def bounds(self, node: cst.CSTNode, line: cst.CSTNode) -> tuple[int, int]:
        """The start and end, in the unit's text, of a node that lies in or near `line`."""
        start, end = locate(self.module, self.piece.text, line, node)
        return self.piece.source_offset(start), self.piece.source_offset(end)

    @property
    def last_line(self) -> int:
        return self.unit.position(self.piece.source_offset(len(self.piece.text.rstrip())))[0]


class BrokenCell(NamedTuple):
    """A cell that cannot be parsed, and the names that it may bind."""

    message: str
    label: Label
    names: frozenset[str]
    is_reported: bool = True
    """False where an earlier cell has already said that the notebook is in Python 2."""


class Program(NamedTuple):
    path: str
    body: list[Statement | BrokenCell]
    passages: Sequence[tuple[Unit, Passage]] = ()
    """All of the program's text. The rest of the file is prose, other languages or programs."""

    def is_editable(self, span: Span) -> bool:
        """Whether a span is this program's own code, written as it runs and in its namespace."""
        return any(
            passage.code.holds_as_written(
                unit.text, unit.offset(*span[2:4]), unit.offset(*span[4:])
            )
            for unit, passage in self.passages
            if unit.number == span.cell and passage.header.keeps_names
        )


class Screen(NamedTuple):
    """Says what need not be parsed: some lines, or given their code, all statements."""

    inert_in: Callable[[str], IsInert]
    """Given all of a program's code, the test for its lines."""
    may_leak: Callable[[Sequence[str]], bool]


class _SyntaxError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


_cut = lru_cache(maxsize=1024)(cut)


@lru_cache(maxsize=1024)
def _code(text: str) -> str:
    try:
        return code_of(text)
    except LimitError:
        return ""  # cutting it says why


class _Part(NamedTuple):
    """A passage, cut into statements."""

    unit: Unit
    passage: Passage
    pieces: Sequence[Piece]


def parse_document(document: Document, screen: Screen | None = None) -> Program:
    """Parse every cell. A broken cell is kept as such; a broken script raises `UnreadableError`."""
    units = {c.number: Unit(document.path, c, document.location) for c in document.cells}
    passages = forms.passages(document)
    is_inert = (
        screen.inert_in("\n".join(_code(p.code.text) for _, p in passages)) if screen else None
    )
    parts = [_part(units[cell.number], passage, is_inert) for cell, passage in passages]
    if screen and not screen.may_leak([piece.code for part in parts for piece in part.pieces]):
        return Program(document.path, [])
    parsed = [each for part in parts for each in _parsed(part, is_inert)]
    return Program(
        document.path,
        _with_python_2_told_once([statement for _, body in parsed for statement in body]),
        [(part.unit, part.passage) for part, _ in parsed],
    )


def _part(unit: Unit, passage: Passage, is_inert: IsInert | None) -> _Part:
    code = passage.code
    try:
        pieces = _cut(code.text, is_inert)
    except LimitError as error:
        if passage.header.is_guess:
            return _Part(unit, passage, ())
        raise _unreadable(unit, str(error), code.offsets[error.offset]) from error
    if len(code.text) != len(unit.text):
        pieces = tuple(piece.placed(code, unit.text) for piece in pieces)
    if not passage.header.keeps_names:
        pieces = tuple(piece._replace(keeps_names=False) for piece in pieces)
    return _Part(unit, passage, pieces)


def _parsed(
    part: _Part, is_inert: IsInert | None
) -> Iterator[tuple[_Part, Sequence[Statement | BrokenCell]]]:
    """The part with its statements. If it is broken and may be several cells, each of those."""
    unit, passage = part.unit, part.passage
    try:
        yield part, [_statement(unit, piece) for piece in part.pieces]
        return
    except _SyntaxError as error:
        message, offset = str(error), error.offset
    if passage.header.is_guess:
        return
    if unit.number is None and (conflict := merge_conflict(unit.text)):
        raise conflict
    if passage.extent is Extent.CELL:
        label = unit.label(offset, offset, "")
        yield part, [BrokenCell(message, label, bound_names(passage.code.text))]
    elif cells := passage.cells():
        for cell in cells:
            yield from _parsed(_part(unit, cell, is_inert), is_inert)
    else:
        raise _unreadable(unit, message, offset)


def _with_python_2_told_once(body: list[Statement | BrokenCell]) -> list[Statement | BrokenCell]:
    cells = [
        (number, cell)
        for number, cell in enumerate(body)
        if isinstance(cell, BrokenCell) and cell.message == syntax_errors.PYTHON_2
    ]
    if len(cells) > 1:
        message = f"{syntax_errors.PYTHON_2} (the first of {len(cells)} such cells)"
        for number, cell in cells:
            body[number] = cell._replace(message=message, is_reported=number == cells[0][0])
    return body


def _unreadable(unit: Unit, message: str, offset: int) -> UnreadableError:
    line, column = unit.position(offset)
    if unit.number is None:
        return UnreadableError(message, line, column)
    return UnreadableError(f"in cell {unit.number}, line {line}: {message}")


def _statement(unit: Unit, piece: Piece) -> Statement:
    try:
        try:
            return Statement(unit, piece)
        except cst.ParserSyntaxError:
            return Statement(unit, respelled(piece))
    except (cst.ParserSyntaxError, UnicodeError, IndexError) as error:
        message, line, column = syntax_errors.cause(piece.text)
        starts = line_starts(piece.text.rstrip())
        offset = min(starts[min(line, len(starts)) - 1] + column, len(piece.text.rstrip()))
        raise _SyntaxError(message, piece.source_offset(offset)) from error
