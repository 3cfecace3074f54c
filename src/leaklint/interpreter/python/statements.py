"""Run statements."""

from collections.abc import Callable, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, cast

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.graph.rows import Division
from leaklint.graph.site import Fact, Guard
from leaklint.interpreter.estimators import scoring
from leaklint.interpreter.python import containers, imports, iteration
from leaklint.interpreter.python.expressions import decide, define, evaluate, sign_of, subscript_key
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.heap import BranchState
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Class,
    Const,
    Data,
    Function,
    Scalar,
    Scope,
    Seq,
    Shape,
    Value,
    counter,
)
from leaklint.interpreter.tables import operators

MAX_GUARD = 40
MAX_ANCESTORS = 40
_EXPECT_ERRORS = ("raises", "assertRaises", "assertRaisesRegex")
_BLOCKS = frozenset({cst.SimpleStatementLine, cst.SimpleStatementSuite, cst.IndentedBlock})


class Exit(Enum):
    """How a block was left before its end."""

    TURN = "continue"
    LOOP = "break"
    FUNCTION = "return"
    PROGRAM = "raise"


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
        m.bind(target.value, value)
    elif type(target) is cst.Tuple or type(target) is cst.List:
        elements = target.elements
        star = next((n for n, e in enumerate(elements) if isinstance(e, cst.StarredElement)), None)
        for element, part in zip(
            elements, iteration.unpack(m, value, len(elements), star), strict=True
        ):
            assign(m, element.value, part)
    elif type(target) is cst.Attribute:
        owner = evaluate(m, target.value)
        m.frame.node = (
            m.frame.statement_node
            if isinstance(m.frame.statement_node, cst.BaseSmallStatement)
            else target
        )
        m.set_attribute(owner, target.attr.value, value)
    elif type(target) is cst.Subscript:
        owner, key = evaluate(m, target.value), subscript_key(m, target)
        m.frame.node = (
            m.frame.statement_node
            if isinstance(m.frame.statement_node, cst.BaseSmallStatement)
            else target
        )
        m.set_item(owner, key, value)


def _augmented(m: Machine, node: cst.AugAssign) -> None:
    current, value = evaluate(m, node.target), evaluate(m, node.value)
    m.frame.node, sign = node, sign_of(node.operator)
    if isinstance(current, Seq) and sign == "+":
        containers.extend(m, current, value)
        return
    result = operators.binary(m, sign, current, value)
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
    running = m.frame.calls[-1]
    running.returns.append((value, m.frame.guard[len(running.guard) :]))
    return Exit.FUNCTION


def _if(m: Machine, node: cst.If) -> Exit | None:
    test = evaluate(m, node.test)
    known = decide(m, test)
    orelse = node.orelse.body if isinstance(node.orelse, cst.Else) else node.orelse
    if isinstance(known, bool):
        block = node.body if known else orelse
        return execute(m, block) if block else None
    m.frame.node = node.test
    tests: list[tuple[Data, ...]] = [(), ()]
    if isinstance(test, Data) and m.frame.loops:
        scoring.keep_best(m, test)
        negated = operators.negate(m, test)
        tests = [(test,), (negated,) if isinstance(negated, Data) else ()]
    return branch(m, [node.body, orelse], [(known,), (known.negated(),)], tests)


def branch(
    m: Machine,
    blocks: Sequence[cst.CSTNode | None],
    facts: Sequence[Guard],
    tests: Sequence[tuple[Data, ...]] | None = None,
) -> Exit | None:
    """Run blocks of which only one runs, and go on with the state that any may have left."""
    guard, outer_tests = m.frame.guard, m.frame.tests
    outcomes: list[tuple[Exit | None, BranchState, Guard]] = []
    for number, (block, fact) in enumerate(zip(blocks, facts, strict=True)):
        m.frame.guard = guard + fact if len(guard) < MAX_GUARD else guard
        m.frame.tests = outer_tests + tests[number] if tests else outer_tests
        left, changes = m.heap.attempt(lambda block=block: execute(m, block) if block else None)  # type: ignore[misc]
        outcomes.append((left, changes, fact))
    m.frame.guard, m.frame.tests = guard, outer_tests
    going_on = [number for number, (left, _, _) in enumerate(outcomes) if left is None]
    kept = []
    for left, changes, fact in outcomes:
        if left is Exit.FUNCTION and going_on:
            # Its local names end with the call, but what it did to objects lasts.
            names = {k: v for k, v in changes.names.items() if v[0] is not m.frame.scope.names}
            if not (names or changes.values):
                continue
            others = outcomes[going_on[0]][1].names
            names |= {k: v for k, v in others.items() if v[0] is m.frame.scope.names}
            changes = BranchState(names, changes.values)
        if left is not Exit.PROGRAM:
            kept.append((changes, fact))
    m.heap.merge([changes for changes, _ in kept], [fact for _, fact in kept])
    if len(going_on) == 1 and len(guard) < MAX_GUARD:
        m.frame.guard += facts[going_on[0]]
        m.frame.tests += tests[going_on[0]] if tests else ()
    if going_on:
        return None
    return min((left for left, _, _ in outcomes if left), key=list(Exit).index)


def _for(m: Machine, node: cst.For) -> Exit | None:
    guard, left = m.frame.guard, None
    turns = iteration.turns(m, evaluate(m, node.iter))
    for element in turns:
        m.frame.statement_node = m.frame.node = node.iter
        assign(m, node.target, element)
        left = execute(m, node.body)
        m.frame.guard, m.frame.statement_node, m.frame.node = guard, node.iter, node.iter
        if left and left is not Exit.TURN:
            break
    turns.close()
    if left in (Exit.FUNCTION, Exit.PROGRAM):
        return left
    return execute(m, node.orelse.body) if node.orelse and left is not Exit.LOOP else None


def _while(m: Machine, node: cst.While) -> Exit | None:
    guard, left = m.frame.guard, None
    turns = iteration.turns(m, Scalar())
    for _ in turns:
        evaluate(m, node.test)
        left = execute(m, node.body)
        m.frame.guard, m.frame.statement_node = guard, node
        if left and left is not Exit.TURN:
            break
    turns.close()
    return left if left is Exit.FUNCTION else None


def _try(m: Machine, node: cst.Try | cst.TryStar) -> Exit | None:
    """The body is taken to succeed. The handlers are checked, and then undone."""
    guard = m.frame.guard
    for number, handler in enumerate(node.handlers, 1):
        m.frame.guard = (*guard, Fact(node, number))
        returns = len(m.frame.calls[-1].returns) if m.frame.calls else 0
        m.heap.attempt(lambda handler=handler: execute(m, handler.body))  # type: ignore[misc]
        if m.frame.calls:
            del m.frame.calls[-1].returns[returns:]
    m.frame.guard = (*guard, Fact(node, 0)) if node.handlers and len(guard) < MAX_GUARD else guard
    left = execute(m, node.body)
    m.frame.guard = guard
    if node.orelse and not left:
        left = execute(m, node.orelse.body)
    if left is Exit.PROGRAM and node.handlers:
        left = None
    return (execute(m, node.finalbody.body) if node.finalbody else None) or left


def _with(m: Machine, node: cst.With) -> Exit | None:
    for item in node.items:
        if (get_full_name_for_node(item.item) or "").rpartition(".")[2] in _EXPECT_ERRORS:
            return None  # a test of what must fail
        value = evaluate(m, item.item)
        if item.asname:
            assign(m, item.asname.name, value)
    return execute(m, node.body)


def _match(m: Machine, node: cst.Match) -> Exit | None:
    subject = evaluate(m, node.subject)
    blocks: list[cst.CSTNode | None] = []
    for case in node.cases:
        pattern, known = case.pattern, None
        if isinstance(pattern, cst.MatchValue | cst.MatchSingleton):
            known = decide(m, operators.compare(m, "==", subject, evaluate(m, pattern.value)))
        elif isinstance(pattern, cst.MatchAs) and pattern.pattern is None:
            known = True
        if known is not False:
            blocks.append(case.body)
        if known is True and case.guard is None:
            break
    else:
        blocks.append(None)
    return branch(m, blocks, [(Fact((node, subject.key), n),) for n in range(len(blocks))])


def _function(m: Machine, node: cst.FunctionDef) -> None:
    function = define(m, node.name.value, node)
    function.decorators = frozenset(decorator_names(node))
    if m.frame.statement.unit.path == m.graph.path and node not in m.called:
        m.uncalled.setdefault(node, function)
    if "setter" not in function.decorators:
        m.bind(function.name, function)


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
    cls.fields = [
        small.target.value
        for line in node.body.body
        if isinstance(line, cst.SimpleStatementLine)
        for small in line.body
        if isinstance(small, cst.AnnAssign) and isinstance(small.target, cst.Name)
    ]
    m.bind(cls.name, cls)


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
    cst.If: _if,
    cst.For: _for,
    cst.While: _while,
    cst.Try: _try,
    cst.TryStar: _try,
    cst.With: _with,
    cst.Match: _match,
    cst.FunctionDef: _function,
    cst.ClassDef: _class,
}
