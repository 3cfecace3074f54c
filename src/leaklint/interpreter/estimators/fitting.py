"""What `fit` does, for models, transformers, pipelines and searches."""

from collections.abc import Sequence

from leaklint.catalog import boosting, scikit_learn
from leaklint.catalog.entry import Entry
from leaklint.graph.columns import Columns
from leaklint.graph.events import Fit
from leaklint.graph.influences import NO_INFLUENCES, Influences
from leaklint.graph.rows import Learning
from leaklint.interpreter.estimators import estimators, layers, pipelines, validating
from leaklint.interpreter.estimators.cross_validation import run_search
from leaklint.interpreter.estimators.estimators import unknown_model
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    as_table,
    labels_in,
    on_all_columns,
    subject_of,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Dict,
    Estimator,
    Instance,
    Seq,
    Shape,
    Value,
    constant,
    options,
)

_FEATURES = (
    "X", "training_frame", "x", "data", "raw_documents", "generator", "dataset", "inputs",
    "X_train", "train_data", "dataframe", "df", "texts", "test_data",
)  # fmt: skip
_LABEL_NAMES = ("label", "labelCol", "target")
_USUAL_LABELS = {"Prophet": "y"}


def given_features(call: Call) -> Value | None:
    return call.get(0, *_FEATURES)


def features(m: Machine, call: Call) -> Data:
    return as_table(m, given_features(call))


def _labels(m: Machine, parts: Sequence[Estimator], X: Data, call: Call) -> Columns:
    """They are given, or they are a column that the model knows by its name."""
    for part in parts:
        settings = part.arguments | call.kwargs
        names = [constant(settings.get(name)) for name in (*_LABEL_NAMES, "formula")]
        names += [_USUAL_LABELS.get(part.name), "label" if part.has("predicts") else None]
        if name := next((each for each in names if isinstance(each, str)), None):
            return labels_in(m, X, Const(name.partition("~")[0].strip()))
    return labels_in(m, X, call.get(1, "y", "Y", "labels", "y_train")) or X.labels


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
            continue
        if has_folds := _has_folds(step.value):
            arguments.args[0] = _as_given(given if parallel else X, given)
        if output := as_data(m, m.call_method(step.value, "fit_transform", arguments)):
            influences = output.influences | (
                X.influences if parallel or has_folds else NO_INFLUENCES
            )
            X = output.derived()
            X.influences = influences
    return X, y


def _has_folds(step: Value | None) -> bool:
    return any(part.entry.role == "search" for part in pipelines.parts_of(step))


def _as_given(data: Data, given: Data) -> Data:
    """What a step with folds gets. The steps before it are refitted wherever the pipeline is."""
    result = data.derived()
    result.influences = given.influences
    return result


def fit_model(m: Machine, estimator: Estimator, call: Call, keeps_weights: bool = False) -> None:
    X, role = features(m, call), estimator.entry.role
    if role == "sampler" or estimator.has("frozen"):
        if estimator.has("synthesises"):
            m.heap.touch(estimator)
            estimator.picked = X
        return
    parts = tuple(pipelines.parts_of(estimator))
    labels = _labels(m, parts, X, call)
    influences = X.influences | layers.learned_by_layers(m, estimator)
    fit = Fit(m.site(), estimator.record, X.rows, subject_of(X), X.columns, influences, labels)
    fit.models, fit.is_stateful = tuple(part.record for part in parts), estimator.stateful
    fit.imbalance = _imbalance(parts, call)
    if estimator.stateful or keeps_weights:
        fit.previous = estimator.fits
    for name in boosting.STARTING_MODELS:
        starts = pipelines.parts_of(call.kwargs.get(name))
        fit.previous += tuple(earlier for start in starts for earlier in start.fits)
    learned = _learn(m, estimator, X, bool(labels), call)
    if role == "pipeline":
        learned = _fit_pipeline(m, estimator, X, call)
    elif role == "search" and not (estimator.has("holds_out") and validating.given_rows(call)):
        run_search(m, estimator, X, labels, call)
    m.heap.touch(estimator)
    estimator.fits, estimator.learned, estimator.picked = (fit,), learned, X
    if role == "search":
        estimator.best = _refitted(m, estimator)
    if role not in ("transformer", "augmenter") and not (
        role == "pipeline" and _only_transforms(estimator)
    ):
        m.graph.fits.append(fit)
    m.graph.activity += 1
    validating.validate(m, estimator, fit, X, call)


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


def _learn(m: Machine, estimator: Estimator, X: Data, has_labels: bool, call: Call) -> Influences:
    if X.shape is Shape.ROW or not estimator.has("learns", "removes", "detector"):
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
    learning.supervised = estimator.has("supervised") or (
        has_labels and estimator.has("optional") and estimator.entry.role == "transformer"
    )
    learning.mixes, learning.read = estimator.has("mixes"), X.columns
    if not estimator.has("fills"):  # an imputer ignores its other arguments, and ComBat does not
        for covariates in all_data(m, call.values[1:]) if learning.mixes else ():
            learning.read = learning.read.joined_with(covariates.columns)
    learning.fills, learning.detector = estimator.has("fills"), estimator.has("detector")
    m.graph.learnings.append(learning)
    return frozenset({(learning, None)})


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
    has_folds = _has_folds(last)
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
        output = _as_given(output, X) if has_folds else output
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


def construct(m: Machine, entry: Entry, call: Call) -> Estimator:
    """A transformer, which its constructor may fit."""
    estimator = estimators.construct(m, entry, call)
    if entry.has("eager") and (X := as_data(m, estimator.arguments.get("X"))):
        fit_model(m, estimator, Call([X]))
    return estimator


def train(m: Machine, entry: Entry, call: Call) -> Value:
    """A function that returns a fitted model, such as `xgb.train`."""
    named = call.named(entry)
    model = unknown_model(m, entry.name, Call([], named))
    parameters = named.get("params")
    settings = (parameters.named() if isinstance(parameters, Dict) else {}) | named
    fit_model(m, model, Call([named.get("X", NONE), named.get("y", NONE)], settings))
    return model
