"""LK404: stratify the split by its labels."""

import libcst as cst

from leaklint.findings import Fix
from leaklint.fixes.editor import Editor, require
from leaklint.graph.rows import Division


def plan(editor: Editor, division: Division) -> Fix:
    require(division.name == "train_test_split")
    require(all(twin.has_plain_labels for twin in editor.flow.divisions_at(division)))
    code = editor.code(division.site)
    require(
        len(code.positional) > 1 and editor.flow.lineage.labels(division) == division.labels.names
    )
    labels = code.text(code.positional[1])
    require("(" not in labels)  # a call such as `pop` cannot be made twice
    if given := code.argument(None, "stratify"):
        require(isinstance(given, cst.Name) and given.value == "None")
        editor.replace(code, given, labels)
    else:
        last = code.call.args[-1].value
        end = code.bounds(last)[1]
        require(not last.rpar)
        editor.edit(code.line.unit, end, end, f", stratify={labels}")
    return editor.fix(f"pass `stratify={labels}`")
