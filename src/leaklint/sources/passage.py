"""A stretch of a file that is parsed as a whole, and how one that does not parse is divided."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from leaklint.sources.cell_magics import PLAIN, Header
from leaklint.sources.excerpt import Excerpt
from leaklint.sources.lines import CONTINUES, logical_lines

PERCENT_MARKER = r"(?m)^[ \t]*+# ?%%(?: [^\n]*+)?$"
_MARKER = rf"{PERCENT_MARKER}|^# ?(?:In\[[ \d]*+\]:|COMMAND -{{10}}$)"


class Extent(Enum):
    CELL = auto()
    CELLS = auto()
    """Cells of an export. They stay together if they can, since a marker may lie inside a block."""
    SCRIPT = auto()


class Passage(NamedTuple):
    code: Excerpt
    header: Header = PLAIN
    extent: Extent = Extent.CELL

    def cells(self) -> list["Passage"]:
        """The cells that this may be several of. A script without markers has none."""
        # Jupytext comments out magics, which can leave a block empty: `if a:` over `# !ls`.
        magics = re.finditer(r"(?m)^[ \t]++(# )[%!?][a-zA-Z.~$/{]", self.code.text)
        code = self.code.without(magic.span(1) for magic in magics)
        starts = [marker.start() for marker in re.finditer(_MARKER, code.text)]
        if not starts and self.extent is Extent.SCRIPT:
            return []
        return [
            Passage(cell, self.header) for cell in code.cut_at(starts or _paragraphs(code.text))
        ]


def _paragraphs(text: str) -> Iterator[int]:
    """Where an unmarked cell may start: after a blank line, where no open block can go on."""
    indents: list[int] = []
    end, opens = 0, False
    for line in logical_lines(text):
        goes_on = opens or CONTINUES.match(line.code) or line.indent in indents[1:]
        if not goes_on and re.search(r"\n[ \t]*+\n", text[end : line.start]):
            indents = []
            yield line.start - line.indent
        indents = [*(indent for indent in indents if indent < line.indent), line.indent]
        end, opens = line.end, line.code.rstrip().endswith(":") or line.code.startswith("@")
