"""Read, write and drop columns, keeping track of what each has learned."""

from dataclasses import replace

from leaklint.graph.columns import Columns, is_named
from leaklint.graph.influences import Influences
from leaklint.graph.rows import Learning
from leaklint.interpreter.state.data import (
    applied,
    as_data,
    is_statistic_for,
    merged,
    on_all_columns,
    on_columns,
    without_learning,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Const, Data, Either, Scalar, Seq, Shape, Slice, Value


def column_names(key: Value | None) -> Columns:
    """The columns that a key names. One that is unknown gets a name that starts with `?`."""
    if isinstance(key, Const):
        return frozenset({key.value if isinstance(key.value, str) else f"#{key.value}"})
    if isinstance(key, Scalar) and key.names:
        return key.names
    if isinstance(key, Seq | Either):
        values = key.values if isinstance(key, Seq) else key.options
        names = [column_names(value) for value in values if not isinstance(value, Seq)]
        return frozenset().union(*names) or frozenset({"?"})
    if isinstance(key, Slice):
        bounds = (getattr(bound, "value", "") for bound in (key.lower, key.upper))
        return frozenset({"#{}:{}".format(*bounds)})
    return frozenset({f"?{hash(key.key) if key else ''}"})


def picked_by(m: Machine, key: Value | None, data: Data) -> Influences:
    """The influences of choosing columns by a ranking, such as a model's importances."""
    chooser = as_data(m, key)
    rankings = [s for s in chooser.summary if s.relevance] if chooser else []
    return applied(m, rankings, data, data.columns) if rankings else frozenset()


def select(m: Machine, data: Data, key: Value) -> Data:
    names = column_names(key)
    result = data.derived()
    if data.summary:
        result.summary = tuple(_narrowed(statistic, names) for statistic in data.summary)
    if data.shape is Shape.SUMMARY:
        return result
    if isinstance(key, Slice) and key.lower is key.upper is None:
        return result
    result.columns, result.is_encoded = names, False
    if data.shape in (Shape.TABLE, Shape.COLUMN):
        is_one = isinstance(key, Const) or (isinstance(key, Scalar) and _is_one_name(key))
        result.shape = Shape.COLUMN if is_one else Shape.TABLE
    if data.influences and all(map(is_named, names)):
        result.influences = frozenset(
            pair for pair in data.influences if pair[1] in names or not is_named(pair[1])
        )
    elif data.influences:
        # What went into one named column is no evidence about a column that is unknown.
        result.influences = frozenset(
            pair
            for pair in data.influences
            if result.shape is Shape.TABLE or isinstance(pair[0], Learning) or not is_named(pair[1])
        )
    if not isinstance(key, Const):
        result.influences |= picked_by(m, key, data)
    if not isinstance(key, Seq):
        result.view = (data, names)
    return result


def _is_one_name(key: Scalar) -> bool:
    return bool(key.names) or key.counts or key.is_element


def _narrowed(statistic: Learning, names: Columns) -> Learning:
    """A table's statistics, cut down to those of the named columns."""
    is_wide = any(column.startswith("@") for column in statistic.columns) or (
        names < statistic.columns
    )
    if statistic.by_hand and is_wide and not any(name.startswith("#") for name in names):
        return replace(statistic, columns=names)
    return statistic


def drop(m: Machine, data: Data, key: Value | None) -> Data:
    names = column_names(key)
    result = data.derived()
    result.columns = (data.columns - names) or data.columns
    if data.influences:
        result.influences = frozenset(pair for pair in data.influences if pair[1] not in names)
    if data.shape is not Shape.SUMMARY:
        result.influences |= picked_by(m, key, data)
    return result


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
    if new is None:
        return result
    influences = new.influences
    if is_statistic_for(new, table):
        influences |= applied(m, new.summary, table, names or table.columns, fills=partly)
    if influences:
        result.influences |= on_columns(influences, names) if names else on_all_columns(influences)
    if new.shape is not Shape.SUMMARY and names:
        if len(names) == len(new.columns) == 1 and names != new.columns:
            m.graph.renamed[min(names)] = new.columns
        if new.rows.loaded and not table.rows.loaded and not partly:
            result.rows = new.rows  # an empty table takes its rows from its first column
    return result
