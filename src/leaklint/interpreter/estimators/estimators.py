"""Making library objects, and reading their attributes."""

from leaklint.catalog import neural, scikit_learn
from leaklint.catalog.entry import Entry
from leaklint.graph.influences import in_order
from leaklint.graph.rows import Learning
from leaklint.interpreter.estimators import pipelines
from leaklint.interpreter.state.data import summary_of
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    Estimator,
    Method,
    Scalar,
    Seq,
    Value,
    constant,
)


def construct(m: Machine, entry: Entry, call: Call) -> Estimator:
    estimator = Estimator(entry, m.site(), call.named(entry), call.open)
    if entry.role == "pipeline":
        steps = Seq.of(*call.args) if entry.has("variadic") else estimator.arguments.get("steps")
        estimator.steps = steps
        if isinstance(steps, Seq):
            steps.owner = estimator
        m.graph.pipelines.append(estimator.record)
        pipelines.note_steps(m, estimator)
    elif entry.role == "search":
        pipelines.note_grid(m, estimator)
    estimator.stateful |= constant(call.kwargs.get("warm_start")) is True
    return estimator


def unknown_model(m: Machine, name: str, call: Call | None = None) -> Estimator:
    return construct(m, Entry(name, "model"), call or Call([]))


def is_method(name: str) -> bool:
    """Whether calling this on an unknown value shows that value to be an estimator."""
    return name in _METHODS


def attribute(m: Machine, estimator: Estimator, name: str) -> Value:
    if name in scikit_learn.RELEVANCE_ATTRIBUTES:
        rankings = [
            Learning(
                fit.site,
                estimator.name,
                fit.rows,
                fit.subject,
                fit.columns,
                estimator.record,
                supervised=bool(fit.labels),
                relevance=True,
            )
            for fit in estimator.fits
            if fit.labels or (name == "get_support" and estimator.has("learns"))
        ]
        return summary_of(m, *rankings) if rankings else Scalar()
    learned = in_order(estimator.learned, Learning)
    if name in scikit_learn.STATISTIC_ATTRIBUTES:
        return summary_of(m, *learned)
    if name == "sample_indices_" and estimator.picked:
        return estimator.picked.derived()
    if name in ("labels_", "negative_outlier_factor_", "embedding_") and estimator.picked:
        output = estimator.picked.derived()
        output.influences = estimator.learned
        return output
    if name == "steps" and estimator.steps:
        return estimator.steps
    if name in ("best_estimator_", "estimator_") and estimator.entry.role == "search":
        return estimator.best or Scalar()
    if name in ("booster_", "estimator_", "named_steps", "model", "bestModel"):
        return estimator
    if is_method(name) or name == "split":
        return Method(estimator, name)
    return estimator.arguments.get(name) or Scalar(m.token(estimator.token, name))


def step_of(pipeline: Estimator, key: Value) -> Value:
    """`pipeline["name"]`."""
    named = (step.value for step in pipelines.steps(pipeline) if step.name == constant(key))
    return next(named, pipeline)


_METHODS = (
    scikit_learn.FIT_METHODS
    | scikit_learn.PREDICT_METHODS
    | scikit_learn.SCORE_METHODS
    | scikit_learn.RESAMPLE_METHODS
    | {"fit_transform", "fit_predict", "compile", "parameters", "inverse_transform"}
    | neural.RESET_METHODS - {"apply"}
)
