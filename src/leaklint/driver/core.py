"""From source and settings to findings. Every entry point comes through here.

Nothing heavy is imported until a file turns out to need parsing.
"""

from collections.abc import Iterable

from leaklint import catalog
from leaklint.analysis import triggers
from leaklint.config.settings import Settings, SettingsError
from leaklint.findings import Finding, Label, Span
from leaklint.sources import read
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.modules import ModuleFinder

MAX_SCREENED_MODULES = 200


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
        return [fault(document.path, f"{type(error).__name__}: {error}")]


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
    if with_fixes and findings:
        from leaklint.fixes.attach import attach_fixes

        return attach_fixes(findings, analysis)
    return findings


def may_have_findings(document: Document, finder: ModuleFinder, declared: Iterable[str]) -> bool:
    """Whether the file and the user's modules that it imports have the words a finding needs."""
    words: set[str] = set()
    pending, seen = [document], set[str]()
    for current in pending:
        text = "\n".join(cell.text for cell in current.cells)
        words |= triggers.words_in(text)
        if triggers.may_leak(words, declared) or len(seen) > MAX_SCREENED_MODULES:
            return True
        for path in finder.may_import(text, current.path):
            if path not in seen:
                seen.add(path)
                pending += filter(None, [finder.load(path)])
    return False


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
    """leaklint itself failed on this file. No setting hides that."""
    label = Label(Span(path, None, 1, 1, 1, 1), "")
    message = f"leaklint failed on this file, so it is not checked ({cause[:200]})"
    return Finding("LK001", "error", message, label, label, help="please report this as a bug")
