"""Read a script or notebook into a `Document`, or say why that cannot be done."""

import os
import stat

from leaklint.sources import quarto, text
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.text import cell as cell

MEGABYTE = 1 << 20
MAX_SCRIPT_BYTES = 20 * MEGABYTE
MAX_NOTEBOOK_BYTES = 500 * MEGABYTE


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def size_limit(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if is_notebook(path) else MAX_SCRIPT_BYTES


def _check_size(path: str, size: int) -> None:
    if size > size_limit(path):
        raise UnreadableError(f"the file is over the limit of {size_limit(path) // MEGABYTE} MB")


def read_bytes(path: str) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file")
        _check_size(path, status.st_size)
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise UnreadableError(f"cannot read the file: {_lower(error.strerror)}") from error


def load(path: str, content: bytes | str) -> Document:
    """Turn a file's content into its cells. The path's suffix tells which form it has."""
    _check_size(path, len(content))
    if is_notebook(path):
        from leaklint.sources import notebook

        return notebook.load(path, content)
    if isinstance(content, bytes):
        content = text.decode(content, obeys_coding_line=not quarto.is_quarto(path))
    if content.startswith(text.LFS_POINTER):
        raise UnreadableError(text.LFS_MESSAGE)
    script = cell(None, content)
    if script.text.lstrip().startswith("{"):
        from leaklint.sources import notebook

        if notebook.is_notebook_json(script.text):
            return Document(path, (), "it is a notebook, but its name does not end in .ipynb")
    if quarto.is_quarto(path):
        script = script._replace(text=quarto.without_prose(script.text))
        if not script.text:
            return Document(path, (), "it runs no Python chunk")
    return Document(path, (script,))


def _lower(cause: str | None) -> str:
    return (cause or "unknown cause").lower()
