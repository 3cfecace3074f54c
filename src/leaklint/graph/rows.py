"""Sets of rows, and what made them: steps, divisions, and what those learned from other rows."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum
from operator import attrgetter
from typing import NamedTuple

from leaklint.graph.columns import NO_COLUMNS, NO_NAMES, Columns, Names
from leaklint.graph.components import Component
from leaklint.graph.influences import NO_INFLUENCES, Influence, Influences
from leaklint.graph.order import Order
from leaklint.graph.roles import PartRole
from leaklint.graph.site import Fact, Guard, Site


class Op(Enum):
    """How a step makes its rows from its parent's."""

    OVERSAMPLE = "oversample"
    UNDERSAMPLE = "undersample"
    COPY = "copy"
    DRAW = "draw"
    DEDUPE = "dedupe"
    TRIM = "trim"
    FILTER = "filter"
    SELECT = "select"
    SLICE = "slice"
    DROP = "drop"
    UNKNOWN = "unknown"


_RESAMPLES = (Op.OVERSAMPLE, Op.UNDERSAMPLE, Op.COPY, Op.DRAW)


@dataclass(eq=False, slots=True)
class Step:
    op: Op
    site: Site
    name: str
    """The sampler, function or method, as the user would name it."""
    subject: str = ""
    """The variable that held the rows."""
    identity: Hashable = None
    """Equal for steps that pick the same rows, as one mask does on `X` and on `y`."""
    columns: Columns = NO_COLUMNS
    """For a selection, the columns that it tests."""
    by_value: bool = False
    """A selection of the rows where `columns` has certain values, such as one class."""
    varies: bool = False
    """The selection depends on a loop's variable."""
    replace: bool = False
    fraction: object = None
    """For a draw, the share of rows that is taken, if the code gives one."""
    size_of: Rows | None = None
    """For a draw, the rows whose number is taken."""
    learned: tuple[Learning, ...] = ()
    dropped: Rows | None = None
    sampler: Component | None = None
    order: Order | None = None
    """The order of the rows on which the step works."""
    duplicates: bool = False
    """The drawn rows were stacked onto rows that already hold them."""
    alters: bool = False
    """Its copies may differ from their originals."""
    group_columns: Names = NO_NAMES
    """The columns whose groups it takes or leaves whole."""
    is_window: bool = False
    """It is one bound of a window or a batch that moves with a loop."""
    picks_extremes: bool = False
    """It takes the rows with the largest or the smallest values."""
    is_incidental: bool = False
    """A draw of a constant number of rows, which repeats rows only by default."""
    marks: str = ""
    """For copies that were saved as files, what is known of their names."""


class Kind(Enum):
    SPLIT = "split"
    FOLDS = "folds"


@dataclass(eq=False, slots=True)
class Division:
    """Rows divided into side 0, which is usually trained on, and one or more other sides."""

    kind: Kind
    site: Site
    name: str
    subject: str = ""
    identity: Hashable = None
    """Equal for divisions that give the same parts."""
    inputs: list[Rows] = field(default_factory=list)
    parts: list[Rows] = field(default_factory=list)
    labels: Columns = NO_COLUMNS
    has_plain_labels: bool = False
    """The labels are one column, not one-hot rows."""
    splitter: Component | None = None
    search: Component | None = None
    stratified: bool | None = None
    """None where that is unknown or does not apply."""
    ordered: bool = False
    """The parts follow one another in the rows' order, with the held-out part last."""
    order: Order | None = None
    """The order of the rows as they are cut: a shuffle, if the division itself makes one."""
    seed: Hashable = None
    held_share: float | None = None
    groups: Rows | None = None
    group_columns: Names = NO_NAMES
    """The columns whose groups the division keeps together."""
    read: set[Hashable] = field(default_factory=set)
    """The sides that were used."""
    is_overwritten: bool = False
    """A name that held a part was given to a part of another split."""
    is_handed_over: bool = False
    """A part was saved, returned, kept on an object or given to an unknown call."""
    open_reads: int = 0
    """How often side 1 was read, other than to make a value that has not been read yet."""
    named: set[Hashable] = field(default_factory=set)
    """The sides that were given a name other than `_`."""
    learned: Influences = NO_INFLUENCES
    """What had been learned on the way to the divided features."""
    implied: bool = False
    """Made by slices, masks or separate tables, and shown to be a split by a fit and a score."""
    internal: bool = False
    """The folds are used inside one library call."""
    reports: bool = True
    """False for folds whose scores stay inside a model, as in `LassoCV`."""


class Source(NamedTuple):
    """Where an origin was loaded."""

    site: Site
    name: str
    """The path as the code spells it, or `...` and its end, or else the function that loads."""
    read: Hashable = None
    """The `Read`, if the path is known."""


class Rows:
    """A set of rows: an origin, a union of its parents, or what a cause made of its parent.

    With `guards`, the set is one of its parents: that whose guard holds.
    """

    __slots__ = (
        "_ancestries",
        "cause",
        "fact",
        "guards",
        "is_divided",
        "is_made_up",
        "is_noise",
        "is_resampled",
        "known_ancestry",
        "loaded",
        "number",
        "oldest",
        "parents",
        "paths",
        "roles",
        "source",
        "stacked_at",
    )

    def __init__(
        self,
        number: int,
        parents: tuple[Rows, ...],
        cause: Step | Division | None,
        fact: Fact | None,
        ancestries: Ancestries,
    ) -> None:
        self.number = number
        """Greater than that of any ancestor."""
        self.parents = parents
        self.cause = cause
        self.fact = fact
        """What is true of every row, such as lying on side 1 of a division."""
        self.guards: tuple[Guard, ...] = ()
        self.paths: list[Path] | None = None
        self.stacked_at: Site | None = None
        """For a union of known tables, where they were stacked."""
        self.source: Source | None = None
        self.roles: frozenset[PartRole] = frozenset()
        """What the names of the variables that held these rows say they are for."""
        self.is_made_up = False
        """A range of numbers, or a column's distinct values. They are no table's rows."""
        self.is_noise = False
        """Random numbers."""
        self.is_divided = isinstance(cause, Division)
        """It, or an ancestor, is a part of a division."""
        self.is_resampled = self.resampling is not None
        """It, or an ancestor, was made by drawing, adding or removing rows."""
        self.loaded = self.is_divided or self.known_step is not None
        """Known to be a table's rows, where an origin could be any unknown value."""
        self.oldest = number
        """The number of its first origin."""
        for parent in parents:
            self.loaded |= parent.loaded
            self.is_divided |= parent.is_divided
            self.is_resampled |= parent.is_resampled
            self.oldest = min(self.oldest, parent.oldest)
        self._ancestries = ancestries
        self.known_ancestry: frozenset[Rows] | None = None

    @property
    def known_step(self) -> Step | None:
        """The step that made these rows, unless that is an unknown call."""
        cause = self.cause
        return cause if type(cause) is Step and cause.op is not Op.UNKNOWN else None

    @property
    def resampling(self) -> Step | None:
        """The step that made these rows, if it draws, adds or removes rows."""
        cause = self.cause
        return cause if type(cause) is Step and cause.op in _RESAMPLES else None

    @property
    def is_union(self) -> bool:
        return len(self.parents) > 1 and not self.guards

    @property
    def ancestry(self) -> frozenset[Rows]:
        """This set, and each that it derives from."""
        return self.known_ancestry or self._ancestries.work_out(self)

    @property
    def resampled_ancestry(self) -> frozenset[Rows]:
        return frozenset(n for n in (self.ancestry if self.is_resampled else ()) if n.resampling)

    def derives_from(self, other: Rows) -> bool:
        return other is self or (
            self.oldest <= other.oldest and other.number < self.number and other in self.ancestry
        )

    def shares_origin(self, other: Rows) -> bool:
        if self.oldest == other.oldest:
            return True
        if self.number < other.oldest or other.number < self.oldest:
            return False
        return not self.ancestry.isdisjoint(other.ancestry)


class Ancestries:
    """Works out ancestries when they are asked for, and keeps a bounded number of them. To keep
    them all would take memory that grows with the square of the graph."""

    MAX_KEPT = 500_000

    def __init__(self) -> None:
        self._holders: list[Rows] = []
        self._size = 0

    def work_out(self, rows: Rows) -> frozenset[Rows]:
        found, pending = {rows}, [*rows.parents]
        while pending:
            node = pending.pop()
            if node in found:
                continue
            if node.known_ancestry:
                found |= node.known_ancestry
            else:
                found.add(node)
                pending += node.parents
        if self._size > self.MAX_KEPT:
            self.forget()
        self._holders.append(rows)
        self._size += len(found)
        rows.known_ancestry = frozenset(found)
        return rows.known_ancestry

    def forget(self) -> None:
        for rows in self._holders:
            rows.known_ancestry = None
        self._holders, self._size = [], 0


def latest_first(nodes: Iterable[Rows]) -> list[Rows]:
    return sorted(nodes, key=attrgetter("number"), reverse=True)


def steps_among(nodes: Iterable[Rows]) -> list[tuple[Rows, Step]]:
    """The nodes that known steps made, latest first, each with its step."""
    return [(node, step) for node in latest_first(nodes) if (step := node.known_step)]


class Path(NamedTuple):
    """One way from an origin to a set of rows, with the nodes on it that narrow the rows."""

    origin: Rows
    nodes: tuple[Rows, ...]
    guard: Guard


@dataclass(eq=False, slots=True)
class Learning(Influence):
    """Something computed from rows: a fitted transformer or a statistic."""

    name: str
    rows: Rows
    subject: str
    columns: Names
    transformer: Component | None = None
    by_hand: bool = False
    supervised: bool = False
    against: Columns = NO_COLUMNS
    """For a supervised one, what it was given as the label, if that is known."""
    relevance: bool = False
    """It ranks columns."""
    compares: bool = False
    """It measures how alike columns are, as a correlation does."""
    mixes: bool = False
    """Each column of its output draws on all those that it `read`."""
    read: Columns = NO_COLUMNS
    fills: bool = False
    extreme: bool = False
    computed: Site | None = None
    """For a statistic, where it was computed. `site` is then where it was applied."""
    by: Names = NO_NAMES
    """For a statistic of groups, the columns that define them. For one of a pair, the pair."""
    target: Rows | None = None
    """For a statistic, the rows to which it was applied."""
    onto: Names = NO_NAMES
    """For a statistic, the columns of the value to which it was applied."""
    detector: bool = False
    """Its output flags rows, as an outlier detector's or a comparison's does."""

    @property
    def rank(self) -> tuple[int, ...]:
        return self.site.serial, (self.computed or self.site).serial, self.serial
