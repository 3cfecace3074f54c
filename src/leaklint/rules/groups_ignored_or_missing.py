"""Groups are passed to a splitter that ignores them, or a group splitter gets none.

`KFold`, `StratifiedKFold`, an integer `cv` and rebalancedcv's splitters all ignore groups.

## Why it matters

With groups ignored, rows of one patient or device land on both sides, and the model is scored on
subjects that it has met. With 100 subjects of 8 rows each, a ROC AUC of 0.98 was really 0.66. A
group splitter without groups raises an error.

## Example

```python
scores = cross_val_score(SVC(), X, y, groups=patients, cv=5)  # expect: LK401
```

## Use instead

```python
scores = cross_val_score(SVC(), X, y, groups=patients, cv=GroupKFold(5))
```

The `fit` of `LassoCV`, `LogisticRegressionCV`, `CalibratedClassifierCV`, `StackingClassifier`,
`SequentialFeatureSelector` and their kin takes no `groups`. Give them folds that were computed
beforehand: `cv=list(GroupKFold(5).split(X, y, patients))`. A splitter inside a pipeline or inside
outer folds gets its groups through scikit-learn's metadata routing.
"""

from collections.abc import Iterator

from leaklint.graph.events import GroupRoute
from leaklint.queries.flow import Flow
from leaklint.rules.common import Report

_USE_A_GROUP_SPLITTER = "use `GroupKFold`, `StratifiedGroupKFold` or `LeaveOneGroupOut`"
_ADVICE: dict[GroupRoute, str] = {
    "argument": "pass `groups=` to this call",
    "folds": "compute the folds beforehand, as `cv=list(GroupKFold().split(X, y, groups))`, and "
    "pass no `groups=` to `fit`",
    "routing": "call `sklearn.set_config(enable_metadata_routing=True)`, and pass the groups as "
    '`groups=` to `fit`, or as `params={"groups": groups}` to a function',
}


def check(flow: Flow) -> Iterator[Report]:
    uses = flow.graph.group_uses
    # A helper may pass groups to whichever splitter it gets, and only some splitters need them.
    right = [u for u in uses if u.given is not False and u.splitter and u.splitter.has("groups")]
    served = {use.site.place for use in right}
    for site, splitter, given, route in uses:
        needs_groups = bool(splitter and splitter.has("groups"))
        if given in (None, needs_groups) or (given and site.place in served):
            continue
        if any(use.splitter is splitter and not use.site.can_meet(site) for use in right):
            continue  # another branch passes them, and the test that picks it is unknown
        name = f"`{splitter.name}`" if splitter else "an integer or default `cv`"
        trace = [(splitter.site, "the splitter")] if splitter else []
        if given:
            yield Report(
                site,
                f"groups are passed, but {name} ignores them",
                "the groups have no effect here",
                trace,
                "rows of one group land on both sides, so the score is too high for new groups",
                _ADVICE[route] if route == "folds" else _USE_A_GROUP_SPLITTER,
            )
        else:
            yield Report(
                site,
                f"{name} needs groups, but none are passed",
                "no groups here",
                trace,
                "this call raises a `ValueError`",
                _ADVICE[route],
            )
