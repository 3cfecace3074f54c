"""A held-out part is resampled, then scored or predicted on.

A bootstrap of the held-out part that ignores the label, for a confidence interval, and test-time
augmentation are not reported.

## Why it matters

The score describes a class balance, and perhaps synthetic rows, that the model will never meet.
Precision and F1 for the rare class come out far too high.

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
X_test, y_test = SMOTE().fit_resample(X_test, y_test)  # expect: LK104
print(f1_score(y_test, SVC().fit(X_train, y_train).predict(X_test)))
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
print(f1_score(y_test, SVC().fit(X_train, y_train).predict(X_test)))
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.rules import common
from leaklint.rules.common import Report, quoted

APPENDIX = common.RESAMPLING_GUIDE


def check(flow: Flow) -> Iterator[Report]:
    for change in flow.changes.held_out:
        step = change.step
        held = [(change.division.site, "held out here")] if change.division.inputs else []
        yield Report(
            step.site,
            f"{quoted(step.name)} resamples {quoted(step.subject)}, which is held out",
            "held-out rows are resampled here",
            [*held, common.use_stop(change.prediction)],
            "the score is measured at a class balance that the model will never meet",
            f"score on {quoted(step.subject, 'the held-out part')} as it is; resample only the "
            "training part",
            change,
            division=change.division,
            plural="resample held-out rows",
        )
