"""Leave-one-out predictions of a classifier are pooled into one ranking metric.

The same holds for leave-P-out. The metric is ROC AUC, average precision or one of their curves.

## Why it matters

Holding out a positive lowers the training share of positives, and with it that row's predicted
score. A negative does the reverse. The pooled score is therefore too **low**: on 40 rows of noise,
a strongly regularised logistic regression had a ROC AUC of 0.11, where the truth was 0.50.

rebalancedcv's `RebalancedLeaveOneOut` and `RebalancedLeavePOut` keep every training fold at one
class balance. They need `y` as a NumPy array and p + 1 rows of each class, and
`RebalancedLeavePOut` does not work inside a search.

## Example

```python
risk = cross_val_predict(SVC(), X, y, cv=LeaveOneOut(), method="decision_function")  # expect: LK405
print(roc_auc_score(y, risk))
```

## Use instead

```python
from rebalancedcv import RebalancedLeaveOneOut

y = np.asarray(y)
risk = cross_val_predict(SVC(), X, y, cv=RebalancedLeaveOneOut(), method="decision_function")
print(roc_auc_score(y, risk))
```
"""

from collections.abc import Iterator

from leaklint.queries.flow import Flow
from leaklint.rules.common import Report


def check(flow: Flow) -> Iterator[Report]:
    for prediction in flow.graph.predictions:
        rankings = [score for score in prediction.scores if score.metric.has("ranking")]
        for folds in flow.lineage.held_out_by(prediction) if rankings else ():
            splitter = folds.splitter
            if not splitter or not splitter.has("leave_out"):
                continue
            pooled = [score for score in rankings if folds.site not in score.site.loops]
            if pooled and not (splitter.has("groups") or splitter.has("rebalanced")):
                yield Report(
                    folds.site,
                    f"predictions from `{splitter.name}` folds are pooled into one "
                    f"`{pooled[0].metric.name}`",
                    "each training fold's class balance moves against its held-out label",
                    [(pooled[0].site, "pooled here")],
                    "the pooled score is biased downward, most for small tables and strong "
                    "regularisation",
                    "use rebalancedcv's `RebalancedLeaveOneOut` or `RebalancedLeavePOut`; they "
                    "need `y` as "
                    "an array and p + 1 rows per class, and `RebalancedLeavePOut` fails in a "
                    "search",
                )
