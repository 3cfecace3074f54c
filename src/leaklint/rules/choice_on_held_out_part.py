"""A threshold, a setting or early stopping is chosen on the part whose score is then reported.

A threshold that is chosen on resampled rows is reported too. Choosing on a validation part beside
a separate test part, a search's own best score, and early stopping inside folds are not.

## Why it matters

The best of many tries on one set of rows is partly luck, and that luck is in the reported score.
The fewer the rows and the more the tries, the more it is too high. A threshold chosen on resampled
rows suits a class balance that the model will never meet.

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
risk = SVC().fit(X_train, y_train).decision_function(X_test)
false_rate, true_rate, cuts = roc_curve(y_test, risk)
cut = cuts[np.argmax(true_rate - false_rate)]  # expect: LK402
print(f1_score(y_test, risk >= cut))
```

## Use instead

```python
X_rest, X_test, y_rest, y_test = train_test_split(X, y)
X_train, X_val, y_train, y_val = train_test_split(X_rest, y_rest)
model = SVC().fit(X_train, y_train)
false_rate, true_rate, cuts = roc_curve(y_val, model.decision_function(X_val))
cut = cuts[np.argmax(true_rate - false_rate)]
print(f1_score(y_test, model.decision_function(X_test) >= cut))
```
"""

from collections import defaultdict
from collections.abc import Iterator

from leaklint.graph import overlap
from leaklint.graph.events import Choice, Prediction, Score
from leaklint.graph.rows import Kind
from leaklint.graph.site import Site
from leaklint.queries.flow import Flow
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    later: dict[Choice, list[Score]] = defaultdict(list)
    for prediction in flow.graph.predictions:
        for score in prediction.scores:
            for choice in score.choices:
                later[choice].append(score)
    for choice in flow.graph.choices:
        yield from _choice(flow, choice, later[choice])
    for fit, prediction in flow.lineage.trials:
        if prediction.monitors or not prediction.scores:
            continue
        is_chosen = any(overlap.contains(prediction.rows, rows) for rows in fit.stopped_on)
        if is_chosen and _is_final(flow, prediction):
            yield _report(fit.site, "early stopping", prediction, prediction.scores[0].site)


def _choice(flow: Flow, choice: Choice, later: list[Score]) -> Iterator[Report]:
    tried = choice.scores[-1]
    prediction, is_curve = tried.prediction, tried.metric.has("curve")
    if is_curve and later and (sampler := flow.sampler_above(prediction.rows)):
        yield Report(
            choice.site,
            f"a threshold is chosen on rows that {quoted(sampler.name)} resampled",
            "chosen here",
            [(sampler.site, "resampled here")],
            "the threshold suits a class balance that the model will never meet",
            "choose it on validation rows that were not resampled",
        )
        return
    reported = [
        score for score in later if overlap.contains(score.prediction.rows, prediction.rows)
    ]
    if choice.is_kept and prediction.fits and not any(fit.is_stateful for fit in prediction.fits):
        reported.append(tried)
    if reported and _is_final(flow, prediction):
        yield _report(
            choice.site, "a threshold" if is_curve else "a setting", prediction, reported[0].site
        )


def _is_final(flow: Flow, prediction: Prediction) -> bool:
    """Whether the rows are a split's held-out part, and no further part is left untouched."""
    divisions = flow.lineage.held_out_by(prediction)
    if not divisions or any(division.kind is Kind.FOLDS for division in divisions):
        return False
    known = [prediction.rows, *(fit.rows for fit in prediction.fits)]
    return all(
        any(overlap.meet(rows, other) for rows in known)
        for other in {other.rows for other in flow.graph.predictions}
    )


def _report(site: Site, what: str, prediction: Prediction, reported: Site) -> Report:
    return Report(
        site,
        f"{what} is chosen on {quoted(prediction.subject, 'the held-out part')}, whose score is "
        "then reported",
        "chosen here",
        [(reported, "scored here on the same rows")],
        "the luck of the choice is in the score, so it is a little too high",
        "choose on a validation part cut from the training rows, and score the test part once",
    )
