"""The finished graph, read as divisions of rows and the fits and scores on their sides."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from leaklint.graph import overlap
from leaklint.graph.closure import closure
from leaklint.graph.columns import NO_NAMES, Columns, Names, Written, is_named
from leaklint.graph.events import Fit, Prediction
from leaklint.graph.graph import Graph
from leaklint.graph.rows import Division, Kind, Op, Path, Rows, Step, latest_first
from leaklint.graph.site import Site

MAX_SAVED = 12


class Trial(NamedTuple):
    """A model predicts, with the weights that this fit gave it."""

    fit: Fit
    prediction: Prediction


class Lineage:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.trials = [
            Trial(fit, prediction)
            for prediction in graph.predictions
            for fit in _last_fits(prediction)
        ]
        self._sides: dict[Rows, list[tuple[Division, Hashable]]] = defaultdict(list)
        self._parts: set[Rows] = set()
        self._nearest: dict[Rows, frozenset[Rows]] = {}
        self._implied: dict[Hashable, Division] = {}
        self.witnesses: dict[Site, Site] = {}
        """For the site of an implied division, the first prediction that shows it to be one."""
        self._examined: set[tuple[Rows, Rows]] = set()
        self._sides_seen: dict[tuple[Rows, Division], set[Hashable]] = {}
        for trial in self.trials:
            if trial.prediction.scores:
                self._imply(trial)
        self._imply_by_saving()
        tests = {division for trial in self.trials for division in _made_for(trial)}
        made = [
            division for division in graph.divisions if self._is_real(division) or division in tests
        ]
        for division in made:
            for parent in division.inputs[:]:  # an index may have been used on one side only
                graph.part(parent, division, 0), graph.part(parent, division, 1)
            for part in division.parts:
                self._register(part, division, part.fact and part.fact.value)
        self.divisions = sorted([*made, *self._implied.values()], key=lambda d: d.site.serial)
        """The splits and folds, in the order in which they are made."""

    def _register(self, part: Rows, division: Division, side: Hashable) -> None:
        self._sides[part].append((division, side))
        self._parts.add(part)
        self._nearest.clear()

    def is_part(self, rows: Rows) -> bool:
        return rows in self._parts

    def _is_fitted_whole(self, division: Division) -> bool:
        """Whether a model is later fitted on the undivided rows."""
        return any(
            fit.site.serial > division.site.serial
            and any(map(fit.rows.derives_from, division.inputs))
            and not any(map(fit.rows.derives_from, division.parts))
            for fit in self.graph.fits
        )

    def _is_real(self, division: Division) -> bool:
        """A split of which one part is thrown away only takes a subsample."""
        if division.kind is Kind.FOLDS:
            return division.internal or division.open_reads > 0 or not self._scores_others(division)
        if not division.read and (
            self._is_fitted_whole(division) or (division.is_overwritten and self.graph.fits)
        ):
            return False
        return len(division.read) > 1 or (division.read != {0} and len(division.named) != 1)

    def _scores_others(self, folds: Division) -> bool:
        """Whether a model that is fitted on the folds' rows is scored on another table."""
        return any(
            prediction.scores
            and not prediction.rows.shares_origin(fit.rows)
            and any(map(fit.rows.derives_from, folds.parts))
            for fit, prediction in self.trials
        )

    def sides_of(self, rows: Rows) -> dict[Division, set[Hashable]]:
        """The divisions that the rows have been through, latest first, with the sides taken."""
        found: dict[Division, set[Hashable]] = {}
        parts = closure(
            self._nearest_parts(rows),
            lambda part: (each for parent in part.parents for each in self._nearest_parts(parent)),
        )
        for node in latest_first(parts):
            for division, side in self._sides[node]:
                found.setdefault(division, set()).add(side)
        return found

    def _nearest_parts(self, rows: Rows) -> frozenset[Rows]:
        """The first part on each way up from the rows. A run of steps shares one answer."""
        known, pending = self._nearest, [rows]
        while rows not in known:
            node = pending[-1]
            if node in self._parts:
                known[pending.pop()] = frozenset((node,))
            elif missing := [parent for parent in node.parents if parent not in known]:
                pending += missing
            else:
                above = {known[parent] for parent in node.parents}
                known[pending.pop()] = above.pop() if len(above) == 1 else frozenset().union(*above)
        return known[rows]

    def sides_seen(self, rows: Rows, division: Division) -> set[Hashable]:
        """The sides of the division of which some rows are among these."""
        if (rows, division) not in self._sides_seen:
            self._sides_seen[rows, division] = {
                side
                for part in division.parts
                for owner, side in self._sides[part]
                if owner is division and overlap.meet(rows, part, guard=division.site.guard)
            }
        return self._sides_seen[rows, division]

    def separating(self, trial: Trial) -> list[Division]:
        """The divisions that keep the fitted rows and the predicted rows apart."""
        fitted = {d.identity: sides for d, sides in self.sides_of(trial.fit.rows).items()}
        return [
            division
            for division, sides in self.sides_of(trial.prediction.rows).items()
            if division.identity in fitted and not fitted[division.identity] & sides
        ]

    def held_out_by(self, prediction: Prediction) -> list[Division]:
        """The divisions that hold the predicted rows out from the model's training."""
        if prediction.fits:
            trials = (Trial(fit, prediction) for fit in _last_fits(prediction))
            return [division for trial in trials for division in self.separating(trial)]
        return self.set_aside_by(prediction.rows)

    def set_aside_by(self, rows: Rows) -> list[Division]:
        """The rows' last division, if they are not on its training side."""
        last = list(self.sides_of(rows).items())[:1]
        return [division for division, sides in last if 0 not in sides]

    def outer_division(self, rows: Rows, inner: Division) -> Division | None:
        """Another division, on whose training side all of the rows lie."""
        for division, sides in self.sides_of(rows).items():
            if division is not inner and sides == {0} == self.sides_seen(rows, division):
                return division
        return None

    @cached_property
    def uses(self) -> dict[Division, list[Fit | Prediction]]:
        """The fits and predictions on the parts of each division."""
        found: dict[Division, list[Fit | Prediction]] = defaultdict(list)
        uses: list[Fit | Prediction] = [*dict.fromkeys(self.graph.fits), *self.graph.predictions]
        for use in uses:
            for division in self.sides_of(use.rows):
                found[division].append(use)
        return found

    def label_columns(self, division: Division) -> list[Columns]:
        """The labels of the fits on its parts, or else those that it was given."""
        fits = [use.labels for use in self.uses[division] if isinstance(use, Fit) and use.labels]
        return fits or [division.labels]

    def labels(self, division: Division) -> Names:
        return NO_NAMES.union(*(labels.names for labels in self.label_columns(division)))

    def _imply(self, trial: Trial) -> None:
        """Find the split that a fit and a score on different rows show to exist."""
        fitted, scored = trial.fit.rows, trial.prediction.rows
        if (fitted, scored) in self._examined:
            return
        self._examined.add((fitted, scored))
        if not fitted.shares_origin(scored):
            for one in origins(fitted):
                for other in origins(scored):
                    self._add_implied(trial.prediction.site, one, other)
            return
        cuts = [_cut(a, b) for a, b in overlap.pairs(fitted, scored)]
        if not all(cuts):
            return
        made = [cut for cut in cuts if cut]
        # Where each class is cut by itself, it is those cuts that split, not the classes.
        for one, other in [cut for cut in made if not _is_by_value(cut[0])] or made:
            are_made = isinstance(one.cause, Division) and isinstance(other.cause, Division)
            if not (are_made or (_is_window(one) and _is_window(other))):
                self._add_implied(trial.prediction.site, one, other)

    def _imply_by_saving(self) -> None:
        """Find the split that shows where one table is cut, and both sides are saved."""
        first = {rows: (site, learned) for rows, site, learned in reversed(self.graph.saved)}
        tables = [rows for rows in reversed(first) if len(origins(rows)) == 1][:MAX_SAVED]
        for one, other in combinations(tables, 2):
            cuts = [overlap.contradiction(a, b) for a, b in overlap.pairs(one, other)]
            plain = [cut for cut in cuts if cut and all(map(_is_plain_cut, cut))]
            if plain and all(cuts) and not any(map(self.is_part, plain[0])):
                division = self._add_implied(first[other][0], *plain[0])
                division.learned = first[one][1] | first[other][1]

    def _add_implied(self, witness: Site, trained: Rows, held: Rows) -> Division:
        if (trained, held) in self._implied:
            return self._implied[trained, held]
        site = held.cause.site if held.cause else witness
        in_turns = bool(held.cause and site.loops) and (
            witness.is_in_loops_of(site) and _varies(held)
        )
        division = Division(Kind.FOLDS if in_turns else Kind.SPLIT, site, "", implied=True)
        division.subject = held.cause.subject if held.cause else ""
        division.identity, division.parts = division, [trained, held]
        division.inputs = [*trained.parents, *held.parents]
        self._implied[trained, held] = division
        division.group_columns = _kept_whole(held)
        self.witnesses.setdefault(site, witness)
        self._register(trained, division, 0)
        self._register(held, division, 1)
        return division


def origins(rows: Rows) -> list[Rows]:
    return list({path.origin: None for path in overlap.paths(rows)})


def _picker(rows: Rows) -> Step | None:
    """The step that picks the rows, or else that picks those which were dropped from them."""
    step = rows.known_step
    return step.dropped.known_step if step and step.dropped else step


def _is_plain_cut(rows: Rows) -> bool:
    """Whether the rows are picked once, by position or at random."""
    step = _picker(rows)
    return step is not None and step.op in (Op.SLICE, Op.DRAW) and not step.varies


def _is_window(rows: Rows) -> bool:
    return rows.known_step is not None and rows.known_step.is_window


def _kept_whole(rows: Rows) -> Names:
    """The columns of which equal values are all taken, or all left."""
    step = _picker(rows)
    if step is None or step.op is not Op.SELECT:
        return step.group_columns if step else NO_NAMES
    names = step.columns.names
    is_made_up = (
        any(
            isinstance(source.column, Written)
            for name in names
            for source in step.columns.known.get(name, ())
        )
        and not step.columns.named_inputs - names
    )
    return names if len(names) == 1 and all(map(is_named, names)) and not is_made_up else NO_NAMES


def _varies(held: Rows) -> bool:
    """Whether a selection made in a loop can differ from turn to turn by design."""
    return isinstance(held.cause, Step) and held.cause.varies


def _is_by_value(node: Rows) -> bool:
    return isinstance(node.cause, Step) and node.cause.by_value


def _cut(a: Path, b: Path) -> tuple[Rows, Rows] | None:
    """The two nodes at which the paths go separate ways."""
    indexed = [
        next(_unknown_indexes(overlap.own_nodes(one, other)), None)
        for one, other in ((a, b), (b, a))
    ]
    by_index = (indexed[0], indexed[1]) if indexed[0] and indexed[1] else None
    return overlap.contradiction(a, b) or overlap.rivals(a, b) or by_index


def _unknown_indexes(nodes: list[Rows]) -> Iterator[Rows]:
    for node in nodes:
        if isinstance(node.cause, Step) and node.cause.op is Op.UNKNOWN and node.cause.columns:
            yield node


def _last_fits(prediction: Prediction) -> list[Fit]:
    """The fits that may be the model's last when it predicts."""
    site = prediction.site
    fits = [fit for fit in prediction.fits if fit.site.can_meet(site)]
    certain = [fit.site.serial for fit in fits if set(fit.site.guard) <= set(site.guard)]
    return [fit for fit in fits if fit.site.serial >= max(certain, default=0)]


def _made_for(trial: Trial) -> list[Division]:
    """The split that is made only to score an earlier model, as `_, test = split(table)` is."""
    fit, prediction = trial
    if not (prediction.scores and prediction.rows.is_divided):
        return []
    return [
        part.cause
        for part in prediction.rows.ancestry - fit.rows.ancestry
        if isinstance(part.cause, Division) and part.cause.read == {1}
        if fit.site.serial < part.cause.site.serial
        or fit.site.path != prediction.site.path
        or fit.rows.is_divided
        if not part.parents[0].is_divided
    ]
