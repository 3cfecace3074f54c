"""Methods that leave rows out."""

import re
from functools import partial, reduce

from leaklint.catalog import TABLE_METHODS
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
from leaklint.interpreter.state.rankings import picked_by
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Estimator,
    Expression,
    Function,
    Library,
    Mask,
    Scalar,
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
    sequences,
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
    named = call.named(entry)
    test = named.get("test")
    if data.shape in (Shape.ROW, Shape.SUMMARY):  # such as an image's filter
        return sampling.augmented(m, entry.name, data) if _is_object(test) else data.derived()
    if constant(named.get("axis")) in (0, "index"):
        return selection.by_unknown(m, data, Seq.of(*call.values))
    if tests := _tests(m, data, test, call):
        flags = reduce(partial(operators.binary, m, "&"), tests)
        flags = operators.negate(m, flags) if entry.has("negated") else flags
        if isinstance(flags, Data) and flags.mask:
            return selection.rows_by(m, data, flags)
        return selection.by_unknown(m, data, test or flags)
    if entry.has("negated"):
        return data.derived()  # of a list
    if isinstance(test, Const):
        return query(m, entry, data, call)
    return columns.select(m, data, test) if isinstance(test, Seq | Data) else data.derived()


def _is_object(value: Value | None) -> bool:
    return isinstance(value, Estimator | Library)


def _tests(m: Machine, data: Data, first: Value | None, call: Call) -> list[Value]:
    """The conditions of a filter: expressions, masks, a function of a row, or `site=0`."""
    if isinstance(first, Function):
        row, count = data.derived(shape=Shape.ROW), len(first.node.params.params)
        return [m.call(first, Call(m.unpack(row, count) if count > 1 else [row]))]
    given = [v for v in call.args if isinstance(v, Expression) or getattr(v, "mask", None)]
    return [operators.resolved(m, value, data) for value in given] + [
        operators.compare(m, "==", columns.select(m, data, Const(name)), value)
        for name, value in call.kwargs.items()
        if name not in ("items", "like", "regex", "axis", "function", "condition")
    ]


def compress(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    data, test = as_table(m, named.get("X")), named.get("test", NONE)
    pick = selection.rows_by if is_across_rows(named.get("axis")) else columns.select
    return pick(m, data, test)


def _statistics_in(m: Machine, data: Data, text: Value | None) -> list[Data]:
    """Those that an expression in a string uses: `"age < @limit"`, `"age < age.mean()"`."""
    source = str(constant(text))
    used = [m.lookup(name) for name in re.findall(r"@(\w+)", source)]
    used += (
        m.call_method(columns.select(m, data, Const(column)), method, Call([]))
        for column, method in re.findall(r"(?<![@\w])(\w+)`?\.(\w+)\(", source)
        if method in TABLE_METHODS and TABLE_METHODS[method].role == "statistic"
    )
    return [part for part in all_data(m, [text, *used]) if part.summary]


def evaluate(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """`table.eval("z = x - x.mean()")`. Without an argument, it is a network's method."""
    text = call.named(entry).get("expr")
    if text is None or not data.is_rows:
        return data.derived()
    column = columns.select(m, data, Scalar()).derived(shape=Shape.COLUMN)
    value = combined(m, [column, *_statistics_in(m, data, text)]) or column
    target = re.match(r"\s*(\w+)\s*=[^=]", str(constant(text)))
    return columns.written(m, data, Const(target[1]), value) if target else value


def extremes(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """`nlargest` and `nsmallest`."""
    ranked = sequences.sort(m, entry, data, call)
    if not (isinstance(ranked, Data) and ranked.is_rows):
        return ranked
    step = m.step(Op.SELECT, entry.name, data)
    step.picks_extremes = True
    return m.after(step, ranked, Fact(step))


def skip(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return subscripts.subscript(m, data, Slice(call.named(entry).get("n"), None, None))


def slice_rows(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """That of polars. A column's `str.slice` cuts strings."""
    if data.shape is not Shape.TABLE or not data.rows.loaded:
        return data.derived()
    named = call.named(entry)
    start, end = named.get("offset", Const(0)), named.get("length")
    if end and constant(start) != 0:
        end = operators.binary(m, "+", start, end)
    return selection.sliced(m, data, Slice(start, end, None))


def query(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    text, flags = call.named(entry).get("test"), data.derived()
    source = str(constant(text))
    limits = _statistics_in(m, data, text)
    simple = re.fullmatch(r"\s*`?(\w+)`?\s*([=!<>]=|[=<>])\s*(\S+)\s*", source)
    if limits:
        test = operators.compare(m, "<", flags, combined(m, limits) or NONE)
    elif simple:
        name, sign, word = simple.groups()
        value = m.lookup(word[1:]) if word.startswith("@") else None
        value = value or Const(int(word) if word.isdecimal() else word.strip("'\""))
        column = columns.select(m, data, Const(name))
        test = operators.compare(m, "==" if sign == "=" else sign, column, value)
    else:
        flags.mask = Mask(Fact(("query", text and text.key)))
        test = flags
    return selection.rows_by(m, data, test)


def head(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return subscripts.subscript(m, data, Slice(None, call.get(0, "n", "count") or Const(5), None))


def tail(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    size = operators.binary(m, "*", Const(-1), call.get(0, "n") or Const(5))
    return subscripts.subscript(m, data, Slice(size, None, None))


def take(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    index = named.get("indices")
    if index is None or not is_across_rows(named.get("axis")):
        result = data.derived()
        result.influences |= picked_by(m, named.get("columns", index), data)
        return result
    if isinstance(index, Const) or (isinstance(index, Scalar) and index.length_of):
        return head(m, entry, data, call)
    return subscripts.subscript(m, data, index, accessor=True)


def reshape(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    if data.shape in (Shape.SUMMARY, Shape.ROW, Shape.INDEX):
        return data.derived()
    m.gap(Reason.ROWS_LOST, entry.name)
    return m.unknown(name=data.name)
