"""Images and clips that are saved one to a file, and the copies that this makes."""

import posixpath
from dataclasses import dataclass

from leaklint.catalog.entry import Entry
from leaklint.graph import patterns
from leaklint.graph.events import Augmentation
from leaklint.graph.files import HOLE, Location, Read
from leaklint.graph.rows import Op, latest_first
from leaklint.graph.site import Site
from leaklint.interpreter.files import locations, storage
from leaklint.interpreter.files.storage import File
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, influences_of, stacked
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.texts import joined, spelling
from leaklint.interpreter.state.values import NONE, Data, Shape, Value


@dataclass(eq=False, slots=True)
class Deposit(Value):
    """One statement adds a file to a folder for each of some rows."""

    location: Location
    sample: Data | None
    """None if the statement takes files away."""
    site: Site
    repeats: bool = False
    """It adds several for each row."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.location[0])


def deposit(m: Machine, paths: list[str], sample: Data | None, repeats: bool = False) -> None:
    """The files are at one of the paths."""
    location = tuple(each for path in paths for each in locations.locate(m, path) or ())
    if not location:
        return
    site, loops = m.site(), m.frame.loops
    repeats |= bool(sample and sample.rows in loops[:-1] and sample.rows is not loops[-1])
    key = (site.place, location, sample is None)
    m.hand_over([sample or NONE])
    m.graph.file_uses += 1
    m.graph.outcomes += 1
    m.heap.bind(m.process.files, key, Deposit(location, sample and sample.derived(), site, repeats))


def sample_among(m: Machine, *values: Value | None) -> Data | None:
    """Where the sample itself was lost, the name of its file may still tell its row."""
    rows = (data for data in all_data(m, values) if data.shape is Shape.ROW and data.rows.loaded)
    return next(rows, None)


def save(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    path = named.get("path")
    if path and (sample := sample_among(m, named.get("X"), path)):
        deposit(m, [spelling(locations.path_of(path))], sample)
    return NONE


def save_method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return save(m, entry, Call(call.args, call.kwargs | {"X": data}))


def copy(m: Machine, entry: Entry, call: Call) -> Value:
    """`shutil.copy`, whose target may be a folder, and `move`. A table is followed only where this
    program wrote it."""
    named = call.named(entry)
    source, target = named.get("X", NONE), spelling(named.get("path", NONE))
    if sample := sample_among(m, source):
        paths = [target, joined(target, posixpath.basename(spelling(source)))]
        has_suffix = posixpath.splitext(target)[1]
        deposit(m, paths[:1] if has_suffix else paths if HOLE in target else paths[1:], sample)
        if entry.has("removes"):
            deposit(m, [spelling(source)], None)
    elif content := storage.own_content(m, File.at(m, source)):
        storage.write(m, File.at(m, named.get("path", NONE)), content)
    return NONE


def content(m: Machine, listing: Location, deposits: list[Deposit]) -> Data:
    """The rows of a folder to which these were added."""
    samples = [each.sample.derived(shape=Shape.TABLE) for each in deposits if each.sample]
    table = stacked(m, samples)
    table.base, table.order = None, None
    table.influences = frozenset(p for p in table.influences if type(p[0]) is not Augmentation)
    copies = {each.site.place: each for each in deposits if _makes_copies(each, listing, deposits)}
    for each in copies.values():
        assert each.sample
        augmentation = next(iter(influences_of(each.sample, Augmentation)), None)
        step = m.step(Op.COPY, augmentation.name if augmentation else "saving a copy", each.sample)
        step.site, step.marks = each.site, posixpath.splitext(each.name)[0]
        step.alters = augmentation is not None
        table = m.after(step, table)
    return table


def _makes_copies(one: Deposit, listing: Location, deposits: list[Deposit]) -> bool:
    """Several files for one row are pieces of it, unless they are known to be augmented."""
    if one.sample is None:
        return False
    is_augmented = bool(influences_of(one.sample, Augmentation))
    if one.repeats:
        return is_augmented
    return _lies_beside_original(one, listing, is_augmented) or any(
        _is_twin(one, other, is_augmented) for other in deposits
    )


def _lies_beside_original(one: Deposit, listing: Location, is_augmented: bool) -> bool:
    assert one.sample
    for source in _listings(one.sample):
        if _covers(listing, source) and patterns.takes_in(source, one.location):
            stem = posixpath.splitext(one.name)[0]
            is_marked = bool(stem.strip(HOLE))
            return is_marked or (is_augmented and stem.count(HOLE) > 1)
    return False


def _is_twin(one: Deposit, other: Deposit, is_augmented: bool) -> bool:
    """Of two files for one row, the augmented one is the copy, or else the later one."""
    assert one.sample
    if other.sample is None or other.repeats or other.name == one.name:
        return False
    if not (_are_of_one_row(one.sample, other.sample) and one.site.can_meet(other.site)):
        return False
    suffixes = {posixpath.splitext(each.name)[1] for each in (one, other)} - {""}
    is_later = other.site.serial < one.site.serial and not influences_of(other.sample, Augmentation)
    return is_augmented or (is_later and len(suffixes) < 2)


def is_in_place(one: Deposit) -> bool:
    """Whether it changes the folder from which it takes its files."""
    sources = _listings(one.sample) if one.sample else [one.location]
    return any(patterns.takes_in(source, one.location) for source in sources)


def _are_of_one_row(one: Data, other: Data) -> bool:
    """Two whole listings of one folder have the same files."""
    return one.rows is other.rows or (
        not (one.rows.parents or other.rows.parents)
        and any(_covers(a, b) for a in _listings(other) for b in _listings(one))
    )


def _listings(data: Data) -> list[Location]:
    reads = (node.source and node.source.read for node in latest_first(data.rows.ancestry))
    return [read.location for read in reads if isinstance(read, Read) and read.is_listing]


def _covers(listing: Location, other: Location) -> bool:
    return patterns.takes_in(listing, tuple(map(patterns.as_name, other)))
