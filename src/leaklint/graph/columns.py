"""Column lineage: what each column of a value is computed from, and by which statement."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from leaklint.graph.closure import closure
from leaklint.graph.offsets import OWN_ROW, Offsets
from leaklint.graph.site import Site

MAX_SOURCES = 32


class Unnamed(NamedTuple):
    """One or more columns for which the code gives no name."""

    kind: Literal["table", "position", "range", "unknown"]
    key: Hashable = None
    """The table's number, the position, the two bounds, or the key of the unknown name."""


Name = str | Unnamed
Names = frozenset[Name]
NO_NAMES: Names = frozenset()
UNKNOWN_NAME = Unnamed("unknown")
PREDICTIONS = Unnamed("table", "predictions")


def is_named(name: Name | None) -> bool:
    return type(name) is str


def has_unnamed(names: Names, *kinds: str) -> bool:
    return any(type(name) is Unnamed and name.kind in kinds for name in names)


class Loaded(NamedTuple):
    """A column as it came from a file or an unknown call."""

    table: Unnamed
    name: Name | None
    """None in `Columns.rest`, where each column reads the one of its own name."""


@dataclass(eq=False, slots=True)
class Written:
    """A column as one statement left it: `df["ratio"] = df.a / df.b`."""

    name: Name
    sources: Sources
    site: Site


class Source(NamedTuple):
    column: Loaded | Written
    offsets: Offsets = OWN_ROW


Sources = tuple[Source, ...]
_TOO_MANY = Source(Loaded(UNKNOWN_NAME, UNKNOWN_NAME))


def _joined(one: Sources, other: Sources) -> Sources:
    if one is other or not (one and other):
        return one or other
    both = tuple(dict.fromkeys(one + other))
    return both if len(both) <= MAX_SOURCES else (*both[: MAX_SOURCES - 1], _TOO_MANY)


def _read_through(sources: Iterable[Source]) -> Iterable[Loaded | Written]:
    """Their columns, and all those from which these were computed."""
    return closure(
        (source.column for source in sources),
        lambda each: (s.column for s in each.sources) if isinstance(each, Written) else (),
    )


def _narrowed(rest: Sources, name: Name | None) -> Sources:
    """What the column of this name reads, or without a name, what all columns read together."""
    return tuple(
        [
            Source(Loaded(column.table, column.table if name is None else name), offsets)
            if isinstance(column, Loaded) and column.name is None
            else Source(column, offsets)
            for column, offsets in rest
        ]
    )


@dataclass(eq=False, slots=True)
class Columns:
    """The columns of one value. It is never changed, so values and events may share it."""

    names: Names
    """The names by which the code picked the value. Those of a whole table are that table."""
    known: Mapping[Name, Sources]
    """What each column reads that the code has picked or written."""
    rest: Sources = ()
    """What every other column reads. It is empty if there is no other."""
    dropped: Names = NO_NAMES
    is_resolved: bool = True
    """False after an unknown call or name, which may have dropped or changed any column."""
    listed: tuple[str, ...] = ()
    """All the columns from left to right, where the code picked them by a list of names."""

    @staticmethod
    def of_table(table: Unnamed) -> Columns:
        return Columns(frozenset((table,)), {}, (Source(Loaded(table, None)),))

    @staticmethod
    def only_named(names: Names) -> Columns:
        return Columns(names, {}, is_resolved=False)

    def __bool__(self) -> bool:
        return bool(self.names)

    @property
    def sources(self) -> Sources:
        """What all the columns read together."""
        found = _narrowed(self.rest, None)
        for sources in self.known.values():
            found = _joined(found, sources)
        return found

    def sources_of(self, name: Name) -> Sources:
        if name in self.known:
            return self.known[name]
        return _narrowed(self.rest, name) if self.rest else self.sources

    @property
    def with_originals(self) -> Names:
        """Its names, and those of the columns of which it is a plain copy or transform."""
        names = set(self.names)
        for name in self.names & self.known.keys():
            sources = self.known[name]
            while len(sources) == 1 and sources[0].offsets == OWN_ROW:
                column = sources[0].column
                names.add(column.name or name)
                sources = column.sources if isinstance(column, Written) else ()
        return frozenset(names)

    @property
    def named_inputs(self) -> Names:
        """The named columns from which it is computed, through any number of statements."""
        columns = _read_through(each for name in self.names for each in self.known.get(name, ()))
        return frozenset(column.name for column in columns if isinstance(column.name, str))

    @property
    def tables(self) -> frozenset[Unnamed]:
        """The loaded tables from which it is computed."""
        columns = _read_through(self.sources)
        return frozenset(column.table for column in columns if isinstance(column, Loaded))

    def holds(self, name: Name) -> bool:
        """Whether it is known to have the column, given that its table had."""
        return self.is_resolved and bool(self._held(name))

    def called(self, names: Names) -> Columns:
        return Columns(names, self.known, self.rest, self.dropped, self.is_resolved, self.listed)

    def unresolved(self) -> Columns:
        return (
            Columns(self.names, self.known, self.rest, self.dropped, False)
            if self.is_resolved
            else self
        )

    def picked(self, names: Names, listed: tuple[str, ...] = ()) -> Columns:
        """`table[names]`."""
        is_resolved = not has_unnamed(names, "unknown") and bool(
            self.rest or names <= self.known.keys()
        )
        known = {name: self.sources_of(name) for name in listed or names}
        return Columns(names, known, is_resolved=self.is_resolved and is_resolved, listed=listed)

    def among(self, names: Names) -> Columns:
        """Those of the names that it is known to have picked or written."""
        return Columns(names, {name: self.known[name] for name in names & self.known.keys()})

    def without(self, names: Names) -> Columns:
        """`table.drop(columns=names)`."""
        return Columns(
            (self.names - names) or self.names,
            {name: sources for name, sources in self.known.items() if name not in names},
            self.rest,
            self.dropped | names,
            self.is_resolved and not has_unnamed(names, "unknown"),
        )

    def with_written(
        self, names: Names, value: Columns | None, site: Site, partly: bool
    ) -> Columns:
        """`table[names] = value`. With `partly`, some rows keep what they held."""
        known = dict(self.known)
        for name in names:
            sources = (
                () if value is None else value.sources if len(names) == 1 else value._read_by(name)
            )
            if partly:
                sources = _joined(self.sources_of(name), sources)
            known[name] = (Source(Written(name, sources, site)),)
        is_resolved = self.is_resolved and not has_unnamed(names, "unknown")
        return Columns(self.names, known, self.rest, self.dropped - names, is_resolved)

    def renamed(self, new_names: Mapping[str, str]) -> Columns:
        known = {name: sources for name, sources in self.known.items() if name not in new_names}
        there = (
            old for old in new_names if old in self.known or (self.rest and old not in self.dropped)
        )
        known |= {new_names[old]: self.sources_of(old) for old in there}
        dropped = (self.dropped | new_names.keys()) - known.keys()
        return Columns(self.names, known, self.rest, dropped, self.is_resolved)

    def moved(self, by: Offsets) -> Columns:
        """Each row reads other rows, as after `shift` or `rolling`."""

        def move(sources: Sources) -> Sources:
            return tuple([Source(column, offsets.plus(by)) for column, offsets in sources])

        known = {name: move(sources) for name, sources in self.known.items()}
        rest = move(self.rest)
        return Columns(self.names, known, rest, self.dropped, self.is_resolved, self.listed)

    def as_one(self) -> Columns:
        """One column that reads them all: `table.sum(axis=1)`."""
        return Columns(self.names, {UNKNOWN_NAME: self.sources}, is_resolved=self.is_resolved)

    def _read_by(self, name: Name | None) -> Sources:
        """What a column of another value reads of this one, when the two are combined."""
        if len(self.known) == 1 and not self.rest:
            return self.sources
        return (self.rest or self.sources) if name is None else self.sources_of(name)

    def combined_with(self, other: Columns) -> Columns:
        """Element by element: `a + b`."""
        return Columns(
            self.names | other.names,
            {name: _joined(own, other._read_by(name)) for name, own in self.known.items()},
            _joined(self.rest, other._read_by(None)) if self.rest else (),
            self.dropped,
            self.is_resolved and other.is_resolved,
        )

    def joined_with(self, other: Columns) -> Columns:
        """Every column that either has: side by side, stacked, or after two branches."""
        if other is self:
            return self
        known = self.known
        if known != other.known:
            known = {
                name: _joined(self._held(name), other._held(name))
                for name in {**known, **other.known}
            }
        lacking = frozenset(
            n for n in self.dropped | other.dropped if not (self._held(n) or other._held(n))
        )
        return Columns(
            self.names | other.names,
            known,
            _joined(self.rest, other.rest),
            lacking,
            self.is_resolved and other.is_resolved,
        )

    def _held(self, name: Name) -> Sources:
        if name in self.known:
            return self.known[name]
        return () if name in self.dropped else _narrowed(self.rest, name)


NO_COLUMNS = Columns(NO_NAMES, {})
