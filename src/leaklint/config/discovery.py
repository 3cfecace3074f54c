"""Find the files to check."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from leaklint.config.settings import Configuration

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    Ignores = tuple[tuple[str, GitIgnoreSpec], ...]

_SUFFIXES = (".py", ".ipynb")
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


def discover(
    paths: Sequence[str], configuration: Configuration, force_exclude: bool = False
) -> list[str]:
    """Each file once, in sorted order. A folder that cannot be listed is returned as a file is,
    so that it gets its LK001."""
    walk = _Walk(configuration)
    found: list[str] = []
    for path in paths:
        if not os.path.lexists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        if force_exclude and is_excluded(path, configuration):
            continue
        if os.path.isdir(path):
            found += walk.files(path)
        else:
            found.append(path)
    unique: dict[str, str] = {}
    for path in sorted(found, key=os.path.islink):
        unique.setdefault(os.path.realpath(path), os.path.normpath(path))
    return sorted(unique.values())


def is_excluded(path: str, configuration: Configuration) -> bool:
    """Whether the path, or a folder above it within its project, is excluded."""
    settings, path = configuration.for_file(path), os.path.abspath(path)
    while path not in (settings.root, os.path.dirname(path)):
        if settings.excludes(path):
            return True
        path = os.path.dirname(path)
    return False


class _Walk:
    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._visited: set[str] = set()

    def files(self, top: str) -> Iterator[str]:
        pending = [(top, _ignores_above(os.path.abspath(top)))]
        while pending:
            folder, ignores = pending.pop()
            real = os.path.realpath(folder)
            if real in self._visited:
                continue
            self._visited.add(real)
            try:
                entries = sorted(os.scandir(folder), key=lambda entry: entry.name, reverse=True)
            except OSError:
                yield folder
                continue
            if folder != top and any(entry.name in _ENVIRONMENT_MARKERS for entry in entries):
                continue
            ignores += _ignores_in(os.path.abspath(folder))
            for entry in entries:
                is_folder = os.path.isdir(entry)
                if not (is_folder or entry.name.lower().endswith(_SUFFIXES)):
                    continue
                if self._configuration.for_file(entry.path).excludes(entry.path):
                    continue
                if _is_ignored(os.path.abspath(entry.path) + "/" * is_folder, ignores):
                    continue
                if not is_folder:
                    yield entry.path
                elif not entry.is_symlink():
                    pending.append((entry.path, ignores))
                elif not real.startswith(os.path.join(os.path.realpath(entry.path), "")):
                    pending.insert(0, (entry.path, ignores))  # last, so that real names win


def _ignores_in(folder: str) -> Ignores:
    try:
        with open(
            os.path.join(folder, ".gitignore"), encoding="utf-8-sig", errors="surrogateescape"
        ) as file:
            lines = file.read().splitlines()
    except OSError:
        return ()
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:  # git passes over a pattern that is malformed
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return ((os.path.join(folder, ""), GitIgnoreSpec.from_lines(filter(is_valid, lines))),)


def _ignores_above(top: str) -> Ignores:
    """The `.gitignore` files of the repository above a folder, unless they ignore that folder:
    what is named is checked."""
    folders, folder = [], top
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return ()
        folder = os.path.dirname(folder)
        folders.append(folder)
    ignores = tuple(ignore for folder in reversed(folders) for ignore in _ignores_in(folder))
    return () if _is_ignored(top + "/", ignores) else ignores


def _is_ignored(path: str, ignores: Ignores) -> bool:
    for folder, spec in reversed(ignores):
        verdict = spec.check_file(path.removeprefix(folder)).include
        if verdict is not None:
            return verdict
    return False
