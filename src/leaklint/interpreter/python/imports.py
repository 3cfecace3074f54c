"""Names that come from libraries, and from the user's other modules."""

import os
from collections.abc import Callable
from functools import lru_cache

from leaklint import catalog
from leaklint.interpreter.python.builtins import BUILTINS
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Library, Module, Scope, Value
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.modules import ModuleFinder, member
from leaklint.sources.program import Program, parse_document

MAX_MODULES = 200
MAX_IMPORT_DEPTH = 24


class Loader:
    """Runs each of the user's modules once, when one of its names is first needed."""

    def __init__(self, finder: ModuleFinder, run: Callable[[Program, Scope], None]) -> None:
        self.finder = finder
        self._run = run
        self._modules: dict[str, Module] = {}
        self._started: set[str] = set()
        self._depth = 0

    def module(self, name: str, path: str) -> Module:
        if path not in self._modules:
            self._modules[path] = Module(name, path, Scope(None, path))
        return self._modules[path]

    def enter(self, path: str, scope: Scope) -> None:
        """Register the checked file, so that an import cycle ends at it."""
        self._modules[path] = Module("", path, scope)
        self._started.add(path)

    def names(self, module: Module) -> dict[str, Value]:
        if module.path not in self._started and len(self._started) < MAX_MODULES:
            self._started.add(module.path)
            self.run_file(module.path, module.scope)
        return module.scope.names

    def run_file(self, path: str, scope: Scope) -> None:
        document = self.finder.load(path) if os.path.isfile(path) else None
        if document and self._depth < MAX_IMPORT_DEPTH and (program := _parsed(document)):
            self._depth += 1
            self._run(program, scope)
            self._depth -= 1


def _parsed(document: Document) -> Program | None:
    try:
        return parse_document(document)
    except UnreadableError:
        return None


def library(m: Machine, name: str) -> Library:
    m.uses_polars |= name.startswith("polars")
    return Library(name, m.declared[name]) if name in m.declared else _catalogued(name)


@lru_cache(maxsize=4096)
def _catalogued(name: str) -> Library:
    entry = catalog.lookup(name)
    package, _, rest = name.partition(".")
    if entry is None and rest and package not in catalog.PACKAGES:
        last = name.rpartition(".")[2]
        # A package that we do not know most likely re-exports the well-known class or split.
        known = catalog.WELL_KNOWN.get(last)
        entry = known if known and known.role in ("sampler", "split", "splitter") else None
    return Library(name, entry)


def import_module(m: Machine, name: str, level: int = 0) -> Value:
    path = m.loader.finder.find(name, m.statement.unit.path, level)
    if path is None or (os.path.isdir(path) and name.partition(".")[0] in catalog.PACKAGES):
        return library(m, name)
    return m.loader.module(name, path)


def module_attribute(m: Machine, module: Module, name: str) -> Value:
    qualified = f"{module.name}.{name}".lstrip(".")
    if declared := _declared(m, module, name):
        return declared
    if value := m.loader.names(module).get(name) or from_stars(m, module.scope, name):
        return value
    is_package = os.path.isdir(module.path) or module.path.endswith("__init__.py")
    folder = module.path.removesuffix("__init__.py")
    if is_package and (path := member(folder, name)):
        return m.loader.module(qualified, os.path.normpath(path))
    return library(m, qualified)


def _declared(m: Machine, module: Module, name: str) -> Library | None:
    """A name that the settings declare is taken at their word, even if its source is at hand."""
    dotted = module.path.removesuffix(".py").removesuffix("__init__").rstrip(os.sep)
    dotted = f"{dotted.replace(os.sep, '.')}.{name}"
    found = (known for known in m.declared if dotted.endswith(f".{known}"))
    return next((Library(known, m.declared[known]) for known in found), None)


def import_star(m: Machine, source: Value) -> None:
    scope = m.scope.top
    if isinstance(source, Module):
        for name in list(m.loader.names(source)):
            if not name.startswith("_"):
                m.bind(name, module_attribute(m, source, name))
        scope.stars += source.scope.stars
    elif isinstance(source, Library):
        scope.stars.append(source.name)
        if source.name.endswith(".pipeline"):  # the one pair of modules whose names collide
            for name in ("Pipeline", "make_pipeline"):
                m.bind(name, library(m, f"{source.name}.{name}"))


def from_stars(m: Machine, scope: Scope, name: str) -> Library | None:
    found = (library(m, f"{module}.{name}") for module in reversed(scope.stars))
    return next((value for value in found if value.entry), None)


def unbound(m: Machine, name: str) -> Value:
    """The value of a name that nothing in sight has bound."""
    if name in BUILTINS:
        return Library(f"builtins.{name}")
    if found := from_stars(m, m.scope.top, name):
        return found
    if name in catalog.WELL_KNOWN:
        return Library(name, catalog.WELL_KNOWN[name])
    if name in catalog.USUAL_ALIASES or name in catalog.INSTALLED:
        return Library(catalog.USUAL_ALIASES.get(name, name))
    for module in m.scope.top.stars:
        if module in ("sklearn", "imblearn") and name in catalog.SUBMODULES:
            return Library(f"{module}.{name}")
    value: Value = (
        Library(name) if name[:1].isupper() and name[1:2].islower() else m.unknown(name=name)
    )
    m.scope.top.names[name] = value
    return value
