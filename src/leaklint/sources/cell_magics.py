"""What the magics at the top of a cell make of the rest of it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from leaklint.sources.magics import RUNNERS

_MAGIC = r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+(%%?)([\w!-]++)(?![?.])([^\n]*+)"
_WRAPPERS = {*RUNNERS, "capture", "local", "notify", "pyinstrument", "scalene"}
_INTERPRETER = r"(?:\S*/)?(?:i?python|pypy)(?:3[\d.]*+)?"
_MAX_PATH = 4096
_OTHER_LANGUAGES = ("sql", "md", "md-sandbox", "scala", "r", "sh", "fs", "skip", "environment")
"""Databricks gives the language of a whole cell with one percent sign."""


class Place(Enum):
    """Where a cell's Python runs."""

    NOTEBOOK = auto()
    NOWHERE = auto()
    """The cell is not Python."""
    FILE = auto()
    SUBPROCESS = auto()
    ENGINES = auto()
    """Those of IPython Parallel, which keep their names from one `%%px` to the next."""


class Header(NamedTuple):
    place: Place = Place.NOTEBOOK
    keeps_names: bool = True
    is_guess: bool = False
    """The cell may be in another language. It is Python only if it parses."""
    file: str = ""
    appends: bool = False


PLAIN = Header()
NOT_PYTHON = Header(Place.NOWHERE)


def header_of(text: str) -> Header:
    """Read the magics that are stacked at the top of a cell."""
    header, position = PLAIN, 0
    while "%" in text and (magic := re.compile(_MAGIC).match(text, position)):
        sign, name, arguments = magic.groups()
        if sign == "%":
            return header if position else _language(name, arguments)
        if name in ("writefile", "file"):
            return _written(arguments)
        if name == "script":
            is_python = any(re.fullmatch(_INTERPRETER, word) for word in arguments.split())
            return Header(Place.SUBPROCESS) if is_python else NOT_PYTHON
        if re.fullmatch(_INTERPRETER, name):
            return Header(Place.SUBPROCESS)
        if name == "px":
            header = header if "--local" in arguments else header._replace(place=Place.ENGINES)
        elif name == "spark":  # Python for sparkmagic, and Scala for Synapse
            header = header._replace(is_guess=True)
        elif name not in _WRAPPERS:
            return NOT_PYTHON
        elif name in RUNNERS and not RUNNERS[name].keeps_names:
            header = header._replace(keeps_names=False)
        position = magic.end()
    return header


def first_magic(text: str) -> str:
    """The name of the magic with which a cell starts, if it does."""
    magic = re.match(_MAGIC, text)
    return magic[2] if magic else ""


def declares_python(text: str) -> bool:
    """Whether a cell is Python even in a notebook of another language."""
    return first_magic(text) in ("python", "py", "pyspark", "local")


def _language(name: str, arguments: str) -> Header:
    if name.lower() not in _OTHER_LANGUAGES:
        return PLAIN
    if name in ("sql", "R") and arguments.strip():  # in Jupyter, `%sql SELECT 1` takes one line
        return Header(is_guess=True)
    return NOT_PYTHON


def _written(arguments: str) -> Header:
    words = [word.strip("'\"") for word in re.findall(r""""[^"]*+"|'[^']*+'|\S++""", arguments)]
    name = next((word for word in words if not word.startswith("-")), "")
    suffix = re.search(r"\.(\w++)\Z", name)
    if len(name) > _MAX_PATH or (suffix and suffix[1].lower() not in ("py", "pyw", "ipy")):
        return NOT_PYTHON
    # `%%writefile {trainer_file}` does not say what it writes.
    appends = "-a" in words or "--append" in words
    return Header(Place.FILE, is_guess=not suffix, file=name, appends=appends)
