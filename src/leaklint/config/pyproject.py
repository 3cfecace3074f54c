"""Find leaklint's table in a TOML file, and tables that were meant to be it."""

import re
from collections.abc import Callable, Iterator, Mapping

from leaklint.config.spelling import likeness

MIN_LIKENESS = 0.85
"""One letter wrong passes. The names of other linters do not."""


def read_table(file: str, warn: Callable[[str], None], is_named: bool) -> object | None:
    """The value of `[tool.leaklint]`. Raises `OSError`, or `ValueError` for a malformed file,
    unless that was only come across and is no concern of leaklint's."""
    import tomllib

    with open(file, "rb") as handle:
        content = handle.read()
    text = content.decode("utf-8-sig", "replace")
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError):
        if not is_named and "leaklint" not in text.replace("\0", ""):  # UTF-16 has the zeros
            return None
        content.decode()  # a wrong encoding is the better explanation
        raise
    for keys in _misspelled(document):
        key = re.search(rf"""(?m)^[^#=\n]*?\b{re.escape(keys[-1])}["' \t]*[].=]""", text)
        line = f":{text.count(chr(10), 0, key.start()) + 1}" if key else ""
        warn(f"{file}{line}: `[{'.'.join(keys)}]` is not read; the table is `[tool.leaklint]`")
    tools = document.get("tool")
    table: object | None = tools.get("leaklint") if isinstance(tools, dict) else None
    if table is not None:
        content.decode()  # a glob with a replaced character would match nothing
    return table


def _misspelled(document: Mapping[str, object]) -> Iterator[tuple[str, ...]]:
    for outer, value in document.items():
        if not isinstance(value, dict):
            continue
        if _resembles_leaklint(outer):
            yield (outer,)
        elif likeness(outer, "tool") >= 0.75:
            for inner in filter(_resembles_leaklint, value):
                if (outer, inner) != ("tool", "leaklint"):
                    yield outer, inner


def _resembles_leaklint(key: str) -> bool:
    letters = re.sub(r"[\W_]", "", key.lower()).removesuffix("ml")
    return "leaklint" in letters or likeness(letters, "leaklint") >= MIN_LIKENESS
