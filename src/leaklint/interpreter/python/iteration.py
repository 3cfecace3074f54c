"""The elements that a loop, a comprehension or an unpacking takes from a value."""

from collections.abc import Callable, Generator
from functools import partial

from leaklint.graph.columns import Columns, Unnamed
from leaklint.graph.rows import Kind
from leaklint.graph.site import Fact
from leaklint.interpreter.python import containers
from leaklint.interpreter.rows import sampling, selection, splitting
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.data import as_data
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    UNROLLED,
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Folds,
    Grouped,
    Instance,
    Scalar,
    Seq,
    Shape,
    Stream,
    Value,
    element,
)
from leaklint.interpreter.tables import groups

MAX_UNROLLED = 12
MAX_UNROLLED_CONSTANTS = 3


def _plain(m: Machine, value: Value) -> Value:
    return value.elements(m) if isinstance(value, Adapted) else value


def known_elements(m: Machine, value: Value) -> list[Value] | None:
    """The elements, if they are few and each is worth a turn of its own."""
    value = _plain(m, value)
    if isinstance(value, Dict):
        value = Seq.of(*(key for key, _ in value.entries.values()), is_open=value.open)
    if not isinstance(value, Seq) or containers.holds_rows(value):
        return None
    values = value.values
    if all(isinstance(item, Const | Scalar) for item in values):
        return values if not value.open and len(values) <= MAX_UNROLLED_CONSTANTS else None
    return values if len(values) <= MAX_UNROLLED else None


def stream(m: Machine, value: Value) -> Stream:
    """The value as an iterable of unknown length."""
    value = _plain(m, value)
    if isinstance(value, Stream):
        return value
    if isinstance(value, Estimator) and value.entry.role == "splitter":
        value = splitting.old_style_folds(m, value)
    if isinstance(value, Folds):
        return _folds(m, value)
    if isinstance(value, Either):
        streams = [stream(m, option) for option in value.options]
        return Stream(
            lambda: m.one_of([each.turn() for each in streams], value.token), streams[0].over
        )
    if isinstance(value, Grouped):
        return Stream(partial(_group, m, value))
    if isinstance(value, Dict):
        value = Seq.of(*(key for key, _ in value.entries.values()))
    if isinstance(value, Seq) and not containers.holds_rows(value):
        return Stream(lambda: _fresh(containers.any_of(m, value.values)))
    data = as_data(m, value) if isinstance(value, Data | Seq | Instance) else None
    if data is None:
        return Stream(partial(_fresh, value) if getattr(value, "listed_at", 0) else element)
    return Stream(lambda: sampling.element_of(data), data.rows)


def _fresh(item: Value) -> Value:
    """An unknown element that differs from turn to turn."""
    if isinstance(item, Data) and item.shape is Shape.ROW:
        return sampling.element_of(item)
    if not isinstance(item, Scalar) or item.picks:
        return item
    fresh = element()
    fresh.names, fresh.counts, fresh.listed_at = item.names, item.counts, item.listed_at
    return fresh


def _folds(m: Machine, folds: Folds) -> Stream:
    turns = iter(range(1000))
    limit = 1 if folds.template.kind is Kind.SPLIT else 2
    return Stream(lambda: splitting.fold(m, folds, next(turns, 0) % limit), folds.template.site)


def _group(m: Machine, grouped: Grouped) -> Seq:
    key = element()
    return Seq.of(key, groups.one_group(m, grouped, Fact(grouped.by.names, key.key)))


def turns(m: Machine, iterable: Value) -> Generator[Value, None, None]:
    """Yield an element for each turn of a loop, with the machine set up for that turn.

    A loop of unknown length gets a second turn if the first did anything that could carry over.
    Within a second turn, inner loops get one, so that nested loops do not double the work each.
    """
    frame, iterable = m.frame, _plain(m, iterable)
    outer = frame.loops, frame.loop_start, frame.tests, frame.repeating
    known = known_elements(m, iterable)
    take: Callable[[], Value]
    if known is None:
        source = stream(m, iterable)
        take, count = source.turn, 1 if frame.repeating else 2
        frame.loops += (source.over,)
    else:
        take, count = iter(known).__next__, len(known)
        is_open = isinstance(iterable, Seq | Dict) and iterable.open
        frame.loops += (None if is_open else UNROLLED,)
    try:
        for number in range(1, count + 1):
            activity = m.graph.activity
            frame.loop_start, frame.tests = m.graph.count, ()
            yield take()
            if (
                number == count
                or (known is None and activity == m.graph.activity)
                or not m.affords()
            ):
                break
            frame.repeating |= known is None
    finally:
        frame.loops, frame.loop_start, frame.tests, frame.repeating = outer


def unpack(m: Machine, value: Value, count: int, star: int | None) -> list[Value]:
    """The values for `count` targets, of which the one at `star` takes a list."""
    value = _plain(m, value)
    if isinstance(value, Either):
        unpacked = [unpack(m, option, count, star) for option in value.options]
        return [m.one_of(place, value.token) for place in zip(*unpacked, strict=True)]
    if isinstance(value, Folds) and count == 1:
        return [splitting.fold(m, value, 0, Kind.SPLIT)]
    if isinstance(value, Dict):
        value = Seq.of(*(key for key, _ in value.entries.values()), is_open=value.open)
    if isinstance(value, Instance) and len(value.cls.fields) == count:  # a named tuple
        return [m.attribute(value, name) for name in value.cls.fields]
    if isinstance(value, Seq) and not value.open:
        values = value.values
        if star is not None and len(values) >= count - 1:
            end = len(values) - (count - star - 1)
            return [*values[:star], Seq.of(*values[star:end]), *values[end:]]
        if len(values) == count or (len(values) > count and isinstance(values[0], Scalar)):
            return values[:count]
        if len(values) == 2 and count == 3 and isinstance(values[0], Data):
            return [*values, selection.positions(values[0])]  # a sampler's `return_indices`
    data = as_data(m, value) if isinstance(value, Data | Seq) else None
    if data is None:
        return [element() if isinstance(value, Scalar) else m.unknown() for _ in range(count)]
    return [_piece(m, data, number) for number in range(count)]


def _piece(m: Machine, data: Data, number: int) -> Data:
    """One of the things that an unknown tuple holds."""
    if data.shape in (Shape.SUMMARY, Shape.INDEX):
        return data.derived()
    if data.shape is Shape.ROW or data.labels:
        piece = data.derived()
        if number and data.labels:
            piece.columns, piece.influences = data.labels, frozenset()
        return piece
    if data.shape is Shape.COLUMN and data.influences and not (number or data.is_encoded):
        return data.derived()  # `values, power = boxcox(column)`
    if not (data.rows.parents or data.influences):
        return m.unknown(loaded=data.rows.loaded)
    piece = m.through_unknown(data)
    piece.columns = Columns.of_table(Unnamed("table", piece.rows.number))
    return piece
