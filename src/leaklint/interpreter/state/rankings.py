"""Rankings: statistics and scores that may decide which columns are kept.

A name or a position that a ranking has picked is held as that ranking.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from leaklint.graph.events import Choice
from leaklint.graph.influences import NO_INFLUENCES, Influences
from leaklint.graph.rows import Division, Kind, Learning, Rows
from leaklint.interpreter.state.data import all_data, applied, as_data, influences_of, side_by_side
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Data, Shape, Value

MAX_CLIMB = 8


def _may_rank(statistic: Learning) -> bool:
    """Whether it sets columns against one another, or against groups that may be the classes."""
    if statistic.relevance or statistic.by:
        return True
    rows = statistic.rows
    for _ in range(MAX_CLIMB):
        if rows.known_step and rows.known_step.by_value:
            return True
        if len(rows.parents) != 1:
            break
        rows = rows.parents[0]
    return False


def is_ranking(data: Data) -> bool:
    return data.shape is Shape.SUMMARY and bool(
        any(map(_may_rank, data.summary)) or influences_of(data, Choice)
    )


def among(m: Machine, values: Iterable[Value | None]) -> Data | None:
    """The rankings in the values, as one."""
    found = [data for data in all_data(m, values) if is_ranking(data)]
    return side_by_side(m, found)


def picked_by(m: Machine, key: Value | None, data: Data) -> Influences:
    """The influences of keeping or dropping the columns that a key names."""
    chooser = as_data(m, key)
    if chooser is None or not (chooser.summary or chooser.influences):
        return NO_INFLUENCES
    ranks = [
        replace(each, rows=_pooled(each, chooser.summary)) if each.by_hand else each
        for each in chooser.summary
        if _may_rank(each)
    ]
    if chooser.shape is Shape.SUMMARY:
        ranks += _of_folds(influences_of(chooser, Choice))
    earlier = {each.computed for each in influences_of(data, Learning) if each.relevance}
    ranks = [each for each in ranks if each.site not in earlier]
    return applied(m, ranks, data, data.columns.names, picks=True)


def _folds_of(rows: Rows) -> Division | None:
    cause = rows.cause
    return cause if isinstance(cause, Division) and cause.kind is Kind.FOLDS else None


def _pooled(statistic: Learning, summary: Sequence[Learning]) -> Rows:
    """Statistics of each fold's training rows, taken together, are of all the rows."""
    folds = _folds_of(statistic.rows)
    is_pooled = folds and any(
        (other := _folds_of(each.rows)) and other is not folds and other.site is folds.site
        for each in summary
    )
    return statistic.rows.parents[0] if is_pooled else statistic.rows


def _of_folds(choices: list[Choice]) -> list[Learning]:
    """Columns that win by their cross-validated scores were picked by all those rows' labels."""
    scores = [choice.scores[-1] for choice in choices[-1:]]
    return [
        Learning(
            folds.site,
            folds.name,
            score.prediction.rows.parents[0],
            folds.subject,
            score.prediction.columns.names,
            by_hand=True,
            supervised=True,
            relevance=True,
        )
        for score in scores
        if (folds := _folds_of(score.prediction.rows))
    ]
