"""A statistic computed by hand over all rows is written into the features.

This covers `fillna(df.x.mean())`, `(X - X.mean()) / X.std()`, `groupby().transform`, frequency
encoding, ranks, and columns dropped for being collinear. A statistic of the target is LK302.

Not reported: row-wise statistics, those within a group that the split keeps whole, the first date
as an origin, backward-looking windows, statistics that are only printed, and rescaling the target
alone.

## Why it matters

The held-out rows shape their own features. One mean or median usually moves the score very
little. Statistics of small groups, counts of rare values and ranks in a small table can move it
more.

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
from leaklint.rules.sizes import size_of


def check(flow: Flow) -> Iterator[Report]:
    for leak in common.leaks(flow, LeakKind.STATISTIC):
        learning = leak.learning
        if learning.relevance:
            message = "columns are picked by their correlations over"
            label = "held-out rows help to pick the columns here"
            advice = "pick the columns on the training rows only, and keep those in both parts"
        else:
            message = f"the features take a statistic ({quoted(learning.name)}) of"
            label = "a statistic of held-out rows is applied here"
            advice = (
                "compute the statistic on the training rows only, and apply that value to both "
                "parts"
            )
        yield Report(
            learning.site,
            f"{message} {common.seen_rows(leak)}",
            label,
            common.leak_trace(leak),
            f"the held-out rows shape their own features; {size_of(learning).shared}",
            advice,
            division=leak.division,
            plural="shape the features by statistics that include the held-out rows",
        )
