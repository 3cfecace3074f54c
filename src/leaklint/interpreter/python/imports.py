"""Names that come from libraries, and from the user's other modules."""

import os
import sys
from functools import lru_cache

from leaklint import catalog
from leaklint.catalog.entry import Entry
from leaklint.graph.gaps import Reason
from leaklint.interpreter.files import locations, magics
from leaklint.interpreter.python.builtins import BUILTINS
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.texts import text_of
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Deferred,
    Library,
    Module,
    Scope,
    Value,
)


def library(m: Machine, name: str) -> Library:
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
    path = m.loader.finder.find(name, m.frame.statement.unit.location, level)
    if path is None or (
        m.loader.finder.is_folder(path) and name.partition(".")[0] in catalog.PACKAGES
    ):
        package = name.partition(".")[0]
        m.loader.libraries.add(package)
        if level or not (
            package in catalog.PACKAGES
            or package in catalog.INSTALLED
            or package in catalog.FRAMEWORKS
            or package in sys.stdlib_module_names
        ):
            m.gap(Reason.UNRESOLVED_IMPORT, "." * level + name)
        return library(m, name)
    return m.loader.module(name, path)


def imported_name(m: Machine, source: Value, name: str) -> Value:
    """`from source import name`.

    A package's `__init__` may import hundreds of modules, so the imports of imported modules wait
    until the name is used. So does a name from a broken module, whose gap then lies at its use.
    """
    frame = m.frame
    if not isinstance(source, Module):
        return m.attribute(source, name)
    if frame.statement.unit.path != m.process.scope.path and not (frame.calls or frame.guard):
        return _deferred(m, source, name)
    m.loader.names(source)
    return _deferred(m, source, name) if source.problem else module_attribute(m, source, name)


def _deferred(m: Machine, module: Module, name: str) -> Deferred:
    importing, found = m.frame.inner(), list[Value]()

    def force() -> Value:
        if not found:
            found.append(library(m, f"{module.name}.{name}".lstrip(".")))  # for a cycle to end on
            with m.entered(importing):
                m.loader.names(module)
            found[0] = module_attribute(m, module, name)
        return found[0]

    return Deferred(force)


def module_attribute(m: Machine, module: Module, name: str) -> Value:
    qualified = f"{module.name}.{name}".lstrip(".")
    if declared := _declared(m, module, name):
        return declared
    value = m.loader.names(module).get(name) or from_stars(m, module.scope, name)
    m.summaries.note_read(module.scope, name)
    if module.problem:
        m.gap(*module.problem)
    if value:
        return value.force() if type(value) is Deferred else value
    is_package = m.loader.finder.is_folder(module.path) or module.path.endswith("__init__.py")
    folder = module.path.removesuffix("__init__.py")
    if is_package and (path := m.loader.finder.member(folder, name)):
        return m.loader.module(qualified, os.path.normpath(path))
    return library(m, qualified)


def _declared(m: Machine, module: Module, name: str) -> Library | None:
    """A name that the settings declare is taken at their word, even if its source is at hand."""
    if not m.declared:
        return None
    dotted = module.path.removesuffix(".py").removesuffix("__init__").rstrip(os.sep)
    dotted = f"{dotted.replace(os.sep, '.')}.{name}"
    found = (known for known in m.declared if dotted.endswith(f".{known}"))
    return next((Library(known, m.declared[known]) for known in found), None)


def import_star(m: Machine, source: Value) -> None:
    scope = m.frame.scope.top
    if isinstance(source, Module):
        for name, value in list(m.loader.names(source).items()):
            if not name.startswith("_"):
                m.bind(name, _declared(m, source, name) or value)
        if source.problem:
            m.gap(*source.problem)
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
    if name == "__file__":
        return Const(os.path.abspath(m.frame.statement.unit.location))
    if restored := magics.restored(m, name):
        return restored
    if found := from_stars(m, m.frame.scope.top, name):
        return found
    if name in catalog.WELL_KNOWN:
        return Library(name, catalog.WELL_KNOWN[name])
    if name in catalog.USUAL_ALIASES or name in catalog.INSTALLED:
        return Library(catalog.USUAL_ALIASES.get(name, name))
    for module in m.frame.scope.top.stars:
        if module in ("sklearn", "imblearn") and name in catalog.SUBMODULES:
            return Library(f"{module}.{name}")
        if f"{name}.from_df" in catalog.PACKAGES.get(module.partition(".")[0], ()):
            return Library(f"{module}.{name}")  # fastai is mostly imported with `*`
    value: Value = (
        Library(name) if name[:1].isupper() and name[1:2].islower() else m.unknown(name=name)
    )
    m.frame.scope.top.names[name] = value
    return value


def search_path(m: Machine, entry: Entry, call: Call) -> Value:
    """`sys.path.append("../lib")`."""
    if call.args and (folder := text_of(call.args[-1])):
        for path in locations.locate(m, folder) or ():
            m.loader.finder.add_root(path)
    return NONE
