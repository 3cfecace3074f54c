"""Find the user's own modules on disk. They are read, never imported."""

import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property

from leaklint.sources import read
from leaklint.sources.document import Document, UnreadableError

_PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")
_MAX_PARENTS = 4
_IMPORT = re.compile(r"import[ \t(]++((?<=\()[^()]*+|[\w., \t*]++)")
_FROM = re.compile(r"from[ \t]++(\.*+)[ \t]*+([\w.]*+)[ \t]*+\Z")


class ModuleFinder:
    """Resolves the imports of one checked file and of the modules that it leads to."""

    def __init__(self, path: str, installed: frozenset[str]) -> None:
        """`installed` names the packages that are never taken for the user's own."""
        self._folder = os.path.dirname(os.path.abspath(path))
        self._installed = installed
        self._added: list[str] = []
        self._found: dict[tuple[str, str], str | None] = {}
        self._documents: dict[str, Document | None] = {}

    @cached_property
    def _roots(self) -> list[str]:
        """The file's folder and its parents up to the project's root, each with its `src`."""
        roots: list[str] = []
        folder, parents = self._folder, 0
        while parents <= _MAX_PARENTS:
            roots += [folder, os.path.join(folder, "src")]
            parent = os.path.dirname(folder)
            if parent == folder or any(_exists(folder, name) for name in _PROJECT_MARKERS):
                break
            parents += not _exists(folder, "__init__.py")
            folder = parent
        return [root for root in roots if os.path.isdir(root)]

    def forget(self) -> None:
        """Look at the disk afresh."""
        self._found.clear()
        self._documents.clear()

    def add_root(self, folder: str) -> None:
        """Follow a `sys.path.append` of a literal folder."""
        self._added.append(os.path.normpath(os.path.join(self._folder, folder)))
        self._found.clear()

    def find(self, name: str, importer: str, level: int = 0) -> str | None:
        """The file of a module, or the folder of a package that has no `__init__.py`."""
        parts = name.split(".") if name else []
        if not level and (parts[0] in sys.stdlib_module_names or parts[0] in self._installed):
            return None
        folder = os.path.dirname(os.path.abspath(importer))
        if level:
            return member(os.path.normpath(os.path.join(folder, *[".."] * (level - 1))), *parts)
        if (name, folder) not in self._found:
            roots = dict.fromkeys([folder, *self._added, *self._roots])
            found = [path for root in roots if (path := member(root, *parts))]
            self._found[name, folder] = min(found, key=os.path.isdir, default=None)
        return self._found[name, folder]

    def find_run(self, target: str, importer: str) -> str | None:
        """The file that a `%run` names. Databricks leaves out the suffix."""
        path = os.path.normpath(os.path.join(os.path.dirname(os.path.abspath(importer)), target))
        return next(filter(os.path.isfile, (path, path + ".py", path + ".ipynb")), None)

    def load(self, path: str) -> Document | None:
        """None if the module is unreadable, which is reported when that file itself is checked."""
        if path not in self._documents:
            try:
                self._documents[path] = read.load(path, read.read_bytes(path))
            except UnreadableError:
                self._documents[path] = None
        return self._documents[path]

    def may_import(self, text: str, importer: str) -> Iterator[str]:
        """The user's files that a text seems to import or run, judged without parsing it."""
        if "sys.path" in text:
            for folder in re.findall(r"""sys\.path\.\w+\((?:\d+, *)?['"]([^'"\n]+)""", text):
                self.add_root(folder)
        for match in _IMPORT.finditer(text):
            source = _FROM.search(text, max(match.start() - 120, 0), match.start())
            level, package = (len(source[1]), source[2]) if source else (0, "")
            if source and not ((level or package) and self.find(package, importer, level)):
                continue
            names = re.findall(r"[\w.]+", re.sub(r"\bas +\w+", "", match[1]))
            for name in (
                [package, *(f"{package}.{n}".lstrip(".") for n in names)] if source else names
            ):
                parts = name.split(".")
                for end in range(1, len(parts) + 1):
                    if (level or parts[0]) and (
                        path := self.find(".".join(parts[:end]), importer, level)
                    ):
                        yield path
        if "%run" in text or "'run" in text:
            for target in re.findall(r"""[%']run(?:', *u?)?(?: +-\w\b)* *['"]?([^\s'"]+)""", text):
                if path := self.find_run(target, importer):
                    yield path


def member(folder: str, *parts: str) -> str | None:
    path = os.sep.join((folder, *parts))
    if parts and os.path.isfile(path + ".py") and not _exists(path, "__init__.py"):
        return path + ".py"
    if not os.path.isdir(path):
        return None
    return os.path.join(path, "__init__.py") if _exists(path, "__init__.py") else path


def _exists(folder: str, name: str) -> bool:
    return os.path.exists(os.path.join(folder, name))
