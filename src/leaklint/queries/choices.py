"""Choices that were made on a held-out part whose score is reported, with no part left over."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from leaklint.graph import overlap
from leaklint.graph.columns import NO_NAMES
from leaklint.graph.events import Choice, Prediction, Score
from leaklint.graph.graph import Graph
from leaklint.graph.roles import PartRole
from leaklint.graph.rows import Division, Kind, Rows
from leaklint.queries.lineage import Lineage
from leaklint.queries.scores import way_to


class Chosen(NamedTuple):
    choice: Choice
    tried: Score
    reported: Score


def later_scores(graph: Graph) -> dict[Choice, list[Score]]:
    """The scores of what each choice has gone into.

    What a tuner or a loop has picked is taken to go into all that is scored after it has ended.
    """
    later: dict[Choice, list[Score]] = defaultdict(list)
    ended = [each for each in graph.choices if each.kind == "search" or _is_in_loop(each)]
    objectives = {score for each in ended if each.kind == "search" for score in each.scores}
    for prediction in graph.predictions:
        site = prediction.site
        earlier = [
            each
            for each in (ended if prediction.scores else ())
            if each.site.serial < site.serial
            and (each.kind == "search" or not site.is_in_loops_of(each.site))
        ]
        for score in (score for score in prediction.scores if score not in objectives):
            for choice in (*score.choices, *earlier):
                later[choice].append(score)
    return later


def _is_in_loop(choice: Choice) -> bool:
    return choice.kind == "comparison" and bool(choice.site.loops)


def on_final_part(lineage: Lineage, later: dict[Choice, list[Score]]) -> Iterator[Chosen]:
    """Of several statements that choose among the same scores, only the first."""
    seen: set[Hashable] = set()
    judged: set[Hashable] = set()
    for choice in lineage.graph.choices:
        tried = choice.scores[-1]
        rows = tried.prediction.rows
        sites = {(way_to(score.site), choice.kind == "stopping") for score in choice.scores}
        key = (way_to(choice.site), rows)
        if sites <= seen or key in judged:
            continue
        again = [s for s in later[choice] if overlap.contains(s.prediction.rows, rows)]
        if not (again or choice.kind == "comparison"):
            continue
        judged.add(key)
        if _is_final(lineage, choice, bool(again)):
            seen |= sites
            yield Chosen(choice, tried, again[0] if again else tried)


def roles_of(rows: Rows) -> frozenset[PartRole]:
    """What the rows were last named for."""
    while not rows.roles and rows.parents and not isinstance(rows.cause, Division):
        rows = rows.parents[-1]
    return rows.roles


def _is_final(lineage: Lineage, choice: Choice, is_scored_again: bool) -> bool:
    """Whether the rows are held out by a split, and no further part is left untouched."""
    if lineage.graph.submits:
        return False
    prediction = choice.scores[-1].prediction
    rows, roles = prediction.rows, roles_of(prediction.rows)
    divisions = lineage.held_out_by(prediction)
    if any(map(_is_folds, divisions)) and not _is_within_one_fold(choice, divisions):
        return False
    fitted = [fit.rows for score in choice.scores for fit in score.prediction.fits]
    is_held_out = roles in ({"test"}, {"validation"})
    if not divisions and not (is_held_out and not any(overlap.meet(each, rows) for each in fitted)):
        return False
    made = [division for division in divisions if not division.implied]
    if any(lineage.outer_division(rows, division) for division in made):
        return False
    if roles == {"validation"} and not (is_scored_again or any(d.inputs for d in divisions)):
        return False  # whoever set these rows apart may have set a test part apart too
    return all(
        any(overlap.meet(each, other) for each in (rows, *fitted))
        for other in _further_parts(lineage.graph, prediction)
    )


def _is_folds(division: Division) -> bool:
    """One turn of folds may be all that a program runs: `table[table.fold == FOLD]`."""
    step = division.parts[1].known_step if division.implied else None
    names = division.group_columns | (step.columns.names if step else NO_NAMES)
    columns = (name for name in names if isinstance(name, str))
    return division.kind is Kind.FOLDS or any("fold" in name.lower() for name in columns)


def _is_within_one_fold(choice: Choice, folds: list[Division]) -> bool:
    """Whether each fold picks its own setting. Picking its epoch is early stopping, and comparing
    scores across folds is a search."""
    predictions = [score.prediction for score in choice.scores]
    return (
        choice.kind == "comparison"
        and len({each.rows for each in predictions}) == 1
        and not any(division.internal for division in folds)
        and not any(fit.is_stateful for each in predictions for fit in each.fits)
    )


def _further_parts(graph: Graph, tried: Prediction) -> set[Rows]:
    """Rows that may be the real test. One prediction of some new input makes none."""
    is_on_test = "test" in roles_of(tried.rows)
    found = {
        rows
        for rows in graph.named
        if ("submission" in rows.roles and not rows.shares_origin(tried.rows))
        or (rows.roles == {"test"} and not is_on_test)
    }
    fitted = {fit.rows for fit in graph.fits}
    for prediction in graph.predictions:
        if prediction.rows in fitted or way_to(prediction.site) == way_to(tried.site):
            continue  # training rows, or the same experiment on the next subject or data set
        rows, roles = prediction.rows, roles_of(prediction.rows)
        is_part = bool(prediction.scores or rows.is_divided) and not prediction.monitors
        is_inner = isinstance(rows.cause, Division) and rows.cause.internal
        is_used_up = roles == {"train"} or (
            is_on_test and roles == {"validation"} and prediction.site.loops
        )
        if "test" in roles or (is_part and not is_inner and not is_used_up):
            found.add(rows)
    return found
