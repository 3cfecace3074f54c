"""Calls that draw, copy or de-duplicate rows."""

from collections.abc import Sequence

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import NO_NAMES, Columns, Names
from leaklint.graph.events import Augmentation
from leaklint.graph.identity import Token
from leaklint.graph.rows import Op
from leaklint.graph.site import Fact
from leaklint.interpreter.rows import ordering, selection
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, as_table, combined
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    FALSE,
    NONE,
    Const,
    Data,
    Estimator,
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


def run_sampler(m: Machine, op: Op, name: str, call: Call, sampler: Estimator | None = None) -> Seq:
    X, y = as_table(m, call.get(0, "X")), as_table(m, call.get(1, "y"))
    step = m.step(op, name, X)
    step.sampler, step.columns = sampler.record if sampler else None, y.columns
    if sampler and m.frame.sampler_site:
        step.site = m.frame.sampler_site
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
    weights: Value | None = None,
) -> list[Data]:
    """Draw the same random rows from each of the parts. A plain `replace` is a default."""
    first = parts[0]
    replaces = replace if isinstance(replace, bool) else constant(replace) in (True, 1)
    step = m.step(Op.DRAW, name, first)
    step.replace = replaces
    step.is_incidental = replace is True and _is_small(size, first) and not is_given(weights)
    if not replaces and (by := _weighted_by(m, first, weights)):
        step.by_value, step.columns = True, Columns.only_named(by)
    if is_given(fraction) and fraction:
        step.fraction = getattr(fraction, "value", fraction.key)
    elif not is_given(size):
        step.fraction = 1
    elif isinstance(size, Scalar) and size.length_of:
        step.size_of = size.length_of
        if size.length_of is first.rows:
            step.fraction = size.share or "a share"
    if first.shape in (Shape.ROW, Shape.SUMMARY):
        return [part.derived() for part in parts]
    keeps_all = step.fraction == 1 and not replaces
    return [
        ordering.shuffled(m, part if keeps_all else m.after(step, part, Fact(step)))
        for part in parts
    ]


def _is_small(size: Value | None, data: Data) -> bool:
    """Whether it is a constant that is not known to exceed the number of rows."""
    match constant(size), data.identity and data.identity.parts:
        case int(drawn), ("range", _, ("const", int(count))):
            return drawn < count
    return isinstance(size, Const)


def _weighted_by(m: Machine, data: Data, weights: Value | None) -> Names:
    """The columns on which a row's chance to be drawn depends."""
    name = constant(weights)
    given = m.item(data, weights) if weights and isinstance(name, str) else as_data(m, weights)
    return given.columns.names | given.columns.named_inputs if isinstance(given, Data) else NO_NAMES


def sample(m: Machine, entry: Entry, data: Data, call: Call) -> Data:
    """`sample` of pandas, polars and Spark."""
    named = call.named(entry)
    size, fraction, replace = named.get("n"), named.get("frac"), named.get("replace", FALSE)
    if isinstance(call.get(0), Data) and isinstance(call.get(1), Data) and not data.rows.loaded:
        return m.through_unknown(as_table(m, size), entry.name)  # `sampler.sample(X, y)`
    if constant(named.get("axis")) in (1, "columns"):
        return data.derived()
    if isinstance(constant(size), bool):  # Spark's `sample(True, 0.5)`
        size, replace = None, named["n"]
    elif isinstance(constant(size), float):
        size, fraction = None, size
    if not is_given(size) and not is_given(fraction):
        return data.derived(shape=Shape.ROW)
    return draw(m, entry.name, [data], size, replace, fraction, named.get("weights"))[0]


def resample(m: Machine, entry: Entry, call: Call) -> Value:
    """scikit-learn's `resample` and `shuffle`, and the in-place shuffles."""
    parts = [as_data(m, value) or m.unknown() for value in call.args]
    if not parts:
        return m.unknown()
    replace = call.kwargs.get("replace", entry.role == "resample")
    drawn = draw(m, entry.name, parts, call.kwargs.get("n_samples"), replace)
    if entry.has("in_place") and isinstance(given := call.args[0], Data | Seq):
        m.heap.touch(given)
        given.order = drawn[0].order
    return drawn[0] if len(drawn) == 1 else Seq.of(*drawn)


def sampler_function(m: Machine, entry: Entry, call: Call) -> Value:
    """It gives the labels too, unless they are a column of the table: `smoter(table, "price")`."""
    named, op = call.named(entry), Op.UNDERSAMPLE if entry.has("removes") else Op.OVERSAMPLE
    X, y = named.get("X", NONE), named.get("y", NONE)
    result = run_sampler(m, op, entry.name, Call([X, y]))
    return result if as_data(m, y) else result.values[0]


def positions(m: Machine, entry: Entry, call: Call) -> Value:
    """`np.arange` and `permutation`."""
    if not entry.has("random"):
        return index_range(m, call)
    data = as_data(m, call.args[0]) if isinstance(call.get(0), Data | Seq) else None
    is_rows = data and (data.rows.loaded or data.rows.parents)
    return ordering.shuffled(m, data if data and is_rows else index_range(m, call))


def index_range(m: Machine, call: Call) -> Data:
    """`range`: positions, of the rows that its bound counts."""
    if not call.args:
        return m.unknown()
    lower, upper = (None, call.args[0]) if len(call.args) == 1 else call.args[:2]
    counted = upper.length_of if isinstance(upper, Scalar) else None
    index = selection.positions(m.unknown(key=("range", upper.key)))
    if counted:
        index.rows = counted
    else:
        index.rows.is_made_up = True
    index.base = index.rows
    if not counted and len(call.args) < 3:
        index.identity = m.token("range", (lower or Const(0)).key, upper.key)
    is_whole = not counted or getattr(upper, "share", None) == 1
    if len(call.args) > 2 or (isinstance(lower, Const) and lower.value != 0):
        return index
    return selection.sliced(m, index, Slice(lower, None if is_whole else upper, None))


def choice(m: Machine, entry: Entry, call: Call) -> Value:
    """`np.random.choice`, `randint` and `random.sample`."""
    named = call.named(entry)
    source, size = named.get("a") or named.get("low"), named.get("size")
    if isinstance(source, Scalar) and source.length_of:
        source = index_range(m, Call([source]))
    data = as_data(m, source)
    if data is None or (entry.name in ("randint", "integers") and data.shape is not Shape.INDEX):
        return combined(m, [part for part in all_data(m, call.args) if part.summary]) or Scalar()
    if not is_given(size):
        return element_of(data)
    replace = named.get("replace", entry.has("replace"))
    return draw(m, entry.name, [data], size, replace, weights=named.get("weights"))[0]


def weighted_sampler(m: Machine, entry: Entry, call: Call) -> Value:
    """torch's `WeightedRandomSampler`: positions, drawn so that rare classes come more often."""
    rows = m.unknown()
    return selection.positions(m.after(m.step(Op.OVERSAMPLE, entry.name, rows), rows), rows.rows)


def element_of(data: Data) -> Value:
    if data.shape is Shape.INDEX:
        return counter(data)
    element = data.derived(shape=None if data.shape is Shape.SUMMARY else Shape.ROW)
    element.identity, element.base, element.mask = Token(), None, data.mask
    return element


def random_mask(m: Machine, entry: Entry, call: Call) -> Value:
    """Uniform noise, which picks rows at random once it is compared with a share."""
    if summaries := [part for part in all_data(m, call.args) if part.summary]:
        return combined(m, summaries) or Scalar()
    noise = m.unknown()
    noise.mask, noise.rows.is_noise = Mask(Fact(noise.token), Op.DRAW), True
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


def repeat_method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    named = call.named(entry)
    repeats_rows = data.shape is Shape.INDEX or constant(named.get("axis")) == 0
    is_rows = repeats_rows and len(call.args) < 3 and "repeats" in named
    return copied(m, entry.name, data) if is_rows else data.derived()


def copied(m: Machine, name: str, data: Data, alters: bool = False) -> Data:
    if data.shape in (Shape.ROW, Shape.SUMMARY):
        return data.derived()
    step = m.step(Op.COPY, name, data)
    step.columns, step.alters = data.columns, alters
    return m.after(step, data)


def augment(m: Machine, entry: Entry, call: Call) -> Value:
    return augmented(
        m, entry.name, as_table(m, call.get(0, "y", "image", "img", "src", "waveform"))
    )


def augmented(m: Machine, name: str, data: Data) -> Data:
    result = data.derived()
    result.influences |= {(Augmentation(m.site(), name), None)}
    return result


def augments(value: Value) -> bool:
    """Whether calling the object gives an altered copy. A network does if all its layers do."""
    if not isinstance(value, Estimator):
        return False
    steps = value.arguments.get("layers")
    if isinstance(steps, Seq) and steps.items:
        return (all if value.stateful else any)(map(augments, steps.values))
    if value.has("optional"):  # `ImageDataGenerator(rescale=1 / 255)` alters nothing
        return any(name.endswith(("_range", "_flip")) for name in value.arguments)
    return value.entry.role == "augmenter"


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
    values = m.unknown(key=("distinct", data.rows, data.columns.names), name=data.name)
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
