"""Library calls that load and save rows and models."""

import posixpath
from dataclasses import dataclass

from leaklint.catalog.entry import Entry
from leaklint.catalog.standard import WRITES
from leaklint.graph.events import Fit
from leaklint.graph.files import HOLE, Read
from leaklint.graph.influences import NO_INFLUENCES
from leaklint.graph.rows import Source
from leaklint.interpreter.files import archives, locations, samples, storage
from leaklint.interpreter.files.storage import File
from leaklint.interpreter.state import texts
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.contents import snapshot
from leaklint.interpreter.state.data import all_data, as_data, stacked
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    UNROLLED,
    Const,
    Data,
    Dict,
    Estimator,
    Instance,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
    is_given,
    options,
)
from leaklint.interpreter.tables.groups import as_rows

_PATH = (
    "filepath_or_buffer",
    "path_or_buf",
    "path",
    "file",
    "filename",
    "filepath",
    "fname",
    "f",
    "io",
    "source",
)
_SOME_ROWS = ("nrows", "n_rows", "skiprows", "skipfooter", "filters", "where", "split")
_MEMBERS = ("key", "sheet_name")


def open_file(m: Machine, name: str, call: Call) -> Value:
    file, path = m.call(m.unknown(name="open"), call), call.get(0, *_PATH)
    if path and isinstance(file, Data):
        file.path, file.text = locations.path_of(path), None
        m.note_submission(posixpath.basename(texts.spelling(file.path)))
    return file


def read_whole(m: Machine, entry: Entry, file: Data, call: Call) -> Value:
    """`file.read()`, and `StringIO(text)`."""
    content = m.through_unknown(file, entry.name)
    content.path = file.path
    return content


def _path(entry: Entry, call: Call) -> Value | None:
    return call.named(entry).get("path") if entry.signature else call.get(0, *_PATH)


def _member(entry: Entry, call: Call) -> Value | None:
    """The sheet or key, where one file holds several tables."""
    named = call.named(entry)
    return next((named[name] for name in _MEMBERS if is_given(named.get(name))), None)


def load(m: Machine, entry: Entry, call: Call) -> Value:
    if entry.has("one_row"):
        rows = [data for data in all_data(m, call.values) if data.shape is Shape.ROW]
        sample = (rows[0] if rows else m.unknown()).derived(shape=Shape.ROW)
        sample.influences, sample.text = NO_INFLUENCES, None
        return sample
    path = _path(entry, call) if entry.has("from_file") else None
    if (
        isinstance(path, Data)
        and path.rows.loaded
        and path.shape is Shape.TABLE
        and not (path.path or path.text)
    ):
        return path.derived()  # the text that `to_json()` or `to_csv()` gave
    file = File.at(m, path) if path else None
    saved = file and storage.read(m, file)
    if isinstance(saved, Dict) and entry.has("columns"):
        member = _member(entry, call)
        saved = m.item(saved, member) if member else next(iter(saved.named().values()), None)
    if not saved:
        return origin(m, entry, call, file)
    return m.each(saved, lambda content: _as_loaded(m, entry, call, content))


def _as_loaded(m: Machine, entry: Entry, call: Call, content: Value) -> Value:
    data = as_data(m, content) if entry.has("columns") or isinstance(content, Seq) else content
    if not isinstance(data, Data):
        return data or m.unknown(loaded=True)
    data = as_rows(m, data)
    if entry.has("columns") and data.shape is Shape.COLUMN:
        data.shape = Shape.TABLE
    is_part = any(is_given(call.kwargs.get(name)) for name in _SOME_ROWS)
    return m.through_unknown(data, entry.name) if is_part else data


def origin(m: Machine, entry: Entry, call: Call, file: File | None) -> Data:
    """Rows from outside the code. One file, read twice in the same way, gives the same rows."""
    location = file and file.location
    path = _path(entry, call) if file else None
    others = [value for value in call.values if value is not path]
    is_one = not getattr(path, "is_rows", False) and all(each is UNROLLED for each in m.frame.loops)
    is_named = location or (isinstance(path, Scalar | Data) and is_one) or (call.args and not file)
    is_known = is_named and all(isinstance(value, Const) for value in others)
    key = (
        entry.name,
        file and (file.key if location or not path else path.key),
        *(value.key for value in others),
    )
    data = m.unknown(loaded=True, key=key if is_known else None)
    read = location and Read(m.process.launch, location)
    ending = posixpath.basename(texts.spelling(locations.path_of(path))) if path else ""
    name = (
        file.name
        if file and location
        else entry.name
        if HOLE in ending or not ending
        else f"...{ending}"
    )
    data.rows.source = data.rows.source or Source(m.site(), name, read)
    m.note_name(data, ending)
    return data


def unpickle(m: Machine, entry: Entry, call: Call) -> Value | None:
    """A file that may hold anything. None if it is not known what."""
    path = _path(entry, call)
    if isinstance(path, Serialised):
        return snapshot(m, path.content)
    return path and storage.read(m, File.at(m, path))


def save(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    path, content = named.get("path"), named.get("X")
    if entry.has("variadic"):  # `np.savez("parts", first, y=y)`
        arrays = {f"arr_{n}": value for n, value in enumerate(call.args[1:])} | call.kwargs
        content = Dict({Const(k).key: (Const(k), value) for k, value in arrays.items()}, call.open)
    if path and entry.has("adds_suffix"):
        path = _with_suffix(m, path, ".npy" if entry.name == "save" else ".npz")
    if path and isinstance(content, Data) and content.shape is Shape.ROW:
        return samples.save(m, entry, Call([], {"path": path, "X": content}))
    if path:
        storage.write(m, File.at(m, path), content)
    return NONE


@dataclass(eq=False)
class Serialised(Adapted):
    """What `json.dumps` or `pickle.dumps` gives."""

    content: Value


def serialise(m: Machine, entry: Entry, call: Call) -> Value:
    return Serialised(call.get(0, "obj") or NONE)


def write_whole(m: Machine, target: Value, name: str, call: Call) -> Value | None:
    """`file.write`, `Path.write_text` or `write_bytes`, of something that was serialised."""
    if name not in WRITES or not isinstance(given := call.get(0, "data"), Serialised):
        return None
    storage.write(m, File.at(m, target), given.content)
    return Scalar()


def _with_suffix(m: Machine, path: Value, suffix: str) -> Value:
    text = texts.text_of(path)
    return path if not text or text.endswith(suffix) else texts.made(m, text + suffix, "+", [path])


def save_method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    path, member = call.named(entry).get("path"), _member(entry, call)
    if path is None:
        return m.through_unknown(data, entry.name)  # `to_json()` gives the text
    file = File.at(m, path)
    old = storage.own_content(m, file)
    if member:
        archives.add(m, file, member, data)
    elif constant(call.kwargs.get("mode"), "w") != "w":
        storage.write(m, file, stacked(m, [old, data]) if isinstance(old, Data) else None)
    else:
        storage.write(m, file, data)
    return NONE


def save_model(m: Machine, entry: Entry, model: Estimator, call: Call) -> Value | None:
    if path := _path(entry, call):
        file = File.at(m, path)
        for fit in model.fits if storage.own_content(m, file) else ():
            fit.saved_choices = frozenset()  # the last epoch replaces the best one
        storage.write(m, file, model)
    return NONE


def load_weights(m: Machine, entry: Entry, model: Estimator, call: Call) -> Value | None:
    """The model takes the fits of the weights that it is given. Unknown ones have none."""
    source = call.get(0, *_PATH, "state_dict", "weights")
    if entry.has("from_file"):
        source = unpickle(m, entry, call)
    if constant(call.kwargs.get("strict")) is False or constant(call.kwargs.get("by_name")):
        source = None  # only some layers, as after pretraining without labels
    m.heap.touch(model)
    model.fits = _restored(source)
    return model


def load_model(m: Machine, entry: Entry, call: Call) -> Value:
    """Keras's `load_model`."""
    model = Estimator(Entry(entry.name, "model", ("stateful",)), m.site(), {})
    model.fits = _restored(unpickle(m, entry, call))
    return model


def _restored(value: Value | None) -> tuple[Fit, ...]:
    """The fits of the saved models, which from now on have the weights of their best epochs."""
    found = (
        each.model if isinstance(each, Instance | Data) else each
        for each in (options(value) if value else ())
    )
    fits = tuple(fit for each in found if isinstance(each, Estimator) for fit in each.fits)
    for fit in fits:
        fit.choices |= fit.saved_choices
    return fits
