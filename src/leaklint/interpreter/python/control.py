"""Statements that branch or loop."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.graph.site import Fact, Guard
from leaklint.interpreter.python import iteration
from leaklint.interpreter.python.expressions import decide, evaluate
from leaklint.interpreter.state.frames import Exit
from leaklint.interpreter.state.heap import UNCHANGED, BranchState
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Data,
    Mask,
    Scalar,
    Shape,
)
from leaklint.interpreter.tables import operators

MAX_GUARD = 40
_EXPECT_ERRORS = ("raises", "assertRaises", "assertRaisesRegex")


def run_if(m: Machine, node: cst.If) -> Exit | None:
    test = evaluate(m, node.test)
    known = decide(m, test)
    orelse = node.orelse.body if isinstance(node.orelse, cst.Else) else node.orelse
    if isinstance(known, bool):
        block = node.body if known else orelse
        return m.execute(block) if block else None
    m.frame.node = node.test
    tests: list[tuple[Data, ...]] = [(), ()]
    if isinstance(test, Data) and m.frame.loops:
        if test.shape is Shape.ROW and test.mask is None:
            test = test.derived()  # whatever it tests, it sorts the rows into two sets
            test.mask = Mask(Fact(node))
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
        left, changes = m.heap.attempt(partial(m.execute, block)) if block else (None, UNCHANGED)
        outcomes.append((left, changes, fact))
    m.frame.guard, m.frame.tests = guard, outer_tests
    going_on = [number for number, (left, _, _) in enumerate(outcomes) if left is None]
    kept = []
    for left, changes, fact in outcomes:
        if left is Exit.FUNCTION and going_on:
            _leave_behind(m, changes, fact)
        elif left is not Exit.PROGRAM:
            kept.append((changes, fact))
    m.heap.merge([changes for changes, _ in kept], [fact for _, fact in kept])
    if len(going_on) == 1 and len(guard) < MAX_GUARD:
        m.frame.guard += facts[going_on[0]]
        m.frame.tests += tests[going_on[0]] if tests else ()
    if going_on:
        return None
    return min((left for left, _, _ in outcomes if left), key=list(Exit).index)


def _leave_behind(m: Machine, changes: BranchState, fact: Guard) -> None:
    """A branch has returned. Its locals end with the call, but what it did to objects lasts."""
    frame, running = m.frame, m.frame.calls[-1]
    names = {
        key: change for key, change in changes.names.items() if change[0] is not frame.scope.names
    }
    if names or changes.values:
        running.left_behind.append(
            (BranchState(names, changes.values), frame.guard[len(running.guard) :] + fact)
        )


def run_for(m: Machine, node: cst.For) -> Exit | None:
    guard, left = m.frame.guard, None
    turns = iteration.turns(m, evaluate(m, node.iter))
    for element in turns:
        m.frame.statement_node = m.frame.node = node.iter
        m.assign(node.target, element)
        left = m.execute(node.body)
        m.frame.guard, m.frame.statement_node, m.frame.node = guard, node.iter, node.iter
        if left and left is not Exit.TURN:
            break
    turns.close()
    if left in (Exit.FUNCTION, Exit.PROGRAM):
        return left
    return m.execute(node.orelse.body) if node.orelse and left is not Exit.LOOP else None


def run_while(m: Machine, node: cst.While) -> Exit | None:
    frame, guard, left = m.frame, m.frame.guard, None
    turns = iteration.turns(m, Scalar())
    for _ in turns:
        if decide(m, evaluate(m, node.test)) is False:
            break
        left = m.execute(node.body)
        frame.guard, frame.statement_node = guard, node
        if left and left is not Exit.TURN:
            break
    turns.close()
    if left is Exit.FUNCTION:
        return left
    return m.execute(node.orelse.body) if node.orelse and left is not Exit.LOOP else None


def run_try(m: Machine, node: cst.Try | cst.TryStar) -> Exit | None:
    """The body is taken to succeed. The handlers are checked, and then undone."""
    guard = m.frame.guard
    handlers: list[cst.BaseSuite] = [handler.body for handler in node.handlers]
    for number, body in enumerate(handlers, 1):
        m.frame.guard = (*guard, Fact(node, number))
        with m.entered() as frame:
            if frame.calls:  # what it returns is undone too
                running = replace(frame.calls[-1], returns=[], left_behind=[])
                frame.calls = (*frame.calls[:-1], running)
            m.heap.attempt(partial(m.execute, body))
    m.frame.guard = (*guard, Fact(node, 0)) if node.handlers and len(guard) < MAX_GUARD else guard
    left = m.execute(node.body)
    m.frame.guard = guard
    if node.orelse and not left:
        left = m.execute(node.orelse.body)
    if left is Exit.PROGRAM and node.handlers:
        left = None
    return (m.execute(node.finalbody.body) if node.finalbody else None) or left


def run_with(m: Machine, node: cst.With) -> Exit | None:
    for item in node.items:
        if (get_full_name_for_node(item.item) or "").rpartition(".")[2] in _EXPECT_ERRORS:
            return None  # a test of what must fail
        value = evaluate(m, item.item)
        if item.asname:
            m.assign(item.asname.name, value)
    return m.execute(node.body)


def run_match(m: Machine, node: cst.Match) -> Exit | None:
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
