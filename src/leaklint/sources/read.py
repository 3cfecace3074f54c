"""Read a script or notebook into a `Document`, or say why that cannot be done."""

import os
import re
import stat
from importlib.util import decode_source

from leaklint.sources.document import Cell, Document, UnreadableError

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
    """Turn a file's content into its cells. The path's suffix tells a notebook from a script."""
    _check_size(path, len(content))
    if is_notebook(path):
        from leaklint.sources.notebook import code_cells

        return Document(path, code_cells(content))
    if isinstance(content, bytes):
        content = _decode(content)
    if content.startswith(LFS_POINTER):
        raise UnreadableError(LFS_MESSAGE)
    return Document(path, (cell(None, content),))


def cell(number: int | None, text: str) -> Cell:
    return Cell(number, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def _decode(content: bytes) -> str:
    try:
        return decode_source(content)
    except UnicodeDecodeError as error:
        raise undecodable(error) from error
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise UnreadableError(
            f"cannot decode the file ({error}); save it as UTF-8 or give it a right coding line"
        ) from error


def undecodable(error: UnicodeDecodeError) -> UnreadableError:
    return UnreadableError(
        f"byte 0x{error.object[error.start]:02x} is not in the file's encoding, {error.encoding}; "
        "save the file as UTF-8",
        error.object.count(b"\n", 0, error.start) + 1,
    )


def merge_conflict(text: str) -> UnreadableError | None:
    marker = re.search(r"^<{7}(?: |$)", text, re.MULTILINE)
    if marker is None:
        return None
    line = text.count("\n", 0, marker.start()) + 1
    return UnreadableError("the file holds unresolved merge conflict markers", line)


def _lower(text: str | None) -> str:
    return (text or "unknown cause").lower()


LFS_POINTER = "version https://git-lfs."
LFS_MESSAGE = "the file is a Git LFS pointer; run `git lfs pull` to get its content"
