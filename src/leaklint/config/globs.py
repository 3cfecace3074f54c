"""The globs of `exclude` and `per-file-ignores`, which match as ruff's do: `*` crosses folders."""

import fnmatch
import glob
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

MAX_ALTERNATIVES = 1000
_LITERAL_OR_CLASS = re.compile(r"\\(.)|\[([!^]?)(\]?(?:\[:\w+:\]|\\.|[^\]])*+)\]", re.DOTALL)
_NAMED_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


def for_fnmatch(pattern: str) -> str:
    """Respell what `fnmatch` lacks: backslash escapes, `[^a]` and `[[:digit:]]`."""

    def member(found: re.Match[str]) -> str:
        return found[1] or _NAMED_CLASSES.get(found[2], found[0])

    def respelled(found: re.Match[str]) -> str:
        if found[1]:
            return f"[{found[1]}]" if found[1] in "*?[{,}" else found[1]
        members = re.sub(r"\\(.)|\[:(\w+):\]", member, found[3])
        return f"[{'!' * bool(found[2])}{members}]"

    return _LITERAL_OR_CLASS.sub(respelled, pattern)


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")


def alternatives(pattern: str) -> list[str]:
    """The `fnmatch` patterns that a glob stands for. Raises `ValueError` if there are too many."""
    found = list(islice(_expanded(for_fnmatch(pattern)), MAX_ALTERNATIVES + 1))
    if len(found) > MAX_ALTERNATIVES:
        raise ValueError(f"the glob `{pattern}` has over {MAX_ALTERNATIVES:,} alternatives")
    return found


def _expanded(pattern: str) -> Iterator[str]:
    """Braces without a comma stay, as in a shell: `{{cookiecutter.name}}` is a folder's name."""
    groups: list[list[int]] = []
    for token in re.finditer(r"\[!?\]?[^\]]*\]|[{,}]", pattern):
        if token[0] == "{":
            groups.append([token.start()])
        elif groups and token[0] == ",":
            groups[-1].append(token.start())
        elif groups and token[0] == "}" and len(marks := groups.pop()) > 1:
            before, after = pattern[: marks[0]], pattern[token.end() :]
            for start, end in zip(marks, [*marks[1:], token.start()], strict=True):
                yield from _expanded(before + pattern[start + 1 : end] + after)
            return
    if folders := re.search(r"(?<![^/])\*\*/(?=.)", pattern):
        for between in ("", "*/"):
            yield from _expanded(pattern[: folders.start()] + between + pattern[folders.end() :])
    else:
        yield pattern


@lru_cache(maxsize=1024)
def _compiled(globs: tuple[str, ...], root: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """What a name must match, and what an absolute path must."""
    patterns = [each for pattern in globs for each in alternatives(pattern) if each]
    folder = glob.escape(root).replace(os.sep, "/").rstrip("/")
    paths = [f"{folder}/{pattern.lstrip('/')}" for pattern in patterns]
    paths += filter(os.path.isabs, patterns)
    return any_of(p for p in patterns if "/" not in p), any_of(map(posixpath.normpath, paths))


def matches(path: str, globs: tuple[str, ...], root: str) -> bool:
    """A glob matches the path from the root. One without a slash also matches the name alone."""
    names, paths = _compiled(globs, root)
    whole = os.path.abspath(path)
    return bool(names.match(os.path.basename(whole)) or paths.match(whole.replace(os.sep, "/")))


def covers(path: str, globs: tuple[str, ...], root: str) -> bool:
    """Whether a glob matches the path, or a folder between it and the root."""
    path = os.path.abspath(path)
    while path not in (root, os.path.dirname(path)):
        if matches(path, globs, root):
            return True
        path = os.path.dirname(path)
    return False
