"""The rows that are later divided were de-duplicated.

This is a note, since only you know which of two cases you have. Lookup tables that are merged in,
and results that are only counted or shown, are not reported.

## Why it matters

For accidental copies, dropping them before the split is right: left in, they land on both sides.
Never move the step after the split, which would put them back there.

Where repeats are real observations, such as two patients with the same answers, dropping them
gives rare rows too much weight, and the held-out mix differs from production. In one measurement
accuracy read 0.70 where fresh rows gave 0.84.

## Example

```python
survey = survey.drop_duplicates()  # expect: LK105
train, test = train_test_split(survey)
```

## Use instead

If the repeats are real, keep them, and keep equal rows on one side:

```python
groups = survey.groupby(list(survey.columns), dropna=False).ngroup()
train, test = next(GroupShuffleSplit().split(survey, groups=groups))
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.queries.row_changes import Effect
from leaklint.rules import common
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    for change in common.changes(flow, Effect.DEDUPLICATES):
        yield Report(
            change.step.site,
            f"{quoted(change.step.subject)} is de-duplicated before it is "
            f"{common.divided(change.divisions[0])}",
            "repeated rows are dropped here",
            common.change_trace(change),
            "right for accidental copies; if repeats are real, the held-out mix differs from "
            "production",
            "if the repeats are real observations, keep them and split by group "
            "(`GroupShuffleSplit`)",
            division=change.divisions[0],
            plural=f"drop repeated rows before the data is {common.divided(change.divisions[0])}",
        )
