"""Attributes of tables, columns and arrays."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import UNKNOWN_NAME
from leaklint.graph.rows import Op
from leaklint.graph.site import next_serial
from leaklint.interpreter.rows import (
    selection,
)
from leaklint.interpreter.state.data import (
    on_all_columns,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Scalar,
    Seq,
    Shape,
    Value,
)
from leaklint.interpreter.tables import (
    columns,
)


def length(m: Machine, data: Data) -> Scalar:
    return Scalar(m.token("len", data.rows), length_of=data.rows)


def keep(m: Machine, entry: Entry, data: Data) -> Value:
    same = data.derived()
    same.mask = data.mask
    same.view = (data, frozenset({UNKNOWN_NAME})) if entry.has("view") else None
    return same


def whole(m: Machine, entry: Entry, data: Data) -> Value:
    return data.whole or data.derived()


def shape(m: Machine, entry: Entry, data: Data) -> Value:
    return Seq.of(length(m, data), Scalar(m.token("width", data.columns.names)), Scalar(), Scalar())


def transpose(m: Machine, entry: Entry, data: Data) -> Value:
    # It may be columns that were stacked as rows, to be turned: `np.vstack([a, b]).T`.
    is_stack = data.base is not None and data.shape in (Shape.TABLE, Shape.COLUMN)
    is_stack &= not (data.rows.known_step and data.rows.known_step.op is not Op.COPY)
    turned = data.derived(data.base, Shape.TABLE) if is_stack else data.derived()
    turned.is_transposed = not data.is_transposed and turned.rows is data.rows
    return turned


def index(m: Machine, entry: Entry, data: Data) -> Value:
    return data.derived() if data.shape is Shape.SUMMARY else selection.positions(data)


def scalar(m: Machine, entry: Entry, data: Data) -> Value:
    if entry.has("columns") and data.shape is Shape.SUMMARY:
        return data.derived()  # the names of a ranking are picked by it
    if entry.name == "size" and data.shape in (Shape.INDEX, Shape.COLUMN):
        return length(m, data)
    value = Scalar(m.token(entry.name, data.rows, data.columns.names))
    value.listed_at = next_serial() if entry.has("columns") else 0
    return value


def set_attribute(m: Machine, data: Data, name: str, value: Value) -> None:
    if name == "columns":
        m.heap.touch(data)
        data.influences, data.columns = on_all_columns(data.influences), data.columns.unresolved()
    elif name != "index":
        m.replace(data, columns.written(m, data, Const(name), value))
