"""A Kedro project's data sets and parameters, by the files under `conf/base`."""

import glob
import os
import re
from contextlib import suppress
from functools import cached_property

from leaklint.catalog.entry import Entry
from leaklint.graph.files import HOLE
from leaklint.interpreter.files import configuration, saving, storage
from leaklint.interpreter.files.storage import File
from leaklint.interpreter.state import texts
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.contents import Contents
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import NONE, Const, Value
from leaklint.sources import configs, read
from leaklint.sources.document import UnreadableError
from leaklint.sources.modules import lineage

_LOAD = Entry("catalog.load", "load")
_BASE = os.path.join("conf", "base")
_REGISTRY = "pipeline_registry.py"


def is_parameter(name: str) -> bool:
    return name == "parameters" or name.startswith("params:")


def untranscoded(name: str) -> str:
    """`table@pandas` and `table@spark` are one data set."""
    return name.partition("@")[0]


class Catalog(Adapted):
    """That of the project which the running program is in."""

    def __init__(self, m: Machine) -> None:
        self._m = m
        launch = m.process.launch
        folders = [*lineage(os.path.dirname(launch.path))]
        inside = (
            folders[: folders.index(launch.root) + 1] if launch.root in folders else folders[:1]
        )
        self._folders = inside
        self.folder = next((f for f in inside if os.path.isdir(os.path.join(f, _BASE))), None)
        """The one that holds `conf/base`."""

    @cached_property
    def _registry_path(self) -> str | None:
        paths = (os.path.join(folder, _REGISTRY) for folder in self._folders)
        return next((p for p in paths if configs.is_in(p, self._m.process.launch.root)), None)

    @cached_property
    def registry(self) -> bytes:
        """The source of the module that says which pipelines run."""
        with suppress(UnreadableError):
            if self._registry_path and configs.is_small(self._registry_path):
                return read.read_bytes(self._registry_path)
        return b""

    @cached_property
    def _space(self) -> str:
        """What keeps the names of two projects apart. Without a catalog or a registry, it is the
        folder above `pipelines`, or else the program's own."""
        packages = (os.path.dirname(f) for f in self._folders if os.path.basename(f) == "pipelines")
        registry = self._registry_path and os.path.dirname(self._registry_path)
        return f"kedro:{self.folder or registry or next(packages, self._folders[0])}"

    def _settings(self, kind: str) -> dict[object, object]:
        """From the files whose name, or whose folder's name, starts so."""
        found: dict[object, object] = {}
        base = os.path.join(self.folder, _BASE) if self.folder else None
        for path in sorted(glob.glob("**/*.y*ml", root_dir=base, recursive=True)) if base else ():
            if base and any(part.startswith(kind) for part in path.split(os.sep)):
                found |= configuration.read(self._m, [os.path.join(base, path)], "yaml") or {}
        return found

    @cached_property
    def _parameters(self) -> dict[object, object]:
        return self._settings("parameters")

    @cached_property
    def _entries(self) -> dict[str, object]:
        return {untranscoded(str(name)): entry for name, entry in self._settings("catalog").items()}

    def _file(self, name: str) -> File:
        """A data set whose path is not plain to see is known by its name."""
        entry = self._entries.get(name)
        path = entry.get("filepath") if isinstance(entry, dict) else None
        if self.folder and isinstance(path, str) and not re.search(r"[{\0]", path):
            whole = path if "://" in path else os.path.join(self.folder, path)
            return File.at(self._m, Const(whole))._replace(name=path)
        return File.named(self._space, name.replace(".", "/"))._replace(name=name)

    def load(self, name: str) -> Value:
        m = self._m
        if HOLE in name:
            return m.unknown()
        if is_parameter(name):
            found = _nested(self._parameters, name.partition(":")[2])
            return m.unknown() if found is ... else configuration.value_of(m, _known(found))
        file = self._file(untranscoded(name))
        return storage.read(m, file) or saving.origin(m, _LOAD, Call([]), file)

    def save(self, name: str, value: Value) -> None:
        for rows in Contents(value).rows:
            self._m.mark_read(rows)
        if HOLE not in name:
            storage.write(self._m, self._file(untranscoded(name)), value)

    def method(self, m: Machine, name: str, call: Call) -> Value:
        dataset = texts.spelling(call.get(0, "name", "ds_name") or NONE)
        if name == "save":
            self.save(dataset, call.get(1, "data") or NONE)
        return self.load(dataset) if name == "load" else m.unknown()


def _nested(content: object, dotted: str) -> object:
    """`...` if there is no such value. A key may have dots of its own."""
    if not dotted:
        return content or ...
    for key, value in content.items() if isinstance(content, dict) else ():
        if dotted == key:
            return value
        if dotted.startswith(f"{key}."):
            if (found := _nested(value, dotted.removeprefix(f"{key}."))) is not ...:
                return found
    return ...


def _known(content: object) -> object:
    """An interpolated value is unknown."""
    if isinstance(content, dict):
        return {key: _known(value) for key, value in content.items()}
    if isinstance(content, list):
        return [*map(_known, content)]
    return ... if isinstance(content, str) and "${" in content else content
