"""What the frameworks share: decorated functions, the results that they promise, and order."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar, Self, TypeVar

from leaklint.interpreter.python import containers, iteration
from leaklint.interpreter.python.builtins import BUILTINS
from leaklint.interpreter.python.functions import parameters
from leaklint.interpreter.state.adapted import Adapted, Callback
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.contents import snapshot
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Dict, Either, Function, Seq, Value, constant

MAX_DEPTH = 3
"""Of the lists and dicts in which a promised result is looked for."""
T = TypeVar("T", bound=Hashable)


@dataclass(eq=False)
class Task(Adapted):
    """A function under a framework's decorator."""

    function: Value
    options: dict[str, Value] = field(default_factory=dict)
    CONFIGURES: ClassVar[tuple[str, ...]] = ()
    """The methods that give the task with other options."""
    UNWRAPS: ClassVar[str] = ""
    """The attribute that holds the plain function."""

    @classmethod
    def decorate(cls, m: Machine, call: Call) -> Value:
        """`@task`, `@task(...)` or `task(function, ...)`. A method stays as it is, to be bound."""
        if not call.args or isinstance(constant(call.args[0]), str):
            return Callback(lambda given: cls.decorate(m, Call(given.args, call.kwargs)))
        function = call.args[0]
        if isinstance(function, Function) and parameters(function)[0][:1] in (["self"], ["cls"]):
            return function
        return cls(function, call.kwargs)

    def attribute(self, m: Machine, name: str) -> Value:
        if name in self.CONFIGURES:
            return Callback(lambda call: self.configured(call.kwargs))
        return self.function if name in (self.UNWRAPS, "__wrapped__") else m.unknown(name=name)

    def configured(self, options: dict[str, Value]) -> Self:
        return replace(self, options=self.options | options)


class Promise(Adapted):
    """Stands for a task's result, which a task that is given it receives."""

    def result(self, m: Machine) -> Value:
        raise NotImplementedError

    def elements(self, m: Machine) -> Value:
        return self.result(m)


def resolved(m: Machine, value: Value, depth: int = 0) -> Value:
    """The value, with each promise in it replaced by its result."""
    if not any(promises_in(value, depth)):
        return value
    inner = partial(resolved, m, depth=depth + 1)
    if isinstance(value, Promise):
        return inner(value.result(m))
    if isinstance(value, Seq):
        return Seq(
            tuple(item._replace(value=inner(item.value)) for item in value.items), value.open
        )
    if isinstance(value, Dict):
        return Dict({k: (key, inner(v)) for k, (key, v) in value.entries.items()}, value.open)
    return m.each(value, inner)


def promises_in(value: Value, depth: int = 0) -> Iterator[Promise]:
    if isinstance(value, Promise):
        yield value
    elif depth < MAX_DEPTH:
        for inner in _held_by(value):
            yield from promises_in(inner, depth + 1)


def _held_by(value: Value) -> Sequence[Value]:
    if isinstance(value, Dict):
        return [item for _, item in value.entries.values()]
    if isinstance(value, Either):
        return value.options
    return value.values if isinstance(value, Seq) else ()


def copied(m: Machine, value: Value) -> Value:
    """A value that went through storage: what one task does to it, no other sees."""
    return snapshot(m, value) or value


def converted(call: Call, convert: Callable[[Value], Value], *left_out: str) -> Call:
    """The arguments as the function gets them, less the keywords that are the framework's."""
    kwargs = {name: convert(value) for name, value in call.kwargs.items() if name not in left_out}
    return Call([*map(convert, call.args)], kwargs, call.open)


def named_in(value: Value | None) -> dict[str, Value]:
    return value.named() if isinstance(value, Dict) else {}


def mapped(m: Machine, lists: Sequence[Value], run: Callable[[list[Value]], Value]) -> Seq:
    """The results of running once for each place in some lists."""
    results = Seq.of()
    results.depth = len(m.frame.loops)
    for row in iteration.turns(m, BUILTINS["zip"](m, "zip", Call([*lists]))):
        containers.add(m, results, [run(iteration.unpack(m, row, len(lists), None))])
    return results


def in_order(jobs: Iterable[T], upstream: Callable[[T], Iterable[T]]) -> Iterator[T]:
    """Each job after those that it waits for, and otherwise as given. A cycle is cut."""
    seen = set[T]()
    pending = [(job, False) for job in reversed([*jobs])]
    while pending:
        job, is_ready = pending.pop()
        if is_ready:
            yield job
        elif job not in seen:
            seen.add(job)
            pending += [(job, True), *((each, False) for each in reversed([*upstream(job)]))]
