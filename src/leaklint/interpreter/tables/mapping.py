"""Methods that run a function on each row or column, or iterate over them."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import has_unnamed
from leaklint.graph.rows import Step
from leaklint.interpreter.rows import sampling, selection
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    applied,
    as_data,
    combined,
    is_statistic_for,
    primary,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    CALLABLES,
    Data,
    Function,
    Scalar,
    Seq,
    Shape,
    Stream,
    Value,
    element,
)
from leaklint.interpreter.tables.statistics import is_across_rows


def map_values(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    function = call.named(entry).get("func")
    if isinstance(function, CALLABLES):
        return _per_row(m, data, function, call)
    result = combined(m, [data, *all_data(m, [function])])
    assert result
    result.rows, result.columns = data.rows, result.columns.called(data.columns.names)
    return result


def transform(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    function = call.named(entry).get("func")
    if isinstance(function, CALLABLES):
        return _per_column(m, data, function)
    return m.through_unknown(primary([data, *all_data(m, call.args)]), entry.name)


def apply(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    function = call.named(entry).get("func")
    if not isinstance(function, CALLABLES) or data.shape is Shape.SUMMARY:
        return data.derived()
    if data.shape is not Shape.TABLE or not is_across_rows(call.named(entry).get("axis")):
        return _per_row(m, data, function, call)
    if not data.rows.loaded or has_unnamed(data.columns.names, "unknown"):
        if isinstance(function, Function):  # it may be one column, whose function sees one value
            return _per_row(m, data, function, call)
    return _per_column(m, data, function)


def _per_column(m: Machine, data: Data, function: Value) -> Value:
    column = data.derived(shape=Shape.COLUMN if data.shape is Shape.TABLE else None)
    result = as_data(m, m.call(function, Call([column])))
    if result is None or result.shape is Shape.SUMMARY:
        return result or Scalar()
    table = result.derived(data.rows, data.shape)  # values that a column drops become gaps
    if isinstance(result.rows.cause, Step) and result.rows is not data.rows:
        table.influences |= {(learning, None) for learning in result.rows.cause.learned}
    return table


def _per_row(m: Machine, data: Data, function: Value, call: Call) -> Data:
    extra = call.kwargs.get("args")
    keywords = {k: v for k, v in call.kwargs.items() if k not in ("axis", "args", "func")}
    row = data.derived(shape=Shape.ROW)
    arguments = Call([row, *(extra.values if isinstance(extra, Seq) else ())], keywords)
    result = data.derived()
    if output := as_data(m, m.call(function, arguments)):
        result.influences = (
            output.influences if output.shape is Shape.ROW else data.influences | output.influences
        )
        result.mask = output.mask
        if output.shape is Shape.ROW and output.rows is data.rows:
            result.columns = output.columns.called(data.columns.names)
        if is_statistic_for(output, data) and data.shape is not Shape.SUMMARY:
            result.influences |= applied(m, output.summary, data, data.columns.names, fills=True)
    return result


def pipe(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return (
        m.call(call.args[0], Call([data, *call.args[1:]], call.kwargs))
        if call.args
        else data.derived()
    )


def labelled_rows(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    label = selection.positions(data) if data.shape is not Shape.SUMMARY else data
    return Stream(lambda: Seq.of(sampling.element_of(label), sampling.element_of(data)))


def items(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    if data.shape in (Shape.SUMMARY, Shape.INDEX):
        return Stream(lambda: Seq.of(sampling.element_of(data), data.derived(shape=Shape.SUMMARY)))
    if data.shape is Shape.COLUMN or data.mask:
        return labelled_rows(m, entry, data, call)
    return Stream(
        lambda: Seq.of(
            element(),
            data.derived(shape=Shape.COLUMN if data.shape is Shape.TABLE else None),
        )
    )


def keys(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    is_series = data.shape in (Shape.COLUMN, Shape.SUMMARY, Shape.INDEX) or data.mask
    return m.attribute(data, "index" if is_series else "columns")


def rows(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return Stream(lambda: sampling.element_of(data))
