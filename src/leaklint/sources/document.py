"""A script or notebook as text, whatever it was read from."""

from typing import NamedTuple


class Cell(NamedTuple):
    """A notebook's code cell, or the whole of a script, whose `number` is None.

    Every line of `text` ends in a line feed alone.
    """

    number: int | None
    text: str


class Document(NamedTuple):
    """The Python cells of one file, in the order in which they run.

    The path need not exist. Imports of the user's own modules are resolved from its folder.
    """

    path: str
    cells: tuple[Cell, ...]
    skip_reason: str = ""
    """Why the file is not checked at all, such as that its language is R."""


class UnreadableError(Exception):
    """A file or cell cannot be turned into Python. The message names the cause."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.message = message
        self.line = line
        self.column = column
