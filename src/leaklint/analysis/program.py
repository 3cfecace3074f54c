"""From a document to its findings: parse it, interpret it, and ask the rules."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.analysis import collector, relevance
from leaklint.analysis.verdicts import Verdict, Verdicts
from leaklint.catalog.entry import Entry
from leaklint.findings import Finding
from leaklint.graph.graph import Graph
from leaklint.interpreter.interpreter import Interpreter
from leaklint.sources import forms
from leaklint.sources.document import Cell, Document
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.program import BrokenCell, Program, Statement, parse_document

ROWS_PER_COLLECTION = 20_000


class Analysis(NamedTuple):
    document: Document
    program: Program
    verdicts: Verdicts
    findings: dict[Finding, Verdict | None]
    counts: Callable[[Document, frozenset[str]], Counter[str]]
    """How many findings each of the codes has in this document, or in an edited copy."""

    def may_fix(self, finding: Finding) -> bool:
        """Whether it is this program's, and has evidence about a step in the checked file."""
        verdict = self.findings.get(finding)
        return bool(verdict and verdict.flow and verdict.report.site.path == finding.span.path)


def programs_in(document: Document, finder: ModuleFinder) -> list[Document]:
    """The scripts that a notebook writes, which it may then import, and the document itself."""
    scripts = forms.scripts(document)
    finder.add_written(scripts)
    return [*scripts, document]


def graphs_of(
    program: Program,
    location: str,
    finder: ModuleFinder,
    declared: dict[str, Entry],
    takes_shortcuts: bool,
    exact: set[cst.CSTNode] | None = None,
) -> Iterator[Graph]:
    """Those of the functions that nothing calls and that stand alone, then the program's own.

    With `exact`, the other functions may use rough summaries. If it grows, ask again.
    """
    interpreter = Interpreter(program.path, finder, declared, location)
    interpreter.summaries.is_on = takes_shortcuts
    interpreter.run(program)
    yield from interpreter.explore_uncalled(program, exact)
    yield interpreter.graph


def analyse(
    document: Document,
    codes: frozenset[str],
    finder: ModuleFinder,
    declared: dict[str, Entry],
    takes_shortcuts: bool,
) -> Analysis:
    def judge(version: Document, judged: frozenset[str]) -> tuple[Program, Verdicts]:
        program = parse_document(version, screen)
        collector.parsed()
        exact: set[cst.CSTNode] = set()
        while True:
            verdicts, collected, before = Verdicts(version.path, judged), 0, len(exact)
            location = version.location
            for graph in graphs_of(program, location, finder, declared, takes_shortcuts, exact):
                verdicts.add(graph)
                if graph.is_apart and graph.count > collected + ROWS_PER_COLLECTION:
                    collected = graph.count
                    gc.collect(0)  # the graphs that were split off have cycles
            if len(exact) == before:
                return program, verdicts

    def counts(version: Document, counted: frozenset[str]) -> Counter[str]:
        is_known = version is document and counted - {"LK001", "LK002"} <= codes
        its_program, its_verdicts = (program, verdicts) if is_known else judge(version, counted)
        found = Counter(verdict.code for verdict in its_verdicts)
        found["LK001"] = len(its_verdicts.faults)
        found["LK002"] = sum(isinstance(cell, BrokenCell) for cell in its_program.body)
        return found

    screen = relevance.screen_for(document, finder, declared) if takes_shortcuts else None
    program, verdicts = judge(document, codes)
    findings: dict[Finding, Verdict | None] = {
        Finding(
            "LK002", "warning", f"this cell is not checked: {cell.message}", cell.label, cell.label
        ): None
        for cell in program.body
        if isinstance(cell, BrokenCell) and cell.is_reported and "LK002" in codes
    }
    return Analysis(document, program, verdicts, findings | verdicts.findings(verdicts), counts)


class Session:
    """Cells that arrive one at a time, as in a running kernel."""

    def __init__(self, path: str, finder: ModuleFinder, declared: dict[str, Entry]) -> None:
        self._interpreter = Interpreter(path, finder, declared)
        self._finder = finder
        self._reported: set[object] = set()

    def run(
        self, cell: Cell, codes: frozenset[str], failed_line: int | None = None
    ) -> list[Finding]:
        """Run the cell, up to the statement that failed, and return the findings that are new."""
        graph = self._interpreter.graph
        program = parse_document(Document(graph.path, (cell,)))
        if failed_line is not None:
            ran = [
                s for s in program.body if isinstance(s, Statement) and s.last_line < failed_line
            ]
            program = program._replace(body=[*ran])
        before = graph.size
        self._finder.forget()
        self._interpreter.run(program)
        if graph.size == before:
            return []
        verdicts = Verdicts(graph.path, codes)
        verdicts.add(graph)
        new = [each for each in verdicts if (each.code, each.home.place) not in self._reported]
        self._reported.update((each.code, each.home.place) for each in new)
        return [*verdicts.findings(new), *verdicts.faults]
