"""The interpreter's state, and the operations that every part of it shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from leaklint.catalog.entry import Entry
from leaklint.graph.components import Component
from leaklint.graph.graph import Graph
from leaklint.graph.identity import Token, Tokens
from leaklint.graph.rows import Op, Rows, Step
from leaklint.graph.site import Fact, Guard, Site
from leaklint.interpreter.state.heap import Heap
from leaklint.interpreter.state.values import (
    Data,
    Either,
    Estimator,
    Function,
    Scope,
    Seq,
    Shape,
    Value,
)

if TYPE_CHECKING:
    import libcst as cst

    from leaklint.interpreter.python.imports import Loader
    from leaklint.sources.program import Statement

OVERDRAFT = 1000


@dataclass(slots=True)
class Call:
    args: list[Value]
    kwargs: dict[str, Value] = field(default_factory=dict)
    open: bool = False
    """There may be more arguments, behind a `*` or `**` that could not be followed."""

    def get(self, position: int | None, *names: str) -> Value | None:
        if position is not None and position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), None)

    def named(self, entry: Entry) -> dict[str, Value]:
        """The arguments, under the names that the catalog gives them."""
        named = dict(self.kwargs)
        positional = iter(self.args)
        for parameter in entry.signature.split():
            if parameter == "*":
                positional = iter(())
                continue
            name, _, keyword = parameter.partition("=")
            value = next(positional, None) or self.kwargs.get(keyword)
            if value is not None:
                named[name] = value
        return named

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]


@dataclass(slots=True)
class Frame:
    """One running call of the user's function."""

    function: Function
    guard: Guard
    returns: list[tuple[Value, Guard]] = field(default_factory=list)
    yields: Seq = field(default_factory=lambda: Seq((), is_open=True))


class Machine(ABC):
    statement: Statement
    statement_node: cst.CSTNode
    node: cst.CSTNode

    def __init__(self, path: str, loader: Loader, declared: dict[str, Entry]) -> None:
        self.graph = Graph(path)
        self.heap = Heap(self.graph)
        self._tokens = Tokens()
        self.estimators: dict[Component, Estimator] = {}
        """Each model that has predicted, by its record."""
        self.loader = loader
        self.declared = declared
        """The team's own samplers, splitters and transformers, by qualified name."""
        self.scope = Scope(None, path)
        self.frames: list[Frame] = []
        self.caller: Site | None = None
        self.guard: Guard = ()
        self.loops: tuple[object, ...] = ()
        self.repeating = False
        """Some enclosing loop is on its second turn."""
        self.loop_start = 0
        """How many row sets there were when the innermost loop's turn began."""
        self.tests: tuple[Data, ...] = ()
        """The conditions on rows that hold at this point of the innermost loop's turn."""
        self.fuel = 0
        """Statements that may still be run. Without it, calls are unknown and loops run once."""
        self.defined: dict[cst.CSTNode, Function] = {}
        self.saved: dict[Hashable, Value | None] = {}
        """What has been written to each path."""
        self.opened: dict[Value, Hashable] = {}
        """The path of each open file."""
        self.exited = False
        self.called: set[cst.CSTNode] = set()
        self.fitting: tuple[Site, str] | None = None
        """The call and the class, while the `fit` of a user's class runs."""
        self.sampler_site: Site | None = None
        """Where the running sampler was put into its pipeline, while that pipeline is fitted."""
        self.nesting = 0
        """How many estimators' methods are running inside one another."""
        self.callee_is_uncertain = False
        """The running call is one of several that a name may stand for."""
        self.is_exploring = False
        """The running function is never called, so its parameters may be anything, or None."""
        self.returning = False
        self.routes_metadata = False
        self.uses_polars = False

    @abstractmethod
    def evaluate(self, node: cst.BaseExpression) -> Value: ...

    @abstractmethod
    def run_body(self, node: cst.FunctionDef | cst.Lambda) -> None: ...

    @abstractmethod
    def assign(self, target: cst.BaseExpression, value: Value) -> None: ...

    @abstractmethod
    def call(self, callee: Value, call: Call) -> Value: ...

    @abstractmethod
    def call_method(self, receiver: Value, name: str, call: Call) -> Value: ...

    @abstractmethod
    def attribute(self, value: Value, name: str) -> Value: ...

    @abstractmethod
    def item(self, value: Value, key: Value) -> Value: ...

    @abstractmethod
    def set_attribute(self, owner: Value, name: str, value: Value) -> None: ...

    @abstractmethod
    def set_item(self, owner: Value, key: Value, value: Value) -> None: ...

    @abstractmethod
    def explore(self, function: Function) -> None: ...

    @abstractmethod
    def is_shown(self, name: str) -> bool:
        """Whether a line that was skipped as inert reads the name."""

    def spend(self) -> bool:
        """Pay for work inside one statement. False once that has gone well past the allowance."""
        self.fuel -= 1
        return self.fuel > -OVERDRAFT

    def lookup(self, name: str) -> Value | None:
        scope: Scope | None = self.scope
        while scope:
            if value := scope.names.get(name):
                return value
            scope = scope.parent
        return None

    def bind(self, name: str, value: Value | None) -> None:
        self.heap.bind(self.scope.outer.get(name, self.scope).names, name, value)

    def token(self, *parts: Hashable) -> Token:
        """The same token wherever the same thing is computed from the same keys."""
        return self._tokens[parts]

    def site(self) -> Site:
        return Site(
            self.statement, self.statement_node, self.node, self.caller, self.guard, self.loops
        )

    def unknown(self, loaded: bool = False, key: Hashable = None, name: str = "") -> Data:
        """A value of which nothing is known, so that it may be a table."""
        rows = self.graph.origin(loaded, key)
        return Data(rows, frozenset({f"@{rows.number}"}), name=name)

    def step(self, op: Op, name: str, data: Data) -> Step:
        step = Step(op, self.site(), name, data.name)
        step.identity = step
        self.graph.activity += op not in (Op.UNKNOWN, Op.SLICE, Op.SELECT, Op.FILTER)
        return step

    def after(self, step: Step, data: Data, fact: Fact | None = None) -> Data:
        return data.derived(self.graph.derive(data.rows, step, fact))

    def through_unknown(self, data: Data) -> Data:
        """What an unknown call made of the data: probably the same rows."""
        if data.shape in (Shape.ROW, Shape.SUMMARY):
            return data.derived()
        step = self.step(Op.UNKNOWN, "", data)
        return self.after(step, data, Fact(step))

    def replace(self, data: Data, new: Data) -> None:
        """Change a table in place, and with it the table of which it is a column."""
        self.heap.touch(data)
        data.rows, data.influences, data.summary = new.rows, new.influences, new.summary
        if new.shape is Shape.SUMMARY:
            data.shape = new.shape
        if data.view:
            table, columns = data.view
            self.heap.touch(table)
            table.influences |= {
                (influence, own or column)
                for influence, own in new.influences
                for column in columns
            }

    def each(self, value: Value, operation: Callable[[Value], Value]) -> Value:
        """Apply an operation to a value, or to each of its options as on a branch of its own."""
        if not isinstance(value, Either):
            return operation(value)
        choices = value.options if self.fuel > 0 else value.options[:1]
        self.fuel -= len(choices)
        guard = self.guard
        guards = [(Fact(value.token, number),) for number in range(len(choices))]
        results = []
        for option, fact in zip(choices, guards, strict=True):
            self.guard = guard + fact
            results.append(operation(option))
        self.guard = guard
        return self.heap.join(results, guards)

    def one_of(self, values: Sequence[Value], chooser: Hashable) -> Value:
        """One of several values. Lists that are indexed by the same unknown stay in step."""
        return self.heap.join(values, [(Fact(("item", chooser), n),) for n in range(len(values))])

    def mark_read(self, rows: Rows) -> None:
        cause = rows.cause
        if cause is not None and not isinstance(cause, Step) and rows.fact:
            cause.read.add(rows.fact.value)
