"""From source and settings to findings. Every entry point comes through here.

Nothing heavy is imported until a file turns out to need parsing.
"""

from collections.abc import Iterable

from leaklint import catalog
from leaklint.analysis.triggers import may_have_findings
from leaklint.config.settings import Settings, SettingsError
from leaklint.findings import Fault, Finding, Label, Span, describe, failure, start_of
from leaklint.sources import read
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.modules import ModuleFinder


def check_file(path: str, settings: Settings, with_fixes: bool = False) -> list[Finding]:
    try:
        content = read.read_bytes(path)
    except UnreadableError as error:
        return unreadable(path, error, settings)
    return check_content(path, content, settings, with_fixes)


def check_content(
    path: str, content: bytes | str, settings: Settings, with_fixes: bool = False
) -> list[Finding]:
    try:
        document = read.load(path, content)
    except UnreadableError as error:
        return unreadable(path, error, settings)
    return check_document(document, settings, with_fixes)


def check_document(
    document: Document, settings: Settings, with_fixes: bool = False
) -> list[Finding]:
    finder = ModuleFinder(document.path, catalog.INSTALLED)
    if settings.takes_shortcuts and not may_have_findings(
        document, finder, dict(settings.declared)
    ):
        return []
    from leaklint.analysis.large_stack import on_large_stack

    try:
        return on_large_stack(lambda: _check(document, settings, finder, with_fixes))
    except UnreadableError as error:
        return unreadable(document.path, error, settings, document)
    except SettingsError:
        raise
    except Exception as error:
        return [failure(start_of(document.path), "this file", describe(error))]


def _check(
    document: Document, settings: Settings, finder: ModuleFinder, with_fixes: bool
) -> list[Finding]:
    from leaklint.analysis.program import analyse

    analysis = analyse(
        document,
        settings.codes_for(document.path),
        finder,
        dict(settings.declared),
        settings.takes_shortcuts,
    )
    findings = wanted(analysis.findings, settings, document)
    if with_fixes and any(
        (verdict := analysis.findings[each]) and verdict.flow for each in findings
    ):
        from leaklint.fixes.attach import attach_fixes

        findings = attach_fixes(findings, analysis)
    return [*analysis.verdicts.faults, *findings]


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
