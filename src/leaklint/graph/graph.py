"""The lineage graph: sets of rows, what made them, and what models did with them."""

from __future__ import annotations

from collections.abc import Hashable

from leaklint.catalog.entry import Entry
from leaklint.graph.components import Component
from leaklint.graph.events import Choice, Fit, GroupUse, Handling, Placement, Prediction
from leaklint.graph.gaps import Gap
from leaklint.graph.rows import Ancestries, Division, Learning, Rows, Step
from leaklint.graph.site import Fact, Guard


class Graph:
    """The events of one program. A set of rows is in the graph only as long as it leads to one."""

    def __init__(self, path: str) -> None:
        self.path = path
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
        self.gaps: dict[Hashable, Gap] = {}
        """One for each statement, reason and detail."""
        self.count = 0
        """How many sets of rows have been made."""
        self.activity = 0
        """Counts what could matter on a loop's next turn."""
        self._derived: dict[Hashable, Rows] = {}
        self._ancestries = Ancestries()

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
        return rows

    def derive(self, parent: Rows, cause: Step | Division, fact: Fact | None = None) -> Rows:
        key = (parent, cause, fact)
        rows = self._derived.get(key)
        if rows is None:
            rows = self._derived[key] = self._add((parent,), cause, fact)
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
