"""Which of a project's files import which, judged from their text and only as far as is asked."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from leaklint.graph.closure import closure
from leaklint.project.outline import HYDRA, Outline, outline_of
from leaklint.rules.needs import plain_words
from leaklint.sources import configs, read
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.modules import ModuleFinder

MAX_CONFIGURATIONS = 1000


class Imports:
    def __init__(
        self, files: list[str], known: Mapping[str, Outline], finder: ModuleFinder, root: str
    ) -> None:
        """`files` are the real paths of the project's programs and configuration files."""
        self.programs = [path for path in files if not path.endswith(configs.SUFFIXES)]
        self._configurations = [path for path in files if path.endswith(configs.SUFFIXES)]
        self._imported: dict[str, frozenset[str]] = {}
        self._outlines = dict(known)
        self._finder, self._root = finder, root
        self._finders: dict[str, ModuleFinder] = {}
        self._words: dict[str, set[str]] = {}

    def document(self, path: str) -> Document:
        return self._finder.load(path) or Document(path, ())

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            folder = os.path.dirname(path)
            if folder not in self._finders:
                self._finders[folder] = self._finder.beside(path)
            self._outlines[path] = outline_of(
                self.document(path), self._finders[folder], self._root
            )
        return self._outlines[path]

    @cached_property
    def configured_text(self) -> str | None:
        """That of all the configuration files. None if there are too many to read."""
        if len(self._configurations) > MAX_CONFIGURATIONS:
            return None
        texts = []
        for path in filter(configs.is_small, self._configurations):
            with suppress(UnreadableError):
                texts.append(read.read_bytes(path).decode(errors="replace"))
        return "\n".join(texts)

    def _imported_by(self, path: str) -> frozenset[str]:
        """Where only the interpreter can tell which file a module is, any of its name may be it."""
        outline = self.outline(path)
        if not (outline.sought or outline.instantiates):
            return outline.imports
        if path not in self._imported:
            names = outline.sought | (self._targets if outline.instantiates else set())
            guesses = (file for name in names for file in self._by_name.get(name, ()))
            self._imported[path] = outline.imports.union(guesses)
        return self._imported[path]

    @cached_property
    def _targets(self) -> set[str]:
        return plain_words(
            " ".join(re.findall(r"_target_\W++([\w.]++)", self.configured_text or ""))
        )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        files = defaultdict(list)
        for path in self.programs:
            files[_name_of(path)].append(path)
        return files

    def reach(self, paths: Iterable[str]) -> set[str]:
        """The files, and each that they may import, directly or not."""
        return closure(paths, self._imported_by)

    def importers(self, modules: Iterable[str]) -> set[str]:
        """The modules, and each file that may import one, directly or not."""
        return closure(modules, self._direct_importers)

    def dependents(self, modules: Iterable[str]) -> set[str]:
        """The modules, and each program that may run their code. One that imports a package need
        not use all that its `__init__` does, so it must also name something that leads there."""
        found = new = set(modules)
        waiting = self.importers(found) - found
        while new:
            names = set[str]().union(*(self.outline(path).names for path in new))
            run = (p for p in new if self.outline(p).calls or not p.endswith("__init__.py"))
            direct = {path for module in run for path in self._direct_importers(module)}
            new = {p for p in waiting if p in direct or not names.isdisjoint(self._words_of(p))}
            found, waiting = found | new, waiting - new
        return found

    def _words_of(self, path: str) -> set[str]:
        if path not in self._words:
            self._words[path] = plain_words(self.document(path).text)
        return self._words[path]

    def _direct_importers(self, module: str) -> Iterable[str]:
        """Until every file is outlined, only those that have the module's name need be."""
        if len(self._outlines) >= len(self.programs):
            return self._by_module.get(module, ())
        package = os.path.dirname(module) if module.endswith("__init__.py") else None
        name = _name_of(module)
        return [
            path
            for path in self.programs
            if (package and path.startswith(package))
            or any(name in c.text or HYDRA in c.text for c in self.document(path).cells)
            if module in self._imported_by(path)
        ]

    @cached_property
    def _by_module(self) -> dict[str, list[str]]:
        importers = defaultdict(list)
        for path in self.reach(self.programs):
            for module in self._imported_by(path):
                importers[module].append(path)
        return importers


def _name_of(module: str) -> str:
    return os.path.basename(module.removesuffix(f"{os.sep}__init__.py").removesuffix(".py"))
