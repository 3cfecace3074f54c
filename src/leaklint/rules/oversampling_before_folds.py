"""Rows are copied or synthesised, then cut into folds.

The folds may be a loop over `cv.split(...)`, or lie inside `cross_val_score`, a search, `xgb.cv`
or Keras's `validation_split`. Resampling the training part and then searching on it is reported
too, and so is a pipeline whose sampler comes before a search step.

## Why it matters

Every validation fold gets copies of its training rows, so the cross-validated score is far too
high, and a search picks the settings that memorise best. With SMOTE before the folds, a random
forest scored a ROC AUC of 0.98, and 0.68 on fresh rows.

Where group labels follow the copies into group folds, no copy crosses. The folds still have the
wrong class balance, unless all classes were copied alike, which is not reported.

## Example

```python
X_more, y_more = SMOTE().fit_resample(X, y)  # expect: LK102
scores = cross_val_score(SVC(), X_more, y_more, scoring="f1")
```

## Use instead

```python
from imblearn.pipeline import make_pipeline

scores = cross_val_score(make_pipeline(SMOTE(), SVC()), X, y, scoring="f1")
```
"""

from collections.abc import Iterator

from leaklint.graph.rows import Kind
from leaklint.queries.flow import Flow
from leaklint.queries.row_changes import Effect, RowChange
from leaklint.rules import common
from leaklint.rules.common import Report, quoted

APPENDIX = common.RESAMPLING_GUIDE


def check(flow: Flow) -> Iterator[Report]:
    for change in common.changes(flow, Effect.ADDS):
        if change.divisions[0].kind is not Kind.FOLDS:
            continue
        message = (
            f"{quoted(change.step.name)} oversamples {quoted(change.step.subject)} "
            "before it is cut into folds"
        )
        note = "each fold is scored on near copies of its training rows, so scores are too high"
        if _groups_follow(flow, change):
            message += ", which changes their class prevalence"
            note = (
                "no copy crosses the group folds, but the held-out prevalence is not the real one"
            )
        yield Report(
            change.step.site,
            message,
            "rows are copied or synthesised here",
            common.change_trace(change),
            note,
            common.resample_training_only(change),
            change,
            division=change.divisions[0],
            plural="oversample the data before it is cut into folds",
        )


def _groups_follow(flow: Flow, change: RowChange) -> bool:
    folds = change.divisions[0]
    if not (folds.splitter and folds.splitter.has("groups") and folds.groups):
        return False
    return change.step in flow.resamplings(folds.groups)
