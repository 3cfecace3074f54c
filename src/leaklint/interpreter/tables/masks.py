"""Methods that make masks."""

from leaklint.catalog.entry import Entry
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Data,
    Mask,
    Scalar,
    Value,
)
from leaklint.interpreter.tables import (
    operators,
)


def compare(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    other = call.get(0, "other")
    if other is None:
        return m.through_unknown(data, entry.name)
    sign = "==" if entry.has("equal") else "<" if entry.has("less") else ">"
    mask = operators.compare(m, sign, data, other)
    return operators.negate(m, mask) if entry.has("negated") else mask


def connect(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return operators.binary(m, "&" if entry.has("both") else "|", data, call.get(0) or NONE)


def member(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return operators.member(m, data, call.named(entry).get("values"))


def between(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    low = operators.compare(m, ">=", data, named.get("left") or Scalar())
    high = operators.compare(m, "<=", data, named.get("right") or Scalar())
    return operators.binary(m, "&", low, high)


def is_null(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    flags = Data(data.rows, data.columns, data.shape, name=data.name)
    flags.mask, flags.order = Mask(Fact(("null", data.columns.names))), data.order
    return operators.negate(m, flags) if entry.has("negated") else flags


def duplicated(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    flags = data.derived()
    if not data.is_transposed:
        flags.mask = Mask(Fact(("duplicated", data.rows, data.columns.names)), Op.DEDUPE)
    return flags
