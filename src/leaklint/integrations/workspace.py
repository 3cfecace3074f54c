"""The text of the editor's open documents."""

import re
from bisect import bisect_left
from itertools import accumulate

from lsprotocol import types
from pygls.workspace import Workspace

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


class EditorWorkspace(Workspace):
    """Applies edits by the protocol's lines. pygls also ends a line at a form feed or U+2028."""

    def update_text_document(
        self,
        text_doc: types.VersionedTextDocumentIdentifier,
        change: types.TextDocumentContentChangeEvent,
    ) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            text = self.get_text_document(text_doc.uri).source
            start, end = (self._offset(text, p) for p in (change.range.start, change.range.end))
            whole = text[:start] + change.text + text[end:]
            change = types.TextDocumentContentChangeWholeDocument(whole)
        super().update_text_document(text_doc, change)

    def _offset(self, text: str, position: types.Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        for number, line in enumerate(_LINE.finditer(text)):
            if number == position.line:
                units = [0, *accumulate(map(self.position_codec.client_num_units, line[1]))]
                return line.start() + min(bisect_left(units, position.character), len(line[1]))
        return len(text)
