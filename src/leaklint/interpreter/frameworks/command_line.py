"""What the libraries for command lines share: options, the words that fill them, subcommands."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from leaklint.graph.files import HOLE
from leaklint.interpreter.files.locations import path_of
from leaklint.interpreter.python.classes import new_instance
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.contents import Contents, snapshot
from leaklint.interpreter.state.heap import Namespace
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.texts import by_default, spelling, text_of
from leaklint.interpreter.state.values import (
    Class,
    Const,
    Function,
    Instance,
    Library,
    Scalar,
    Seq,
    Value,
    constant,
    is_given,
)

ANY_NUMBER = 1000
"""Of words."""
STRING, FILE = Library("builtins.str"), Library("builtins.open")
_NOT_TEXT = ("builtins.int", "builtins.float", "builtins.bool")
_FLAG = re.compile(r"--?[^\W\d]")


class Option(NamedTuple):
    name: str
    flags: tuple[str, ...]
    is_positional: bool
    default: Value | None = None
    width: int = 1
    """How many words it takes."""
    is_list: bool = False
    converter: Value | None = None

    def value(self, m: Machine, given: Value | None) -> Value:
        if not (self.is_list or text_of(given) is None or self._is_number):
            value: Value = by_default(given)
            if self.converter and is_given(self.converter):
                value = m.call(self.converter, Call([value]))
            if text_of(path_of(value)) not in (None, HOLE):
                return by_default(value) if isinstance(value, Const) else value
        return m.unknown(name=self.name)

    @property
    def _is_number(self) -> bool:
        return isinstance(self.converter, Library) and self.converter.name in _NOT_TEXT


def width_of(nargs: Value | None) -> int:
    count = constant(nargs)
    if count in (None, "?"):
        return 1
    return count if isinstance(count, int) and count >= 0 else ANY_NUMBER


def words_of(m: Machine, given: Value | None = None) -> Sequence[str]:
    """Those that the code gives, or else those of the project's command."""
    if isinstance(given, Seq) and not given.open:
        return [*map(spelling, given.values)]
    return m.process.launch.arguments or ()


class Reading(NamedTuple):
    values: dict[str, Value]
    command: str | None
    """The subcommand that the words name."""
    rest: Sequence[str]
    """The words after it."""


def read(
    m: Machine, options: Collection[Option], words: Sequence[str], commands: Collection[str] = ()
) -> Reading:
    given: dict[str, list[str]] = {}
    loose, pending, command = list[str](), [*words], None
    while pending and command is None:
        word = pending.pop(0)
        flag, is_joined, joined = word.partition("=")
        if word in commands:
            command = word
        elif not _FLAG.match(word):
            loose += [word] * (word != "--")
        elif option := _flagged(options, flag):
            given[option.name] = [joined] if is_joined else _take(pending, option.width)
        elif not is_joined and pending and pending[0] not in commands:
            # An option that was not seen to be declared may own the next word.
            loose += ["-" for _ in _take(pending, 1)]
    for option in options:
        if option.is_positional and loose and option.name not in given:
            is_sure = "-" not in loose[: option.width] and option.width < ANY_NUMBER
            given[option.name] = loose[: option.width] if is_sure else []
            loose = loose[option.width :] if is_sure else ["-"]
    is_open = any(word.startswith(HOLE) for word in loose)  # `$OPTIONS` may set any of them
    values: dict[str, Value] = {}
    for option in options:
        own = given.get(option.name, [] if is_open else None)
        if option.name not in values:
            word_given = Const(own[0]) if own and len(own) == 1 else None
            values[option.name] = option.value(m, option.default if own is None else word_given)
    return Reading(values, command, pending)


def _flagged(options: Collection[Option], flag: str) -> Option | None:
    """A long flag may be cut short."""
    exact = [option for option in options if flag in option.flags]
    found = exact or [
        option
        for option in options
        if flag.startswith("--") and any(each.startswith(flag) for each in option.flags)
    ]
    return found[-1] if exact or len(found) == 1 else None


def _take(words: list[str], width: int) -> list[str]:
    taken: list[str] = []
    while words and len(taken) < width and not _FLAG.match(words[0]):
        taken.append(words.pop(0))
    return taken


def declare(m: Machine, function: Value | None, command: Value) -> Value:
    """Note that the command is how the function is meant to be run."""
    if isinstance(function, Function):
        m.process.commands[function.node] = command
    return command


def record(m: Machine, name: str, values: dict[str, Value]) -> Instance:
    """An object that only holds attributes. Any other of its attributes is unknown."""
    instance = new_instance(m, Class(name, [], {}))
    instance.names.update(values)
    return instance


def run_each(m: Machine, commands: Iterable[Callable[[], Value]]) -> Value:
    """Run subcommands, which share only their files. One that two of them write is unknown."""
    process, left = m.process, dict[object, object]()

    def run(command: Callable[[], Value]) -> Namespace:
        before = dict(process.files)
        for rows in Contents(command()).rows:
            m.mark_read(rows)
        return {
            key: snapshot(m, content) or Scalar()
            for key, content in process.files.items()
            if content is not before.get(key)
        }

    for command in commands:
        files, _ = m.heap.attempt(partial(run, command))
        for key, content in files.items():
            writer = process.written_at[key].node
            is_agreed = left.setdefault(key, writer) is writer
            m.heap.bind(process.files, key, content if is_agreed else Scalar())
    return m.unknown()
