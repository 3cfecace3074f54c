"""Splits, splitters and the folds that they yield."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from leaklint.catalog.entry import Entry
from leaklint.graph.events import GroupUse
from leaklint.graph.overlap import UNKNOWN_SEED
from leaklint.graph.rows import Division, Kind
from leaklint.interpreter.rows import selection
from leaklint.interpreter.state.data import as_data, as_table
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    UNKNOWN,
    Const,
    Data,
    Estimator,
    Folds,
    Scalar,
    Seq,
    Slice,
    Value,
    constant,
    is_given,
)

DEFAULT_HELD_SHARE = 0.25


def new_division(m: Machine, kind: Kind, name: str, data: Data) -> Division:
    return Division(kind, m.site(), name, data.name, learned=data.influences)


def part(m: Machine, data: Data, division: Division, side: int) -> Data:
    return data.derived(m.graph.part(data.rows, division, side))


def is_plain(labels: Data) -> bool:
    return (
        len(labels.columns) == 1
        and not min(labels.columns).startswith("?")
        and not labels.is_encoded
    )


def _seed(m: Machine, division: Division, data: Data, settings: dict[str, Value]) -> None:
    """Give divisions that must come out the same one identity."""
    seed = settings.get("random_state") or settings.get("seed")
    test, train = settings.get("test_size"), settings.get("train_size")
    held = constant(test, DEFAULT_HELD_SHARE if train is None else None)
    if held is None and isinstance(kept := constant(train), float):
        held = round(1 - kept, 6)
    division.held_share = held if isinstance(held, float) else None
    if not (division.ordered or is_given(seed)):
        return
    if not division.ordered and not isinstance(seed, Const):
        division.seed = UNKNOWN_SEED
        return
    shuffle = "ordered" if division.ordered else constant(seed)
    division.seed = (shuffle, division.stratified, data.rows.resampled_ancestry)
    depth = sum(isinstance(node.cause, Division) for node in data.rows.ancestry)
    size = division.held_share or (test and test.key, train and train.key)
    division.identity = (division.seed, size, depth)


def split(m: Machine, entry: Entry, call: Call) -> Value:
    """`train_test_split` and its kin."""
    arrays = [as_table(m, value) for value in call.args]
    if not arrays:
        return m.unknown()
    division = new_division(m, Kind.SPLIT, entry.name, arrays[0])
    stratify = call.kwargs.get("stratify")
    shuffle = constant(call.kwargs.get("shuffle"), True)
    division.ordered = not shuffle
    if not (call.open or division.ordered or shuffle is UNKNOWN):
        division.stratified = is_given(stratify) or entry.has("stratified")
    if strata := as_data(m, stratify):
        division.labels = strata.columns
    if len(arrays) > 1:
        division.labels |= arrays[1].columns
        division.has_plain_labels = is_plain(arrays[1])
    _seed(m, division, arrays[0], call.kwargs)
    if call.open:
        division.seed = UNKNOWN_SEED
    m.graph.divide(division)
    if entry.has("by_side"):
        return Seq.of(*(part(m, array, division, side) for side in (0, 1) for array in arrays[:2]))
    return Seq.of(*(part(m, array, division, side) for array in arrays for side in (0, 1)))


def split_parts(m: Machine, name: str, data: Data, count: int, ordered: bool = False) -> Seq:
    division = new_division(m, Kind.SPLIT, name, data)
    division.ordered, division.seed = ordered, UNKNOWN_SEED
    m.graph.divide(division)
    return Seq.of(*(part(m, data, division, side) for side in range(count)))


def split_function(m: Machine, entry: Entry, call: Call) -> Value:
    """`random_split`, and `np.split`, which makes slices and so is a split only by its use."""
    named = call.named(entry)
    data, at = as_table(m, named.get("X")), named.get("at")
    cuts: Sequence[Value] | None = at.values if isinstance(at, Seq) and not at.open else None
    if not entry.has("ordered"):
        return split_parts(m, entry.name, data, len(cuts) if cuts else 2)
    if not cuts or constant(named.get("axis"), 0) != 0:
        return m.through_unknown(data)
    bounds = zip([None, *cuts], [*cuts, None], strict=True)
    return Seq.of(*(selection.sliced(m, data, Slice(*pair, None)) for pair in bounds))


def folds_template(m: Machine, name: str, data: Data, splitter: Estimator | None) -> Division:
    division = new_division(m, Kind.FOLDS, name, data)
    if splitter:
        division.splitter = splitter.record
        division.ordered = splitter.has("ordered")
        if not splitter.has("groups", "ordered", "rebalanced", "leave_out"):
            division.stratified = splitter.has("stratified")
        if splitter.has("single") and constant(splitter.arguments.get("n_splits")) == 1:
            division.kind = Kind.SPLIT
            _seed(m, division, data, splitter.arguments)
    return division


def make_folds(m: Machine, splitter: Estimator, call: Call) -> Folds:
    """`splitter.split(X, y, groups)`."""
    data = as_table(m, call.get(0, "X"))
    template = folds_template(m, splitter.name, data, splitter)
    if labels := as_data(m, call.get(1, "y")):
        template.labels, template.has_plain_labels = labels.columns, is_plain(labels)
    groups = call.get(2, "groups")
    note_groups(m, template, groups, call.open)
    return Folds(splitter, template, data)


def note_groups(m: Machine, division: Division, groups: Value | None, may_have: bool) -> None:
    data = as_data(m, groups)
    division.groups = data.rows if data else None
    if data and division.splitter and division.splitter.has("groups"):
        division.group_columns = data.columns
    is_sure = isinstance(groups, Data | Seq) and (
        data is None or data.rows.loaded or not m.is_exploring
    )
    given = True if is_sure else None if is_given(groups) or may_have else False
    m.graph.group_uses.append(GroupUse(m.site(), division.splitter, given))


def old_style_folds(m: Machine, splitter: Estimator) -> Folds:
    """Before scikit-learn 0.18 a splitter was given its rows, and was itself iterated over."""
    rows = splitter.arguments.get("n_splits") or splitter.arguments.get("y")
    data = as_data(m, rows) or m.unknown()
    if isinstance(rows, Scalar) and rows.length_of:
        data.rows = rows.length_of
    template = folds_template(m, splitter.name, data, splitter)
    template.site = splitter.site
    return Folds(splitter, template, data)


def fold(m: Machine, folds: Folds, turn: Hashable, kind: Kind | None = None) -> Seq:
    """The training and held-out positions of one turn."""
    if turn not in folds.turns:
        template = folds.template
        division = replace(
            template, kind=kind or template.kind, inputs=[], parts=[], read={0, 1}, named=set()
        )
        m.graph.divide(division)
        sides = (part(m, folds.data, division, side) for side in (0, 1))
        folds.turns[turn] = Seq.of(*(selection.positions(s, folds.data.rows) for s in sides))
    return folds.turns[turn]
