"""Parse a document with LibCST, one top-level statement at a time, and locate nodes on demand."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import libcst as cst

from leaklint.findings import Label, Span
from leaklint.sources import exports, read
from leaklint.sources.document import Cell, Document, UnreadableError
from leaklint.sources.libcst_private import parse
from leaklint.sources.lines import bound_names
from leaklint.sources.pieces import IsInert, LimitError, Piece, cut, respelled
from leaklint.sources.positions import line_starts, locate


class Unit:
    """A cell of a file, able to turn offsets into positions."""

    def __init__(self, path: str, cell: Cell) -> None:
        self.path = path
        self.number = cell.number
        self.text = cell.text

    @cached_property
    def _starts(self) -> list[int]:
        return line_starts(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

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


class Program(NamedTuple):
    path: str
    body: list[Statement | BrokenCell]
    skipped: str
    """The code that was left out."""


class Screen(NamedTuple):
    """Says what need not be parsed: some lines, or given their code, all statements."""

    is_inert: IsInert | None
    may_leak: Callable[[Sequence[str]], bool]


class _SyntaxError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


_cut = lru_cache(maxsize=1024)(cut)


class _Part(NamedTuple):
    """A cell, or a stretch of a script, cut into statements."""

    unit: Unit
    text: str
    pieces: list[Piece]
    skipped: str


def parse_document(document: Document, screen: Screen | None = None) -> Program:
    """Parse every cell. A broken cell is kept as such; a broken script raises `UnreadableError`."""
    units = [Unit(document.path, cell) for cell in document.cells]
    if not units or units[0].number is not None:
        return _program(document, [_part(unit, unit.text, 0, screen) for unit in units], screen)
    unit, text = units[0], exports.uncomment_magics(units[0].text)
    program = _program(document, [_part(unit, text, 0, screen)], screen)
    if not program.body or not isinstance(broken := program.body[0], BrokenCell):
        return program
    conflict, cells = read.merge_conflict(text), exports.cell_bounds(text)
    if conflict or not cells:
        raise conflict or UnreadableError(broken.message, *broken.label.span[2:4])
    return _program(document, [_part(unit, text[a:b], a, screen) for a, b in cells], screen)


def _part(unit: Unit, text: str, start: int, screen: Screen | None) -> _Part:
    try:
        pieces, skipped = _cut(text, screen and screen.is_inert)
    except LimitError as error:
        raise _unreadable(unit, str(error), start + error.offset) from error
    return _Part(unit, text, [_shifted(piece, start) for piece in pieces], skipped)


def _program(document: Document, parts: list[_Part], screen: Screen | None) -> Program:
    body: list[Statement | BrokenCell] = []
    if screen and not screen.may_leak([piece.code for part in parts for piece in part.pieces]):
        return Program(document.path, body, "")
    for unit, text, pieces, _ in parts:
        try:
            body += [_statement(unit, piece) for piece in pieces]
        except _SyntaxError as error:
            label = unit.label(error.offset, error.offset, "")
            body.append(BrokenCell(str(error), label, bound_names(text)))
    return Program(document.path, body, " ".join(part.skipped for part in parts))


def _shifted(piece: Piece, by: int) -> Piece:
    if not by:
        return piece
    if piece.offsets:
        return piece._replace(offsets=tuple(offset + by for offset in piece.offsets))
    return piece._replace(start=piece.start + by)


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
        message, line, column = _cause(piece.text)
        starts = line_starts(piece.text.rstrip())
        offset = min(starts[min(line, len(starts)) - 1] + column, len(piece.text.rstrip()))
        raise _SyntaxError(message, piece.source_offset(offset)) from error


def _cause(text: str) -> tuple[str, int, int]:
    """Describe a syntax error. Python words and places them better than LibCST does."""
    if text.startswith("<<<<<<<"):
        return "unresolved merge conflict markers", 1, 0
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        python = error
    except (ValueError, RecursionError, MemoryError) as error:
        return f"syntax error: {error}", 1, 0
    else:
        return "LibCST cannot parse this statement, though Python can", 1, 0
    place = max(python.lineno or 1, 1), max((python.offset or 1) - 1, 0)
    if python.msg.startswith(("Missing parentheses in call", "multiple exception types")):
        return "this is Python 2 syntax, and only Python 3 is checked", *place
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", python.msg)
    return f"syntax error: {message}", *place
