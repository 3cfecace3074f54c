"""Apply fixes to a file until none is left, and write or show the result."""

import difflib
import re
from collections import Counter

from leaklint.driver import core
from leaklint.driver.runner import Result, Task
from leaklint.findings import Finding
from leaklint.fixes.verify import edits_of, independent
from leaklint.sources import read
from leaklint.sources.layout import OverlapError, SavedFile
from leaklint.sources.write import write_atomically

MAX_PASSES = 100


def repair(task: Task, original: bytes, found: list[Finding]) -> Result:
    path, mode = task.path, task.mode
    content, findings, fixed = original, found, 0
    try:
        for _ in range(MAX_PASSES):
            step = _one_pass(task, content, findings)
            if step is None:
                break
            content, findings, fixed = step[0], step[1], fixed + step[2]
        if content == original:
            return Result(path, found, content=task.content)
        if not mode.write:
            return Result(path, found, diff=_diff(path, original, content))
        if task.content is None:
            write_atomically(path, content, expected=original)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "its encoding would not be kept"
        return Result(path, found, content=task.content, error=str(cause))
    return Result(path, findings, fixed, content=task.content and content)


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
        left = core.check_content(task.path, changed, task.settings, with_fixes=True)
        if not _serious(left) - _serious(findings):
            return changed, left, sum(finding.fix in fixes for finding in findings)
    return None


def _serious(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.code for finding in findings if finding.severity != "note")


def _diff(path: str, before: bytes, after: bytes) -> str:
    """A unified diff. A notebook's shows its cells' source, as ruff's does."""
    if read.is_notebook(path):
        cells = zip(read.load(path, before).cells, read.load(path, after).cells, strict=True)
        texts = [
            (f"{path}:cell {old.number}", _encodable(old.text), _encodable(new.text))
            for old, new in cells
        ]
    else:
        texts = [
            (
                path,
                before.decode("utf-8", "surrogateescape"),
                after.decode("utf-8", "surrogateescape"),
            )
        ]
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for name, old, new in texts
        for line in difflib.unified_diff(_lines(old), _lines(new), name, name)
    )


def _encodable(cell: str) -> str:
    return cell.encode("utf-8", "backslashreplace").decode() + "\n"


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)
