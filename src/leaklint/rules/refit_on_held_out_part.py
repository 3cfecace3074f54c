"""A transformer is fitted on the held-out part, and its output is scored.

The same holds where the held-out part is filled or scaled with its own statistics.

## Why it matters

The model is scored on features that are scaled or encoded differently from those that it was
trained on, so the score can be wrong in either direction. For a scaler on a large random part the
effect is small. For PCA or a vectoriser, the columns no longer mean the same thing.

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
model = SVC().fit(scaler.fit_transform(X_train), y_train)
print(model.score(scaler.fit_transform(X_test), y_test))  # expect: LK304
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
model = SVC().fit(scaler.fit_transform(X_train), y_train)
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
    for leak in common.leaks(flow, LeakKind.REFIT):
        learning, name = leak.learning, quoted(leak.learning.name)
        held = f"the held-out {quoted(learning.subject, 'part')}"
        split = [(leak.division.site, "held out here")] if leak.division.inputs else []
        yield Report(
            learning.site,
            f"{held} is changed by its own statistic ({name})"
            if learning.by_hand
            else f"{name} is fitted on {held}",
            "learns from the held-out part here",
            split + ([common.use_stop(leak.use)] if leak.use else []),
            "the model is scored on features unlike its training features; "
            + size_of(learning).apart,
            "compute the statistic on the training part, and apply that value here"
            if learning.by_hand
            else f"fit {name} on the training part only, and call `transform` here",
            leak,
            division=leak.division,
            plural="learn from the held-out part, whose features they then change",
        )
