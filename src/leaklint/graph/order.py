"""The order of rows. A value without one has its rows as they were loaded."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from leaklint.graph.columns import NO_NAMES, Names
from leaklint.graph.site import Site


class Arrangement(Enum):
    LOADED = "as loaded"
    SORTED = "sorted"
    SHUFFLED = "shuffled"
    UNKNOWN = "in unknown order"


class Order(NamedTuple):
    """The last thing that put the rows in another order."""

    arrangement: Arrangement
    site: Site
    by: Names = NO_NAMES
    """For a sort, its columns. There are none for a sort by the index."""
    is_backward: bool = False
    """The sort is descending, or the rows were reversed."""


def reversed_order(order: Order | None, site: Site) -> Order:
    if order is None:
        return Order(Arrangement.LOADED, site, is_backward=True)
    if order.arrangement is Arrangement.SHUFFLED:
        return order
    return order._replace(site=site, is_backward=not order.is_backward)


def either_order(one: Order | None, other: Order | None) -> Order | None:
    """The order after two branches. Rows that may have been shuffled count as shuffled."""
    orders = [order for order in (one, other) if order]
    for order in orders:
        if order.arrangement is Arrangement.SHUFFLED:
            return order
    if not orders or (one and other and one == other._replace(site=one.site)):
        return one
    return Order(Arrangement.UNKNOWN, orders[0].site)


def stacked_order(upper: Order | None, lower: Order | None) -> Order | None:
    """The order of one table on top of another. Sorted tables do not stack to a sorted one,
    though neighbouring rows still run backward if they do in both."""
    order = either_order(upper, lower)
    if order is None or order.arrangement is Arrangement.SHUFFLED:
        return order
    return Order(Arrangement.UNKNOWN, order.site, is_backward=order.is_backward)
