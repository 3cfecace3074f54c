"""A step that learns from the labels is fitted on rows that include the held-out part.

This covers feature selection, target encoding, LDA, statistics of the target, and an imputer that
is given the label's column. Columns may be picked by a library or by hand: by importances,
coefficients, test statistics, p-values, correlation with the target, or forward selection. The
finding is on a transformer's fit, or else on the statement that applies the choice.

## Why it matters

The held-out labels get into the features, and the score can be pure fiction. Picking 20 of 2,000
noise columns before cross-validation gave a ROC AUC of 0.94, where the truth was 0.50.

## Example

```python
X = SelectKBest(k=20).fit_transform(X, y)  # expect: LK302
scores = cross_val_score(SVC(), X, y)
```

## Use instead

```python
from sklearn.pipeline import make_pipeline

scores = cross_val_score(make_pipeline(SelectKBest(k=20), SVC()), X, y)
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.queries.learned import LeakKind
from leaklint.rules import common
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    for leak in common.leaks(flow, LeakKind.SUPERVISED):
        learning = leak.learning
        if learning.relevance:
            message = (
                f"columns are picked by what {quoted(learning.name)} learns from the labels of"
            )
        elif learning.by_hand:
            message = "a feature is computed from the labels of"
        else:
            message = f"{quoted(learning.name)} learns from the labels of"
        yield Report(
            learning.site,
            f"{message} {common.seen_rows(leak)}",
            "learns from held-out labels here",
            common.leak_trace(leak),
            "the held-out labels get into the features, so the score can be far too high",
            "split first, and learn this from the training rows of each split or fold only"
            if learning.by_hand or learning.relevance
            else common.move_into_training(leak),
            leak,
            division=leak.division,
            plural="learn from the labels of held-out rows",
        )
