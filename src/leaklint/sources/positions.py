"""Where a node lies in its statement's text. This is worked out only for what is reported."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

import libcst as cst
from libcst.metadata import CodeRange

from leaklint.sources.libcst_private import ranges_in
from leaklint.sources.lines import logical_lines

Parsed = cst.SimpleStatementLine | cst.BaseCompoundStatement


def line_starts(text: str) -> list[int]:
    return [0, *(newline.end() for newline in re.finditer("\n", text))]


def locate(module: cst.Module, text: str, line: cst.CSTNode, node: cst.CSTNode) -> tuple[int, int]:
    """The offsets of a node. `line` is the simple statement that holds it, if one does."""
    ranges: Mapping[cst.CSTNode, CodeRange] = {}
    shift = 0
    if found := _simple_lines(module.body[0], text).get(line):
        holder, start = found
        ranges = ranges_in(_in_block(holder, text[text.rfind("\n", 0, start) + 1 : start]))
        shift = text.count("\n", 0, start) + 1 - ranges[holder].start.line
    if node not in ranges:
        ranges, shift = ranges_in(module), 0
    starts, place = _starts(text), ranges[node]
    start, end = (
        starts[min(p.line + shift, len(starts)) - 1] + p.column for p in (place.start, place.end)
    )
    return min(start, len(text)), min(end, len(text))


_starts = lru_cache(maxsize=64)(line_starts)


@lru_cache(maxsize=256)
def _in_block(line: Parsed, indent: str) -> cst.Module:
    """The line alone at its indent. In brackets, LibCST stores indents relative to it."""
    block = cst.IndentedBlock([line], indent=indent or None)
    return cst.Module([cst.If(cst.Name("_"), block) if indent else line])


@lru_cache(maxsize=64)
def _simple_lines(statement: Parsed, text: str) -> dict[cst.CSTNode, tuple[Parsed, int]]:
    """Each simple statement in a block, with its line and that line's offset. Laying out one line
    is much cheaper than laying out the function around it."""
    if isinstance(statement, cst.SimpleStatementLine):
        return {}
    nodes, lines = list(_lines_of(statement)), list(logical_lines(text))
    if len(nodes) != len(lines):
        return {}
    pairs = ((node, line.start) for node, line in zip(nodes, lines, strict=True) if node)
    return {small: (node, start) for node, start in pairs for small in node.body}


def _lines_of(node: cst.CSTNode) -> Iterator[cst.SimpleStatementLine | None]:
    """One item for each logical line: the line if it is simple, and None for a block's header."""
    if type(node) is cst.SimpleStatementLine:
        yield node
        return
    yield from [None] * (1 + len(getattr(node, "decorators", ())))
    body = getattr(node, "body", None)
    parts = [*(body.body if type(body) is cst.IndentedBlock else ()), *getattr(node, "cases", ())]
    parts += [
        *getattr(node, "handlers", ()),
        getattr(node, "orelse", None),
        getattr(node, "finalbody", None),
    ]
    for part in filter(None, parts):
        yield from _lines_of(part)
