"""A long call of another module's function is not run again if it divided and fitted nothing.

Libraries check and convert their input in helpers that call one another thousands of times. Such a
call is run once for each kind of arguments and globals. After that its result is made directly:
the same structure, in which the rows have been through an unknown call.

A summary is rough if the call did more than that, such as picking rows or computing a statistic. In
a large program it is used all the same, in an uncalled function that has not yet divided or
predicted rows. If that goes on to do so, the program is run again with exact summaries there.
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
LARGE_PROGRAM = 10_000
"""In statements run."""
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
    matches = (each for each in known if _likenesses(each.reads, {}) == each.likenesses)
    if summary := next(matches, None):
        if not (summary.is_exact or _may_be_rough(m)):
            return run()
        summaries.rough_uses += not summary.is_exact
        summaries.note_reads(summary.reads)
        return summary.result([*objects])
    recipes, graph = Recipes(m, function.name, objects), m.graph
    needed, details = (graph.evaluations, len(graph.fits)), (graph.events, summaries.rough_uses)
    with summaries.recording() as reads:
        result = run()
    if needed == (graph.evaluations, len(graph.fits)) and m.budget.paid - start >= LONG_CALL:
        with suppress(NoRecipeError):
            shared: dict[Value, int] = {}
            likenesses = _likenesses(reads, shared)
            recipe = recipes.of_call(result, shared)
            is_exact = recipes.is_exact and details == (graph.events, summaries.rough_uses)
            known.appendleft(Summary(recipe, reads, likenesses, is_exact))
    return result


def _may_be_rough(m: Machine) -> bool:
    return (
        m.frame.is_exploring
        and m.summaries.rough_while == m.graph.evaluations
        and m.budget.paid >= LARGE_PROGRAM
    )


def _likenesses(reads: Reads, objects: dict[Value, int]) -> list[Hashable]:
    return [likeness(names.get(name), objects) for (_, name), names in reads.items()]
