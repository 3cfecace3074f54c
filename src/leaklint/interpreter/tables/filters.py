"""Methods that make masks, or that leave rows out."""

import re

from leaklint.graph.columns import is_named
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import sampling, selection
from leaklint.interpreter.state.data import (
    all_data,
    combined,
)
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.methods import handles
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Expression,
    Mask,
    Scalar,
    Seq,
    Shape,
    Slice,
    Value,
    constant,
)
from leaklint.interpreter.tables import columns, operators
from leaklint.interpreter.tables.statistics import is_across_rows


@handles("drop_duplicates dropDuplicates distinct")
def _drop_duplicates(m: Machine, data: Data, call: Call) -> Value:
    return sampling.dedupe(m, "drop_duplicates", data)


@handles("unique")
def _unique(m: Machine, data: Data, call: Call) -> Value:
    """Of a column in pandas; of whole rows in polars."""
    if data.rows.loaded and any(name.startswith("@") for name in data.columns) and m.uses_polars:
        return sampling.dedupe(m, "unique", data)
    return sampling.distinct(m, data)


@handles("duplicated is_duplicated")
def _duplicated(m: Machine, data: Data, call: Call) -> Value:
    flags = data.derived()
    if not data.is_transposed:
        flags.mask = Mask(Fact(("duplicated", data.rows, data.columns)), Op.DEDUPE)
    return flags


@handles("isnull isna is_null isNull isnan")
def _is_null(m: Machine, data: Data, call: Call) -> Data:
    flags = Data(data.rows, data.columns, data.shape, name=data.name)
    flags.mask = Mask(Fact(("null", data.columns)))
    return flags


@handles("notnull notna is_not_null isNotNull")
def _is_not_null(m: Machine, data: Data, call: Call) -> Value:
    return operators.negate(m, _is_null(m, data, call))


@handles("logical_not invert not_")
def _not(m: Machine, data: Data, call: Call) -> Value:
    return operators.negate(m, data)


@handles("logical_and")
def _and(m: Machine, data: Data, call: Call) -> Value:
    return operators.binary(m, "&", data, call.get(0) or NONE)


@handles("logical_or")
def _or(m: Machine, data: Data, call: Call) -> Value:
    return operators.binary(m, "|", data, call.get(0) or NONE)


@handles("isin is_in")
def _is_in(m: Machine, data: Data, call: Call) -> Value:
    return operators.member(m, data, call.get(0, "values"))


@handles("between is_between")
def _between(m: Machine, data: Data, call: Call) -> Value:
    low = operators.compare(m, ">=", data, call.get(0, "left") or Scalar())
    high = operators.compare(m, "<=", data, call.get(1, "right") or Scalar())
    return operators.binary(m, "&", low, high)


@handles("dropna drop_nulls")
def _dropna(m: Machine, data: Data, call: Call) -> Value:
    if data.shape is Shape.SUMMARY or not is_across_rows(call.kwargs.get("axis")):
        return data.derived()
    return m.after(m.step(Op.FILTER, "dropna", data), data)


@handles("drop")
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


@handles("filter")
def _filter(m: Machine, data: Data, call: Call) -> Value:
    test = call.get(0)
    if isinstance(test, Expression) or (isinstance(test, Data) and test.mask):
        return selection.rows_by(m, data, test)
    if isinstance(test, Const):
        return _query(m, data, call)
    return columns.select(m, data, test) if isinstance(test, Seq) else data.derived()


@handles("query")
def _query(m: Machine, data: Data, call: Call) -> Value:
    text, flags = call.get(0, "expr"), data.derived()
    source = str(constant(text))
    used = [m.lookup(name) for name in re.findall(r"@(\w+)", source)]
    limits = [part for part in all_data(m, [text, *used]) if part.summary]
    equality = re.fullmatch(r"\s*`?(\w+)`?\s*(==|!=|=)\s*(\S+)\s*", source)
    if limits:
        test = operators.compare(m, "<", flags, combined(m, limits) or NONE)
    elif equality:
        column = columns.select(m, data, Const(equality[1]))
        value = Const(int(equality[3]) if equality[3].isdecimal() else equality[3].strip("'\""))
        test = operators.compare(m, "!=" if equality[2] == "!=" else "==", column, value)
    else:
        flags.mask = Mask(Fact(("query", text and text.key)))
        test = flags
    return selection.rows_by(m, data, test)


@handles("head limit")
def _head(m: Machine, data: Data, call: Call) -> Value:
    return selection.subscript(m, data, Slice(None, call.get(0, "n") or Const(5), None))


@handles("tail skip")
def _tail(m: Machine, data: Data, call: Call) -> Value:
    size = operators.binary(m, "*", Const(-1), call.get(0, "n") or Const(5))
    return selection.subscript(m, data, Slice(size, None, None))


@handles("take reindex")
def _take(m: Machine, data: Data, call: Call) -> Value:
    index = call.get(0, "indices", "index", "labels")
    if index is None or not is_across_rows(call.get(1, "axis")):
        return data.derived()
    if isinstance(index, Const):
        return _head(m, data, call)
    return selection.subscript(m, data, index, accessor=True)


@handles("nonzero")
def _nonzero(m: Machine, data: Data, call: Call) -> Value:
    return selection.where(m, data)
