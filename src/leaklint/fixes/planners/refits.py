"""LK304: transform the held-out part with the transformer that was fitted on the training part."""

import libcst as cst

from leaklint.findings import Fix
from leaklint.fixes.editor import Editor, expect, require
from leaklint.fixes.planners.transformers import can_transform
from leaklint.graph.events import Prediction
from leaklint.graph.influences import in_order
from leaklint.graph.rows import Learning
from leaklint.queries.learned import Leak


def plan(editor: Editor, leak: Leak) -> Fix:
    refit, prediction = leak.learning, expect(Prediction, leak.use)
    require(can_transform(refit))
    learnings = editor.flow.graph.learnings
    require(
        all(
            other.rows is refit.rows or other.site.loops
            for other in editor.flow.learnings_at(refit)
        )
    )
    trained = {
        influence.site.place: influence
        for fit in prediction.fits
        for influence in in_order(fit.influences, Learning)
        if (influence.name, influence.columns) == (refit.name, refit.columns)
        and influence.site.serial < refit.site.serial
        and editor.flow.lineage.sides_seen(influence.rows, leak.division) == {0}
    }
    require(len(trained) == 1 and refit.site.place not in trained)
    (fitted,) = trained.values()
    # Nothing else may have been fitted with that object since.
    require(
        not any(
            other.transformer is fitted.transformer
            and fitted.site.serial < other.site.serial < refit.site.serial
            and other.site.place != fitted.site.place
            for other in learnings
        )
    )
    code, source = editor.code(refit.site), editor.code(fitted.site)
    name = expect(cst.Name, source.method.value).value
    require(source.method.attr.value in ("fit", "fit_transform"))
    require(name not in source.line.binds or source.method.attr.value == "fit")
    is_same = fitted.transformer is refit.transformer
    require(is_same or editor.index.holds([name], source.line, code.line))
    if code.method.attr.value == "fit_transform":
        receiver = code.text(code.method.value)
        require(
            is_same
            or not receiver.isidentifier()
            or not any(editor.index.mentioning(receiver, code.line.number))
        )
        editor.replace(
            code,
            code.call,
            f"{receiver if is_same else name}.transform({code.text(code.needed(0, 'X'))})",
        )
    elif (
        isinstance(code.site.statement_node, cst.Expr)
        and code.site.statement_node.value is code.call
    ):
        require(is_same)
        code.require_whole_line()
        editor.remove(code.line)
    else:
        require(code.method.attr.value == "fit")
        editor.replace(code, code.call, name)
    return editor.fix(f"transform the held-out part with `{name}` as it was fitted")
