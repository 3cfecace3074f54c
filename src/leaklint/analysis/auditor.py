"""Give an account of one program: its scores, and the gaps that matter to them or to its fits."""

import re
from collections.abc import Hashable, Iterator, Set

import libcst as cst

from leaklint.analysis.stories import Teller, model_name
from leaklint.audit import Account, Anchor, Blank, Depth, Story
from leaklint.catalog import unrelated
from leaklint.graph.events import Fit
from leaklint.graph.files import HOLE
from leaklint.graph.gaps import Gap, Reason, UnknownSource
from leaklint.graph.graph import Graph
from leaklint.graph.rows import Op, Rows, Step
from leaklint.graph.site import Site
from leaklint.queries.flow import Flow
from leaklint.queries.holdout import are_read, code_of
from leaklint.queries.lineage import Lineage, origins
from leaklint.queries.scores import Evaluation, evaluations, is_below, way_to
from leaklint.rules.common import quoted

_MODEL_FILE = re.compile(r"(?i)\.(?:pkl|pickle|joblib|sav|h5|hdf5|keras|pth?|ckpt)$|^\w+:\w+$")
_MADE_FILE = re.compile(
    r"(?i)\.np[yz]$|process|interim|clean|prepared|feature|balanced|sampled|scaled|split|artifact"
    r"|output|\b[xy]_?(?:train|test|val)"
)
"""Names that suggest a program's output, and not raw input."""


def anchor(site: Site) -> Anchor:
    unit = site.statement.unit
    return unit.path, unit.number, site.statement.piece.source_offset(0), code_of(site.node)


def _own_stack(site: Site) -> list[Site]:
    """What a module does as it is imported is its own doing."""
    stack: list[Site] = []
    for each in site.stack():
        if stack and isinstance(each.statement_node, cst.Import | cst.ImportFrom):
            break
        stack.append(each)
    return stack


def _is_explored(site: Site) -> bool:
    return isinstance(_own_stack(site)[-1].statement_node, cst.FunctionDef)


class Auditor:
    def __init__(self, depth: Depth, reported: Set[Hashable]) -> None:
        self._depth, self._reported = depth, reported
        self._stories: list[Story] = []
        self._blanks: list[Blank] = []
        self._tested: set[Anchor] = set()
        self._on_the_way: set[Hashable] = set()
        """The statements that load the rows of a fit or score, or pass them to unknown calls."""
        self._has_lost_rows = self._has_lost_model = self._trains = self._divides = False

    def add(self, flow: Flow, launches: Set[Site]) -> None:
        """`launches` are the reads for which other programs were run."""
        graph = flow.graph
        self._divides |= bool(graph.divisions)
        self._trains |= self._depth is Depth.FULL and bool(graph.learnings)
        if not (self._depth and (graph.fits or graph.predictions or graph.loose_scores)):
            return
        lineage = flow.lineage
        found = evaluations(lineage, launches)
        self._stories += (self._story(lineage, each) for each in found)
        if self._depth is not Depth.FULL:
            return
        fits = [fit for fit in dict.fromkeys(graph.fits) if not is_below(fit.site, launches)]
        self._trains |= bool(fits)
        for each in found:
            self._blanks += _unknown_sources(each) if each.holdout.kind == "unknown" else ()
        self._has_lost_model |= any(each.fit is None for each in found)
        for rows in {*(fit.rows for fit in fits), *(each.rows for each in found if each.rows)}:
            self._follow(rows)
        tested = [
            each.fit
            for first in found
            for each in (first, *first.repeats)
            if each.fit and each.holdout.kind != "training"
        ]
        self._tested.update(anchor(fit.site) for fit in tested if is_below(fit.site, launches))
        self._blanks += _untested(lineage, fits, tested)

    def _story(self, lineage: Lineage, evaluation: Evaluation) -> Story:
        site, (kind, how, _) = evaluation.site, evaluation.holdout
        return Story(
            kind,
            tuple(dict.fromkeys(anchor(each) for each, _ in evaluation.all_metrics)),
            tuple(each.path for each in _own_stack(site)),
            _is_explored(site),
            how,
            Teller(lineage, evaluation, self._reported).stops()
            if self._depth is Depth.FULL
            else (),
        )

    def _follow(self, rows: Rows) -> None:
        for node in rows.ancestry:
            if node.source:
                self._on_the_way.add(node.source.site.place)
            elif isinstance(node.cause, Step) and node.cause.op is Op.UNKNOWN:
                self._on_the_way.add(node.cause.site.place)
            elif not node.parents:
                self._has_lost_rows = True

    def account(self, graph: Graph) -> Account:
        """`graph` is the program's own, which has the gaps of all."""
        if self._depth is Depth.FULL and (self._stories or self._trains or self._divides):
            self._blanks += filter(None, map(self._blank, graph.gaps.values()))
        stories, blanks = tuple(self._stories), tuple(self._blanks)
        return Account(stories, blanks, frozenset(self._tested), self._trains)

    def _blank(self, gap: Gap) -> Blank | None:
        site, reason, name = gap.site, gap.reason, gap.detail.replace(HOLE, "*")
        is_on_the_way = site.place in self._on_the_way
        if reason is Reason.UNRESOLVED_IMPORT:
            package = name.partition(".")[0] or name
            text = f"the import of `{name}` did not resolve, so what it does is not followed"
            is_harmless = package in unrelated.PACKAGES
            return None if is_harmless else Blank("import", site.label(text), package)
        if reason is Reason.UNKNOWN_CALL and is_on_the_way:
            text = f"{quoted(name, 'a call')} is not followed, and is taken to keep its rows"
            return Blank("call", site.label(text), name)
        if reason is Reason.ROWS_LOST and self._has_lost_rows:
            return Blank("call", site.label(f"the rows are lost in `{name}`"))
        if reason is Reason.UNKNOWN_PATH and is_on_the_way:
            return Blank("file", site.label("the path is not known, so no writer is looked for"))
        if reason is Reason.UNKNOWN_WRITER:
            is_saved = _MODEL_FILE.search(name) and (is_on_the_way or self._has_lost_model)
            if is_saved or (is_on_the_way and _MADE_FILE.search(name)):
                return Blank("file", site.label(f"nothing is seen to write `{name}` first"), name)
        if reason in (Reason.RIVAL_WRITERS, Reason.UNREAD_CONFIGURATION):
            return Blank("file", site.label(f"{reason.value}: {name}"), name)
        if reason.cuts_short and reason is not Reason.FAULT:
            text = reason.value + f": {name}" * bool(name)
            return Blank("unread", site.label(text), text)
        return None


def _unknown_sources(evaluation: Evaluation) -> Iterator[Blank]:
    for rows in filter(None, (evaluation.fit.rows if evaluation.fit else None, evaluation.rows)):
        for source in (origin.source for origin in origins(rows)):
            if isinstance(source, UnknownSource):
                text = f"the rows cannot be followed back through {quoted(source.name, 'a call')}"
                yield Blank("call", source.site.label(text))


def _untested(lineage: Lineage, fits: list[Fit], tested: list[Fit]) -> Iterator[Blank]:
    """The models that are fitted with no held-out part. Where the rows are a parameter of a
    function that nothing calls, its caller may well hold some out."""
    settled = {way_to(fit.site) for fit in tested}
    settled.update(way_to(fit.site) for fit in fits if _has_held_out_part(lineage, fit))
    for fit in fits:
        is_read = are_read(fit.rows)
        is_model = fit.labels or fit.is_stateful
        if way_to(fit.site) not in settled and is_model and (is_read or not _is_explored(fit.site)):
            settled.add(way_to(fit.site))
            on = f" on {quoted(fit.subject)}" * bool(fit.subject)
            text = f"{model_name(fit)} is fitted{on}, and no held-out part is seen"
            yield Blank("fit", fit.site.label(text), anchor=anchor(fit.site))


def _has_held_out_part(lineage: Lineage, fit: Fit) -> bool:
    return any(model.entry.role == "search" for model in fit.models) or any(
        len(sides) < max(2, len({part.fact and part.fact.value for part in division.parts}))
        for division, sides in lineage.sides_of(fit.rows).items()
    )
