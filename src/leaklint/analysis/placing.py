"""Turn a rule's report into a finding in each file on the way to its step, with its trace."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

import libcst as cst

from leaklint.findings import DivisionKey, Finding, Label
from leaklint.graph.events import Crossing
from leaklint.graph.files import Definition
from leaklint.graph.rows import Division
from leaklint.graph.site import Site, place_of
from leaklint.queries.flow import Flow
from leaklint.queries.scores import is_below
from leaklint.rules import RULES
from leaklint.rules.common import Report


class Way:
    """How the checked program comes to a report's step."""

    def __init__(self, report: Report, path: str, crossings: Sequence[Crossing]) -> None:
        self._report = report
        self._launches = {crossing.launch for crossing in crossings}
        self._crossed: list[Crossing] = []
        self.stops = [report.site] if report.site.path == path else self._stops(path, crossings)
        """The step, and in each file that leads to it, the call, import or read that does."""

    def _stops(self, path: str, crossings: Sequence[Crossing]) -> list[Site]:
        """A program is run for the first of its files that is read. The step may be in another."""
        step, innermost = self._report.site, dict[str, Site]()
        site: Site | None = step
        while site and path not in innermost:
            innermost.setdefault(site.path, site)
            site = site.caller
            if site in self._launches:
                its = [each for each in crossings if each.launch is site]
                self._crossed.append(next((each for each in its if each.carries(step)), its[0]))
                site = self._crossed[-1].read
        return list(innermost.values())

    def is_anothers(self, witnesses: Mapping[Site, Site]) -> bool:
        """Whether it all happens while another program is run or imported, which makes it that
        program's finding. A cut by hand is a split only where its witness scores a part."""
        sites = [self._report.site, *(site for site, _ in self._report.trace)]
        sites += [witnesses[site] for site in sites if site in witnesses]
        home = self.stops[-1]
        if self._crossed and all(is_below(site, self._launches) for site in sites):
            return True
        return (
            _is_import(home)
            and not self._report.is_of_program
            and all(site.within(home.path).place == home.place for site in sites)
        )

    @property
    def explored(self) -> frozenset[Definition]:
        """The functions that were run on unknown arguments on the way."""
        sites = [self._report.site, *(site for site, _ in self._report.trace)]
        outermost = ([*site.stack()][-1] for site in sites if not self._report.is_of_program)
        return frozenset(
            (place_of(site.statement), site.statement_node.name.value)
            for site in outermost
            if isinstance(site.statement_node, cst.FunctionDef)
        )

    def finding(self, code: str, home: Site, turn: int) -> Finding:
        report = self._report
        is_read = any(home is crossing.read for crossing in self._crossed)
        leads = "this reads what the step made" if is_read else "this leads to the step"
        primary = home.label(report.label if home is report.site else leads)
        trace = {label.span: label for label in reversed(list(self._trace(home)))}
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
            division=self._key(report.division, turn) if report.division else None,
            plural=report.plural,
        )

    def _key(self, division: Division, turn: int) -> DivisionKey:
        """It is the same in every program that imports the division's own, or reads its files."""
        calls = takewhile(
            lambda site: site not in self._launches and not _is_import(site), division.site.stack()
        )
        return DivisionKey(tuple(site.label("").span for site in calls), turn)

    def _trace(self, home: Site) -> Iterator[Label]:
        """The rule's stops, with the files that join them, and the call by which the rows leave
        the step's function and the one by which they enter the division's."""
        report = self._report
        if home is not report.site:
            yield report.site.label(report.label)
        stops = [site for site, _ in report.trace]
        divides = report.division and report.division.site
        goal = next((site for site in stops if site is divides), stops[0] if stops else home)
        shared = {call.place for call in home.stack()} & {call.place for call in goal.stack()}
        shown = {site.place for site in stops} | shared | {home.place}

        def outermost_call(site: Site) -> list[Site]:
            stack = takewhile(lambda caller: caller not in self._launches, site.stack())
            return [
                c
                for c in stack
                if c.place not in shown and not isinstance(c.statement_node, cst.FunctionDef)
            ][-1:]

        leaving, waiting = outermost_call(home), list(self._crossed)
        for site, text in report.trace:
            if site is goal or not is_below(site, set(leaving)):
                yield from map(_through_call, leaving)
                leaving = []
            while waiting and not is_below(site, {waiting[0].launch}):
                yield from _through_file(waiting.pop(0))
            if site is goal:
                yield from map(_through_call, outermost_call(site))
            yield site.label(text)


def turn_of(division: Division | None, flow: Flow) -> int:
    """Which of the unrelated tables that a loop divides at one place this division is of."""
    if division is None or not any(site.loops for site in division.site.stack()):
        return 0
    related = (
        number
        for number, other in enumerate(flow.divisions_at(division))
        if any(rows.shares_origin(its) for rows in division.inputs for its in other.inputs)
    )
    return next(related, 0)


def _is_import(site: Site) -> bool:
    return isinstance(site.statement_node, cst.Import | cst.ImportFrom)


def _through_call(call: Site) -> Label:
    return call.label("through this call")


def _through_file(crossing: Crossing) -> Iterator[Label]:
    yield crossing.written.label("saved here")
    yield crossing.read.label("and read here")


def _whole_statement(site: Site) -> Label:
    """Its text is the name of its function, by which a baseline tells like statements apart."""
    is_simple = isinstance(site.statement_node, cst.BaseSmallStatement)
    return site.statement.unit.label(
        *site.bounds(site.statement_node if is_simple else site.node),
        _functions_in(site.statement.node).get(site.statement_node, ""),
    )


@lru_cache(maxsize=8)
def _functions_in(statement: cst.CSTNode) -> dict[cst.CSTNode, str]:
    """For each statement inside this one, the name of the innermost function that holds it."""
    pending = [(statement, "")]
    for node, name in pending:
        if not isinstance(node, cst.BaseExpression | cst.BaseSmallStatement):
            inner = node.name.value if isinstance(node, cst.FunctionDef) else name
            pending += [(child, inner) for child in node.children]
    return dict(pending)
