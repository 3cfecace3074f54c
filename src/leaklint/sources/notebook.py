"""The Python cells of a Jupyter notebook. Outputs are never looked at."""

import json
from typing import Any

from leaklint.sources import text
from leaklint.sources.cell_magics import declares_python, first_magic
from leaklint.sources.document import Document, UnreadableError

_NOTEBOOK_LANGUAGE = (
    ("application/vnd.databricks.v1+notebook", "language"),
    ("language_info", "name"),
    ("kernelspec", "language"),
    ("language",),
)
_CELL_LANGUAGE = (
    ("vscode", "languageId"),
    ("language",),
    ("microsoft", "language"),
    ("polyglot_notebook", "kernelName"),
    ("dotnet_interactive", "language"),
)
"""Where in `metadata` each tool names the language. The first that is there counts."""


def load(path: str, content: bytes | str) -> Document:
    """An empty file has no cells."""
    if not content or content.isspace():
        return Document(path, ())
    notebook = _load(content)
    if not isinstance(notebook, dict):
        raise UnreadableError("not a notebook: the JSON is not an object")
    listed = _upgrade(notebook) if "worksheets" in notebook else notebook.get("cells")
    if not isinstance(listed, list):
        raise UnreadableError("not a notebook: it has no list of cells")
    default = _language(notebook, _NOTEBOOK_LANGUAGE) or "python"
    cells, has_python = [], _is_python(default)
    for number, cell in enumerate(listed, 1):
        if _field(cell, "cell_type") == "code":
            source = text.cell(number, _source(number, cell))
            language = _language(cell, _CELL_LANGUAGE) or default
            is_python = _is_python(language) or declares_python(source.text)
            has_python |= is_python
            if is_python or first_magic(source.text) == "run":
                cells.append(source)
    if not has_python:
        return Document(path, (), f"its language is {default[:40]}")
    return Document(path, tuple(cells))


def is_notebook_json(content: str) -> bool:
    try:
        notebook = _load(content)
    except UnreadableError:
        return False
    return any(isinstance(_field(notebook, key), list) for key in ("cells", "worksheets"))


def _load(content: bytes | str) -> object:
    content = content.removeprefix("\ufeff") if isinstance(content, str) else content
    try:
        return json.loads(content, object_hook=_without_outputs)
    except UnicodeDecodeError as error:
        raise text.undecodable(error) from error
    except json.JSONDecodeError as error:
        raise _cause(error) from error
    except (RecursionError, ValueError) as error:
        raise UnreadableError(f"the notebook's JSON cannot be loaded: {error}") from error


def _without_outputs(node: dict[str, object]) -> object:
    """Outputs are let go as they are read, since they may be most of the file."""
    return None if "output_type" in node else node


def _cause(error: json.JSONDecodeError) -> UnreadableError:
    if error.doc.startswith(text.LFS_POINTER):
        return UnreadableError(text.LFS_MESSAGE)
    if conflict := text.merge_conflict(error.doc):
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


def _language(holder: object, places: tuple[tuple[str, ...], ...]) -> str:
    named = (_field(holder, "metadata", *place) for place in places)
    return next((name for name in named if isinstance(name, str) and name), "")


def _is_python(language: str) -> bool:
    return "python" in language.lower() or language.lower() in ("py", "pyspark")


def _source(number: int, cell: object) -> str:
    source = _field(cell, "source") or ""
    if isinstance(source, str):
        return source
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        return "".join(source)
    raise UnreadableError(f"not a notebook: the source of cell {number} is not text")
