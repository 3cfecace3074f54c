"""Send each operation to the module that knows its kind of value."""

import libcst as cst

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import PREDICTIONS
from leaklint.graph.events import Handling
from leaklint.graph.rows import Kind
from leaklint.interpreter import library, unknown_calls
from leaklint.interpreter.estimators import estimators, guessing, networks
from leaklint.interpreter.files import archives, folders, loaders, paths, saving
from leaklint.interpreter.frameworks import registry
from leaklint.interpreter.python import (
    classes,
    containers,
    exploring,
    expressions,
    functions,
    imports,
    iteration,
    statements,
)
from leaklint.interpreter.rows import sampling, splitting, stacking
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data
from leaklint.interpreter.state.frames import Exit
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.texts import note_test, text_of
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
    Seq,
    Shape,
    Slice,
    Stream,
    Super,
    Value,
    constant,
)
from leaklint.interpreter.tables import attributes, column_expressions, groups, subscripts
from leaklint.interpreter.tables.columns import select
from leaklint.interpreter.tables.operators import without_none


class Dispatcher(Machine):
    def evaluate(self, node: cst.BaseExpression) -> Value:
        return expressions.evaluate(self, node)

    def execute(self, node: cst.CSTNode) -> Exit | None:
        return statements.execute(self, node)

    def unpack(self, value: Value, count: int) -> list[Value]:
        return iteration.unpack(self, value, count, None)

    def assign(self, target: cst.BaseExpression, value: Value) -> None:
        statements.assign(self, target, value)

    def decorate(self, value: Value, decorator: cst.BaseExpression) -> Value:
        return registry.decorate(self, value, decorator)

    def explore(self, function: Function | Bound) -> Value:
        return exploring.explore(self, function)

    def run_body(self, node: cst.FunctionDef | cst.Lambda) -> None:
        if isinstance(node, cst.FunctionDef):
            statements.execute(self, node.body)
            return
        frame = self.frame
        if frame.caller and frame.caller.statement is not frame.statement:
            frame.statement_node = frame.node = node
        frame.calls[-1].returns.append((self.evaluate(node.body), ()))

    def call(self, callee: Value, call: Call) -> Value:
        match callee:
            case Library():
                if self.graph.resampled:
                    self._note_handling(
                        call.values, callee.name.rpartition(".")[2], library.only_reads(callee)
                    )
                return library.call_function(self, callee, call)
            case Function():
                uses = self.graph.uses
                result = functions.call_function(self, callee, call)
                if callee.owner or uses != self.graph.uses:
                    return result
                return guessing.after_call(self, callee.name, None, call, result, is_own=True)
            case Bound():
                arguments = Call([*callee.args, *call.args], callee.kwargs | call.kwargs, call.open)
                return self.call(callee.function, arguments)
            case Class():
                instance = classes.instantiate(self, callee, call)
                registry.made(self, instance, call)
                return instance
            case Adapted():
                return callee.call(self, call)
            case Instance():
                return classes.call_instance(self, callee, call)
            case Method():
                return self.call_method(callee.receiver, callee.name, call)
            case Estimator() if sampling.augments(callee) and (rows := all_data(self, call.values)):
                return sampling.augmented(self, callee.name, rows[0])
            case Estimator():
                return networks.call(self, callee, call)
            case Data(model=Estimator() as model):
                return networks.call(self, model, call)
            case Either():
                with self.entered() as frame:
                    frame.callee_is_uncertain = True
                    return self.each(without_none(callee), lambda option: self.call(option, call))
        return unknown_calls.function(self, getattr(callee, "name", ""), call)

    def call_method(self, receiver: Value, name: str, call: Call) -> Value:
        result: Value | None
        if self.graph.resampled and isinstance(receiver, Data | Estimator):
            self._note_handling([receiver, *call.values], name)
        if result := saving.write_whole(self, receiver, name, call):
            return result
        if text_of(receiver) is not None and (result := self._path_method(receiver, name, call)):
            return result
        if name in ("run", "eval") and (result := guessing.session_run(self, receiver, call)):
            return result
        match receiver:
            case Data():
                return library.table_method(self, receiver, name, call)
            case Library() | Module() | Class() | Super():
                return self.call(self.attribute(receiver, name), call)
            case Estimator():
                result = library.estimator_method(self, receiver, name, call)
            case Seq():
                result = containers.list_method(self, receiver, name, call)
                if result is None and (data := as_data(self, receiver)):
                    return library.table_method(self, data, name, call)
            case Dict():
                result = containers.dict_method(self, receiver, name, call)
                result = result or loaders.on_each_part(self, receiver, name, call)
            case Instance():
                result = classes.instance_method(self, receiver, name, call)
            case Grouped():
                return library.group_method(self, receiver, name, call)
            case Expression():
                return column_expressions.method(self, receiver, name, call)
            case Either():
                return self.each(without_none(receiver), lambda o: self.call_method(o, name, call))
            case Adapted():
                return receiver.method(self, name, call)
            case Folds() if name in ("__next__", "next"):
                return splitting.fold(self, receiver, "next", Kind.SPLIT)
            case _:
                return self._scalar_method(receiver, name, call)
        return result or unknown_calls.function(self, name, call, receiver=receiver)

    def _path_method(self, path: Value, name: str, call: Call) -> Value | None:
        if name in ("open", "read_text", "read_bytes"):
            return saving.open_file(self, name, Call([path]))
        if name in ("startswith", "endswith", "contains", "find", "split", "replace"):
            note_test(path, call.get(0))
        if not _is_one_text(path):
            return None
        return paths.method(self, path, name, call) or folders.path_method(self, path, name, call)

    def known_method(self, estimator: Estimator, name: str, call: Call) -> Value | None:
        return library.estimator_method(self, estimator, name, call)

    def _note_handling(self, values: list[Value], name: str, is_known: bool = False) -> None:
        for value in values:
            for data in value.values if isinstance(value, Seq) else (value,):
                is_rows = isinstance(data, Data) and PREDICTIONS not in data.columns.names
                if isinstance(data, Data) and is_rows and data.rows.is_resampled:
                    self.graph.handling.append(Handling(data.rows, name, is_known))

    def _scalar_method(self, receiver: Value, name: str, call: Call) -> Value:
        if estimators.is_method(name) or name == "transform":
            return library.table_method(self, self.unknown(), name, call)
        if name in ("remove", "append", "extend", "pop", "update", "add"):
            containers.change_unknown_list(self, receiver, call)
        parts = [d for d in all_data(self, call.args) if d.shape in (Shape.ROW, Shape.SUMMARY)]
        if parts:  # such as `" ".join(words)`, or `columns.difference(ranking)`
            return parts[0].derived()
        result = Scalar(self.token(receiver.key, name, *(value.key for value in call.args)))
        result.is_element = isinstance(receiver, Const) or getattr(receiver, "is_element", False)
        if name in ("tolist", "to_list", "drop", "difference", "copy"):
            result.listed_at = getattr(receiver, "listed_at", 0)
        return result

    def attribute(self, value: Value, name: str) -> Value:
        if _is_one_text(value) and (part := paths.attribute(self, value, name)):
            return part
        match value:
            case Data():
                return library.table_attribute(self, value, name)
            case Library(entry=Entry(role="column")):  # `pl.col.age`
                return self.call(value, Call([Const(name)]))
            case Library():
                qualified = f"{value.name}.{name}"
                return paths.constant_of(self, qualified) or imports.library(self, qualified)
            case Instance():
                found = classes.instance_attribute(self, value, name)
                if isinstance(found, Data):
                    found.name = name
                return found
            case Estimator():
                return library.estimator_attribute(self, value, name)
            case Module():
                return imports.module_attribute(self, value, name)
            case Class():
                member = value.find(name)
                return classes.member(self, value, member) if member else self.unknown()
            case Super():
                member = value.cls.find(name, inherited=True)
                if member is None:
                    return Method(value.instance.model, name)
                return classes.member(self, value.instance, member)
            case Grouped() if name == "nth":
                return Indexer(groups.one_group(self, value), positional=True)
            case Grouped():
                return self.item(value, Const(name))
            case Either():
                return self.each(without_none(value), lambda option: self.attribute(option, name))
            case Adapted():
                return value.attribute(self, name)
            case Dict() if Const(name).key in value.entries:  # `config.data.path`
                return self.item(value, Const(name))
            case Seq() | Dict() if data := as_data(self, value):
                return library.table_attribute(self, data, name)
            case Expression():
                return column_expressions.attribute(self, value, name)
        return Scalar(self.token(value.key, name))

    def item(self, value: Value, key: Value) -> Value:
        if self.graph.resampled and _depends_on_type(value, key):
            self._note_handling([value.data if isinstance(value, Indexer) else value], "[]")
        match value:
            case Data():
                return subscripts.subscript(self, value, key)
            case Indexer():
                return subscripts.subscript(self, value.data, key, accessor=True)
            case Seq() if not isinstance(key, Axes):
                return self._read(containers.get_item(self, value, key))
            case Dict():
                return self._read(containers.get_entry(self, value, key))
            case Grouped():
                return Grouped(select(self, value.data, key), value.by, value.window, value.as_rows)
            case Folds() if isinstance(key, Slice):
                return value
            case Folds():
                kind = Kind.SPLIT if isinstance(key, Const) and not self.frame.loops else None
                return splitting.fold(self, value, key.key, kind)
            case Estimator():
                return estimators.step_of(self, value, key)
            case Either():
                return self.each(without_none(value), lambda option: self.item(option, key))
            case Adapted():
                return value.item(self, key)
            case Stream():
                return value if isinstance(key, Slice) else value.turn()
            case Library(name="numpy.r_" | "numpy.c_"):
                arrays = Seq.of(*key.values) if isinstance(key, Axes) else Seq.of(key)
                return stacking.stack_values(self, "r_", arrays, value.name == "numpy.r_")
            case Seq() | Instance() if data := as_data(self, value):
                return subscripts.subscript(self, data, key, accessor=True)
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
                self.note_name(value, name)
                self.hand_over([value])
                self.heap.bind(owner.names, name, value)
            case Module():
                self.summaries.note_read(owner.scope, name)
                self.heap.bind(owner.scope.names, name, value)
            case Data():
                attributes.set_attribute(self, owner, name, value)
            case Dict():
                containers.set_entries(self, owner, [(Const(name), value)])

    def set_item(self, owner: Value, key: Value, value: Value) -> None:
        self._read(value)
        match owner:
            case Data():
                self._note_handling([owner, value], "[]=")
                subscripts.store(self, owner, key, value)
            case Indexer():
                subscripts.store(self, owner.data, key, value, accessor=True)
            case Seq():
                containers.set_item(self, owner, key, value)
            case Dict():
                self.note_name(value, text_of(key) or "")
                containers.set_entries(self, owner, [(key, value)])
            case Scalar():
                containers.change_unknown_list(self, owner, Call([key]))
            case archives.Archive():
                owner.put(self, key, value)
            case Either():
                for option in owner.options:
                    self.set_item(option, key, value)


def _is_one_text(value: Value) -> bool:
    """A table's attribute is a column, even if it holds the names of files."""
    if type(value) is Data:
        return value.text is not None and value.shape is Shape.ROW
    return type(value) is Const or type(value) is Scalar


def _depends_on_type(value: Value, key: Value) -> bool:
    """Whether the subscript needs an array, or a table whose index counts its rows."""
    if isinstance(value, Indexer) and value.positional:
        return False
    first = key.values[0] if isinstance(key, Axes) else key
    is_position = isinstance(constant(first), int) or getattr(first, "counts", False)
    is_index = isinstance(first, Data) and first.shape is Shape.INDEX and first.base is not None
    return is_position or is_index or (isinstance(key, Axes) and not isinstance(value, Indexer))
