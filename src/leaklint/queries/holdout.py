"""What keeps the rows of a score from its model's training. Without evidence, that is unknown."""

import re
from functools import lru_cache
from typing import NamedTuple

import libcst as cst

from leaklint.audit import HeldOut
from leaklint.graph import overlap
from leaklint.graph.gaps import UnknownSource
from leaklint.graph.identity import Token
from leaklint.graph.order import Arrangement, Order
from leaklint.graph.rows import Division, Kind, Op, Rows, Step
from leaklint.queries.lineage import Lineage, Trial, origins

_FILE_NAME = re.compile(r"""([\w.-]+\.[A-Za-z]\w{1,7})["']""")
_ASSIGNMENT = re.compile(r"(?i)fold|split|train|test|valid|^(?:sub)?set$|usage|partition")
"""A column that says where each row goes, and not why."""


class Holdout(NamedTuple):
    kind: HeldOut
    how: str
    division: Division | None = None


NO_MODEL = Holdout("unknown", "not traced: the predictions were not followed back to a model")
NO_FIT = Holdout("unknown", "not traced: the model's fit was not found")
UNRELATED = Holdout("unknown", "not traced: nothing shows how scored and fitted rows are related")
TRAINING = Holdout("training", "not held out: the model was fitted on scored rows")
_RANDOM = Holdout("random", "held out at random")
_GROUPED = Holdout("grouped", "held out by group")
_UNCLEAR = Holdout("unknown", "not traced: the rows are divided, but it is not known how")


@lru_cache(maxsize=256)
def code_of(node: cst.CSTNode) -> str:
    return cst.Module([]).code_for_node(node)


def file_of(origin: Rows) -> str:
    """The path that was read, or else as much of its end as the call spells out."""
    source = origin.source
    if source is None or isinstance(source, UnknownSource):
        return ""
    if source.read or source.name.startswith("..."):
        return source.name
    names = _FILE_NAME.findall(code_of(source.site.node))
    return f"...{names[0]}" if len(names) == 1 else ""


def holdout(lineage: Lineage, trial: Trial) -> Holdout:
    if _is_trained_on(trial):
        return TRAINING
    divisions = lineage.separating(trial)
    made = [division for division in divisions if not division.implied]
    cuts = [division for division in divisions if division.inputs]
    found = [
        (_GROUPED if _cuts_values(lineage, each) else _of_division(each))._replace(division=each)
        for each in made or cuts
    ]
    if found:
        return found[0] if len({each.kind for each in found}) == 1 else _UNCLEAR
    if divisions and _are_other_files(trial.fit.rows, trial.prediction.rows):
        return Holdout("separate", "held out in a separate file", divisions[0])
    return UNRELATED


def _cuts_values(lineage: Lineage, division: Division) -> bool:
    """Whether it is a column's distinct values that are divided, such as the patients' IDs."""
    return any(part.cause in lineage.graph.of_values for part in division.parts)


def _is_trained_on(trial: Trial) -> bool:
    """Two members of an unknown value, such as `data.train` and `data.test`, have the same rows in
    the graph. So does whatever an unknown call makes of a table."""
    fit, prediction = trial
    is_named_alike = fit.rows is prediction.rows and fit.subject == prediction.subject != ""
    is_table = fit.rows.is_divided or prediction.rows.is_divided or are_read(fit.rows)
    if not ((is_named_alike or is_table) and fit.columns.names & prediction.columns.names):
        return False
    return overlap.meet(fit.rows, prediction.rows, strict=True) and any(
        all(node.known_step or isinstance(node.cause, Division) for node in overlap.own_nodes(b, a))
        for a, b in overlap.pairs(fit.rows, prediction.rows)
    )


def are_read(rows: Rows) -> bool:
    """Whether all of them come from calls that are known to load."""
    return all(each.source and not isinstance(each.source, UnknownSource) for each in origins(rows))


def _are_other_files(fitted: Rows, scored: Rows) -> bool:
    """Lookup tables may be joined to both, so only the tables that give the rows count."""
    one, other = ({file_of(origin) for origin in origins(rows)} for rows in (fitted, scored))
    if "" in one | other:
        return False
    return not any(
        a.lstrip("./").endswith(b.lstrip("./")) or b.lstrip("./").endswith(a.lstrip("./"))
        if a.startswith("...") or b.startswith("...")
        else a.removeprefix("./") == b.removeprefix("./")
        for a in one
        for b in other
    )


def _of_division(division: Division) -> Holdout:
    if division.implied:
        return _of_selection(division.parts[1], division.parts[0])
    splitter, order = division.splitter, division.order
    if splitter and splitter.has("groups"):
        return _GROUPED
    is_unsettled = order and order.arrangement is Arrangement.UNKNOWN
    if (order and is_unsettled and order.site is division.site) or (
        splitter and splitter.name == "PredefinedSplit"
    ):
        return _UNCLEAR
    if splitter and splitter.has("leave_out"):
        return Holdout("random", "held out one row or a few at a time, in any order")
    is_blocks = division.kind is Kind.FOLDS and not division.ordered
    if _is_shuffled(order):
        return Holdout("random", "held out in random folds") if is_blocks else _RANDOM
    if is_blocks:
        return Holdout("ordered", "held out in unshuffled folds, which also train on later rows")
    return Holdout("ordered", "held out by position")


def _is_shuffled(order: Order | None) -> bool:
    return order is not None and order.arrangement is Arrangement.SHUFFLED


def _of_selection(held: Rows, trained: Rows) -> Holdout:
    cause = held.cause
    while isinstance(cause, Step) and cause.dropped:
        cause = cause.dropped.cause
    if isinstance(cause, Division):
        return _of_division(cause)
    if cause is None or cause.op is Op.UNKNOWN:
        return _UNCLEAR
    if cause.op is Op.DRAW:
        return _RANDOM
    if cause.op is Op.SLICE or cause.name == "a slice":
        if _is_shuffled(cause.order) or _is_shuffled(getattr(trained.cause, "order", None)):
            return _RANDOM
        return Holdout("ordered", "held out by position")
    names = sorted(name for name in cause.columns.names if isinstance(name, str))
    by = " and ".join(f"`{name}`" for name in names[:2]) or "a column"
    if any(map(_ASSIGNMENT.search, names)):
        return Holdout("unknown", f"not traced: {by} says which rows are held out, but not why")
    if cause.by_value and names:
        return Holdout("grouped", f"held out by the values of {by}")
    if _is_threshold(cause.identity):
        return Holdout("ordered", f"held out by a threshold on {by}")
    return _UNCLEAR


def _is_threshold(subject: object) -> bool:
    parts = subject.parts if isinstance(subject, Token) else subject
    return isinstance(parts, tuple) and bool(parts) and parts[0] in ("<", "<=", ">", ">=")
