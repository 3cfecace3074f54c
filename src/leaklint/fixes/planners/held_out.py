"""LK104: leave the held-out part as it is."""

from leaklint.findings import Fix
from leaklint.fixes.editor import Editor, require
from leaklint.fixes.planners.resampling import (
    drop,
    read_resampling,
    reads_of_sampler,
    require_no_array_use,
)
from leaklint.queries.row_changes import HeldOutChange


def plan(editor: Editor, change: HeldOutChange) -> Fix:
    step, flow = change.step, editor.flow
    require(step.sampler)
    # A helper that also resamples the training part must go on doing so.
    held_out = {other.step for other in flow.changes.held_out}
    require(
        all(twin in held_out for twin in flow.resamplings() if twin.site.place == step.site.place)
    )
    resampling = read_resampling(editor, step)
    require(not reads_of_sampler(editor, resampling))
    require_no_array_use(editor, resampling, step, ("[]", "reshape"))
    drop(editor, resampling)
    return editor.fix("do not resample the held-out part")
