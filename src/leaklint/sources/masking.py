"""Python in place of a line of IPython. It has the line's length, so that offsets stay true."""

import re
from typing import NamedTuple

from leaklint.sources import magics
from leaklint.sources.lines import bound_names, logical_lines, magic_start

_COMPOUND = r"(?:for|while|if|with|def|class|async)\b"


class Inner(NamedTuple):
    """The Python that a line magic runs, from `start` to the end of the line."""

    start: int
    magic: str
    keeps_names: bool
    """False if it binds names that are gone afterwards: `%timeit x = f()`."""


def inner_python(line: str) -> Inner | None:
    found = magics.python_start(line, magic_start(line))
    if found is None:
        return None
    name, start = found
    first = next(logical_lines(line[start:]), None)
    if first is None or first.is_magic:
        return None
    return Inner(start, name, magics.RUNNERS[name].keeps_names or not bound_names(first.code))


def masked(line: str) -> str:
    """Python that runs what the line runs, and binds the names that it binds."""
    target, inner = line[: magic_start(line)], inner_python(line)
    if inner is None or not inner.keeps_names:
        return f"{target}_".ljust(len(line))
    python = line[inner.start :]
    if keyword := re.match(_COMPOUND, python):  # `%time for a in b: f(a)`
        return keyword[0].ljust(inner.start + keyword.end()) + python[keyword.end() :]
    is_its_value = target and inner.magic == "time"  # `x = %time f()`
    return (target if is_its_value else f"{target}_;").ljust(inner.start) + python


def autocall(line: str) -> str | None:
    """The call that `/f a b` stands for. It lines up with what follows the slash."""
    call = re.fullmatch(r"/([^\W\d][\w.]*+)(?: ( *+)([^\n#]*+))?", line.rstrip())
    if call is None:
        return None
    name, gap, arguments = call.groups("")
    return f"{name}({gap}{re.sub(r'(?<=[^ ]) ', ',', arguments)})"
