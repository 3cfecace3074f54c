"""Run statements."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.graph.rows import Division
from leaklint.interpreter.python import containers, control, imports, iteration
from leaklint.interpreter.python.expressions import define, evaluate, sign_of, subscript_key
from leaklint.interpreter.rows.selection import under_tests
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.frames import Exit
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Class,
    Const,
    Data,
    Dict,
    Function,
    Instance,
    Scalar,
    Scope,
    Seq,
    Shape,
    Value,
    counter,
    options,
)
from leaklint.interpreter.tables import operators, statistics

MAX_ANCESTORS = 40
_BLOCKS = frozenset({cst.SimpleStatementLine, cst.SimpleStatementSuite, cst.IndentedBlock})


def execute(m: Machine, node: cst.CSTNode) -> Exit | None:
    if type(node) in _BLOCKS:
        for child in cast("cst.BaseSuite", node).body:
            if left := execute(m, child):
                return left
        return None
    m.frame.statement_node = m.frame.node = node
    m.budget.pay_for(node)
    handler = _HANDLERS.get(type(node))
    left = handler(m, node) if handler else None
    if waiting := m.process.settings.get(node):
        m.heap.bind(m.process.settings, node, None)
        m.call(waiting, Call([]))
    if m.frame.exits:
        m.frame.exits = False
        return Exit.PROGRAM
    return left


def _expression(m: Machine, node: cst.Expr) -> None:
    evaluate(m, node.value)


def _assign(m: Machine, node: cst.Assign) -> None:
    value = evaluate(m, node.value)
    for target in node.targets:
        assign(m, target.target, value)


def _annotated(m: Machine, node: cst.AnnAssign) -> None:
    if node.value:
        assign(m, node.target, evaluate(m, node.value))


def assign(m: Machine, target: cst.BaseExpression, value: Value) -> None:
    if type(target) is cst.Name:
        if type(value) is Data and isinstance(cause := value.rows.cause, Division):
            if value.rows.fact and target.value.strip("_"):
                cause.named.add(value.rows.fact.value)
            old = m.frame.scope.names.get(target.value)
            if type(old) is Data and isinstance(earlier := old.rows.cause, Division):
                earlier.is_overwritten |= earlier.site.node is not cause.site.node
            if value.rows.fact and value.rows.fact.value == 1 and value.shape is not Shape.INDEX:
                cause.open_reads = max(cause.open_reads - 1, 0)
        m.note_name(value, target.value)
        is_picked = m.frame.tests and type(value) is Scalar and not value.picks  # `best = name`
        m.bind(target.value, under_tests(m, value) if is_picked and _copies_name(m) else value)
    elif type(target) is cst.Tuple or type(target) is cst.List:
        elements = target.elements
        star = next((n for n, e in enumerate(elements) if isinstance(e, cst.StarredElement)), None)
        for element, part in zip(
            elements, iteration.unpack(m, value, len(elements), star), strict=True
        ):
            assign(m, element.value, part)
    elif type(target) is cst.Attribute:
        owner = evaluate(m, target.value)
        _point_at_statement(m, target)
        m.set_attribute(owner, target.attr.value, value)
    elif type(target) is cst.Subscript:
        owner, key = evaluate(m, target.value), subscript_key(m, target)
        _point_at_statement(m, target)
        m.set_item(owner, key, value)


def _copies_name(m: Machine) -> bool:
    node = m.frame.statement_node
    return isinstance(node, cst.Assign) and isinstance(node.value, cst.Name | cst.Tuple)


def _point_at_statement(m: Machine, target: cst.CSTNode) -> None:
    """What a write does is placed on the whole assignment, or else on a loop's target."""
    holder = m.frame.statement_node
    m.frame.node = holder if isinstance(holder, cst.BaseSmallStatement) else target


def _augmented(m: Machine, node: cst.AugAssign) -> None:
    current, value = evaluate(m, node.target), evaluate(m, node.value)
    m.frame.node, sign = node, sign_of(node.operator)
    if isinstance(current, Seq) and sign == "+":
        containers.extend(m, current, value)
        return
    if isinstance(current, Dict) and sign == "|":
        m.call_method(current, "update", Call([value]))
        return
    result = operators.binary(m, sign, current, _as_total(m, node, value))
    if isinstance(current, Const) and isinstance(result, Const) and m.frame.loops:
        result = counter() if isinstance(result.value, int) else Scalar()
    if (
        isinstance(current, Data)
        and isinstance(result, Data)
        and current.shape is result.shape is Shape.TABLE
    ):
        if isinstance(node.target, cst.Name) and current.rows is result.rows:
            m.replace(current, result)  # arrays change in place, so their aliases do too
            return
    assign(m, node.target, result)


def _as_total(m: Machine, node: cst.AugAssign, value: Value) -> Value:
    """`totals[key] += amount`, for each row, is a statistic of the groups that the keys make."""
    if not (isinstance(node.target, cst.Subscript) and isinstance(value, Data) and value.is_rows):
        return value
    key = subscript_key(m, node.target)
    if not (
        isinstance(key, Data) and key.shape is value.shape is Shape.ROW and not value.influences
    ):
        return value
    column = value.derived(shape=Shape.COLUMN)
    totals = statistics.reduce(m, "sum", column)
    statistics.note_groups(totals, column, key.columns.names)
    return totals


def _delete(m: Machine, node: cst.Del) -> None:
    target = node.target
    targets = (
        [e.value for e in target.elements] if isinstance(target, cst.Tuple | cst.List) else [target]
    )
    for each in targets:
        if isinstance(each, cst.Name):
            m.bind(each.value, None)
        elif isinstance(each, cst.Subscript):
            owner, key = evaluate(m, each.value), subscript_key(m, each)
            m.call_method(owner, "pop", Call([key]))
        elif isinstance(each, cst.Attribute) and isinstance(
            owner := evaluate(m, each.value), Instance
        ):
            m.heap.bind(owner.names, each.attr.value, None)


def _import(m: Machine, node: cst.Import) -> None:
    for dotted, alias in _imported(node):
        name = dotted if alias else dotted.partition(".")[0]
        m.bind(alias or name, imports.import_module(m, name))


@lru_cache(maxsize=1024)
def _imported(node: cst.Import | cst.ImportFrom) -> list[tuple[str, str | None]]:
    aliases = () if isinstance(node.names, cst.ImportStar) else node.names
    return [(alias.evaluated_name, alias.evaluated_alias) for alias in aliases]


def _import_from(m: Machine, node: cst.ImportFrom) -> None:
    name = (get_full_name_for_node(node.module) if node.module else None) or ""
    source = imports.import_module(m, name, len(node.relative))
    if isinstance(node.names, cst.ImportStar):
        imports.import_star(m, source)
        return
    for name, alias in _imported(node):
        m.bind(alias or name, imports.imported_name(m, source, name))


def _global(m: Machine, node: cst.Global | cst.Nonlocal) -> None:
    for item in node.names:
        name, scope = item.name.value, m.frame.scope.parent
        while scope and scope.parent and (isinstance(node, cst.Global) or name not in scope.names):
            scope = scope.parent
        if scope:
            m.frame.scope.outer[name] = scope


def _return(m: Machine, node: cst.Return) -> Exit | None:
    if not m.frame.calls:
        return None
    m.frame.returning = True
    value = evaluate(m, node.value) if node.value else NONE
    m.frame.returning = False
    if m.frame.is_exploring and len(m.frame.calls) == 1:
        _release(m, value)
        m.hand_over([value])
    running = m.frame.calls[-1]
    running.returns.append((value, m.frame.guard[len(running.guard) :]))
    return Exit.FUNCTION


def _release(m: Machine, value: Value) -> None:
    values = [v for _, v in value.entries.values()] if isinstance(value, Dict) else [value]
    if adapted := [each for v in values for each in options(v) if isinstance(each, Adapted)]:
        adapted[0].release(m, adapted)


def _function(m: Machine, node: cst.FunctionDef) -> None:
    function = define(m, node.name.value, node)
    function.decorators = frozenset(decorator_names(node))
    if m.frame.statement.unit.path == m.process.scope.path and node not in m.process.called:
        m.process.uncalled.setdefault(node, function)
    if "setter" not in function.decorators:
        m.bind(function.name, _decorated(m, function, node))


def _decorated(m: Machine, value: Value, node: cst.FunctionDef | cst.ClassDef) -> Value:
    for each in reversed(node.decorators):
        value = m.decorate(value, each.decorator)
    return value


def decorator_names(node: cst.FunctionDef) -> list[str]:
    names = (get_full_name_for_node(each.decorator) or "" for each in node.decorators)
    return [name.rpartition(".")[2] for name in names]


def _class(m: Machine, node: cst.ClassDef) -> None:
    bases = [evaluate(m, base.value) for base in node.bases]
    ancestors = [each for base in bases for each in (base, *getattr(base, "ancestors", ()))]
    outer = m.frame.scope
    m.frame.scope = Scope(outer, outer.path)
    execute(m, node.body)
    cls = Class(
        node.name.value, list(dict.fromkeys(ancestors))[:MAX_ANCESTORS], m.frame.scope.names
    )
    m.frame.scope = outer
    for value in cls.names.values():
        if isinstance(value, Function) and value.scope.names is cls.names:
            value.owner, value.scope = cls, outer
    inherited = [name for base in bases if isinstance(base, Class) for name in base.fields]
    cls.fields = inherited + [
        small.target.value
        for line in node.body.body
        if isinstance(line, cst.SimpleStatementLine)
        for small in line.body
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    ]
    m.bind(cls.name, _decorated(m, cls, node))


_HANDLERS: dict[type, Callable[[Machine, Any], Exit | None]] = {
    cst.Expr: _expression,
    cst.Assign: _assign,
    cst.AnnAssign: _annotated,
    cst.AugAssign: _augmented,
    cst.Del: _delete,
    cst.Import: _import,
    cst.ImportFrom: _import_from,
    cst.Global: _global,
    cst.Nonlocal: _global,
    cst.Return: _return,
    cst.Raise: lambda m, node: Exit.PROGRAM,
    cst.Break: lambda m, node: Exit.LOOP,
    cst.Continue: lambda m, node: Exit.TURN,
    cst.If: control.run_if,
    cst.For: control.run_for,
    cst.While: control.run_while,
    cst.Try: control.run_try,
    cst.TryStar: control.run_try,
    cst.With: control.run_with,
    cst.Match: control.run_match,
    cst.FunctionDef: _function,
    cst.ClassDef: _class,
}
