"""Text that is taken from a cell, and knows where each of its characters was written."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple


class Excerpt(NamedTuple):
    text: str
    offsets: Sequence[int]
    """The offset in the cell of each character, and of the end. A `range` if there is no gap."""

    def part(self, start: int, end: int) -> "Excerpt":
        return Excerpt(self.text[start:end], self.offsets[start : end + 1])

    def cut_at(self, starts: Iterable[int]) -> list["Excerpt"]:
        return [self.part(*each) for each in pairwise(sorted({0, *starts, len(self.text)}))]

    def without(self, spans: Iterable[tuple[int, int]]) -> "Excerpt":
        bounds = [0, *(bound for span in spans for bound in span), len(self.text)]
        return joined([self.part(*kept) for kept in zip(bounds[::2], bounds[1::2], strict=True)])

    def is_as_written(self, cell: str, start: int, end: int) -> bool:
        """Whether a stretch of this text stands so in the cell, from the start of its line."""
        start = self.text.rfind("\n", 0, start) + 1
        first, last = self.offsets[start], self.offsets[end]
        return last - first == end - start and (first == 0 or cell[first - 1] == "\n")

    def holds_as_written(self, cell: str, start: int, end: int) -> bool:
        """The same for a stretch of the cell, which may lie outside this text."""
        first = bisect_left(self.offsets, start)
        last = first + end - start
        return (
            last <= len(self.text)
            and self.offsets[first] == start
            and self.is_as_written(cell, first, last)
        )


def whole(text: str) -> Excerpt:
    return Excerpt(text, range(len(text) + 1))


def joined(parts: Sequence[Excerpt]) -> Excerpt:
    text = "".join(part.text for part in parts)
    first, last = parts[0].offsets[0], parts[-1].offsets[-1]
    if last - first == len(text):
        return Excerpt(text, range(first, last + 1))
    offsets = array("i")
    for part in parts:
        offsets.extend(part.offsets[:-1])
    offsets.append(last)
    return Excerpt(text, offsets)
