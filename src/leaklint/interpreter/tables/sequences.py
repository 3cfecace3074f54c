"""Methods that sort, shuffle, shift or window the rows."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import NO_COLUMNS, NO_NAMES
from leaklint.graph.offsets import ALL_EARLIER_ROWS, OWN_ROW, Distance, Offsets
from leaklint.graph.order import Arrangement, Order
from leaklint.interpreter.rows import (
    ordering,
)
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    UNKNOWN,
    Const,
    Data,
    Grouped,
    Seq,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import (
    columns,
    elementwise,
)
from leaklint.interpreter.tables.statistics import is_across_rows

_CLOSED: dict[object, Offsets] = {
    "left": Offsets(Distance(-1), Distance(-1)),
    "both": Offsets(Distance(-1), Distance()),
    "neither": Offsets(Distance(), Distance(-1)),
}
"""How `rolling(closed=...)` moves the ends of a window."""


def sort(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    if data.shape is Shape.SUMMARY:
        names = [value for value in call.values if isinstance(constant(value), str)]
        ranked = columns.select(m, data, names[0]) if names else data.derived()
        ranked.order = Order(Arrangement.SORTED, m.site())
        return ranked
    named, result = call.named(entry), data.derived()
    result.mask = data.mask
    if not is_across_rows(named.get("axis")):
        return result
    descending = _direction(named.get("descending"), entry.has("descending"))
    ascending = _direction(named.get("ascending"), True)
    by = columns.column_names(named["by"]) if "by" in named else NO_NAMES
    if UNKNOWN in (descending, ascending):
        result.order = Order(Arrangement.UNKNOWN, m.site(), by)
    else:
        result.order = Order(Arrangement.SORTED, m.site(), by, bool(descending or not ascending))
    return result


def _direction(flags: Value | None, default: bool) -> object:
    """The direction of a sort's last key, which orders the rows of each group:
    `sort_values(["shop", "day"], ascending=[True, False])`."""
    return constant(flags.values[-1] if isinstance(flags, Seq) and flags.items else flags, default)


def shift(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    if not is_across_rows(named.get("axis")):
        return elementwise.keep(m, entry, data, call)
    if entry.has("cumulative"):
        offsets = ALL_EARLIER_ROWS
    else:
        read = ordering.distance(named.get("periods", Const(1)).key).negated()
        own = Distance() if entry.has("own_row") else read
        offsets = Offsets(own, read) if read.is_ahead else Offsets(read, own)
    result = ordering.moved(data, offsets)
    result.mask = data.mask
    return result


def window(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    size = named.get("window")
    if entry.has("cumulative") or size is None:
        return Grouped(data, NO_COLUMNS, ALL_EARLIER_ROWS)
    offsets = _span(m, size, constant(named.get("center"), False) is True)
    return Grouped(
        data, NO_COLUMNS, offsets.plus(_CLOSED.get(constant(named.get("closed")), OWN_ROW))
    )


def _span(m: Machine, size: Value, is_centred: bool) -> Offsets:
    rows = ordering.distance(size.key)
    if not is_centred:
        return Offsets(Distance(1).plus(rows, -1))
    if rows.unknown:
        half = ordering.distance(m.token("//", size.key, Const(2).key))
        return Offsets(half.negated(), half)
    return Offsets(Distance(-(rows.rows // 2)), Distance((rows.rows - 1) // 2))
