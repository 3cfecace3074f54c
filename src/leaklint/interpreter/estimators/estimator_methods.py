"""Calling a method of a library object."""

from leaklint.catalog import imbalanced, neural, scikit_learn
from leaklint.graph.events import Prediction
from leaklint.graph.influences import in_order
from leaklint.graph.rows import Learning, Op
from leaklint.interpreter.estimators import pipelines, scoring
from leaklint.interpreter.estimators.estimators import attribute
from leaklint.interpreter.estimators.fitting import features, fit_model, own_metric, through_steps
from leaklint.interpreter.rows import sampling, splitting
from leaklint.interpreter.state.data import all_data, as_table, influences_of
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    NONE,
    Data,
    Estimator,
    Function,
    Library,
    Scalar,
    Seq,
    Shape,
    Value,
)

_RETURNS_SELF = frozenset(["to", "cuda", "cpu", "float", "double", "half", "eval", "train"])


MAX_NESTING = 6


def method(m: Machine, estimator: Estimator, name: str, call: Call) -> Value | None:
    """Call a method, or return None if it is not one that we know."""
    role = estimator.entry.role
    if m.nesting > MAX_NESTING or not m.spend():
        return None
    m.nesting += 1
    try:
        if role == "splitter":
            return splitting.make_folds(m, estimator, call) if name == "split" else Scalar()
        if name in scikit_learn.RESAMPLE_METHODS or (
            role == "sampler" and name in imbalanced.SAMPLE_METHODS
        ):
            return _resample(m, estimator, call)
        return _use(m, estimator, name, call)
    finally:
        m.nesting -= 1


def _use(m: Machine, estimator: Estimator, name: str, call: Call) -> Value | None:
    if name in scikit_learn.FIT_METHODS:
        if call.args or call.kwargs:
            fit_model(m, estimator, call, keeps_weights=name in ("partial_fit", "train_on_batch"))
        return estimator
    if name in ("fit_transform", "fit_predict"):
        fit_model(m, estimator, call)
        name = name.removeprefix("fit_")
    if name == "transform":
        return _transform(m, estimator, features(m, call))
    if name in scikit_learn.PREDICT_METHODS:
        return _predict(m, estimator, features(m, call))
    if name in scikit_learn.SCORE_METHODS:
        data = features(m, call)
        predicted = data if influences_of(data, Prediction) else _predict(m, estimator, data)
        return scoring.score(m, own_metric(estimator, name), [predicted])
    if name in scikit_learn.RELEVANCE_ATTRIBUTES:
        return attribute(m, estimator, name)
    if name == "inverse_transform":
        restored = features(m, call).derived()
        undone = {influence for influence, _ in estimator.learned}
        restored.influences = frozenset(
            pair for pair in restored.influences if pair[0] not in undone
        )
        return restored
    return _configure(m, estimator, name, call)


def _configure(m: Machine, estimator: Estimator, name: str, call: Call) -> Value | None:
    if name in ("set_params", "compile", "parameters") or name in neural.RESET_METHODS:
        m.heap.touch(estimator)
        if name in neural.RESET_METHODS:
            estimator.fits = ()
        elif name != "set_params":
            estimator.stateful = True
        elif estimator.entry.role == "pipeline":
            pipelines.set_steps(m, estimator, call.kwargs)
        estimator.configure(call.kwargs)
        return estimator
    if name.startswith(("set", "get_booster")) or (
        name in _RETURNS_SELF and not any(data.rows.loaded for data in all_data(m, call.args))
    ):
        return estimator
    return None


def _resample(m: Machine, sampler: Estimator, call: Call) -> Value:
    if sampler.entry.role == "pipeline":
        X, y = through_steps(m, pipelines.steps(sampler), call, resample=True)
        return Seq.of(X, y or m.unknown())
    if sampler.has("wraps"):
        function = sampler.arguments.get("func", NONE)
        return Seq.of(*call.args) if function is NONE else m.call(function, Call(call.args))
    if sampler.entry.role != "sampler":
        # Only samplers have this method. Which kind this one is, its name alone can tell.
        removes = "under" in sampler.name.lower()
        name = sampler.name or "fit_resample"
        return sampling.run_sampler(m, Op.UNDERSAMPLE if removes else Op.OVERSAMPLE, name, call)
    op = Op.OVERSAMPLE if sampler.has("adds") else Op.UNDERSAMPLE
    return sampling.run_sampler(m, op, sampler.name, call, sampler)


def _transform(m: Machine, estimator: Estimator, data: Data) -> Data:
    function = estimator.arguments.get("func")
    if estimator.name == "FunctionTransformer" and isinstance(function, Function | Library):
        return as_table(m, m.call(function, Call([data]))).derived()
    if any(part.has("predicts") for part in pipelines.parts_of(estimator)):
        return scoring.predict(m, estimator, data)  # Spark's models predict by `transform`
    if estimator.has("removes"):
        step = m.step(Op.TRIM, estimator.name, data)
        step.learned = tuple(in_order(estimator.learned, Learning))
        return m.after(step, data)
    result = data.derived(shape=Shape.TABLE if data.shape is Shape.COLUMN else None)
    result.influences |= estimator.learned
    result.is_encoded |= estimator.name != "LabelEncoder"
    if estimator.name == "SelectFromModel" and not estimator.fits:
        ranking = attribute(
            m, next(pipelines.parts_of(estimator.arguments.get("estimator")), estimator), "coef_"
        )
        result.influences |= {(learning, None) for learning in getattr(ranking, "summary", ())}
    return result


def _predict(m: Machine, estimator: Estimator, data: Data) -> Data:
    result = scoring.predict(m, estimator, data)
    if estimator.entry.role == "transformer":
        m.graph.fits += [fit for fit in estimator.fits if fit.labels]
        if not estimator.has("supervised"):
            result.influences |= estimator.learned  # clusters and outlier flags serve as features
    return result
