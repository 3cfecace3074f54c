"""Statistics computed by hand, and functions that rescale data by its own statistics."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import PREDICTIONS, Names
from leaklint.graph.events import Prediction, Score
from leaklint.graph.rows import Learning
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    primary,
    summary_of,
    without_learning,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
    is_given,
)
from leaklint.interpreter.tables import attributes


def learn(m: Machine, name: str, data: Data, columns: Names | None = None) -> Learning:
    """A statistic of the data. Inside a user's `fit`, it is what that transformer learns."""
    learning = Learning(
        m.site(), name, data.rows, data.name, columns or data.columns.names, by_hand=True
    )
    if m.frame.fitting:
        learning.computed, learning.by_hand = learning.site, False
        learning.site, learning.name = m.frame.fitting
    return learning


def is_across_rows(axis: Value | None) -> bool:
    """Whether a reduction along this axis mixes rows. An unknown axis is no evidence of that."""
    if isinstance(axis, Seq):
        return any(constant(part) == 0 for part in axis.values)
    return constant(axis) in (None, 0, "index", "rows")


def reduce(
    m: Machine,
    name: str,
    data: Data,
    axis: Value | None = None,
    *,
    extreme: bool = False,
    relevance: bool = False,
    columns: Names | None = None,
) -> Data:
    if data.shape in (Shape.ROW, Shape.SUMMARY):
        return data.derived()
    if not is_across_rows(axis):
        column = data.derived(shape=Shape.COLUMN)
        column.columns = data.columns.as_one()
        return column
    influences = without_learning(data.influences)
    of_output = data.shape is Shape.COLUMN or PREDICTIONS in data.columns.names
    if data.shape is Shape.INDEX or (
        of_output and (any(isinstance(each, Prediction | Score) for each, _ in data.influences))
    ):
        return summary_of(m, influences=influences)
    statistic = learn(m, name, data, columns)
    statistic.extreme, statistic.relevance = extreme, relevance
    return summary_of(m, statistic, *data.summary)


def statistic(m: Machine, entry: Entry, call: Call) -> Value:
    """A library function such as `np.mean` or `chi2`."""
    named = call.named(entry)
    if entry.has("relevance"):
        parts = all_data(m, [named.get("X"), named.get("y")] if "X" in named else call.args[:2])
        if not parts:
            return Scalar()
        columns = parts[0].columns.names | parts[-1].columns.names
        ranking = reduce(m, entry.name, primary(parts), relevance=True, columns=columns)
        for learning in ranking.summary:
            learning.supervised |= entry.has("supervised")
        return ranking
    data = as_data(m, named.get("X") or call.get(0))
    if data is None:
        return Scalar()
    if data.shape is Shape.INDEX and entry.has("counts"):
        return data.derived()  # counting how often each row was flagged still picks those rows
    return reduce(m, entry.name, data, named.get("axis"), extreme=entry.has("extreme"))


def statistic_method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    is_table = not data.rows.parents and data.shape is Shape.TABLE
    if entry.has("counts") and is_table and not call.args:
        return attributes.length(m, data)  # Spark's `count()`
    named = call.named(entry)
    other = as_data(m, named.get("other"))
    names = other.columns.names if other else None
    if names and entry.has("both"):
        names |= data.columns.names
    return reduce(
        m,
        entry.name,
        data,
        named.get("axis"),
        extreme=entry.has("extreme"),
        relevance=entry.has("relevance"),
        columns=names,
    )


def rescale(m: Machine, entry: Entry, call: Call) -> Value:
    """A function such as `scale`, `zscore` or `qcut`."""
    named = call.named(entry)
    data = as_data(m, named.get("X"))
    if data is None:
        return m.unknown()
    result = data.derived()
    axis = named.get("axis", Const(1) if entry.has("one_row") else None)
    is_fixed = is_given(named.get("fixed")) or not isinstance(constant(named.get("bins"), 0), int)
    if data.shape in (Shape.TABLE, Shape.COLUMN) and is_across_rows(axis) and not is_fixed:
        learning = learn(m, entry.name, data)
        learning.onto = data.columns.names
        result.influences |= {(learning, None)}
    return result
