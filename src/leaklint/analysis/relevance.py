"""What need not be parsed. Parsing is most of the cost, and much of a notebook only shows or plots.

This works on words, and errs toward parsing.
"""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass

from leaklint.analysis import triggers
from leaklint.catalog.inert import CALLED_BY_LIBRARY, DRAWING, FIGURES, LAYERS, WITHOUT_EFFECT
from leaklint.interpreter.interpreter import Surroundings
from leaklint.rules.needs import NETWORKS, PREDICTS, WORDS, may_save_parts, words_in
from leaklint.sources.document import Document
from leaklint.sources.lines import bound_names
from leaklint.sources.pieces import IsInert
from leaklint.sources.program import Screen

_ACTIONS = frozenset[str]().union(*WORDS.values())
_CHOOSES = frozenset({"min", "max"})
_OUT_OF_BAG = ".oob_"
_INDEX = re.compile(r"\[(\w++)[\],]")
_WORD = re.compile(r"\w+")
_CALLED = re.compile(r"(\w++|[)\]]) *+\(")
_CALLED_BY_NAME = re.compile(r"(?<![\w.])(\w++)\(")
_COMPARES = re.compile(r"""(?:[=!]=|[\w)\]] *+-) *+(?:[^\d" ]|[\d.]++ *+[*/+])|\.(?:eq|ne)\(""")
"""It may score predictions by hand: `plt.hist(y - predicted)`."""
_ACTS = re.compile(r"inplace|\*\*|:=|\bfor\b|\blambda\b|\byield\b")
_INNERMOST = re.compile(r"\([^()\[\]{}]*+\)|\[[^()\[\]{}]*+\]|\{[^()\[\]{}]*+\}")
_CHAIN = re.compile(r"([A-Za-z_]\w*+)(?:\.[A-Za-z_]\w*+|\0)*+ *+;? *+")
_LAYER_LINE = re.compile(r"[\w.]++ *+(?:= *+[\w.]++)?\(")
_FIGURE = re.compile(r"[\w, ()]++= *+[\w.]++\(")
_VOCABULARY = WITHOUT_EFFECT | LAYERS
_DEFINED = re.compile(r"(?m)^(?:async )?(?:def|class) ++(\w++)")
_PARAMETERS = re.compile(r"(?:\bdef |\blambda )([^\n]*+)")
_ASSIGNMENT = re.compile(r"(?m)^(?:for ([\w, ()]*?) in |(?:%\w++ )?([\w, ()\[\]*:]++)=)([^\n]*+)")
_PICTURE_OR_LAYER = re.compile(
    rf"(?m)^([\w, ()]++)= *+(?:\w++\.)*+(?:{'|'.join(sorted(FIGURES | LAYERS))})"
    r"\([^\n]*?(?:\)\((\w++)\) *+)?$"
)
"""The targets of `x = Dense(8)(inputs)`, and the layer's input."""


def screen_for(document: Document, around: Surroundings, is_needed: bool) -> Screen | None:
    """Nothing is left out where a call such as `plot` may be to the user's other modules."""
    text = document.text
    if around.declared or not around.takes_shortcuts:
        return None
    if around.finder.may_import(text, document.location):
        return None
    is_needed |= may_save_parts(text)  # the later look has the code without its indentation
    return Screen(inert_in, (lambda _: True) if is_needed else may_leak)


@dataclass(frozen=True)
class _InertLines:
    """Whether a line only shows, plots or adds a layer, or a whole method is never run."""

    own: frozenset[str]
    """Words that mean more in this file: a line that has one must be parsed."""

    def __call__(self, code: str) -> bool:
        if "\n" in code:
            name, *called = _CALLED.findall(code) or [""]
            is_run = f".{name}" in self.own or not _ACTIONS.isdisjoint(called)
            return (
                name in CALLED_BY_LIBRARY and not is_run and (self.own - {name}).isdisjoint(called)
            )
        return _only_shows(code) and self.own.isdisjoint(_WORD.findall(code))


def inert_in(code: str) -> IsInert:
    defined = set(_DEFINED.findall(code))
    drawn = _PICTURE_OR_LAYER.findall(code)
    parameters = _WORD.findall(" ".join(_PARAMETERS.findall(code)))
    bound = bound_names(_PICTURE_OR_LAYER.sub("", code)).union(parameters)
    return _InertLines(
        frozenset().union(
            defined,
            _VOCABULARY & bound,  # `plot = SMOTE().fit_resample`
            bound.intersection(_WORD.findall(" ".join(map(" ".join, drawn)))),  # `X = Input(...)`
            (f".{n}" for n in CALLED_BY_LIBRARY if code.count(n) > code.count(f"def {n}")),
            _parts(code, defined, parameters),
        )
    )


def _parts(code: str, defined: set[str], parameters: list[str]) -> set[str]:
    """The names that may hold the parts of a split. Showing a part counts as using it."""
    parts, given = set[str](), set(parameters)
    for names, target, value in _ASSIGNMENT.findall(code):
        words = _WORD.findall(value)
        is_divided = not (WORDS["divides"].isdisjoint(words) and defined.isdisjoint(words))
        is_unpacked = not parts.isdisjoint(words) or value.strip() in given
        is_indexed = not parts.isdisjoint(_INDEX.findall(value))
        if is_divided or is_indexed or ("," in names + target and is_unpacked):
            parts.update(_WORD.findall(names + target))
    return parts


def _only_shows(code: str) -> bool:
    if _OUT_OF_BAG in code:
        return False
    if "(" not in code:
        return "=" not in code and _is_chain(code)
    called = _CALLED.findall(code)
    if not LAYERS.isdisjoint(called):
        # `net.add(Dense(8))` or `x = Dense(8)(x)`. With both, it may be a table that is kept.
        return _LAYER_LINE.match(code) is not None and any(
            {*called} - LAYERS <= {other} for other in ("add", ")")
        )
    if not WITHOUT_EFFECT.issuperset(called) or _ACTS.search(code) or _COMPARES.search(code):
        return False
    if not _CHOOSES.isdisjoint(called) and DRAWING.isdisjoint(called):
        return False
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
    if triggers.may_leak(words - PREDICTS - NETWORKS) or "getattr" in words:
        return True
    return triggers.may_leak(words) and _may_score_by_hand(code, words)


def _may_score_by_hand(code: str, seen: set[str]) -> bool:
    """Whether predictions reach a comparison, or leave this straight-line view of the code."""
    functions = {
        *re.findall(r"(?:def|class) (\w+)", code),
        *re.findall(r"(\w+) *= *lambda\b", code),
    }
    predicted = set(PREDICTS)
    if not NETWORKS.isdisjoint(seen):
        predicted |= bound_names(code).intersection(_CALLED_BY_NAME.findall(code)) - functions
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
