"""What a value is like, without which rows it holds: enough to tell how code will treat it."""

from collections.abc import Hashable, Iterable

from leaklint.graph.events import Prediction
from leaklint.graph.files import HOLE
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.budget import Budget
from leaklint.interpreter.state.values import (
    Bound,
    Class,
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Function,
    Instance,
    Library,
    Method,
    Module,
    Scalar,
    Seq,
    Value,
)

_PLAIN = (Const, Library, Module)


def likeness(value: Value, objects: dict[Value, int]) -> Hashable:
    """Equal for values on which a function takes the same branches and makes the same events.

    Every table and object inside is numbered in `objects`, in an order that equal likenesses share.
    """
    if isinstance(value, _PLAIN):
        return value.key
    if isinstance(value, Function):
        return value.node, value.scope
    if isinstance(value, Scalar):
        return value.counts, value.text
    if value in objects:
        return objects[value]
    objects[value] = len(objects)
    if isinstance(value, Data):
        rows = value.rows
        kinds = frozenset(type(influence) for influence, _ in value.influences)
        mask = value.mask and value.mask.op
        return (
            value.shape,
            rows.loaded,
            rows.is_divided,
            rows.is_resampled,
            kinds,
            mask,
            bool(value.summary),
            bool(value.model),
            value.text,
        )
    return _kind(value), *[(key, likeness(item, objects)) for key, item in contents(value)]


def rough_likeness(budget: Budget, value: Value) -> Hashable:
    """Equal for values that can lead a function to the same code.

    It has the constants, functions and kinds of objects inside, each with the attribute or key that
    holds it, and not how they are nested in lists and alternatives. An attribute that is only ever
    unknown is like one that was never set.
    """
    found: set[tuple[str, Hashable]] = set()
    unknown, seen, pending = set[str](), set[Value](), [("", value)]
    while pending:
        name, item = pending.pop()
        budget.left -= 1
        if type(item) is Data and any(type(each) is Prediction for each, _ in item.influences):
            found.add((name, Prediction))
        elif type(item) is Scalar and item.text and HOLE not in item.text:
            found.add((name, item.text))
        elif type(item) is Data or type(item) is Scalar:
            unknown.add(name)
        elif isinstance(item, _PLAIN):
            found.add((name, item.key))
        elif item not in seen:
            seen.add(item)
            if type(item) not in (Seq, Either):
                found.add((name, _kind(item)))
            pending += [(key if type(key) is str else name, inner) for key, inner in contents(item)]
    return frozenset(found), frozenset(unknown.intersection(name for name, _ in found))


def _kind(value: Value) -> Hashable:
    match value:
        case Estimator():
            return value.entry, bool(value.fits), value.stateful
        case Instance():
            return value.cls.token
        case Class() | Adapted():
            return value.token
        case Function():
            return value.node
        case Method():
            return value.name
    return type(value).__name__


def contents(value: Value) -> Iterable[tuple[Hashable, Value]]:
    match value:
        case Instance():
            return value.names.items()
        case Either():
            return enumerate(value.options)
        case Seq():
            return [(value.open, item.value) for item in value.items]
        case Dict():
            return [
                (key.value if isinstance(key, Const) else ..., item)
                for key, item in value.entries.values()
            ]
        case Estimator():
            return value.arguments.items()
        case Class():
            return [pair for pair in value.names.items() if not isinstance(pair[1], Function)]
        case Function() if value.scope.parent:
            return value.scope.names.items()
        case Bound():
            return (*enumerate((value.function, *value.args)), *value.kwargs.items())
        case Method():
            return ((None, value.receiver),)
    return ()
