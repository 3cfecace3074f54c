"""Check fixes by analysing the code that they would leave."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from leaklint.analysis.program import Analysis
from leaklint.findings import Edit, Finding, Fix
from leaklint.rules import RULES
from leaklint.sources.document import Cell, Document, UnreadableError
from leaklint.sources.layout import OverlapError, Text
from leaklint.sources.lines import comments_in

MAX_ANALYSES = 24
_SERIOUS = frozenset(code for code, rule in RULES.items() if rule.severity != "note")
Place = tuple[int, int]


def _is_import(edit: Edit) -> bool:
    return re.fullmatch(r"\s*from [\w.]+ import \w+( as \w+)?\s*", edit.content) is not None and (
        edit.span[2:4] == edit.span[4:]
    )


def _extent(fix: Fix) -> tuple[Place, Place]:
    spans = [edit.span for edit in fix.edits if not _is_import(edit)] or [fix.edits[0].span]
    return (spans[0].cell or 0, spans[0].line), (spans[-1].cell or 0, spans[-1].end_line)


def independent(fixes: Iterable[Fix]) -> list[Fix]:
    """Fixes that can be made together: no one's edits lie among another's."""
    chosen: list[Fix] = []
    for fix in sorted(dict.fromkeys(fixes), key=_extent):
        if not chosen or _extent(fix)[0] > _extent(chosen[-1])[1]:
            chosen.append(fix)
    return chosen


def edits_of(fixes: Iterable[Fix]) -> list[Edit]:
    return list(dict.fromkeys(edit for fix in fixes for edit in fix.edits))


def edited(document: Document, edits: Iterable[Edit]) -> Document:
    by_cell: dict[int | None, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_cell[edit.span.cell].append(edit)
    cells = (
        Cell(cell.number, Text(cell.text).edited(by_cell[cell.number])) for cell in document.cells
    )
    return document._replace(cells=tuple(cells))


def _comments(document: Document) -> Counter[str]:
    return Counter(comment for cell in document.cells for comment in comments_in(cell.text))


def verified(planned: dict[Finding, Fix], analysis: Analysis) -> dict[Finding, Fix]:
    """The fixes after which the code parses, the finding is gone and nothing new is wrong."""
    is_editable = analysis.program.is_editable
    planned = {k: fix for k, fix in planned.items() if all(is_editable(e.span) for e in fix.edits)}
    if not planned:
        return {}
    codes = _SERIOUS | {finding.code for finding in planned}
    before = analysis.counts(analysis.document, codes)
    comments = _comments(analysis.document)
    targets: dict[Fix, Counter[str]] = defaultdict(Counter)
    for finding, fix in planned.items():
        targets[fix][finding.code] += 1

    def holds(fixes: list[Fix]) -> bool:
        expected = before.copy()
        for fix in fixes:
            expected.subtract(targets[fix])
        try:
            document = edited(analysis.document, edits_of(fixes))
            after = analysis.counts(document, codes)
        except (UnreadableError, OverlapError):
            return False
        judged = _SERIOUS.union(*(targets[fix] for fix in fixes))
        return (
            all(after[code] <= expected[code] for code in judged)
            and _comments(document) == comments
        )

    # One analysis usually serves many fixes. A batch that fails is halved.
    waiting, batches, good = list(targets), list[list[Fix]](), set[Fix]()
    while waiting and len(batches) < MAX_ANALYSES:
        batches.append(independent(waiting))
        taken = set(batches[-1])
        waiting = [fix for fix in waiting if fix not in taken]
    for batch in (batches[n] for n in range(MAX_ANALYSES) if n < len(batches)):
        if holds(batch):
            good.update(batch)
        elif len(batch) > 1:
            batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
    return {finding: fix for finding, fix in planned.items() if fix in good}
