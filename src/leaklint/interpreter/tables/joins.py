"""Merging one table into another."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import is_named
from leaklint.graph.rows import Op, Step
from leaklint.interpreter.rows import selection
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    applied,
    merged,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Data,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables.groups import as_rows

_ANTI = ("anti", "left_anti", "leftanti")
_JOINS = ("left", "right", "outer", "full", "cross", "left_outer", *_ANTI)
"""pandas takes the kind of join before the key, and Spark and polars after it."""


def merge(m: Machine, entry: Entry, left: Data, call: Call) -> Value:
    """Joining keeps the rows of the main table. The other is a lookup table or statistics."""
    named = call.named(entry)
    others = all_data(m, [named.get("right")])
    if not others:
        return left.derived()
    right = others[0]
    if left.shape is Shape.SUMMARY and not any(
        right.rows.shares_origin(statistic.rows) for statistic in left.summary
    ):
        result = left.derived()
        result.summary = merged(left.summary, right.summary)
        return result
    said = [constant(value) for value in (*call.args[1:3], call.kwargs.get("how"))]
    how = next((word for word in said if word in _JOINS), "inner")
    if how in _ANTI:
        return selection.drop_rows(m, left, selection.positions(right))
    summarises = any(right.rows.shares_origin(statistic.rows) for statistic in left.summary)
    if how == "right" or (
        how != "left" and (summarises or _is_lookup(left)) and not _is_lookup(right)
    ):
        left, right = right, left
    result = as_rows(m, left)
    result.influences |= right.influences
    if right.shape is not Shape.SUMMARY:
        result.columns = result.columns.joined_with(right.columns).called(result.columns.names)
    if right.summary and not _is_per_key(left, right):
        result.influences |= applied(m, right.summary, result, frozenset())
    if how == "inner" and right.rows.resampled_ancestry - left.rows.ancestry:
        result.rows = selection.project(m, right.rows, left.rows, None)
    return result


def _is_lookup(data: Data) -> bool:
    if data.shape is Shape.SUMMARY or not data.rows.loaded:
        return True
    cause = data.rows.cause
    return (
        isinstance(cause, Step) and cause.op is Op.DEDUPE and all(map(is_named, data.columns.names))
    )


def _is_per_key(left: Data, right: Data) -> bool:
    """Whether the table has one row for each group, whose statistics are then its own."""
    return any(
        isinstance(node.cause, Step) and node.cause.op is Op.DEDUPE
        for node in left.rows.ancestry - right.summary[0].rows.ancestry
    )
