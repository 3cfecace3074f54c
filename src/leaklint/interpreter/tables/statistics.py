"""Statistics computed by hand, and functions that rescale data by its own statistics."""

import libcst as cst

from leaklint.catalog.entry import Entry, words
from leaklint.graph.columns import PREDICTIONS, Names
from leaklint.graph.events import Guess, Prediction, Score
from leaklint.graph.influences import in_order
from leaklint.graph.roles import name_words
from leaklint.graph.rows import Learning
from leaklint.interpreter.estimators import choosing, scoring
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    influences_of,
    learn,
    primary,
    summary_of,
    without_learning,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    TRUE,
    Const,
    Data,
    Estimator,
    Instance,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
    is_given,
)
from leaklint.interpreter.tables import attributes

_DATES = words("date datetime timestamp ds dt time")


def note_groups(result: Data, source: Data, by: Names) -> None:
    """The statistics that the result has and its source lacks were computed within groups."""
    new = in_order(result.influences - source.influences, Learning)
    for statistic in (*new, *result.summary):
        if statistic not in source.summary:
            statistic.by = by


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
    if extreme and (best := choosing.best_of(m, data, name)):
        return best
    if data.shape is Shape.SUMMARY:
        return data.derived()
    if data.shape is Shape.ROW:
        is_total = influences_of(data, Score) and is_across_rows(axis)  # of a batch's hits
        return (
            summary_of(m, influences=without_learning(data.influences))
            if is_total
            else data.derived()
        )
    if not is_across_rows(axis):
        column = data.derived(shape=Shape.COLUMN)
        column.columns = data.columns.as_one()
        return column
    influences = without_learning(data.influences)
    of_output = data.shape is Shape.COLUMN or PREDICTIONS in data.columns.names
    of_output |= any(type(each) is Guess for each, _ in data.influences)
    if data.shape is Shape.INDEX or (
        of_output and (any(isinstance(each, Prediction | Score) for each, _ in data.influences))
    ):
        return summary_of(m, influences=influences)
    if name == "min" and columns is None and _is_date(m, data):
        return summary_of(m)  # an origin from which to count
    statistic = learn(m, name, data, columns)
    statistic.extreme = extreme
    statistic.relevance = statistic.compares = relevance
    return summary_of(m, statistic, *data.summary)


def _is_date(m: Machine, data: Data) -> bool:
    names = [name for name in data.columns.names if isinstance(name, str)]
    return len(names) == 1 and (
        ("date", names[0]) in m.process.settings or not _DATES.isdisjoint(name_words(names[0]))
    )


def dates(m: Machine, entry: Entry, call: Call) -> Value:
    """`pd.to_datetime`."""
    data = as_data(m, call.get(0, "arg")) or m.unknown()
    for name in data.columns.names:
        m.heap.bind(m.process.settings, ("date", name), TRUE)
    return data.derived()


def association(m: Machine, name: str, parts: list[Data]) -> Data:
    """A measure of how two columns, or two samples, go together."""
    pair = parts[0].columns.names | parts[-1].columns.names
    main = primary(parts)
    ranking = reduce(m, name, main, relevance=True, columns=pair)
    if len(parts) > 1 and main.shape is not Shape.SUMMARY:
        note_groups(ranking, main, pair)
        for statistic in ranking.summary[:1]:  # two samples of one column are no pair of columns
            statistic.compares = parts[0].rows is parts[-1].rows
    return ranking


def statistic(m: Machine, entry: Entry, call: Call) -> Value:
    """A library function such as `np.mean` or `chi2`."""
    named = call.named(entry)
    if entry.has("relevance"):
        parts = all_data(m, [named.get("X"), named.get("y")] if "X" in named else call.args[:2])
        if not parts:
            return Scalar()
        ranking = association(m, entry.name, parts)
        for learning in ranking.summary:
            if isinstance(by := constant(named.get("y")), str):
                learning.by = frozenset({by})
            learning.supervised |= entry.has("supervised")
            if isinstance(named.get("y"), Seq) and len(parts) == 1:  # flags such as `[0] * n`
                learning.against = m.unknown().columns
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
    result = reduce(
        m,
        entry.name,
        data,
        Const(1) if _is_of_transpose(m) and "axis" not in named else named.get("axis"),
        extreme=entry.has("extreme"),
        relevance=entry.has("relevance"),
        columns=names,
    )
    if names and data.shape is not Shape.SUMMARY:
        note_groups(result, data, names)
    return result


def _is_of_transpose(m: Machine) -> bool:
    """`table.T.mean()`. A table that was turned earlier may have been turned the right way up."""
    match m.frame.node:
        case cst.Call(func=cst.Attribute(value=cst.Attribute(attr=cst.Name("T")))):
            return True
    return False


def rescale_method(m: Machine, entry: Entry, data: Data, call: Call) -> Data:
    return rescale(m, entry, Call(call.args, call.kwargs | {"X": data}))


def rescale(m: Machine, entry: Entry, call: Call) -> Data:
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
        learning.supervised = learning.relevance = entry.has("supervised")
        if entry.has("mixes") and (covariates := as_data(m, named.get("y"))):
            learning.mixes, learning.read = True, covariates.columns
        result.influences |= {(learning, None)}
    return result


def metric(m: Machine, entry: Entry, call: Call) -> Value:
    """A score of predictions, or else a measure of how one column goes with the label."""
    values, first = call.values, call.get(0, "estimator")
    if entry.has("predicts") and isinstance(first, Estimator | Instance):
        values = [m.call_method(first, "predict", Call([call.get(1, "X") or NONE]))]
    parts = all_data(m, values)[:2]
    is_scored = any(map(scoring.is_predicted, parts))
    result = (
        scoring.score(m, entry, values) if is_scored or not entry.has("counts") else summary_of(m)
    )
    if len(parts) == 2 and not result.influences and all(part.is_rows for part in parts):
        result.summary = association(m, entry.name, parts).summary  # `roc_auc_score(y, X[name])`
        for statistic in result.summary:
            statistic.relevance = statistic.compares = False
    return result
