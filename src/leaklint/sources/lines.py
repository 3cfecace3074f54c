"""Cut source text into logical lines without parsing it, and refuse what is nested too deeply."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from leaklint.sources.magics import MAGIC_LINE

MAX_NESTING = 100
MAX_CHAIN = 2000

STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'(?:[^'\\\n]++|\\.)*+'"
)
STRING_OR_COMMENT = re.compile(rf"{STRING}|#[^\n]*", re.DOTALL)
# After a quote that opens no string, the rest of the line is taken as it is: trying each later
# quote again would take quadratic time.
_PHYSICAL_LINE = re.compile(
    rf"""((?:[^"'#\\\n]++|{STRING}|\\.)*+)(?:#[^\n]*|([^\n]*))""", re.DOTALL
)
_BLANK_LINES = re.compile(r"(?:[ \t\f]*+(?:#[^\n]*+|\\)?(?:\n|\Z))*+(?:[ \t]*+\f)*+([ \t]*+)")


class Line(NamedTuple):
    """A logical line: `text[start:end]` is its code, without indent or final comment."""

    indent: int
    start: int
    end: int
    code: str
    """The line with each string literal and comment cut down to one `"`."""
    is_magic: bool


def comments_in(text: str) -> list[str]:
    return [token.rstrip() for token in STRING_OR_COMMENT.findall(text) if token.startswith("#")]


def logical_lines(text: str) -> Iterator[Line]:
    position, size = 0, len(text)
    while position < size:
        blank = _BLANK_LINES.match(text, position)
        assert blank
        start = position = blank.end()
        if start == size:
            return
        indent = start - blank.start(1)
        if magic := MAGIC_LINE.match(text, start):
            yield Line(indent, start, magic.end(), "", True)
            position = magic.end() + 1
            continue
        code, depth = "", 0
        while True:
            line = _PHYSICAL_LINE.match(text, position)
            assert line
            part = line[1]
            if '"' in part or "'" in part:
                part = STRING_OR_COMMENT.sub('"', part)
            code += part
            depth += part.count("(") + part.count("[") + part.count("{")
            depth -= part.count(")") + part.count("]") + part.count("}")
            position = line.end() + 1
            if depth <= 0 or position > size:
                break
            code += " "
        yield Line(indent, start, line.end() if line[2] else line.end(1), code, False)


def excess(text: str, line: Line) -> str | None:
    """Name the limit that a line exceeds. LibCST's parser would overflow its stack on it."""
    if line.end - line.start <= MAX_NESTING:
        return None
    source = text[line.start : line.end]
    code = line.code
    if "{" in source and re.search(r"""(?i)\b(?:[ft]r?|r[ft])['"]""", source):
        code += "," + ",".join(re.findall(r"\{(?!\{\s)[^}\n]*\}", source)).replace('"', "")
    if len(code) <= MAX_CHAIN and sum(map(code.count, "([{")) <= MAX_NESTING:
        return None
    # A chain is the run of operators since the last comma, in each bracket that is still open.
    chains, total = [0], 0
    for token in re.findall(
        r'[][(){},"+\-*/%@&|^~.<>=]|\b(?:not|and|or|if|for|await|lambda)\b', code
    ):
        if token in ")]}":
            total -= chains.pop() if len(chains) > 1 else 0
        elif token == ",":
            total -= chains[-1]
            chains[-1] = 0
        else:
            total += 1
            chains[-1] += token != "lambda"  # the commas of its parameters do not end a lambda
            if token in "([{":
                chains.append(0)
        if len(chains) > MAX_NESTING + 1:
            return f"brackets are nested deeper than the limit of {MAX_NESTING}"
        if total > MAX_CHAIN:
            return f"an expression is longer than the limit of {MAX_CHAIN} chained operations"
    return None
