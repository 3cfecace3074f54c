"""Python's built-in functions."""

import functools
from collections.abc import Callable
from functools import partial
from math import isfinite
from typing import Any

from leaklint.graph.rows import Kind
from leaklint.graph.site import Site
from leaklint.interpreter.estimators import choosing
from leaklint.interpreter.files.saving import open_file
from leaklint.interpreter.python import containers, iteration
from leaklint.interpreter.rows import sampling, splitting
from leaklint.interpreter.state import rankings, texts
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, combined, side_by_side
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Class,
    Const,
    Data,
    Dict,
    Folds,
    Function,
    Instance,
    Scalar,
    Seq,
    Shape,
    Slice,
    Stream,
    Super,
    Value,
    constant,
    counter,
)
from leaklint.interpreter.tables import attributes, elementwise, operators
from leaklint.interpreter.tables.statistics import reduce

Builtin = Callable[[Machine, str, Call], Value]
BUILTINS: dict[str, Builtin] = {"open": open_file}
_CONVERSIONS: dict[str, Callable[[Any], float]] = {
    "int": int,
    "float": float,
    "round": round,
    "abs": abs,
    "bool": bool,
}


def _handles(names: str) -> Callable[[Builtin], Builtin]:
    def register(handler: Builtin) -> Builtin:
        BUILTINS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register


@_handles("print display")
def _print(m: Machine, name: str, call: Call) -> Value:
    return NONE


@_handles("type repr format hasattr callable input id dir ord chr divmod hash Exception")
def _unknown_scalar(m: Machine, name: str, call: Call) -> Value:
    return Scalar()


@_handles("vars")
def _vars(m: Machine, name: str, call: Call) -> Value:
    """A copy, which may lack attributes that were never seen to be set."""
    value = call.get(0)
    if not isinstance(value, Instance):
        return Scalar()
    return containers.dict_of(Call([], value.names, open=True))


@_handles("isinstance")
def _isinstance(m: Machine, name: str, call: Call) -> Value:
    value, kind = call.get(0), call.get(1)
    if isinstance(value, Instance) and value.cls is kind:
        return Const(True)
    return Scalar(m.token("isinstance", value and value.key, kind and kind.key))


@_handles("len")
def _len(m: Machine, name: str, call: Call) -> Value:
    value = call.get(0)
    if isinstance(value, Seq) and not value.open:
        return Const(len(value.items))
    is_rows = isinstance(value, Data | Instance) or (
        isinstance(value, Seq) and containers.holds_rows(value)
    )
    data = as_data(m, value) if is_rows else None
    if data is None or data.shape is Shape.ROW:
        return Scalar(m.token("len", value and value.key))
    return attributes.length(m, data)


@_handles("range xrange")
def _range(m: Machine, name: str, call: Call) -> Value:
    return sampling.index_range(m, call)


@_handles("int float round abs str bool")
def _convert(m: Machine, name: str, call: Call) -> Value:
    value = call.get(0) or Scalar()
    if isinstance(value, Data):
        return value.derived()
    if isinstance(value, Const) and name != "str":
        return _converted(name, value, call) or Scalar(m.token(name, value.key))
    if name == "str":
        return texts.made(m, texts.spelling(value), name, [value])
    return value


def _converted(name: str, value: Const, call: Call) -> Const | None:
    """What Python makes of the constant, if that is a finite number or a truth value."""
    if len(call.values) > 1:
        return None
    try:
        result = _CONVERSIONS[name](value.value)
        return Const(result) if isfinite(result) else None
    except (TypeError, ValueError, OverflowError):
        return None


@_handles("min max sum any all pow")
def _reduce(m: Machine, name: str, call: Call) -> Value:
    terms = call.args[0].values if call.args and isinstance(call.args[0], Seq) else []
    if name == "sum" and any(isinstance(term, Adapted) for term in terms):  # such as pipelines
        return functools.reduce(partial(operators.binary, m, "+"), [*call.values[1:], *terms])
    if len(call.args) != 1:
        lengths = [value for value in call.args if isinstance(value, Scalar) and value.length_of]
        parts = all_data(m, [v for v in call.args if not isinstance(v, Scalar)])
        data = combined(m, parts)
        if data and len(parts) == 2 and name in ("min", "max"):
            data.influences |= choosing.compared(m, *parts)
        counts = any(isinstance(value, Scalar) and value.counts for value in call.args)
        return data or (
            counter() if counts else Scalar(length_of=lengths[0].length_of if lengths else None)
        )
    data = as_data(m, call.args[0])
    if "key" in call.kwargs:
        return _best_by(m, call.args[0], call.kwargs["key"])
    if data is None or name in ("any", "all"):
        return data.derived() if data and rankings.is_ranking(data) else Scalar()
    if isinstance(call.args[0], Seq) and not containers.holds_rows(call.args[0]) and data.is_rows:
        return data.derived()  # whole columns, which are combined row by row
    return reduce(m, name, data, extreme=name != "sum")


def _best_by(m: Machine, among: Value, key: Value) -> Value:
    """`max(models, key=score)`."""
    elements, keys = [], Seq.of()
    for each in iteration.turns(m, among):
        elements.append(each)
        containers.add(m, keys, [m.call(key, Call([each])) if isinstance(key, Function) else key])
    data = side_by_side(m, [d for d in all_data(m, [keys, among]) if d.shape is Shape.SUMMARY])
    best = data and (choosing.best_of(m, data) or choosing.position(m, data) or data)
    return containers.any_of(m, elements, best)


@_handles("sorted")
def _sorted(m: Machine, name: str, call: Call) -> Value:
    value = _collect(m, name, call)
    if isinstance(value, Seq):
        return containers.in_sorted_order(m, value, call.kwargs.get("key"))
    if isinstance(value, Data) or "key" not in call.kwargs:
        return value
    names = Seq.of(iteration.stream(m, value).turn(), is_open=True)
    ranked = containers.in_sorted_order(m, names, call.kwargs["key"])
    return ranked if ranked.order else value


@_handles("list tuple reversed iter set frozenset")
def _collect(m: Machine, name: str, call: Call) -> Value:
    value = call.get(0)
    if value is None:
        return Seq.of()
    if isinstance(value, Seq):
        return Seq(value.items, value.open or name not in ("list", "tuple", "iter"))
    if isinstance(value, Dict):
        return Seq.of(*(key for key, _ in value.entries.values()), is_open=value.open)
    if isinstance(value, Data):
        return sampling.distinct(m, value) if name.endswith("set") else elementwise.to_list(value)
    return value


@_handles("dict")
def _dict(m: Machine, name: str, call: Call) -> Value:
    first = call.get(0)
    if isinstance(first, Stream):
        call = Call([Seq.of(first.turn())], call.kwargs)
    elif isinstance(first, Data):
        return first
    table = containers.dict_of(call)
    table.site = m.site()
    return table


@_handles("enumerate")
def _enumerate(m: Machine, name: str, call: Call) -> Value:
    value = call.get(0, "iterable") or Scalar()
    known = iteration.known_elements(m, value)
    if known is not None and isinstance(value, Seq) and not value.open and len(call.values) == 1:
        return Seq.of(*(Seq.of(Const(number), item) for number, item in enumerate(known)))
    if known is not None:
        return Seq.of(*(Seq.of(counter(), item) for item in known), is_open=True)
    source = iteration.stream(m, value)

    def turn() -> Seq:
        number = counter()
        if isinstance(value, Data) and value.shape in (Shape.TABLE, Shape.COLUMN):
            number.picks = Data(value.rows, value.columns, Shape.INDEX)
            number.picks.base = value.rows
        return Seq.of(number, source.turn())

    return Stream(turn, source.over)


@_handles("zip")
def _zip(m: Machine, name: str, call: Call) -> Value:
    lists = [value.values for value in call.args if isinstance(value, Seq) and not value.open]
    if len(lists) == len(call.args) and not call.open:
        return Seq.of(*(Seq.of(*row) for row in zip(*lists, strict=False)))
    streams = [iteration.stream(m, value) for value in call.args]

    def turn() -> Seq:
        values = [each.turn() if m.spend() else Scalar() for each in streams]
        ranks = [v for v in values if isinstance(v, Data) and v.summary and rankings.is_ranking(v)]
        # Column names that are paired with a ranking are about to be sorted or filtered by it.
        return Seq.of(*(ranks[0] if ranks and isinstance(v, Scalar) else v for v in values))

    over = [each.over for each in streams if each.over]
    return Stream(turn, max(over, key=lambda source: isinstance(source, Site), default=None))


@_handles("next")
def _next(m: Machine, name: str, call: Call) -> Value:
    value = call.get(0) or Scalar()
    if isinstance(value, Folds):
        return splitting.fold(m, value, "next", Kind.SPLIT)
    if isinstance(value, Seq) and value.items and not containers.holds_rows(value):
        return value.items[0].value
    return iteration.stream(m, value).turn()


@_handles("map filter")
def _map(m: Machine, name: str, call: Call) -> Value:
    if len(call.args) < 2:
        return Scalar()
    function, value = call.args[:2]
    if name == "filter":
        return Seq(value.items, is_open=True) if isinstance(value, Seq) else value
    results = Seq.of()
    for arguments in iteration.turns(
        m, value if len(call.args) == 2 else _zip(m, name, Call(call.args[1:]))
    ):
        given = (
            [arguments]
            if len(call.args) == 2
            else iteration.unpack(m, arguments, len(call.args) - 1, None)
        )
        containers.add(m, results, [m.call(function, Call(given))])
    return results


@_handles("getattr")
def _getattr(m: Machine, name: str, call: Call) -> Value:
    attribute = constant(call.get(1))
    return m.attribute(call.args[0], attribute) if isinstance(attribute, str) else m.unknown()


@_handles("setattr")
def _setattr(m: Machine, name: str, call: Call) -> Value:
    if len(call.args) == 3 and isinstance(attribute := constant(call.args[1]), str):
        m.set_attribute(call.args[0], attribute, call.args[2])
    return NONE


@_handles("super")
def _super(m: Machine, name: str, call: Call) -> Value:
    function: Function | None = m.frame.calls[-1].function if m.frame.calls else None
    instance = next(iter(m.frame.scope.names.values()), None)
    if function and isinstance(function.owner, Class) and isinstance(instance, Instance):
        return Super(instance, function.owner)
    return Scalar()


@_handles("exit quit")
def exit_program(m: Machine, name: str, call: Call) -> Value:
    m.frame.exits = True
    return NONE


@_handles("slice")
def _slice(m: Machine, name: str, call: Call) -> Value:
    lower, upper = (None, call.get(0)) if len(call.args) < 2 else call.args[:2]
    return Slice(lower, upper, call.get(2))
