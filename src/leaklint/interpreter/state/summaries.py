"""What is remembered of long calls."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from leaklint.interpreter.state.values import Deferred, Function, Library, Module, Value

Read = tuple[int, str]
"""A namespace's `id`, and a name in it."""
Reads = dict[Read, dict[str, Value]]
Recipe = Callable[[list[Value]], Value]
"""Makes a call's result from the objects among its arguments."""
_FIXED = (Function, Library, Module, Deferred)
"""Globals that are taken never to be bound again."""


class Summary(NamedTuple):
    result: Recipe
    reads: Reads
    """The globals that the call read or bound, each with its namespace."""
    likenesses: list[Hashable]
    """What those were like."""
    is_exact: bool


class Summaries:
    def __init__(self) -> None:
        self.is_on = True
        self.long: set[Hashable] = set()
        """The functions of which some call was long."""
        self.known: dict[Hashable, deque[Summary]] = {}
        """By function, and by what its arguments were like."""
        self.rough_while: int | None = None
        """Rough summaries may be used while the graph has this many evaluations."""
        self.rough_uses = 0
        self._reads: Reads | None = None
        """Those of the innermost call that is being summarised."""

    def note_read(self, names: dict[str, Value], name: str) -> None:
        if self._reads is not None and not isinstance(names.get(name), _FIXED):
            self._reads[id(names), name] = names

    def note_reads(self, reads: Reads) -> None:
        if self._reads is not None:
            self._reads |= reads

    @contextmanager
    def recording(self) -> Iterator[Reads]:
        outer, reads = self._reads, Reads()
        self._reads = reads
        try:
            yield reads
        finally:
            self._reads = outer
            self.note_reads(reads)
