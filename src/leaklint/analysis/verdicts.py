"""Ask each rule about a program's graphs, and keep one report for each way to a statement."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from leaklint.analysis.placing import Way, turn_of
from leaklint.analysis.summary import Route
from leaklint.findings import SEVERITIES, Fault, Finding, describe, failure, start_of
from leaklint.graph.gaps import Reason
from leaklint.graph.site import Site
from leaklint.queries.flow import Flow
from leaklint.rules import RULES
from leaklint.rules.common import Report

MAX_ROWS_KEPT = 100_000
"""For the sake of fixes, graphs that were split off are kept until they have this many sets."""
_WITHOUT_QUERY = frozenset({"LK001", "LK002"})


class Verdict(NamedTuple):
    code: str
    report: Report
    way: Way
    flow: Flow | None
    """The graph of its evidence, if it has any."""
    turn: int
    """Of its division, as in `DivisionKey`."""

    @property
    def places(self) -> tuple[Hashable, ...]:
        return tuple(site.place for site in self.way.stops)


class Verdicts:
    def __init__(self, path: str, codes: frozenset[str]) -> None:
        self._path = path
        self._codes = sorted(codes - _WITHOUT_QUERY)
        self._by_graph: list[list[Verdict]] = []
        self._faults: dict[Hashable, Finding] = {}
        self._places: Counter[Hashable] = Counter()
        self._kept = 0
        self.reported: set[Hashable] = set()
        """The statements that a rule has reported, for this program or for another."""
        self.declared_calls: set[str] = set()

    def add(self, flow: Flow) -> None:
        """Judge a graph. The program's own comes last."""
        graph = flow.graph
        self.declared_calls |= graph.declared_calls
        for gap in graph.gaps.values():
            if gap.reason is Reason.FAULT:
                label = gap.site.within(self._path).label("")
                self._faults[label] = failure(
                    label, "this statement", Fault(gap.detail, gap.unread)
                )
        if graph.is_apart and not (graph.divides_or_fits or graph.predictions):
            return
        self._places.update(flow.places)
        found = [verdict for code in self._codes for verdict in self._ask(code, flow)]
        if graph.is_apart and any(verdict.flow for verdict in found):
            self._kept += graph.count - graph.first
            if self._kept > MAX_ROWS_KEPT:
                found = [self._without_evidence(verdict) for verdict in found]
        self._by_graph.append(found)

    def _ask(self, code: str, flow: Flow) -> list[Verdict]:
        try:
            reports: list[Report] = list(RULES[code].module.check(flow))
        except Exception as error:
            self.fail(code, error)
            return []
        self.reported.update(report.site.place for report in reports)
        ways = ((report, Way(report, self._path, flow.graph.crossings)) for report in reports)
        return [
            Verdict(
                code, report, way, flow if report.evidence else None, turn_of(report.division, flow)
            )
            for report, way in ways
            if not way.is_anothers(flow.lineage.witnesses)
        ]

    def _without_evidence(self, verdict: Verdict) -> Verdict:
        report = verdict.report._replace(evidence=None)
        return verdict._replace(report=report, way=Way(report, self._path, ()), flow=None)

    def fail(self, code: str, error: Exception) -> None:
        self._faults.setdefault(
            code, failure(start_of(self._path), f"rule {code}", describe(error))
        )

    @property
    def faults(self) -> list[Finding]:
        return list(self._faults.values())

    def runs_in_several_graphs(self, site: Site) -> bool:
        return self._places[site.place] > 1

    def __iter__(self) -> Iterator[Verdict]:
        """Where graphs disagree on a step, the worst level wins, and then the program's own."""
        graphs = [*self._by_graph[-1:], *self._by_graph[:-1]]
        numbered = [
            (number, verdict)
            for number, found in enumerate(graphs)
            for verdict in found
            if not verdict.report.is_withdrawn()
        ]
        numbered.sort(key=lambda pair: SEVERITIES.index(RULES[pair[1].code].severity))
        owners: dict[Hashable, int] = {}
        placed = set()
        for number, verdict in numbered:
            step = (RULES[verdict.code].family or verdict.code, verdict.places)
            place = (verdict.code, verdict.places)
            if owners.setdefault(step, number) == number and place not in placed:
                placed.add(place)
                yield verdict

    def routes(self, verdicts: Iterable[Verdict]) -> dict[Route, Verdict]:
        found = {}
        for verdict in verdicts:
            code, report, way, _, turn = verdict
            try:
                stops = way.stops[-1:] if report.is_of_program else way.stops
                findings = tuple(way.finding(code, home, turn) for home in stops)
                found[Route(findings, explored=way.explored)] = verdict
            except Exception as error:
                self.fail(code, error)
        return found
