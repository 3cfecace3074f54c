"""A threshold, a setting, a model or an epoch is chosen on the part whose score is then reported.

The choice may be `if score > best`, `max` or `argmax` over scores, a tuner such as Optuna, early
stopping, or a checkpoint of the best epoch. A threshold that is chosen on resampled rows is
reported too. Choosing on a validation part beside a separate test part, a search's own best score,
and early stopping inside folds or inside a tuner's objective are not. Nor is a Keras checkpoint
that is never loaded, or a choice in a program that makes a submission, whose real test lies
elsewhere.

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

from collections.abc import Iterator

from leaklint.graph.events import Choice
from leaklint.graph.roles import roles_in
from leaklint.queries import choices
from leaklint.queries.flow import Flow
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    later = choices.later_scores(flow.graph)
    on_resampled = set()
    for choice in flow.graph.choices:
        tried = choice.scores[-1]
        is_threshold = tried.metric.has("curve") and later[choice]
        if is_threshold and (sampler := flow.sampler_above(tried.prediction.rows)):
            on_resampled.add(choice)
            yield Report(
                choice.site,
                f"a threshold is chosen on rows that {quoted(sampler.name)} resampled",
                "chosen here",
                [(sampler.site, "resampled here")],
                "the threshold suits a class balance that the model will never meet",
                "choose it on validation rows that were not resampled",
            )
    for choice, tried, reported in choices.on_final_part(flow.lineage, later):
        if choice in on_resampled:
            continue
        given = [(choice.given, "the rows are given here")] if choice.given else []
        subject = tried.prediction.subject
        part = quoted(subject if roles_in(subject) - {"train"} else "", "the held-out part")
        yield Report(
            choice.site,
            f"{_what(choice)} is chosen on {part}, whose score is then reported",
            "chosen here",
            [*given, (reported.site, "scored here on the same rows")],
            "the luck of the choice is in the score, so it is a little too high",
            "choose on a validation part cut from the training rows, and score the test part once",
            division=next(iter(flow.lineage.held_out_by(tried.prediction)), None),
            plural="choose on the held-out part whose score is then reported",
        )


def _what(choice: Choice) -> str:
    if choice.kind == "stopping":
        return "early stopping"
    first, last = choice.scores[0], choice.scores[-1]
    is_rescored = len({score.prediction for score in choice.scores}) < len(choice.scores)
    if last.metric.has("curve") or (is_rescored and first.site.node is last.site.node):
        return "a threshold"
    if first.prediction.model.site.node is not last.prediction.model.site.node:
        return "a model"
    is_one_network = first.prediction.model is last.prediction.model and all(
        fit.is_stateful or fit.guessed_from for fit in last.prediction.fits
    )
    return "an epoch" if is_one_network and choice.kind == "comparison" else "a setting"
