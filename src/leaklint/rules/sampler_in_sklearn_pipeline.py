"""A sampler is a step of scikit-learn's `Pipeline`, `ColumnTransformer` or `FeatureUnion`.

It may get there through a variable, a list that is built up, `steps.insert`, `set_params` or a
parameter grid.

## Why it matters

Only imbalanced-learn's `Pipeline` can resample. In the middle of scikit-learn's, a sampler raises
at `fit`. As the last step it silently does nothing. As one candidate of a grid it scores NaN, and
the search goes on without it.

## Example

```python
from sklearn.pipeline import Pipeline

model = Pipeline([("balance", SMOTE()), ("svm", SVC())])  # expect: LK201
```

## Use instead

```python
from imblearn.pipeline import Pipeline

model = Pipeline([("balance", SMOTE()), ("svm", SVC())])
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.rules.common import Report


def check(flow: Flow) -> Iterator[Report]:
    for placement in flow.graph.placements:
        sampler, pipeline = placement.sampler, placement.pipeline
        if pipeline.has("samplers") or not sampler.site.can_meet(pipeline.site):
            continue
        yield Report(
            placement.site,
            f"`{sampler.name}` is a step of scikit-learn's `{pipeline.name}`, which cannot "
            "resample",
            "the sampler becomes a step here",
            [
                (sampler.site, "the sampler"),
                (pipeline.site, "scikit-learn's, not imbalanced-learn's"),
            ],
            "that candidate scores NaN and is never chosen"
            if placement.is_candidate
            else "fitting raises an error or, if the sampler is the last step, resamples nothing",
            f"make `{sampler.name}` a step of its own in an `imblearn.pipeline.Pipeline`"
            if pipeline.has("parallel")
            else f"import `{pipeline.name}` from `imblearn.pipeline`",
            placement,
        )
