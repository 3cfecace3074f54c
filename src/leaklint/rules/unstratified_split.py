"""The classes are imbalanced, and the split or the folds are not stratified.

A sampler, `class_weight` or `scale_pos_weight` is the evidence of imbalance. Group, time-ordered
and rebalanced splitters are not reported.

## Why it matters

The rare class's share of the held-out part is left to chance, so the score swings with the seed,
and a small fold may hold none of that class.

## Example

```python
X_train, X_test, y_train, y_test = train_test_split(X, y)  # expect: LK404
model = SVC(class_weight="balanced").fit(X_train, y_train)
print(f1_score(y_test, model.predict(X_test)))
```

## Use instead

```python
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)
model = SVC(class_weight="balanced").fit(X_train, y_train)
print(f1_score(y_test, model.predict(X_test)))
```
"""

from collections.abc import Iterator

from leaklint.graph.events import Fit
from leaklint.queries.flow import Flow
from leaklint.rules.common import Report, quoted


def check(flow: Flow) -> Iterator[Report]:
    for division in flow.lineage.divisions:
        # Resampled rows are balanced, and that they are divided is another rule's finding.
        if division.stratified is not False or any(rows.is_resampled for rows in division.inputs):
            continue
        fits = (use for use in flow.lineage.uses[division] if isinstance(use, Fit))
        fit = next((fit for fit in fits if flow.imbalance(fit)), None)
        if fit is None:
            continue
        splitter = division.splitter
        yield Report(
            splitter.site if splitter and division.internal else division.site,
            f"{quoted(division.subject)} is divided without stratification, though "
            f"`{flow.imbalance(fit)}` shows that the classes are imbalanced",
            "ignores the label",
            [(fit.site, "the model is fitted here")],
            "the rare class's share of the held-out rows is left to chance, so the score is noisy",
            "use `StratifiedKFold` or `StratifiedShuffleSplit`"
            if splitter
            else "pass the labels as `stratify=`",
            division,
        )
