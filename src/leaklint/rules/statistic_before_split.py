"""A statistic computed by hand over all rows is written into the features.

This covers `fillna(df.x.mean())`, `(X - X.mean()) / X.std()`, `groupby().transform` and frequency
encoding. Row-wise statistics, backward-looking windows, statistics that are only printed, and
rescaling the target alone are not reported. A statistic of the target is LK302.

## Why it matters

The held-out rows shape their own features. One mean or median usually moves the score very
little. Statistics of small groups can move it more.

## Example

```python
wells["ph"] = wells["ph"].fillna(wells["ph"].median())  # expect: LK303
train, test = train_test_split(wells)
model = SVC().fit(train[["ph"]], train["safe"])
print(model.score(test[["ph"]], test["safe"]))
```

## Use instead

```python
train, test = train_test_split(wells)
middle = train["ph"].median()
model = SVC().fit(train[["ph"]].fillna(middle), train["safe"])
print(model.score(test[["ph"]].fillna(middle), test["safe"]))
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.queries.learned import LeakKind
from leaklint.rules import common
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    for leak in common.leaks(flow, LeakKind.STATISTIC):
        yield Report(
            leak.learning.site,
            f"the features take a statistic ({quoted(leak.learning.name)}) of "
            f"{common.seen_rows(leak)}",
            "a statistic of held-out rows is applied here",
            common.leak_trace(leak),
            "the held-out rows shape their own features; one mean or median moves the score very "
            "little",
            "compute the statistic on the training rows only, and apply that value to both parts",
        )
