"""Turn a rule's report into a finding in the checked file, with its trace."""

from collections.abc import Iterator

import libcst as cst

from leaklint.findings import Finding, Label
from leaklint.graph.site import Site
from leaklint.rules import RULES
from leaklint.rules.common import Report

MAX_CALLS_SHOWN = 3


def is_anothers(report: Report, home: Site) -> bool:
    """Whether it all happens while another file is imported, which makes it that file's finding."""
    return isinstance(home.statement_node, cst.Import | cst.ImportFrom) and all(
        site.within(home.path).place == home.place for site, _ in report.trace
    )


def finding_of(code: str, report: Report, home: Site) -> Finding:
    primary = home.label(report.label if home is report.site else "this leads to the step")
    trace = {label.span: label for label in reversed(list(_trace(report, home)))}
    trace.pop(primary.span, None)
    return Finding(
        code,
        RULES[code].severity,
        report.message,
        primary,
        _whole_statement(home),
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


def _whole_statement(site: Site) -> Label:
    is_simple = isinstance(site.statement_node, cst.BaseSmallStatement)
    return site.statement.unit.label(
        *site.bounds(site.statement_node if is_simple else site.node), ""
    )
