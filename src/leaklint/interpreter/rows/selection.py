"""Pick rows by slice, mask or index, and drop them."""

from typing import TypeGuard

from leaklint.graph.columns import NO_COLUMNS, Columns, Unnamed
from leaklint.graph.gaps import Reason
from leaklint.graph.order import reversed_order
from leaklint.graph.rows import Division, Learning, Op, Rows, Step
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import ordering
from leaklint.interpreter.state import rankings
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    as_data,
    influences_of,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Expression,
    Function,
    Mask,
    Scalar,
    Seq,
    Shape,
    Slice,
    Value,
    constant,
    counter,
    is_given,
)

BY_INDEX = Columns.only_named(frozenset({Unnamed("position", "in an index")}))
MAX_REPLAY = 200


def is_counter(key: Value | None) -> TypeGuard[Scalar]:
    return isinstance(key, Scalar) and key.counts


def rows_by(m: Machine, data: Data, key: Value) -> Data:
    if isinstance(key, Slice):
        return sliced(m, data, key)
    if isinstance(key, Expression):
        key = key.on(data)
    elif isinstance(key, Function):  # `table.loc[lambda rows: rows.age > 0]`
        key = m.call(key, Call([data.derived()]))
    index = as_data(m, key)
    if isinstance(key, Const | Scalar):
        one = by_index(m, data, index) if index and index.shape is Shape.INDEX else data.derived()
        if isinstance(key, Const) or is_counter(key) or getattr(key, "is_element", False):
            one.shape, one.base, one.mask = Shape.ROW, None, data.mask
            one.columns = ordering.around_counter(data, key, key)
            one.identity = m.token("item", data.key, key.key)
            return one
    if index is None:
        return by_unknown(m, data, key)
    if index.shape is Shape.INDEX and not index.mask:
        return by_index(m, data, index)
    if index.shape is Shape.ROW and index.mask is None:
        return data.derived(shape=Shape.ROW)
    mask = mask_of(index)
    return by_mask(m, data, index, mask) if mask else by_unknown(m, data, index)


def mask_of(index: Data) -> Mask | None:
    """How an array picks rows, if it is a mask or a column of flags."""
    if index.mask or index.shape is Shape.SUMMARY:
        return index.mask
    flags = tuple(influence for influence in influences_of(index, Learning) if influence.detector)
    if flags or (index.shape is Shape.COLUMN and index.rows.loaded):
        return Mask(Fact(index.columns.names), learned=flags)
    return None


def by_unknown(m: Machine, data: Data, key: Value) -> Data:
    step = m.step(Op.UNKNOWN, "", data)
    step.columns, step.varies = (
        BY_INDEX,
        getattr(key, "shape", None) is Shape.ROW or getattr(key, "is_element", False),
    )
    return m.after(step, data, Fact(("index", key.key)))


def sliced(m: Machine, data: Data, bounds: Slice) -> Data:
    result = data
    lower = bounds.lower if constant(bounds.lower) not in (None, 0) else None
    upper = bounds.upper if is_given(bounds.upper) else None
    if lower is None and (first := _first_of_stack(data.rows, upper)):
        return data.derived(first)
    for bound, before in ((lower, False), (upper, True)):
        if bound is None:
            continue
        step = m.step(Op.SLICE, "a slice", data)
        step.identity, step.is_window = ("cut", bound.key), is_counter(lower) and is_counter(upper)
        if isinstance(bound, Scalar):
            step.size_of, step.varies = bound.length_of, bound.counts
            if bound.length_of is data.rows:
                step.fraction = bound.share
        result = m.after(step, result, Fact(step.identity, None, before))
    if bounds.step and constant(bounds.step) not in (None, 1, -1):
        step = m.step(Op.FILTER, "a slice", data)
        result = m.after(step, result, Fact(("stride", bounds.step.key), constant(lower, 0)))
    if is_counter(upper) and is_counter(lower) and data.shape is not Shape.INDEX:
        result.shape, result.base = Shape.ROW, data.rows  # a window or a batch
        result.columns = ordering.around_counter(data, lower, upper, excludes_last=True)
    if constant(bounds.step) == -1:
        result = result.derived()
        result.order = reversed_order(data.order, m.site())
    return result


def _first_of_stack(rows: Rows, length: Value | None) -> Rows | None:
    """`concat([a, b])[: len(a)]` leaves out the copies of `a`'s rows that `b` holds."""
    if not (isinstance(length, Scalar) and length.share == 1 and rows.is_resampled):
        return None
    while isinstance(rows.cause, Step) and rows.cause.op is Op.UNKNOWN:
        rows = rows.parents[0]
    if not (rows.resampling and rows.resampling.op is Op.COPY and rows.parents[0].is_union):
        return None
    first = rows.parents[0].parents[0]
    return first if first is length.length_of else None


def by_range(m: Machine, data: Data, index: Data) -> Data:
    """`rows.select(range(100, 200))`."""
    match index.identity and index.identity.parts:
        case ("range", ("const", lower), ("const", upper)):
            return sliced(m, data, Slice(Const(lower), Const(upper), None))
    is_unknown = index.rows.is_made_up and not index.order
    return by_unknown(m, data, index) if is_unknown else by_index(m, data, index)


def by_mask(m: Machine, data: Data, index: Data, mask: Mask) -> Data:
    if mask.through:
        for node in mask.through.ancestry:
            if node.cause and node.cause in m.graph.of_values:
                node.cause.group_columns |= index.columns.names
        rows = project(m, mask.through, data.rows, None, once=True)
        return data.derived(rows) if mask.fact.holds else without(m, data, rows)
    is_kept = mask.op is not Op.DEDUPE or not mask.fact.holds
    step = m.step(mask.op if is_kept else Op.SELECT, "a filter", data)
    step.identity, step.columns = mask.fact.subject, index.columns
    step.by_value, step.learned, step.varies = mask.by_value, mask.learned, mask.varies
    if mask.op is Op.DEDUPE:
        step.name = "duplicated"
    return m.after(step, data, mask.fact)


def by_index(m: Machine, data: Data, index: Data) -> Data:
    picked = data.derived(project(m, index.rows, data.rows, index.base))
    picked.order = index.order or data.order
    return picked


def project(m: Machine, picked: Rows, target: Rows, base: Rows | None, once: bool = False) -> Rows:
    """Make of `target` the same selection that `picked` is of its own table.

    With `once`, as for a test of membership, a row that was picked twice is not copied.
    """
    if picked.derives_from(target) and not once:
        return picked
    if len(picked.ancestry - target.ancestry) > MAX_REPLAY:
        m.gap(Reason.TOO_MANY)
        return target
    causes = {(n.cause, n.fact) for n in target.resampled_ancestry}
    done: dict[Rows, Rows] = {}

    def replay(node: Rows) -> Rows:
        if node not in done:
            done[node] = _replayed(node)
        return done[node]

    def _replayed(node: Rows) -> Rows:
        if node is base or not node.parents or target.derives_from(node):
            return target
        if (node.cause, node.fact) in causes:
            return target
        parents = tuple([replay(parent) for parent in node.parents])
        if node.guards:
            return m.graph.either(parents, node.guards)
        if node.cause is None:
            return m.graph.union(parents)
        if isinstance(node.cause, Step) and node.cause.op is Op.DEDUPE and base is None:
            return parents[0]  # a list of distinct IDs picks every row that has one of them
        if (
            once
            and isinstance(node.cause, Step)
            and (node.cause.replace or node.cause.op is Op.COPY)
        ):
            return m.graph.derive(
                parents[0], m.step(Op.SELECT, "a filter", Data(target, NO_COLUMNS)), node.fact
            )
        return m.graph.derive(parents[0], node.cause, node.fact)

    return replay(picked)


def without(m: Machine, data: Data, dropped: Rows) -> Data:
    """The data less some of its rows, which `project` has put on its lineage."""
    if dropped is data.rows:
        step = m.step(Op.FILTER, "drop", data)
        return m.after(step, data)
    if isinstance(dropped.cause, Division) and dropped.fact and dropped.parents[0] is data.rows:
        return data.derived(m.graph.part(data.rows, dropped.cause, int(not dropped.fact.value)))
    step = m.step(Op.DROP, "drop", data)
    step.dropped = dropped
    return m.after(step, data, dropped.fact.negated() if dropped.fact else Fact(step))


def drop_rows(m: Machine, data: Data, labels: Value | None) -> Data:
    index = as_data(m, under_tests(m, labels)) if labels else None
    if index is None or index.shape is not Shape.INDEX:
        return without(m, data, data.rows)
    return without(m, data, project(m, index.rows, data.rows, index.base))


def positions(data: Data, base: Rows | None = None) -> Data:
    """An index that picks the data's rows."""
    index = Data(data.rows, data.columns, Shape.INDEX, name=data.name)
    index.base, index.order = base, data.order
    return index


def where(m: Machine, flags: Data) -> Data:
    """The positions at which a mask holds."""
    mask = mask_of(flags)
    if mask is None:
        return flags.derived() if flags.shape is Shape.SUMMARY else m.unknown()
    return positions(by_mask(m, flags, flags, mask), flags.rows)


def _is_row(record: Seq) -> bool:
    """`(name, label)`, of one row."""
    return any(isinstance(each, Data) and each.shape is Shape.ROW for each in record.values)


def _is_column_of_loop(value: Value) -> bool:
    """A loop over a frame gives its columns' names, which are held as its rows."""
    return isinstance(value, Data) and value.shape is Shape.ROW and not value.rows.is_made_up


def under_tests(m: Machine, value: Value) -> Value:
    """A row, position or column name, narrowed by the `if`s around it in the current loop."""
    if m.frame.tests and isinstance(value, Seq) and not value.open and _is_row(value):
        return Seq.of(*(under_tests(m, each) for each in value.values))
    for test in m.frame.tests:
        if test.shape is Shape.SUMMARY:
            is_name = isinstance(value, Scalar) or isinstance(constant(value), str)
            if rankings.is_ranking(test) and (is_name or _is_column_of_loop(value)):
                value = test.derived()
        elif test.mask is None:
            continue
        elif isinstance(value, Scalar) and value.picks:
            value = counter(by_mask(m, value.picks, test, test.mask))
        elif isinstance(value, Data) and value.shape is Shape.ROW and not value.base:
            value = by_mask(m, value, test, test.mask)
    return value
