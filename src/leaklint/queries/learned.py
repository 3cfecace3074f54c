"""What was learned from rows that a division holds out, and then reached a model."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from leaklint.graph import overlap
from leaklint.graph.columns import Names, Unnamed, is_named
from leaklint.graph.events import Fit, Prediction
from leaklint.graph.influences import Influences, in_order
from leaklint.graph.rows import Division, Kind, Learning, Op, Rows
from leaklint.queries.holdout import are_read
from leaklint.queries.lineage import Lineage


class LeakKind(IntEnum):
    """In rising order of precedence: one step is reported for the worst thing that it does."""

    INNER_FOLDS = 1
    STATISTIC = 2
    TRANSFORMER = 3
    SUPERVISED = 4
    REFIT = 5


class Leak(NamedTuple):
    learning: Learning
    kind: LeakKind
    division: Division
    use: Fit | Prediction | None


def leaks(lineage: Lineage) -> list[Leak]:
    """One for each statement that must move, and each way to it from another file."""
    worst: dict[object, Leak] = {}
    for leak in (*_across_divisions(lineage), *_refits(lineage)):
        place = leak.learning.site.route(lineage.graph.path)
        if place not in worst or _rank(leak) > _rank(worst[place]):
            worst[place] = leak
    return list(worst.values())


def _rank(leak: Leak) -> tuple[int, ...]:
    return leak.kind, -leak.division.site.serial, *(-part for part in leak.learning.rank)


def _across_divisions(lineage: Lineage) -> Iterator[Leak]:
    settled: set[Learning] = set()
    for division in lineage.divisions:
        if not division.reports or _feeds_nothing(lineage, division):
            continue
        labels, uses = lineage.labels(division), lineage.uses[division]
        feeds: list[tuple[Influences, Names, Fit | Prediction | None]]
        feeds = [
            (u.influences, u.columns.names, u) for u in uses if not _is_final(lineage, u, division)
        ]
        examined = set()
        for influences, features, use in feeds if uses else [(division.learned, frozenset(), None)]:
            targets = labels - features
            for learning in in_order((i for i in influences if i[1] not in targets), Learning):
                if learning in settled or learning in examined:
                    continue
                examined.add(learning)
                if kind := _kind(lineage, learning, division, targets):
                    yield Leak(learning, kind, division, use)
                    if kind is not LeakKind.INNER_FOLDS:
                        settled.add(learning)


def _feeds_nothing(lineage: Lineage, division: Division) -> bool:
    """Whether the parts of a split are read, and yet reach no model, file or unknown code."""
    is_split = division.kind is Kind.SPLIT and not division.implied
    return (
        is_split and bool(division.read) and not (lineage.uses[division] or division.is_handed_over)
    )


def _is_final(lineage: Lineage, use: Fit | Prediction, division: Division) -> bool:
    """Whether it is a refit on both parts, or a use of that, which is never scored."""
    if len(lineage.sides_of(use.rows)[division]) < 2:
        return False
    trials = (trial for trial in lineage.trials if use in trial)
    return not any(trial.prediction.scores for trial in trials)


def _kind(
    lineage: Lineage, learning: Learning, division: Division, labels: Names
) -> LeakKind | None:
    seen = lineage.sides_seen(learning.rows, division)
    if len(seen) < 2 or not learning.site.can_meet(division.site):
        return None
    if any(
        other.kind is Kind.FOLDS
        and not any(other in lineage.sides_of(rows) for rows in division.inputs)
        for other in lineage.sides_of(learning.rows)
    ):
        return None  # fitted within other folds, as out-of-fold features are
    related = [rows for rows in division.inputs if rows.shares_origin(learning.rows)]
    if related and not any(_sees_main_table(learning, rows) for rows in related):
        return None
    if learning.computed and learning.computed.node is division.site.node:
        return None  # these are the folds by whose scores the columns are picked
    if learning.by_hand and _has_other_label(lineage, learning, division):
        return None  # such as the slope of one sample's signal
    if learning.supervised or _is_from_labels(learning, division, labels):
        return LeakKind.SUPERVISED
    if learning.by & division.group_columns:
        return None
    if learning.by_hand and learning.relevance and not learning.compares:
        return None
    only_selects = division.search is not None and division.search.has("supervised")
    outer = lineage.outer_division(learning.rows, division)
    if only_selects or (outer and _holds_test_out(outer, division)):
        return None if learning.by_hand else LeakKind.INNER_FOLDS
    return LeakKind.STATISTIC if learning.by_hand else LeakKind.TRANSFORMER


def _has_other_label(lineage: Lineage, learning: Learning, division: Division) -> bool:
    """Whether it was fitted to columns of a table that does not hold the model's labels."""
    mine = learning.against.tables
    theirs = frozenset[Unnamed]().union(*(each.tables for each in lineage.label_columns(division)))
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _holds_test_out(outer: Division, inner: Division) -> bool:
    """Whether what an implied division holds out is likely to be the real test."""
    if not outer.implied:
        return True
    has_role = not outer.parts[1].roles.isdisjoint(("test", "validation"))
    return has_role or (inner.kind is Kind.FOLDS and bool(outer.inputs or are_read(outer.parts[1])))


def _is_from_labels(learning: Learning, division: Division, labels: Names) -> bool:
    if learning.mixes:
        return any(is_named(name) and learning.read.holds(name) for name in labels)
    if learning.transformer or not labels:
        return False
    if learning.by & labels or _is_of_one_class(learning.rows, division, labels):
        return True
    if not (learning.columns | learning.read.named_inputs) & labels:
        return False
    if learning.relevance or learning.by:
        return True
    # Where the label's column is rescaled by its own statistic, no other column takes it.
    return not (learning.onto & (labels | learning.columns)) and (
        learning.by_hand or learning.columns <= labels
    )


def _is_of_one_class(rows: Rows, division: Division, labels: Names) -> bool:
    """Whether the rows were picked by their label, and the divided ones were not."""
    while len(rows.parents) == 1:
        step, fact = rows.known_step, rows.fact
        if step and step.op is Op.SELECT and step.by_value and step.columns.names & labels:
            paths = (path for divided in division.parts for path in overlap.paths(divided))
            if any(all(node.fact != fact for node in path.nodes) for path in paths):
                return True
        rows = rows.parents[0]
    return False


def _sees_main_table(learning: Learning, divided: Rows) -> bool:
    """Where tables are stacked and some rows then picked back out, those are the first table's:
    the other is a submission file."""
    paths = overlap.paths(divided)
    if not paths or not paths[0].nodes:
        return True
    main, target = paths[0].origin, learning.target
    is_for_other = target and target.shares_origin(divided) and not target.derives_from(main)
    return learning.rows.derives_from(main) and not is_for_other


def _refits(lineage: Lineage) -> Iterator[Leak]:
    for prediction in lineage.graph.predictions:
        if not (prediction.scores and prediction.influences):
            continue
        trained = {influence for fit in prediction.fits for influence, _ in fit.influences}
        labels = (
            frozenset().union(*(fit.labels.names for fit in prediction.fits))
            - prediction.columns.names
        )
        learnings = in_order(
            (i for i in prediction.influences if i[0] not in trained and i[1] not in labels),
            Learning,
        )
        for division in lineage.held_out_by(prediction) if learnings else ():
            held = lineage.sides_of(prediction.rows)[division]
            for learning in learnings:
                is_ranking = learning.by_hand and learning.relevance
                if lineage.sides_seen(learning.rows, division) == held and not is_ranking:
                    yield Leak(learning, LeakKind.REFIT, division, prediction)
