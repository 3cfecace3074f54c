"""Calls that stack tables, and the copies that this may make."""

from itertools import permutations

from leaklint.catalog.entry import Entry
from leaklint.graph import overlap
from leaklint.graph.rows import Op, Step, latest_first
from leaklint.interpreter.rows.sampling import copied
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, side_by_side, stacked
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Data,
    Dict,
    Seq,
    Shape,
    Stream,
    Value,
    constant,
)

MAX_COMPARED = 8


def stack(m: Machine, entry: Entry, call: Call) -> Value:
    """`concat`, `vstack`, `hstack` and their kin."""
    named = call.named(entry)
    arrays = Seq.of(*call.args[:2]) if entry.has("variadic") else named.get("arrays")
    axis = call.get(2, "axis") if entry.has("variadic") else named.get("axis")
    by_rows = constant(axis, entry.has("columns")) in (0, "index", "rows")
    if str(constant(named.get("how"))).startswith(("horizontal", "align")):
        by_rows = False
    is_flat = axis is None and entry.name in ("hstack", "append")
    result = m.each(
        arrays or NONE, lambda option: stack_values(m, entry.name, option, by_rows, is_flat)
    )
    repeats_shorter = constant(named.get("stopping_strategy")) == "all_exhausted"
    return copied(m, entry.name, result) if repeats_shorter and isinstance(result, Data) else result


def stack_values(
    m: Machine, name: str, arrays: Value, by_rows: bool, is_flat: bool = False
) -> Data:
    """With `is_flat`, arrays of one dimension, such as positions, are joined end to end."""
    if isinstance(arrays, Stream):
        arrays = Seq.of(arrays.turn(), arrays.turn())
    elif isinstance(arrays, Dict):
        arrays = Seq.of(*(value for _, value in arrays.entries.values()))
    if not isinstance(arrays, Seq):
        return (as_data(m, arrays) or m.unknown()).derived()
    items = [(item, data) for item in arrays.items if (data := as_data(m, item.value))]
    parts = [data for _, data in items]
    tables = [part for part in parts if part.shape not in (Shape.SUMMARY, Shape.ROW)]
    if not tables or (all(part.is_blank for part in tables) and any(p.summary for p in parts)):
        return as_data(m, arrays) or m.unknown()
    if not by_rows and not (is_flat and all(part.shape is Shape.INDEX for part in parts)):
        return (side_by_side(m, parts) or tables[0]).derived(shape=Shape.TABLE)
    known = [part for part in tables if part.rows.loaded or part.rows.parents]
    result = stacked(m, known or tables)  # an unknown part is most often an empty table to add to
    m.graph.activity += 1
    names = [*dict.fromkeys(part.name for part in known)]
    if len(names) > 1:
        is_pair = len(names) == 2 and all(map(str.isidentifier, names))
        result.name = "the stack of `{}` and `{}`".format(*names) if is_pair else ""
    if len(known) > 1:
        result.rows.stacked_at = result.rows.stacked_at or m.site()
    if result.shape is not Shape.INDEX:
        result.base = tables[0].rows
    for (one, whole), (other, part) in permutations(items[:MAX_COMPARED], 2):
        if one.site and other.site and not one.site.can_meet(other.site):
            continue
        if whole in tables and part in tables and _are_copies(whole, part):
            return _with_copies(m, name, result, whole, part)
    return result


def _are_copies(whole: Data, part: Data) -> bool:
    if part.shape is not Shape.INDEX:
        mine, theirs = whole.columns.named_inputs, part.columns.named_inputs
        if whole.columns.names != part.columns.names or (mine - theirs and theirs - mine):
            return False  # other columns, if under the same names, make other samples
    one, other = whole.rows.known_step, part.rows.known_step
    if one and other and one.op is other.op is Op.SLICE and one.order != other.order:
        return False  # the two ends of a sorted table
    return overlap.contains(whole.rows, part.rows)


def _with_copies(m: Machine, name: str, result: Data, whole: Data, part: Data) -> Data:
    """One cause is one step: if the copies were drawn or made elsewhere, that is the step."""
    for node in latest_first(part.rows.ancestry - whole.rows.ancestry):
        if isinstance(node.cause, Step):
            node.cause.duplicates = True
            if node.cause.op in (Op.DRAW, Op.COPY, Op.OVERSAMPLE):
                return result
    result.name = whole.name if part.shape is Shape.ROW else part.name
    alters = whole.columns.known != part.columns.known or whole.influences != part.influences
    return copied(m, name, result, alters)


def append(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    other = call.named(entry).get("other", NONE)
    others = other.values if isinstance(other, Seq) else [other]
    if data.shape is Shape.INDEX and entry.name == "union":  # of sets, so nothing is there twice
        return stacked(m, [data, *(d for d in all_data(m, others) if d.shape is Shape.INDEX)])
    return stack_values(m, entry.name, Seq.of(data, *others), by_rows=True)
