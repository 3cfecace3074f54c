"""`groupby`, and what can be done with groups."""

from leaklint.catalog import TABLE_METHODS
from leaklint.catalog.entry import Entry
from leaklint.graph.columns import NO_COLUMNS, NO_NAMES
from leaklint.graph.offsets import OWN_ROW
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import (
    sampling,
    selection,
)
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    combined,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Bound,
    Data,
    Dict,
    Expression,
    Function,
    Grouped,
    Library,
    Mask,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import (
    columns,
    operators,
)
from leaklint.interpreter.tables.statistics import note_groups, reduce, rescale_method


def group(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    key = call.named(entry).get("by")
    if data.shape is Shape.SUMMARY:
        return data.derived()
    step = data.rows.known_step
    if "level" in call.kwargs and key is None and step and step.op is Op.COPY:
        # Each row meets its own copies: `pd.concat([a.ffill(), a.bfill()]).groupby(level=0)`.
        return Grouped(data.derived(data.rows.parents[0]), NO_COLUMNS, OWN_ROW)
    by = key.columns if isinstance(key, Data) else data.columns.picked(columns.column_names(key))
    return Grouped(data, by, as_rows=constant(call.kwargs.get("as_index")) is False)


def sample_by(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    fractions = named.get("fractions")
    shares = (
        {value.key for _, value in fractions.entries.values()}
        if isinstance(fractions, Dict)
        else {}
    )
    by = data.columns.picked(columns.column_names(named.get("col")))
    share = Scalar() if len(shares) == 1 else None
    return sampling.draw(m, entry.name, [one_group(m, Grouped(data, by))], Scalar(), False, share)[
        0
    ]


def pivot(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    values = call.named(entry).get("values")
    table = reduce(m, entry.name, columns.select(m, data, values) if values else data)
    keys = [call.kwargs[name] for name in ("index", "columns") if name in call.kwargs]
    note_groups(table, data, NO_NAMES.union(*map(columns.column_names, keys)))
    return table


def as_rows(m: Machine, data: Data) -> Data:
    """Aggregates by group, as a table that may itself be filled, sampled and split."""
    table = data.derived()
    if data.shape is Shape.SUMMARY and data.summary and data.summary[0].by:
        rows = m.unknown(loaded=True)
        table.rows, table.columns, table.shape = rows.rows, rows.columns, Shape.TABLE
    return table


def one_group(m: Machine, grouped: Grouped, which: Fact | None = None) -> Data:
    """The rows of one group. Without `which`, it stands for every group: all the rows."""
    step = m.step(Op.SELECT, "groupby", grouped.data)
    step.columns, step.by_value = grouped.by, True
    step.varies = which is not None
    return m.after(step, grouped.data, which)


def apply(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    function = call.named(entry).get("func")
    if not isinstance(function, Function | Bound):
        return aggregate(m, entry, grouped, call)
    result = m.call(function, Call([one_group(m, grouped), *call.args[1:]]))
    return result if isinstance(result, Data) else m.unknown()


def transform(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    data, function = grouped.data, call.named(entry).get("func")
    if isinstance(function, Function | Bound):
        parts = all_data(m, [data, m.call(function, Call([data.derived()]))])
        result, output = combined(m, parts) or data, parts[-1]
        if output.rows is data.rows and output.shape is data.shape:
            result.columns = output.columns.called(result.columns.names)
        note_groups(result, data, grouped.by.names)
        return result
    name = str(constant(function))  # `transform("mean")`
    method = TABLE_METHODS.get(name, entry)
    if method.role == "shift":
        return m.call_method(data, name, Call(call.args[1:], call.kwargs))
    if method.role == "rescale":
        return rank(m, method, grouped, Call([]))
    if method.role in ("keep", "group_value", "group_position"):
        return data.derived()
    return combined(m, [data, _statistic(m, method, grouped, call)]) or data


def rank(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    result = rescale_method(m, entry, grouped.data, Call([]))
    note_groups(result, grouped.data, grouped.by.names)
    return result


def position(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    """`cumcount()`. Compared with a number, it caps the size of each group."""
    counts = Data(grouped.data.rows, grouped.by, Shape.COLUMN, name=grouped.data.name)
    counts.mask = Mask(Fact(counts.token), Op.DRAW, by_value=True)
    return counts


def filter_groups(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    counts = _statistic(m, TABLE_METHODS["count"], grouped, call)
    return selection.rows_by(
        m, grouped.data, operators.compare(m, "<", grouped.data.derived(), counts)
    )


def aggregate(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    aggregates = _statistic(m, entry, grouped, call)
    is_table = entry.role == "aggregate" and (
        call.kwargs or isinstance(call.get(0), Dict | Expression)
    )
    return as_rows(m, aggregates) if grouped.as_rows or is_table else aggregates


def _statistic(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Data:
    function, by = call.get(0, "func"), grouped.by.names
    used = (grouped.data.columns.names - by) or by
    if TABLE_METHODS.get(str(constant(function)), entry).has("counts"):
        used = by
    elif isinstance(function, Dict) and not function.open:
        used = frozenset(function.named()) or used
    elif call.kwargs and all(isinstance(v, Seq) and v.items for v in call.kwargs.values()):
        # `agg(spend=("amount", "sum"))`
        used = columns.column_names(
            Seq.of(*(v.values[0] for v in call.kwargs.values() if isinstance(v, Seq)))
        )
    listed = function.values if isinstance(function, Seq) else call.values
    results = all_data(
        m, [each.on(grouped.data) for each in listed if isinstance(each, Expression)]
    )
    used = NO_NAMES.union(*(s.columns for each in results for s in each.summary)) or used
    only = listed[0] if len(listed) == 1 else function  # `agg([np.mean])`
    word = only.entry.name if isinstance(only, Library) and only.entry else constant(only)
    name = word if isinstance(word, str) and word.isidentifier() else entry.name
    aggregates = reduce(m, name, grouped.data, columns=used)
    for statistic in aggregates.summary[:1]:
        statistic.by = by
    return aggregates
