"""The Python cells of a Jupyter notebook. Outputs are never looked at."""

import json
from typing import Any

from leaklint.sources import read
from leaklint.sources.document import Cell, UnreadableError


def code_cells(content: bytes | str) -> tuple[Cell, ...]:
    """Return no cells for an empty file or a notebook in another language."""
    if not content or content.isspace():
        return ()
    notebook = _load(content)
    if not isinstance(notebook, dict):
        raise UnreadableError("not a notebook: the JSON is not an object")
    if not _is_python(_language(notebook)):
        return ()
    cells = _upgrade(notebook) if "worksheets" in notebook else notebook.get("cells")
    if not isinstance(cells, list):
        raise UnreadableError("not a notebook: it has no list of cells")
    return tuple(
        read.cell(number, _source(number, cell))
        for number, cell in enumerate(cells, 1)
        if _field(cell, "cell_type") == "code"
        and _is_python(_field(cell, "metadata", "vscode", "languageId"))
    )


def _load(content: bytes | str) -> object:
    content = content.removeprefix("\ufeff") if isinstance(content, str) else content
    try:
        return json.loads(content, object_hook=_without_outputs)
    except UnicodeDecodeError as error:
        raise read.undecodable(error) from error
    except json.JSONDecodeError as error:
        raise _cause(error) from error
    except (RecursionError, ValueError) as error:
        raise UnreadableError(f"the notebook's JSON cannot be loaded: {error}") from error


def _without_outputs(node: dict[str, object]) -> object:
    """Outputs are let go as they are read, since they may be most of the file."""
    return None if "output_type" in node else node


def _cause(error: json.JSONDecodeError) -> UnreadableError:
    if error.doc.startswith(read.LFS_POINTER):
        return UnreadableError(read.LFS_MESSAGE)
    if conflict := read.merge_conflict(error.doc):
        return conflict
    if (
        error.msg.startswith("Unterminated")
        or not error.doc.rstrip().endswith("}")
        or (error.pos >= len(error.doc.rstrip()))
    ):
        what = "is cut off" if error.doc.lstrip().startswith("{") else "is not JSON"
    else:
        what = "is not valid JSON"
    detail = error.msg.lower().removesuffix(" at").removesuffix(" starting")
    return UnreadableError(f"the notebook {what}: {detail}", error.lineno, error.colno)


def _upgrade(notebook: dict[str, Any]) -> object:
    """Convert format 3, without its outputs. Format 4 is spared the slow import of nbformat."""
    import nbformat
    from nbformat.v4.convert import upgrade_cell

    try:
        return [
            upgrade_cell(nbformat.from_dict(cell | {"outputs": [], "metadata": {}}))  # type: ignore[no-untyped-call]
            if cell["cell_type"] == "code"
            else cell
            for sheet in notebook["worksheets"]
            for cell in sheet["cells"]
        ]
    except (TypeError, KeyError, RecursionError) as error:
        raise UnreadableError(f"the format 3 notebook is malformed: {error!r}") from error


def _field(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _language(notebook: object) -> object:
    return (
        _field(notebook, "metadata", "language_info", "name")
        or _field(notebook, "metadata", "kernelspec", "language")
        or _field(notebook, "metadata", "language")
    )


def _is_python(language: object) -> bool:
    return not isinstance(language, str) or language.lower().startswith(
        ("python", "ipython", "pyspark")
    )


def _source(number: int, cell: object) -> str:
    source = _field(cell, "source") or ""
    if isinstance(source, str):
        return source
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        return "".join(source)
    raise UnreadableError(f"not a notebook: the source of cell {number} is not text")
