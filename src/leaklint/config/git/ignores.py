"""What git passes over in a folder: whatever is ignored and not tracked."""

import os
from functools import cached_property
from typing import NamedTuple

from leaklint.config import git
from leaklint.config.git.options import expanded, is_true, read_options, user_file
from leaklint.config.git.patterns import IgnoreFile


class Repository:
    """A checkout. In a worktree or a submodule, `.git` is a file that names git's folder."""

    def __init__(self, root: str) -> None:
        marker = os.path.join(root, ".git")
        self._folder = _named_in(marker, "gitdir: ") or marker
        common = _named_in(os.path.join(self._folder, "commondir")) or self._folder
        self._options = read_options(self._folder, common)
        self.folds_case = is_true(self._options.get("core.ignorecase", ""))
        users = expanded(self._options.get("core.excludesfile", user_file("ignore")), root)
        self.ignore_files = tuple(
            IgnoreFile(git.text(file), "", self.folds_case)
            for file in (os.path.join(common, "info", "exclude"), users)
        )

    @cached_property
    def tracked(self) -> set[str]:
        """The tracked files and submodules, and the folders that hold them."""
        from leaklint.config.git.index import tracked_paths

        is_sha256 = self._options.get("extensions.objectformat") == "sha256"
        found: set[str] = set()
        for path in tracked_paths(self._folder, 32 if is_sha256 else 20):
            while path and path not in found:
                found.add(path)
                path = path.rpartition("/")[0]
        return found


def _named_in(file: str, prefix: str = "") -> str | None:
    path = git.text(file).removeprefix(prefix).rstrip("\n")
    return os.path.realpath(expanded(path, os.path.dirname(file))) if path else None


def _is_checkout(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


class Ignores(NamedTuple):
    """The rules that hold in one folder. Outside a repository, only `.gitignore` files count."""

    repository: Repository | None = None
    prefix: str = ""
    """The folder's path from where the rules start: empty, or ending in a slash."""
    files: tuple[IgnoreFile, ...] = ()
    """The strongest comes first."""
    is_ignored: bool = False
    """The folder itself is ignored, and is entered only for what is tracked."""

    @classmethod
    def of_named(cls, folder: str) -> "Ignores":
        """What is named is checked, so the rules above a folder lapse if they ignore it."""
        folder = root = os.path.realpath(folder)
        names = []
        while not _is_checkout(root):
            root, name = os.path.split(root)
            if not name:
                return cls()._with_own(folder)
            names.append(name)
        ignores = cls()._with_own(root)
        for name in reversed(names):
            root = os.path.join(root, name)
            if ignores._match(name, is_folder=True):
                ignores = ignores._replace(files=())
            ignores = ignores.entering(root)
        return ignores

    def entering(self, folder: str) -> "Ignores":
        """The rules of a folder that lies directly in this one."""
        name = os.path.basename(folder)
        inner = self._replace(prefix=f"{self.prefix}{name}/", is_ignored=self._match(name, True))
        return inner._with_own(folder)

    def hide(self, name: str, is_folder: bool) -> bool:
        return self._match(name, is_folder) and not (
            self.repository and self.prefix + name in self.repository.tracked
        )

    def _match(self, name: str, is_folder: bool) -> bool:
        verdicts = (file.verdict(self.prefix + name, is_folder) for file in self.files)
        return self.is_ignored or next((each for each in verdicts if each is not None), False)

    def _with_own(self, folder: str) -> "Ignores":
        ignores = self
        if _is_checkout(folder):
            repository = Repository(os.path.realpath(folder))
            ignores = Ignores(repository, files=repository.ignore_files)
        path = os.path.join(folder, ".gitignore")
        if os.path.islink(path) or not (text := git.text(path)):  # git follows no such link
            return ignores
        folds_case = bool(ignores.repository and ignores.repository.folds_case)
        own = IgnoreFile(text, ignores.prefix, folds_case)
        return ignores._replace(files=(own, *ignores.files))
