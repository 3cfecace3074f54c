"""Every change of state, recorded so that branches can run in turn and then be merged."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from leaklint.graph.graph import Graph
from leaklint.graph.order import either_order
from leaklint.graph.site import Guard
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Deferred,
    Dict,
    Either,
    Estimator,
    Mutable,
    Scalar,
    Seq,
    Shape,
    Value,
    options,
)

MAX_OPTIONS = 12
MAX_ITEMS = 200

T = TypeVar("T")
Namespace = dict[Any, Value]
"""Variables or attributes by name, or files by path."""


class BranchState(NamedTuple):
    """The bindings and the mutable values that a branch changed, with their other state."""

    names: dict[tuple[int, Hashable], tuple[Namespace, Value | None]]
    values: dict[Mutable, Mutable]


UNCHANGED = BranchState({}, {})


class Heap:
    def __init__(self, graph: Graph, on_too_many: Callable[[], None]) -> None:
        self._graph = graph
        self._on_too_many = on_too_many
        self._before: BranchState | None = None

    def bind(self, names: Namespace, name: Hashable, value: Value | None) -> None:
        if self._before is not None:
            self._before.names.setdefault((id(names), name), (names, names.get(name)))
        if value is None:
            names.pop(name, None)
        else:
            names[name] = value

    def touch(self, value: Mutable) -> None:
        """Call before changing a value in place."""
        if self._before is not None and value not in self._before.values:
            self._before.values[value] = value.copy()

    def attempt(self, run: Callable[[], T]) -> tuple[T, BranchState]:
        """Run a branch and undo it. Return its result and the state that it left."""
        outer, before = self._before, BranchState({}, {})
        self._before = before
        try:
            result = run()
        finally:
            self._before = None
            after = BranchState({}, {})
            for key, (names, old) in before.names.items():
                after.names[key] = (names, names.get(key[1]))
                self.bind(names, key[1], old)
            for value, state in before.values.items():
                after.values[value] = value.copy()
                value.become(state)
            self._before = outer
        return result, after

    def permanently(self, run: Callable[[], None]) -> None:
        """Make changes that no enclosing branch will undo."""
        outer, self._before = self._before, None
        try:
            run()
        finally:
            self._before = outer

    def merge(self, branches: Sequence[BranchState], guards: Sequence[Guard]) -> None:
        """Leave the state that any one of the branches could have left."""
        changed = {value: None for branch in branches for value in branch.values}
        bound = {key: names for branch in branches for key, (names, _) in branch.names.items()}
        bindings = []
        for key, names in bound.items():
            candidates, conditions = [], []
            for branch, guard in zip(branches, guards, strict=True):
                value = branch.names[key][1] if key in branch.names else names.get(key[1])
                if value is not None:
                    candidates.append((value, branch))
                    conditions.append(guard)
            values = [value for value, _ in candidates]
            if any(value is not values[0] for value in values):
                # Tables are joined into a new value, so each must be as its own branch left it.
                values = [
                    branch.values.get(value, value) if isinstance(value, Data) else value
                    for value, branch in candidates
                ]
            bindings.append((names, key[1], self.join(values, conditions) if values else None))
        for mutable in changed:
            states = [branch.values.get(mutable, mutable) for branch in branches]
            merged = self._merge_states(states, guards)
            self.touch(mutable)
            mutable.become(merged)
        for names, name, value in bindings:
            self.bind(names, name, value)

    def _merge_states(self, states: list[Mutable], guards: Sequence[Guard]) -> Mutable:
        merged = states[0].copy()
        if isinstance(merged, Data):
            return self._join_data([s for s in states if isinstance(s, Data)], guards)
        for state in states[1:]:
            if isinstance(merged, Estimator) and isinstance(state, Estimator):
                merged.fits = tuple(dict.fromkeys(merged.fits + state.fits))[-MAX_OPTIONS:]
                merged.learned |= state.learned
                merged.arguments = state.arguments | merged.arguments
                merged.picked = merged.picked or state.picked
                merged.stateful |= state.stateful
            elif isinstance(merged, Seq) and isinstance(state, Seq):
                merged.open |= state.open or merged.items != state.items
                merged.items = tuple(dict.fromkeys(merged.items + state.items))[:MAX_ITEMS]
            elif isinstance(merged, Dict) and isinstance(state, Dict):
                merged.open |= state.open or merged.entries.keys() != state.entries.keys()
                merged.entries = dict(merged.entries)
                for key, (name, value) in state.entries.items():
                    mine = merged.entries.get(key, (name, value))[1]
                    merged.entries[key] = (name, self.join([mine, value]))
        return merged

    def join(self, values: Sequence[Value], guards: Sequence[Guard] | None = None) -> Value:
        """One value that stands for any of these."""
        if not values:
            return Scalar()
        first = values[0]
        if all(value is first for value in values):
            return first
        tables: dict[Data, Guard] = {}
        tuples: dict[Seq, Guard] = {}
        others: dict[object, Value] = {}
        for value, guard in zip(values, guards or [()] * len(values), strict=True):
            for option in options(value.force() if type(value) is Deferred else value):
                if isinstance(option, Data):
                    tables[option] = () if option in tables else guard
                elif isinstance(option, Seq) and _is_record(option):
                    tuples[option] = guard
                else:
                    others.setdefault(option.key, option)
        joined = self._join_plain(list(others.values()))
        if tuples:
            joined += self._join_records(tuples)
        if tables:
            # Beside a table, a constant is a placeholder such as None, or one cell's filling.
            joined = [
                value for value in joined if not isinstance(value, Scalar | Const) or value is NONE
            ]
            joined.append(
                next(iter(tables))
                if len(tables) == 1
                else self._join_data(list(tables), list(tables.values()))
            )
        if len(joined) > MAX_OPTIONS:
            self._on_too_many()
            return Scalar()
        return joined[0] if len(joined) == 1 else Either(tuple(joined))

    def _join_plain(self, values: list[Value]) -> list[Value]:
        plain = [
            value for value in values if isinstance(value, Scalar | Const) and value is not NONE
        ]
        if len(plain) < 2:
            return values
        scalar = Scalar()
        scalar.counts = any(isinstance(value, Scalar) and value.counts for value in plain)
        if all(isinstance(value, Const) and isinstance(value.value, str) for value in plain):
            scalar.names = frozenset(
                str(value.value) for value in plain if isinstance(value, Const)
            )
        return [scalar, *(value for value in values if value not in plain)]

    def _join_records(self, records: dict[Seq, Guard]) -> list[Value]:
        """Tuples of tables that have one length are joined place by place, to keep their guards."""
        if len(records) == 1 or len({len(record.items) for record in records}) > 1:
            return list(records)
        places = zip(*(record.values for record in records), strict=True)
        return [Seq.of(*(self.join(place, list(records.values())) for place in places))]

    def _join_data(self, tables: list[Data], guards: Sequence[Guard]) -> Data:
        aligned = [
            (t, g) for t, g in zip(tables, guards, strict=True) if t.shape is not Shape.SUMMARY
        ]
        kept = aligned or list(zip(tables, guards, strict=True))
        joined = max((table for table, _ in kept), key=lambda table: table.rows.loaded).copy()
        joined.rows = self._graph.either(
            tuple(table.rows for table, _ in kept), tuple(guard for _, guard in kept)
        )
        for table in tables:
            joined.influences |= table.influences
            joined.summary = tuple(dict.fromkeys(joined.summary + table.summary))[:MAX_OPTIONS]
            if table.mask != joined.mask:
                joined.mask = None
        for table, _ in kept:
            joined.columns = joined.columns.joined_with(table.columns)
            joined.order = either_order(joined.order, table.order)
        return joined


def _is_record(seq: Seq) -> bool:
    return (
        not seq.open
        and len(seq.items) <= MAX_OPTIONS
        and any(isinstance(item.value, Data) for item in seq.items)
    )
