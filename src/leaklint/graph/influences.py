"""Influences: what has been computed from rows, and travels on with the values that it shaped."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from leaklint.graph.columns import Name
from leaklint.graph.site import Site, next_serial


@dataclass(eq=False, slots=True)
class Influence:
    site: Site
    serial: int = field(default_factory=next_serial, init=False)

    @property
    def rank(self) -> tuple[int, ...]:
        """Sorts influences as they were made."""
        return self.site.serial, self.site.serial, self.serial


ColumnInfluence = tuple[Influence, Name | None]
"""An influence on one column of a value, or on all of it."""
Influences = frozenset[ColumnInfluence]
"""Its order differs from run to run. Whatever reaches the output reads it through `in_order`."""
NO_INFLUENCES: Influences = frozenset()

I = TypeVar("I", bound=Influence)  # noqa: E741


def in_order(influences: Iterable[ColumnInfluence], kind: type[I]) -> list[I]:
    """The influences of one kind, each once, in the order in which they were made."""
    found = {influence for influence, _ in influences if isinstance(influence, kind)}
    return sorted(found, key=lambda influence: influence.rank)
