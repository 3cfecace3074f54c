"""Apply fixes to a file until none is left, and write or show the result."""

from collections import Counter

from leaklint.driver.files import Result, Task, check_source
from leaklint.findings import Finding
from leaklint.fixes.verify import edits_of, independent
from leaklint.report.diff import unified_diff
from leaklint.sources.layout import OverlapError, SavedFile
from leaklint.sources.write import write_atomically

MAX_PASSES = 100


def repair(task: Task, original: bytes, checked: Result) -> Result:
    path, mode = task.path, task.mode
    content, findings, fixed = original, checked.findings, 0
    try:
        for _ in range(MAX_PASSES):
            step = _one_pass(task, content, findings)
            if step is None:
                break
            content, findings, fixed = step[0], step[1], fixed + step[2]
        if content == original:
            return checked
        if not mode.write:
            return checked._replace(diff=unified_diff(path, original, content))
        if task.content is None:
            write_atomically(path, content, expected=original)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "its encoding would not be kept"
        return checked._replace(error=str(cause))
    return checked._replace(findings=findings, fixed=fixed, content=task.content and content)


def _one_pass(
    task: Task, content: bytes, findings: list[Finding]
) -> tuple[bytes, list[Finding], int] | None:
    """Make the fixes that can be made together, or else the first that works alone."""
    allowed = [f.fix for f in findings if f.fix and (f.fix.safe or task.mode.unsafe_fixes)]
    if not allowed:
        return None
    file = SavedFile(task.path, content)
    if file.encoded(file.text) != content:
        raise UnicodeError
    for fixes in (independent(allowed), *([fix] for fix in allowed)):
        try:
            changed = file.encoded(file.edited(edits_of(fixes)))
        except OverlapError:
            continue
        left = check_source(task.path, changed, task.settings, with_fixes=True).findings
        if not _serious(left) - _serious(findings):
            return changed, left, sum(finding.fix in fixes for finding in findings)
    return None


def _serious(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.code for finding in findings if finding.severity != "note")
