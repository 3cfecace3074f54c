"""A model is fitted on rows that include the held-out part on which it is then scored.

The model may be fitted on the whole table, two different splits may be mixed up, or a model that
keeps its weights (Keras, torch, `warm_start`, `partial_fit`) may be carried from fold to fold.
Two splits with the same seed and settings are one split. A final refit that is never scored, a
training score, and weights carried forward through time-ordered folds are not reported.

## Why it matters

The score is a training score. For a flexible model it can be perfect, whatever the model is worth.

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
model = RandomForestRegressor().fit(X, y)  # expect: LK108
print(model.score(X_test, y_test))
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
model = RandomForestRegressor().fit(X_train, y_train)
print(model.score(X_test, y_test))
```
"""

from collections.abc import Iterator

from leaklint.graph import overlap
from leaklint.graph.events import Fit, Prediction
from leaklint.graph.rows import Division, Kind, Op
from leaklint.queries.flow import Flow
from leaklint.queries.lineage import Trial
from leaklint.queries.row_changes import Effect
from leaklint.rules.common import Report, quoted

MAX_EARLIER_FITS = 12


def check(flow: Flow) -> Iterator[Report]:
    resampled = {
        change.node
        for change in flow.changes.before
        if change.effect in (Effect.ADDS, Effect.REMOVES_BY_CLASS)
    }
    # Some people train on the second part of a split. Scoring the first shows that they mean to.
    swapped = {
        (trial.fit, division)
        for trial in flow.lineage.trials
        if trial.prediction.scores
        for division in flow.lineage.separating(trial)
        if 0 in flow.lineage.sides_of(trial.prediction.rows)[division]
    }
    tested = {
        t.fit for t in flow.lineage.trials if t.prediction.scores and flow.lineage.separating(t)
    }
    has_steps = any(fit.is_stepped for fit in flow.graph.fits)
    for last, prediction in flow.lineage.trials:
        sides = flow.lineage.sides_of(prediction.rows) if prediction.scores else {}
        division = next((d for d in sides if not d.implied or _takes_turns(d)), None)
        if division is None or 0 in sides[division]:
            continue
        if last.rows is prediction.rows and last in tested:
            continue  # a training score, beside a held-out one
        for fit in _history(last):
            if has_steps and not (fit.models or fit.is_stepped):
                continue  # its gradients are thrown away, as those of a saliency map are
            if (
                fit.is_doubtful
                or not (fit.labels or fit.is_stateful)
                or not fit.site.can_meet(prediction.site)
            ):
                continue
            if any(isinstance(influence, Prediction) for influence, _ in fit.influences):
                continue  # it tunes or blends other models' predictions
            if division.internal and fit is not last:
                continue
            if (
                resampled & fit.rows.ancestry & prediction.rows.ancestry
                or (fit, division) in swapped
            ):
                continue
            if fit is not last and _in_other_turn(flow, fit, division):
                if not _is_one_of_many(flow, fit, division):
                    yield _carried(fit, Trial(fit, prediction), division)
            elif (
                not division.implied
                and fit.columns.names & prediction.columns.names
                and overlap.meet(fit.rows, prediction.rows, strict=True)
            ):
                yield _included(fit, Trial(fit, prediction), division)


def _takes_turns(division: Division) -> bool:
    """Whether they are folds by hand that also train on later rows, or on every other group."""
    trained = division.parts[0]
    step, fact = trained.known_step, trained.fact
    if division.kind is not Kind.FOLDS or step is None or fact is None:
        return False
    return not fact.holds and (step.op in (Op.SLICE, Op.DROP) or step.by_value)


def _is_one_of_many(flow: Flow, fit: Fit, folds: Division) -> bool:
    """Whether each turn may get its own network, from a list or from one of several branches."""
    if not fit.site.is_in_loops_of(fit.model.site):
        return True
    sites = {other.model.site for other in flow.fits_at(fit)}
    return len({site.node for site in sites if folds.site in site.loops}) > 1


def _history(fit: Fit) -> list[Fit]:
    """The fit, and the earlier ones whose weights it started from."""
    fits = [fit]
    for known in fits:
        fits += [f for f in known.previous if f not in fits][: MAX_EARLIER_FITS - len(fits)]
    return fits


def _in_other_turn(flow: Flow, fit: Fit, folds: Division) -> bool:
    taken = flow.lineage.sides_of(fit.rows)
    if folds.kind is not Kind.FOLDS or folds.ordered or folds in taken:
        return False
    return any(
        (other.site is folds.site or (other.implied and other.site.node is folds.site.node))
        and 0 in sides
        for other, sides in taken.items()
    )


def _carried(fit: Fit, trial: Trial, folds: Division) -> Report:
    return Report(
        fit.site,
        "the model keeps its weights from fold to fold, so it has trained on the rows it is "
        "scored on",
        "training continues here in every fold",
        [
            (fit.model.site, "the model is built once, here"),
            (folds.site, "one fold's training rows are another's held-out rows"),
            (trial.prediction.site, "scored here"),
        ],
        "from the second fold on, the score is partly a training score",
        "build a new model inside the loop",
        division=folds,
        plural="train a model that keeps its weights from fold to fold",
    )


def _included(fit: Fit, trial: Trial, division: Division) -> Report:
    held = quoted(trial.prediction.subject, "rows")
    return Report(
        fit.site,
        f"the model is fitted on {quoted(fit.subject)}, which includes the held-out {held} "
        "on which it is scored",
        "fitted here",
        [(division.site, "rows are held out here"), (trial.prediction.site, "and scored here")],
        "the score is partly a training score, so it is too high",
        "fit on the training part of the split that gave "
        f"{quoted(trial.prediction.subject, 'those rows')}",
        division=division,
        plural="fit a model on rows that include the held-out part on which it is scored",
    )
