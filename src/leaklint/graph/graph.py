"""The lineage graph: sets of rows, what made them, and what models did with them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

from leaklint.catalog.entry import Entry
from leaklint.graph.components import Component
from leaklint.graph.events import Choice, Crossing, Fit, GroupUse, Handling, Placement, Prediction
from leaklint.graph.files import Read, Write
from leaklint.graph.gaps import Gap
from leaklint.graph.influences import Influences
from leaklint.graph.rows import Ancestries, Division, Learning, Rows, Step
from leaklint.graph.site import Fact, Guard, Site, next_serial


class Checkpoint(NamedTuple):
    """How far a graph had grown."""

    serial: int
    rows: int
    lengths: list[int]
    derived: int


def truncate(table: dict[Any, Any], length: int) -> None:
    """Remove the entries that were added last."""
    while len(table) > length:
        table.popitem()


class Graph:
    """The events of one program. A set of rows is in the graph only as long as it leads to one."""

    def __init__(self, path: str, is_apart: bool = False) -> None:
        self.path = path
        self.is_apart = is_apart
        """It holds one uncalled function's events, and was split off from the program's graph."""
        self.divisions: list[Division] = []
        self.fits: list[Fit] = []
        self.predictions: list[Prediction] = []
        self.learnings: list[Learning] = []
        self.resampled: list[Rows] = []
        """The sets that were made by drawing, adding or removing rows."""
        self.handling: list[Handling] = []
        self.choices: list[Choice] = []
        self.pipelines: list[Component] = []
        self.placements: list[Placement] = []
        self.group_uses: list[GroupUse] = []
        self.loose_metrics: set[Entry] = set()
        """The metrics of calls that could not be tied to a model."""
        self.loose_scores: list[tuple[Site, Entry, tuple[Rows, ...]]] = []
        """Those calls, with the rows of their arguments."""
        self.declared_calls: set[str] = set()
        """The names that the settings declare and the program calls."""
        self.gaps: dict[Hashable, Gap] = {}
        """One for each statement, reason and detail."""
        self.reads: dict[Read, None] = {}
        self.writes: list[Write] = []
        self.crossings: list[Crossing] = []
        self.saved: list[tuple[Rows, Site, Influences]] = []
        """The tables that were written to files."""
        self.named: list[Rows] = []
        """The rows that have been given a name with a role."""
        self.submits = False
        """The program hands in a submission, so its real test lies elsewhere."""
        self.has_had_events = False
        """Something that was split off divides or fits rows."""
        self.file_uses = 0
        self.outcomes = 0
        """How often predictions were scored or compared, or something was saved for others."""
        self.count = 0
        """How many sets of rows have been made."""
        self.first = 0
        """For a graph that was split off, how many had been made before its own."""
        self.activity = 0
        """Counts what could matter on a loop's next turn."""
        self.of_values: set[Rows | Step | Division] = set()
        """The distinct values of columns, such as IDs, and what selects among them."""
        self._derived: dict[Hashable, Rows] = {}
        self._ancestries = Ancestries()

    @property
    def size(self) -> int:
        """Grows whenever something happens that a rule could report."""
        return self.activity + len(self.choices) + len(self.placements) + len(self.group_uses)

    @property
    def events(self) -> int:
        """Grows with all that a rule or a fix may ask about even if no rows come of it."""
        uses = len(self.fits) + len(self.predictions) + len(self.learnings) + len(self.handling)
        return uses + self.file_uses + self.evaluations

    @property
    def uses(self) -> int:
        """Grows when rows are divided, fitted on or predicted."""
        return len(self.fits) + len(self.predictions) + len(self.learnings) + len(self.divisions)

    @property
    def evaluations(self) -> int:
        """Every finding about rows starts from one of these events."""
        return len(self.divisions) + self.outcomes + self.size - self.activity

    @property
    def divides_or_fits(self) -> bool:
        return bool(self.divisions or self.fits or self.has_had_events)

    @property
    def _events_on_rows(self) -> list[list[Any]]:
        return [
            self.divisions,
            self.fits,
            self.predictions,
            self.learnings,
            self.resampled,
            self.handling,
            self.choices,
            self.loose_scores,
            self.saved,
            self.named,
        ]

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(
            next_serial(), self.count, [*map(len, self._events_on_rows)], len(self._derived)
        )

    def split_off(self, since: Checkpoint) -> Graph | None:
        """Move the later events to a graph of their own, unless they touch earlier rows or fits."""
        later = Graph(self.path, is_apart=True)
        for mine, its, length in zip(
            self._events_on_rows, later._events_on_rows, since.lengths, strict=True
        ):
            its += mine[length:]
        if not later._stands_alone(since):
            return None
        for mine, length in zip(self._events_on_rows, since.lengths, strict=True):
            del mine[length:]
        truncate(self._derived, since.derived)
        later.loose_metrics, later._ancestries = self.loose_metrics, self._ancestries
        later.of_values, later.submits = self.of_values, self.submits
        later.count, later.first = self.count, since.rows
        self._ancestries.forget()
        self.has_had_events |= later.divides_or_fits
        return later

    def _stands_alone(self, since: Checkpoint) -> bool:
        uses: list[Fit | Prediction | Learning] = [*self.fits, *self.predictions, *self.learnings]
        rows = [*self.resampled, *(use.rows for use in uses)]
        rows += (part for division in self.divisions for part in division.parts)
        sites = [fit.site for prediction in self.predictions for fit in prediction.fits]
        sites += (earlier.site for fit in self.fits for earlier in fit.previous)
        sites += (score.prediction.site for choice in self.choices for score in choice.scores)
        return (
            all(each.oldest > since.rows for each in rows)
            and all(use.rows.oldest > since.rows for use in self.handling)
            and all(site.serial > since.serial for site in sites)
        )

    def _add(
        self,
        parents: tuple[Rows, ...],
        cause: Step | Division | None = None,
        fact: Fact | None = None,
    ) -> Rows:
        self.count += 1
        return Rows(self.count, parents, cause, fact, self._ancestries)

    def origin(self, loaded: bool = False, key: Hashable = None) -> Rows:
        """New rows. Origins with the same key, such as a file's name, are one."""
        rows = self._derived.get(key) if key else None
        if rows is None:
            rows = self._add(())
            rows.loaded = loaded
            if key:
                self._derived[key] = rows
            if isinstance(key, tuple) and key[0] == "distinct":
                self.of_values.add(rows)
        return rows

    def derive(self, parent: Rows, cause: Step | Division, fact: Fact | None = None) -> Rows:
        key = (parent, cause, fact)
        rows = self._derived.get(key)
        if rows is None:
            rows = self._derived[key] = self._add((parent,), cause, fact)
            if parent in self.of_values:
                self.of_values.update((rows, cause))
            if isinstance(cause, Division):
                cause.parts.append(rows)
                if parent not in cause.inputs:
                    cause.inputs.append(parent)
            elif rows.resampling:
                self.resampled.append(rows)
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
