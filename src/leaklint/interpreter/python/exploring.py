"""Functions that nothing is seen to call."""

from collections.abc import Iterator

from leaklint.interpreter.files import writes
from leaklint.interpreter.python.classes import new_instance
from leaklint.interpreter.python.functions import call_function
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Bound,
    Class,
    Data,
    Dict,
    Estimator,
    Function,
    Seq,
    Value,
)


def explore(m: Machine, callee: Function | Bound) -> Value:
    """Run a function that nothing is seen to call, on unknown arguments, and undo its effects.
    A command is run with its options, as when `pyproject.toml` names it as a script."""
    bound = callee if isinstance(callee, Bound) else Bound(callee, ())
    function = bound.function
    if not isinstance(function, Function) or function.node in m.process.called:
        return NONE
    objects: dict[str, Value] = {
        name: value
        for name, value in function.defaults.items()
        if isinstance(value, Estimator | Function)
    }

    def run() -> Value:
        args = [*bound.args] or _instance_for(m, function)
        if command := m.process.commands.get(function.node):
            result = m.call(command, Call([]))
        else:
            result = call_function(m, function, Call(args, objects | bound.kwargs, open=True))
        for data in _tables_in(result):
            m.mark_read(data.rows)
        if function.statement.unit.path == m.process.scope.path:
            writes.note_left_by(m, function.full_name, before)
        return result

    before = dict(m.process.files)

    with m.entered() as frame:
        frame.is_exploring = True
        return m.heap.attempt(run)[0]


def _instance_for(m: Machine, method: Function) -> list[Value]:
    """A base class without an initialiser is set up by a class that derives from it."""
    owner = method.owner
    if owner is None or method.decorators & {"staticmethod", "classmethod"}:
        return []
    if not owner.find("__init__"):
        classes = (value for value in method.scope.names.values() if isinstance(value, Class))
        heirs = (cls for cls in classes if owner in cls.ancestors and cls.find("__init__"))
        owner = next((cls for cls in heirs if cls.find(method.name) is method), owner)
    args: list[Value] = [new_instance(m, owner)]
    initialiser = owner.find("__init__")
    if isinstance(initialiser, Function) and initialiser is not method:
        call_function(m, initialiser, Call(args, open=True))
    return args


def _tables_in(value: Value, depth: int = 0) -> Iterator[Data]:
    if isinstance(value, Data):
        yield value
    elif isinstance(value, Seq | Dict) and depth < 3:
        for item in value.values if isinstance(value, Seq) else value.named().values():
            yield from _tables_in(item, depth + 1)
