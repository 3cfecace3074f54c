"""What fitting, transforming, predicting and cross-validating do."""

from leaklint.catalog import boosting, imbalanced, neural, scikit_learn
from leaklint.catalog.entry import Entry
from leaklint.flow import pipelines, sampling, scoring, selection, splitting
from leaklint.flow.data import all_data, as_data, as_table, marks_of, summary_of, untagged
from leaklint.flow.graph import Fit, Kind, Learning, Op, Prediction, Score, Tagged
from leaklint.flow.machine import Call, Machine
from leaklint.flow.values import (
    NONE,
    UNKNOWN,
    Const,
    Data,
    Dict,
    Estimator,
    Folds,
    Function,
    Instance,
    Library,
    Method,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
    is_given,
    options,
)

_FEATURES = ("X", "x", "data", "raw_documents", "generator", "dataset", "inputs")
_VALIDATION = ("validation_data", "eval_set")
_RETURNS_SELF = frozenset("to cuda cpu float double half eval train".split())
MAX_NESTING = 6


def construct(m: Machine, entry: Entry, call: Call) -> Estimator:
    estimator = Estimator(entry, m.site(), call.named(entry))
    estimator.open = call.open
    if entry.role == "pipeline":
        steps = Seq.of(*call.args) if "variadic" in entry.traits else estimator.arguments.get("steps")
        estimator.steps = steps
        if isinstance(steps, Seq):
            steps.owner = estimator
        pipelines.note_samplers(m, estimator)
    elif entry.role == "search":
        pipelines.note_grid(m, estimator)
    estimator.stateful |= constant(call.kwargs.get("warm_start")) is True
    return estimator


def unknown_model(m: Machine, name: str, call: Call | None = None) -> Estimator:
    return construct(m, Entry(name, "model"), call or Call([]))


def is_method(name: str) -> bool:
    """Whether calling this on an unknown value shows that value to be an estimator."""
    return name in _METHODS


def method(m: Machine, estimator: Estimator, name: str, call: Call) -> Value | None:
    """Call a method, or return None if it is not one that we know."""
    role = estimator.entry.role
    if m.nesting > MAX_NESTING or m.fuel < -1000:
        return None
    m.nesting += 1
    m.fuel -= 1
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
            _fit(m, estimator, call, keeps_weights=name in ("partial_fit", "train_on_batch"))
        return estimator
    if name in ("fit_transform", "fit_predict"):
        _fit(m, estimator, call)
        name = name.removeprefix("fit_")
    if name == "transform":
        return _transform(m, estimator, _features(m, call))
    if name in scikit_learn.PREDICT_METHODS:
        return _predict(m, estimator, _features(m, call))
    if name in scikit_learn.SCORE_METHODS:
        data = _features(m, call)
        predicted = data if any(marks_of(data, Prediction)) else _predict(m, estimator, data)
        return scoring.score(m, name, _own_metric(estimator, name), [predicted])
    if name in scikit_learn.RELEVANCE_ATTRIBUTES:
        return attribute(m, estimator, name)
    if name == "inverse_transform":
        restored = _features(m, call).like()
        undone = {mark for mark, _ in estimator.learned}
        restored.marks = frozenset(pair for pair in restored.marks if pair[0] not in undone)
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
        estimator.arguments = estimator.arguments | call.kwargs
        return estimator
    if name.startswith(("set", "get_booster")) or (
        name in _RETURNS_SELF and not any(data.rows.loaded for data in all_data(m, call.args))
    ):
        return estimator
    return None


def _own_metric(estimator: Estimator, name: str) -> tuple[str, ...]:
    if name == "score":
        return scoring.scorer_traits(estimator.arguments.get("scoring"), Entry("", "model"))
    metrics = estimator.arguments.get("metrics")
    names = {constant(value) for value in metrics.values} if isinstance(metrics, Seq) else set()
    return ("accuracy",) if names and names <= {"accuracy", "acc"} else ()


def _features(m: Machine, call: Call) -> Data:
    return as_table(m, call.get(0, *_FEATURES))


def _resample(m: Machine, sampler: Estimator, call: Call) -> Value:
    if sampler.entry.role == "pipeline":
        X, y = _through_steps(m, pipelines.steps(sampler), call, resample=True)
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


def _through_steps(
    m: Machine, steps: list[pipelines.PipelineStep], call: Call, resample: bool, parallel: bool = False
) -> tuple[Data, Value | None]:
    """Fit each step on what the steps before it made."""
    X, y = _features(m, call), call.get(1, "y")
    given = X
    for step in steps:
        arguments = Call([given if parallel else X, y or NONE])
        if any(isinstance(o, Estimator) and o.entry.role == "sampler" for o in options(step.value)):
            if resample:
                outer, m.placed = m.placed, step.site if m.placed else None
                result = m.call_method(step.value, "fit_resample", arguments)
                m.placed = outer
                if isinstance(result, Seq) and len(result.items) > 1:
                    X, y = as_table(m, result.values[0]), result.values[1]
        elif output := as_data(m, m.call_method(step.value, "fit_transform", arguments)):
            marks = X.marks | output.marks if parallel else output.marks
            X = output.like()
            X.marks = marks
    return X, y


def _fit(m: Machine, estimator: Estimator, call: Call, keeps_weights: bool = False) -> None:
    X, y = _features(m, call), call.get(1, "y", "Y", "labels")
    role = estimator.entry.role
    if role == "sampler":
        return
    labels = as_data(m, y)
    fit = Fit(m.site(), estimator, X.rows, X.name, X.columns, X.marks, X.labels)
    fit.labels = labels.columns if labels else X.labels
    fit.models = tuple(pipelines.parts_of(estimator))
    fit.imbalance = _imbalance(fit.models, call)
    if estimator.stateful or keeps_weights:
        fit.previous = estimator.fits
    learned = _learn(m, estimator, X, labels)
    if role == "pipeline":
        learned = _fit_pipeline(m, estimator, X, call)
    elif role == "search":
        _search(m, estimator, X, call)
    m.heap.touch(estimator)
    estimator.fits, estimator.learned, estimator.picked = (fit,), learned, X
    if role != "transformer" and not (role == "pipeline" and _only_transforms(estimator)):
        m.graph.fits.append(fit)
    m.graph.activity += 1
    _validate(m, estimator, fit, X, call)


def _only_transforms(pipeline: Estimator) -> bool:
    last = [step.value for step in pipelines.steps(pipeline)][-1:]
    return pipeline.has("parallel") or any(
        isinstance(value, Estimator) and value.entry.role == "transformer" for value in last
    )


def _learn(m: Machine, estimator: Estimator, X: Data, y: Data | None) -> frozenset[Tagged]:
    if X.shape is Shape.ROW or not (_learns(estimator) or estimator.has("detector")):
        return frozenset()
    site = m.fitting[0] if m.fitting else m.site()
    learning = Learning(site, estimator.name, X.rows, X.name, X.columns, estimator, onto=X.columns)
    learning.supervised = estimator.has("supervised")
    learning.fills, learning.detector = estimator.has("fills"), estimator.has("detector")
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
            if constant(value) not in (None, False, 1, "", "None") and not (
                _is_unknown(value)
            ):
                return name
    return ""


def _is_unknown(value: Value | None) -> bool:
    return isinstance(value, Data) and not value.rows.loaded and not value.summary


def _fit_pipeline(m: Machine, pipeline: Estimator, X: Data, call: Call) -> frozenset[Tagged]:
    steps = pipelines.steps(pipeline)
    last = steps[-1].value if steps and not _only_transforms(pipeline) else None
    has_folds = any(part.entry.role == "search" for part in pipelines.parts_of(last))
    outer, m.placed = m.placed, pipeline.site
    output, y = _through_steps(
        m,
        steps[:-1] if last else steps,
        Call([X, call.get(1, "y") or NONE]),
        resample=has_folds and pipeline.has("samplers"),
        parallel=pipeline.has("parallel"),
    )
    m.placed = outer
    learned = output.marks - X.marks
    if last:
        if has_folds:
            output = output.like()
            output.marks = X.marks  # these steps are refitted wherever the pipeline is
        name = "fit_transform" if isinstance(last, Instance) and not last.cls.find("predict") else "fit"
        result = m.call_method(last, name, Call([output, y or NONE], {}, is_open(call)))
        if name == "fit_transform" and (data := as_data(m, result)):
            learned |= data.marks - X.marks
    return untagged(learned)


def is_open(call: Call) -> bool:
    return call.open or any(name.endswith("groups") for name in call.kwargs)


def _transform(m: Machine, estimator: Estimator, data: Data) -> Data:
    function = estimator.arguments.get("func")
    if estimator.name == "FunctionTransformer" and isinstance(function, Function | Library):
        return as_table(m, m.call(function, Call([data]))).like()
    if estimator.fits and estimator.entry.role == "model" and estimator.fits[0].rows.loaded:
        if estimator.arguments.keys() & {"labelCol", "featuresCol"}:
            return scoring.predict(m, estimator, data)  # Spark's models predict by `transform`
    if estimator.has("removes"):
        step = m.step(Op.TRIM, estimator.name, data)
        step.learned = tuple(mark for mark, _ in estimator.learned if isinstance(mark, Learning))
        return m.after(step, data)
    result = data.like(shape=Shape.TABLE if data.shape is Shape.COLUMN else None)
    result.marks |= estimator.learned
    if estimator.name == "SelectFromModel" and not estimator.fits:
        ranking = attribute(m, next(pipelines.parts_of(estimator.arguments.get("estimator")), estimator), "coef_")
        result.marks |= {(learning, None) for learning in getattr(ranking, "summary", ())}
    return result


def _predict(m: Machine, estimator: Estimator, data: Data) -> Data:
    result = scoring.predict(m, estimator, data)
    if estimator.entry.role == "transformer":
        m.graph.fits += [fit for fit in estimator.fits if fit.labels]
        if not estimator.has("supervised"):
            result.marks |= estimator.learned  # clusters and outlier flags serve as features
    return result


def _validate(m: Machine, model: Estimator, fit: Fit, X: Data, call: Call) -> None:
    """The rows that `fit` scores as it goes."""
    given = next((call.kwargs[name] for name in _VALIDATION if is_given(call.kwargs.get(name))), None)
    if given is None and constant(call.kwargs.get("validation_split")) not in (None, 0):
        division = splitting.new_division(m, Kind.FOLDS, "validation_split", X)
        division.internal, division.ordered, division.labels = True, True, fit.labels
        m.graph.divide(division)
        fit.rows = m.graph.part(X.rows, division, 0)
        held = [splitting.part(m, X, division, 1)]
    else:
        sets = given.values if isinstance(given, Seq) else [given]
        if isinstance(given, Seq) and ("validation_data" in call.kwargs or _is_pair(m, given)):
            sets = [given]
        held = all_data(m, [s.values[0] if isinstance(s, Seq) and s.items else s for s in sets])
    for data in held:
        predicted = scoring.predict(m, model, as_table(m, data), monitors=True)
        scoring.score(m, "fit", _own_metric(model, "fit"), [predicted])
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


def _search(m: Machine, search: Estimator, X: Data, call: Call) -> None:
    if constant(search.arguments.get("cv")) == "prefit" or any(
        part.name == "FrozenEstimator" for part in pipelines.parts_of(search)
    ):
        return
    named = search.arguments | {"X": X, "y": call.get(1, "y") or NONE}
    if groups := call.get(2, "groups"):
        named["groups"] = groups
    _cross_validate(m, search.entry, named, call.open or search.open)


def cross_validate(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    if "X" not in named or is_given(named.get("test_data")):
        return m.unknown()
    return _cross_validate(m, entry, named, call.open)


def _cross_validate(m: Machine, entry: Entry, named: dict[str, Value], may_have: bool) -> Value:
    X, y, cv = as_table(m, named["X"]), named.get("y", NONE), named.get("cv")
    if isinstance(cv, Folds):
        splitter = cv.template.splitter
    else:
        splitter = cv if isinstance(cv, Estimator) and cv.entry.role == "splitter" else None
    division = splitting.folds_template(m, entry.name, X, splitter)
    labels = as_data(m, y)
    division.internal, division.read = True, {0, 1}
    division.labels = labels.columns if labels else X.labels
    division.reports = not (entry.role == "search" and "own_folds" in entry.traits)
    has_params = any(is_given(named.get(name)) for name in ("params", "fit_params"))
    if cv is splitter or isinstance(cv, Const | None):
        may_have |= has_params or m.routes_metadata or entry.role != "search" and "own_folds" in entry.traits
        splitting.note_groups(m, division, named.get("groups"), may_have)
    m.graph.divide(division)
    estimator = named.get("estimator") or unknown_model(m, entry.name, Call([], named))
    train, held = (splitting.part(m, X, division, side) for side in (0, 1))
    y_train = splitting.part(m, labels, division, 0) if labels else NONE

    def one_fold() -> Value:
        for part in pipelines.parts_of(estimator):  # the folds work on clones
            m.heap.touch(part)
            part.fits = ()
        m.call_method(estimator, "fit", Call([train, y_train], {}, has_params or may_have))
        return m.call_method(estimator, "predict", Call([held]))

    outer = m.loops
    m.loops += (division.site,)
    predicted, _ = m.heap.attempt(one_fold)
    if "predicts" not in entry.traits:
        traits = scoring.scorer_traits(named.get("scoring"), entry)
        predicted = scoring.score(m, entry.name, traits, [predicted])
    m.loops = outer
    return predicted


def train(m: Machine, entry: Entry, call: Call) -> Value:
    """A function that returns a fitted model, such as `xgb.train`."""
    named = call.named(entry)
    model = unknown_model(m, entry.name, Call([], named))
    parameters = named.get("params")
    settings = (parameters.named() if isinstance(parameters, Dict) else {}) | named
    _fit(m, model, Call([named.get("X", NONE), named.get("y", NONE)], settings))
    return model


def backward(m: Machine, loss: Data) -> None:
    """torch's `loss.backward()` trains each model on the rows that the loss was computed from."""
    predictions = [score.prediction for score in marks_of(loss, Score)]
    for made in predictions or marks_of(loss, Prediction):
        model = made.model
        fit = Fit(m.site(), model, made.rows, made.subject, made.columns, made.marks, loss.labels)
        fit.previous = model.fits
        m.heap.touch(model)
        model.fits = (fit,)
        m.graph.fits.append(fit)
        m.graph.activity += 1


def attribute(m: Machine, estimator: Estimator, name: str) -> Value:
    if name in scikit_learn.RELEVANCE_ATTRIBUTES:
        rankings = [
            Learning(
                fit.site, estimator.name, fit.rows, fit.subject, fit.columns, estimator,
                supervised=bool(fit.labels), relevance=True,
            )
            for fit in estimator.fits
            if fit.labels or (name == "get_support" and estimator.has("learns"))
        ]
        return summary_of(m, *rankings) if rankings else Scalar()
    learned = [mark for mark, _ in estimator.learned if isinstance(mark, Learning)]
    if name in scikit_learn.STATISTIC_ATTRIBUTES:
        return summary_of(m, *learned)
    if name == "sample_indices_" and estimator.picked:
        return estimator.picked.like()
    if name in ("labels_", "negative_outlier_factor_", "embedding_") and estimator.picked:
        output = estimator.picked.like()
        output.marks = estimator.learned
        return output
    if name == "steps" and estimator.steps:
        return estimator.steps
    if name in ("best_estimator_", "booster_", "estimator_", "named_steps", "model", "bestModel"):
        return estimator
    if is_method(name) or name == "split":
        return Method(estimator, name)
    return estimator.arguments.get(name) or Scalar((estimator, name))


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
