"""Sum up the files that a program leaves, so that other programs can be linked to it."""

from leaklint.graph.events import Prediction
from leaklint.graph.files import REMOVED, Location, Read, Write, Writer
from leaklint.graph.rows import Division, Learning, Rows
from leaklint.graph.site import place_of
from leaklint.interpreter.files.samples import Deposit
from leaklint.interpreter.state.contents import Contents
from leaklint.interpreter.state.heap import Namespace
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import NONE


def note_left_by(m: Machine, function: str, before: Namespace) -> None:
    """Call when an explored function ends, before its writes are undone."""
    process = m.process
    files = {key: value for key, value in process.files.items() if value is not before.get(key)}
    if files and process.caller:
        process.left_by[function] = files
    elif files:
        note(m, files, function)


def note(m: Machine, files: Namespace, function: str = "") -> None:
    writer = Writer(m.process.launch, function)
    for key, value in files.items():
        if isinstance(value, Deposit):
            write = _summed_up(writer, value.location, Contents(value.sample or NONE))
            kind = ("added" if value.sample else REMOVED, place_of(value.site.statement))
            m.graph.writes.append(write._replace(effects=write.effects | {kind}, is_sample=True))
        elif location := m.process.locations.get(key):
            write = _summed_up(writer, location, Contents(value))
            read, site = m.process.read_at.get(key, (None, None))
            if read and site and site.can_meet(m.process.written_at[key]):
                write = write._replace(sources=write.sources | {read})  # it overwrites an input
            m.graph.writes.append(write)


def _summed_up(writer: Writer, location: Location, found: Contents) -> Write:
    nodes = set[Rows]().union(*(rows.ancestry for rows in found.rows))
    effects = {(f"fit {fit.model.name}", place_of(fit.site.statement)) for fit in found.fits}
    for influence in found.influences:
        name = influence.name if isinstance(influence, Learning) else type(influence).__name__
        effects.add((name, place_of(influence.site.statement)))
    for node in nodes:
        if isinstance(node.cause, Division) and node.fact:
            effects.add((f"side {node.fact.value}", place_of(node.cause.site.statement)))
        elif step := node.known_step:
            effects.add((step.op.value, place_of(step.site.statement)))
    reads = (node.source.read for node in nodes if node.source)
    is_predicted = any(isinstance(influence, Prediction) for influence in found.influences)
    return Write(
        writer,
        location,
        frozenset(effects),
        frozenset(read for read in reads if isinstance(read, Read)),
        bool(found.fits) or any(rows.is_divided for rows in found.rows),
        is_predicted and not found.fits,
    )
