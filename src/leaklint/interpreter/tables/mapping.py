"""Methods that run a function on each row or column, or iterate over them."""

from leaklint.graph.columns import is_named
from leaklint.graph.rows import Step
from leaklint.interpreter.python import containers
from leaklint.interpreter.rows import sampling, selection
from leaklint.interpreter.state.data import (
    all_data,
    applied,
    as_data,
    combined,
    is_statistic_for,
    primary,
)
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.methods import CALLABLES, handles
from leaklint.interpreter.state.values import (
    Data,
    Function,
    Scalar,
    Seq,
    Shape,
    Stream,
    Value,
)
from leaklint.interpreter.tables.statistics import is_across_rows


@handles("map applymap map_elements progress_map")
def _map(m: Machine, data: Data, call: Call) -> Value:
    function = call.get(0, "arg", "func")
    if isinstance(function, CALLABLES):
        return _per_row(m, data, function, call)
    result = combined(m, [data, *all_data(m, [function])])
    assert result
    result.rows, result.columns = data.rows, data.columns
    return result


@handles("transform")
def _transform(m: Machine, data: Data, call: Call) -> Value:
    function = call.get(0, "func")
    if isinstance(function, CALLABLES):
        return _per_column(m, data, function)
    return m.through_unknown(primary([data, *all_data(m, call.args)]))


@handles("apply progress_apply")
def _apply(m: Machine, data: Data, call: Call) -> Value:
    function = call.get(0, "func")
    if not isinstance(function, CALLABLES) or data.shape is Shape.SUMMARY:
        return data.derived()
    if data.shape is not Shape.TABLE or not is_across_rows(call.get(1, "axis")):
        return _per_row(m, data, function, call)
    if not data.rows.loaded or (not all(map(is_named, data.columns)) and "?" in min(data.columns)):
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
        if is_statistic_for(output, data) and data.shape is not Shape.SUMMARY:
            result.influences |= applied(m, output.summary, data, data.columns, fills=True)
    return result


@handles("pipe")
def _pipe(m: Machine, data: Data, call: Call) -> Value:
    return (
        m.call(call.args[0], Call([data, *call.args[1:]], call.kwargs))
        if call.args
        else data.derived()
    )


@handles("iterrows")
def _iterrows(m: Machine, data: Data, call: Call) -> Value:
    label = selection.positions(data) if data.shape is not Shape.SUMMARY else data
    return Stream(lambda: Seq.of(sampling.element_of(label), sampling.element_of(data)))


@handles("items iteritems")
def _items(m: Machine, data: Data, call: Call) -> Value:
    if data.shape in (Shape.SUMMARY, Shape.INDEX):
        return Stream(lambda: Seq.of(sampling.element_of(data), data.derived(shape=Shape.SUMMARY)))
    if data.shape is Shape.COLUMN or data.mask:
        return _iterrows(m, data, call)
    return Stream(
        lambda: Seq.of(
            containers.element(),
            data.derived(shape=Shape.COLUMN if data.shape is Shape.TABLE else None),
        )
    )


@handles("keys")
def _keys(m: Machine, data: Data, call: Call) -> Value:
    is_series = data.shape in (Shape.COLUMN, Shape.SUMMARY, Shape.INDEX) or data.mask
    return m.attribute(data, "index" if is_series else "columns")


@handles("itertuples iter_rows")
def _itertuples(m: Machine, data: Data, call: Call) -> Value:
    return Stream(lambda: sampling.element_of(data))
