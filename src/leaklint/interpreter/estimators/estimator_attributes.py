"""Attributes of library objects. Each handler returns None where the object has no such thing."""

from leaklint.catalog.entry import Entry
from leaklint.graph.influences import in_order
from leaklint.graph.rows import Kind, Learning
from leaklint.interpreter.rows import splitting
from leaklint.interpreter.state.data import summary_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Estimator,
    Scalar,
    Value,
)


def importances(m: Machine, entry: Entry, estimator: Estimator) -> Value | None:
    rankings = [
        Learning(
            fit.site,
            estimator.name,
            fit.rows,
            fit.subject,
            fit.columns.names,
            estimator.record,
            by_hand=not estimator.has("learns"),
            supervised=bool(fit.labels),
            against=fit.labels,
            relevance=True,
        )
        for fit in estimator.fits
        if fit.labels or (entry.has("learns") and estimator.has("learns"))
    ]
    return summary_of(m, *rankings) if rankings else Scalar()


def fitted_statistic(m: Machine, entry: Entry, estimator: Estimator) -> Value | None:
    return summary_of(m, *in_order(estimator.learned, Learning))


def fitted_output(m: Machine, entry: Entry, estimator: Estimator) -> Value | None:
    if estimator.picked is None:
        return None
    output = estimator.picked.derived()
    output.influences = estimator.learned
    return output


def sample_indices(m: Machine, entry: Entry, estimator: Estimator) -> Value | None:
    return estimator.picked and estimator.picked.derived()


def best(m: Machine, entry: Entry, estimator: Estimator) -> Value | None:
    return (estimator.best or Scalar()) if estimator.entry.role == "search" else estimator


def out_of_bag(m: Machine, entry: Entry, estimator: Estimator) -> Value | None:
    """Each tree is scored on the rows that its draw left out."""
    X = estimator.picked
    if X is None or not estimator.fits:
        return None
    division = splitting.new_division(m, Kind.FOLDS, entry.name, X, shuffles=True)
    division.internal, division.read, division.labels = True, {0, 1}, estimator.fits[-1].labels
    m.graph.divide(division)
    splitting.part(m, X, division, 1)
    return summary_of(m)
