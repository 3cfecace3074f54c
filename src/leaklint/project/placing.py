"""Report each leak once: at its step, or else at the calls and reads that lead to it."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import dropwhile

from leaklint.analysis.summary import Route
from leaklint.findings import SEVERITIES, Finding, Label, Span
from leaklint.rules import RULES

MAX_PROGRAMS_NAMED = 20
Named = Callable[[str], str | None]
"""Given a real path, the file's name as the user gave it, or None if it is not being checked."""


class Paths(dict[str, str]):
    """The real path of each."""

    def __missing__(self, path: str) -> str:
        self[path] = os.path.realpath(path)
        return self[path]


def statement_of(finding: Finding, paths: Paths) -> Hashable:
    span = finding.statement.span
    return paths[span.path], span.cell, span.line, span.column


def by_leak(routes: Iterable[Route], paths: Paths) -> list[list[Route]]:
    """The routes to each step, the one that picks the code first. Routes that go together may
    give a statement several codes of a family, but all others give it one."""
    leaks: dict[Hashable, list[Route]] = defaultdict(list)
    for route in routes:
        step = route.step
        kind = RULES[step.code].family or (step.code, step.fault and step.message)
        leaks[statement_of(step, paths), kind].append(route)
    return [sorted(found, key=_rank) for found in leaks.values()]


def _rank(route: Route) -> tuple[int, bool, str]:
    return SEVERITIES.index(route.step.severity), len(route.stops) > 1, route.step.code


def go_together(one: Route, other: Route) -> bool:
    """Whether two routes to a step come by the same calls and reads."""
    return [stop.span for stop in one.stops[1:]] == [stop.span for stop in other.stops[1:]]


def place(routes: Iterable[Route], named: Named, paths: Paths) -> list[Finding]:
    """In a route whose step is not in a named file, the first stop that is stands for the step."""

    def is_elsewhere(stop: Finding) -> bool:
        return not named(paths[stop.span.path])

    in_order = sorted(routes, key=lambda route: _order(route.step, paths)[:-1])
    shortened = (Route(tuple(dropwhile(is_elsewhere, route.stops))) for route in in_order)
    findings = [
        _respelled(finding, named, paths)
        for leak in by_leak((route for route in shortened if route.stops), paths)
        for finding in _at_step(leak, paths)
    ]
    return sorted(findings, key=lambda finding: _order(finding, paths))


def _order(finding: Finding, paths: Paths) -> tuple[str, bool, tuple[int, int, int], str]:
    span, is_fault = finding.span, finding.code == "LK001" and finding.fault
    return paths[span.path], not is_fault, span.start, finding.code


def _at_step(leak: list[Route], paths: Paths) -> list[Finding]:
    first = leak[0]
    named = {paths[label.span.path] for label in (first.step.primary, *first.step.trace)}
    others: dict[str, Label] = {}
    for route in leak:
        if paths[route.program] not in named:
            code = "" if route.step.code == first.step.code else f", as {route.step.code}"
            label = route.stops[-1].primary._replace(text=f"it also reaches this program{code}")
            others.setdefault(paths[route.program], label)
    more = list(others.values())[:MAX_PROGRAMS_NAMED]
    if left_out := len(others) - len(more):
        more[-1] = more[-1]._replace(text=f"{more[-1].text}, and {left_out:,} more")
    found = {first.step.code: first.step._replace(trace=(*first.step.trace, *more))}
    for route in leak:
        if go_together(route, first):
            found.setdefault(route.step.code, route.step)
    return list(found.values())


def _respelled(finding: Finding, named: Named, paths: Paths) -> Finding:
    """An imported file is known by its absolute path, and a named one is shown as it was named."""

    def spelled(span: Span) -> Span:
        return span._replace(path=named(paths[span.path]) or span.path)

    def moved(label: Label) -> Label:
        return label._replace(span=spelled(label.span))

    division = finding.division
    return finding._replace(
        primary=moved(finding.primary),
        statement=moved(finding.statement),
        trace=tuple(map(moved, finding.trace)),
        division=division and division._replace(spans=tuple(map(spelled, division.spans))),
    )
