"""What a rule returns, and the wording that several rules share."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from leaklint.catalog.scikit_learn import WITHOUT_TRANSFORM
from leaklint.graph.events import Fit, Placement, Prediction
from leaklint.graph.rows import Division, Kind, Op, Rows, Step, latest_first
from leaklint.graph.site import Site
from leaklint.queries.flow import Flow
from leaklint.queries.learned import Leak, LeakKind
from leaklint.queries.row_changes import Effect, HeldOutChange, RowChange

MAX_DIVISIONS_SHOWN = 3
Stop = tuple[Site, str]
Evidence = RowChange | HeldOutChange | Leak | Placement | Division


class Report(NamedTuple):
    site: Site
    message: str
    label: str
    trace: list[Stop]
    note: str
    help: str
    evidence: Evidence | None = None
    """The query's answer, from which a fix can be worked out."""
    is_withdrawn: Callable[[], bool] = bool
    """Asked once the whole program has been seen, with the functions that nothing calls."""
    is_of_program: bool = False
    """It is about the checked program as a whole, so it is placed there wherever its site is."""
    division: Division | None = None
    """The first that the step reaches. The reports of one rule on one division are one cause."""
    plural: str = ""
    """What several such statements do, worded to follow "3 statements". It heads a cause whose
    messages differ."""


def quoted(name: str, default: str = "the data") -> str:
    """A variable's or a class's name as code. A description such as "a slice" stays prose."""
    return default if not name else name if " " in name else f"`{name}`"


def divided(division: Division) -> str:
    return "split" if division.kind is Kind.SPLIT else "cut into folds"


def division_stop(division: Division, first: bool = True) -> Stop:
    if division.implied and not division.inputs:
        return division.site, "this separate table is held out"
    if _is_by_filter(division):
        return division.site, f"{'then' if first else 'and other'} held-out rows are picked here"
    return division.site, f"{'then' if first else 'and also'} {divided(division)} here"


def _is_by_filter(division: Division) -> bool:
    """Its site is where the held-out rows are picked, which may be far from the training rows."""
    step = division.parts[-1].cause if division.implied else None
    return isinstance(step, Step) and step.op in (Op.FILTER, Op.SELECT)


def use_stop(use: Fit | Prediction) -> Stop:
    return use.site, "the model is fitted here" if isinstance(
        use, Fit
    ) else "the model predicts here"


def changes(flow: Flow, effect: Effect) -> Iterator[RowChange]:
    return (change for change in flow.changes.before if change.effect is effect)


def change_trace(change: RowChange) -> list[Stop]:
    """From the step, through what stacks its rows with others, to the divisions."""
    above = frozenset[Rows]().union(*(rows.ancestry for rows in change.divisions[0].inputs))
    joins = [
        (node.stacked_at, "stacked with other rows here")
        for node in latest_first(above - change.node.ancestry)
        if node.stacked_at and node.derives_from(change.node)
    ]
    divisions = list({division.site.place: None for division in change.divisions})
    first = {division.site.place: division for division in reversed(change.divisions)}
    return joins[-1:] + [
        division_stop(first[place], first=number == 0)
        for number, place in enumerate(divisions[:MAX_DIVISIONS_SHOWN])
    ]


def leaks(flow: Flow, kind: LeakKind) -> Iterator[Leak]:
    return (leak for leak in flow.leaks if leak.kind is kind)


def leak_trace(leak: Leak) -> list[Stop]:
    computed = leak.learning.computed
    is_apart = computed and computed.place != leak.learning.site.place
    trace = [(computed, "computed here")] if computed and is_apart else []
    trace.append(division_stop(leak.division))
    return [*trace, use_stop(leak.use)] if leak.use else trace


def seen_rows(leak: Leak) -> str:
    """Whose rows were learned from, and how they come to include the held-out ones."""
    subject = quoted(leak.learning.subject)
    if leak.learning.site.serial < leak.division.site.serial and leak.division.inputs:
        return f"{subject} before it is {divided(leak.division)}"
    return f"{subject}, which includes the held-out rows"


def move_into_training(leak: Leak) -> str:
    name = quoted(leak.learning.name)
    if leak.learning.transformer and leak.learning.name in WITHOUT_TRANSFORM:
        return f"{name} has no `transform`; use a step that has, and fit it on the training rows"
    if leak.division.internal:
        return f"put {name} in a `Pipeline` with the model, and pass that to `{leak.division.name}`"
    if leak.division.kind is Kind.FOLDS:
        return (
            f"fit {name} inside the loop on each fold's training rows, and only transform the rest"
        )
    return f"split first, fit {name} on the training part, and only transform the held-out part"


def resample_training_only(change: RowChange) -> str:
    division, name = change.divisions[0], quoted(change.step.name)
    if division.name == "validation_split":
        return "split off a validation part before resampling, and pass it as `validation_data`"
    if division.internal:
        sampler = name if change.step.sampler else "a sampler"
        return (
            f"put {sampler} and the model in an `imblearn.pipeline.Pipeline`, and pass that to "
            f"`{division.name}` with the original rows"
        )
    if division.kind is Kind.FOLDS:
        return "make the folds from the original rows, and resample each fold's training rows only"
    return "split the original rows first, then resample only the training part"


RESAMPLING_GUIDE = """
## Two different failures

Resampling on the wrong side of a split can do two things.

1. **Copies land on both sides.** A held-out row is a copy of a training row, or lies between two
   of them, so the score measures memory. Only over-sampling does this.
2. **The held-out class balance is no longer the real one.** Precision, F1, average precision and
   accuracy all depend on it. Over-sampling and under-sampling both do this, and it is the only
   harm that under-sampling does.

## The safe order

Split, resample the training part, fit, and score on the untouched held-out part. With folds, do
that inside each fold: an `imblearn.pipeline.Pipeline` resamples only while it is being fitted.

## Confirm it on your data

With `y_raw` as the labels of the table before any resampling:

```python
import pandas as pd

train_rows = set(map(tuple, pd.DataFrame(X_train).to_numpy()))
copies = sum(tuple(row) in train_rows for row in pd.DataFrame(X_test).to_numpy())
print(f"{copies} of {len(X_test)} held-out rows are also training rows")

balance = pd.DataFrame({
    "raw": pd.Series(y_raw).value_counts(normalize=True),
    "held out": pd.Series(y_test).value_counts(normalize=True),
})
print(balance)
```

SMOTE's rows are near their originals without being equal to them, so it shows only in the second
check.
"""
