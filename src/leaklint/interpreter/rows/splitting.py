"""Splits, splitters and the folds that they yield."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import libcst as cst

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import Columns, has_unnamed
from leaklint.graph.events import GroupRoute, GroupUse
from leaklint.graph.identity import Token
from leaklint.graph.order import Arrangement, Order
from leaklint.graph.overlap import UNKNOWN_SEED
from leaklint.graph.rows import Division, Kind
from leaklint.interpreter.rows import selection
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, as_table
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    UNKNOWN,
    Const,
    Data,
    Dict,
    Estimator,
    Folds,
    Library,
    Scalar,
    Seq,
    Slice,
    Value,
    constant,
    is_given,
)

DEFAULT_HELD_SHARE = 0.25


def new_division(
    m: Machine, kind: Kind, name: str, data: Data, shuffles: object = False
) -> Division:
    """`shuffles` is True, False or `UNKNOWN`."""
    site, order = m.site(), data.order
    if shuffles:
        order = Order(Arrangement.UNKNOWN if shuffles is UNKNOWN else Arrangement.SHUFFLED, site)
    return Division(kind, site, name, data.name, order=order, learned=data.influences)


def part(m: Machine, data: Data, division: Division, side: int) -> Data:
    result = data.derived(m.graph.part(data.rows, division, side))
    result.order = division.order
    return result


def is_plain(labels: Data) -> bool:
    names = labels.columns.names
    return len(names) == 1 and not has_unnamed(names, "unknown") and not labels.is_encoded


def state_of(m: Machine, generator: Value) -> Hashable:
    """A generator moves on with each use. Two that are new may have the same seed."""
    is_used = generator.token in m.process.settings
    m.heap.bind(m.process.settings, generator.token, generator)
    return Token() if is_used else "a new generator"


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
    if not division.ordered and isinstance(seed, Library):
        division.seed = state_of(m, seed)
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
    named = call.named(entry)
    given = [named[name] for name in entry.signature.split() if name in named] or call.args
    in_order = [as_table(m, value) for value in given]
    if not in_order:
        return m.unknown()
    if call.open and len(in_order) == 1 and _has_star(m):  # `split(*load_features_and_labels())`
        in_order.append(m.unknown(loaded=True))
    arrays = in_order[::-1] if entry.has("labels_first") else in_order
    stratify = call.kwargs.get("stratify")
    shuffle = constant(call.kwargs.get("shuffle"), not entry.has("ordered"))
    division = new_division(m, Kind.SPLIT, entry.name, arrays[0], shuffle)
    division.ordered = not shuffle
    if not (call.open or division.ordered or shuffle is UNKNOWN):
        division.stratified = is_given(stratify) or entry.has("stratified")
    if strata := as_data(m, stratify):
        division.labels = strata.columns
    if len(arrays) > 1:
        division.labels = division.labels.joined_with(arrays[1].columns)
        division.has_plain_labels = is_plain(arrays[1])
    _seed(m, division, arrays[0], call.kwargs)
    if call.open:
        division.seed = UNKNOWN_SEED
    m.graph.divide(division)
    if entry.has("by_side"):
        return Seq.of(*(part(m, array, division, side) for side in (0, 1) for array in arrays[:2]))
    return Seq.of(*(part(m, array, division, side) for array in in_order for side in (0, 1)))


def _has_star(m: Machine) -> bool:
    node = m.frame.node
    return isinstance(node, cst.Call) and any(argument.star == "*" for argument in node.args)


def split_parts(
    m: Machine,
    name: str,
    data: Data,
    count: int,
    shuffles: object = True,
    seed: Hashable = UNKNOWN_SEED,
) -> Seq:
    division = new_division(m, Kind.SPLIT, name, data, shuffles)
    division.seed = seed
    m.graph.divide(division)
    return Seq.of(*(part(m, data, division, side) for side in range(count)))


def cut_at(
    m: Machine, name: str, data: Data, cuts: Sequence[Value] | None, axis: Value | None
) -> Value:
    if not cuts or constant(axis, 0) != 0:
        blocks = m.through_unknown(data, name)
        blocks.is_list, blocks.whole = True, data if constant(axis, 0) == 0 else None
        return blocks
    bounds = zip([None, *cuts], [*cuts, None], strict=True)
    return Seq.of(*(selection.sliced(m, data, Slice(*pair, None)) for pair in bounds))


def split_table(m: Machine, entry: Entry, call: Call) -> Value:
    """Features and labels of three parts in turn, from one table and its label's name."""
    named = call.named(entry)
    parts = split_parts(m, entry.name, as_table(m, named.get("X")), 3).values
    label = named.get("y") or Scalar()
    without = Call([], {"columns": label})
    return Seq.of(
        *(v for each in parts for v in (m.call_method(each, "drop", without), m.item(each, label)))
    )


def split_inside(m: Machine, entry: Entry, call: Call) -> Value:
    """fastai's loaders, which hold rows out unless a column says which."""
    named = call.named(entry)
    data = as_table(m, named.get("X"))
    if not is_given(named.get("given")):
        for side in all_data(m, split_parts(m, entry.name, data, 2).values):
            m.mark_read(side.rows)
            m.hand_over([side])
    return m.through_unknown(data, entry.name)


def split_by_block(m: Machine, entry: Entry, block: Estimator, call: Call) -> Value | None:
    """`DataBlock(splitter=RandomSplitter()).dataloaders(table)`."""
    splitter = block.arguments.get("splitter")
    is_random = isinstance(splitter, Estimator) and splitter.has("random")
    return split_inside(m, entry, call) if is_random else None


def validation_split(m: Machine, data: Data, labels: Columns) -> Division:
    division = new_division(m, Kind.FOLDS, "validation_split", data)
    division.internal, division.ordered, division.labels = True, True, labels
    return m.graph.divide(division)


def random_split(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """The splits that are methods of a table, such as Spark's `randomSplit`."""
    weights = call.named(entry).get("weights")
    count = 2
    if isinstance(weights, Seq) and not weights.open:
        count = len(weights.items) + entry.has("remainder")
    return split_parts(m, entry.name, data, count, not entry.has("ordered"))


def named_split(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    """`train_test_split` of a Hugging Face data set, which gives a dict."""
    if any(isinstance(value, Data) for value in call.args):
        return m.through_unknown(as_table(m, call.args[0]), entry.name)
    shuffles = constant(call.kwargs.get("shuffle"), True)
    division = new_division(m, Kind.SPLIT, entry.name, data, shuffles)
    division.ordered = not shuffles
    _seed(m, division, data, call.kwargs)
    m.graph.divide(division)
    parts = [part(m, data, division, side) for side in (0, 1)]
    keys = (Const("train"), Const("test"))
    return Dict({key.key: (key, part) for key, part in zip(keys, parts, strict=True)})


def folds_template(m: Machine, name: str, data: Data, splitter: Estimator | None) -> Division:
    shuffles = splitter and (
        splitter.has("random") or constant(splitter.arguments.get("shuffle"), False)
    )
    division = new_division(m, Kind.FOLDS, name, data, shuffles)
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


def note_groups(
    m: Machine,
    division: Division,
    groups: Value | None,
    may_have: bool,
    route: GroupRoute = "argument",
) -> None:
    data = as_data(m, groups)
    division.groups = data.rows if data else None
    if data and division.splitter and division.splitter.has("groups"):
        division.group_columns = data.columns.names
    is_sure = isinstance(groups, Data | Seq) and (
        data is None or data.rows.loaded or not m.frame.is_exploring
    )
    given = True if is_sure else None if is_given(groups) or may_have else False
    m.graph.group_uses.append(GroupUse(m.site(), division.splitter, given, route))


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
