"""Choices among scores: comparisons, the best of a list, and tuners."""

import re
from collections.abc import Iterable
from itertools import combinations, product

import libcst as cst

from leaklint.catalog.entry import Entry
from leaklint.catalog.inert import DRAWING
from leaklint.catalog.shapes import TUNING
from leaklint.graph import overlap
from leaklint.graph.events import Choice, ChoiceKind, Score
from leaklint.graph.influences import NO_INFLUENCES, Influences
from leaklint.graph.roles import name_words
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_data, influences_of, summary_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Bound, Data, Function, Instance, Scalar, Shape, Value

MAX_RIVALS = 8
_TUNES = re.compile(TUNING, re.IGNORECASE)


def _scores(data: Data) -> list[Score]:
    """The latest few of each metric."""
    by_metric: dict[str, list[Score]] = {}
    for score in influences_of(data, Score):
        if not score.metric.has("table", "counts", "curve"):
            by_metric.setdefault(score.metric.name, []).append(score)
    return [score for scores in by_metric.values() for score in scores[-MAX_RIVALS:]]


def _are_rivals(one: Score, other: Score) -> bool:
    """Whether they are two tries on the same rows, measured in the same way."""
    if one.site is other.site or one.metric.name != other.metric.name:
        return False
    a, b = one.prediction, other.prediction
    if a is not b and a.model is b.model and a.fits == b.fits and a.site.node is not b.site.node:
        return False  # one model on two sets of rows
    return a.rows is b.rows or overlap.meet(a.rows, b.rows)


def _chosen(m: Machine, scores: Iterable[Score], kind: ChoiceKind) -> Influences:
    choice = Choice(m.site(), tuple(scores), kind)
    m.graph.choices.append(choice)
    return frozenset({(choice, None)})


def _among(m: Machine, pairs: Iterable[tuple[Score, Score]]) -> Influences:
    rivals = {score for pair in pairs if _are_rivals(*pair) for score in pair}
    if not rivals or _only_draws(m):
        return NO_INFLUENCES
    return _chosen(m, sorted(rivals, key=lambda score: score.rank), "comparison")


def _only_draws(m: Machine) -> bool:
    value = getattr(m.frame.statement_node, "value", None)
    function = value.func if isinstance(value, cst.Call) else None
    name = function.attr if isinstance(function, cst.Attribute) else function
    return isinstance(name, cst.Name) and name.value in DRAWING


def compared(m: Machine, one: Data, other: Data) -> Influences:
    """`score > best`, and `max(score, best)`."""
    if not (one.influences and other.influences) or (one.is_rows and other.is_rows):
        return NO_INFLUENCES
    mine, theirs = _scores(one), _scores(other)
    if {*mine} == {*theirs} and len({score.prediction.fits for score in mine}) < 2:
        return NO_INFLUENCES
    return _among(m, product(mine, theirs))


def _is_worst(end: str, score: Score) -> bool:
    """Whether that end, `min` or `max`, is the bad one."""
    words = name_words(score.metric.name)
    if "error" in words or "loss" in words:
        return "max" in end
    return "score" in words and "min" in end


def _holds_scores(data: Data) -> bool:
    """An array that was made empty may have been filled with them."""
    return bool(data.influences) and (data.shape is Shape.SUMMARY or not data.rows.loaded)


def best_of(m: Machine, scores: Data, end: str = "") -> Data | None:
    """`max(scores)`. None unless the data is rival scores."""
    if not _holds_scores(scores):
        return None
    among = [score for score in _scores(scores) if not _is_worst(end, score)]
    choice = _among(m, combinations(among, 2))
    if not choice:
        return None
    best = scores.derived(shape=Shape.SUMMARY)
    best.influences, best.order = scores.influences | choice, None
    return best


def position(m: Machine, scores: Data) -> Data | None:
    """`argmax(scores)`, which may also be of one curve. None unless the data is scores."""
    among = influences_of(scores, Score)
    if not among or not _holds_scores(scores):
        return None
    best = best_of(m, scores)
    choice = best.influences - scores.influences if best else _chosen(m, among, "position")
    return summary_of(m, influences=choice)


def position_function(m: Machine, entry: Entry, call: Call) -> Value:
    data = as_data(m, call.get(0, "a"))
    return (position(m, data) or data.derived()) if data else Scalar()


def run_callbacks(m: Machine, name: str, call: Call) -> None:
    """Run the functions that an unknown call is given. A tuner chooses by what its objective
    returns, and what that function chooses inside itself is the tuner's own business."""
    for value in call.values:
        if isinstance(value, Instance) and value.cls.find("__call__") and _TUNES.search(name):
            value = m.attribute(value, "__call__")
        function = value.function if isinstance(value, Bound) else value
        if not isinstance(function, Function):
            continue
        earlier = len(m.graph.choices)
        if not _TUNES.search(name):
            m.explore(function)
            continue
        result = as_data(m, m.explore(value if isinstance(value, Bound) else function))
        if result and (scores := _scores(result)):
            del m.graph.choices[earlier:]
            _chosen(m, scores, "search")
