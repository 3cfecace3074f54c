"""What need not be parsed. Parsing is most of the cost, and much of a notebook only shows or plots.

This works on words, and errs toward parsing.
"""

import keyword
import re
from collections.abc import Iterable, Sequence

from leaklint.analysis import triggers
from leaklint.catalog.entry import names_with
from leaklint.catalog.inert import CALLED_BY_LIBRARY, FIGURES, LAYERS, WITHOUT_EFFECT
from leaklint.catalog.table_members import METHODS
from leaklint.rules.needs import PREDICTS, WORDS, words_in
from leaklint.sources.document import Document
from leaklint.sources.lines import bound_names
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.program import Screen

_ACTIONS = frozenset[str]().union(*WORDS.values())
_WORD = re.compile(r"\w+")
_CALLED = re.compile(r"(\w++|[)\]]) *+\(")
_COMPARES = re.compile(r"[=!]=|[\w)\]] *+-|\.(?:eq|ne|sub)\(")
_ACTS = re.compile(r"inplace|:=|\bfor\b|\blambda\b|\byield\b")
_INNERMOST = re.compile(r"\([^()\[\]{}]*+\)|\[[^()\[\]{}]*+\]|\{[^()\[\]{}]*+\}")
_CHAIN = re.compile(r"([A-Za-z_]\w*+)(?:\.[A-Za-z_]\w*+|\0)*+ *+;? *+")
_LAYER_LINE = re.compile(r"[\w.]++ *+(?:= *+[\w.]++)?\(")
_LAYER_CALLS = LAYERS | {"add", ")"}
_REDUCERS = names_with(METHODS, "statistic", "length") | {"len", "print", "display"}
_FIGURE = re.compile(r"[\w, ()]++= *+[\w.]++\(")


def screen_for(document: Document, finder: ModuleFinder, declared: Iterable[str]) -> Screen | None:
    """Nothing is left out where a call such as `plot` may be to the user's own code."""
    text = "\n".join(cell.text for cell in document.cells)
    if any(declared) or any(finder.may_import(text, document.path)):
        return None
    defines_display = not WITHOUT_EFFECT.isdisjoint(re.findall(r"def (\w+)", text))
    return Screen(None if defines_display else is_inert, may_leak)


def is_inert(code: str) -> bool:
    """Whether a line only shows, plots or adds a layer, or a whole method is never run."""
    if "(" not in code:
        return "=" not in code and _is_chain(code)
    called = _CALLED.findall(code)
    if "\n" in code:
        return called[0] in CALLED_BY_LIBRARY and _ACTIONS.isdisjoint(called)
    if not LAYERS.isdisjoint(called):
        return _LAYER_LINE.match(code) is not None and _LAYER_CALLS.issuperset(called)
    if not WITHOUT_EFFECT.issuperset(called) or _ACTS.search(code):
        return False
    if not _REDUCERS.isdisjoint(called) and _COMPARES.search(code):
        return False  # it may score predictions by hand
    if called and called[0] in FIGURES and _FIGURE.match(code):
        code = code.partition("=")[2].lstrip()
    return _is_chain(code)


def _is_chain(code: str) -> bool:
    """Whether the code is one well-formed run of names, calls and subscripts."""
    count = 1
    while count:
        code, count = _INNERMOST.subn("\0", code)
    chain = _CHAIN.fullmatch(code)
    return chain is not None and not keyword.iskeyword(chain[1])


def may_leak(statements: Sequence[str]) -> bool:
    """The test of `triggers` again, now on code alone, and with a closer look at predictions."""
    code = "\n".join(statements)
    words = words_in(code)
    if triggers.may_leak(words - PREDICTS) or "getattr" in words:
        return True
    return triggers.may_leak(words) and _may_score_by_hand(code)


def _may_score_by_hand(code: str) -> bool:
    """Whether predictions reach a comparison, or leave this straight-line view of the code."""
    functions = {*re.findall(r"def (\w+)", code), *re.findall(r"(\w+) *= *lambda\b", code)}
    predicted = set(PREDICTS)
    for line in code.split("\n") * 2:
        words = _WORD.findall(line)
        if not predicted.isdisjoint(words):
            if (
                _COMPARES.search(line)
                or words[0] in ("return", "yield")
                or not functions.isdisjoint(words)
            ):
                return True
            predicted |= bound_names(line) or {words[0]}
    return False
