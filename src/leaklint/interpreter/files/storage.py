"""What is in a file: what this program wrote there, or else what the program that writes it did."""

import os
import posixpath
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from leaklint.graph.events import Crossing
from leaklint.graph.files import Location, Read, Writer, overlap
from leaklint.graph.gaps import Reason
from leaklint.graph.site import Site
from leaklint.interpreter.files import locations
from leaklint.interpreter.state.contents import Contents, snapshot
from leaklint.interpreter.state.heap import Namespace
from leaklint.interpreter.state.likeness import contents
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.process import Process
from leaklint.interpreter.state.texts import spelling
from leaklint.interpreter.state.values import NONE, Data, Dict, Scalar, Seq, Value


class File(NamedTuple):
    key: Hashable
    """The same for every spelling of it."""
    location: Location | None
    name: str
    """As the code spells it, if that is known."""

    @staticmethod
    def at(m: Machine, path: Value) -> "File":
        """Where the location is unknown, one computation names one file."""
        path = locations.path_of(path)
        m.note_submission(posixpath.basename(spelling(path)))
        if location := locations.of_file(m, path):
            return File(m.disk.key(location), location, spelling(path))
        return File(path.key if isinstance(path, Scalar) else path.token, None, "")

    @staticmethod
    def named(space: str, name: str) -> "File":
        """Something that a tool keeps by name, such as a variable under `%store`."""
        location = (f"{space}:{name}",)
        return File(location, location, name)


def write(m: Machine, file: File, value: Value | None) -> None:
    """Without a value, the content is unknown."""
    m.graph.file_uses += 1
    m.graph.outcomes += file.location is not None
    m.hand_over([value or NONE])
    content = value and snapshot(m, value)
    m.heap.bind(m.process.files, file.key, content or Scalar())
    m.process.written_at[file.key] = site = m.site()
    for _, item in (("", content), *(contents(content) if isinstance(content, Seq | Dict) else ())):
        if isinstance(item, Data) and item.is_rows and item.rows.parents:
            m.graph.saved.append((item.rows, site, item.influences))
    if file.location:
        m.process.locations[file.key] = file.location


def own_content(m: Machine, file: File) -> Value | None:
    return m.process.files.get(file.key)


def read(m: Machine, file: File, is_data: bool = True) -> Value | None:
    """None if the content is unknown. Unless that is expected, it leaves a gap."""
    m.graph.file_uses += file.location is not None or bool(m.process.files)
    if content := own_content(m, file):
        return snapshot(m, content)
    if file.location is None:
        if is_data:
            m.gap(Reason.UNKNOWN_PATH)
        return None
    if is_obtained(m, file.location):
        return None
    wanted = Read(m.process.launch, file.location)
    m.graph.reads[wanted] = None
    if file.key not in m.process.read_at:
        m.process.read_at[file.key] = (wanted, m.site())
    link = m.disk.links.get(wanted)
    if link and link.rivals:
        m.gap(Reason.RIVAL_WRITERS, f"{file.name}, written by {' and '.join(link.rivals)}")
    elif link is None and is_data:
        m.gap(Reason.UNKNOWN_WRITER, file.name)
    if link is None:
        return None
    contents = [each for writer in link.writers if (each := _written_by(m, writer, file))]
    return m.one_of(contents, link.writers) if contents else None


def note_obtained(m: Machine, words: Iterable[str]) -> None:
    """The program gets these files or folders by means that are not followed, as by a download. So
    what another program writes under their names says nothing of them."""
    m.process.obtained.update(posixpath.basename(word.rstrip("/")) for word in words)


def is_obtained(m: Machine, location: Location) -> bool:
    name = os.path.basename(location[0])
    return any(name in (each, each.rpartition(".")[0]) for each in m.process.obtained)


def left_by(m: Machine, writer: Writer) -> tuple[Process, Namespace] | None:
    """Run the writer, and give the files that it leaves."""
    process = m.run_writer(writer)
    if process is None:
        return None
    return process, process.left_by.get(writer.function, {}) if writer.function else process.files


def _written_by(m: Machine, writer: Writer, file: File) -> Value | None:
    if not (left := left_by(m, writer)):
        return None
    process, files = left
    key = next((key for key in files if _is_at(process.locations.get(key), file)), None)
    content = snapshot(m, files[key]) if key else None
    if content:
        note_crossing(m, process, file.name, process.written_at[key], content)
    return content


def _is_at(location: Location | None, file: File) -> bool:
    return bool(location and file.location and overlap(location, file.location))


def note_crossing(m: Machine, writer: Process, name: str, written: Site, content: Value) -> None:
    assert writer.caller
    found = Contents(content)
    crossing = Crossing(name, written, m.site(), writer.caller, (*found.rows,), found.sites)
    m.graph.crossings.append(crossing)
