"""LK101 and LK103, where a class is drawn with `resample` or `sample` and stacked with the rest."""

import re

import libcst as cst

from leaklint.findings import Fix
from leaklint.fixes.editor import Editor, require
from leaklint.fixes.planners.downstream import RESHAPES, Downstream, Resampler
from leaklint.graph.rows import Op, Step
from leaklint.queries.row_changes import Effect, RowChange


def plan(editor: Editor, change: RowChange) -> Fix:
    """Keep each class as it is, and balance the training part with a random sampler."""
    downstream = Downstream(editor, change.step)
    draws = [other for other in editor.flow.changes.before if _is_twin(other, change)]
    require(all(other.effect is change.effect for other in draws))
    for division in downstream.first:
        # The sampler needs a table and one column of labels: the column that the classes are of.
        selection = change.node.parents[0].cause
        require(isinstance(selection, Step) and selection.by_value and division.has_plain_labels)
        require(isinstance(selection, Step) and selection.columns.names == division.labels.names)
    seed = ""
    for other in draws:
        step = other.step
        require(step.op is Op.DRAW and not step.duplicates and step.fraction is None)
        require(other.node.parents[0].fact and step.replace == (other.effect is Effect.ADDS))
        code = editor.code(step.site)
        if step.name == "resample":
            require(len(code.positional) == 1)
            source = code.positional[0]
        else:
            require(step.name == "sample")
            source = code.method.value
        require(isinstance(source, cst.Name | cst.Subscript))
        # The sampler makes the classes equal, which a size such as `2 * len(rare)` does not.
        require(not any(re.search(r"[*/]", code.text(each.value)) for each in code.call.args))
        editor.replace(code, code.call, code.text(source))
        if isinstance(given := code.argument(None, "random_state"), cst.Integer):
            seed = f"random_state={given.value}"
    steps = {other.step for other in draws}
    for fit in editor.flow.below(change.step).fits:  # another sampler may count on these sizes
        require(not fit.samplers and steps.issuperset(editor.flow.resamplings(fit.rows)))
    late = not downstream.is_by_splits
    require(RESHAPES.isdisjoint(use.name for use in downstream.before_resampling(late)))
    require(not any(use.name == "[]" for use in downstream.before_resampling(late=False)))
    require(not downstream.undivided_fits or late)
    module, name = (
        ("over", "RandomOverSampler")
        if change.effect is Effect.ADDS
        else ("under", "RandomUnderSampler")
    )
    here = editor.code(draws[0].step.site).line
    local = editor.imported(f"imblearn.{module}_sampling", name, here)
    sampler = Resampler(f"{local}({seed})", "fit_resample", here)
    if late:
        downstream.resample_late(sampler)
    else:
        downstream.resample_at_divisions(sampler)
    return editor.fix(
        f"split first, and balance the training part with imbalanced-learn's `{name}`"
    )


def _is_twin(other: RowChange, change: RowChange) -> bool:
    """Another class that is resampled for the same division."""
    is_resampling = other.effect in (Effect.ADDS, Effect.REMOVES_BY_CLASS)
    return is_resampling and other.divisions[0] is change.divisions[0]
