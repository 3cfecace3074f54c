"""The classes are imbalanced, and plain accuracy is the model's only metric.

A sampler, `class_weight` or `scale_pos_weight` is the evidence of imbalance.

## Why it matters

With 2% positives, a model that never finds one has an accuracy of 0.98. Resampling and class
weights usually lower accuracy even as they find more of the rare class.

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
model = SVC(class_weight="balanced").fit(X_train, y_train)
print(model.score(X_test, y_test))  # expect: LK403
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
model = SVC(class_weight="balanced").fit(X_train, y_train)
print(classification_report(y_test, model.predict(X_test)))
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.rules.common import Report


def check(flow: Flow) -> Iterator[Report]:
    loose_metrics = flow.graph.loose_metrics

    def has_another_metric() -> bool:
        """One that is tied to no model may well be this model's."""
        return any(not metric.has("accuracy") for metric in loose_metrics)

    trials = flow.lineage.trials
    aware = {
        model
        for _, prediction in trials
        if any(not score.metric.has("accuracy") for score in prediction.scores)
        for fit in prediction.fits
        for model in fit.models
    }
    reported = set()
    for fit, prediction in trials:
        if not prediction.scores or prediction.monitors or aware.intersection(fit.models):
            continue
        # Resampled rows are balanced, and that they are scored is another rule's finding.
        if prediction.rows.is_resampled or not flow.lineage.held_out_by(prediction):
            continue
        evidence = flow.imbalance(fit)
        if evidence and evidence not in reported:
            reported.add(evidence)
            yield Report(
                prediction.scores[0].site,
                f"accuracy is the only metric, though `{evidence}` shows that the classes are "
                "imbalanced",
                "scored by accuracy here",
                [(fit.site, "the model is fitted here")],
                "always predicting the common class would score about as well",
                "add a metric that sees the rare class: balanced accuracy, recall, F1 or average "
                "precision",
                is_withdrawn=has_another_metric,
            )
