"""Rows are copied or synthesised, then split.

This covers imbalanced-learn's over-samplers and combined samplers, `smote_variants`, `resample` or
`sample` with replacement, a class's rows repeated or stacked again, augmented copies added to their
originals, and rows drawn from a fitted generator such as CTGAN.

Not reported: resampling the training part alone, shuffling, disjoint pieces stacked again, exact
copies that are de-duplicated again, and a bootstrap that is scored on its out-of-bag rows. Nor is a
draw of a constant number of rows that ignores the label and repeats rows only by default.

## Why it matters

The held-out part gets copies of training rows, so the score is far too high. On a table with 10%
positives, a random forest scored a ROC AUC of 0.97 after SMOTE, and 0.69 on fresh rows.

## Example

```python
X, y = SMOTE().fit_resample(X, y)  # expect: LK101
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
X_train, y_train = SMOTE().fit_resample(X_train, y_train)
```
"""

from collections.abc import Iterator

from leaklint.graph.rows import Kind
from leaklint.queries.flow import Flow
from leaklint.queries.row_changes import Effect
from leaklint.rules import common
from leaklint.rules.common import Report, quoted

APPENDIX = common.RESAMPLING_GUIDE


def check(flow: Flow) -> Iterator[Report]:
    for change in common.changes(flow, Effect.ADDS):
        if change.divisions[0].kind is Kind.SPLIT:
            yield Report(
                change.step.site,
                f"{quoted(change.step.name)} oversamples {quoted(change.step.subject)} before it "
                "is split",
                "rows are copied or synthesised here",
                common.change_trace(change),
                "held-out rows are copies or near copies of training rows, so the score is too "
                "high",
                common.resample_training_only(change),
                change,
                division=change.divisions[0],
                plural="oversample the data before it is split",
            )
