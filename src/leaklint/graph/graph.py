"""The lineage graph: sets of rows, what made them, and what models did with them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from leaklint.graph.site import Fact, Guard, Site

if TYPE_CHECKING:
    from leaklint.interpreter.state.values import Estimator

Columns = frozenset[str]
"""The table columns from which a value derives. `@...` is a whole table, `#...` a position."""
NO_COLUMNS: Columns = frozenset()


def is_named(column: str | None) -> bool:
    return column is not None and not column.startswith(("?", "#", "@"))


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
    sampler: Estimator | None = None
    duplicates: bool = False
    """The drawn rows were stacked onto rows that already hold them."""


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
    splitter: Estimator | None = None
    search: Estimator | None = None
    stratified: bool | None = None
    """None where that is unknown or does not apply."""
    ordered: bool = False
    seed: Hashable = None
    held_share: float | None = None
    groups: Rows | None = None
    group_columns: Columns = NO_COLUMNS
    """The columns whose groups the division keeps together."""
    read: set[Hashable] = field(default_factory=set)
    """The sides that were used."""
    named: set[Hashable] = field(default_factory=set)
    """The sides that were given a name other than `_`."""
    learned: frozenset[ColumnInfluence] = frozenset()
    """What had been learned on the way to the divided features."""
    implied: bool = False
    """Made by slices, masks or separate tables, and shown to be a split by a fit and a score."""
    internal: bool = False
    """The folds are used inside one library call."""
    reports: bool = True
    """False for folds whose scores stay inside a model, as in `LassoCV`."""


class Rows:
    """A set of rows: an origin, a union of its parents, or what a cause made of its parent.

    With `guards`, the set is one of its parents: that whose guard holds.
    """

    __slots__ = ("ancestry", "cause", "fact", "guards", "id", "loaded", "parents", "paths")

    def __init__(
        self,
        number: int,
        parents: tuple[Rows, ...],
        cause: Step | Division | None,
        fact: Fact | None,
    ) -> None:
        self.id = number
        self.parents = parents
        self.cause = cause
        self.fact = fact
        """What is true of every row, such as lying on side 1 of a division."""
        self.guards: tuple[Guard, ...] = ()
        self.paths: list[Path] | None = None
        self.loaded = isinstance(cause, Division) or (
            cause is not None and cause.op is not Op.UNKNOWN
        )
        """Known to be a table's rows, where an origin could be any unknown value."""
        self.ancestry = 1 << number
        """A bit for this set and for each that it derives from."""
        for parent in parents:
            self.ancestry |= parent.ancestry
            self.loaded |= parent.loaded

    def derives_from(self, other: Rows) -> bool:
        return bool(self.ancestry >> other.id & 1)


class Path(NamedTuple):
    """One way from an origin to a set of rows, with the nodes on it that narrow the rows."""

    origin: Rows
    nodes: tuple[Rows, ...]
    guard: Guard


@dataclass(eq=False, slots=True)
class Learning:
    """Something computed from rows: a fitted transformer or a statistic."""

    site: Site
    name: str
    rows: Rows
    subject: str
    columns: Columns
    transformer: Estimator | None = None
    by_hand: bool = False
    supervised: bool = False
    relevance: bool = False
    """It ranks columns."""
    fills: bool = False
    extreme: bool = False
    computed: Site | None = None
    """For a statistic, where it was computed. `site` is then where it was applied."""
    by: Columns = NO_COLUMNS
    """For a statistic of groups, the columns that define them."""
    target: Rows | None = None
    """For a statistic, the rows to which it was applied."""
    onto: Columns = NO_COLUMNS
    """For a statistic, the columns of the value to which it was applied."""
    detector: bool = False
    """Its output flags rows, as an outlier detector's or a comparison's does."""


@dataclass(eq=False, slots=True)
class Fit:
    site: Site
    model: Estimator
    rows: Rows
    subject: str
    columns: Columns
    influences: frozenset[ColumnInfluence]
    labels: Columns
    previous: tuple[Fit, ...] = ()
    """Earlier fits whose weights the model still had."""
    imbalance: str = ""
    """The argument or step that shows the classes to be imbalanced."""
    models: tuple[Estimator, ...] = ()
    """The model, and every estimator inside it."""
    stopped_on: tuple[Rows, ...] = ()

    @property
    def samplers(self) -> list[Estimator]:
        return [model for model in self.models if model.entry.role == "sampler"]


@dataclass(eq=False, slots=True)
class Prediction:
    site: Site
    model: Estimator
    fits: tuple[Fit, ...]
    """The model's last fit, on each branch that may have led here."""
    rows: Rows
    subject: str
    columns: Columns
    influences: frozenset[ColumnInfluence]
    scores: list[Score] = field(default_factory=list)
    monitors: bool = False
    """Made by `fit` itself, on validation rows."""


@dataclass(eq=False, slots=True)
class Score:
    site: Site
    name: str
    prediction: Prediction
    traits: tuple[str, ...] = ()
    choices: frozenset[Choice] = frozenset()
    """Choices that went into the scored predictions."""


@dataclass(eq=False, slots=True)
class Choice:
    """The best of several scores was picked."""

    site: Site
    scores: tuple[Score, ...]
    is_kept: bool = False
    """The best score is itself what the code keeps."""


@dataclass(eq=False, slots=True)
class Augmentation:
    site: Site
    name: str


Influence = Learning | Prediction | Score | Choice | Augmentation
ColumnInfluence = tuple[Influence, str | None]
"""An influence on one named column of a value, or on all of it."""


def order(influence: Influence) -> tuple[int, int]:
    """Sorts them as they were made. Their sets have no order that holds from run to run."""
    computed = influence.computed if isinstance(influence, Learning) else None
    return influence.site.serial, (computed or influence.site).serial


class Placement(NamedTuple):
    """A sampler that was made a step of a pipeline, and the step that follows it."""

    site: Site
    sampler: Estimator
    pipeline: Estimator
    is_candidate: bool = False
    """It is one of a parameter grid's values."""


class GroupUse(NamedTuple):
    """A call that makes folds, and whether it was given groups."""

    site: Site
    splitter: Estimator | None
    given: bool | None
    """None where what is passed may or may not be groups."""


class Handling(NamedTuple):
    """Something that was done with resampled rows. A fix must leave it working."""

    rows: Rows
    name: str
    """The function or method, or `[]` for a subscript whose meaning depends on the table's type."""
    is_known: bool
    """It is a plot, a metric, a division or the user's own function."""


class Graph:
    def __init__(self, path: str) -> None:
        self.path = path
        self.nodes: list[Rows] = []
        self.divisions: list[Division] = []
        self.fits: list[Fit] = []
        self.predictions: list[Prediction] = []
        self.learnings: list[Learning] = []
        self.pipelines: list[Estimator] = []
        self.handling: list[Handling] = []
        self.choices: list[Choice] = []
        self.placements: list[Placement] = []
        self.group_uses: list[GroupUse] = []
        self.loose_metrics: list[tuple[str, ...]] = []
        """The traits of metric calls that could not be tied to a model."""
        self.joins: dict[Rows, Site] = {}
        """Where each union was stacked."""
        self.renamed: dict[str, Columns] = {}
        """For a column that was computed from one other column, that column."""
        self.ranges: set[Rows] = set()
        """Ranges of numbers, and a column's distinct values. They are no table's rows."""
        self.resampled = 0
        """A bit for each node that draws, adds or removes rows."""
        self.parts = 0
        """A bit for each node that is a part of a division."""
        self.activity = 0
        """Counts what could matter on a loop's next turn."""
        self._derived: dict[Hashable, Rows] = {}

    @property
    def size(self) -> int:
        """Grows whenever something happens that a rule could report."""
        return self.activity + len(self.choices) + len(self.placements) + len(self.group_uses)

    def _add(
        self,
        parents: tuple[Rows, ...],
        cause: Step | Division | None = None,
        fact: Fact | None = None,
    ) -> Rows:
        rows = Rows(len(self.nodes), parents, cause, fact)
        self.nodes.append(rows)
        return rows

    def origin(self, loaded: bool = False, key: Hashable = None) -> Rows:
        """New rows. Origins with the same key, such as a file's name, are one."""
        rows = self._derived.get(key) if key else None
        if rows is None:
            rows = self._add(())
            rows.loaded = loaded
            if key:
                self._derived[key] = rows
        return rows

    def derive(self, parent: Rows, cause: Step | Division, fact: Fact | None = None) -> Rows:
        key = (parent, cause, fact)
        rows = self._derived.get(key)
        if rows is None:
            rows = self._derived[key] = self._add((parent,), cause, fact)
            if isinstance(cause, Division):
                cause.parts.append(rows)
                self.parts |= 1 << rows.id
                if parent not in cause.inputs:
                    cause.inputs.append(parent)
            elif cause.op in (Op.OVERSAMPLE, Op.UNDERSAMPLE, Op.COPY, Op.DRAW):
                self.resampled |= 1 << rows.id
        return rows

    def part(self, parent: Rows, division: Division, side: int) -> Rows:
        return self.derive(parent, division, Fact(division.identity, side))

    def divide(self, division: Division) -> Division:
        division.identity = division.identity or division
        self.divisions.append(division)
        self.activity += 1
        return division

    def union(self, parts: tuple[Rows, ...]) -> Rows:
        parts = tuple(dict.fromkeys(parts))
        if len(parts) == 1:
            return parts[0]
        if parts not in self._derived:
            self._derived[parts] = self._add(parts)
        return self._derived[parts]

    def either(self, options: tuple[Rows, ...], guards: tuple[Guard, ...]) -> Rows:
        if all(option is options[0] for option in options):
            return options[0]
        key = (options, guards)
        if key not in self._derived:
            self._derived[key] = rows = self._add(options)
            rows.guards = guards
        return self._derived[key]

    def among(self, bits: int) -> Iterator[Rows]:
        """The nodes of a bit set, latest first."""
        while bits:
            number = bits.bit_length() - 1
            bits ^= 1 << number
            yield self.nodes[number]
