"""From a file's bytes to its text, and what commonly stands in the way."""

import re
from importlib.util import decode_source

from leaklint.sources.document import Cell, UnreadableError

LFS_POINTER = "version https://git-lfs."
LFS_MESSAGE = "the file is a Git LFS pointer; run `git lfs pull` to get its content"
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){2}|(?:\0[^\0]){2}")


def cell(number: int | None, text: str) -> Cell:
    return Cell(number, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def decode(content: bytes, obeys_coding_line: bool) -> str:
    if _UTF_16.match(content):
        raise UnreadableError("the file is in UTF-16, which Python cannot read; save it as UTF-8")
    try:
        return decode_source(content) if obeys_coding_line else content.decode()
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
