"""From a parsed document to its findings: interpret it, ask each rule, and place the reports."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.analysis import collector, relevance
from leaklint.catalog.entry import Entry
from leaklint.findings import Finding, Label
from leaklint.graph.site import Site
from leaklint.interpreter.interpreter import Interpreter
from leaklint.queries.flow import Flow
from leaklint.rules import RULES
from leaklint.rules.common import Report
from leaklint.sources.document import Cell, Document
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.program import BrokenCell, Program, Statement, parse_document

MAX_CALLS_SHOWN = 3


class Analysis(NamedTuple):
    document: Document
    program: Program
    flow: Flow
    reports: dict[Finding, Report | None]
    counts: Callable[[Document, frozenset[str]], Counter[str]]
    """How many findings each of the codes has in this document, or in an edited copy."""

    @property
    def findings(self) -> list[Finding]:
        return list(self.reports)


def analyse(
    document: Document,
    codes: frozenset[str],
    finder: ModuleFinder,
    declared: dict[str, Entry],
    takes_shortcuts: bool,
) -> Analysis:
    def interpret(version: Document) -> tuple[Program, Flow]:
        program = parse_document(version, screen)
        collector.parsed()
        interpreter = Interpreter(version.path, finder, declared)
        interpreter.run(program)
        interpreter.explore_uncalled(program)
        return program, Flow(interpreter.graph)

    def counts(version: Document, counted: frozenset[str]) -> Counter[str]:
        its_program, its_flow = (program, flow) if version is document else interpret(version)
        found = Counter(code for code, _, _ in _reports(its_flow, counted))
        found["LK002"] = sum(isinstance(cell, BrokenCell) for cell in its_program.body)
        return found

    screen = relevance.screen_for(document, finder, declared) if takes_shortcuts else None
    program, flow = interpret(document)
    reports: dict[Finding, Report | None] = {
        Finding(
            "LK002", "warning", f"this cell is not checked: {cell.message}", cell.label, cell.label
        ): None
        for cell in program.body
        if isinstance(cell, BrokenCell) and "LK002" in codes
    }
    for code, report, home in _reports(flow, codes):
        reports[_finding(code, report, home)] = report
    return Analysis(document, program, flow, reports, counts)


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
        new = [
            found
            for found in _reports(Flow(graph), codes)
            if (found[0], found[2].place) not in self._reported
        ]
        self._reported.update((code, home.place) for code, _, home in new)
        return [_finding(*found) for found in new]


def _reports(flow: Flow, codes: frozenset[str]) -> Iterator[tuple[str, Report, Site]]:
    """Each rule's reports, one for each statement of the checked file, with their places in it."""
    for code in sorted(codes - {"LK001", "LK002"}):
        placed = set()
        for report in RULES[code].module.check(flow):
            home = report.site.within(flow.graph.path)
            if home.place not in placed and not _is_anothers(report, home):
                placed.add(home.place)
                yield code, report, home


def _is_anothers(report: Report, home: Site) -> bool:
    """Whether it all happens while another file is imported, which makes it that file's finding."""
    return isinstance(home.statement_node, cst.Import | cst.ImportFrom) and all(
        site.within(home.path).place == home.place for site, _ in report.trace
    )


def _finding(code: str, report: Report, home: Site) -> Finding:
    is_simple = isinstance(home.statement_node, cst.BaseSmallStatement)
    whole = home.statement.unit.label(
        *home.bounds(home.statement_node if is_simple else home.node), ""
    )
    primary = home.label(report.label if home is report.site else "this leads to the step")
    trace = {label.span: label for label in reversed(list(_trace(report, home)))}
    trace.pop(primary.span, None)
    return Finding(
        code,
        RULES[code].severity,
        report.message,
        primary,
        whole,
        tuple(reversed(trace.values())),
        report.note,
        report.help,
    )


def _trace(report: Report, home: Site) -> Iterator[Label]:
    """The rule's stops, with the calls that join them."""
    if home is not report.site:
        yield report.site.label(report.label)
    stops = [home, *(site for site, _ in report.trace)]
    shared = set.intersection(*({call.place for call in site.stack()} for site in stops[:2]))
    shown = {site.place for site in stops} | shared

    def calls(site: Site) -> list[Label]:
        callers = [
            c
            for c in site.stack()
            if c.place not in shown and not isinstance(c.statement_node, cst.FunctionDef)
        ]
        shown.update(caller.place for caller in callers)
        return [caller.label("through this call") for caller in callers[:MAX_CALLS_SHOWN]]

    yield from calls(home)
    for site, text in report.trace:
        yield from reversed(calls(site))
        yield site.label(text)
