"""Expressions of polars and Spark, which take their rows from the table that uses them."""

from leaklint.catalog.entry import Entry
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Data,
    Expression,
    Value,
    constant,
)
from leaklint.interpreter.tables import (
    columns,
    operators,
)


def column(m: Machine, entry: Entry, call: Call) -> Value:
    key = call.get(0)
    if key is None:
        return m.unknown()
    name = constant(key)
    return Expression(
        lambda table: columns.select(m, table, key), name if isinstance(name, str) else None
    )


def method(m: Machine, expression: Expression, name: str, call: Call) -> Expression:
    def on(table: Data) -> Value:
        args = [operators.resolved(m, value, table) for value in call.args]
        column = expression.on(table)
        return column if name == "over" else m.call_method(column, name, Call(args, call.kwargs))

    alias = constant(call.get(0)) if name == "alias" else expression.alias
    return Expression(on, alias if isinstance(alias, str) else None)
