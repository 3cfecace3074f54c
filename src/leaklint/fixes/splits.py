"""Read a `train_test_split` statement."""

from typing import NamedTuple

import libcst as cst

from leaklint.fixes.editor import Code, Editor, names_in, require
from leaklint.flow.graph import Division


class Split(NamedTuple):
    code: Code
    X_train: str
    X_test: str
    y_train: str
    y_test: str

    def arguments(self, *names: str) -> list[tuple[cst.BaseExpression, str]]:
        """The arguments that mention any of the names, each of which must be one of them."""
        found = []
        for argument in self.code.call.args:
            text = self.code.text(argument.value)
            if not names_in(text).isdisjoint(names):
                require(text in names)
                found.append((argument.value, text))
        return found


def read_split(editor: Editor, division: Division) -> Split:
    require(division.name == "train_test_split")
    code = editor.code(division.site)
    require(len(code.positional) == 2)
    return Split(code, *code.targets(4))
