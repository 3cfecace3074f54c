"""Tell, stop by stop, how some rows came to be scored."""

from collections.abc import Hashable, Iterable, Iterator, Set

from leaklint.audit import Lane, Stop, StopKind, listed
from leaklint.graph.components import Component
from leaklint.graph.events import Fit
from leaklint.graph.files import HOLE
from leaklint.graph.gaps import UnknownSource
from leaklint.graph.influences import Influences, in_order
from leaklint.graph.rows import Division, Kind, Learning, Op, Rows, Step, latest_first
from leaklint.graph.site import Site
from leaklint.queries.holdout import file_of
from leaklint.queries.lineage import Lineage
from leaklint.queries.scores import Evaluation
from leaklint.rules.common import quoted

MAX_NAMES = 4
_STEPS = {
    Op.OVERSAMPLE: "adds rows",
    Op.UNDERSAMPLE: "removes rows",
    Op.COPY: "copies rows",
    Op.DRAW: "draws rows",
    Op.DEDUPE: "drops duplicates",
    Op.TRIM: "filters rows",
}
_Event = tuple[Site, StopKind, str, Lane]


def model_name(fit: Fit) -> str:
    parts = [each for each in fit.models[1:] if each.name and each.entry.role != "pipeline"]
    inner = [quoted(each.name) for each in sorted(parts, key=lambda p: p.entry.role != "model")]
    return quoted(fit.model.name, "a model") + f" ({listed(inner, MAX_NAMES)})" * bool(inner)


class Teller:
    def __init__(self, lineage: Lineage, evaluation: Evaluation, reported: Set[Hashable]) -> None:
        """Steps that only select rows are told if their statement is `reported`."""
        self._reported = reported
        self._lineage, self._evaluation = lineage, evaluation
        fit, rows = evaluation.fit, evaluation.rows
        self._division = evaluation.holdout.division
        self._fitted = fit.rows.ancestry if fit else frozenset()
        self._scored = rows.ancestry if rows else frozenset()

    def stops(self) -> tuple[Stop, ...]:
        events = [*self._of_rows(), *self._learned(), *self._chosen(), *self._fit()]
        once: dict[object, _Event] = {}
        for site, kind, text, lane in events:
            key = (site.statement, site.node, kind, text)
            is_shared = key in once and once[key][3] != lane
            once[key] = (*once.get(key, (site, kind, text))[:3], "both" if is_shared else lane)
        timed = [
            (site.serial, Stop(kind, site.label(text), lane))
            for site, kind, text, lane in once.values()
        ]
        timed += self._files()
        timed.sort(key=lambda pair: pair[0])
        return (*dict.fromkeys(stop for _, stop in timed), *self._metrics())

    def _lane(self, is_fitted: bool, is_scored: bool) -> Lane:
        return "both" if is_fitted and is_scored else "fitted" if is_fitted else "scored"

    def _of_rows(self) -> Iterator[_Event]:
        nodes = latest_first(self._fitted | self._scored)[::-1]
        divisions = set[Division]()
        for node in nodes:
            lane = self._lane(node in self._fitted, node in self._scored)
            step = node.known_step
            if node.source:
                yield node.source.site, "rows", _source(node) + self._only(lane), lane
            elif step and self._is_told(node, step):
                text = f"{quoted(step.name, 'a step')} {_STEPS.get(step.op, 'selects rows')}"
                yield step.site, "step", text + self._only(lane), lane
            elif isinstance(node.cause, Division):
                divisions.add(node.cause)
        own = self._division
        for division in sorted(divisions, key=lambda each: each.site.serial):
            if not (own and division.site.place == own.site.place):
                sides = (
                    not each.isdisjoint(division.parts) for each in (self._fitted, self._scored)
                )
                yield division.site, "split", _divides(division), self._lane(*sides)
        if own and own.inputs:
            yield own.site, "split", f"{_divides(own)}, and holds the scored ones out", "both"

    def _is_told(self, node: Rows, step: Step) -> bool:
        divides = self._division is not None and node in self._division.parts
        return (
            (step.op in _STEPS or bool(step.learned)) and not divides
        ) or step.site.place in self._reported

    def _only(self, lane: Lane) -> str:
        if lane == "both" or not self._evaluation.fit:
            return ""
        return ", for training" if lane == "fitted" else ", for scoring"

    def _part(self, rows: Rows, subject: str) -> str:
        """Which side of the division the rows are on, where that is known."""
        division, fit, name = self._division, self._evaluation.fit, quoted(subject, "")
        seen = self._lineage.sides_seen(rows, division) if division else set()
        if not (division and fit and seen):
            return f" on {name}" * bool(name)
        held = self._lineage.sides_of(self._evaluation.predictions[0].rows).get(division, set())
        if seen.isdisjoint(held):
            is_training = not seen.isdisjoint(self._lineage.sides_seen(fit.rows, division))
            part = "the training part" if is_training else "another part"
        else:
            part = "the held-out part" if seen <= held else "both parts"
        return f" on {part}" + f" ({name})" * (bool(name) and not division.internal)

    def _learned(self) -> Iterator[_Event]:
        fit = self._evaluation.fit
        fitted: Influences = fit.influences if fit else frozenset()
        scored = frozenset().union(*(each.influences for each in self._evaluation.predictions))
        sides = [{influence for influence, _ in each} for each in (fitted, scored)]
        for learning in in_order(fitted | scored, Learning):
            verb = "is computed" if learning.by_hand else "is fitted"
            text = f"{quoted(learning.name, 'a step')} {verb}"
            lane = self._lane(learning in sides[0], learning in sides[1])
            yield learning.site, "learn", text + self._part(learning.rows, learning.subject), lane

    def _chosen(self) -> Iterator[_Event]:
        scores = [score for each in self._evaluation.predictions for score in each.scores]
        choices = {choice for score in scores for choice in score.choices}
        choices.update(c for c in self._lineage.graph.choices if not {*c.scores}.isdisjoint(scores))
        for choice in sorted(choices, key=lambda each: each.rank):
            if choice.kind == "stopping":
                continue  # told with its fit
            tried = choice.scores[-1]
            what = "a threshold" if tried.metric.has("curve") else "the best score"
            part = self._part(tried.prediction.rows, tried.prediction.subject)
            yield choice.site, "choice", f"{what} is chosen{part}", "fitted"

    def _fit(self) -> Iterator[_Event]:
        fit = self._evaluation.fit
        if fit is None:
            return
        part = self._part(fit.rows, fit.subject)
        for model in fit.models:
            if model.entry.role == "search":
                text = f"{quoted(model.name)} chooses settings by folds{part}"
                yield fit.site, "choice", text, "fitted"
            elif model.entry.role == "pipeline" and _has_sampler(fit.models):
                yield model.site, "step", "a pipeline is given a sampler", "fitted"
        for choice in fit.choices:
            part_watched = (
                self._part(choice.scores[-1].prediction.rows, "") or " on validation rows"
            )
            yield fit.site, "choice", f"training stops early{part_watched}", "fitted"
        fits = [fit, *(each.fit for each in self._evaluation.repeats if each.fit)]
        names = dict.fromkeys(map(model_name, fits))
        verb = "are" if len(names) > 1 else "is"
        yield fit.site, "fit", f"{listed(names, MAX_NAMES)} {verb} fitted{part}", "fitted"

    def _files(self) -> Iterator[tuple[int, Stop]]:
        fit = self._evaluation.fit
        for crossing in self._lineage.graph.crossings:
            if crossing.read.serial > self._evaluation.site.serial:
                continue
            # A table also carries the rows from which something in it was learned.
            held = [
                rows
                for rows in crossing.rows
                if not any(
                    other is not rows and other.derives_from(rows) for other in crossing.rows
                )
            ]
            is_fitted = not self._fitted.isdisjoint(held)
            is_model = fit is not None and fit.site in crossing.sites
            is_scored = not (is_model or self._scored.isdisjoint(held))
            kind: StopKind = "model" if is_model else "file"
            if is_fitted or is_scored or is_model:
                name = crossing.name.replace(HOLE, "*")
                saved = crossing.written.label(f"saved to `{name}`")
                read = crossing.read.label(f"`{name}` is read")
                lane = self._lane(is_fitted or is_model, is_scored)
                yield crossing.written.serial, Stop(kind, saved, lane, name, read)

    def _metrics(self) -> Iterator[Stop]:
        evaluation = self._evaluation
        subject = evaluation.predictions[0].subject if evaluation.predictions else ""
        is_inside = self._division is not None and self._division.internal
        on = f" on {quoted(subject)}" * (bool(subject) and not is_inside)
        once = {(site.statement, site.node): (site, each) for site, each in evaluation.all_metrics}
        for site, metric in once.values():
            name = "validation during `fit`" if metric.name == "fit" else quoted(metric.name)
            yield Stop("score", site.label(f"scored by {name}{on}"))


def _has_sampler(models: Iterable[Component]) -> bool:
    return any(model.entry.role == "sampler" for model in models)


def _source(origin: Rows) -> str:
    assert origin.source
    if isinstance(origin.source, UnknownSource):
        return f"returned by {quoted(origin.source.name, 'a call')}, which is not followed"
    name = file_of(origin).replace(HOLE, "*")
    return f"read from `{name}`" if name else f"loaded by {quoted(origin.source.name)}"


def _divides(division: Division) -> str:
    name = division.splitter.name if division.splitter else division.name
    verb = "splits the rows" if division.kind is Kind.SPLIT else "cuts the rows into folds"
    return f"{quoted(name, 'a selection')} {verb}"
