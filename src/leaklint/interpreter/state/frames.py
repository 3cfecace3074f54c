"""Frames: where the interpreter is, and everything that ends with a call."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

import libcst as cst

from leaklint.graph.site import Guard, Site
from leaklint.interpreter.state.heap import BranchState
from leaklint.interpreter.state.values import Data, Function, Scope, Seq, Value

if TYPE_CHECKING:
    from leaklint.sources.program import Statement


class Exit(Enum):
    """How a block was left before its end."""

    TURN = "continue"
    LOOP = "break"
    FUNCTION = "return"
    PROGRAM = "raise"


@dataclass(slots=True)
class Activation:
    """One running call of the user's function."""

    function: Function
    guard: Guard
    returns: list[tuple[Value, Guard]] = field(default_factory=list)
    left_behind: list[tuple[BranchState, Guard]] = field(default_factory=list)
    """What each branch that returned early had done to objects. It is merged when the call ends."""
    yields: Seq = field(default_factory=lambda: Seq((), is_open=True))


@dataclass(slots=True)
class Frame:
    """Each top-level statement and each call has one, and so has work inside a library call."""

    scope: Scope
    statement: Statement
    statement_node: cst.CSTNode
    node: cst.CSTNode
    caller: Site | None = None
    calls: tuple[Activation, ...] = ()
    guard: Guard = ()
    loops: tuple[object, ...] = ()
    repeating: bool = False
    """Some enclosing loop is on its second turn."""
    loop_start: int = 0
    """How many sets of rows there were when the innermost loop's turn began."""
    tests: tuple[Data, ...] = ()
    """The conditions on rows that hold at this point of the innermost loop's turn."""
    fitting: tuple[Site, str] | None = None
    """The call and the class, while the `fit` of a user's class runs."""
    nesting: int = 0
    """How many estimators' methods are running inside one another."""
    is_exploring: bool = False
    """The running function is never called, so its parameters may be anything, or None."""
    sampler_site: Site | None = None
    """Where the running sampler was put into its pipeline, while that pipeline is fitted."""
    callee_is_uncertain: bool = False
    """The running call is one of several that a name may stand for."""
    returning: bool = False
    """The running expression is handed back, which does not count as reading it."""
    exits: bool = False
    """The running statement has called `exit`."""

    def inner(self) -> Frame:
        """A frame that starts as this one is."""
        return Frame(
            self.scope, self.statement, self.statement_node, self.node, self.caller, self.calls,
            self.guard, self.loops, self.repeating, self.loop_start, self.tests, self.fitting,
            self.nesting, self.is_exploring, self.sampler_site, self.callee_is_uncertain,
        )  # fmt: skip

    def site(self) -> Site:
        return Site(
            self.statement, self.statement_node, self.node, self.caller, self.guard, self.loops
        )
