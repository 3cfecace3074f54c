"""The Python chunks that a Quarto document runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = r"(?m)^[ \t]*+(?:(?:[-*+]|\d++[.)])[ \t]++)?(`{3,}+(?![^`\n]*+`)|~{3,}+)([^\n]*+)\n?"
_PYTHON = r"(?i)[ \t]*+\{python(?:[ ,][^\n]*)?\}[ \t]*+"
_OPTIONS = r"(?:[ \t]*+(?:# ?\|[^\n]*+)?\n)*+"
_EVAL = r"""(?i)(?:\|[ \t]*+|[ ,])eval[ \t]*+[:=][ \t]*+["']?(\w++)"""
_FRONT_MATTER = r"(?s)\s*+---[ \t]*+\n(.*?\n)---"
_DEFAULT_EVAL = r"(?m)^execute:[ \t]*+\n(?:[ \t][^\n]*+\n|\n)*?[ \t]++eval:[ \t]*+(\w++)"


class Chunk(NamedTuple):
    """`text[start:end]` is the code, and `text[opening:closing]` the code with its fences."""

    opening: int
    start: int
    end: int
    closing: int


def is_quarto(path: str) -> bool:
    return path.lower().endswith(".qmd")


def chunks(text: str) -> Iterator[Chunk]:
    front = re.match(_FRONT_MATTER, text)
    default = re.findall(_DEFAULT_EVAL, front[1]) if front else []
    for fence, info, chunk in _fenced(text):
        if fence.startswith("`") and re.fullmatch(_PYTHON, info):
            options = re.compile(_OPTIONS).match(text, chunk.start, chunk.end)
            assert options
            settings = ["true", *default, *re.findall(_EVAL, f"{info}\n{options[0]}")]
            if settings[-1].lower() not in ("false", "f", "no"):
                yield chunk


def without_prose(text: str) -> str:
    """The chunks with their fences, on their own lines. Every other line is empty."""
    parts: list[str] = []
    position = 0
    for chunk in chunks(text):
        parts += (
            "\n" * text.count("\n", position, chunk.opening),
            text[chunk.opening : chunk.closing],
        )
        position = chunk.closing
    return "".join(parts)


def _fenced(text: str) -> Iterator[tuple[str, str, Chunk]]:
    """The outermost fenced blocks, each with its opening fence and the rest of that line."""
    opening = None
    for fence in re.finditer(_FENCE, text):
        if opening is None:
            opening = fence
        elif fence[1].startswith(opening[1]) and fence[0].strip() == fence[1]:
            yield opening[1], opening[2], Chunk(*opening.span(), *fence.span())
            opening = None
    if opening:
        yield opening[1], opening[2], Chunk(*opening.span(), len(text), len(text))
