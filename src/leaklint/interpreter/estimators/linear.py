"""Learners that are written out in linear algebra."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import Columns
from leaklint.graph.events import Weights
from leaklint.interpreter.estimators import estimators, guessing, scoring
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, combined, influences_of, learn, summary_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import Data, Scalar, Value


def product(m: Machine, left: Data, right: Data) -> Data:
    """`X.T @ errors` makes weights of features and labels, and `X @ weights` may predict."""
    if left.is_rows and right.is_rows and left.is_transposed and not _weights(left):
        if labels := right.columns.names - left.columns.names:
            return _trained(m, left, Columns.only_named(labels))
    for X, other in ((left, right), (right, left)):
        if X.is_rows and other.model and other.model.stateful:
            return scoring.predict(m, other.model, X)
        if X.is_rows and (weights := _weights(other)):
            return guessing.guessed(m, m.estimators[weights[-1].fit.model], X, X, "predict")
    return combined(m, [left, right]) or left


def parameter(m: Machine) -> Data:
    """Weights that a framework trains, so that a product with them is a network's output."""
    weights = m.unknown()
    guessing.as_model(m, weights)
    return weights


def _weights(data: Data) -> list[Weights]:
    return [] if data.is_rows else influences_of(data, Weights)


def _trained(m: Machine, X: Data, labels: Columns) -> Data:
    model = estimators.unknown_model(m, "a linear model")
    m.estimators[model.record] = model
    weights = Weights(m.site(), guessing.fit(m, model, X, labels))
    ranking = learn(m, "a linear model", X)  # they may also serve to pick columns
    ranking.supervised = ranking.relevance = True
    return summary_of(m, ranking, influences=frozenset({(weights, None)}))


def product_function(m: Machine, entry: Entry, call: Call) -> Value:
    parts = all_data(m, call.args[:2])
    return product(m, *parts) if len(parts) == 2 else combined(m, parts) or Scalar()


def product_method(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    return product_function(m, entry, Call([data, *call.values]))


def solve(m: Machine, entry: Entry, call: Call) -> Value:
    """`np.linalg.lstsq(X, y)`, and `np.linalg.solve(X.T @ X, X.T @ y)`."""
    parts = all_data(m, call.args[:2])
    if len(parts) == 2 and all(part.is_rows for part in parts):
        return _trained(m, parts[0], parts[1].columns)
    return parts[-1].derived() if parts else m.unknown()
