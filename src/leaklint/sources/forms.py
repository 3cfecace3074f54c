"""The Python in a document of any form, sorted into the programs that it makes up.

Besides its own program, a notebook holds one for each script that its cells write or hand to
another process.
"""

import os
from collections.abc import Iterator

from leaklint.sources import exports, nbconvert, quarto
from leaklint.sources.cell_magics import Place, header_of
from leaklint.sources.document import Cell, Document, Script
from leaklint.sources.excerpt import whole
from leaklint.sources.passage import Passage
from leaklint.sources.prompts import without_prompts


def passages(document: Document) -> list[tuple[Cell, Passage]]:
    """The Python of the program that the document stands for."""
    return [
        (cell, passage) for script, cell, passage in _sorted(document) if script == document.script
    ]


def scripts(document: Document) -> list[Document]:
    """The document's other programs, each with only the cells that hold it."""
    cells: dict[Script, dict[Cell, None]] = {}
    for script, cell, _ in _sorted(document):
        if script:
            cells.setdefault(script, {})[cell] = None
    return [document._replace(cells=tuple(own), script=script) for script, own in cells.items()]


def _sorted(document: Document) -> Iterator[tuple[Script | None, Cell, Passage]]:
    """Each passage of Python, after the script that it belongs to, if it does."""
    continued: dict[str | Place, Script] = {}
    for cell in document.cells:
        count = 0
        for passage in _passages(document.path, cell):
            header, script = passage.header, None
            if header.place is Place.NOWHERE:
                continue
            if header.place is not Place.NOTEBOOK:
                name = header.file and os.path.normpath(header.file)
                key = name or header.place
                if key not in continued or not (header.appends or key is Place.ENGINES):
                    continued[key] = Script(cell.number, count, name, header.appends)
                    count += 1
                script = continued[key]
            yield script, cell, passage


def _passages(path: str, cell: Cell) -> Iterator[Passage]:
    text = whole(cell.text)
    if cell.number is not None:
        codes = [without_prompts(text)]
    elif quarto.is_quarto(path):
        codes = [without_prompts(text.part(c.start, c.end)) for c in quarto.chunks(cell.text)]
    else:
        for passage in exports.passages(path, cell.text):
            yield passage._replace(code=without_prompts(passage.code))
        # Wrapped cells that run in the notebook itself are read where they stand, as statements.
        wrapped = nbconvert.wrapped_cells(cell.text)
        codes = [code for code in wrapped if header_of(code.text).place is not Place.NOTEBOOK]
    yield from (Passage(code, header_of(code.text)) for code in codes)
