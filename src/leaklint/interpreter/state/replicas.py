"""Copies of values, in which other tables stand for those inside."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Bound,
    Class,
    Const,
    Data,
    Deferred,
    Dict,
    Either,
    Estimator,
    Function,
    Instance,
    Library,
    Method,
    Module,
    Scalar,
    Scope,
    Seq,
    Value,
)

_SHARED = (Const, Library, Module, Class, Deferred)


class Replicas:
    """What two values share, their replicas share too."""

    def __init__(self, m: Machine, made: dict[Value, Value], other: Callable[[Value], Value]):
        """`made` has what stands for some values. `other` gives what stands for a table, or for
        anything else that holds rows and not values."""
        self._m = m
        self._made = made
        self._other = other
        self._scopes: dict[Scope, Scope] = {}

    def of(self, value: Value) -> Value:
        if isinstance(value, _SHARED):
            return value
        if value not in self._made:
            self._m.budget.left -= 1
            self._made[value] = self.anew(value)
        return self._made[value]

    def anew(self, value: Value) -> Value:
        """A replica, even if something else stands for the value."""
        match value:
            case Data():
                pass
            case Scalar():
                scalar = Scalar()
                scalar.text = value.text
                return scalar
            case Either():
                return self._m.heap.join(self.of_alternatives(value.options))
            case Seq():
                self._made.setdefault(value, seq := Seq((), value.open))  # it may hold itself
                items = value.values
                seq.items = Seq.of(
                    *(self.of_alternatives(items) if value.open else map(self.of, items))
                ).items
                return seq
            case Dict():
                self._made.setdefault(value, table := Dict({}, value.open))
                table.entries = {k: (key, self.of(v)) for k, (key, v) in value.entries.items()}
                return table
            case Instance():
                self._made.setdefault(
                    value, twin := Instance(value.cls, {}, value.model.duplicate())
                )
                twin.names.update(self._of_each(value.names))
                return twin
            case Estimator():
                self._made.setdefault(value, estimator := value.duplicate())
                estimator.arguments = self._of_each(value.arguments)
                estimator.steps = value.steps and self.of(value.steps)
                return estimator
            case Function():
                return (
                    replace(value, scope=self._scope(value.scope)) if value.scope.parent else value
                )
            case Bound():
                arguments = tuple(map(self.of, value.args))
                return Bound(self.of(value.function), arguments, self._of_each(value.kwargs))
            case Method():
                return Method(self.of(value.receiver), value.name)
        return self._other(value)

    def of_alternatives(self, values: Iterable[Value]) -> list[Value]:
        return [*map(self.of, values)]

    def _of_each(self, names: dict[str, Value]) -> dict[str, Value]:
        return {name: self.of(value) for name, value in names.items()}

    def _scope(self, scope: Scope) -> Scope:
        """The locals that an inner function holds."""
        if scope.parent and scope not in self._scopes:
            twin = self._scopes[scope] = Scope(self._scope(scope.parent), scope.path)
            twin.names = self._of_each(scope.names)
        return self._scopes.get(scope, scope)
