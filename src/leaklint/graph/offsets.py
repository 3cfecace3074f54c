"""Which rows of a source column a value reads, counted from its own row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from math import inf
from typing import NamedTuple


class Distance(NamedTuple):
    """A number of rows, negative toward earlier ones: a constant plus unknown amounts."""

    rows: float = 0
    unknown: frozenset[tuple[Hashable, int]] = frozenset()
    """Each unknown amount's key and its factor. `shift(-n)` reads one `n` ahead."""

    def plus(self, other: Distance, factor: int = 1) -> Distance:
        amounts = Counter(dict(self.unknown))
        amounts.update({key: times * factor for key, times in other.unknown})
        unknown = frozenset(pair for pair in amounts.items() if pair[1])
        return Distance(self.rows + other.rows * factor, unknown)

    def negated(self) -> Distance:
        return Distance().plus(self, -1)

    @property
    def is_ahead(self) -> bool:
        """An unknown amount is taken to be positive, and larger than a constant."""
        return all(times > 0 for _, times in self.unknown) if self.unknown else self.rows > 0


class Offsets(NamedTuple):
    """The first and last rows that are read. `rolling(3)` reads from -2 to 0."""

    first: Distance = Distance()
    last: Distance = Distance()

    def plus(self, other: Offsets) -> Offsets:
        return Offsets(self.first.plus(other.first), self.last.plus(other.last))

    def reversed(self) -> Offsets:
        return Offsets(self.last.negated(), self.first.negated())


OWN_ROW = Offsets()
ALL_EARLIER_ROWS = Offsets(Distance(-inf))
