"""What a value is like, without which rows it holds: enough to tell how code will treat it."""

from collections.abc import Hashable, Iterable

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
    Module,
    Scalar,
    Seq,
    Value,
)


def likeness(value: Value | None, objects: dict[Value, int]) -> Hashable:
    """Equal for values on which a function takes the same branches and makes the same events.

    Every table and object inside is numbered in `objects`, in an order that equal likenesses share.
    """
    if value is None or isinstance(value, Const | Library | Module):
        return value and value.key
    if isinstance(value, Function):
        return value.node, value.scope
    if isinstance(value, Scalar):
        return value.counts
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
        )
    return _kind(value), *[(key, likeness(item, objects)) for key, item in contents(value)]


def _kind(value: Value) -> Hashable:
    match value:
        case Estimator():
            return value.entry, bool(value.fits)
        case Instance():
            return value.cls.token
        case Class():
            return value.token
    return type(value).__name__


def contents(value: Value) -> Iterable[tuple[Hashable, Value]]:
    match value:
        case Seq():
            return ((value.open, item.value) for item in value.items)
        case Dict():
            return (
                (isinstance(key, Const) and key.key, item) for key, item in value.entries.values()
            )
        case Instance():
            return value.names.items()
        case Estimator():
            return value.arguments.items()
        case Class():
            return (pair for pair in value.names.items() if not isinstance(pair[1], Function))
        case Either():
            return enumerate(value.options)
        case Bound():
            return (*enumerate((value.function, *value.args)), *value.kwargs.items())
    return ()
