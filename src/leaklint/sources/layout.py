"""Where cells lie in a file as it is saved, for CI annotations and for writing edits back."""

import io
import json
import re
import tokenize
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from leaklint.findings import Edit
from leaklint.sources.quarto import is_quarto
from leaklint.sources.read import is_notebook

_LINE_END = re.compile(r"\r\n|\r|\n")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_DECODER = json.JSONDecoder()


class Replacement(NamedTuple):
    start: int
    end: int
    content: str


class OverlapError(Exception):
    """Two replacements would change the same text."""


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    parts, position = [], 0
    for start, end, content in sorted(replacements, key=lambda each: each[:2]):
        if start < position:
            raise OverlapError
        parts += [text[position:start], content]
        position = end
    return "".join(parts) + text[position:]


class Text:
    """Text with its line ends as they were saved."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.text))]

    @property
    def line_end(self) -> str:
        first = _LINE_END.search(self.text)
        return first[0] if first else "\n"

    def offset(self, line: int, column: int) -> int:
        if line > len(self._starts):
            return len(self.text)
        mark = line == 1 and self.text.startswith("\ufeff")
        return min(self._starts[line - 1] + column - 1 + mark, len(self.text))

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def replacements(self, edits: Iterable[Edit]) -> list[Replacement]:
        return [
            Replacement(
                self.offset(span.line, span.column),
                self.offset(span.end_line, span.end_column),
                content.replace("\n", self.line_end),
            )
            for span, content in edits
        ]

    def edited(self, edits: Iterable[Edit]) -> str:
        return replaced(self.text, self.replacements(edits))


class _Source(NamedTuple):
    """A cell's `source` value, and each JSON string in it with its place and its value."""

    start: int
    end: int
    strings: list[Replacement]

    @property
    def text(self) -> Text:
        return Text("".join(string.content for string in self.strings))


class SavedFile(Text):
    """A script or notebook that has already been read without error."""

    def __init__(self, path: str, content: bytes) -> None:
        self._is_notebook = is_notebook(path)
        if self._is_notebook:
            self.encoding: str = json.detect_encoding(content)
        elif is_quarto(path):
            self.encoding = "utf-8"
        else:
            self.encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0]
        super().__init__(content.decode(self.encoding, "surrogatepass"))

    def encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogatepass")

    def place(self, cell: int | None, line: int, column: int) -> tuple[int, int]:
        """The physical line and column of a position in a cell."""
        if cell is None:
            return line, column
        source = self._sources[cell - 1]
        offset = source.text.offset(line, column)
        starts = [0, *accumulate(len(string.content) for string in source.strings)][:-1]
        if not starts:
            return self.position(source.start)
        number = bisect_right(starts, offset) - 1
        string = source.strings[number]
        characters = _JSON_CHARACTER.findall(self.text, string.start + 1, string.end - 1)
        return self.position(string.start + 1 + len("".join(characters[: offset - starts[number]])))

    def replacements(self, edits: Iterable[Edit]) -> list[Replacement]:
        if not self._is_notebook:
            return super().replacements(edits)
        cells: dict[int, list[Edit]] = defaultdict(list)
        for edit in edits:
            cells[edit.span.cell or 0].append(edit)
        sources = ((self._sources[cell - 1], edits) for cell, edits in sorted(cells.items()))
        return [Replacement(s.start, s.end, self._render(s, s.text.edited(e))) for s, e in sources]

    def _render(self, source: _Source, text: str) -> str:
        """The new source in the old one's form. Lines that did not change keep their spelling."""
        first, last = source.strings[0], source.strings[-1]
        spelled = {
            string.content: self.text[string.start : string.end] for string in source.strings
        }
        is_ascii = self.text[source.start : source.end].isascii()
        is_list = first.start != source.start
        lines = re.findall(r"[^\n]*\n|[^\n]+", text) if is_list else [text]
        opening = self.text[source.start : first.start]
        separator = "," + (opening[1:] or " ")
        if len(source.strings) > 1:
            separator = self.text[first.end : source.strings[1].start]
        strings = (spelled.get(line) or json.dumps(line, ensure_ascii=is_ascii) for line in lines)
        return opening + separator.join(strings) + self.text[last.end : source.end]

    @cached_property
    def _sources(self) -> list[_Source]:
        top = self._members(self._skip(0))
        sheets = (
            map(self._members, self._items(top["worksheets"])) if "worksheets" in top else [top]
        )
        sources = []
        for start in (start for sheet in sheets for start in self._items(sheet.get("cells"))):
            cell = self._members(start)
            value = cell.get("input", cell.get("source", start))
            strings = self._items(value) if self.text[value] == "[" else [value]
            decoded = ((at, *_DECODER.raw_decode(self.text, at)) for at in strings)
            sources.append(
                _Source(
                    value,
                    _DECODER.raw_decode(self.text, value)[1],
                    [
                        Replacement(at, end, text)
                        for at, text, end in decoded
                        if isinstance(text, str)
                    ],
                )
            )
        return sources

    def _skip(self, position: int) -> int:
        gap = _BETWEEN_VALUES.match(self.text, position)
        assert gap
        return gap.end()

    def _items(self, start: int | None) -> Iterator[int]:
        """Where each value in a JSON array starts, or each key and value in an object."""
        if start is not None and self.text[start] in "[{":
            position = self._skip(start + 1)
            while self.text[position] not in "]}":
                yield position
                position = self._skip(_DECODER.raw_decode(self.text, position)[1])

    def _members(self, start: int) -> dict[str, int]:
        items = self._items(start if self.text[start] == "{" else None)
        return {_DECODER.raw_decode(self.text, key)[0]: next(items) for key in items}
