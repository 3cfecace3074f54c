"""Rows are dropped by a rule computed from the data, then split or cut into folds.

The rule may be a z-score, IQR fences, a quantile, an outlier detector or a count of rare values.
Fixed limits, `dropna`, keeping the commonest classes, and filtering the training part alone are not
reported.

## Why it matters

The hard rows leave the held-out part too, though they will still arrive in production. After an
IQR filter on the target, a linear model's RMSE read 2.54 where fresh rows gave 3.57.

## Example

```python
flats = flats[flats["rent"] < flats["rent"].quantile(0.99)]  # expect: LK106
train, test = train_test_split(flats)
```

## Use instead

```python
train, test = train_test_split(flats)
train = train[train["rent"] < train["rent"].quantile(0.99)]
```
"""

from collections.abc import Iterator

from leaklint.graph.rows import Kind
from leaklint.queries.flow import Flow
from leaklint.queries.row_changes import Effect
from leaklint.rules import common
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    for change in common.changes(flow, Effect.TRIMS):
        division = change.divisions[0]
        if division.kind is Kind.FOLDS and flow.lineage.outer_division(change.node, division):
            continue  # only the training part is filtered, and the final score is honest
        limits = [
            (s.computed or s.site, "the rule is computed here") for s in change.step.learned[:1]
        ]
        yield Report(
            change.step.site,
            f"rows of {quoted(change.step.subject)} are dropped by a rule computed from the data, "
            f"before it is {common.divided(division)}",
            "rows are dropped here",
            limits + common.change_trace(change),
            "the hard rows leave the held-out part too, so the score is too good",
            "split first, then compute the rule on the training part and filter only that part",
            division=division,
            plural="drop rows by rules computed from the data, "
            f"before it is {common.divided(division)}",
        )
