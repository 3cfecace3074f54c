"""Calls that the catalog lacks. They keep the rows of their argument, and make no step."""

import sys

from leaklint.catalog.entry import Entry
from leaklint.graph.gaps import UnknownSource
from leaklint.interpreter.estimators import choosing, estimators, guessing, networks
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, primary
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Data, Scalar, Shape, Value

_ELEMENTWISE = frozenset({"numpy", "pandas", "torch", "scipy", "cv2", "keras", "tensorflow", "jax"})
_NO_ROWS = ("size", "shape", "dtype", "device")
_ROW_KEYWORDS = ("data", "df", "dataframe", "dataset", "X", "x")


def function(
    m: Machine, name: str, call: Call, package: str = "", receiver: Value | None = None
) -> Value:
    """A function, or the method of an object that is no table."""
    if package not in _ELEMENTWISE:
        m.hand_over(call.values)
    choosing.run_callbacks(m, name, call)
    networks.descend(m, name, call)
    if score := guessing.metric(m, name, call):
        return score
    result = _result(m, name, call, package)
    is_plain = package in _ELEMENTWISE or package in sys.stdlib_module_names or name[:1].isupper()
    return result if is_plain else guessing.after_call(m, name, receiver, call, result)


def _result(m: Machine, name: str, call: Call, package: str) -> Value:
    given = [*call.args, *(v for key, v in call.kwargs.items() if key not in _NO_ROWS)]
    parts = all_data(m, [value for value in given if not isinstance(value, Scalar)])
    main = primary(parts) if parts else None
    is_given_rows = call.args or not call.kwargs.keys().isdisjoint(_ROW_KEYWORDS)
    if name[:1].isupper() and not (
        main and is_given_rows and main.rows.loaded and main.shape is not Shape.SUMMARY
    ):
        return estimators.unknown_model(m, name, call)
    if main is None:
        if package in sys.stdlib_module_names:
            return Scalar()
        return _origin(m, name, loaded=name.startswith(("load", "fetch", "make_", "read")))
    result = main.derived() if package in _ELEMENTWISE else m.through_unknown(main, name)
    for part in parts:
        if part.shape is not Shape.SUMMARY or main.shape is Shape.SUMMARY:
            result.influences |= part.influences
    result.is_encoded, result.is_blank = True, main.is_blank and package in _ELEMENTWISE
    result.mask = main.mask if package in _ELEMENTWISE else None
    return result


def _origin(m: Machine, name: str, loaded: bool) -> Data:
    data = m.unknown(loaded)
    data.rows.source = UnknownSource(m.site(), name)
    return data


def method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    name = entry.name
    m.hand_over([data, *call.values])
    m.note_submission(name)
    if name in ("score", "evaluate") and len(call.values) > 1:  # of a model from an unknown file
        m.graph.loose_scores.append(
            (m.site(), entry, tuple(d.rows for d in all_data(m, call.args)))
        )
    if not data.rows.loaded and name.startswith(("read", "load", "csv", "parquet", "createData")):
        return _origin(m, name, loaded=True)
    if not data.rows.loaded:  # it may be any object
        choosing.run_callbacks(m, name, call)
        networks.descend(m, name, call)
        if score := guessing.metric(m, name, call):
            return score
    result = m.through_unknown(primary([data, *all_data(m, call.values)]), name)
    is_object = not data.rows.loaded or data in m.learners
    return guessing.after_call(m, name, data, call, result) if is_object else result
