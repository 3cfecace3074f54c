"""Choices that were made on a held-out part whose score is reported, with no part left over."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from leaklint.graph import overlap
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
    """The scores of what each choice has gone into. A tuner's result is taken to go into all."""
    later: dict[Choice, list[Score]] = defaultdict(list)
    searches = [choice for choice in graph.choices if choice.kind == "search"]
    for prediction in graph.predictions:
        for score in prediction.scores:
            tuned = (each for each in searches if each.site.serial < prediction.site.serial)
            for choice in (*score.choices, *tuned):
                later[choice].append(score)
    return later


def on_final_part(lineage: Lineage, later: dict[Choice, list[Score]]) -> Iterator[Chosen]:
    """Of several statements that choose among the same scores, only the first."""
    seen: set[Hashable] = set()
    is_final: dict[Hashable, bool] = {}
    for choice in lineage.graph.choices:
        tried = choice.scores[-1]
        prediction = tried.prediction
        reported = [
            s for s in later[choice] if overlap.contains(s.prediction.rows, prediction.rows)
        ]
        if choice.kind == "comparison":
            reported.append(tried)
        sites = {(way_to(score.site), choice.kind == "stopping") for score in choice.scores}
        if not reported or sites <= seen:
            continue
        key = (prediction.rows, prediction.fits)
        if key not in is_final:
            is_final[key] = _is_final(lineage, prediction)
        if is_final[key] and _is_meant_as_test(prediction.rows, reported[0] is not tried):
            seen |= sites
            yield Chosen(choice, tried, reported[0])


def roles_of(rows: Rows) -> frozenset[PartRole]:
    """What the rows were last named for."""
    while not rows.roles and rows.parents and not isinstance(rows.cause, Division):
        rows = rows.parents[-1]
    return rows.roles


def _is_meant_as_test(rows: Rows, is_scored_again: bool) -> bool:
    """Where the only other rows are named for validation, the test may be another program."""
    roles = roles_of(rows)
    return is_scored_again or "test" in roles or not roles


def _is_final(lineage: Lineage, prediction: Prediction) -> bool:
    """Whether the rows are a split's held-out part, and no further part is left untouched."""
    divisions, rows = lineage.held_out_by(prediction), prediction.rows
    if not divisions or any(division.kind is Kind.FOLDS for division in divisions):
        return False
    known = [rows, *(fit.rows for fit in prediction.fits)]
    further = {
        other.rows
        for other in lineage.graph.predictions
        if other.scores or other.rows.is_divided or "test" in roles_of(other.rows)
    }
    if "test" not in roles_of(rows):
        further.update(each for each in lineage.graph.named if each.roles == {"test"})
    if any(
        lineage.outer_division(rows, division) for division in divisions if not division.implied
    ):
        return False
    return all(
        roles_of(other) == {"train"} or any(overlap.meet(each, other) for each in known)
        for other in further
    )
