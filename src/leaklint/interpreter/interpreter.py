"""Interpret a program, sending each operation to the module that knows its kind of value."""

import os
import re
from collections import Counter
from functools import lru_cache

import libcst as cst

from leaklint.catalog.entry import Entry
from leaklint.graph.events import Handling
from leaklint.graph.rows import Kind
from leaklint.interpreter import library
from leaklint.interpreter.estimators import estimator_methods, estimators
from leaklint.interpreter.python import containers, expressions, functions, imports, statements
from leaklint.interpreter.rows import sampling, selection, splitting
from leaklint.interpreter.state.data import all_data, as_data
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    Axes,
    Bound,
    Class,
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Expression,
    Folds,
    Function,
    Grouped,
    Indexer,
    Instance,
    Library,
    Method,
    Module,
    Scalar,
    Scope,
    Seq,
    Shape,
    Slice,
    Stream,
    Super,
    Value,
    constant,
)
from leaklint.interpreter.tables import groups, tables
from leaklint.interpreter.tables.columns import select
from leaklint.interpreter.tables.operators import without_none
from leaklint.sources import marimo
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.program import BrokenCell, Program, Statement

FUEL_AT_START = 8000
FUEL_PER_STATEMENT = 100
"""The work that is allowed, in statements run. It grows with the file, so cost stays linear."""


class Interpreter(Machine):
    def __init__(self, path: str, finder: ModuleFinder, declared: dict[str, Entry]) -> None:
        super().__init__(path, imports.Loader(finder, self._run_other), declared)
        self.loader.enter(os.path.abspath(path), self.scope)
        self.scope.names["__name__"] = Const("__main__")
        self.fuel = FUEL_AT_START
        self._running = {os.path.abspath(path)}
        self._skipped = ""

    def run(self, program: Program) -> None:
        self._skipped = program.skipped
        self._run(program)

    def explore_uncalled(self, program: Program) -> None:
        mentions = None
        while waiting := [f for node, f in self.defined.items() if node not in self.called]:
            # Start from the functions that nothing mentions: they pass real arguments to the rest.
            mentions = mentions or _mentions(program)
            for function in reversed(sorted(waiting, key=lambda f: mentions[f.name] == 1)):  # noqa: C413
                self._refuel(function.statement)
                self.guard, self.statement_node, self.node = (), function.node, function.node.params
                self.explore(function)

    def _refuel(self, statement: Statement) -> None:
        self.statement = statement
        if self.caller is None:
            self.fuel = max(self.fuel, 0) + FUEL_PER_STATEMENT + len(statement.piece.text) // 4

    def _run(self, program: Program) -> None:
        for statement in marimo.in_order(program.body):
            if isinstance(statement, BrokenCell):
                for name in statement.names:
                    self.bind(name, self.unknown(name=name))
                continue
            self._refuel(statement)
            guard = self.guard
            if statement.piece.run:
                self.statement_node = self.node = statement.node
                self._run_magic(statement.piece.run)
            elif statement.piece.keeps_names:
                statements.execute(self, marimo.body_of(statement.node))
            else:
                self.heap.attempt(lambda node=statement.node: statements.execute(self, node))  # type: ignore[misc]
            self.guard = guard

    def _run_magic(self, target: str) -> None:
        path = self.loader.finder.find_run(target, self.statement.unit.path)
        if path and path not in self._running:
            self._running.add(path)
            self.loader.run_file(path, self.scope)
            self._running.remove(path)

    def _run_other(self, program: Program, scope: Scope) -> None:
        """Run another file. What it does lasts, whichever branch happened to import it."""
        outer = (
            self.scope,
            self.statement,
            self.statement_node,
            self.node,
            self.caller,
            self.frames,
            self.guard,
        )
        self.caller, self.scope, self.frames, self.guard = self.site(), scope, [], ()
        self.fuel += 10 * len(program.body)
        scope.names.setdefault("__name__", Const(program.path))
        if scope is outer[0]:
            self._run(program)
        else:
            self.heap.permanently(lambda: self._run(program))
        (
            self.scope,
            self.statement,
            self.statement_node,
            self.node,
            self.caller,
            self.frames,
            self.guard,
        ) = outer

    def is_shown(self, name: str) -> bool:
        return name in self._skipped and name in _words(self._skipped)

    def evaluate(self, node: cst.BaseExpression) -> Value:
        return expressions.evaluate(self, node)

    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        statements.assign(self, target, value)

    def explore(self, function: Function) -> None:
        functions.explore(self, function)

    def run_body(self, node: cst.FunctionDef | cst.Lambda) -> None:
        if isinstance(node, cst.FunctionDef):
            statements.execute(self, node.body)
            return
        self.fuel -= 1
        if self.caller and self.caller.statement is not self.statement:
            self.statement_node = node
        self.frames[-1].returns.append((self.evaluate(node.body), ()))

    def call(self, callee: Value, call: Call) -> Value:
        match callee:
            case Library():
                if self.graph.resampled:
                    self._note_handling(
                        call.values, callee.name.rpartition(".")[2], library.only_reads(callee)
                    )
                return library.call_library(self, callee, call)
            case Function():
                return functions.call_function(self, callee, call)
            case Bound():
                arguments = Call([*callee.args, *call.args], callee.kwargs | call.kwargs, call.open)
                return self.call(callee.function, arguments)
            case Class():
                return functions.instantiate(self, callee, call)
            case Instance():
                return functions.call_instance(self, callee, call)
            case Method():
                return self.call_method(callee.receiver, callee.name, call)
            case Estimator():
                return functions.call_network(self, callee, call)
            case Data(model=Estimator() as model):
                return functions.call_network(self, model, call)
            case Either():
                outer, self.callee_is_uncertain = self.callee_is_uncertain, True
                result = self.each(without_none(callee), lambda option: self.call(option, call))
                self.callee_is_uncertain = outer
                return result
        return library.unknown_call(self, getattr(callee, "name", ""), call)

    def call_method(self, receiver: Value, name: str, call: Call) -> Value:
        result: Value | None
        if self.graph.resampled and isinstance(receiver, Data | Estimator):
            self._note_handling([receiver, *call.values], name)
        match receiver:
            case Data():
                return tables.method(self, receiver, name, call)
            case Library() | Module() | Class() | Super():
                return self.call(self.attribute(receiver, name), call)
            case Estimator():
                result = estimator_methods.method(self, receiver, name, call)
            case Seq():
                result = containers.list_method(self, receiver, name, call)
                if result is None and (data := as_data(self, receiver)):
                    return tables.method(self, data, name, call)
            case Dict():
                result = containers.dict_method(self, receiver, name, call)
            case Instance():
                result = functions.instance_method(self, receiver, name, call)
            case Grouped():
                return groups.grouped_method(self, receiver, name, call)
            case Expression():
                return tables.expression_method(self, receiver, name, call)
            case Either():
                return self.each(without_none(receiver), lambda o: self.call_method(o, name, call))
            case Folds() if name in ("__next__", "next"):
                return splitting.fold(self, receiver, "next", Kind.SPLIT)
            case _:
                return self._scalar_method(receiver, name, call)
        return result or library.unknown_call(self, name, call)

    def _note_handling(self, values: list[Value], name: str, is_known: bool = False) -> None:
        for value in values:
            for data in value.values if isinstance(value, Seq) else (value,):
                is_rows = isinstance(data, Data) and "@prediction" not in data.columns
                if isinstance(data, Data) and is_rows and data.rows.is_resampled:
                    self.graph.handling.append(Handling(data.rows, name, is_known))

    def _scalar_method(self, receiver: Value, name: str, call: Call) -> Value:
        if estimators.is_method(name) or name == "transform":
            return tables.method(self, self.unknown(), name, call)
        parts = [d for d in all_data(self, call.args) if d.shape in (Shape.ROW, Shape.SUMMARY)]
        if parts:  # such as `" ".join(words)`, or `columns.difference(ranking)`
            return parts[0].derived()
        result = Scalar(self.token(receiver.key, name, *(value.key for value in call.args)))
        result.is_element = isinstance(receiver, Const) or getattr(receiver, "is_element", False)
        return result

    def attribute(self, value: Value, name: str) -> Value:
        match value:
            case Data():
                return tables.attribute(self, value, name)
            case Library():
                return imports.library(self, f"{value.name}.{name}")
            case Instance():
                found = functions.instance_attribute(self, value, name)
                if isinstance(found, Data):
                    found.name = name
                return found
            case Estimator():
                return estimators.attribute(self, value, name)
            case Module():
                return imports.module_attribute(self, value, name)
            case Class():
                member = value.find(name)
                return functions.member(self, value, member) if member else self.unknown()
            case Super():
                member = value.cls.find(name, inherited=True)
                if member is None:
                    return Method(value.instance.model, name)
                return functions.member(self, value.instance, member)
            case Grouped():
                return self.item(value, Const(name))
            case Either():
                return self.each(without_none(value), lambda option: self.attribute(option, name))
            case Seq() | Dict() if data := as_data(self, value):
                return tables.attribute(self, data, name)
            case Expression():
                return value
        return Scalar(self.token(value.key, name))

    def item(self, value: Value, key: Value) -> Value:
        if self.graph.resampled and _depends_on_type(value, key):
            self._note_handling([value.data if isinstance(value, Indexer) else value], "[]")
        match value:
            case Data():
                return selection.subscript(self, value, key)
            case Indexer():
                return selection.subscript(self, value.data, key, accessor=True)
            case Seq() if not isinstance(key, Axes):
                return self._read(containers.get_item(self, value, key))
            case Dict():
                return self._read(containers.get_entry(self, value, key))
            case Grouped():
                return Grouped(
                    select(self, value.data, key), value.by, value.is_window, value.as_rows
                )
            case Folds() if isinstance(key, Slice):
                return value
            case Folds():
                kind = Kind.SPLIT if isinstance(key, Const) and not self.loops else None
                return splitting.fold(self, value, key.key, kind)
            case Estimator():
                return estimators.step_of(value, key)
            case Either():
                return self.each(without_none(value), lambda option: self.item(option, key))
            case Stream():
                return value if isinstance(key, Slice) else value.turn()
            case Library(name="numpy.r_" | "numpy.c_"):
                arrays = Seq.of(*key.values) if isinstance(key, Axes) else Seq.of(key)
                return sampling.stack_values(self, "r_", arrays, value.name == "numpy.r_")
            case Seq() | Instance() if data := as_data(self, value):
                return selection.subscript(self, data, key, accessor=True)
        chooser = as_data(self, key) if isinstance(key, Data | Seq) else None
        if chooser and chooser.shape is Shape.SUMMARY:  # column names, picked by a statistic
            return chooser.derived()
        result = Scalar(self.token(value.key, key.key))
        result.is_element = isinstance(key, Const | Scalar)
        return result

    def _read(self, value: Value) -> Value:
        if isinstance(value, Data):
            self.mark_read(value.rows)
        return value

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        self._read(value)
        match owner:
            case Instance() | Class():
                self.heap.bind(owner.names, name, value)
            case Module():
                self.heap.bind(owner.scope.names, name, value)
            case Data():
                tables.set_attribute(self, owner, name, value)

    def set_item(self, owner: Value, key: Value, value: Value) -> None:
        self._read(value)
        match owner:
            case Data():
                self._note_handling([owner, value], "[]=")
                selection.store(self, owner, key, value)
            case Indexer():
                selection.store(self, owner.data, key, value, accessor=True)
            case Seq():
                containers.set_item(self, owner, key, value)
            case Dict():
                containers.set_entries(self, owner, [(key, value)])
            case Either():
                for option in owner.options:
                    self.set_item(option, key, value)


def _depends_on_type(value: Value, key: Value) -> bool:
    """Whether the subscript needs an array, or a table whose index counts its rows."""
    if isinstance(value, Indexer) and value.positional:
        return False
    first = key.values[0] if isinstance(key, Axes) else key
    is_position = isinstance(constant(first), int) or getattr(first, "counts", False)
    is_index = isinstance(first, Data) and first.shape is Shape.INDEX and first.base is not None
    return is_position or is_index or (isinstance(key, Axes) and not isinstance(value, Indexer))


@lru_cache(maxsize=1)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


def _mentions(program: Program) -> Counter[str]:
    texts = (each.piece.text for each in program.body if isinstance(each, Statement))
    return Counter(re.findall(r"\w+", " ".join(texts)))
