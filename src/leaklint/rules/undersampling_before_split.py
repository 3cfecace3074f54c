"""Rows are removed by class, then split or cut into folds.

This covers imbalanced-learn's under-samplers and one class sampled down by hand or by index. A
subsample that ignores the label, the same fraction of every class, and keeping only some classes
are not reported.

## Why it matters

No copy crosses the split, but the held-out part no longer has the real class balance. Metrics
that depend on it are far too high: on a table with 10% positives, average precision read 0.70
after random under-sampling, and 0.20 on fresh rows. Cleaning samplers such as
`EditedNearestNeighbours` also take the hard cases out of the held-out part.

## Example

```python
X, y = RandomUnderSampler().fit_resample(X, y)  # expect: LK103
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
X_train, y_train = RandomUnderSampler().fit_resample(X_train, y_train)
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.queries.row_changes import Effect
from leaklint.rules import common
from leaklint.rules.common import Report, quoted

APPENDIX = common.RESAMPLING_GUIDE


def check(flow: Flow) -> Iterator[Report]:
    for change in common.changes(flow, Effect.REMOVES_BY_CLASS):
        yield Report(
            change.step.site,
            f"{quoted(change.step.name)} undersamples {quoted(change.step.subject)} before it is "
            f"{common.divided(change.divisions[0])}, which changes the held-out class prevalence",
            "rows are removed by class here",
            common.change_trace(change),
            "no copy crosses, but precision, F1 and accuracy are measured at an unreal class "
            "balance",
            common.resample_training_only(change),
            change,
            division=change.divisions[0],
            plural=f"undersample the data before it is {common.divided(change.divisions[0])}, "
            "which changes the held-out class prevalence",
        )
