"""Which steps change the rows, in what way, and which divisions and scores they reach."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from leaklint.graph import overlap
from leaklint.graph.columns import NO_NAMES, Names, Written, has_unnamed, is_named
from leaklint.graph.events import Prediction
from leaklint.graph.roles import name_words
from leaklint.graph.rows import Division, Op, Rows, Step, steps_among
from leaklint.queries.lineage import Lineage

MAX_CLIMB = 50
SMALL_SHARE = 0.1
"""A draw with replacement of at most this share of all rows is a subsample: few rows repeat."""
_COUNTS = ("value_counts", "Counter", "bincount", "count", "size", "len")
_SHRINKS = re.compile(
    r"\b(?:major|\w*majority|(?:under|down)(?:sam\w*)?|normals?"
    r"|non ?fraud\w*|legit(?:imate)?|genuine)\b"
)
_GROWS = re.compile(r"\b(?:minor|\w*minority|(?:over|up)(?:sam\w*)?)\b")


class Effect(Enum):
    ADDS = "adds"
    REMOVES_BY_CLASS = "removes by class"
    DEDUPLICATES = "de-duplicates"
    TRIMS = "trims"
    OTHER = "other"


class RowChange(NamedTuple):
    """A step whose rows are divided afterwards."""

    step: Step
    node: Rows
    effect: Effect
    divisions: list[Division]


class HeldOutChange(NamedTuple):
    """A step that resamples rows which a division had held out."""

    step: Step
    division: Division
    prediction: Prediction


def _reads_many_of(column: Written, names: Names) -> bool:
    """Names that the code computes are taken to be many, and the same ones."""
    read = frozenset(each.column.name for each in column.sources if each.column.name)
    return len(read & names) > 1 or (has_unnamed(read, "unknown") and has_unnamed(names, "unknown"))


def _is_undone(copies: Rows, divided: Rows) -> bool:
    """Whether they are exact copies, and duplicates are removed before the rows are divided."""
    step = copies.resampling
    return (step is not None and step.op is not Op.OVERSAMPLE and not step.alters) and any(
        later.op is Op.DEDUPE and node.derives_from(copies)
        for node, later in steps_among(divided.ancestry - copies.ancestry)
    )


class RowChanges:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._graph = lineage.graph
        self.held_out = list(self._held_out())
        self.before = list(self._before())

    def _before(self) -> Iterator[RowChange]:
        reached: dict[Step, RowChange] = {}
        never_fitted = {change.step for change in self.held_out}
        for division in self._lineage.divisions:
            labels = self._labels(division)
            for rows in division.inputs:
                for node, cause in steps_among(rows.ancestry):
                    step, effect = self._effect(node, cause, rows, labels)
                    if step in never_fitted or not step.site.can_meet(division.site):
                        continue
                    if division in self._lineage.sides_of(node):
                        continue  # a part was resampled, and is picked out again by its index
                    if effect is Effect.ADDS and (
                        self._keeps_copies_together(node, division, labels)
                        or _is_undone(node, rows)
                        or self._is_melt(step, division)
                    ):
                        continue
                    if not division.reports and effect not in (
                        Effect.ADDS,
                        Effect.REMOVES_BY_CLASS,
                    ):
                        continue
                    change = reached.get(step)
                    if change is None or (
                        change.effect is Effect.OTHER and effect is not Effect.OTHER
                    ):
                        change = reached[step] = RowChange(step, node, effect, [])
                    if division not in change.divisions[-1:]:
                        change.divisions.append(division)
        # One mask on `X` and on `y`, or one sampler in each turn of a loop, is one cause.
        seen: set[object] = set()
        features = {
            c.divisions[0]
            for c in reached.values()
            if c.effect is Effect.ADDS and not self._copies_labels(c)
        }
        for change in sorted(
            reached.values(), key=lambda c: (c.divisions[0].site.serial, c.step.site.serial)
        ):
            step = change.step
            causes = {
                (step.site.route(self._graph.path), change.effect),
                (step.identity, step.learned, change.effect),
            }
            if not causes & seen and not (
                change.divisions[0] in features and self._copies_labels(change)
            ):
                yield change
            seen |= causes

    def _keeps_copies_together(self, node: Rows, division: Division, labels: Names) -> bool:
        if division.splitter and division.splitter.has("given"):
            return any(other.is_union for other in division.inputs[0].ancestry - node.ancestry)
        if node.resampling is None or node.resampling.op is Op.OVERSAMPLE:
            return False
        if division.implied:
            return bool(division.group_columns)
        # Group folds hold each row with its copies. Only copies of one class then do harm.
        follow = division.splitter and division.splitter.has("groups") and division.groups
        return bool(
            follow
            and follow.derives_from(node)
            and node.resampling.op is Op.COPY
            and not any(self._is_class(above, labels) for above in node.ancestry)
            and not any(step.op is Op.DRAW for _, step in steps_among(node.ancestry))
        )

    def _is_melt(self, step: Step, division: Division) -> bool:
        """Whether only the keys are repeated, to line up with labels from many other columns."""
        if step.op is not Op.COPY or not step.columns.dropped:
            return False
        return any(
            isinstance(label := source.column, Written)
            and label.site.serial > step.site.serial
            and _reads_many_of(label, step.columns.dropped)
            for columns in self._lineage.label_columns(division)
            for source in columns.sources
        )

    def _copies_labels(self, change: RowChange) -> bool:
        """Whether the step only keeps the labels in line with copies of the features."""
        step = change.step
        return (
            step.op is Op.COPY
            and bool(step.columns)
            and step.columns.names <= self._labels(change.divisions[0])
        )

    def _held_out(self) -> Iterator[HeldOutChange]:
        fitted: set[Rows] = set()
        for fit in self._graph.fits:
            if fit.rows not in fitted:
                fitted |= fit.rows.ancestry
        for prediction in self._graph.predictions:
            rows = prediction.rows
            if not (unfitted := steps_among(rows.ancestry - fitted)):
                continue
            for division in self._lineage.held_out_by(prediction) or self._lineage.set_aside_by(
                rows
            ):
                labels = self._labels(division)
                for node, cause in unfitted:
                    if division not in self._lineage.sides_of(node.parents[0]):
                        continue
                    step, effect = self._effect(node, cause, rows, labels)
                    if self._resamples(node, step, effect, labels, bool(prediction.scores)):
                        yield HeldOutChange(step, division, prediction)

    def _resamples(
        self, node: Rows, step: Step, effect: Effect, labels: Names, is_scored: bool
    ) -> bool:
        """Whether a step on held-out rows changes their class balance."""
        if step.op in (Op.OVERSAMPLE, Op.UNDERSAMPLE):
            return True
        if not is_scored:
            return False  # a few rows of each class are often drawn just to look at predictions
        if step.op is Op.COPY:
            return any(
                s.by_value and s.columns.names & labels for _, s in steps_among(node.ancestry)
            )
        if (
            step.op is Op.SLICE
            and getattr(node.parents[0].cause, "site", step.site).node is step.site.node
        ):
            return False  # the second bound of the slice that holds these rows out
        return effect is Effect.REMOVES_BY_CLASS or (
            effect is Effect.ADDS and self._class_above(node, labels) is not None
        )

    def _labels(self, division: Division) -> Names:
        given = (*self._lineage.label_columns(division), division.labels)
        return NO_NAMES.union(*(labels.with_originals for labels in given))

    def _effect(self, node: Rows, step: Step, divided: Rows, labels: Names) -> tuple[Step, Effect]:
        """What the step does to the rows `divided`, and the step on which to report that."""
        if step.op in (Op.COPY, Op.DRAW) and node.parents[0].is_made_up:
            return step, Effect.OTHER  # it makes up a column's values
        if step.op in (Op.OVERSAMPLE, Op.COPY) or (step.op is Op.DRAW and step.duplicates):
            return step, Effect.ADDS
        if step.op is Op.UNDERSAMPLE:
            return step, Effect.REMOVES_BY_CLASS
        if step.op is Op.DEDUPE:
            return step, Effect.DEDUPLICATES
        if self._trims(node, step, labels):
            return step, Effect.OTHER if self._put_back(node, divided) else Effect.TRIMS
        if step.op is Op.DROP:
            return self._effect_of_drop(node, step, labels)
        if step.op in (Op.DRAW, Op.SLICE) and not step.duplicates:
            return step, self._effect_of_draw(node, step, divided, labels)
        return step, Effect.OTHER

    def _trims(self, node: Rows, step: Step, labels: Names) -> bool:
        if step.by_value and step.columns.names & labels:
            return False  # it picks a class, even if a statistic defined the classes
        return step.op is Op.TRIM or any(
            learning.rows.shares_origin(node)
            and not (learning.name in _COUNTS and learning.columns <= labels)  # commonest classes
            for learning in step.learned
        )

    def _put_back(self, node: Rows, divided: Rows) -> bool:
        """Whether the rows that a selection left out are stacked with it again."""
        return any(other.is_union for other in divided.ancestry) and any(
            not other.derives_from(node)
            and (
                (other.fact and node.fact and other.fact.contradicts(node.fact))
                or (step.dropped and step.dropped.derives_from(node))
            )
            for other, step in steps_among(divided.ancestry - node.ancestry)
        )

    def _effect_of_drop(self, node: Rows, step: Step, labels: Names) -> tuple[Step, Effect]:
        assert step.dropped
        for part, cause in steps_among(step.dropped.ancestry - node.ancestry):
            if (
                cause.op in (Op.DRAW, Op.SLICE)
                and not cause.varies
                and self._class_above(part, labels)
            ):
                whole = self._class_above(part, labels)
                # Dropping a draw from that class's own rows is what remains of a split.
                if whole and not node.derives_from(whole) and whole.fact:
                    return cause, Effect.REMOVES_BY_CLASS
            if cause.name == "duplicated":
                return step, Effect.DEDUPLICATES
            if cause.picks_extremes or self._trims(part, cause, labels):
                return step, Effect.TRIMS
        return step, Effect.OTHER

    def _effect_of_draw(self, node: Rows, step: Step, divided: Rows, labels: Names) -> Effect:
        if step.by_value:
            return Effect.REMOVES_BY_CLASS if step.columns.names & labels else Effect.OTHER
        selected = self._class_above(node, labels)
        is_small = isinstance(step.fraction, float) and step.fraction <= SMALL_SHARE
        if not selected and (is_small or step.is_incidental):
            return Effect.OTHER
        if step.replace and not (selected and self._shrinks(step, selected)):
            return Effect.ADDS
        if selected is None or not self._rejoins(node, selected, divided):
            return Effect.OTHER
        if self._lineage.is_part(node) and divided is not node:
            return Effect.OTHER  # the rest of the class is held out, and not thrown away
        if step.fraction is not None and self._same_share_of_all(step, selected, divided):
            return Effect.OTHER
        return Effect.REMOVES_BY_CLASS

    def _is_class(self, node: Rows, labels: Names) -> bool:
        step = node.cause
        if not (isinstance(step, Step) and step.op is Op.SELECT and step.by_value):
            return False
        return bool(step.columns.with_originals & labels) or not (
            any(map(is_named, labels)) and all(map(is_named, step.columns.names))
        )

    def _class_above(self, node: Rows, labels: Names) -> Rows | None:
        """The selection of one class that the node's rows come straight from."""
        for _ in range(MAX_CLIMB):
            if not node.parents or (len(node.parents) > 1 and not node.guards):
                return None
            node = node.parents[-1]
            if self._is_class(node, labels):
                return node
        return None

    def _rejoins(self, node: Rows, selected: Rows, divided: Rows) -> bool:
        """Whether the drawn class is put back with other rows, rather than used alone."""
        if selected.fact is None:  # a group of a `groupby`, which stands for all of them
            return True
        # Where each class is cut by itself, they meet only in the parts.
        fitted = (fit.rows for fit in self._graph.fits if fit.rows.derives_from(divided))
        return any(
            other.is_union and other.derives_from(node)
            for rows in (divided, *fitted)
            for other in rows.ancestry
        )

    def _same_share_of_all(self, step: Step, selected: Rows, divided: Rows) -> bool:
        if selected.fact is None:
            return True
        return all(
            any(isinstance(n.cause, Step) and n.cause.fraction == step.fraction for n in path.nodes)
            for path in overlap.paths(divided)
        )

    def _shrinks(self, step: Step, selected: Rows) -> bool:
        """Whether a draw with replacement makes its class smaller. Words in names may settle it."""
        if isinstance(step.fraction, int | float):
            return step.fraction < 1
        value = selected.fact.value if selected.fact and selected.fact.holds else None
        target = step.site.source(step.site.statement_node).partition("=")[0]
        for name in (step.subject, target):
            words = " ".join(name_words(name))
            if _GROWS.search(words):
                return False
            if _SHRINKS.search(words):
                return True
            if value == ("const", 1):  # by convention the positive class is the rare one
                return False
        return value == ("const", 0) and step.size_of is not None
