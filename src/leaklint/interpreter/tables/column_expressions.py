"""Expressions of polars and Spark, which take their rows from the table that uses them."""

from leaklint.catalog.entry import Entry
from leaklint.interpreter.rows import sampling
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_table
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Expression,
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
from leaklint.interpreter.tables.statistics import note_groups, reduce


def column(m: Machine, entry: Entry, call: Call) -> Value:
    key = call.get(0)
    if entry.has("copies") and isinstance(key, Scalar):  # `explode(array(...))`
        return Expression(lambda table: sampling.copied(m, entry.name, table))
    if isinstance(key, Expression):
        return key
    if key is None or entry.name == "exclude":
        return Expression(lambda table: columns.drop(m, table, key) if key else table.derived())
    name = constant(key)
    return Expression(
        lambda table: columns.select(m, table, key), name if isinstance(name, str) else None
    )


def statistic(m: Machine, entry: Entry, call: Call) -> Value:
    """`pl.median("age")`."""
    source = column(m, entry, call)
    assert isinstance(source, Expression)
    return Expression(
        lambda table: reduce(m, entry.name, as_table(m, source.on(table))), source.alias
    )


def attribute(m: Machine, expression: Expression, name: str) -> Expression:
    """The methods under `.list` and `.arr` work within each row."""

    def on(table: Data) -> Value:
        return as_table(m, expression.on(table)).derived(shape=Shape.ROW)

    return Expression(on, expression.alias) if name in ("list", "arr") else expression


def method(m: Machine, expression: Expression, name: str, call: Call) -> Expression:
    def on(table: Data) -> Value:
        args = [operators.resolved(m, value, table) for value in call.args]
        column = expression.on(table)
        if name != "over":
            return m.call_method(column, name, Call(args, call.kwargs))
        if isinstance(column, Data) and isinstance(call.get(0), Const | Seq):
            note_groups(column, table, columns.column_names(call.get(0)))
        return column

    alias = constant(call.get(0)) if name == "alias" else expression.alias
    return Expression(on, alias if isinstance(alias, str) else None)
