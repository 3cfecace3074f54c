"""A long call of another module's function is not run again if it made no event.

Libraries check and convert their input in helpers that call one another thousands of times. Such a
call is run once for each kind of arguments and globals. After that its result is made directly:
the same structure, in which the rows have been through an unknown call.
"""

from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress

from leaklint.interpreter.python.recipes import NoRecipeError, Recipes
from leaklint.interpreter.state.likeness import likeness
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.summaries import Reads, Summary
from leaklint.interpreter.state.values import Function, Value

LONG_CALL = 25
"""In statements run. A shorter call is always run."""
MAX_SUMMARIES = 4
"""For one function and one kind of arguments."""


def run_once(
    m: Machine, function: Function, arguments: dict[str, Value], run: Callable[[], Value]
) -> Value:
    summaries, start = m.summaries, m.budget.paid
    if function.node not in summaries.long:
        result = run()
        if (
            m.budget.paid - start >= LONG_CALL
            and summaries.is_on
            and function.statement.unit.path != m.graph.path
        ):
            summaries.long.add(function.node)
        return result
    objects: dict[Value, int] = {}
    key = (
        function.node,
        function.scope,
        m.frame.fitting is None,
        *[likeness(value, objects) for value in arguments.values()],
    )
    known = summaries.known.setdefault(key, deque(maxlen=MAX_SUMMARIES))
    for summary in known:
        if _likenesses(summary.reads, {}) == summary.likenesses:
            summaries.note_reads(summary.reads)
            return summary.result([*objects])
    recipes, events = Recipes(m, function.name, objects), m.graph.events
    with summaries.recording() as reads:
        result = run()
    if events == m.graph.events and m.budget.paid - start >= LONG_CALL:
        with suppress(NoRecipeError):
            shared: dict[Value, int] = {}
            likenesses = _likenesses(reads, shared)
            known.appendleft(Summary(recipes.of_call(result, shared), reads, likenesses))
    return result


def _likenesses(reads: Reads, objects: dict[Value, int]) -> list[Hashable]:
    return [likeness(names.get(name), objects) for (_, name), names in reads.items()]
