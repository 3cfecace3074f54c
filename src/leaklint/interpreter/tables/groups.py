"""`groupby`, and what can be done with groups."""

from leaklint.catalog import frames
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import sampling, selection
from leaklint.interpreter.state.data import (
    all_data,
    combined,
)
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.methods import HANDLERS, handles
from leaklint.interpreter.state.values import (
    Bound,
    Data,
    Dict,
    Function,
    Grouped,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import columns, operators
from leaklint.interpreter.tables.statistics import reduce


@handles("sampleBy")
def _sample_by(m: Machine, data: Data, call: Call) -> Value:
    fractions = call.get(1, "fractions")
    shares = (
        {value.key for _, value in fractions.entries.values()}
        if isinstance(fractions, Dict)
        else {}
    )
    group = one_group(m, Grouped(data, columns.column_names(call.get(0, "col"))))
    return sampling.draw(
        m, "sampleBy", [group], Scalar(), False, Scalar() if len(shares) == 1 else None
    )[0]


@handles("groupby group_by groupBy")
def _groupby(m: Machine, data: Data, call: Call) -> Value:
    key = call.get(0, "by")
    if data.shape is Shape.SUMMARY:
        return data.derived()
    by = key.columns if isinstance(key, Data) else columns.column_names(key)
    return Grouped(data, by, as_rows=constant(call.kwargs.get("as_index")) is False)


@handles("reset_index")
def _reset_index(m: Machine, data: Data, call: Call) -> Value:
    return as_rows(m, data)


def as_rows(m: Machine, data: Data) -> Data:
    """Aggregates by group, as a table that may itself be filled, sampled and split."""
    table = data.derived()
    if data.shape is Shape.SUMMARY and data.summary and data.summary[0].name == "groupby":
        rows = m.unknown(loaded=True)
        table.rows, table.columns, table.shape = rows.rows, rows.columns, Shape.TABLE
    return table


@handles("pivot_table")
def _pivot_table(m: Machine, data: Data, call: Call) -> Value:
    values = call.get(0, "values")
    return reduce(m, "pivot_table", columns.select(m, data, values) if values else data)


@handles("agg aggregate")
def _aggregate(m: Machine, data: Data, call: Call) -> Value:
    return reduce(m, "agg", data, call.kwargs.get("axis"))


def one_group(m: Machine, grouped: Grouped, which: Fact | None = None) -> Data:
    """The rows of one group. Without `which`, it stands for every group: all the rows."""
    step = m.step(Op.SELECT, "groupby", grouped.data)
    step.columns, step.by_value = grouped.by, True
    step.varies = which is not None
    return m.after(step, grouped.data, which)


def grouped_method(m: Machine, grouped: Grouped, name: str, call: Call) -> Value:
    data, function = grouped.data, call.get(0, "func")
    if grouped.is_window:
        return data.derived()
    if name in frames.WINDOWS:
        return Grouped(data, grouped.by, is_window=True)
    if name in ("sample", "head", "tail"):
        return HANDLERS[name](m, one_group(m, grouped), call)
    if name in ("apply", "map_groups", "progress_apply") and isinstance(function, Function | Bound):
        result = m.call(function, Call([one_group(m, grouped), *call.args[1:]]))
        return result if isinstance(result, Data) else m.unknown()
    if name == "transform" and isinstance(function, Function | Bound):
        return combined(m, [data, *all_data(m, [m.call(function, Call([data.derived()]))])]) or data
    if name == "transform":
        kind = str(constant(function))
        if kind in frames.KEEP_ROWS or kind in ("first", "last"):
            return data.derived()
        return combined(m, [data, _group_statistic(m, grouped, kind, call)]) or data
    if name == "filter":
        test = operators.compare(
            m, "<", data.derived(), _group_statistic(m, grouped, "count", call)
        )
        return selection.rows_by(m, data, test)
    if name in frames.STATISTICS or name in ("agg", "aggregate", "apply", "len"):
        aggregates = _group_statistic(m, grouped, name, call)
        return as_rows(m, aggregates) if grouped.as_rows else aggregates
    if name in frames.FILLS:
        return m.call_method(data, name, call)
    return data.derived() if name in frames.KEEP_ROWS else m.unknown()


def _group_statistic(m: Machine, grouped: Grouped, name: str, call: Call) -> Data:
    named = call.get(0, "func")
    used = (grouped.data.columns - grouped.by) or grouped.by
    if name in ("count", "size", "len") or constant(named) in ("count", "size"):
        used = grouped.by
    elif isinstance(named, Dict) and not named.open:
        used = frozenset(named.named()) or used
    elif call.kwargs and all(isinstance(v, Seq) and v.items for v in call.kwargs.values()):
        used = columns.column_names(
            Seq.of(*(v.values[0] for v in call.kwargs.values() if isinstance(v, Seq)))
        )
    aggregates = reduce(m, "groupby", grouped.data, columns=used)
    for statistic in aggregates.summary[:1]:
        statistic.by = grouped.by
    return aggregates
