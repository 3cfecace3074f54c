"""Recordings of a call. Each is begun before it, and afterwards sums up what it did."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable

from leaklint.graph.events import Prediction
from leaklint.graph.rows import Rows
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.data import primary
from leaklint.interpreter.state.likeness import contents, rough_likeness
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.replicas import Replicas
from leaklint.interpreter.state.summaries import Descent, Effect
from leaklint.interpreter.state.values import (
    Data,
    Dict,
    Estimator,
    Function,
    Instance,
    Scalar,
    Seq,
    Stream,
    Value,
)


class NoSummaryError(Exception):
    """What the call did cannot be repeated without running it."""


class Recording(Replicas, ABC):
    def __init__(self, m: Machine, objects: list[Value]) -> None:
        self._objects = objects
        self._slots: dict[Value, Value] = {value: Scalar() for value in objects}
        self._descents: dict[Value, Descent] = {}
        super().__init__(m, dict(self._slots), self._stand_in)

    def effect(self, result: Value, shared: Iterable[Value]) -> Effect:
        """`shared` is what the globals that the call used now hold."""
        changes = {
            position: state
            for position, value in enumerate(self._objects)
            if (state := self._change(position, value))
        }
        slots = [self._slots[value] for value in self._objects]
        return Effect(slots, self.of(result), changes, self._descents)

    @abstractmethod
    def _change(self, position: int, value: Value) -> Value | None:
        """The state in which the call left one of its arguments' objects, if it changed it."""

    @abstractmethod
    def _stand_in(self, value: Value) -> Value: ...


class RoughRecording(Recording):
    """It keeps which code the values lead to. Of tables it keeps only that they are predictions."""

    def __init__(self, m: Machine, objects: list[Value], likenesses: list[Hashable]) -> None:
        super().__init__(m, objects)
        self._likenesses = likenesses

    def _change(self, position: int, value: Value) -> Value | None:
        is_mutable = isinstance(value, Instance | Seq | Dict | Estimator)
        is_changed = (
            is_mutable and rough_likeness(self._m.budget, value) != self._likenesses[position]
        )
        return self.anew(value) if is_changed else None

    def of_alternatives(self, values: Iterable[Value]) -> list[Value]:
        """One of each likeness, or they would pile up from call to call."""
        kinds = {(type(value), rough_likeness(self._m.budget, value)): value for value in values}
        return super().of_alternatives(kinds.values())

    def _stand_in(self, value: Value) -> Value:
        if isinstance(value, Stream | Adapted):
            raise NoSummaryError  # what it gives is known only by running it
        if not isinstance(value, Data):
            return self._m.unknown()
        table = self._m.unknown(value.rows.loaded).derived(shape=value.shape)
        table.influences = frozenset(i for i in value.influences if type(i[0]) is Prediction)
        return table


class ExactRecording(Recording):
    """It refuses a call that did more to a table than an unknown call does."""

    def __init__(self, m: Machine, objects: list[Value]) -> None:
        super().__init__(m, objects)
        self._rows, self._events = m.graph.count, m.graph.events
        self._tables = {value: value.copy() for value in objects if isinstance(value, Data)}
        self._contents = [[*contents(value)] for value in objects]

    def effect(self, result: Value, shared: Iterable[Value]) -> Effect:
        given = {table.rows for table in self._tables.values()}
        kept = (value.rows for value in shared if isinstance(value, Data) and value.rows.loaded)
        _refuse_if(self._events != self._m.graph.events)
        _refuse_if(any(rows.number > self._rows or rows in given for rows in kept))
        return super().effect(result, shared)

    def anew(self, value: Value) -> Value:
        """Inner functions and library objects hold the locals or the site of this very call."""
        _refuse_if(isinstance(value, Function) and value.scope.parent)
        _refuse_if(isinstance(value, Estimator) and value.entry.role != "model")
        return super().anew(value)

    def _change(self, position: int, value: Value) -> Value | None:
        if isinstance(value, Data):
            old = self._tables[value]
            _compare(value, old)
            if value.rows is not old.rows:
                self._source_of(value.rows)
            return None if value.columns is old.columns else self._m.unknown()
        before = self._contents[position]
        if before == [*contents(value)]:
            return None
        if isinstance(value, Instance):
            names = {name: self.of(v) for name, v in value.names.items() if (name, v) not in before}
            return Instance(value.cls, names, value.model)
        _refuse_if(not isinstance(value, Seq | Dict))
        return self.anew(value)

    def _stand_in(self, value: Value) -> Value:
        if not isinstance(value, Data):
            raise NoSummaryError
        _refuse_if(value.summary or (value.rows.loaded and value.mask))
        table = self._m.unknown(value.rows.loaded).derived(shape=value.shape)
        if source := self._source_of(value.rows):
            old = self._tables[source]
            _compare(value, old)
            is_resolved = value.columns.is_resolved and value.rows.loaded
            self._descents[table] = Descent(
                self._slots[source], value.rows is old.rows, is_resolved
            )
        else:
            _refuse_if(value.influences)
        return table

    def _source_of(self, rows: Rows) -> Data | None:
        """The argument from which the rows come."""
        sources = {old: now for now, old in self._tables.items() if rows.derives_from(old.rows)}
        for node in rows.ancestry.difference(*(table.rows.ancestry for table in sources)):
            is_older = node.number <= self._rows and node.loaded  # a global table
            _refuse_if(is_older or node.known_step or node.stacked_at)
        return sources[primary(list(sources))] if sources else None


def _compare(new: Data, old: Data) -> None:
    one, other = new.columns, old.columns
    is_rearranged = new.order != old.order or (
        (one.names, one.known, one.dropped) != (other.names, other.known, other.dropped)
    )
    _refuse_if((old.rows.loaded and is_rearranged) or new.influences != old.influences)


def _refuse_if(condition: object) -> None:
    if condition:
        raise NoSummaryError
