"""Make again, from other arguments of the same kind, what a call made from its own."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import itemgetter
from typing import Any, cast

from leaklint.graph.rows import Rows
from leaklint.interpreter.state.data import primary
from leaklint.interpreter.state.likeness import contents
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.summaries import Recipe
from leaklint.interpreter.state.values import (
    Class,
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Function,
    Instance,
    Library,
    Module,
    Mutable,
    Scalar,
    Seq,
    Value,
)

MAX_VALUES = 500


class NoRecipeError(Exception):
    """The value cannot be made again."""


class Recipes:
    """Made before a call, from the objects among its arguments, and used after it."""

    def __init__(self, m: Machine, name: str, objects: dict[Value, int]) -> None:
        self._m = m
        self._name = name
        self._size = 0
        self.is_exact = True
        """False if the call did more to a table than an unknown call does."""
        self._rows = m.graph.count
        self._positions = objects
        self._tables = {value: value.copy() for value in objects if isinstance(value, Data)}
        self._contents = {value: [*contents(value)] for value in objects}

    def of_call(self, result: Value, shared: Iterable[Value]) -> Recipe:
        """Repeats what the call did to its arguments, and gives its result. `shared` is what the
        globals that it used now hold."""
        arguments = {table.rows for table in self._tables.values()}
        for rows in (value.rows for value in shared if isinstance(value, Data)):
            self.is_exact &= not (rows.loaded and (rows.number > self._rows or rows in arguments))
        changes = [
            (position, change)
            for value, position in self._positions.items()
            if (change := self._change(value))
        ]
        recipe = self._of(result)

        def make(given: list[Value]) -> Value:
            for position, change in changes:
                change(given[position], given)
            return recipe(given)

        return make

    def _change(self, value: Value) -> Callable[[Any, list[Value]], None] | None:
        m, before = self._m, self._contents[value]
        if isinstance(value, Data):
            old = self._tables[value]
            self._compare(value, old)
            if value.rows is not old.rows:
                self._source_of(value.rows)
            return None if value.columns is old.columns else partial(_forget_columns, m)
        if before == [*contents(value)]:
            return None
        if isinstance(value, Instance):
            names = {
                name: self._of(item)
                for name, item in value.names.items()
                if (name, item) not in before
            }
            return partial(_set_attributes, m, names)
        if isinstance(value, Dict | Seq):
            return partial(_refill, m, self._of_new(value))
        raise NoRecipeError

    def _of(self, value: Value) -> Recipe:
        if value in self._positions:
            return itemgetter(self._positions[value])
        if isinstance(value, Function) and value.scope.parent:
            raise NoRecipeError  # it holds the locals of this very call
        if isinstance(value, Const | Library | Module | Class | Function):
            return lambda given: value
        if isinstance(value, Scalar):
            return lambda given: Scalar()
        self._size += 1
        if self._size > MAX_VALUES:
            raise NoRecipeError
        return self._of_new(value)

    def _of_new(self, value: Value) -> Recipe:
        m = self._m
        match value:
            case Data():
                return self._of_table(value)
            case Seq(open=is_open):
                items = [self._of(item) for item in value.values]
                return lambda given: Seq.of(*(item(given) for item in items), is_open=is_open)
            case Either():
                items = [self._of(item) for item in value.options]
                return lambda given: m.heap.join([item(given) for item in items])
            case Dict(open=is_open):
                entries = {k: (key, self._of(item)) for k, (key, item) in value.entries.items()}
                return lambda given: Dict(
                    {k: (key, item(given)) for k, (key, item) in entries.items()}, is_open
                )
            case Instance(cls=cls):
                model = value.model.copy()
                names = {name: self._of(item) for name, item in value.names.items()}
                return lambda given: Instance(
                    cls, {name: item(given) for name, item in names.items()}, model.duplicate()
                )
            case Estimator() if value.entry.role == "model":
                model = value.copy()
                return lambda given: model.duplicate()
        raise NoRecipeError

    def _of_table(self, data: Data) -> Recipe:
        m, name, shape, is_loaded = self._m, self._name, data.shape, data.rows.loaded
        source = self._source_of(data.rows)
        is_same = source is not None and data.rows is self._tables[source].rows
        position = None if source is None else self._positions[source]
        is_resolved = data.columns.is_resolved and is_loaded
        self._compare(data, source and self._tables[source])
        self.is_exact &= not (data.summary or (is_loaded and data.mask))

        def make(given: list[Value]) -> Value:
            if position is None or not self.is_exact:
                return m.unknown(is_loaded).derived(shape=shape)
            table = given[position]
            assert isinstance(table, Data)
            made = (table if is_same else m.through_unknown(table, name)).derived(shape=shape)
            made.columns = made.columns if is_resolved else made.columns.unresolved()
            return made

        return make

    def _compare(self, new: Data, old: Data | None) -> None:
        if old is None:
            self.is_exact &= not new.influences
            return
        one, other = new.columns, old.columns
        is_rearranged = old.rows.loaded and (
            new.order != old.order
            or (one.names, one.known, one.dropped) != (other.names, other.known, other.dropped)
        )
        self.is_exact &= not is_rearranged and new.influences == old.influences

    def _source_of(self, rows: Rows) -> Data | None:
        """The argument from which the rows come."""
        sources = {old: now for now, old in self._tables.items() if rows.derives_from(old.rows)}
        inside = rows.ancestry.difference(*(table.rows.ancestry for table in sources))
        for node in inside:
            is_older = node.number <= self._rows and node.loaded  # a global table
            self.is_exact &= not (is_older or node.known_step or node.stacked_at)
        return sources[primary(list(sources))] if sources else None


def _forget_columns(m: Machine, data: Data, given: list[Value]) -> None:
    m.heap.touch(data)
    data.columns = data.columns.unresolved()


def _set_attributes(
    m: Machine, names: dict[str, Recipe], instance: Instance, given: list[Value]
) -> None:
    for name, recipe in names.items():
        m.heap.bind(instance.names, name, recipe(given))


def _refill(m: Machine, recipe: Recipe, container: Mutable, given: list[Value]) -> None:
    m.heap.touch(container)
    container.become(cast("Mutable", recipe(given)))
