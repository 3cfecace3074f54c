"""What `fit` does, for models, transformers, pipelines and searches."""

from leaklint.catalog import boosting, scikit_learn
from leaklint.catalog.entry import Entry
from leaklint.graph.events import Fit, Prediction, Score
from leaklint.graph.influences import Influences
from leaklint.graph.rows import Kind, Learning
from leaklint.interpreter.estimators import pipelines, scoring
from leaklint.interpreter.estimators.cross_validation import run_search
from leaklint.interpreter.estimators.estimators import unknown_model
from leaklint.interpreter.rows import splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    as_table,
    influences_of,
    on_all_columns,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    UNKNOWN,
    Data,
    Dict,
    Estimator,
    Instance,
    Seq,
    Shape,
    Value,
    constant,
    is_given,
    options,
)

_FEATURES = ("X", "x", "data", "raw_documents", "generator", "dataset", "inputs")


_VALIDATION = ("validation_data", "eval_set")


def own_metric(estimator: Estimator, name: str) -> Entry:
    """The metrics that a network was compiled with."""
    metrics = estimator.arguments.get("metrics")
    names = {constant(value) for value in metrics.values} if isinstance(metrics, Seq) else set()
    return scoring.scorer(
        name, None, "accuracy" if names and names <= {"accuracy", "acc"} else None
    )


def features(m: Machine, call: Call) -> Data:
    return as_table(m, call.get(0, *_FEATURES))


def through_steps(
    m: Machine,
    steps: list[pipelines.PipelineStep],
    call: Call,
    resample: bool,
    parallel: bool = False,
) -> tuple[Data, Value | None]:
    """Fit each step on what the steps before it made."""
    X, y = features(m, call), call.get(1, "y")
    given = X
    for step in steps:
        arguments = Call([given if parallel else X, y or NONE])
        if any(isinstance(o, Estimator) and o.entry.role == "sampler" for o in options(step.value)):
            if resample:
                with m.entered() as frame:
                    frame.sampler_site = frame.sampler_site and step.site
                    result = m.call_method(step.value, "fit_resample", arguments)
                if isinstance(result, Seq) and len(result.items) > 1:
                    X, y = as_table(m, result.values[0]), result.values[1]
        elif output := as_data(m, m.call_method(step.value, "fit_transform", arguments)):
            influences = X.influences | output.influences if parallel else output.influences
            X = output.derived()
            X.influences = influences
    return X, y


def fit_model(m: Machine, estimator: Estimator, call: Call, keeps_weights: bool = False) -> None:
    X, y = features(m, call), call.get(1, "y", "Y", "labels")
    role = estimator.entry.role
    if role == "sampler":
        return
    labels = as_data(m, y)
    fit = Fit(m.site(), estimator.record, X.rows, X.name, X.columns, X.influences, X.labels)
    fit.labels = labels.columns if labels else X.labels
    parts = tuple(pipelines.parts_of(estimator))
    fit.models, fit.is_stateful = tuple(part.record for part in parts), estimator.stateful
    if any(part.has("predicts") for part in parts):
        fit.labels = X.columns.picked(frozenset({"label"}))  # Spark's models find it in the table
    fit.imbalance = _imbalance(parts, call)
    if estimator.stateful or keeps_weights:
        fit.previous = estimator.fits
    learned = _learn(m, estimator, X, labels)
    if role == "pipeline":
        learned = _fit_pipeline(m, estimator, X, call)
    elif role == "search":
        run_search(m, estimator, X, call)
    m.heap.touch(estimator)
    estimator.fits, estimator.learned, estimator.picked = (fit,), learned, X
    if role == "search":
        estimator.best = _refitted(m, estimator)
    if role != "transformer" and not (role == "pipeline" and _only_transforms(estimator)):
        m.graph.fits.append(fit)
    m.graph.activity += 1
    _validate(m, estimator, fit, X, call)


def _refitted(m: Machine, search: Estimator) -> Estimator:
    """A search's best estimator, which makes no folds when it is fitted again."""
    inner = search.arguments.get("estimator")
    best = inner.duplicate() if isinstance(inner, Estimator) else unknown_model(m, search.name)
    best.fits, best.learned = search.fits, search.learned
    return best


def _only_transforms(pipeline: Estimator) -> bool:
    last = [step.value for step in pipelines.steps(pipeline)][-1:]
    return pipeline.has("parallel") or any(
        isinstance(value, Estimator) and value.entry.role == "transformer" for value in last
    )


def _learn(m: Machine, estimator: Estimator, X: Data, y: Data | None) -> Influences:
    if X.shape is Shape.ROW or not (_learns(estimator) or estimator.has("detector")):
        return frozenset()
    site = m.frame.fitting[0] if m.frame.fitting else m.site()
    learning = Learning(
        site,
        estimator.name,
        X.rows,
        X.name,
        X.columns.names,
        estimator.record,
        onto=X.columns.names,
    )
    learning.supervised = estimator.has("supervised")
    learning.fills, learning.detector = estimator.has("fills"), estimator.has("detector")
    m.graph.learnings.append(learning)
    return frozenset({(learning, None)})


def _learns(estimator: Estimator) -> bool:
    argument, value = scikit_learn.STATELESS_WITH.get(estimator.name, ("", UNKNOWN))
    if argument in estimator.arguments and constant(estimator.arguments[argument]) == value:
        return False
    return estimator.has("learns") or estimator.has("removes")


def _imbalance(parts: tuple[Estimator, ...], call: Call) -> str:
    for part in parts:
        if part.entry.role == "sampler" or part.has("balances"):
            return part.name
        parameters = part.arguments.get("params")
        given = (parameters.named() if isinstance(parameters, Dict) else {}) | part.arguments
        for name in scikit_learn.IMBALANCE_ARGUMENTS:
            value = given.get(name) or call.kwargs.get(name)
            if constant(value) not in (None, False, 1, "", "None") and not (_is_unknown(value)):
                return name
    return ""


def _is_unknown(value: Value | None) -> bool:
    return isinstance(value, Data) and not value.rows.loaded and not value.summary


def _fit_pipeline(m: Machine, pipeline: Estimator, X: Data, call: Call) -> Influences:
    steps = pipelines.steps(pipeline)
    last = steps[-1].value if steps and not _only_transforms(pipeline) else None
    has_folds = any(part.entry.role == "search" for part in pipelines.parts_of(last))
    with m.entered() as frame:
        frame.sampler_site = pipeline.site
        output, y = through_steps(
            m,
            steps[:-1] if last else steps,
            Call([X, call.get(1, "y") or NONE]),
            resample=has_folds and pipeline.has("samplers"),
            parallel=pipeline.has("parallel"),
        )
    learned = output.influences - X.influences
    if last:
        if has_folds:
            output = output.derived()
            output.influences = X.influences  # these steps are refitted wherever the pipeline is
        name = (
            "fit_transform"
            if isinstance(last, Instance) and not last.cls.find("predict")
            else "fit"
        )
        result = m.call_method(last, name, Call([output, y or NONE], {}, _may_have_groups(call)))
        if name == "fit_transform" and (data := as_data(m, result)):
            learned |= data.influences - X.influences
    return on_all_columns(learned)


def _may_have_groups(call: Call) -> bool:
    return call.open or any(name.endswith("groups") for name in call.kwargs)


def _validate(m: Machine, model: Estimator, fit: Fit, X: Data, call: Call) -> None:
    """The rows that `fit` scores as it goes."""
    given = next(
        (call.kwargs[name] for name in _VALIDATION if is_given(call.kwargs.get(name))), None
    )
    if given is None and constant(call.kwargs.get("validation_split")) not in (None, 0):
        division = splitting.new_division(m, Kind.FOLDS, "validation_split", X)
        division.internal, division.ordered, division.labels = True, True, fit.labels
        m.graph.divide(division)
        fit.rows = m.graph.part(X.rows, division, 0)
        held = [splitting.part(m, X, division, 1)]
    else:
        sets = given.values if isinstance(given, Seq) else [given or NONE]
        if isinstance(given, Seq) and ("validation_data" in call.kwargs or _is_pair(m, given)):
            sets = [given]
        held = all_data(m, [s.values[0] if isinstance(s, Seq) and s.items else s for s in sets])
    for data in held:
        predicted = scoring.predict(m, model, as_table(m, data), monitors=True)
        scoring.score(m, own_metric(model, "fit"), [predicted])
    if held and _stops_early(model, call):
        fit.stopped_on = (held[-1].rows,)


def _is_pair(m: Machine, given: Seq) -> bool:
    """Whether an `eval_set` is one `(X, y)` rather than a list of sets."""
    return len(given.items) == 2 and all(
        isinstance(value, Data) and not value.labels for value in given.values
    )


def _stops_early(model: Estimator, call: Call) -> bool:
    given = model.arguments | call.kwargs
    callbacks = given.get("callbacks")
    return any(is_given(given.get(name)) for name in boosting.EARLY_STOPPING_ARGUMENTS) or any(
        isinstance(callback, Estimator) and callback.name in boosting.EARLY_STOPPING_CALLBACKS
        for callback in (callbacks.values if isinstance(callbacks, Seq) else ())
    )


def train(m: Machine, entry: Entry, call: Call) -> Value:
    """A function that returns a fitted model, such as `xgb.train`."""
    named = call.named(entry)
    model = unknown_model(m, entry.name, Call([], named))
    parameters = named.get("params")
    settings = (parameters.named() if isinstance(parameters, Dict) else {}) | named
    fit_model(m, model, Call([named.get("X", NONE), named.get("y", NONE)], settings))
    return model


def backward(m: Machine, entry: Entry, loss: Data, call: Call) -> Value:
    """torch's `loss.backward()` trains each model on the rows that the loss was computed from."""
    predictions = [score.prediction for score in influences_of(loss, Score)]
    for made in predictions or influences_of(loss, Prediction):
        model = m.estimators[made.model]
        fit = Fit(
            m.site(),
            made.model,
            made.rows,
            made.subject,
            made.columns,
            made.influences,
            loss.labels,
        )
        fit.previous, fit.is_stateful = model.fits, model.stateful
        m.heap.touch(model)
        model.fits = (fit,)
        m.graph.fits.append(fit)
        m.graph.activity += 1
    return NONE
