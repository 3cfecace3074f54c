"""A transformer is fitted on the training part, which then goes to inner folds or a split.

For a step that learns from the labels, this is LK302.

## Why it matters

Each inner fold has helped to fit the transformer, so the inner scores, by which a search chooses,
are slightly off. For plain scaling the effect is very small. The fit does not see the test rows, so
their score stays honest unless a model or a setting is then picked by it (LK402).

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler().fit(X_train)  # expect: LK305
search = GridSearchCV(SVC(), {"C": [1, 10]}).fit(scaler.transform(X_train), y_train)
print(search.score(scaler.transform(X_test), y_test))
```

## Use instead

```python
from sklearn.pipeline import make_pipeline

X_train, X_test, y_train, y_test = train_test_split(X, y)
model = make_pipeline(StandardScaler(), SVC())
search = GridSearchCV(model, {"svc__C": [1, 10]}).fit(X_train, y_train)
print(search.score(X_test, y_test))
```
"""

from collections.abc import Iterator

from leaklint.graph.rows import Kind
from leaklint.queries.flow import Flow
from leaklint.queries.learned import LeakKind
from leaklint.rules import common
from leaklint.rules.common import Report, quoted
from leaklint.rules.sizes import size_of


def check(flow: Flow) -> Iterator[Report]:
    for leak in common.leaks(flow, LeakKind.INNER_FOLDS):
        is_folds = leak.division.kind is Kind.FOLDS
        divided = "cut into inner folds" if is_folds else "split again"
        yield Report(
            leak.learning.site,
            f"{quoted(leak.learning.name)} is fitted on {quoted(leak.learning.subject)} "
            f"before it is {divided}",
            f"learns from {'every inner fold' if is_folds else 'both inner parts'} here",
            [common.division_stop(leak.division)],
            "the inner held-out rows shape their own features, and so the inner scores; "
            + size_of(leak.learning).shared,
            common.move_into_training(leak),
            division=leak.division,
            plural=f"fit transformers on the training part before it is {divided}",
        )
