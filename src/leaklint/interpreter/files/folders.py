"""Listing a folder, whose files are rows. It holds what was added to it, here or elsewhere."""

import posixpath

from leaklint.catalog.entry import Entry
from leaklint.graph import patterns
from leaklint.graph.files import HOLE, Location, Read
from leaklint.graph.gaps import Reason
from leaklint.graph.identity import Token
from leaklint.graph.rows import Op, Source
from leaklint.graph.site import Fact
from leaklint.interpreter.files import locations, samples, storage
from leaklint.interpreter.files.samples import Deposit
from leaklint.interpreter.rows import sampling, splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.heap import Namespace
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.texts import joined, made, spelling
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Estimator,
    Scalar,
    Seq,
    Stream,
    Value,
    constant,
    is_given,
)

_SIDES: dict[object, int] = {"training": 0, "validation": 1}


def listing(m: Machine, pattern: str) -> Data:
    """The files that a glob matches."""
    location, name = locations.locate(m, pattern), pattern.replace(HOLE, "...")
    data = _added(m, location, name) if location else None
    if data is None:
        # A hole may be another folder on each turn of a loop.
        key = location and HOLE not in pattern and ("listing", m.disk.key(location))
        data = m.unknown(loaded=True, key=key)
        read = location and Read(m.process.launch, location, is_listing=True)
        data.rows.source = data.rows.source or Source(m.site(), name, read)
    data.text = patterns.as_name(pattern)
    return data


def _added(m: Machine, location: Location, name: str) -> Data | None:
    wanted = Read(m.process.launch, location, is_listing=True)
    m.graph.file_uses += 1
    deposits, link = _deposits(m, m.process.files, location), None
    if not (_is_own(m, location) or any(not samples.is_in_place(each) for each in deposits)):
        m.graph.reads[wanted] = None
        link = m.disk.links.get(wanted)
    if link and link.rivals:
        m.gap(Reason.RIVAL_WRITERS, f"{name}, written by {' and '.join(link.rivals)}")
        return None
    lefts = [
        left for writer in (link.writers if link else ()) if (left := storage.left_by(m, writer))
    ]
    others = [(process, each) for process, files in lefts for each in _deposits(m, files, location)]
    deposits += [each for _, each in others]
    if not deposits or any(each.sample is None for each in deposits):
        return None
    data = samples.content(m, location, deposits)
    for process, each in others:
        storage.note_crossing(m, process, name, each.site, data)
    if HOLE in location[0] or not all(
        patterns.takes_in(location, d.location, True) for d in deposits
    ):
        some = Fact(Token() if HOLE in location[0] else location)  # such as one class's folder
        data = m.after(m.step(Op.UNKNOWN, "", data), data, some)
    return data


def _is_own(m: Machine, location: Location) -> bool:
    """Whether the program has made the folder, or unpacked it, and so fills it itself."""
    folder = patterns.fixed_part(location[0])
    return any(storage.is_obtained(m, (each,)) for each in (folder, posixpath.dirname(folder)))


def make_folder(m: Machine, entry: Entry, call: Call) -> Value:
    """A module of settings may make every folder of the project, for whichever program needs it."""
    if m.frame.statement.unit.path == m.process.scope.path:
        storage.note_obtained(m, [spelling(call.get(0, "name", "path") or NONE)])
    return NONE


def _deposits(m: Machine, files: Namespace, location: Location) -> list[Deposit]:
    """Parts that went to folders of unknown names are not taken to be in all of them."""
    here = m.site()
    return [
        each
        for each in files.values()
        if isinstance(each, Deposit) and each.site.can_meet(here)
        if patterns.takes_in(
            location, each.location, bool(each.sample and each.sample.rows.is_divided)
        )
    ]


def list_files(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    path = named.get("path", Const("."))
    if entry.has("pattern"):
        return listing(m, spelling(path))
    if is_given(named.get("subset")):
        return _subset(m, entry, path, named)
    data = listing(m, joined(spelling(path), "**" if entry.has("recursive") else "*"))
    if entry.has("bare_names"):
        data.text = HOLE
    return data


def walk(m: Machine, entry: Entry, call: Call) -> Value:
    top = call.get(0, "top") or Scalar()
    folder = joined(spelling(top), HOLE)

    def turn() -> Seq:
        names = listing(m, joined(folder, "**"))
        names.text = HOLE
        return Seq.of(made(m, folder, "walk", [top, Scalar()]), Scalar(), names)

    return Stream(turn)


def path_method(m: Machine, path: Value, name: str, call: Call) -> Value | None:
    """`Path.glob` and its kin."""
    if name == "mkdir":
        return make_folder(m, Entry(name, "make_folder"), Call([path]))
    below = {"glob": "", "rglob": "**/", "iterdir": ""}.get(name)
    if below is None:
        return None
    return listing(
        m, joined(spelling(path), below + spelling(call.get(0, "pattern") or Const("*")))
    )


def _subset(m: Machine, entry: Entry, path: Value, named: dict[str, Value]) -> Value:
    """Keras's `subset`, which is one side of a split of the folder."""
    pattern = joined(spelling(path), "**")
    key = (pattern, *(named.get(name, NONE).key for name in ("validation_split", "seed")))
    parts = m.process.settings.get(key)
    if not isinstance(parts, Seq):
        data = listing(m, pattern)
        if entry.has("ordered"):
            for step in (node.resampling for node in data.rows.ancestry):
                if step and step.marks.startswith(HOLE):
                    step.op = Op.UNKNOWN  # sorted by name, the copies stay with their originals
        parts = splitting.split_parts(m, entry.name, data, 2, not entry.has("ordered"))
        m.heap.bind(m.process.settings, key, parts)
    side = _SIDES.get(constant(named["subset"]))
    return parts if side is None else parts.values[side]


def flow_from_folder(m: Machine, entry: Entry, generator: Estimator, call: Call) -> Value | None:
    data = list_files(m, entry, Call(call.args, generator.arguments | call.kwargs, call.open))
    if isinstance(data, Data):
        _save_flow(m, generator, data, call)
    return data


def flow(m: Machine, entry: Entry, generator: Estimator, call: Call) -> Value | None:
    """`ImageDataGenerator.flow` of one image gives any number of altered copies."""
    sample = samples.sample_among(m, call.get(0, "x"))
    if sample is None or not sampling.augments(generator):
        return None
    _save_flow(m, generator, sample, call)
    return sampling.augmented(m, generator.name, sample)


def _save_flow(m: Machine, generator: Estimator, data: Data, call: Call) -> None:
    folder = call.kwargs.get("save_to_dir")
    if folder and is_given(folder) and sampling.augments(generator):
        name = f"{spelling(call.kwargs.get('save_prefix', Const('')))}_{HOLE}"
        copy = sampling.augmented(m, generator.name, data)
        samples.deposit(m, [joined(spelling(folder), name)], copy, repeats=True)


def copy_folder(m: Machine, entry: Entry, call: Call) -> Value:
    """`shutil.copytree`, and `splitfolders`, which deals the files out to its parts."""
    named = call.named(entry)
    data = listing(m, joined(spelling(named.get("X", Scalar())), "**"))
    target = spelling(named.get("path", Const("output")))
    if not entry.has("random"):
        samples.deposit(m, [joined(target, HOLE), joined(target, HOLE, HOLE)], data)
        return NONE
    shares = named.get("ratio")
    count = len(shares.items) if isinstance(shares, Seq) else 3
    parts = splitting.split_parts(m, entry.name, data, count).values
    for name, part in zip(("train", "val", "test"), parts, strict=False):
        assert isinstance(part, Data)
        m.mark_read(part.rows)
        samples.deposit(m, [joined(target, name, HOLE, HOLE)], part)
    return NONE
