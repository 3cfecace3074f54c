"""Read, write and drop columns, keeping track of what each has learned."""

from dataclasses import replace

from leaklint.catalog.entry import Entry
from leaklint.catalog.table_members import DTYPES
from leaklint.graph.columns import (
    NO_NAMES,
    UNKNOWN_NAME,
    Names,
    Unnamed,
    has_unnamed,
    is_named,
)
from leaklint.graph.influences import ColumnInfluence, Influence
from leaklint.graph.rows import Learning
from leaklint.interpreter.rows import selection
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    applied,
    as_data,
    is_statistic_for,
    merged,
    on_all_columns,
    on_columns,
    side_by_side,
    without_learning,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.rankings import picked_by
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Dict,
    Either,
    Expression,
    Function,
    Scalar,
    Seq,
    Shape,
    Slice,
    Value,
    constant,
)


def column_names(key: Value | None) -> Names:
    """The columns that a key names."""
    if isinstance(key, Const):
        return frozenset(
            {key.value if isinstance(key.value, str) else Unnamed("position", key.value)}
        )
    if isinstance(key, Scalar) and key.names:
        return key.names
    if isinstance(key, Seq | Either):
        values = key.values if isinstance(key, Seq) else key.options
        names = [column_names(value) for value in values if not isinstance(value, Seq)]
        return NO_NAMES.union(*names) or frozenset({UNKNOWN_NAME})
    if isinstance(key, Slice):
        bounds = tuple(bound and bound.key for bound in (key.lower, key.upper))
        return frozenset({Unnamed("range", bounds)})
    return frozenset({Unnamed("unknown", key and key.key)})


def _listed(key: Value) -> tuple[str, ...]:
    """The names in their order, if the key is a list of nothing else."""
    values = key.values if isinstance(key, Seq) and not key.open else []
    names = tuple([name for value in values if isinstance(name := constant(value), str)])
    return names if len(names) == len(values) else ()


def select(m: Machine, data: Data, key: Value) -> Data:
    names = column_names(key)
    result = data.derived()
    if data.summary:
        result.summary = tuple(_narrowed(statistic, names) for statistic in data.summary)
    if data.shape is Shape.SUMMARY:
        return result
    if isinstance(key, Slice) and key.lower is key.upper is None:
        return result
    result.columns, result.is_encoded = data.columns.picked(names, _listed(key)), False
    if isinstance(key, Seq) and key.open:
        result.columns = result.columns.unresolved()
    if data.shape in (Shape.TABLE, Shape.COLUMN):
        is_one = isinstance(key, Const) or (isinstance(key, Scalar) and _is_one_name(key))
        result.shape = Shape.COLUMN if is_one else Shape.TABLE
    if data.influences and all(map(is_named, names)):
        result.influences = frozenset(
            pair for pair in data.influences if pair[1] in names or not is_named(pair[1])
        )
    elif data.influences:
        # What went into one named column is no evidence about a column that is unknown.
        listed_at = _listed_at(key)
        result.influences = frozenset(
            pair
            for pair in data.influences
            if result.shape is Shape.TABLE or isinstance(pair[0], Learning) or not is_named(pair[1])
            if not (listed_at and _is_added_after(pair, listed_at))
        )
    if not isinstance(key, Const):
        result.influences |= picked_by(m, key, data)
    if not isinstance(key, Seq):
        result.view = (data, names)
    return result


def _listed_at(key: Value) -> int:
    """When a list of names was made from a table's columns, or else 0."""
    if isinstance(key, Seq) and key.items:
        times = [_listed_at(value) for value in key.values]
        return max(times) if all(times) else 0
    return key.listed_at if isinstance(key, Scalar) else 0


def _is_added_after(pair: ColumnInfluence, time: int) -> bool:
    """Whether it went into a new column, which an older list of names lacks."""
    learning, column = pair
    if not (isinstance(learning, Learning) and is_named(column) and learning.site.serial > time):
        return False
    return column not in learning.columns | learning.onto


def _is_one_name(key: Scalar) -> bool:
    return bool(key.names) or key.counts or key.is_element


def _narrowed(statistic: Learning, names: Names) -> Learning:
    """A table's statistics, cut down to those of the named columns."""
    is_wide = has_unnamed(statistic.columns, "table") or names < statistic.columns
    is_wide |= statistic.compares and not statistic.by and all(map(is_named, names))
    if statistic.by_hand and is_wide and not has_unnamed(names, "position", "range"):
        return replace(statistic, columns=names, read=statistic.read.among(names))
    return statistic


def drop(m: Machine, data: Data, key: Value | None) -> Data:
    names = column_names(key)
    result = data.derived()
    result.columns = data.columns.without(names)
    if data.influences:
        result.influences = frozenset(
            (each, column)
            for each, column in data.influences
            if column not in names and not (column is None and _is_held_in(each, names, data))
        )
    if data.summary:
        result.summary = tuple(each for each in data.summary if each.name not in names)
    if data.shape is not Shape.SUMMARY:
        result.influences |= picked_by(m, key, data)
    return result


def _is_held_in(influence: Influence, names: Names, table: Data) -> bool:
    """A group statistic that is merged into another table keeps the name of its column there."""
    return (
        isinstance(influence, Learning)
        and bool(influence.by and influence.by_hand and not influence.onto)
        and influence.columns <= names
        and not influence.rows.shares_origin(table.rows)
    )


def written(m: Machine, table: Data, key: Value | None, value: Value, partly: bool = False) -> Data:
    """The table after `table[key] = value`. With `partly`, only some rows are written."""
    result = table.derived()
    names = column_names(key) if key else None
    new = as_data(m, value)
    is_empty = not (table.rows.loaded or table.rows.parents or table.influences)
    if new and new.shape is Shape.SUMMARY and new.summary and is_empty and table.is_blank:
        result.shape = Shape.SUMMARY  # a table that is being filled with statistics
    if result.shape is Shape.SUMMARY:
        if new:
            result.summary = merged(table.summary, new.summary)
            result.influences |= without_learning(new.influences)
        return result
    if names and not partly and table.influences and not (isinstance(key, Scalar) and key.names):
        result.influences = frozenset(pair for pair in table.influences if pair[1] not in names)
    aligned = new.columns if new and new.shape is not Shape.SUMMARY else None
    if names:
        result.columns = table.columns.with_written(names, aligned, m.site(), partly)
    elif aligned:
        result.columns = table.columns.combined_with(aligned).called(table.columns.names)
    if new is None:
        return result
    influences = new.influences
    if is_statistic_for(new, table):
        influences |= applied(m, new.summary, table, names or table.columns.names, fills=partly)
    if influences:
        result.influences |= on_columns(influences, names) if names else on_all_columns(influences)
    if aligned and names and new.rows.loaded and not table.rows.loaded and not partly:
        result.rows = new.rows  # an empty table takes its rows from its first column
    return result


def by_position(m: Machine, key: Value, value: Value) -> list[tuple[Value, Value]]:
    """`table[["c", "d"]] = table[["a", "b"]]` as one write for each column, or else as it is."""
    if isinstance(value, Data) and not value.is_encoded and value.columns.is_resolved:
        names, sources = _listed(key), value.columns.listed
        if names != sources and len(names) == len(sources):
            pairs = zip(names, sources, strict=True)
            return [(Const(name), select(m, value, Const(source))) for name, source in pairs]
    return [(key, value)]


def select_method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    key = call.get(0)
    if isinstance(key, Data) and key.shape is Shape.INDEX:
        return selection.by_range(m, data, key)
    given = key.values if isinstance(key, Seq) else call.values
    if any(isinstance(value, Expression) for value in given):
        parts = [v.on(data) if isinstance(v, Expression) else select(m, data, v) for v in given]
        chosen = side_by_side(m, all_data(m, parts)) or data
        rows = (part.rows for part in all_data(m, parts) if data.rows in part.rows.parents)
        return chosen.derived(
            next(rows, None), Shape.TABLE if chosen.shape is Shape.COLUMN else None
        )
    if isinstance(key, Const) and len(call.args) == 1 and key.value not in DTYPES:
        return select(m, data, key)
    names = _listed(key) if key and entry.name != "select_dtypes" else ()
    if key and names and not any("*" in name or "^" in name for name in names):  # no patterns
        return select(m, data, key)
    result = data.derived()
    result.columns = data.columns.unresolved()
    result.influences |= picked_by(m, key, data)
    return result


def assign(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    new: list[tuple[Value | None, Value]] = [(Const(k), v) for k, v in call.kwargs.items()]
    if len(call.args) == 2 and not isinstance(call.args[0], Expression):
        new.append((call.args[0], call.args[1]))
    else:
        listed = [v for arg in call.args for v in (arg.values if isinstance(arg, Seq) else [arg])]
        new += [(None, value) for value in listed]
    for key, value in new:
        if isinstance(value, Expression):
            key, value = key or (Const(value.alias) if value.alias else None), value.on(data)
            if (
                isinstance(value, Data)
                and value.rows.resampling
                and data.rows in value.rows.parents
            ):
                data = data.derived(value.rows)  # `explode`
        elif isinstance(value, Function):
            value = m.call(value, Call([data]))
        data = written(m, data, key, value)
    return data.derived()


def insert(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    if "value" in named:
        m.replace(data, written(m, data, named.get("column"), named["value"]))
    return NONE


def pop(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    key = call.named(entry).get("item") or Scalar()
    column = select(m, data, key).derived()
    m.replace(data, drop(m, data, key))
    return column


def rename(m: Machine, entry: Entry, data: Data, call: Call) -> Data:
    """Without a dict of the old and new names, any column may have any name."""
    result, given = data.derived(), call.kwargs.get("columns")
    result.mask = data.mask
    if not isinstance(given, Dict):
        result.influences, result.columns = (
            on_all_columns(data.influences),
            data.columns.unresolved(),
        )
        return result
    new_names = {
        old: new for old, value in given.named().items() if type(new := constant(value)) is str
    }
    result.columns = data.columns.renamed(new_names)
    if given.open or len(new_names) < len(given.entries):
        result.columns = result.columns.unresolved()
    changed = given.named()
    result.influences = frozenset(
        (influence, None if column in changed else column) for influence, column in data.influences
    )
    return result
