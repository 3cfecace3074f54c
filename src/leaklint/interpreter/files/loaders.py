"""Data sets and loaders of the deep-learning libraries."""

from functools import partial

from leaklint.catalog.entry import Entry
from leaklint.catalog.neural import PART_METHODS
from leaklint.graph.overlap import UNKNOWN_SEED
from leaklint.graph.rows import Division
from leaklint.interpreter.files import folders, saving
from leaklint.interpreter.rows import selection, splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, as_table, labels_in
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    TRUE,
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Instance,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
    counter,
    is_given,
)
from leaklint.interpreter.tables.operators import without_none

_SIDES: dict[object, int] = {"training": 0, "validation": 1}


def data_set(m: Machine, value: Value | None) -> Data:
    """The rows that an object serves. Those of the user's own class are what its items are of."""
    if isinstance(value, Either):
        return as_table(m, m.each(without_none(value), partial(data_set, m)))
    data = _served(m, value) if isinstance(value, Instance) else None
    data = data or as_table(m, value)
    if not data.rows.parents:
        data.rows.loaded = True
    return data


def _served(m: Machine, instance: Instance) -> Data | None:
    if not instance.cls.find("__getitem__"):
        return None
    item = m.call_method(instance, "__getitem__", Call([counter()]))
    pieces = item.values if isinstance(item, Seq) and item.items else [item]
    if isinstance(item, Dict):
        pieces = [value for _, value in item.entries.values()]
    elif isinstance(pieces[-1], Seq) and len(pieces) == 2:  # `label, (image, details)`
        pieces = [*pieces[-1].values, pieces[0]]
    rows = [data for data in all_data(m, pieces) if data.is_rows and data.shape is Shape.ROW]
    if not rows:
        return None
    data = rows[0].derived(rows[0].base, Shape.TABLE)
    data.base, data.labels = None, rows[-1].columns if len(rows) > 1 else data.labels
    data.influences = data.influences.union(*(each.influences for each in rows[1:-1]))
    return data


def subset(m: Machine, entry: Entry, call: Call) -> Data:
    """torch's `Subset`, and its `DataLoader`, whose sampler picks or draws the rows."""
    named = call.named(entry)
    whole, indices = data_set(m, named.get("X")), named.get("indices")
    index = as_data(m, indices)
    if index and index.shape is Shape.INDEX:
        part = selection.by_index(m, whole, index)
    else:
        part = m.through_unknown(whole, entry.name) if is_given(indices) else whole.derived()
    part.whole = whole
    return part


def random_split(m: Machine, entry: Entry, call: Call) -> Value:
    """`random_split`, and `np.split`, which makes slices and so is a split only by its use."""
    named = call.named(entry)
    at = named.get("at")
    cuts = at.values if isinstance(at, Seq) and not at.open else None
    if entry.has("ordered"):
        return splitting.cut_at(m, entry.name, as_table(m, named.get("X")), cuts, named.get("axis"))
    whole = data_set(m, named.get("X"))
    generator = call.get(2, "generator")
    if generator:
        seed = splitting.state_of(m, generator)
    else:
        seed = (
            UNKNOWN_SEED
            if len(call.values) > 2 or call.open or "seed" in m.process.settings
            else None
        )
    parts = splitting.split_parts(m, entry.name, whole, len(cuts) if cuts else 2, True, seed)
    for part in all_data(m, parts.values):
        part.whole = whole
    return parts


def seed(m: Machine, entry: Entry, call: Call) -> Value:
    """Seeding again after a split may make the next one come out the same."""
    if m.graph.divisions:
        m.heap.bind(m.process.settings, "seed", TRUE)
    return Scalar()


def flow(m: Machine, entry: Entry, generator: Estimator, call: Call) -> Value | None:
    """Batches of an `ImageDataGenerator`. Its `subset` is a side of its `validation_split`."""
    if copies := folders.flow(m, entry, generator, call):
        return copies
    named = call.named(entry)
    given = as_data(m, named.get("X"))
    if given is None:
        return None
    data = given.derived()
    data.influences |= generator.learned
    data.labels = labels_in(m, given, named.get("y")) or data.labels
    side = _SIDES.get(constant(named.get("subset")))
    if side is None:
        return data
    key = (data.rows, generator.arguments.get("validation_split", NONE).key)
    known = m.process.settings.get(key)
    if isinstance(known, Data) and isinstance(known.rows.cause, Division):
        return splitting.part(m, data, known.rows.cause, side)
    part = splitting.part(m, data, splitting.validation_split(m, data, data.labels), side)
    m.heap.bind(m.process.settings, key, part.derived())
    return part


def load_parts(m: Machine, entry: Entry, call: Call) -> Value:
    """`load_dataset`, which without `split` gives a dict of all the parts."""
    split, files = call.kwargs.get("split"), call.kwargs.get("data_files")
    given = {name: value for name, value in call.kwargs.items() if name != "data_files"}

    def load(name: Value) -> Data:
        path = files.named().get(str(constant(name)), files) if isinstance(files, Dict) else files
        data = saving.origin(
            m, entry, Call([*call.args, path or NONE], given | {"split": name}), None
        )
        m.note_name(data, str(constant(name, "")))
        return data

    if split and is_given(split):
        return Seq.of(*map(load, split.values)) if isinstance(split, Seq) else load(split)
    names = [*files.named()] if isinstance(files, Dict) else ["train", "validation", "test"]
    if "datasets" not in m.loader.libraries:
        return saving.origin(m, entry, call, None)
    return Dict({Const(name).key: (Const(name), load(Const(name))) for name in names})


def on_each_part(m: Machine, parts: Dict, name: str, call: Call) -> Dict | None:
    """`parts.map(tokenise)`."""
    if name not in PART_METHODS:
        return None
    entries = parts.entries.items()
    return Dict({k: (key, m.call_method(v, name, call)) for k, (key, v) in entries}, parts.open)
