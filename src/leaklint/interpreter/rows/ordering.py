"""What changes the order of rows, and what makes a row read its neighbours."""

from collections.abc import Hashable

from leaklint.graph.columns import Columns
from leaklint.graph.identity import Token
from leaklint.graph.offsets import OWN_ROW, Distance, Offsets
from leaklint.graph.order import Arrangement, Order
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import COUNTER, Data, Shape, Value

MAX_TERMS = 6


def shuffled(m: Machine, data: Data) -> Data:
    result = data.derived()
    result.order = Order(Arrangement.SHUFFLED, m.site())
    return result


def moved(data: Data, by: Offsets) -> Data:
    """The data after each row has read those at these offsets.

    Offsets are kept as if the rows ran forward, so on rows that run backward their signs swap.
    """
    result = data.derived()
    if data.shape is not Shape.SUMMARY:
        result.columns = data.columns.moved(
            by.reversed() if data.order and data.order.is_backward else by
        )
    return result


def distance(key: Hashable, depth: int = 0) -> Distance:
    """A value as a number of rows. Sums, differences and multiples are taken apart."""
    match key.parts if isinstance(key, Token) and depth < MAX_TERMS else key:
        case ("const", int(rows)):
            return Distance(rows)
        case ("+" | "-" as sign, left, right):
            return distance(left, depth + 1).plus(
                distance(right, depth + 1), 1 if sign == "+" else -1
            )
        case ("*", ("const", int(factor)), other) | ("*", other, ("const", int(factor))):
            return Distance().plus(distance(other, depth + 1), factor)
    return Distance(0, frozenset({(key, 1)}))


def around_counter(data: Data, first: Value, last: Value, excludes_last: bool = False) -> Columns:
    """The columns of `s[i - 3 : i]` or `s[i + 1]`, with their offsets from the loop's row `i`."""
    start, end = distance(first.key), distance(last.key)
    counters = [
        (key, times)
        for key, times in start.unknown & end.unknown
        if times == 1 and isinstance(key, Token) and key.parts == COUNTER
    ]
    if len(counters) != 1:
        return data.columns
    own = Distance(0, frozenset(counters))
    offsets = Offsets(start.plus(own, -1), end.plus(own, -1).plus(Distance(-excludes_last)))
    return data.columns if offsets == OWN_ROW else moved(data, offsets).columns
