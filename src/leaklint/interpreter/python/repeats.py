"""A long call of another module's function is run once for each likeness of its arguments.

Libraries check and convert their input in helpers that call one another thousands of times. After
the first such call, a replica of its result is made directly. There are two kinds of summary:

- An exact one is of a call that did no more to rows than an unknown call does.
- A rough one is of any call that evaluated nothing. Every finding about rows starts from an
  evaluation, such as a division or a score, and most uncalled functions of a large package make
  none. So there rough ones serve. If the function turns out to make one, the program is run again
  with exact ones in that function.
"""

from collections import deque
from collections.abc import Callable, Hashable
from functools import partial

from leaklint.interpreter.python.recordings import ExactRecording, NoSummaryError, RoughRecording
from leaklint.interpreter.state.likeness import likeness, rough_likeness
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.replicas import Replicas
from leaklint.interpreter.state.summaries import Effect, Reads, Summary
from leaklint.interpreter.state.values import NONE, Data, Function, Instance, Mutable, Scope, Value

LONG_CALL = 12
"""In statements run. A shorter call is always run."""
LARGE_PROGRAM = 10_000
"""In statements run."""
PER_OBJECT = 10
"""What it costs to compare and record one object, in statements run."""
MAX_SUMMARIES = 4
"""For one function and one likeness of its arguments."""


def run_once(m: Machine, function: Function, scope: Scope, run: Callable[[], Value]) -> Value:
    summaries, start = m.summaries, m.budget.paid
    is_rough = summaries.allow_rough(m.graph) and m.frame.is_exploring and start >= LARGE_PROGRAM
    if function.node not in summaries.long:
        result = run()
        is_anothers = function.statement.unit.path != m.graph.path
        if m.budget.paid - start >= LONG_CALL and summaries.is_on and is_anothers:
            summaries.long.add(function.node)
        return result
    likenesses, objects = _likenesses(m, [*scope.names.values(), function], is_rough)
    key = (is_rough, is_rough or m.frame.fitting is None, *likenesses)
    known = summaries.known.setdefault(key, deque(maxlen=MAX_SUMMARIES))
    for summary in known:
        if _of_globals(m, summary.reads, is_rough)[0] == summary.globals:
            if summary.effect is None:
                return run()
            summaries.has_used_rough |= is_rough
            summaries.note_reads(summary.reads)
            return _replay(m, function, summary.effect, objects)
    recording = RoughRecording(m, objects, likenesses) if is_rough else ExactRecording(m, objects)
    with summaries.recording(scope) as reads:
        result = run()
    if summaries.allow_rough(m.graph) or not is_rough:
        after, shared = _of_globals(m, reads, is_rough)
        try:
            is_long = m.budget.paid - start >= LONG_CALL
            effect = recording.effect(result, shared) if is_long else None
        except NoSummaryError:
            effect = None
        known.appendleft(Summary(effect, reads, after))
    return result


def _likenesses(
    m: Machine, values: list[Value], is_rough: bool
) -> tuple[list[Hashable], list[Value]]:
    """With them, the objects that have their counterparts in values of the same likenesses."""
    if is_rough:
        return [rough_likeness(m.budget, value) for value in values], values
    objects: dict[Value, int] = {}
    likenesses = [likeness(value, objects) for value in values]
    m.budget.left -= len(objects) * PER_OBJECT
    return likenesses, [*objects]


def _of_globals(m: Machine, reads: Reads, is_rough: bool) -> tuple[list[Hashable], list[Value]]:
    return _likenesses(m, [scope.names.get(name, NONE) for scope, name in reads], is_rough)


def _replay(m: Machine, function: Function, effect: Effect, objects: list[Value]) -> Value:
    given = dict(zip(effect.slots, objects, strict=True))
    replicas = Replicas(m, given, partial(_table, m, function.name, effect, given))
    for position, state in effect.changes.items():
        _change(m, objects[position], replicas.of(state))
    return replicas.of(effect.result)


def _table(m: Machine, name: str, effect: Effect, given: dict[Value, Value], old: Value) -> Data:
    assert isinstance(old, Data)
    descent = effect.descents.get(old)
    if descent is None:
        table = m.unknown(old.rows.loaded).derived(shape=old.shape)
        table.influences = old.influences
        return table
    source = given[descent.slot]
    assert isinstance(source, Data)
    table = (source if descent.is_same else m.through_unknown(source, name)).derived(
        shape=old.shape
    )
    table.columns = table.columns if descent.is_resolved else table.columns.unresolved()
    return table


def _change(m: Machine, value: Value, state: Value) -> None:
    if isinstance(value, Instance) and isinstance(state, Instance):
        for name, attribute in state.names.items():
            m.heap.bind(value.names, name, attribute)
    elif isinstance(value, Data):
        m.heap.touch(value)
        value.columns = value.columns.unresolved()
    elif isinstance(value, Mutable) and isinstance(state, type(value)):
        m.heap.touch(value)
        value.become(state)
