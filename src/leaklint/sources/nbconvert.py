"""The calls that nbconvert writes for magics: `get_ipython().run_cell_magic("time", "", "f()")`."""

import ast
import re
from collections.abc import Iterator

from leaklint.sources.excerpt import Excerpt
from leaklint.sources.lines import STRING, logical_lines

_CALL = (
    r"""(?s)get_ipython\(\)\.(?:run_(cell|line)_magic\(\s*+u?['"](\w++)['"],|magic\()"""
    rf"(?:\s*+u?({STRING}),(?!\s*+\)))?\s*+u?({STRING}),?\s*+\)\s*+"
)
_CHARACTER = r"""(?s)\\(?:[\\'"nrt\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4})|."""


def unwrapped(line: str, start: int) -> Excerpt | None:
    """The IPython source of a line that is such a call, and that lies at `start` of its cell."""
    call = re.fullmatch(_CALL, line)
    if call is None:
        return None
    kind, name, arguments, literal = call.groups()
    arguments = re.sub(r"\\(.)", r"\1", (arguments or "")[1:-1])
    source = [*{"cell": f"%%{name} {arguments}\n", "line": f"%{name} ", None: "%"}[kind]]
    quote = 3 if literal.startswith(('"""', "'''")) else 1
    start += call.start(4) + quote
    offsets = [start] * len(source)
    for piece in re.finditer(_CHARACTER, literal[quote:-quote]):
        character = ast.literal_eval(f'"{piece[0]}"') if len(piece[0]) > 1 else piece[0]
        source += character
        offsets += [start + piece.start()] * len(character)
    return Excerpt("".join(source), (*offsets, start + len(literal) - 2 * quote))


def wrapped_cells(text: str) -> Iterator[Excerpt]:
    if "run_cell_magic(" in text:
        lines = (line for line in logical_lines(text) if line.code.startswith("get_ipython"))
        yield from filter(None, (unwrapped(text[n.start : n.end], n.start) for n in lines))
