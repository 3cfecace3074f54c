"""`# noqa` on any line of a statement, and `# leaklint: noqa` for a whole file."""

import re
from collections.abc import Iterable, Iterator

from leaklint.findings import Edit, Finding
from leaklint.sources.document import Document
from leaklint.sources.lines import STRING_OR_COMMENT

_CODES = r"(?::\s*(?P<codes>[A-Z]+[0-9]+(?:[,\s]+[A-Z]+[0-9]+)*)|(?![\w:]))"
_LINE = rf"#\s*(?i:noqa){_CODES}"
_FILE = rf"#\s*leaklint\s*:\s*(?i:noqa){_CODES}"


def _directives(pattern: str, text: str) -> Iterator[re.Match[str]]:
    if "noqa" in text.lower():
        for token in STRING_OR_COMMENT.finditer(text):
            if token[0].startswith("#"):
                yield from re.compile(pattern).finditer(text, *token.span())


def _covers(directives: Iterable[re.Match[str]], code: str) -> bool:
    return any(
        not each["codes"] or code in re.findall(r"\w+", each["codes"]) for each in directives
    )


def unsuppressed(findings: list[Finding], document: Document) -> list[Finding]:
    whole = [each for cell in document.cells for each in _directives(_FILE, cell.text)]
    return [
        finding
        for finding in findings
        if not _covers(whole, finding.code)
        and not _covers(_directives(_LINE, "\n".join(finding.statement.lines)), finding.code)
    ]


def suppression(finding: Finding) -> Edit:
    """The edit that silences a finding. It goes on the statement's last line, which can end
    neither in a backslash nor inside a string."""
    statement = finding.statement
    text = "\n".join(statement.lines)
    start = len(text) - len(statement.lines[-1])
    existing = [
        each for each in _directives(_LINE, text) if each.start() >= start and each["codes"]
    ]
    if existing:
        column, content = existing[0].end("codes") - start + 1, f", {finding.code}"
    else:
        column, content = len(statement.lines[-1].rstrip()) + 1, f"  # noqa: {finding.code}"
    line = statement.span.end_line
    return Edit(statement.span._replace(line=line, column=column, end_column=column), content)
