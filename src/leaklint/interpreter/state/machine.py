"""The interpreter's state, and the operations that every part of it shares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import Columns, Unnamed
from leaklint.graph.components import Component
from leaklint.graph.events import Fit
from leaklint.graph.files import Links, Writer
from leaklint.graph.gaps import Gap, Reason
from leaklint.graph.graph import Graph
from leaklint.graph.identity import Token, Tokens
from leaklint.graph.roles import roles_in
from leaklint.graph.rows import Division, Op, Rows, Step
from leaklint.graph.site import Fact, Site
from leaklint.interpreter.state.budget import Budget
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.frames import Exit, Frame
from leaklint.interpreter.state.heap import Heap
from leaklint.interpreter.state.loader import Loader
from leaklint.interpreter.state.process import Disk, Process
from leaklint.interpreter.state.summaries import Summaries
from leaklint.interpreter.state.values import (
    Bound,
    Data,
    Deferred,
    Dict,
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

OVERDRAFT = 1000
_NO_ROWS = (Shape.SUMMARY, Shape.INDEX)


class Machine(ABC):
    frame: Frame
    process: Process

    def __init__(self, path: str, declared: dict[str, Entry], links: Links) -> None:
        self.graph = Graph(path)
        self.heap = Heap(self.graph, lambda: self.gap(Reason.TOO_MANY))
        self.budget = Budget()
        self.summaries = Summaries()
        self.disk = Disk(links)
        self.declared = declared
        """The team's own samplers, splitters and transformers, by qualified name."""
        self.tokens = Tokens()
        self.estimators: dict[Component, Estimator] = {}
        """Each model that has predicted, by its record."""
        self.gradients: list[Fit] = []
        """The calls of `backward` that await an optimiser's step."""
        self.learners: dict[Value, Estimator] = {}
        """What calls that may have fitted a model returned, each with that model."""
        self._frames: list[Frame] = []

    @property
    def loader(self) -> Loader:
        return self.process.loader

    @abstractmethod
    def run_writer(self, writer: Writer) -> Process | None:
        """Run another program, once. None if it cannot be read, or is still running."""

    @abstractmethod
    def decorate(self, value: Value, decorator: cst.BaseExpression) -> Value:
        """The function or class after its decorator, which only a framework's changes."""

    @abstractmethod
    def evaluate(self, node: cst.BaseExpression) -> Value: ...

    @abstractmethod
    def execute(self, node: cst.CSTNode) -> Exit | None: ...

    @abstractmethod
    def run_body(self, node: cst.FunctionDef | cst.Lambda) -> None: ...

    @abstractmethod
    def assign(self, target: cst.BaseExpression, value: Value) -> None: ...

    @abstractmethod
    def unpack(self, value: Value, count: int) -> list[Value]: ...

    @abstractmethod
    def call(self, callee: Value, call: Call) -> Value: ...

    @abstractmethod
    def call_method(self, receiver: Value, name: str, call: Call) -> Value: ...

    @abstractmethod
    def known_method(self, estimator: Estimator, name: str, call: Call) -> Value | None:
        """Call a method as the catalog describes it. None if it has no such method."""

    @abstractmethod
    def attribute(self, value: Value, name: str) -> Value: ...

    @abstractmethod
    def item(self, value: Value, key: Value) -> Value: ...

    @abstractmethod
    def set_attribute(self, owner: Value, name: str, value: Value) -> None: ...

    @abstractmethod
    def set_item(self, owner: Value, key: Value, value: Value) -> None: ...

    @abstractmethod
    def explore(self, function: Function | Bound) -> Value: ...

    @contextmanager
    def entered(self, frame: Frame | None = None) -> Iterator[Frame]:
        """Work in the frame, or in a copy of the current one. It ends whatever happens."""
        self.frame = frame = frame or self.frame.inner()
        self._frames.append(frame)
        try:
            yield frame
        finally:
            self._frames.pop()
            self.frame = self._frames[-1] if self._frames else frame

    def gap(self, reason: Reason, detail: str = "", unread: str = "") -> None:
        key = (self.frame.statement, self.frame.statement_node, reason, detail)
        if key not in self.graph.gaps:
            self.graph.gaps[key] = Gap(self.site(), reason, detail, unread)
            self.graph.activity += reason.cuts_short

    def affords(self, work: int = 1, overdraft: int = 0) -> bool:
        """Pay for some work. If the budget is spent, record that it is left undone."""
        self.budget.left -= work
        if self.budget.left > -overdraft:
            return True
        self.budget.was_spent = True
        self.gap(Reason.WORK_BOUND)
        return False

    def spend(self) -> bool:
        """Pay for work inside one statement, which may finish after the budget is spent."""
        return self.affords(1, OVERDRAFT)

    def lookup(self, name: str) -> Value | None:
        scope: Scope | None = self.frame.scope
        while scope:
            if value := scope.names.get(name):
                if scope is not self.frame.scope:
                    self.summaries.note_read(scope, name)
                return value.force() if type(value) is Deferred else value
            scope = scope.parent
        return None

    def bind(self, name: str, value: Value | None) -> None:
        scope = self.frame.scope
        if name in scope.outer:
            scope = scope.outer[name]
            self.summaries.note_read(scope, name)
        self.heap.bind(scope.names, name, value)

    def token(self, *parts: Hashable) -> Token:
        """The same token wherever the same thing is computed from the same keys."""
        return self.tokens[parts]

    def site(self) -> Site:
        return self.frame.site()

    def unknown(self, loaded: bool = False, key: Hashable = None, name: str = "") -> Data:
        """A value of which nothing is known, so that it may be a table."""
        rows = self.graph.origin(loaded, key)
        return Data(rows, Columns.of_table(Unnamed("table", rows.number)), name=name)

    def step(self, op: Op, name: str, data: Data) -> Step:
        step = Step(op, self.site(), name, data.name)
        step.identity, step.order = step, data.order
        self.graph.activity += op not in (Op.UNKNOWN, Op.SLICE, Op.SELECT, Op.FILTER)
        return step

    def after(self, step: Step, data: Data, fact: Fact | None = None) -> Data:
        return data.derived(self.graph.derive(data.rows, step, fact))

    def through_unknown(self, data: Data, name: str = "") -> Data:
        """What an unknown call made of the data: probably the same rows."""
        if data.shape in (Shape.ROW, Shape.SUMMARY):
            result = data.derived()
        else:
            step = self.step(Op.UNKNOWN, "", data)
            result = self.after(step, data, Fact(step))
            if data.rows.loaded:
                self.gap(Reason.UNKNOWN_CALL, name)
        result.columns = data.columns.unresolved()
        return result

    def replace(self, data: Data, new: Data) -> None:
        """Change a table in place, and with it the table of which it is a column."""
        self.heap.touch(data)
        data.rows, data.influences, data.summary = new.rows, new.influences, new.summary
        data.columns, data.order = new.columns, new.order
        if new.shape is Shape.SUMMARY:
            data.shape = new.shape
        if data.view:
            table, columns = data.view
            self.heap.touch(table)
            table.columns = table.columns.with_written(columns, new.columns, self.site(), False)
            table.influences |= {
                (influence, own or column)
                for influence, own in new.influences
                for column in columns
            }

    def each(self, value: Value, operation: Callable[[Value], Value]) -> Value:
        """Apply an operation to a value, or to each of its options as on a branch of its own."""
        if not isinstance(value, Either):
            return operation(value)
        choices = value.options if self.affords(len(value.options)) else value.options[:1]
        frame, guard = self.frame, self.frame.guard
        guards = [(Fact(value.token, number),) for number in range(len(choices))]
        results = []
        for option, fact in zip(choices, guards, strict=True):
            frame.guard = guard + fact
            results.append(operation(option))
        frame.guard = guard
        return self.heap.join(results, guards)

    def one_of(self, values: Sequence[Value], chooser: Hashable) -> Value:
        """One of several values. Lists that are indexed by the same unknown stay in step."""
        return self.heap.join(values, [(Fact(("item", chooser), n),) for n in range(len(values))])

    def note_name(self, value: Value, name: str) -> None:
        if type(value) is Data and (roles := roles_in(name)) and value.shape not in _NO_ROWS:
            if value.rows.loaded and not value.rows.roles:
                self.graph.named.append(value.rows)
            value.rows.roles |= roles

    def note_submission(self, name: str) -> None:
        """By the name of a file, or of a call that is not followed."""
        self.graph.submits |= "submission" in name.lower() and not self.process.caller

    def hand_over(self, values: Iterable[Value]) -> None:
        """The values go where they are not followed, so the parts among them may feed a model."""
        for value in values:
            if isinstance(value, Seq | Dict):
                inner = value.values if isinstance(value, Seq) else value.named().values()
                self.hand_over(each for each in inner if isinstance(each, Data))
            elif isinstance(value, Data) and value.rows.is_divided:
                for node in value.rows.ancestry:
                    if isinstance(node.cause, Division):
                        node.cause.is_handed_over = True

    def mark_read(self, rows: Rows) -> None:
        cause = rows.cause
        if cause is not None and not isinstance(cause, Step) and rows.fact:
            cause.read.add(rows.fact.value)
            cause.open_reads += rows.fact.value == 1
