"""Check one file's content, and what is asked and answered for each file."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.config.settings import Settings
from leaklint.driver import core
from leaklint.findings import Finding
from leaklint.report.text import location
from leaklint.sources import read
from leaklint.sources.document import Document, UnreadableError


class Mode(NamedTuple):
    offer_fixes: bool = False
    apply_fixes: bool = False
    unsafe_fixes: bool = False
    write: bool = False


class Task(NamedTuple):
    path: str
    settings: Settings
    mode: Mode
    content: bytes | None = None
    """Given for standard input, whose fixed content is returned rather than written."""


class Result(NamedTuple):
    path: str
    findings: list[Finding]
    fixed: int = 0
    diff: str = ""
    content: bytes | None = None
    error: str = ""
    """Why the fixes could not be written."""
    skip_reason: str = ""
    is_readable: bool = True
    declared_calls: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()
    """Likely mistakes in the file's `noqa` comments, and fixes that a fault has cost."""


def check_source(
    path: str, content: bytes | str, settings: Settings, with_fixes: bool = False
) -> Result:
    try:
        document = read.load(path, content)
    except UnreadableError as error:
        return unreadable_result(path, error, settings)
    if document.skip_reason:
        return Result(path, [], skip_reason=document.skip_reason)
    findings, declared_calls = core.check_document(document, settings, with_fixes)
    mistakes = _noqa_mistakes(document) if settings.obeys_noqa and settings.codes else ()
    return Result(
        path,
        findings,
        declared_calls=declared_calls,
        is_readable=all(finding.code != "LK001" for finding in findings),
        warnings=(*mistakes, *_lost_fixes(findings)),
    )


def unreadable_result(path: str, error: UnreadableError, settings: Settings) -> Result:
    return Result(path, core.unreadable(path, error, settings), is_readable=False)


def _noqa_mistakes(document: Document) -> tuple[str, ...]:
    if not any("noqa" in cell.text.lower() for cell in document.cells):
        return ()
    from leaklint.config.noqa import mistakes

    return tuple(f"{location(span)}: {message}" for span, message in mistakes(document))


def _lost_fixes(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        if finding.fault and finding.code != "LK001":
            yield (
                f"{location(finding.span)}: {finding.code} has no fix, since leaklint failed while "
                f"working it out ({finding.fault.cause}); please report this as a bug"
            )
