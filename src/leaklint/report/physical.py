"""Positions as CI systems need them: a path from the working directory, and physical lines."""

import os
from functools import lru_cache

from leaklint.findings import Finding, Span
from leaklint.report import Run, relative
from leaklint.sources.document import UnreadableError
from leaklint.sources.layout import SavedFile
from leaklint.sources.read import read_bytes


class Locator:
    def __init__(self, run: Run) -> None:
        self._contents = run.contents
        self.file = lru_cache(maxsize=4)(self._open)

    def _open(self, path: str) -> SavedFile:
        return SavedFile(path, self._contents.get(path) or read_bytes(path))

    def span(self, span: Span) -> Span:
        path = relative(span.path).replace(os.sep, "/")
        if span.cell is None:
            return span._replace(path=path)
        try:
            file = self.file(span.path)
            start = file.place(span.cell, span.line, span.column)
            return Span(path, None, *start, *file.place(span.cell, span.end_line, span.end_column))
        except (UnreadableError, ValueError, LookupError):  # it has changed since it was checked
            return Span(path, None, 1, 1, 1, 1)


def with_cell(text: str, span: Span) -> str:
    """These formats have no field for a cell, so the message names it."""
    return text if span.cell is None else f"cell {span.cell}, line {span.line}: {text}"


def description(finding: Finding) -> str:
    return with_cell(finding.message, finding.span)
