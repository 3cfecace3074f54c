"""Fixes as a unified diff."""

import difflib
import os
import re

from leaklint.report.text import printable
from leaklint.sources import read


def unified_diff(path: str, before: bytes, after: bytes) -> str:
    """A notebook's shows its cells' source, as ruff's does."""
    name = path.replace(os.sep, "/")
    if read.is_notebook(path):
        cells = zip(read.load(path, before).cells, read.load(path, after).cells, strict=True)
        texts = [
            (_quoted(f"{name}:cell {old.number}"), _encodable(old.text), _encodable(new.text))
            for old, new in cells
        ]
    else:
        header = _quoted(name) + "\t" * (" " in name)  # or `patch` ends the name at the space
        texts = [(header, _decoded(before), _decoded(after))]
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for header, old, new in texts
        for line in difflib.unified_diff(_lines(old), _lines(new), header, header)
    )


def _quoted(name: str) -> str:
    """An odd name as git writes it, which `git apply` and `patch` read back."""
    if printable(name) == name.strip() and not re.search(r'["\\]', name):
        return name
    escaped = re.sub(rb'[^ -~]|["\\[]', lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(name))
    return f'"{escaped.decode()}"'


def _decoded(content: bytes) -> str:
    return content.decode("utf-8", "surrogateescape")


def _encodable(cell: str) -> str:
    return cell.encode("utf-8", "backslashreplace").decode() + "\n"


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)
