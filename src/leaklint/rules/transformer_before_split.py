"""A transformer that learns from the features is fitted on rows that include the held-out part.

This covers scalers, imputers, PCA, text vectorisers, and your own classes that store statistics in
`fit`, when their output feeds a model or is saved in both parts.

Not reported: stateless transformers and settings that make one so, such as `vocabulary=`; label and
one-hot encoding; and an unlabelled submission file that is never scored.

## Why it matters

The held-out rows shape their own features. For plain scaling the effect on the score is usually
tiny, under 0.001 in one measurement. That figure says nothing of steps that learn more. An
imputer's effect grows with the share of missing values. That of a vectoriser, a projection, an
embedding or a clustering grows as the rows get fewer.

## Example

```python
X = StandardScaler().fit_transform(X)  # expect: LK301
X_train, X_test, y_train, y_test = train_test_split(X, y)
print(SVC().fit(X_train, y_train).score(X_test, y_test))
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler().fit(X_train)
model = SVC().fit(scaler.transform(X_train), y_train)
print(model.score(scaler.transform(X_test), y_test))
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.queries.learned import LeakKind
from leaklint.rules import common
from leaklint.rules.common import Report, quoted
from leaklint.rules.sizes import size_of


def check(flow: Flow) -> Iterator[Report]:
    for leak in common.leaks(flow, LeakKind.TRANSFORMER):
        yield Report(
            leak.learning.site,
            f"{quoted(leak.learning.name)} is fitted on {common.seen_rows(leak)}",
            "learns from held-out rows here",
            common.leak_trace(leak),
            f"the held-out rows shape their own features; {size_of(leak.learning).shared}",
            common.move_into_training(leak),
            leak,
            division=leak.division,
            plural="fit transformers on data that includes the held-out rows",
        )
