"""Pick rows by slice, mask or index, and drop them."""

from leaklint.graph.columns import NO_COLUMNS
from leaklint.graph.events import Choice
from leaklint.graph.rows import Division, Learning, Op, Rows, Step
from leaklint.graph.site import Fact
from leaklint.interpreter.state.data import (
    as_data,
    influences_of,
    merged,
    on_columns,
    without_learning,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Axes,
    Const,
    Data,
    Either,
    Expression,
    Function,
    Mask,
    Scalar,
    Shape,
    Slice,
    Value,
    constant,
    is_given,
)
from leaklint.interpreter.tables import columns

BY_INDEX = frozenset({"#index"})
MAX_REPLAY = 200


def subscript(m: Machine, data: Data, key: Value, accessor: bool = False) -> Data:
    """`data[key]`, or with `accessor` `data.loc[key]`, whose first key always picks rows."""
    if isinstance(key, Either):
        key = as_data(m, key) or key.options[0]
    if data.shape is Shape.SUMMARY:
        return _from_summary(m, data, key)
    if isinstance(key, Data) and key.shape is Shape.SUMMARY and influences_of(key, Choice):
        return key.derived()
    if isinstance(key, Axes):
        first, *rest = key.values
        if data.is_transposed and rest and _is_all(first) and isinstance(rest[0], Slice):
            first, rest = rest[0], []
        picked = data if constant(first) is ... else rows_by(m, data, first)
        for other in rest[:1]:
            if constant(other) not in (None, ...):
                view = picked is data
                picked = columns.select(m, picked, other)
                picked.view = picked.view if view else None
        return picked.derived() if picked is data else picked
    if data.shape is Shape.ROW:
        return columns.select(m, data, key) if isinstance(constant(key), str) else data.derived()
    if data.shape is Shape.INDEX and (isinstance(key, Const) or _is_counter(key)):
        return data.derived()
    if accessor or data.mask or data.shape is not Shape.TABLE or _picks_rows(m, key):
        picked = rows_by(m, data, key)
        return picked.derived() if picked is data else picked
    return columns.select(m, data, key)


def _from_summary(m: Machine, data: Data, key: Value) -> Data:
    result = data
    for part in key.values if isinstance(key, Axes) else [key]:
        if isinstance(constant(part), str) or (isinstance(part, Scalar) and not part.counts):
            result = columns.select(m, result, part)
        elif other := as_data(m, part):
            result = result.derived()
            result.summary = merged(result.summary, other.summary)
            result.influences |= without_learning(other.influences)
    return result


def _is_all(key: Value | None) -> bool:
    return isinstance(key, Slice) and key.lower is key.upper is None


def _is_counter(key: Value | None) -> bool:
    return isinstance(key, Scalar) and key.counts


def _picks_rows(m: Machine, key: Value) -> bool:
    """Whether the key of a bare `table[key]` picks rows rather than columns."""
    if isinstance(key, Const):
        return isinstance(key.value, int)
    if isinstance(key, Slice | Expression | Function) or _is_counter(key):
        return True
    data = as_data(m, key)
    if data is None:
        return False
    if data.shape is Shape.ROW:  # iterating over a frame gives its column names
        return False
    return data.shape is not Shape.SUMMARY


def rows_by(m: Machine, data: Data, key: Value) -> Data:
    if isinstance(key, Slice):
        return sliced(m, data, key)
    if isinstance(key, Expression):
        key = key.on(data)
    index = as_data(m, key)
    if isinstance(key, Const | Scalar):
        one = by_index(m, data, index) if index and index.shape is Shape.INDEX else data.derived()
        if isinstance(key, Const) or _is_counter(key) or getattr(key, "is_element", False):
            one.shape, one.base, one.mask = Shape.ROW, None, data.mask
            return one
    if index is None:
        return _by_unknown(m, data, key)
    if index.shape is Shape.INDEX:
        return by_index(m, data, index)
    if index.shape is Shape.ROW and index.mask is None:
        return data.derived(shape=Shape.ROW)
    mask = mask_of(index)
    return by_mask(m, data, index, mask) if mask else _by_unknown(m, data, index)


def mask_of(index: Data) -> Mask | None:
    """How an array picks rows, if it is a mask or a column of flags."""
    if index.mask or index.shape is Shape.SUMMARY:
        return index.mask
    flags = tuple(influence for influence in influences_of(index, Learning) if influence.detector)
    if flags or (index.shape is Shape.COLUMN and index.rows.loaded):
        return Mask(Fact(index.columns), learned=flags)
    return None


def _by_unknown(m: Machine, data: Data, key: Value) -> Data:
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
    for bound, before in ((lower, False), (upper, True)):
        if bound is None:
            continue
        step = m.step(Op.SLICE, "a slice", data)
        step.identity = ("cut", bound.key)
        if isinstance(bound, Scalar):
            step.size_of, step.varies = bound.length_of, bound.counts
            if bound.length_of is data.rows:
                step.fraction = bound.share
        result = m.after(step, result, Fact(step.identity, None, before))
    if bounds.step and constant(bounds.step) not in (None, 1, -1):
        step = m.step(Op.FILTER, "a slice", data)
        result = m.after(step, result, Fact(("stride", bounds.step.key), constant(lower, 0)))
    if _is_counter(upper) and _is_counter(lower) and data.shape is not Shape.INDEX:
        result.shape, result.base = Shape.ROW, data.rows  # a window or a batch
    return result


def by_mask(m: Machine, data: Data, index: Data, mask: Mask) -> Data:
    if mask.through:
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
    return data.derived(project(m, index.rows, data.rows, index.base))


def project(m: Machine, picked: Rows, target: Rows, base: Rows | None, once: bool = False) -> Rows:
    """Make of `target` the same selection that `picked` is of its own table.

    With `once`, as for a test of membership, a row that was picked twice is not copied.
    """
    if picked.derives_from(target) and not once:
        return picked
    if len(picked.ancestry - target.ancestry) > MAX_REPLAY:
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
    index.base = base
    return index


def where(m: Machine, flags: Data) -> Data:
    """The positions at which a mask holds."""
    mask = mask_of(flags)
    if mask is None:
        return flags.derived() if flags.shape is Shape.SUMMARY else m.unknown()
    return positions(by_mask(m, flags, flags, mask), flags.rows)


def under_tests(m: Machine, value: Value) -> Value:
    """A row, position or column name, narrowed by the `if`s around it in the current loop."""
    for test in m.tests:
        if test.shape is Shape.SUMMARY:
            if isinstance(value, Scalar) and any(s.relevance for s in test.summary):
                value = test.derived()
        elif test.mask is None:
            continue
        elif isinstance(value, Scalar) and value.picks:
            picks = by_mask(m, value.picks, test, test.mask)
            value = Scalar()
            value.counts, value.picks = True, picks
        elif isinstance(value, Data) and value.shape is Shape.ROW and not value.base:
            value = by_mask(m, value, test, test.mask)
    return value


def _is_one_group(rows: Rows) -> bool:
    return isinstance(rows.cause, Step) and rows.cause.varies


def store(m: Machine, data: Data, key: Value, value: Value, accessor: bool = False) -> None:
    """`data[key] = value`."""
    rows: Value | None = None
    column: Value | None = key
    if isinstance(key, Axes):
        rows, column = key.values[0], key.values[-1]
    elif accessor or data.shape is not Shape.TABLE or _picks_rows(m, key):
        rows, column = key, None
    if _is_all(rows):
        rows = None
    if (
        _is_counter(rows)
        and not data.is_blank
        and isinstance(value, Data)
        and any(_is_one_group(s.rows) for s in value.summary)
    ):
        value = Scalar()  # one row's feature, computed from that row's own records
    result = columns.written(m, data, column, value, partly=rows is not None or column is None)
    index = as_data(m, rows) if isinstance(rows, Data) else None
    if index and index.mask and index.mask.learned:
        limits = frozenset((statistic, None) for statistic in index.mask.learned)
        result.influences |= on_columns(limits, columns.column_names(column)) if column else limits
    m.replace(data, result)
    if index and index.shape is Shape.INDEX and isinstance(constant(value), bool):
        data.mask = Mask(Fact(index.rows, None, constant(value) is True), through=index.rows)
