"""Lists, tuples and dicts."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import UNKNOWN_NAME
from leaklint.graph.gaps import Reason
from leaklint.graph.order import Arrangement, Order
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact, Site
from leaklint.interpreter.estimators import choosing, pipelines
from leaklint.interpreter.rows.selection import under_tests
from leaklint.interpreter.state import rankings
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, side_by_side
from leaklint.interpreter.state.heap import MAX_ITEMS, MAX_OPTIONS
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    UNROLLED,
    Const,
    Data,
    Dict,
    Function,
    Instance,
    Item,
    Scalar,
    Seq,
    Shape,
    Slice,
    Value,
    constant,
    element,
)
from leaklint.interpreter.tables.subscripts import subscript

MAX_REGISTERED = 4 * MAX_OPTIONS
"""Of more functions than this, the few that could be followed say nothing of the one picked."""


def any_of(m: Machine, values: list[Value], key: Value | None = None) -> Value:
    """An element that is picked by an unknown key."""
    if isinstance(key, Data) and rankings.is_ranking(key):
        if all(
            isinstance(v, Const | Scalar) or getattr(v, "shape", None) is Shape.SUMMARY
            for v in values
        ):
            return key.derived()
    if not values:
        return element()
    if len(values) > MAX_OPTIONS and not all(isinstance(value, Const) for value in values):
        m.gap(Reason.TOO_MANY)
        if len(values) > MAX_REGISTERED and isinstance(values[-1], Function | Instance):
            return m.unknown()
        values = values[-MAX_OPTIONS:]
    return m.one_of(values, key.key) if key else m.heap.join(values)


def holds_rows(seq: Seq) -> bool:
    """Whether the list was filled with one element for each row."""
    return seq.open and any(
        item.is_sample
        or (isinstance(item.value, Scalar) and item.value.picks is not None)
        or (isinstance(item.value, Data) and item.value.shape is Shape.ROW)
        for item in seq.items
    )


def _position(seq: Seq, key: Value) -> int | None:
    """The place of the item that the key picks, if that is known."""
    position, size = constant(key), len(seq.items)
    return (
        position % size
        if isinstance(position, int) and not seq.open and -size <= position < size
        else None
    )


def get_item(m: Machine, seq: Seq, key: Value) -> Value:
    if holds_rows(seq) and (data := as_data(m, seq)):
        return subscript(m, data, key, accessor=True)
    if seq.order and constant(key) in (0, -1) and (scores := as_data(m, seq)):
        choosing.best_of(m, scores)  # the top of a sorted list
    if isinstance(key, Slice):
        bounds = [constant(bound) for bound in (key.lower, key.upper, key.step)]
        if seq.open or not all(isinstance(bound, int | None) for bound in bounds) or bounds[2] == 0:
            return Seq(seq.items, is_open=True)
        lower, upper, step = (bound if isinstance(bound, int) else None for bound in bounds)
        return Seq(seq.items[lower:upper:step])
    if (position := _position(seq, key)) is not None:
        return seq.items[position].value
    return _one_of_many(m, any_of(m, seq.values, key), seq.open, key)


def _one_of_many(m: Machine, value: Value, is_open: bool, key: Value) -> Value:
    """One element stands for many in an open container, so two keys do not give the same rows."""
    if is_open and isinstance(value, Data) and value.shape in (Shape.TABLE, Shape.COLUMN):
        picked = m.after(m.step(Op.UNKNOWN, "", value), value, Fact(("item", key.key)))
        picked.view = (value, frozenset({UNKNOWN_NAME}))
        return picked
    return value


def add(
    m: Machine, seq: Seq, values: list[Value], at: int | None = None, is_open: bool = False
) -> None:
    site = m.site()
    new = tuple([_item(m, under_tests(m, value), site) for value in values])
    m.graph.activity += any(
        isinstance(v, Data) and v.shape is Shape.TABLE and v.rows.loaded for v in values
    )
    m.heap.touch(seq)
    items = seq.items + new if at is None else seq.items[:at] + new + seq.items[at:]
    seq.items = items[-MAX_ITEMS:]
    repeats = any(loop is not UNROLLED for loop in m.frame.loops[seq.depth :])
    seq.open |= is_open or repeats or len(items) > MAX_ITEMS
    if seq.owner:
        pipelines.note_steps(m, seq.owner)


def _item(m: Machine, value: Value, site: Site) -> Item:
    is_sample = (
        bool(m.frame.loops)
        and isinstance(value, Data)
        and value.shape is Shape.TABLE
        and value.rows.oldest > m.frame.loop_start
    )
    return Item(value, site, is_sample)


def set_item(m: Machine, seq: Seq, key: Value, value: Value) -> None:
    if (position := _position(seq, key)) is not None:
        m.heap.touch(seq)
        seq.items = seq.items[:position] + seq.items[position + 1 :]
        add(m, seq, [value], position)
    else:
        add(m, seq, [value], is_open=True)


def list_method(m: Machine, seq: Seq, name: str, call: Call) -> Value | None:
    first = call.get(0)
    if name in ("append", "add") and first:
        add(m, seq, [first])
    elif name == "insert" and len(call.args) == 2:
        position = constant(first)
        add(m, seq, call.args[1:], position if isinstance(position, int) else 0)
    elif name in ("extend", "update") and first:
        extend(m, seq, first)
    elif name == "remove" and first:
        m.heap.touch(seq)
        if ranking := rankings.among(m, [under_tests(m, first)]):
            add(m, seq, [ranking], is_open=True)
        else:
            seq.items = tuple(item for item in seq.items if item.value.key != first.key)
    elif name == "pop":
        popped = get_item(m, seq, first or Const(-1))
        m.heap.touch(seq)
        if (place := _position(seq, first or Const(-1))) is not None:
            seq.items = seq.items[:place] + seq.items[place + 1 :]
        return popped
    elif name == "copy":
        return Seq(seq.items, seq.open)
    elif name == "index":
        data = as_data(m, seq)
        return (data and choosing.position(m, data)) or Scalar()
    elif name == "clear":
        m.heap.touch(seq)
        seq.items, seq.open = (), False
    elif name == "reverse":
        m.heap.touch(seq)
        seq.items = seq.items if seq.open else seq.items[::-1]
    elif name == "sort":
        m.heap.touch(seq)
        seq.become(in_sorted_order(m, seq, call.kwargs.get("key")))
    else:
        return None
    return NONE


def in_sorted_order(m: Machine, seq: Seq, key: Value | None) -> Seq:
    """Names that are sorted by a ranking, or beside one, have been picked by it."""
    result = seq.copy()
    if not seq.items or holds_rows(seq):
        return result
    by = m.call(key, Call([seq.values[-1]])) if isinstance(key, Function) else key
    data = side_by_side(m, all_data(m, [by, seq]))
    if data and data.shape is Shape.SUMMARY:
        if data.summary and rankings.is_ranking(data):
            result.items, result.open = (Item(data),), True
        result.order = Order(Arrangement.SORTED, m.site())
    return result


def change_unknown_list(m: Machine, names: Value, call: Call) -> None:
    """`names.remove(worst)` or `votes[best] += 1`, where nothing is known of the container."""
    if call.args and (ranking := rankings.among(m, [under_tests(m, call.args[0])])):
        for name in [name for name, value in m.frame.scope.names.items() if value is names]:
            m.bind(name, ranking)


def extend(m: Machine, seq: Seq, more: Value) -> None:
    if isinstance(more, Seq):
        add(m, seq, more.values, is_open=more.open)
    elif (data := as_data(m, more)) and data.shape in (Shape.TABLE, Shape.COLUMN):
        add(m, seq, [data.derived(shape=Shape.ROW)], is_open=True)
    else:
        add(m, seq, [data or element()], is_open=True)


def get_entry(m: Machine, table: Dict, key: Value) -> Value:
    if found := table.entries.get(key.key):
        return found[1]
    if table.factory and (isinstance(key, Const) or not table.entries):
        set_entries(m, table, [(key, made := m.call(table.factory, Call([])))])
        return made
    if isinstance(key, Const) and not table.open:
        return m.unknown()
    values = [
        v
        for k, v in table.entries.values()
        if not (isinstance(key, Const) and isinstance(k, Const))
    ]
    return _one_of_many(m, any_of(m, values, key), table.open, key)


def set_entries(m: Machine, table: Dict, entries: list[tuple[Value, Value]]) -> None:
    m.heap.touch(table)
    if len(table.entries) < MAX_ITEMS:
        table.entries = table.entries | {key.key: (key, value) for key, value in entries}
    table.open |= len(table.entries) >= MAX_ITEMS or not all(
        isinstance(k, Const) for k, _ in entries
    )


def dict_of(call: Call) -> Dict:
    """`dict(...)`."""
    first = call.get(0)
    table = Dict({}, call.open or not isinstance(first, Dict | None))
    if isinstance(first, Dict):
        table.entries, table.open = dict(first.entries), first.open
    elif isinstance(first, Seq):
        pairs = [pair.values for pair in first.values if isinstance(pair, Seq)]
        table.entries = {pair[0].key: (pair[0], pair[1]) for pair in pairs if len(pair) == 2}
    table.entries |= {Const(k).key: (Const(k), value) for k, value in call.kwargs.items()}
    return table


def default_dict(m: Machine, entry: Entry, call: Call) -> Value:
    table = dict_of(Call(call.args[1:], call.kwargs))
    table.factory = call.get(0)
    return table


def dict_method(m: Machine, table: Dict, name: str, call: Call) -> Value | None:
    pairs, first = table.entries.values(), call.get(0)
    if name in ("items", "iteritems"):
        return Seq.of(*(Seq.of(*pair) for pair in pairs), is_open=table.open)
    if name in ("keys", "values"):
        return Seq.of(*(pair[name == "values"] for pair in pairs), is_open=table.open)
    if name in ("get", "pop", "setdefault") and first:
        return _look_up(m, table, name, first, call.get(1) or NONE)
    if name == "clear":
        m.heap.touch(table)
        table.entries, table.open = {}, False
        return NONE
    if name == "update":
        more = dict_of(call)
        set_entries(m, table, list(more.entries.values()))
        table.open |= more.open
        return NONE
    return table.copy() if name == "copy" else None


def _look_up(m: Machine, table: Dict, method: str, key: Value, default: Value) -> Value:
    if isinstance(key, Const) and not table.open and key.key not in table.entries:
        if method == "setdefault":
            set_entries(m, table, [(key, default)])
        return default
    value = get_entry(m, table, key)
    if method == "pop" and key.key in table.entries:
        m.heap.touch(table)
        table.entries = {each: entry for each, entry in table.entries.items() if each != key.key}
    return value
