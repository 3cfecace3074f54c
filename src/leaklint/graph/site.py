"""Where something happened, and under which branch conditions."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import libcst as cst

    from leaklint.findings import Label
    from leaklint.graph.files import Place
    from leaklint.sources.program import Statement


_FALSE: tuple[Hashable, ...] = (("const", 0), ("const", ""))
"""The keys of constants that are false."""


class Fact(NamedTuple):
    """`subject == value`, or its negation. Branch conditions and row selections are both facts.

    Without a value, it says that the subject is true.
    """

    subject: Hashable
    value: Hashable = None
    holds: bool = True

    def negated(self) -> Fact:
        return Fact(self.subject, self.value, not self.holds)

    def contradicts(self, other: Fact) -> bool:
        if self.subject != other.subject:
            return False
        if self.value == other.value:
            return self.holds != other.holds
        if self.value is None or other.value is None:  # `if mode:` allows `mode == "final"`
            return self.holds and other.holds and (self.value or other.value) in _FALSE
        return self.holds and other.holds


Guard = tuple[Fact, ...]
next_serial = count().__next__
"""Numbers things in the order in which they happen."""


def compatible(one: Guard, other: Guard) -> bool:
    """Whether one run of the program can meet both sets of conditions."""
    if not one or not other or one is other:
        return True
    subjects = {fact.subject for fact in one}
    return not any(
        fact.contradicts(mine) for fact in other if fact.subject in subjects for mine in one
    )


class Site:
    """One evaluation of a node."""

    __slots__ = ("caller", "guard", "loops", "node", "serial", "statement", "statement_node")

    def __init__(
        self,
        statement: Statement,
        statement_node: cst.CSTNode,
        node: cst.CSTNode,
        caller: Site | None,
        guard: Guard,
        loops: tuple[object, ...],
    ) -> None:
        self.serial = next_serial()
        """Grows in the order of execution."""
        self.statement = statement
        self.statement_node = statement_node
        """The simple statement, or the header of the compound one, that holds the node."""
        self.node = node
        self.caller = caller
        self.guard = guard
        self.loops = loops
        """What each enclosing loop runs over, outermost first."""

    @property
    def place(self) -> Hashable:
        """The same for every evaluation of one statement."""
        return self.statement, self.statement_node

    @property
    def path(self) -> str:
        return self.statement.unit.path

    def bounds(self, node: cst.CSTNode) -> tuple[int, int]:
        """Where a node of this site's statement starts and ends in its cell."""
        return self.statement.bounds(node, self.statement_node)

    def source(self, node: cst.CSTNode) -> str:
        start, end = self.bounds(node)
        return self.statement.unit.text[start:end]

    def stack(self) -> Iterator[Site]:
        site: Site | None = self
        while site:
            yield site
            site = site.caller

    def entrances(self) -> list[Site]:
        """This site, and in each file that leads to it, the call, import or read that does."""
        innermost: dict[str, Site] = {}
        for site in self.stack():
            innermost.setdefault(site.path, site)
        return list(innermost.values())

    def route(self, path: str) -> Hashable:
        """Tells apart the ways in which the file at `path` leads to this statement."""
        if self.path == path:
            return self.place
        return tuple([site.place for site in self.entrances()])

    def within(self, path: str) -> Site:
        """This site if it is in the file, or else the call in that file that leads to it."""
        return next((site for site in self.stack() if site.path == path), self)

    def is_in_loops_of(self, other: Site) -> bool:
        """Whether each loop around the other site is around this one too."""
        return self.loops[: len(other.loops)] == other.loops

    def can_meet(self, other: Site) -> bool:
        return compatible(self.guard, other.guard)

    def label(self, text: str) -> Label:
        return self.statement.unit.label(*self.bounds(self.node), text)


def place_of(statement: Statement) -> Place:
    """The same in every program that runs the statement."""
    unit = statement.unit
    return _real_path(unit.path, os.getcwd()), unit.number, statement.piece.start


@lru_cache(maxsize=1024)
def _real_path(path: str, working_folder: str) -> str:
    return os.path.realpath(path)
