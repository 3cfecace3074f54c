"""Turn values into data, and combine data that lies side by side on the same rows."""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeVar

from leaklint.graph.columns import NO_COLUMNS, Columns, Names
from leaklint.graph.events import Augmentation
from leaklint.graph.influences import NO_INFLUENCES, Influence, Influences, in_order
from leaklint.graph.order import either_order, stacked_order
from leaklint.graph.rows import Learning, Op
from leaklint.graph.site import Fact, Site
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Grouped,
    Indexer,
    Instance,
    Item,
    Scalar,
    Seq,
    Shape,
    Stream,
    Value,
    constant,
)

MAX_STATISTICS = 12
_CONTAINERS = (Seq, Dict, Either, Instance, Grouped, Indexer, Stream)
_Seen = dict[Value, Data | None]
"""The containers that one conversion has been through, each of which it converts once."""

M = TypeVar("M", bound=Influence)


def as_data(m: Machine, value: Value | None, seen: _Seen | None = None) -> Data | None:
    """The value as a table, if it holds rows or statistics."""
    if isinstance(value, Data):
        return value
    if isinstance(value, Scalar):
        return value.picks
    if not isinstance(value, _CONTAINERS):
        return None
    seen = {} if seen is None else seen
    if value not in seen and m.spend():
        seen[value] = None  # a list may hold itself
        seen[value] = _from_container(m, value, seen)
    return seen.get(value)


def _from_container(m: Machine, value: Value, seen: _Seen) -> Data | None:
    if isinstance(value, Seq):
        return _from_list(m, value, seen)
    if isinstance(value, Grouped | Indexer):
        return value.data
    if isinstance(value, Stream):
        return _from_items(m, (Item(value.turn()),), seen)
    if isinstance(value, Dict):
        parts = [(key, as_data(m, item, seen)) for key, item in value.entries.values()]
        ranked = [
            key for key, _ in parts if isinstance(key, Data) and key.summary
        ]  # `{name: place}`
        return side_by_side(m, [_as_column(m, key, data) for key, data in parts if data] or ranked)
    if isinstance(value, Instance):
        return side_by_side(
            m, [v for v in value.names.values() if isinstance(v, Data) and v.rows.loaded]
        )
    if isinstance(value, Either):
        joined = m.heap.join(all_data(m, value.options, seen))
        return joined if isinstance(joined, Data) else None
    return None


def all_data(m: Machine, values: Iterable[Value | None], seen: _Seen | None = None) -> list[Data]:
    return [data for value in values if (data := as_data(m, value, seen))]


def as_table(m: Machine, value: Value | None) -> Data:
    """The value as rows for a model or a split. A table of aggregates has rows of its own."""
    data = as_data(m, value) or _data_set(m, value)
    if data.summary:
        data = data.derived(shape=Shape.TABLE if data.shape is Shape.SUMMARY else None)
        data.summary = ()
    return data


def _data_set(m: Machine, value: Value | None) -> Data:
    """An object that is used as rows, such as `MNIST(root, train=False)`, stands for its own."""
    if not isinstance(value, Estimator | Instance):
        return m.unknown()
    data = m.unknown(loaded=True, key=("data set", value.token))
    given = value.arguments if isinstance(value, Estimator) else value.model.arguments
    for name, argument in given.items():
        word = constant(argument)
        if name in ("train", "is_train") and isinstance(word, bool):
            m.note_name(data, "train" if word else "test")
        elif isinstance(word, str):
            m.note_name(data, posixpath.basename(word.rstrip("/")))
    return data


def _as_column(m: Machine, key: Value, data: Data) -> Data:
    if not (isinstance(key, Const) and isinstance(key.value, str)):
        return data
    column, names = data.derived(), frozenset({key.value})
    column.influences = on_columns(data.influences, names)
    column.columns = NO_COLUMNS.with_written(names, data.columns, m.site(), False).called(
        data.columns.names
    )
    return column


def _from_list(m: Machine, seq: Seq, seen: _Seen) -> Data | None:
    data = _from_items(m, seq.items if seq.open else [Item(value) for value in seq.values], seen)
    if data and seq.order:
        data = data.derived()
        data.order = seq.order
    if data and data.shape is Shape.TABLE and seq.open and data.rows in m.frame.loops[: seq.depth]:
        return data.derived(shape=Shape.ROW)  # made within one row's turn, such as an image's masks
    return data


def _from_items(m: Machine, items: Sequence[Item], seen: _Seen) -> Data | None:
    found = [(item, data) for item in items if (data := as_data(m, item.value, seen))]
    if not found:
        return None
    parts = [data for _, data in found]
    if all(data.shape is Shape.INDEX for data in parts):
        return stacked(m, parts)
    if rows := [(item, data) for item, data in found if data.shape is Shape.ROW]:
        return _from_rows(m, rows, parts)
    table = side_by_side(m, parts)
    if table and table.shape is not Shape.SUMMARY and any(item.is_sample for item, _ in found):
        samples = m.unknown(key=(found[0][0].value.token, found[0][0].site))
        samples.influences = without_learning(table.influences)
        return samples
    if table and table.shape is Shape.TABLE and all(_is_picked(m, item) for item, _ in found):
        step = m.step(Op.UNKNOWN, "", table)
        return m.after(step, table, Fact(tuple(item.site for item, _ in found)))
    return table


def _is_picked(m: Machine, item: Item) -> bool:
    """Whether a piece is added on only some turns of a loop, so that others are left out."""
    return bool(item.site and item.site.loops and not {*item.site.guard} <= {*m.frame.guard})


def _from_rows(m: Machine, rows: list[tuple[Item, Data]], parts: list[Data]) -> Data:
    """A list of single rows. A list of one row's values is still that row."""
    added = [(item.site, data) for item, data in rows if item.site]
    if not added:
        return side_by_side(m, parts) or parts[0]
    table = stacked(m, [data.derived(data.base, Shape.TABLE) for _, data in rows])
    table.base, table.name = None, ""
    table.order = reduce(either_order, [data.order for _, data in rows])  # added in their order
    table.influences = table.influences.union(*(data.influences for data in parts))
    for site, data in added:
        augmentation = next(iter(influences_of(data, Augmentation)), None)
        if augmentation and (place := _place_of_copies(site, data, augmentation, added)):
            step = m.step(Op.COPY, augmentation.name, data)
            step.site, step.alters = place, True
            return m.after(step, table)
    return table


def _place_of_copies(
    site: Site, altered: Data, augmentation: Augmentation, added: list[tuple[Site, Data]]
) -> Site | None:
    """Where an altered row is added, if the list holds more than one version of that row."""
    twins = [(at, data) for at, data in added if data.rows is altered.rows and at.can_meet(site)]
    loops = site.loops
    if any(at.place != site.place for at, _ in twins):
        return site
    if (
        altered.rows in loops[:-1]
        and loops[-1] is not altered.rows
        and augmentation.site.loops == loops
    ):
        return site  # several times for each row
    is_certain = {*augmentation.site.guard} <= {*site.guard}
    if is_certain and any(not influences_of(data, Augmentation) for _, data in twins):
        return augmentation.site.within(site.path)
    return None


def stacked(m: Machine, parts: Sequence[Data]) -> Data:
    """The rows of all the parts."""
    # Each turn of a loop selects afresh, but one test of one table gives one set of rows.
    distinct = {(p.rows.parents, p.rows.fact) if p.rows.fact else p.rows: p.rows for p in parts}
    data = parts[0].derived(m.graph.union(tuple(distinct.values())))
    for part in parts[1:]:
        data.influences |= part.influences
        data.columns = data.columns.joined_with(part.columns)
        data.order = stacked_order(data.order, part.order)
        data.summary = merged(data.summary, part.summary)
        if part.base is not data.base:
            data.base = None
    return data


def _rank(data: Data) -> int:
    if data.is_blank and not (data.rows.loaded or data.influences):
        return -2  # `total = np.zeros(n)`, to which anything may be added
    if data.shape is Shape.SUMMARY:
        return 0 if data.summary or data.influences else -1
    if data.summary and data.shape is not Shape.ROW:
        return 2
    if not (data.rows.loaded or data.influences):
        return 1 if data.shape is Shape.TABLE else 2
    return 3 if data.shape is Shape.INDEX else 4 if data.shape is Shape.ROW else 5


def primary(parts: Sequence[Data]) -> Data:
    """The part that most surely holds the rows."""
    return parts[0] if len(parts) == 1 else max(parts, key=_rank)


def combined(m: Machine, parts: Sequence[Data], fills: bool = False) -> Data | None:
    """Parts that are combined element by element: `a + b`."""
    return _together(m, parts, Columns.combined_with, fills)


def side_by_side(m: Machine, parts: Sequence[Data]) -> Data | None:
    """Parts that become the columns of one table: `np.hstack([a, b])`."""
    return _together(m, parts, Columns.joined_with, False)


def _together(
    m: Machine, parts: Sequence[Data], join: Callable[[Columns, Columns], Columns], fills: bool
) -> Data | None:
    """Parts on the same rows, as one value. Statistics among them are applied here."""
    if not parts:
        return None
    main = primary(parts)
    data = main.derived()
    summary: tuple[Learning, ...] = ()
    for part in parts:
        if main.shape is Shape.SUMMARY or is_statistic_for(part, main):
            summary = merged(summary, part.summary)
        if part is not main:
            data.influences |= part.influences
            if part.shape is not Shape.SUMMARY and part.rows.loaded:
                data.columns = join(data.columns, part.columns)
            elif part.shape is not Shape.SUMMARY and part.rows is main.rows:
                data.columns = join(data.columns, part.columns).called(data.columns.names)
    if data.shape is Shape.SUMMARY:
        data.summary = summary
    elif summary:
        data.summary = () if is_statistic_for(main, main) else data.summary
        data.influences |= applied(m, summary, data, data.columns.names, fills)
    return data


def is_statistic_for(part: Data, table: Data) -> bool:
    """A table of aggregates is statistics to other tables, and plain rows to itself."""
    return bool(part.summary) and (
        part.shape is Shape.SUMMARY
        or not (part.rows.shares_origin(table.rows) and is_aggregate(part))
    )


def is_aggregate(data: Data) -> bool:
    return bool(data.summary) and not any(s.rows.shares_origin(data.rows) for s in data.summary)


def applied(
    m: Machine,
    summary: Sequence[Learning],
    target: Data,
    onto: Names,
    fills: bool = False,
    picks: bool = False,
) -> Influences:
    """The influences of statistics that are written into data here, or that pick its columns."""
    site = m.site()
    return frozenset(
        (
            replace(
                statistic,
                site=site,
                computed=statistic.site,
                target=target.rows,
                onto=onto,
                fills=fills,
                relevance=picks,
            )
            if statistic.by_hand
            else statistic,
            None,
        )
        for statistic in summary
    )


def summary_of(m: Machine, *statistics: Learning, influences: Influences = NO_INFLUENCES) -> Data:
    summary = m.unknown()
    summary.shape, summary.summary, summary.influences = Shape.SUMMARY, statistics, influences
    return summary


def merged(one: tuple[Learning, ...], other: tuple[Learning, ...]) -> tuple[Learning, ...]:
    return tuple(dict.fromkeys(one + other))[:MAX_STATISTICS] if one and other else one or other


def on_columns(influences: Influences, columns: Names) -> Influences:
    if len(columns) > MAX_STATISTICS * 4:
        return on_all_columns(influences)
    return frozenset((influence, column) for influence, _ in influences for column in columns)


def on_all_columns(influences: Influences) -> Influences:
    return frozenset((influence, None) for influence, _ in influences)


def without_learning(influences: Influences) -> Influences:
    return (
        frozenset(pair for pair in influences if not isinstance(pair[0], Learning))
        if influences
        else influences
    )


def subject_of(data: Data) -> str:
    """The name by which to speak of the rows. That of one row or batch would mislead."""
    return "" if data.shape is Shape.ROW else data.name


def influences_of(data: Data, kind: type[M]) -> list[M]:
    return in_order(data.influences, kind) if data.influences else []


def labels_in(m: Machine, table: Data, labels: Value | None) -> Columns:
    """The labels that are given beside a table, or as the name of one of its columns."""
    if isinstance(name := constant(labels), str):
        return table.columns.picked(frozenset({name}))
    data = as_data(m, labels)
    return data.columns if data else NO_COLUMNS


def learn(m: Machine, name: str, data: Data, columns: Names | None = None) -> Learning:
    """A statistic of the data. Inside a user's `fit`, it is what that transformer learns."""
    learning = Learning(
        m.site(), name, data.rows, data.name, columns or data.columns.names, by_hand=True
    )
    learning.read = data.columns.among(columns) if columns else data.columns
    if m.frame.fitting:
        learning.computed, learning.by_hand = learning.site, False
        learning.site, learning.name = m.frame.fitting
    return learning
