"""Run a program, the modules that it imports, and the programs that write the files it reads."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

import libcst as cst

from leaklint.catalog.entry import Entry
from leaklint.findings import describe
from leaklint.graph.files import Definition, Launch, Links, Writer
from leaklint.graph.gaps import Reason
from leaklint.graph.graph import Graph, truncate
from leaklint.graph.site import Site, place_of
from leaklint.interpreter.dispatch import Dispatcher
from leaklint.interpreter.files import magics, writes
from leaklint.interpreter.python import statements
from leaklint.interpreter.state.frames import Frame
from leaklint.interpreter.state.loader import Loader
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.process import Process
from leaklint.interpreter.state.summaries import TooRoughError
from leaklint.interpreter.state.values import Const, Function, Scope
from leaklint.sources import marimo
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.program import BrokenCell, Program, Statement


class Surroundings(NamedTuple):
    """All that a program's graph depends on, beside its text."""

    launch: Launch
    finder: ModuleFinder
    declared: dict[str, Entry]
    links: Links = {}  # noqa: RUF012
    open_writer: Callable[[Launch], tuple[Program, ModuleFinder, str] | None] = lambda _: None
    """Another program, with its finder and the place from which its imports start."""
    takes_shortcuts: bool = True


class Interpreter(Dispatcher):
    def __init__(self, path: str, around: Surroundings, location: str = "") -> None:
        """`location` is where a script that a notebook writes will lie."""
        super().__init__(path, around.declared, around.links)
        self.summaries.is_on = around.takes_shortcuts
        self.too_rough: set[cst.CSTNode] = set()
        """The explored functions that need exact summaries. With any, the graphs are of no use."""
        self._open_writer = around.open_writer
        self._files_run = 0
        self._has_global_parts = False
        """Globals may hold the parts of a division, so that a fit can complete a finding."""
        self.process = self._start(around.launch, path, location or path, around.finder)

    def _start(self, launch: Launch, path: str, location: str, finder: ModuleFinder) -> Process:
        process = Process(launch, Loader(finder, self._run_module), Scope(None, path))
        process.scope.names["__name__"] = Const("__main__")
        process.loader.enter(os.path.abspath(location), process.scope)
        self.disk.runs[launch] = None
        return process

    def run(self, program: Program) -> None:
        self._run(program, self.process.scope, None)

    @property
    def files(self) -> frozenset[str]:
        """The source files that have been run."""
        processes = (self.process, *filter(None, self.disk.runs.values()))
        return frozenset(path for process in processes for path in process.loader.paths)

    @property
    def calls(self) -> frozenset[tuple[Definition | None, Definition]]:
        return frozenset(
            (first and (place_of(first[0]), first[1]), (place_of(statement), name))
            for first, (statement, name) in self.process.borrowed
        )

    def note_writes(self) -> None:
        writes.note(self, self.process.files)

    def run_writer(self, writer: Writer) -> Process | None:
        reader, launch = self.process, writer.launch
        if launch not in self.disk.runs and (opened := self._open_writer(launch)):
            program, finder, location = opened
            process = self._start(launch, program.path, location, finder)
            process.caller = self.site()
            self._in_process(process, partial(self._run, program, process.scope, process.caller))
            self.disk.runs[launch] = process
        finished = self.disk.runs.get(launch)
        if finished and finished is not reader and writer.function not in ("", *finished.left_by):
            for function in [*finished.uncalled.values()]:
                if function.full_name == writer.function:
                    self._in_process(finished, partial(self._explore, function))
        return finished

    def _in_process(self, process: Process, run: Callable[[], None]) -> None:
        """What another program does lasts, whichever branch happened to read its file."""
        reader, self.process = self.process, process
        self._files_run += 1
        try:
            self.heap.permanently(run)
        finally:
            self.process = reader

    def explore_uncalled(self, program: Program, exact: set[cst.CSTNode] | None) -> Iterator[Graph]:
        """Run each function that nothing has called. Where one works on rows of its own alone,
        yield its events as a graph apart, so that their memory can be freed.

        If `exact` is given, the other functions may use rough summaries.
        """
        mentions, uncalled = None, self.process.uncalled
        while uncalled:
            # Start from the functions that nothing mentions: they pass real arguments to the rest.
            mentions = mentions or _mentions(program)
            waiting = sorted(uncalled.values(), key=lambda f: mentions[f.name] == 1)
            for function in reversed(waiting):
                if uncalled.pop(function.node, None):
                    is_exact = exact is None or function.node in exact or self._has_global_parts
                    yield from self._explore_apart(function, is_exact)

    def _explore_apart(self, function: Function, is_exact: bool) -> Iterator[Graph]:
        start, files = self.graph.checkpoint(), (self._files_run, len(self.graph.crossings))
        tokens, estimators, learners = len(self.tokens), len(self.estimators), len(self.learners)
        try:
            with nullcontext() if is_exact else self.summaries.roughly(self.graph):
                self._explore(function)
        except TooRoughError:
            self.too_rough.add(function.node)
        # What a module did when it was first imported belongs to the whole program.
        is_alone = files == (self._files_run, len(self.graph.crossings))
        if is_alone and (apart := self.graph.split_off(start)):
            truncate(self.tokens, tokens)
            truncate(self.estimators, estimators)
            truncate(self.learners, learners)
            yield apart

    def _explore(self, function: Function) -> None:
        process, node = self.process, function.node
        frame = Frame(process.scope, function.statement, node, node.params, process.caller)
        self._at_top_level(frame, partial(self.explore, function))

    def _run_module(self, program: Program, scope: Scope) -> None:
        """Run another file. What a module does lasts, whichever branch happened to import it."""
        self._files_run += 1
        scope.names.setdefault("__name__", Const(program.path))
        run = partial(self._run, program, scope, self.site())
        if scope is self.frame.scope:
            run()
        else:
            self.heap.permanently(run)

    def _run(self, program: Program, scope: Scope, caller: Site | None) -> None:
        divisions = len(self.graph.divisions)
        for statement in marimo.in_order(program.body):
            if isinstance(statement, BrokenCell):
                for name in sorted(statement.names):
                    self.heap.bind(scope.names, name, self.unknown(name=name))
            else:
                frame = Frame(scope, statement, statement.node, statement.node, caller)
                self._at_top_level(frame, partial(self._run_statement, statement))
        self._has_global_parts |= len(self.graph.divisions) > divisions

    def _at_top_level(self, frame: Frame, run: Callable[[], object]) -> None:
        """A fault costs the statement in which it happens, and leaves a gap."""
        start = frame.inner()
        self.budget.earn()
        try:
            with self.entered(frame):
                run()
        except Exception as error:
            with self.entered(start):
                self.gap(Reason.FAULT, *describe(error))

    def _run_statement(self, statement: Statement) -> None:
        if statement.piece.magic:
            name, argument = statement.piece.magic
            _MAGICS[name](self, argument)
        elif statement.piece.keeps_names:
            statements.execute(self, marimo.body_of(statement.node))
        else:
            self.heap.attempt(lambda: statements.execute(self, statement.node))


def _run_file(m: Machine, target: str) -> None:
    path = m.loader.finder.find_run(target, m.frame.statement.unit.location)
    if path is None:
        m.gap(Reason.UNRESOLVED_IMPORT, target)
    elif problem := m.loader.run_file(path, m.frame.scope):
        m.gap(*problem)


_MAGICS = {
    "run": _run_file,
    "store": magics.store,
    "cd": magics.change_folder,
    "shell": magics.shell,
}


def _mentions(program: Program) -> Counter[str]:
    texts = (each.piece.text for each in program.body if isinstance(each, Statement))
    return Counter(re.findall(r"\w+", " ".join(texts)))
