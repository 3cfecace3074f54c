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
_CODE = rf"""(?P<code>(?:[^"'#\\\n]++|{STRING}|\\.)*+)(?:#[^\n]*|(?P<rest>[^\n]*))"""
_BLANK_LINES = r"(?:[ \t\f]*+(?:#[^\n]*+|\\)?(?:\n|\Z))*+(?:[ \t]*+\f)*+"
_FIRST_LINE = re.compile(
    rf"{_BLANK_LINES}(?P<indent>[ \t]*+)(?:{MAGIC_LINE}|{_CODE})",
    re.DOTALL,
)
_NEXT_LINE = re.compile(rf"\s*+{_CODE}", re.DOTALL)
_BINDINGS = re.compile(
    r"(?:^|[:;])[ \t]*+((?:(?:[\w, \t)\[\]*]|(?<!\w)\()++[-+/|&]?=(?!=))++|\w++(?=:))"
    r"|\b(?:def|class|as) ++(\w++)|^[ \t]*+for\b([\w, \t()]*?)\bin\b|\b(\w++) *+:=",
    re.MULTILINE,
)


class LogicalLine(NamedTuple):
    """A logical line: `text[start:end]` is its code, without indent or final comment."""

    indent: int
    start: int
    end: int
    code: str
    """The line with each string literal and comment cut down to one `"`."""
    is_magic: bool


def bound_names(code: str) -> frozenset[str]:
    """The names that the lines may bind, judged without parsing them."""
    return frozenset(re.findall(r"\w+", " ".join(map(" ".join, _BINDINGS.findall(code)))))


def comments_in(text: str) -> list[str]:
    return [token.rstrip() for token in STRING_OR_COMMENT.findall(text) if token.startswith("#")]


def logical_lines(text: str) -> Iterator[LogicalLine]:
    position, size = 0, len(text)
    while position < size:
        line = _FIRST_LINE.match(text, position)
        assert line
        margin, start = line.span("indent")
        if start == size:
            return
        code, depth = "", 0
        while (part := line["code"]) is not None:
            if '"' in part or "'" in part:
                part = STRING_OR_COMMENT.sub('"', part)
            if "\\" in part:
                part = part.replace("\\\n", " ")
            code += f" {part.strip()}" if code else part
            depth += part.count("(") - part.count(")") + part.count("[") - part.count("]")
            if "{" in part or "}" in part:
                depth += part.count("{") - part.count("}")
            if depth <= 0 or line.end() >= size:
                break
            line = _NEXT_LINE.match(text, line.end())
            assert line
        position = line.end() + 1
        end = line.end() if part is None or line["rest"] else line.end("code")
        yield LogicalLine(start - margin, start, end, code, part is None)


def excess(text: str, line: LogicalLine) -> str | None:
    """Name the limit that a line exceeds. LibCST's parser would overflow its stack on it."""
    source = text[line.start : line.end]
    code = line.code
    if source.count("{") > code.count("{") and re.search(r"""(?i)\b(?:[ft]r?|r[ft])['"]""", source):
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
