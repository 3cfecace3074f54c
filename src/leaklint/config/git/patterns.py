"""The patterns of one ignore file."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from leaklint.config.globs import any_of, for_fnmatch


class Pattern(NamedTuple):
    segments: Sequence[str]
    only_folders: bool
    ignores: bool

    @classmethod
    def parse(cls, line: str) -> "Pattern":
        body = re.sub(r"\*{3,}", "**", line.removeprefix("!").removesuffix("/"))
        segments = (body.removeprefix("/") if "/" in body else f"**/{body}").split("/")
        if segments[-1] == "**":
            segments.append("*")  # what is inside a folder, and not the folder itself
        return cls([*map(for_fnmatch, segments)], line.endswith("/"), not line.startswith("!"))

    def matches(self, names: Sequence[str]) -> bool:
        ends = {0}
        for segment in self.segments:
            if segment == "**":
                ends = set(range(min(ends), len(names) + 1))
            else:
                ends = {i + 1 for i in ends if i < len(names) and fnmatchcase(names[i], segment)}
            if not ends:
                return False
        return len(names) in ends


class IgnoreFile:
    def __init__(self, text: str, folder: str, folds_case: bool) -> None:
        """`folder` is where the patterns start from: empty, or a path that ends in a slash."""
        self._folder = folder
        self._folds_case = folds_case
        lines = re.findall(r"(?m)^(?!#)((?: *+(?:\\.|[^ \\\n]))++) *$", self._folded(text))
        self._patterns = [Pattern.parse(line) for line in reversed(lines)]
        self._names = any_of(pattern.segments[-1] for pattern in self._patterns)

    def _folded(self, text: str) -> str:
        return text.lower() if self._folds_case else text

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches the path itself ignores it."""
        names = self._folded(path.removeprefix(self._folder)).split("/")
        if self._names.match(names[-1]):
            for pattern in self._patterns:
                if (is_folder or not pattern.only_folders) and pattern.matches(names):
                    return pattern.ignores
        return None
