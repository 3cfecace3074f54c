"""Parse a document with LibCST, one top-level statement at a time, and locate nodes on demand."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import libcst as cst
from libcst.metadata import CodePosition, CodeRange, MetadataWrapper, PositionProvider

from leaklint.findings import Label, Span
from leaklint.sources import exports, read
from leaklint.sources.document import Cell, Document, UnreadableError
from leaklint.sources.pieces import IsInert, LimitError, Piece, cut, respelled

Parsed = cst.SimpleStatementLine | cst.BaseCompoundStatement


class Unit:
    """A cell of a file, able to turn offsets into positions."""

    def __init__(self, path: str, cell: Cell) -> None:
        self.path = path
        self.number = cell.number
        self.text = cell.text

    @cached_property
    def _starts(self) -> list[int]:
        return _line_starts(self.text)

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

    __slots__ = ("node", "piece", "unit")

    def __init__(self, unit: Unit, piece: Piece) -> None:
        self.unit = unit
        self.piece = piece
        self.node = parse(piece.text)

    def bounds(self, node: cst.CSTNode) -> tuple[int, int]:
        """The node's start and end as offsets into the unit's text."""
        ranges, starts = _layout(self.node, self.piece.text)

        def offset(position: CodePosition) -> int:
            line = min(position.line, len(starts))
            within = min(starts[line - 1] + position.column, len(self.piece.text))
            return self.piece.source_offset(within)

        return offset(ranges[node].start), offset(ranges[node].end)

    @property
    def last_line(self) -> int:
        return self.unit.position(self.piece.source_offset(len(self.piece.text.rstrip())))[0]

    def source(self, node: cst.CSTNode) -> str:
        start, end = self.bounds(node)
        return self.unit.text[start:end]


class BrokenCell(NamedTuple):
    """A cell that cannot be parsed, and the names that it may bind."""

    message: str
    label: Label
    names: frozenset[str]


class Program(NamedTuple):
    path: str
    body: list[Statement | BrokenCell]
    skipped: str
    """The code of the inert lines, which were not parsed."""


class _SyntaxError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


@lru_cache(maxsize=4096)
def parse(text: str) -> Parsed:
    return cst.parse_statement(text)


_cut = lru_cache(maxsize=1024)(cut)


@lru_cache(maxsize=256)
def _layout(node: Parsed, text: str) -> tuple[Mapping[cst.CSTNode, CodeRange], list[int]]:
    wrapper = MetadataWrapper(cst.Module([node]), unsafe_skip_copy=True)
    return wrapper.resolve(PositionProvider), _line_starts(text)


def _line_starts(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]


def parse_document(document: Document, is_inert: IsInert | None = None) -> Program:
    """Parse every cell. A broken cell is kept as such; a broken script raises `UnreadableError`."""
    body: list[Statement | BrokenCell] = []
    skipped: list[str] = []

    def add(unit: Unit, text: str, start: int) -> None:
        try:
            pieces, left_out = _cut(text, is_inert)
            body.extend([_statement(unit, _shifted(piece, start)) for piece in pieces])
        except LimitError as error:
            raise _unreadable(unit, str(error), start + error.offset) from error
        skipped.append(left_out)

    def add_cell(unit: Unit, text: str, start: int) -> None:
        try:
            add(unit, text, start)
        except _SyntaxError as error:
            label = unit.label(error.offset, error.offset, "")
            body.append(BrokenCell(str(error), label, _may_bind(text)))

    for cell in document.cells:
        unit = Unit(document.path, cell)
        if cell.number is not None:
            add_cell(unit, cell.text, 0)
            continue
        text = exports.uncomment_magics(cell.text)
        try:
            add(unit, text, 0)
        except _SyntaxError as error:
            conflict, cells = read.merge_conflict(text), exports.cell_bounds(text)
            if conflict or not cells:
                raise conflict or _unreadable(unit, str(error), error.offset) from error
            for start, end in cells:
                add_cell(unit, text[start:end], start)
    return Program(document.path, body, " ".join(skipped))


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
        except (cst.ParserSyntaxError, cst.CSTValidationError):
            return Statement(unit, respelled(piece))
    except (cst.ParserSyntaxError, cst.CSTValidationError, UnicodeError) as error:
        message, line, column = _cause(piece.text, error)
        starts = _line_starts(piece.text.rstrip())
        offset = min(starts[min(line, len(starts)) - 1] + column, len(piece.text.rstrip()))
        raise _SyntaxError(message, piece.source_offset(offset)) from error


def _cause(text: str, error: Exception) -> tuple[str, int, int]:
    """Describe a syntax error. Python words and places them better than LibCST does."""
    import ast
    import warnings

    if text.startswith("<<<<<<<"):
        return "unresolved merge conflict markers", 1, 0
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as python:
        place = max(python.lineno or 1, 1), max((python.offset or 1) - 1, 0)
        if python.msg.startswith(("Missing parentheses in call", "multiple exception types")):
            return "this is Python 2 syntax, and only Python 3 is checked", *place
        message = re.sub(r" \(detected at line \d+\)| on line \d+", "", python.msg)
        return f"syntax error: {message}", *place
    except (ValueError, RecursionError, MemoryError) as python:
        return f"syntax error: {python}", 1, 0
    return f"syntax error: {str(error).partition(chr(10))[0]}", 1, 0


def _may_bind(text: str) -> frozenset[str]:
    targets = re.findall(
        r"(?m)^[ \t]*+([\w, \t()\[\]*]++)[-+*/|&]?=(?!=)|\b(?:def|class|as|for)\b([\w, \t]*+)", text
    )
    return frozenset(name for pair in targets for name in re.findall(r"\w+", " ".join(pair)))
