"""`table[key]` and `table[key] = value`, which may mean rows, columns or both."""

from leaklint.graph.events import Choice
from leaklint.graph.rows import Rows, Step
from leaklint.graph.site import Fact
from leaklint.interpreter.estimators import choosing
from leaklint.interpreter.rows import selection, stacking
from leaklint.interpreter.rows.selection import is_counter
from leaklint.interpreter.state.data import (
    as_data,
    influences_of,
    merged,
    on_columns,
    without_learning,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Axes,
    Const,
    Data,
    Either,
    Expression,
    Function,
    Mask,
    Scalar,
    Seq,
    Shape,
    Slice,
    Value,
    constant,
)
from leaklint.interpreter.tables import columns, operators


def subscript(m: Machine, data: Data, key: Value, accessor: bool = False) -> Data:
    """`data[key]`, or with `accessor` `data.loc[key]`, whose first key always picks rows."""
    if isinstance(key, Either):
        key = as_data(m, key) or key.options[0]
    if data.shape is Shape.SUMMARY:
        return _from_summary(m, data, key)
    if isinstance(key, Data) and key.shape is Shape.SUMMARY and influences_of(key, Choice):
        if not data.is_rows:
            return key.derived()
    if data.is_list and data.whole and (is_counter(key) or isinstance(key, Slice)):
        return _of_blocks(m, data.whole, key)
    if isinstance(key, Axes):
        first, *rest = key.values
        if data.is_transposed and rest and _is_all(first) and _is_positions(rest[0]):
            first, rest = rest[0], []
        picked = data if constant(first) is ... else selection.rows_by(m, data, first)
        for other in rest[:1]:
            if constant(other) not in (None, ...):
                view = picked is data
                picked = columns.select(m, picked, other)
                picked.view = picked.view if view else None
        return picked.derived() if picked is data else picked
    if data.shape is Shape.ROW:
        return columns.select(m, data, key) if isinstance(constant(key), str) else data.derived()
    if data.shape is Shape.INDEX and (isinstance(key, Const) or is_counter(key)):
        return data.derived()
    if accessor or data.mask or data.shape is not Shape.TABLE or _picks_rows(m, data, key):
        picked = selection.rows_by(m, data, key)
        return picked.derived() if picked is data else picked
    return columns.select(m, data, key)


def _of_blocks(m: Machine, whole: Data, key: Value) -> Data:
    """`blocks[i]` and `blocks[:i]`, after `np.array_split(rows, k)`."""
    bounds = (
        key if isinstance(key, Slice) else Slice(key, operators.binary(m, "+", key, Const(1)), None)
    )
    picked = selection.sliced(m, whole, bounds).derived(shape=whole.shape)
    picked.columns, picked.base, picked.is_list = whole.columns, whole.base, bounds is key
    return picked


def _from_summary(m: Machine, data: Data, key: Value) -> Data:
    result = data
    if data.order and constant(key.values[0] if isinstance(key, Axes) else key) in (0, -1):
        result = choosing.best_of(m, data) or data  # the top of a sorted table of scores
    for part in key.values if isinstance(key, Axes) else [key]:
        if isinstance(constant(part), str) or (isinstance(part, Scalar) and not part.counts):
            result = columns.select(m, result, part)
        elif other := as_data(m, part):
            result = result.derived()
            result.summary = merged(result.summary, other.summary)
            result.influences |= without_learning(other.influences)
    return result


def _is_positions(key: Value) -> bool:
    return isinstance(key, Slice) or (isinstance(key, Data) and key.shape is Shape.INDEX)


def _is_all(key: Value | None) -> bool:
    return isinstance(key, Slice) and key.lower is key.upper is None


def _picks_rows(m: Machine, table: Data, key: Value) -> bool:
    """Whether the key of a bare `table[key]` picks rows rather than columns."""
    if isinstance(key, Const):
        return isinstance(key.value, int)
    if isinstance(key, Slice | Expression | Function) or is_counter(key):
        return True
    data = as_data(m, key)
    if data is None:
        return False
    if data.shape is Shape.ROW:  # iterating over a frame gives its column names
        return False
    is_list = isinstance(key, Seq) or data.is_list
    if is_list and data.shape is Shape.TABLE and data.mask is None:
        return data.columns.names != table.columns.names
    return data.shape is not Shape.SUMMARY


def _is_one_group(rows: Rows) -> bool:
    return isinstance(rows.cause, Step) and rows.cause.varies


def _is_new_row(table: Data, place: Value | None, column: Value | None, value: Value) -> bool:
    """`table.loc[len(table)] = row`, or a row that was drawn from the table is put into it."""
    if not (isinstance(value, Data) and value.is_rows and (column is None or _is_all(column))):
        return False
    if isinstance(place, Scalar) and place.length_of is table.rows and place.share == 1:
        return True
    drawn = value.rows.resampled_ancestry - table.rows.ancestry if table.is_rows else frozenset()
    return value.shape is Shape.ROW and any(node.derives_from(table.rows) for node in drawn)


def store(m: Machine, data: Data, key: Value, value: Value, accessor: bool = False) -> None:
    """`data[key] = value`."""
    rows: Value | None = None
    column: Value | None = key
    if isinstance(key, Axes):
        rows, column = key.values[0], key.values[-1]
    elif accessor or data.shape is not Shape.TABLE or _picks_rows(m, data, key):
        rows, column = key, None
    else:
        for name, new in columns.by_position(m, key, value):
            m.replace(data, columns.written(m, data, name, new))
        return
    if _is_all(rows):
        rows = None
    if _is_new_row(data, rows, column, value) and isinstance(value, Data):
        row = value.derived(shape=data.shape)
        if data.rows.is_union and row.rows in data.rows.parents:
            return  # another turn of the loop that adds these rows
        m.replace(data, stacking.stack_values(m, "loc", Seq.of(data, row), by_rows=True))
        return
    if (
        is_counter(rows)
        and not data.is_blank
        and isinstance(value, Data)
        and any(_is_one_group(s.rows) for s in value.summary)
    ):
        value = Scalar()  # one row's feature, computed from that row's own records
    result = columns.written(m, data, column, value, partly=rows is not None or column is None)
    index = as_data(m, rows) if isinstance(rows, Data) else None
    if index and index.mask and index.mask.learned:
        limits = frozenset((statistic, None) for statistic in index.mask.learned)
        result.influences |= on_columns(limits, columns.column_names(column)) if column else limits
    m.replace(data, result)
    if index and index.shape is Shape.INDEX and isinstance(constant(value), bool):
        data.mask = Mask(Fact(index.rows, None, constant(value) is True), through=index.rows)
