"""Attributes and methods of tables, columns and arrays, whichever library they are from."""

import re
from collections.abc import Callable

from leaklint.catalog import frames
from leaklint.flow import columns, estimators, operators, sampling, scoring, selection, splitting
from leaklint.flow.data import (
    all_data,
    applied,
    as_data,
    as_table,
    beside,
    is_statistic_for,
    merged,
    primary,
    untagged,
)
from leaklint.flow.graph import Op, Step, Tagged, is_named
from leaklint.flow.machine import Call, Machine
from leaklint.flow.site import Fact
from leaklint.flow.statistics import is_across_rows, reduce
from leaklint.flow.values import (
    NONE,
    Bound,
    Const,
    Data,
    Dict,
    Expression,
    Function,
    Grouped,
    Indexer,
    Library,
    Mask,
    Method,
    Scalar,
    Seq,
    Shape,
    Slice,
    Stream,
    Value,
    constant,
)

Handler = Callable[[Machine, Data, Call], Value]
CALLABLES = (Function, Bound, Library, Method)
_HANDLERS: dict[str, Handler] = {}


def _handles(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _HANDLERS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register


def length(data: Data) -> Scalar:
    return Scalar(("len", data.rows), length_of=data.rows)


def attribute(m: Machine, data: Data, name: str) -> Value:
    if data.model:
        return estimators.attribute(m, data.model, name)
    if name in ("loc", "iloc", "ix", "at", "iat"):
        return Indexer(data, name in ("iloc", "iat"))
    if name in frames.KEEP_ATTRIBUTES:
        same = data.like()
        same.mask, same.view = data.mask, (data, frozenset({"?"})) if name == "values" else None
        return same
    if name == "shape":
        return Seq.of(length(data), Scalar(("width", data.columns)), Scalar(), Scalar())
    if name == "height":
        return length(data)
    if name == "T":
        turned = data.like(data.base if data.shape is Shape.TABLE else None)
        turned.is_transposed = not data.is_transposed and turned.rows is data.rows
        return turned
    if data.shape is Shape.SUMMARY and name in ("index", "columns"):
        return data.like()
    if name in ("index", "indices"):
        return selection.positions(data)
    if name in frames.SCALAR_ATTRIBUTES:
        return Scalar((name, data.rows, data.columns))
    return columns.select(m, data, Const(name))


def set_attribute(m: Machine, data: Data, name: str, value: Value) -> None:
    if name == "columns":
        m.heap.touch(data)
        data.marks = untagged(data.marks)
    elif name != "index":
        m.replace(data, columns.written(m, data, Const(name), value))


def method(m: Machine, data: Data, name: str, call: Call) -> Value:
    if data.model is None and not data.rows.loaded and _shows_model(data, name, call):
        data.model = estimators.unknown_model(m, data.name)
    if data.model and (result := estimators.method(m, data.model, name, call)):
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
    if handler := _HANDLERS.get(name):
        return handler(m, data, call)
    if name in ("argmax", "argmin", "idxmax", "idxmin", "index"):
        if choice := scoring.choose(m, data):
            return choice
    if name in frames.KEEP_ROWS:
        same = data.like()
        same.mask = data.mask
        if name == "rename":
            same.marks = _renamed(data, call)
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
    return m.blur(primary([data, *all_data(m, call.values)]))


def _renamed(data: Data, call: Call) -> frozenset[Tagged]:
    names = call.kwargs.get("columns")
    if not isinstance(names, Dict):
        return untagged(data.marks)
    changed = names.named()
    return frozenset((mark, None if column in changed else column) for mark, column in data.marks)


def _reshaped(m: Machine, data: Data) -> Data:
    if data.shape in (Shape.SUMMARY, Shape.ROW, Shape.INDEX):
        return data.like()
    return m.unknown(name=data.name)


def summarise(m: Machine, name: str, data: Data, call: Call) -> Value:
    if name == "count" and not data.rows.parents and not call.args and data.shape is Shape.TABLE:
        return length(data)
    takes_axis = name not in ("quantile", "approxQuantile", "corr", "corrwith", "value_counts", "cov")
    axis = call.get(0 if takes_axis else None, "axis", "dim")
    other = as_data(m, call.get(0, "other")) if name in frames.RELEVANCE else None
    return reduce(
        m,
        name,
        data,
        axis,
        extreme=name in frames.EXTREMES,
        relevance=name in frames.RELEVANCE,
        columns=other and other.columns | (data.columns if name == "corr" else frozenset()),
    )


def _arithmetic(m: Machine, data: Data, name: str, call: Call) -> Value:
    given = [value.on(data) if isinstance(value, Expression) else value for value in call.values]
    if isinstance(call.get(0, "value"), Dict) and name in frames.FILLS and given[0] is not data:
        return _fill_by_name(m, data, given[0])
    if name == "where" and len(given) == 1 and isinstance(call.get(0), Expression):
        return selection.rows_by(m, data, given[0])
    parts = all_data(m, given)
    result = beside(m, [data, *parts], fills=name in frames.FILLS or name == "replace")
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
    return data.like()


@_handles("backward")
def _backward(m: Machine, data: Data, call: Call) -> Value:
    estimators.backward(m, data)
    return NONE


@_handles("sample")
def _sample(m: Machine, data: Data, call: Call) -> Value:
    if isinstance(call.get(0), Data) and isinstance(call.get(1), Data) and not data.rows.loaded:
        return m.blur(as_table(m, call.args[0]))  # some object's `sample(X, y)`
    return sampling.sample_method(m, data, call)


@_handles("sampleBy")
def _sample_by(m: Machine, data: Data, call: Call) -> Value:
    fractions = call.get(1, "fractions")
    shares = {value.key for _, value in fractions.entries.values()} if isinstance(fractions, Dict) else {}
    group = one_group(m, Grouped(data, columns.column_names(call.get(0, "col"))))
    return sampling.draw(m, "sampleBy", [group], Scalar(), False, Scalar() if len(shares) == 1 else None)[0]


@_handles("drop_duplicates dropDuplicates distinct")
def _drop_duplicates(m: Machine, data: Data, call: Call) -> Value:
    return sampling.dedupe(m, "drop_duplicates", data)


@_handles("unique")
def _unique(m: Machine, data: Data, call: Call) -> Value:
    """Of a column in pandas; of whole rows in polars."""
    if data.rows.loaded and any(name.startswith("@") for name in data.columns) and m.uses_polars:
        return sampling.dedupe(m, "unique", data)
    return sampling.distinct(m, data)


@_handles("duplicated is_duplicated")
def _duplicated(m: Machine, data: Data, call: Call) -> Value:
    flags = data.like()
    if not data.is_transposed:
        flags.mask = Mask(Fact(("duplicated", data.rows, data.columns)), Op.DEDUPE)
    return flags


@_handles("isnull isna is_null isNull isnan")
def _is_null(m: Machine, data: Data, call: Call) -> Data:
    flags = Data(data.rows, data.columns, data.shape, name=data.name)
    flags.mask = Mask(Fact(("null", data.columns)))
    return flags


@_handles("notnull notna is_not_null isNotNull")
def _is_not_null(m: Machine, data: Data, call: Call) -> Value:
    return operators.negate(m, _is_null(m, data, call))


@_handles("logical_not invert not_")
def _not(m: Machine, data: Data, call: Call) -> Value:
    return operators.negate(m, data)


@_handles("logical_and")
def _and(m: Machine, data: Data, call: Call) -> Value:
    return operators.binary(m, "&", data, call.get(0) or NONE)


@_handles("logical_or")
def _or(m: Machine, data: Data, call: Call) -> Value:
    return operators.binary(m, "|", data, call.get(0) or NONE)


@_handles("isin is_in")
def _is_in(m: Machine, data: Data, call: Call) -> Value:
    return operators.member(m, data, call.get(0, "values"))


@_handles("between is_between")
def _between(m: Machine, data: Data, call: Call) -> Value:
    low = operators.compare(m, ">=", data, call.get(0, "left") or Scalar())
    high = operators.compare(m, "<=", data, call.get(1, "right") or Scalar())
    return operators.binary(m, "&", low, high)


@_handles("dropna drop_nulls")
def _dropna(m: Machine, data: Data, call: Call) -> Value:
    if data.shape is Shape.SUMMARY or not is_across_rows(call.kwargs.get("axis")):
        return data.like()
    return m.after(m.step(Op.FILTER, "dropna", data), data)


@_handles("drop")
def _drop(m: Machine, data: Data, call: Call) -> Value:
    labels, axis = call.get(0, "labels"), call.get(1, "axis")
    if "columns" in call.kwargs:
        return columns.drop(m, data, call.kwargs["columns"])
    if isinstance(constant(axis), str) and constant(axis) not in ("index", "rows", "columns"):
        return columns.drop(m, data, Seq.of(*call.args))
    is_name = all(map(is_named, columns.column_names(labels)))  # polars and Spark
    if not is_across_rows(axis) or (is_name and axis is None) or data.shape is Shape.SUMMARY:
        return columns.drop(m, data, labels)
    return selection.drop_rows(m, data, labels or call.kwargs.get("index"))


@_handles("difference subtract exceptAll")
def _difference(m: Machine, data: Data, call: Call) -> Value:
    other = as_data(m, call.get(0))
    if other and other.shape is not Shape.SUMMARY and other.rows is not data.rows and other.rows.parents:
        return selection.drop_rows(m, data, selection.positions(other, other.base))
    return _arithmetic(m, data, "subtract", call)


@_handles("pop")
def _pop(m: Machine, data: Data, call: Call) -> Value:
    key = call.get(0, "item") or Scalar()
    column = columns.select(m, data, key).like()
    m.replace(data, columns.drop(m, data, key))
    return column


@_handles("insert")
def _insert(m: Machine, data: Data, call: Call) -> Value:
    if value := call.get(2, "value"):
        m.replace(data, columns.written(m, data, call.get(1, "column"), value))
    return NONE


@_handles("assign with_columns withColumn")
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
    return data.like()


@_handles("filter")
def _filter(m: Machine, data: Data, call: Call) -> Value:
    test = call.get(0)
    if isinstance(test, Expression) or (isinstance(test, Data) and test.mask):
        return selection.rows_by(m, data, test)
    if isinstance(test, Const):
        return _query(m, data, call)
    return columns.select(m, data, test) if isinstance(test, Seq) else data.like()


@_handles("select select_dtypes select_columns get get_column")
def _select(m: Machine, data: Data, call: Call) -> Value:
    key = call.get(0)
    if isinstance(key, Data) and key.shape is Shape.INDEX:
        return selection.by_index(m, data, key)
    is_names = isinstance(key, Const) and len(call.args) == 1 and constant(key) not in frames.DTYPES
    return columns.select(m, data, key) if key and is_names else data.like()


@_handles("query")
def _query(m: Machine, data: Data, call: Call) -> Value:
    text, flags = call.get(0, "expr"), data.like()
    source = str(constant(text))
    used = [m.lookup(name) for name in re.findall(r"@(\w+)", source)]
    limits = [part for part in all_data(m, [text, *used]) if part.summary]
    equality = re.fullmatch(r"\s*`?(\w+)`?\s*(==|!=|=)\s*(\S+)\s*", source)
    if limits:
        test = operators.compare(m, "<", flags, beside(m, limits) or NONE)
    elif equality:
        column = columns.select(m, data, Const(equality[1]))
        value = Const(int(equality[3]) if equality[3].isdecimal() else equality[3].strip("'\""))
        test = operators.compare(m, "!=" if equality[2] == "!=" else "==", column, value)
    else:
        flags.mask = Mask(Fact(("query", text and text.key)))
        test = flags
    return selection.rows_by(m, data, test)


@_handles("head limit")
def _head(m: Machine, data: Data, call: Call) -> Value:
    return selection.subscript(m, data, Slice(None, call.get(0, "n") or Const(5), None))


@_handles("tail skip")
def _tail(m: Machine, data: Data, call: Call) -> Value:
    size = operators.binary(m, "*", Const(-1), call.get(0, "n") or Const(5))
    return selection.subscript(m, data, Slice(size, None, None))


@_handles("take reindex")
def _take(m: Machine, data: Data, call: Call) -> Value:
    index = call.get(0, "indices", "index", "labels")
    if index is None or not is_across_rows(call.get(1, "axis")):
        return data.like()
    if isinstance(index, Const):
        return _head(m, data, call)
    return selection.subscript(m, data, index, accessor=True)


@_handles("sort_values sort shuffle nlargest nsmallest orderBy most_common")
def _sort(m: Machine, data: Data, call: Call) -> Value:
    if data.shape is Shape.SUMMARY:
        names = [value for value in call.values if isinstance(constant(value), str)]
        return columns.select(m, data, names[0]) if names else data.like()
    return data.like()


@_handles("tolist to_list")
def as_list(m: Machine, data: Data, call: Call) -> Data:
    listed = data.like()
    listed.is_list, listed.mask = True, data.mask
    return listed


@_handles("nonzero")
def _nonzero(m: Machine, data: Data, call: Call) -> Value:
    return selection.where(m, data)


@_handles("repeat")
def _repeat(m: Machine, data: Data, call: Call) -> Value:
    repeats_rows = data.shape is Shape.INDEX or constant(call.get(1, "axis")) == 0
    is_rows = repeats_rows and len(call.args) < 3 and call.get(0, "repeats")
    return sampling.copied(m, "repeat", data) if is_rows else data.like()


@_handles("append union unionAll unionByName vstack extend concatenate")
def _append(m: Machine, data: Data, call: Call) -> Value:
    other = call.get(0, "other") or NONE
    others = other.values if isinstance(other, Seq) else [other]
    return sampling.stack_values(m, "append", Seq.of(data, *others), by_rows=True)


@_handles("merge join hstack")
def merge(m: Machine, left: Data, call: Call) -> Value:
    """Joining keeps the rows of the main table. The other is a lookup table or statistics."""
    others = all_data(m, [call.get(0, "right", "other")])
    if not others:
        return left.like()
    right = others[0]
    if left.shape is Shape.SUMMARY and not any(
        right.rows.ancestry & statistic.rows.ancestry for statistic in left.summary
    ):
        result = left.like()
        result.summary = merged(left.summary, right.summary)
        return result
    how = constant(call.get(1, "how"), "inner")
    summarises = any(right.rows.ancestry & statistic.rows.ancestry for statistic in left.summary)
    if how == "right" or (how != "left" and (summarises or _is_lookup(left)) and not _is_lookup(right)):
        left, right = right, left
    result = _as_rows(m, left)
    result.marks |= right.marks
    if right.summary and not _is_per_key(m, left, right):
        result.marks |= applied(m, right.summary, result, frozenset())
    if how == "inner" and right.rows.ancestry & m.graph.resampled & ~left.rows.ancestry:
        result.rows = selection.project(m, right.rows, left.rows, None)
    return result


def _is_lookup(data: Data) -> bool:
    if data.shape is Shape.SUMMARY or not data.rows.loaded:
        return True
    cause = data.rows.cause
    return isinstance(cause, Step) and cause.op is Op.DEDUPE and all(map(is_named, data.columns))


def _is_per_key(m: Machine, left: Data, right: Data) -> bool:
    """Whether the table has one row for each group, whose statistics are then its own."""
    return any(
        isinstance(node.cause, Step) and node.cause.op is Op.DEDUPE
        for node in m.graph.among(left.rows.ancestry & ~right.summary[0].rows.ancestry)
    )


@_handles("groupby group_by groupBy")
def _groupby(m: Machine, data: Data, call: Call) -> Value:
    key = call.get(0, "by")
    if data.shape is Shape.SUMMARY:
        return data.like()
    by = key.columns if isinstance(key, Data) else columns.column_names(key)
    return Grouped(data, by, as_rows=constant(call.kwargs.get("as_index")) is False)


@_handles("reset_index")
def _reset_index(m: Machine, data: Data, call: Call) -> Value:
    return _as_rows(m, data)


def _as_rows(m: Machine, data: Data) -> Data:
    """Aggregates by group, as a table that may itself be filled, sampled and split."""
    table = data.like()
    if data.shape is Shape.SUMMARY and data.summary and data.summary[0].name == "groupby":
        rows = m.unknown(loaded=True)
        table.rows, table.columns, table.shape = rows.rows, rows.columns, Shape.TABLE
    return table


@_handles("pivot_table")
def _pivot_table(m: Machine, data: Data, call: Call) -> Value:
    values = call.get(0, "values")
    return reduce(m, "pivot_table", columns.select(m, data, values) if values else data)


@_handles("agg aggregate")
def _aggregate(m: Machine, data: Data, call: Call) -> Value:
    return reduce(m, "agg", data, call.kwargs.get("axis"))


@_handles("map applymap map_elements progress_map")
def _map(m: Machine, data: Data, call: Call) -> Value:
    function = call.get(0, "arg", "func")
    if isinstance(function, CALLABLES):
        return _per_row(m, data, function, call)
    result = beside(m, [data, *all_data(m, [function])])
    assert result
    result.rows, result.columns = data.rows, data.columns
    return result


@_handles("transform")
def _transform(m: Machine, data: Data, call: Call) -> Value:
    function = call.get(0, "func")
    if isinstance(function, CALLABLES):
        return _per_column(m, data, function)
    return m.blur(primary([data, *all_data(m, call.args)]))


@_handles("apply progress_apply")
def _apply(m: Machine, data: Data, call: Call) -> Value:
    function = call.get(0, "func")
    if not isinstance(function, CALLABLES) or data.shape is Shape.SUMMARY:
        return data.like()
    if data.shape is not Shape.TABLE or not is_across_rows(call.get(1, "axis")):
        return _per_row(m, data, function, call)
    if not data.rows.loaded or not all(map(is_named, data.columns)) and "?" in min(data.columns):
        if isinstance(function, Function):  # it may be one column, whose function sees one value
            return _per_row(m, data, function, call)
    return _per_column(m, data, function)


def _per_column(m: Machine, data: Data, function: Value) -> Value:
    column = data.like(shape=Shape.COLUMN if data.shape is Shape.TABLE else None)
    result = as_data(m, m.call(function, Call([column])))
    if result is None or result.shape is Shape.SUMMARY:
        return result or Scalar()
    table = result.like(data.rows, data.shape)  # values that a column drops become gaps
    if isinstance(result.rows.cause, Step) and result.rows is not data.rows:
        table.marks |= {(learning, None) for learning in result.rows.cause.learned}
    return table


def _per_row(m: Machine, data: Data, function: Value, call: Call) -> Data:
    extra = call.kwargs.get("args")
    keywords = {k: v for k, v in call.kwargs.items() if k not in ("axis", "args", "func")}
    row = data.like(shape=Shape.ROW)
    arguments = Call([row, *(extra.values if isinstance(extra, Seq) else ())], keywords)
    result = data.like()
    if output := as_data(m, m.call(function, arguments)):
        result.marks = output.marks if output.shape is Shape.ROW else data.marks | output.marks
        result.mask = output.mask
        if is_statistic_for(output, data) and data.shape is not Shape.SUMMARY:
            result.marks |= applied(m, output.summary, data, data.columns, fills=True)
    return result


@_handles("pipe")
def _pipe(m: Machine, data: Data, call: Call) -> Value:
    return m.call(call.args[0], Call([data, *call.args[1:]], call.kwargs)) if call.args else data.like()


@_handles("iterrows")
def _iterrows(m: Machine, data: Data, call: Call) -> Value:
    label = selection.positions(data) if data.shape is not Shape.SUMMARY else data
    return Stream(lambda: Seq.of(sampling.element_of(label), sampling.element_of(data)))


@_handles("items iteritems")
def _items(m: Machine, data: Data, call: Call) -> Value:
    if data.shape in (Shape.SUMMARY, Shape.INDEX):
        return Stream(lambda: Seq.of(sampling.element_of(data), data.like(shape=Shape.SUMMARY)))
    return Stream(lambda: Seq.of(Scalar(), sampling.element_of(data)))


@_handles("itertuples iter_rows")
def _itertuples(m: Machine, data: Data, call: Call) -> Value:
    return Stream(lambda: sampling.element_of(data))


@_handles("randomSplit")
def _random_split(m: Machine, data: Data, call: Call) -> Value:
    weights = call.get(0, "weights")
    count = len(weights.items) if isinstance(weights, Seq) and not weights.open else 2
    return splitting.split_parts(m, "randomSplit", data, count)


@_handles("train_test_split")
def _train_test_split(m: Machine, data: Data, call: Call) -> Value:
    if any(isinstance(value, Data) for value in call.args):
        return m.blur(as_table(m, call.args[0]))
    parts = splitting.split_parts(m, "train_test_split", data, 2).values
    keys = (Const("train"), Const("test"))
    return Dict({key.key: (key, part) for key, part in zip(keys, parts, strict=True)})


@_handles("size")
def _size(m: Machine, data: Data, call: Call) -> Value:
    return length(data)


def one_group(m: Machine, grouped: Grouped) -> Data:
    """The rows of any one group. All the groups together are all the rows."""
    step = m.step(Op.SELECT, "groupby", grouped.data)
    step.columns, step.by_value = grouped.by, True
    return m.after(step, grouped.data)


def grouped_method(m: Machine, grouped: Grouped, name: str, call: Call) -> Value:
    data, function = grouped.data, call.get(0, "func")
    if grouped.is_window:
        return data.like()
    if name in frames.WINDOWS:
        return Grouped(data, grouped.by, is_window=True)
    if name in ("sample", "head", "tail"):
        return _HANDLERS[name](m, one_group(m, grouped), call)
    if name in ("apply", "map_groups", "progress_apply") and isinstance(function, Function | Bound):
        result = m.call(function, Call([one_group(m, grouped), *call.args[1:]]))
        return result if isinstance(result, Data) else m.unknown()
    if name == "transform" and isinstance(function, Function | Bound):
        return beside(m, [data, *all_data(m, [m.call(function, Call([data.like()]))])]) or data
    if name == "transform":
        kind = str(constant(function))
        if kind in frames.KEEP_ROWS or kind in ("first", "last"):
            return data.like()
        return beside(m, [data, _group_statistic(m, grouped, kind, call)]) or data
    if name == "filter":
        test = operators.compare(m, "<", data.like(), _group_statistic(m, grouped, "count", call))
        return selection.rows_by(m, data, test)
    if name in frames.STATISTICS or name in ("agg", "aggregate", "apply", "len"):
        aggregates = _group_statistic(m, grouped, name, call)
        return _as_rows(m, aggregates) if grouped.as_rows else aggregates
    if name in frames.FILLS:
        return _arithmetic(m, data, name, call)
    return data.like() if name in frames.KEEP_ROWS else m.unknown()


def _group_statistic(m: Machine, grouped: Grouped, name: str, call: Call) -> Data:
    named = call.get(0, "func")
    used = (grouped.data.columns - grouped.by) or grouped.by
    if name in ("count", "size", "len") or constant(named) in ("count", "size"):
        used = grouped.by
    elif isinstance(named, Dict) and not named.open:
        used = frozenset(named.named()) or used
    elif call.kwargs and all(isinstance(v, Seq) and v.items for v in call.kwargs.values()):
        used = columns.column_names(Seq.of(*(v.values[0] for v in call.kwargs.values() if isinstance(v, Seq))))
    aggregates = reduce(m, "groupby", grouped.data, columns=used)
    for statistic in aggregates.summary[:1]:
        statistic.by = grouped.by
    return aggregates


def expression_method(m: Machine, expression: Expression, name: str, call: Call) -> Expression:
    def on(table: Data) -> Value:
        args = [value.on(table) if isinstance(value, Expression) else value for value in call.args]
        column = expression.on(table)
        return column if name == "over" else m.call_method(column, name, Call(args, call.kwargs))

    alias = constant(call.get(0)) if name == "alias" else expression.alias
    return Expression(on, alias if isinstance(alias, str) else None)
