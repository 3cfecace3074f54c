"""Functions that make a table, an array or a data set."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import NO_COLUMNS, is_named
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.contents import snapshot
from leaklint.interpreter.state.data import (
    as_data,
    as_table,
    on_all_columns,
    on_columns,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.rankings import picked_by
from leaklint.interpreter.state.values import (
    Data,
    Either,
    Instance,
    Mutable,
    Scalar,
    Seq,
    Shape,
    Value,
)
from leaklint.interpreter.tables.columns import column_names


def blank(m: Machine, entry: Entry, call: Call) -> Value:
    data = m.unknown()
    data.is_blank = True
    return data


def table(m: Machine, entry: Entry, call: Call) -> Value:
    source = call.get(0, "data", "object")
    data = as_data(m, source)
    if data is None:
        is_names = isinstance(source, Scalar) or (isinstance(source, Seq) and source.items)
        return (
            source
            if source and is_names and entry.name in ("array", "Index")
            else blank(m, entry, call)
        )
    result = data.derived()
    result.mask = data.mask
    if entry.has("columns") and data.shape is Shape.COLUMN:
        result.shape = Shape.TABLE
    if result.shape is not Shape.SUMMARY:
        result.influences |= picked_by(m, call.kwargs.get("columns"), data)
    if isinstance(key := call.kwargs.get("columns"), Seq) and result.shape is not Shape.SUMMARY:
        names = column_names(key)
        is_known = all(map(is_named, names)) and not key.open
        result.influences = (
            on_columns(result.influences, names) if is_known else on_all_columns(result.influences)
        )
        result.columns = result.columns.unresolved()
    return result


def dataset(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    X, y = named.get("X"), named.get("y")
    if isinstance(X, Seq) and not X.open and len(X.items) == 2 and y is None:
        X, y = X.values
    result = as_table(m, X).derived(shape=Shape.TABLE)
    labels = as_data(m, y)
    result.labels = labels.columns if labels else NO_COLUMNS
    return result


def keep(m: Machine, entry: Entry, call: Call) -> Value:
    value = call.get(0, "iterable") or Scalar()
    if isinstance(value, Data):
        twin = value.derived()
        twin.model = value.model and (
            value.model.duplicate() if entry.has("copies") else value.model
        )
        return twin
    if entry.has("copies") and isinstance(value, Instance | Either):
        return m.each(value, lambda each: snapshot(m, each) or each)
    return value.duplicate() if isinstance(value, Mutable) and entry.has("copies") else value
