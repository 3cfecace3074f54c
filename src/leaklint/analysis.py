"""From a parsed document to its findings: interpret it, ask each rule, and place the reports."""

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from leaklint.catalog.entry import Entry
from leaklint.findings import Finding, Label
from leaklint.flow.answers import Flow
from leaklint.flow.interpreter import interpret
from leaklint.flow.site import Site
from leaklint.rules import RULES
from leaklint.rules.common import Report
from leaklint.sources.document import Document
from leaklint.sources.modules import ModuleFinder
from leaklint.sources.program import BrokenCell, Program, parse_document

MAX_CALLS_SHOWN = 3


class Analysis(NamedTuple):
    program: Program
    flow: Flow
    findings: list[tuple[Finding, Report | None]]


def analyse(
    document: Document, codes: frozenset[str], finder: ModuleFinder, declared: dict[str, Entry]
) -> Analysis:
    program = parse_document(document)
    flow = Flow(interpret(program, finder, declared))
    findings: list[tuple[Finding, Report | None]] = [
        (Finding("LK002", "warning", f"this cell is not checked: {cell.message}", cell.label, cell.label), None)
        for cell in program.body
        if isinstance(cell, BrokenCell) and "LK002" in codes
    ]
    for code in sorted(codes - {"LK001", "LK002"}):
        placed = set()
        for report in RULES[code].module.check(flow):
            home = report.site.within(document.path)
            if home.place not in placed and not _is_anothers(report, home):
                placed.add(home.place)
                findings.append((_finding(code, report, home), report))
    return Analysis(program, flow, findings)


def _is_anothers(report: Report, home: Site) -> bool:
    """Whether it all happens while another file is imported, which makes it that file's finding."""
    return isinstance(home.line, cst.Import | cst.ImportFrom) and all(
        site.within(home.path).place == home.place for site, _ in report.trace
    )


def _finding(code: str, report: Report, home: Site) -> Finding:
    is_simple = isinstance(home.line, cst.BaseSmallStatement)
    statement = home.statement
    whole = statement.unit.label(*statement.bounds(home.line if is_simple else home.node), "")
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
        callers = [c for c in site.stack() if c.place not in shown and not isinstance(c.line, cst.FunctionDef)]
        shown.update(caller.place for caller in callers)
        return [caller.label("through this call") for caller in callers[:MAX_CALLS_SHOWN]]

    yield from calls(home)
    for site, text in report.trace:
        yield from reversed(calls(site))
        yield site.label(text)
