"""Rows that a program writes to a file and reads back."""

from collections.abc import Hashable

from leaklint.catalog import frames
from leaklint.catalog.entry import Entry
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.methods import handles
from leaklint.interpreter.state.values import NONE, Const, Data, Dict, Seq, Shape, Value, constant


def _key(m: Machine, path: Value) -> Hashable:
    """Two paths are the same if they are equal literals, or the very same value."""
    return path.key if isinstance(path, Const) else m.opened.get(path, path.token)


def open_file(m: Machine, name: str, call: Call) -> Value:
    file = m.call(m.unknown(name=name), call)
    if call.args:
        m.opened[file] = _key(m, call.args[0])
    return file


def save(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    _store(m, named.get("path"), named.get("X"))
    return NONE


@handles(frames.WRITERS)
def write_table(m: Machine, data: Data, call: Call) -> Value:
    is_whole = constant(call.kwargs.get("mode"), "w") == "w"
    _store(m, call.get(0, "path_or_buf", "path"), data if is_whole else None)
    return NONE


def _store(m: Machine, path: Value | None, value: Value | None) -> None:
    if path:
        m.saved[_key(m, path)] = _snapshot(value)


def read_back(m: Machine, call: Call) -> Value | None:
    """What was last written to the path that a loading call is given."""
    path = call.get(0, "filepath_or_buffer", "path", "file")
    return _snapshot(m.saved.get(_key(m, path))) if path and m.saved else None


def _snapshot(value: Value | None) -> Value | None:
    if isinstance(value, Data):
        return value.derived() if value.shape in (Shape.TABLE, Shape.COLUMN) else None
    return value.copy() if isinstance(value, Seq | Dict) else None
