"""Cut a cell into top-level statements of plain Python, each of which can be parsed alone."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from leaklint.sources import exports, magics
from leaklint.sources.lines import MAX_CHAIN, MAX_NESTING, STRING, Line, excess, logical_lines

MAX_CODE = 1_000_000
_BLOCK = "if 1:\n"
_CONTINUES = re.compile(r"(?:else|elif|except|finally)\b")

IsInert = Callable[[str, str], bool]
"""Given a line's `code` and its source, says that running the line would change no finding."""


class Piece(NamedTuple):
    """One top-level statement. Offset `i` of `text` is offset `start + i` of the source."""

    text: str
    start: int
    offsets: tuple[int, ...] | None = None
    """For code inside a string literal, where each offset of the decoded string lies."""
    run: str | None = None
    """The target, if the statement is a `%run`."""
    keeps_names: bool = True

    def source_offset(self, offset: int) -> int:
        offset = max(offset + self.start, 0)
        return self.offsets[min(offset, len(self.offsets) - 1)] if self.offsets else offset


class Cut(NamedTuple):
    pieces: tuple[Piece, ...]
    skipped: str
    """The code of the inert lines, which were left out."""


class LimitError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


def cut(text: str, is_inert: IsInert | None = None) -> Cut:
    cell_magics = magics.cell_magics(text) if "%%" in text else []
    if not magics.is_python_cell(cell_magics):
        return Cut((), "")
    pieces: list[Piece] = []
    skipped: list[str] = []
    for lines in _statements(text):
        pieces += _pieces(text, lines, is_inert, skipped)
    if "timeit" in cell_magics:
        pieces = [piece._replace(keeps_names=False) for piece in pieces]
    return Cut(tuple(pieces), " ".join(skipped))


def respelled(piece: Piece) -> Piece:
    """The same Python without the valid spellings that LibCST rejects: tabs after spaces in an
    indent, `else(`, and a last line that ends in a backslash."""
    text, offsets = "", []
    pattern = (
        rf"{STRING}|#[^\n]*|(?P<indent>^[ \t]+)|(?P<keyword>\belse(?=\())|(?P<end>\\\s*\Z)|\w+|."
    )
    for token in re.finditer(pattern, piece.text, re.DOTALL | re.MULTILINE):
        spelling = {"indent": token[0].expandtabs(8), "keyword": "else ", "end": ""}.get(
            token.lastgroup or "", token[0]
        )
        text += spelling
        offsets += [min(token.start() + n, token.end()) for n in range(len(spelling))]
    mapped = tuple(map(piece.source_offset, [*offsets, len(piece.text)]))
    return piece._replace(text=text, start=0, offsets=mapped)


def _statements(text: str) -> Iterator[list[Line]]:
    """Group logical lines by top-level statement, holding them to the limits."""
    group: list[Line] = []
    size = branches = 0
    indents: list[int] = []
    for line in logical_lines(text):
        if group and not (
            (line.indent > group[0].indent and not group[0].is_magic)
            or group[-1].code.startswith("@")
            or _CONTINUES.match(line.code)
        ):
            yield group
            group, branches = [], 0
        group.append(line)
        size += len(line.code)
        branches += line.code.startswith("elif")
        while indents and indents[-1] >= line.indent:
            indents.pop()
        indents.append(line.indent)
        if size > MAX_CODE:
            raise LimitError(f"the code is over the limit of {MAX_CODE:,} characters", 0)
        if branches > MAX_CHAIN:
            raise LimitError(f"a statement is over the limit of {MAX_CHAIN} `elif`s", line.start)
        if len(indents) > MAX_NESTING:
            raise LimitError(
                f"blocks are nested deeper than the limit of {MAX_NESTING}", line.start
            )
        if limit := excess(text, line):
            raise LimitError(limit, line.start)
    if group:
        yield group


def _pieces(
    text: str, lines: list[Line], is_inert: IsInert | None, skipped: list[str]
) -> Iterator[Piece]:
    first = lines[0]
    source = text[first.start : first.end]
    if len(lines) == 1:
        if first.is_magic:
            yield from _magic(source, first.start)
        elif source.startswith("get_ipython") and (wrapped := exports.wrapped_magic(source)):
            offsets = tuple(first.start + offset for offset in wrapped[1])
            yield from (piece._replace(offsets=offsets) for piece in cut(wrapped[0]).pieces)
        elif is_inert and is_inert(first.code, source):
            skipped.append(source if "{" in source else first.code)
        else:
            yield Piece(source.rstrip(), first.start)
        return
    # IPython accepts a cell that is indented as a whole; Python accepts it as a block.
    start = position = first.start - first.indent
    parts = [_BLOCK] if first.indent else []
    for line in lines:
        source = text[line.start : line.end]
        if line.is_magic:
            source = _unprefixed(source) or magics.mask(source)
        elif is_inert and is_inert(line.code, source):
            skipped.append(source if "{" in source else line.code)
            source = "0".ljust(len(source))
        gap = text[position : line.start].replace("\f", "\n").replace("\\\n", " \n")
        parts += [gap, source]
        position = line.end
    yield Piece("".join(parts) + "\n", start - len(_BLOCK) * bool(first.indent))


def _unprefixed(source: str) -> str | None:
    """`%time f()` as Python of the same length."""
    prefix = magics.python_prefix(source)
    if prefix is None or not _is_plain(source[prefix.end() :]):
        return None
    return (prefix[1] or "0;").ljust(prefix.end()) + source[prefix.end() :]


def _is_plain(source: str) -> bool:
    lines = next(_statements(source), None)
    return lines is not None and not lines[0].is_magic


def _magic(source: str, start: int) -> Iterator[Piece]:
    prefix = magics.python_prefix(source)
    if prefix and not prefix[1] and _is_plain(source[prefix.end() :]):
        yield Piece(source[prefix.end() :], start + prefix.end())
    elif target := magics.run_target(source):
        yield Piece(magics.mask(source), start, run=target)
    elif (python := _unprefixed(source) or magics.mask(source)).strip() != "_":
        yield Piece(python, start)
