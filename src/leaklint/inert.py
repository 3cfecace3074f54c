"""Lines that only show or plot. Notebooks are full of them, and parsing is most of the cost."""

import re

from leaklint.catalog.frames import DISPLAY
from leaklint.sources.document import Document
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.pieces import IsInert

_INNERMOST = re.compile(r"\([^()\[\]{}]*+\)|\[[^()\[\]{}]*+\]|\{[^()\[\]{}]*+\}")
_CHAIN = re.compile(
    r"(?!(?:return|yield|raise|break|continue|pass|not|del|if|assert|await)\b)"
    r"[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+|\0)*+ *+;? *+"
)
_CALLED = re.compile(r"([\w)\]]\w*+) *+\(")
_ACTIVE = re.compile(r"inplace|:=|\bfor\b|\blambda\b|\byield\b")
_MAY_SCORE = re.compile(r"[=!]=|-")
_REDUCERS = frozenset(
    {"sum", "mean", "count", "len", "value_counts", "describe", "median", "std", "max"}
)


def is_inert(code: str, source: str) -> bool:
    """Whether a line is one chain of names, subscripts and calls that are all in `DISPLAY`."""
    if " = " in code[: code.find("(")]:
        return False
    called = set(_CALLED.findall(source if "{" in source else code))
    if not called <= DISPLAY or _ACTIVE.search(code):
        return False
    if _MAY_SCORE.search(source if "{" in source else code) and not called.isdisjoint(_REDUCERS):
        return False  # it may compare predictions with labels
    count = 1
    while count:
        code, count = _INNERMOST.subn("\0", code)
    return _CHAIN.fullmatch(code) is not None


def test_for(document: Document, finder: ModuleFinder) -> IsInert | None:
    """No line is inert in a file where a name such as `plot` may be the user's own function."""
    text = "\n".join(cell.text for cell in document.cells)
    if not DISPLAY.isdisjoint(re.findall(r"def (\w+)", text)):
        return None
    return None if any(finder.may_import(text, document.path)) else is_inert
