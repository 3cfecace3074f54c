"""Any other step changes the number of rows before a split.

This is the strict reading, for audits: fixed filters, `dropna`, subsamples and slices. Turn it on
with `--extend-select LK107`.

## Why it matters

Such a step is usually harmless. It still means that the score describes the rows that were kept,
which may not be all that the model will meet.

## Example

```python
rides = rides.dropna()  # expect: LK107
train, test = train_test_split(rides)
```

## Use instead

```python
train, test = train_test_split(rides)
train = train.dropna()
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.queries.row_changes import Effect
from leaklint.rules import common
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    for change in common.changes(flow, Effect.OTHER):
        if change.step.name != "groupby":
            yield Report(
                change.step.site,
                f"{quoted(change.step.name)} changes the rows of {quoted(change.step.subject)} "
                f"before it is {common.divided(change.divisions[0])}",
                "rows are left out here",
                common.change_trace(change),
                "the score describes only the rows that were kept",
                "check that the same rows are left out in production",
                division=change.divisions[0],
                plural=f"change the rows before the data is {common.divided(change.divisions[0])}",
            )
