"""Calls that draw, copy, stack or de-duplicate rows."""

from collections.abc import Sequence
from itertools import permutations

from leaklint.catalog.entry import Entry
from leaklint.graph import overlap
from leaklint.graph.events import Augmentation
from leaklint.graph.identity import Token
from leaklint.graph.rows import Op, Step, latest_first
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import selection
from leaklint.interpreter.state.data import all_data, as_data, as_table, combined, stacked
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Dict,
    Estimator,
    Mask,
    Scalar,
    Seq,
    Shape,
    Slice,
    Stream,
    Value,
    constant,
    is_given,
)

MAX_COMPARED = 8


def run_sampler(m: Machine, op: Op, name: str, call: Call, sampler: Estimator | None = None) -> Seq:
    X, y = as_table(m, call.get(0, "X")), as_table(m, call.get(1, "y"))
    step = m.step(op, name, X)
    step.sampler, step.columns = sampler.record if sampler else None, y.columns
    if sampler and m.sampler_site:
        step.site = m.sampler_site
    X_new, y_new = m.after(step, X), m.after(step, y)
    picked = selection.positions(X_new, X.rows)
    if sampler:
        m.heap.touch(sampler)
        sampler.picked = picked
        if constant(sampler.arguments.get("return_indices")) is True:
            return Seq.of(X_new, y_new, picked)
    return Seq.of(X_new, y_new)


def draw(
    m: Machine,
    name: str,
    parts: Sequence[Data],
    size: Value | None,
    replace: Value | bool,
    fraction: Value | None = None,
) -> list[Data]:
    """Draw the same random rows from each of the parts."""
    first = parts[0]
    replaces = replace if isinstance(replace, bool) else constant(replace) in (True, 1)
    step = m.step(Op.DRAW, name, first)
    step.replace = replaces
    if is_given(fraction) and fraction:
        step.fraction = getattr(fraction, "value", fraction.key)
    elif not is_given(size):
        step.fraction = 1
    elif isinstance(size, Scalar) and size.length_of:
        step.size_of = size.length_of
        if size.length_of is first.rows:
            step.fraction = size.share or "a share"
    if first.shape in (Shape.ROW, Shape.SUMMARY) or (step.fraction == 1 and not replaces):
        return [part.derived() for part in parts]
    return [m.after(step, part, Fact(step)) for part in parts]


def sample_method(m: Machine, data: Data, call: Call) -> Data:
    """`sample` of pandas, polars and Spark."""
    if constant(call.kwargs.get("axis")) in (1, "columns"):
        return data.derived()
    size, fraction = call.get(0, "n"), call.get(1, "frac", "fraction")
    replace = call.get(2, "replace", "with_replacement", "withReplacement") or False
    if isinstance(constant(size), bool):
        size, replace = None, size or False
    elif isinstance(constant(size), float):
        size, fraction = None, size
    if not is_given(size) and not is_given(fraction):
        return data.derived(shape=Shape.ROW)
    return draw(m, "sample", [data], size, replace, fraction)[0]


def resample(m: Machine, entry: Entry, call: Call) -> Value:
    """scikit-learn's `resample` and `shuffle`, and the in-place shuffles."""
    parts = [as_data(m, value) or m.unknown() for value in call.args]
    if not parts:
        return m.unknown()
    replace = call.kwargs.get("replace", entry.role == "resample")
    drawn = draw(m, entry.name, parts, call.kwargs.get("n_samples"), replace)
    return drawn[0] if len(drawn) == 1 else Seq.of(*drawn)


def index_range(m: Machine, entry: Entry | None, call: Call) -> Value:
    """`range`, `np.arange` and `permutation`: positions, of the rows that their bound counts."""
    if not call.args:
        return m.unknown()
    data = as_data(m, call.args[0]) if isinstance(call.args[0], Data | Seq) else None
    if entry and entry.name == "permutation" and data and (data.rows.loaded or data.rows.parents):
        return data.derived()
    lower, upper = (None, call.args[0]) if len(call.args) == 1 else call.args[:2]
    counted = upper.length_of if isinstance(upper, Scalar) else None
    index = selection.positions(m.unknown(key=("range", upper.key)))
    if counted:
        index.rows = counted
    else:
        index.rows.is_made_up = True
    index.base = index.rows
    is_whole = not counted or getattr(upper, "share", None) == 1
    if len(call.args) > 2 or (isinstance(lower, Const) and lower.value != 0):
        return index
    return selection.sliced(m, index, Slice(lower, None if is_whole else upper, None))


def choice(m: Machine, entry: Entry, call: Call) -> Value:
    """`np.random.choice`, `randint` and `random.sample`."""
    named = call.named(entry)
    source, size = named.get("a") or named.get("low"), named.get("size")
    if isinstance(source, Scalar) and source.length_of:
        source = index_range(m, None, Call([source]))
    data = as_data(m, source)
    if data is None or (entry.name in ("randint", "integers") and data.shape is not Shape.INDEX):
        return combined(m, [part for part in all_data(m, call.args) if part.summary]) or Scalar()
    if not is_given(size):
        return element_of(data)
    return draw(m, entry.name, [data], size, named.get("replace", entry.has("replace")))[0]


def element_of(data: Data) -> Value:
    if data.shape is Shape.INDEX:
        position = Scalar()
        position.counts, position.picks = True, data
        return position
    element = data.derived(shape=None if data.shape is Shape.SUMMARY else Shape.ROW)
    element.identity, element.base, element.mask = Token(), None, data.mask
    return element


def random_mask(m: Machine, entry: Entry, call: Call) -> Value:
    """Uniform noise, which picks rows at random once it is compared with a share."""
    if summaries := [part for part in all_data(m, call.args) if part.summary]:
        return combined(m, summaries) or Scalar()
    noise = m.unknown()
    noise.mask = Mask(Fact(noise.token), Op.DRAW)
    return noise


def repeat(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    data = as_data(m, named.get("X"))
    if data is None:
        return m.unknown()
    repeats = named.get("reps")
    if isinstance(repeats, Seq):
        repeats_rows = bool(repeats.items) and constant(repeats.values[0]) != 1
    else:
        is_flat = data.shape in (Shape.INDEX, Shape.COLUMN) and "axis" not in named
        repeats_rows = is_flat or constant(named.get("axis")) == 0
    return copied(m, entry.name, data) if repeats_rows else data.derived()


def copied(m: Machine, name: str, data: Data) -> Data:
    if data.shape in (Shape.ROW, Shape.SUMMARY):
        return data.derived()
    step = m.step(Op.COPY, name, data)
    step.columns = data.columns
    return m.after(step, data)


def augment(m: Machine, entry: Entry, call: Call) -> Value:
    result = as_table(m, call.get(0)).derived()
    result.influences |= {(Augmentation(m.site(), entry.name), None)}
    return result


def dedupe(m: Machine, name: str, data: Data) -> Data:
    if data.is_transposed:
        return data.derived()  # it drops columns
    if data.shape is Shape.TABLE:
        return m.after(m.step(Op.DEDUPE, name, data), data)
    return distinct(m, data)


def distinct(m: Machine, data: Data) -> Data:
    """The distinct values of a column, such as IDs. They are rows of their own."""
    if data.shape in (Shape.ROW, Shape.SUMMARY, Shape.INDEX):
        return data.derived()
    values = m.unknown(key=("distinct", data.rows, data.columns), name=data.name)
    values.shape, values.columns = Shape.COLUMN, data.columns
    values.rows.is_made_up = True
    return values


def unique(m: Machine, entry: Entry, call: Call) -> Value:
    data = as_data(m, call.get(0, "ar"))
    if data is None:
        return Scalar()
    by_row = constant(call.kwargs.get("axis")) == 0 and data.shape is Shape.TABLE
    kept = dedupe(m, "unique", data) if by_row else distinct(m, data)
    extras = [
        selection.positions(kept, data.rows) if name == "return_index" and by_row else m.unknown()
        for name in ("return_index", "return_inverse", "return_counts")
        if constant(call.kwargs.get(name)) is True
    ]
    return Seq.of(kept, *extras) if extras else kept


def stack(m: Machine, entry: Entry, call: Call) -> Value:
    """`concat`, `vstack`, `hstack` and their kin."""
    named = call.named(entry)
    arrays = Seq.of(*call.args[:2]) if entry.has("variadic") else named.get("arrays")
    axis = call.get(2, "axis") if entry.has("variadic") else named.get("axis")
    by_rows = constant(axis, entry.has("columns")) in (0, "index", "rows")
    if "horizontal" in str(constant(named.get("how"))):
        by_rows = False
    is_flat = axis is None and entry.name in ("hstack", "append")
    return m.each(
        arrays or NONE, lambda option: stack_values(m, entry.name, option, by_rows, is_flat)
    )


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
    if not tables:
        return as_data(m, arrays) or m.unknown()
    if not by_rows and not (is_flat and all(part.shape is Shape.INDEX for part in parts)):
        return (combined(m, parts) or tables[0]).derived(shape=Shape.TABLE)
    known = [part for part in tables if part.rows.loaded or part.rows.parents]
    result = stacked(m, known or tables)  # an unknown part is most often an empty table to add to
    m.graph.activity += 1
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
    same_kind = whole.columns == part.columns or part.shape is Shape.INDEX
    return same_kind and overlap.contains(whole.rows, part.rows)


def _with_copies(m: Machine, name: str, result: Data, whole: Data, part: Data) -> Data:
    """One cause is one step: if the copies were drawn or made elsewhere, that is the step."""
    for node in latest_first(part.rows.ancestry - whole.rows.ancestry):
        if isinstance(node.cause, Step):
            node.cause.duplicates = True
            if node.cause.op in (Op.DRAW, Op.COPY, Op.OVERSAMPLE):
                return result
    result.name = whole.name if part.shape is Shape.ROW else part.name
    return copied(m, name, result)
