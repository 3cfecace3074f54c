"""Describe a syntax error. Python words and places them better than LibCST does."""

import ast
import re
import warnings

from leaklint.sources.lines import logical_lines

PYTHON_2 = "this is Python 2 syntax, and only Python 3 is checked"
_PYTHON_2_MESSAGES = (
    "Missing parentheses in call",
    "multiple exception types",
    "leading zeros in decimal",
    "Function parameters cannot be parenthesized",
    "Lambda expression parameters cannot be parenthesized",
)
# `print "a" % b`, `raise Error, "a"`, `a <> b`, `10L`, `ur"a"`, and backticks for `repr`.
_PYTHON_2_CODE = (
    r'(?:^|[:;] *+)(?:print|exec)(?: ++\w| *+")|\braise [\w.]++ *+,|[\w)\]"] *+<>|\b\d++L\b|\bur"'
    r"|[=(,+] *+`[^`]++`"
)


def cause(text: str) -> tuple[str, int, int]:
    """The message, the line and the 0-based column."""
    if text.startswith("<<<<<<<"):
        return "unresolved merge conflict markers", 1, 0
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        python = error
    except (ValueError, RecursionError, MemoryError) as error:
        return f"syntax error: {error}", 1, 0
    else:
        return "LibCST cannot parse this statement, though Python can", 1, 0
    place = max(python.lineno or 1, 1), max((python.offset or 1) - 1, 0)
    if python.msg.startswith(_PYTHON_2_MESSAGES) or any(
        re.search(_PYTHON_2_CODE, line.code) for line in logical_lines(text)
    ):
        return PYTHON_2, *place
    message = re.sub(r" \(detected at line \d+\)| on line \d+", "", python.msg)
    return f"syntax error: {message}", *place
