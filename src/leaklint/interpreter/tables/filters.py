"""Methods that leave rows out."""

import re

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import has_unnamed, is_named
from leaklint.graph.gaps import Reason
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import (
    sampling,
    selection,
)
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    as_table,
    combined,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Expression,
    Mask,
    Seq,
    Shape,
    Slice,
    Value,
    constant,
)
from leaklint.interpreter.tables import (
    columns,
    elementwise,
    operators,
    subscripts,
)
from leaklint.interpreter.tables.statistics import is_across_rows


def dedupe(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return sampling.dedupe(m, "drop_duplicates", data)


def unique(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """Of a column in pandas; of whole rows in polars."""
    is_whole = data.rows.loaded and has_unnamed(data.columns.names, "table")
    if is_whole and "polars" in m.loader.libraries:
        return sampling.dedupe(m, entry.name, data)
    return sampling.distinct(m, data)


def dropna(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    if data.shape is Shape.SUMMARY or not is_across_rows(call.kwargs.get("axis")):
        return data.derived()
    return m.after(m.step(Op.FILTER, "dropna", data), data)


def drop(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    labels, axis = named.get("labels"), named.get("axis")
    if "columns" in named:
        return columns.drop(m, data, named["columns"])
    if isinstance(constant(axis), str) and constant(axis) not in ("index", "rows", "columns"):
        return columns.drop(m, data, Seq.of(*call.args))  # `drop("a", "b")` of polars and Spark
    is_name = all(map(is_named, columns.column_names(labels)))
    if not is_across_rows(axis) or (is_name and axis is None) or data.shape is Shape.SUMMARY:
        return columns.drop(m, data, labels)
    return selection.drop_rows(m, data, labels or named.get("index"))


def delete(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    data = as_table(m, named.get("X"))
    if constant(named.get("axis"), 0) == 0:
        return selection.drop_rows(m, data, named.get("obj"))
    return columns.drop(m, data, named.get("obj"))


def difference(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """The rows that another table lacks, or else a subtraction."""
    other = as_data(m, call.named(entry).get("other"))
    if (
        other
        and other.shape is not Shape.SUMMARY
        and other.rows is not data.rows
        and other.rows.parents
    ):
        return selection.drop_rows(m, data, selection.positions(other, other.base))
    return elementwise.arithmetic(m, entry, data, call)


def filter_rows(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    test = call.named(entry).get("test")
    if isinstance(test, Expression) or (isinstance(test, Data) and test.mask):
        return selection.rows_by(m, data, test)
    if isinstance(test, Const):
        return query(m, entry, data, call)
    return columns.select(m, data, test) if isinstance(test, Seq) else data.derived()


def query(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    text, flags = call.named(entry).get("test"), data.derived()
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


def head(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return subscripts.subscript(m, data, Slice(None, call.get(0, "n") or Const(5), None))


def tail(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    size = operators.binary(m, "*", Const(-1), call.get(0, "n") or Const(5))
    return subscripts.subscript(m, data, Slice(size, None, None))


def take(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    index = named.get("indices")
    if index is None or not is_across_rows(named.get("axis")):
        return data.derived()
    if isinstance(index, Const):
        return head(m, entry, data, call)
    return subscripts.subscript(m, data, index, accessor=True)


def reshape(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    if data.shape in (Shape.SUMMARY, Shape.ROW, Shape.INDEX):
        return data.derived()
    m.gap(Reason.ROWS_LOST, entry.name)
    return m.unknown(name=data.name)
