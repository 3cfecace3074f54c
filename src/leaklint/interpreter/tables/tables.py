"""Attributes and methods of tables, columns and arrays, whichever library they are from."""

from leaklint.catalog import frames
from leaklint.graph.influences import Influences
from leaklint.interpreter.estimators import (
    estimator_methods,
    estimators,
    fitting,
    scoring,
)
from leaklint.interpreter.rows import (
    sampling,
    selection,
    splitting,
)
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    as_table,
    combined,
    on_all_columns,
    primary,
)
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.methods import HANDLERS, handles
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Dict,
    Expression,
    Function,
    Grouped,
    Indexer,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import (  # noqa: F401  (they fill HANDLERS)
    columns,
    filters,
    groups,
    joins,
    mapping,
    operators,
)
from leaklint.interpreter.tables.statistics import reduce


def length(m: Machine, data: Data) -> Scalar:
    return Scalar(m.token("len", data.rows), length_of=data.rows)


def attribute(m: Machine, data: Data, name: str) -> Value:
    if data.model:
        return estimators.attribute(m, data.model, name)
    if name in ("loc", "iloc", "ix", "at", "iat"):
        return Indexer(data, name in ("iloc", "iat"))
    if name in frames.KEEP_ATTRIBUTES:
        same = data.derived()
        same.mask, same.view = data.mask, (data, frozenset({"?"})) if name == "values" else None
        return same
    if name == "shape":
        return Seq.of(length(m, data), Scalar(m.token("width", data.columns)), Scalar(), Scalar())
    if name == "height":
        return length(m, data)
    if name == "T":
        turned = data.derived(data.base, Shape.TABLE) if _is_stack(data) else data.derived()
        turned.is_transposed = not data.is_transposed and turned.rows is data.rows
        return turned
    if data.shape is Shape.SUMMARY and name in ("index", "columns"):
        return data.derived()
    if name in ("index", "indices"):
        return selection.positions(data)
    if name in frames.SCALAR_ATTRIBUTES:
        return Scalar(m.token(name, data.rows, data.columns))
    return columns.select(m, data, Const(name))


def _is_stack(data: Data) -> bool:
    """Whether it may be columns that were stacked as rows, to be turned."""
    return data.base is not None and data.shape in (Shape.TABLE, Shape.COLUMN)


def set_attribute(m: Machine, data: Data, name: str, value: Value) -> None:
    if name == "columns":
        m.heap.touch(data)
        data.influences = on_all_columns(data.influences)
    elif name != "index":
        m.replace(data, columns.written(m, data, Const(name), value))


def method(m: Machine, data: Data, name: str, call: Call) -> Value:
    if data.model is None and not data.rows.loaded and _shows_model(data, name, call):
        data.model = estimators.unknown_model(m, data.name)
    if data.model and (result := estimator_methods.method(m, data.model, name, call)):
        return result
    result = _method(m, data, name, call)
    if constant(call.kwargs.get("inplace")) is True and isinstance(result, Data):
        m.replace(data, result)
        return NONE
    return result


def _shows_model(data: Data, name: str, call: Call) -> bool:
    if name == "transform":  # a table's `transform` takes a function, a transformer's a table
        return isinstance(call.get(0), Data)
    return estimators.is_method(name) and data.shape is not Shape.SUMMARY


def _method(m: Machine, data: Data, name: str, call: Call) -> Value:
    if handler := HANDLERS.get(name):
        return handler(m, data, call)
    if name in ("argmax", "argmin", "idxmax", "idxmin", "index"):
        if choice := scoring.choose(m, data):
            return choice
    if name in frames.KEEP_ROWS:
        same = data.derived()
        same.mask = data.mask
        if name == "rename":
            same.influences = _renamed(data, call)
        return same
    if name in frames.STATISTICS:
        return summarise(m, name, data, call)
    if name in frames.COMPARISONS and call.args:
        return operators.compare(m, frames.COMPARISONS[name], data, call.args[0])
    if name in frames.FILLS or name in frames.ARITHMETIC:
        return _arithmetic(m, data, name, call)
    if name in frames.WINDOWS:
        return Grouped(data, frozenset(), is_window=True)
    if name in frames.RESHAPING:
        return _reshaped(m, data)
    if not data.rows.loaded and name.startswith(("read", "load", "csv", "parquet", "createData")):
        return m.unknown(loaded=True)
    return m.through_unknown(primary([data, *all_data(m, call.values)]))


def _renamed(data: Data, call: Call) -> Influences:
    names = call.kwargs.get("columns")
    if not isinstance(names, Dict):
        return on_all_columns(data.influences)
    changed = names.named()
    return frozenset(
        (influence, None if column in changed else column) for influence, column in data.influences
    )


def _reshaped(m: Machine, data: Data) -> Data:
    if data.shape in (Shape.SUMMARY, Shape.ROW, Shape.INDEX):
        return data.derived()
    return m.unknown(name=data.name)


def summarise(m: Machine, name: str, data: Data, call: Call) -> Value:
    if name == "count" and not data.rows.parents and not call.args and data.shape is Shape.TABLE:
        return length(m, data)
    takes_axis = name not in (
        "quantile",
        "approxQuantile",
        "corr",
        "corrwith",
        "value_counts",
        "cov",
    )
    axis = call.get(0 if takes_axis else None, "axis", "dim")
    other = as_data(m, call.get(0, "other")) if name in frames.RELEVANCE else None
    return reduce(
        m,
        name,
        data,
        axis,
        extreme=name in frames.EXTREMES,
        relevance=name in frames.RELEVANCE,
        columns=(other.columns | data.columns if name == "corr" else other.columns)
        if other
        else None,
    )


def _arithmetic(m: Machine, data: Data, name: str, call: Call) -> Value:
    given = [operators.resolved(m, value, data) for value in call.values]
    if isinstance(call.get(0, "value"), Dict) and name in frames.FILLS and given[0] is not data:
        return _fill_by_name(m, data, given[0])
    if name == "where" and len(given) == 1 and isinstance(call.get(0), Expression):
        return selection.rows_by(m, data, given[0])
    parts = all_data(m, given)
    result = combined(m, [data, *parts], fills=name in frames.FILLS or name == "replace")
    assert result
    if data.rows.loaded and data.shape is not Shape.SUMMARY:
        result.rows, result.columns, result.shape = data.rows, data.columns, data.shape
    if name == "update":
        m.replace(data, result)
    return result


def _fill_by_name(m: Machine, data: Data, fillings: Value) -> Data:
    assert isinstance(fillings, Dict)
    for key, value in fillings.entries.values():
        data = columns.written(m, data, key, value, partly=True)
    return data.derived()


@handles("backward")
def _backward(m: Machine, data: Data, call: Call) -> Value:
    fitting.backward(m, data)
    return NONE


@handles("sample")
def _sample(m: Machine, data: Data, call: Call) -> Value:
    if isinstance(call.get(0), Data) and isinstance(call.get(1), Data) and not data.rows.loaded:
        return m.through_unknown(as_table(m, call.args[0]))  # some object's `sample(X, y)`
    return sampling.sample_method(m, data, call)


@handles("difference subtract exceptAll")
def _difference(m: Machine, data: Data, call: Call) -> Value:
    other = as_data(m, call.get(0))
    if (
        other
        and other.shape is not Shape.SUMMARY
        and other.rows is not data.rows
        and other.rows.parents
    ):
        return selection.drop_rows(m, data, selection.positions(other, other.base))
    return _arithmetic(m, data, "subtract", call)


@handles("pop")
def _pop(m: Machine, data: Data, call: Call) -> Value:
    key = call.get(0, "item") or Scalar()
    column = columns.select(m, data, key).derived()
    m.replace(data, columns.drop(m, data, key))
    return column


@handles("insert")
def _insert(m: Machine, data: Data, call: Call) -> Value:
    if value := call.get(2, "value"):
        m.replace(data, columns.written(m, data, call.get(1, "column"), value))
    return NONE


@handles("assign with_columns withColumn")
def _assign(m: Machine, data: Data, call: Call) -> Value:
    new: list[tuple[Value | None, Value]] = [(Const(k), v) for k, v in call.kwargs.items()]
    if len(call.args) == 2 and not isinstance(call.args[0], Expression):
        new.append((call.args[0], call.args[1]))
    else:
        listed = [v for arg in call.args for v in (arg.values if isinstance(arg, Seq) else [arg])]
        new += [(None, value) for value in listed]
    for key, value in new:
        if isinstance(value, Expression):
            key, value = key or (Const(value.alias) if value.alias else None), value.on(data)
        elif isinstance(value, Function):
            value = m.call(value, Call([data]))
        data = columns.written(m, data, key, value)
    return data.derived()


@handles("select select_dtypes select_columns get get_column")
def _select(m: Machine, data: Data, call: Call) -> Value:
    key = call.get(0)
    if isinstance(key, Data) and key.shape is Shape.INDEX:
        return selection.by_index(m, data, key)
    is_names = isinstance(key, Const) and len(call.args) == 1 and constant(key) not in frames.DTYPES
    return columns.select(m, data, key) if key and is_names else data.derived()


@handles("sort_values sort shuffle nlargest nsmallest orderBy most_common")
def _sort(m: Machine, data: Data, call: Call) -> Value:
    if data.shape is Shape.SUMMARY:
        names = [value for value in call.values if isinstance(constant(value), str)]
        return columns.select(m, data, names[0]) if names else data.derived()
    return data.derived()


@handles("tolist to_list")
def as_list(m: Machine, data: Data, call: Call) -> Data:
    listed = data.derived()
    listed.is_list, listed.mask = True, data.mask
    return listed


@handles("repeat")
def _repeat(m: Machine, data: Data, call: Call) -> Value:
    repeats_rows = data.shape is Shape.INDEX or constant(call.get(1, "axis")) == 0
    is_rows = repeats_rows and len(call.args) < 3 and call.get(0, "repeats")
    return sampling.copied(m, "repeat", data) if is_rows else data.derived()


@handles("append union unionAll unionByName vstack extend concatenate")
def _append(m: Machine, data: Data, call: Call) -> Value:
    other = call.get(0, "other") or NONE
    others = other.values if isinstance(other, Seq) else [other]
    return sampling.stack_values(m, "append", Seq.of(data, *others), by_rows=True)


@handles("randomSplit")
def _random_split(m: Machine, data: Data, call: Call) -> Value:
    weights = call.get(0, "weights")
    count = len(weights.items) if isinstance(weights, Seq) and not weights.open else 2
    return splitting.split_parts(m, "randomSplit", data, count)


@handles("train_test_split")
def _train_test_split(m: Machine, data: Data, call: Call) -> Value:
    if any(isinstance(value, Data) for value in call.args):
        return m.through_unknown(as_table(m, call.args[0]))
    parts = splitting.split_parts(m, "train_test_split", data, 2).values
    keys = (Const("train"), Const("test"))
    return Dict({key.key: (key, part) for key, part in zip(keys, parts, strict=True)})


@handles("size")
def _size(m: Machine, data: Data, call: Call) -> Value:
    return length(m, data)


def expression_method(m: Machine, expression: Expression, name: str, call: Call) -> Expression:
    def on(table: Data) -> Value:
        args = [operators.resolved(m, value, table) for value in call.args]
        column = expression.on(table)
        return column if name == "over" else m.call_method(column, name, Call(args, call.kwargs))

    alias = constant(call.get(0)) if name == "alias" else expression.alias
    return Expression(on, alias if isinstance(alias, str) else None)
