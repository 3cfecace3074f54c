"""A neighbour-based sampler keeps its default neighbour count inside leave-out folds.

The folds are leave-one-group-out, leave-P-groups-out, leave-one-out or leave-P-out.

## Why it matters

By default SMOTE needs six rows of the rare class. If one group holds most of them, the fold that
leaves it out raises an error, or scores NaN inside `cross_val_score`.

## Example

```python
from imblearn.pipeline import make_pipeline

model = make_pipeline(SMOTE(), SVC())  # expect: LK202
cross_val_score(model, X, y, groups=clinics, cv=LeaveOneGroupOut(), scoring="f1")
```

## Use instead

```python
from imblearn.pipeline import make_pipeline

model = make_pipeline(SMOTE(k_neighbors=2), SVC())
cross_val_score(model, X, y, groups=clinics, cv=LeaveOneGroupOut(), scoring="f1")
```
"""

from collections.abc import Iterator

from leaklint.catalog.scikit_learn import NEIGHBOUR_ARGUMENTS
from leaklint.graph.events import Fit
from leaklint.graph.rows import steps_among
from leaklint.queries.flow import Flow
from leaklint.rules.common import Report


def check(flow: Flow) -> Iterator[Report]:
    for division in flow.lineage.divisions:
        if not (division.splitter and division.splitter.has("leave_out")):
            continue
        for fit in flow.lineage.uses[division]:
            if not isinstance(fit, Fit):
                continue
            inside = [
                step.sampler
                for node, step in steps_among(fit.rows.resampled_ancestry)
                if division in flow.lineage.sides_of(node)
            ]
            for sampler in (*fit.samplers, *inside):
                if not sampler or not sampler.has("neighbours") or sampler.open:
                    continue
                if sampler.settings.keys().isdisjoint(NEIGHBOUR_ARGUMENTS):
                    yield Report(
                        sampler.site,
                        f"`{sampler.name}` keeps its default neighbour count inside "
                        f"`{division.splitter.name}` folds",
                        "needs six rows of the rare class",
                        [(division.site, "a training fold made here may have fewer")],
                        "a fold with too few rows of the rare class raises an error or scores NaN",
                        "set the neighbour count below the rare class's size in the smallest "
                        "training fold",
                        division=division,
                        plural="keep a default neighbour count inside "
                        f"`{division.splitter.name}` folds",
                    )
