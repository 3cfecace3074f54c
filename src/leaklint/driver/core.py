"""From source and settings to findings. Every entry point comes through here.

Nothing heavy is imported until a file turns out to need parsing.
"""

from collections.abc import Iterable
from typing import NamedTuple

from leaklint import catalog
from leaklint.analysis.triggers import may_have_findings
from leaklint.config.settings import Settings, SettingsError
from leaklint.findings import Fault, Finding, Label, Span, describe, failure, start_of
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.modules import ModuleFinder


class Outcome(NamedTuple):
    findings: list[Finding]
    declared_calls: frozenset[str] = frozenset()
    """The names that the settings declare and the file calls."""


def check_document(document: Document, settings: Settings, with_fixes: bool = False) -> Outcome:
    finder = ModuleFinder(document.path, catalog.INSTALLED)
    if not may_have_findings(document, finder, dict(settings.declared)):
        if settings.takes_shortcuts:
            return Outcome([])
        settings = settings._replace(codes=settings.codes - {"LK003"})  # it has no rows to lose
    from leaklint.analysis.large_stack import on_large_stack

    try:
        return on_large_stack(lambda: _check(document, settings, finder, with_fixes))
    except UnreadableError as error:
        return Outcome(unreadable(document.path, error, settings, document))
    except SettingsError:
        raise
    except Exception as error:
        return Outcome([failure(start_of(document.path), "this file", describe(error))])


def _check(
    document: Document, settings: Settings, finder: ModuleFinder, with_fixes: bool
) -> Outcome:
    from leaklint.analysis.program import analyse, programs_in

    codes, declared = settings.codes_for(document.path), dict(settings.declared)
    analyses = [
        analyse(program, codes, finder, declared, settings.takes_shortcuts)
        for program in programs_in(document, finder)
    ]
    # A notebook that runs its own script finds that script's leaks again, but cannot fix them.
    first = {(f.code, f.span): f for analysis in reversed(analyses) for f in analysis.findings}
    findings = wanted(first.values(), settings, document)
    for analysis in analyses if with_fixes else ():
        if any(map(analysis.may_fix, findings)):
            from leaklint.fixes.attach import attach_fixes

            findings = attach_fixes(findings, analysis)
    return Outcome(
        [*(fault for analysis in analyses for fault in analysis.verdicts.faults), *findings],
        frozenset().union(*(analysis.verdicts.declared_calls for analysis in analyses)),
    )


def graph_lines(document: Document, settings: Settings) -> list[str]:
    """The graphs of a file's programs, as text. Every line is parsed."""
    from leaklint.analysis.large_stack import on_large_stack
    from leaklint.analysis.program import graphs_of, programs_in
    from leaklint.graph.dump import dump
    from leaklint.sources.program import parse_document

    finder, declared = ModuleFinder(document.path, catalog.INSTALLED), dict(settings.declared)
    return on_large_stack(
        lambda: [
            line
            for program in programs_in(document, finder)
            for graph in graphs_of(
                parse_document(program),
                program.location,
                finder,
                declared,
                settings.takes_shortcuts,
            )
            for line in dump(graph)
        ]
    )


def wanted(
    findings: Iterable[Finding], settings: Settings, document: Document | None
) -> list[Finding]:
    """The findings in order of position, less those that are suppressed or in the baseline."""
    kept = sorted(findings, key=lambda f: (f.span.cell or 0, f.span.line, f.span.column, f.code))
    if kept and document and settings.obeys_noqa:
        from leaklint.config.noqa import unsuppressed

        kept = unsuppressed(kept, document)
    if kept and settings.baseline:
        from leaklint.config.baseline import new_findings

        kept = new_findings(kept, settings.baseline)
    return kept


def unreadable(
    path: str, error: UnreadableError, settings: Settings, document: Document | None = None
) -> list[Finding]:
    if "LK001" not in settings.codes_for(path):
        return []
    lines: tuple[str, ...] = ()
    if document and document.cells[0].number is None:
        lines = tuple(document.cells[0].text.split("\n")[error.line - 1 : error.line])
    label = Label(Span(path, None, error.line, error.column, error.line, error.column), "", lines)
    return wanted([Finding("LK001", "error", error.message, label, label)], settings, document)


def fault(path: str, cause: str) -> Finding:
    return failure(start_of(path), "this file", Fault(cause))
