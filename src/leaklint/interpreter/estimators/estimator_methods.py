"""Methods of library objects. Each handler returns None where the method is not the one we know."""

from leaklint.catalog.entry import Entry
from leaklint.graph.events import Prediction
from leaklint.graph.influences import in_order
from leaklint.graph.rows import Learning, Op
from leaklint.interpreter.estimators import guessing, pipelines, scoring
from leaklint.interpreter.estimators.fitting import (
    features,
    fit_model,
    given_features,
    through_steps,
)
from leaklint.interpreter.estimators.validating import own_metric
from leaklint.interpreter.rows import sampling, splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, as_table, influences_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.rankings import picked_by
from leaklint.interpreter.state.values import (
    NONE,
    Data,
    Estimator,
    Function,
    Library,
    Seq,
    Shape,
    Value,
    constant,
    is_given,
)


def fit(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    if entry.has("tunes") and not estimator.has("tunes"):
        return None
    if estimator.has("compares") and len(call.args) > 2:  # `fit(X_train, X_test, y_train, y_test)`
        fit_model(m, estimator, Call(call.args[::2]))
        scores = scoring.score(
            m,
            own_metric(estimator, entry.name),
            [predict(m, entry, estimator, Call(call.args[1:]))],
        )
        return Seq.of(scores, scores)
    if given_features(call) or (call.open and not estimator.fits):
        fit_model(m, estimator, call, keeps_weights=entry.has("stateful"))
    return estimator


def fit_transform(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    fit_model(m, estimator, call)
    return transform(m, entry, estimator, call)


def fit_predict(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    fit_model(m, estimator, call)
    return predict(m, entry, estimator, call)


def transform(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    data, function = features(m, call), estimator.arguments.get("func")
    counts_matter = is_given(estimator.arguments.get("num_words")) or (
        constant(call.get(1, "mode")) == "tfidf"
    )
    if entry.has("optional") and not counts_matter:
        return m.through_unknown(data)  # a tokeniser that only numbers the words
    if estimator.has("wraps") and isinstance(function, Function | Library):
        output = as_data(m, m.call(function, Call([data.derived()])))
        result = as_table(m, output or data).derived()
        result.name = data.name
        return result
    if any(part.has("predicts") for part in pipelines.parts_of(estimator)):
        return scoring.predict(m, estimator, data)  # Spark's models predict by `transform`
    if estimator.has("removes"):
        step = m.step(Op.TRIM, estimator.name, data)
        step.learned = tuple(in_order(estimator.learned, Learning))
        kept = m.after(step, data)
        labels = as_table(m, call.get(1, "y"))
        return Seq.of(kept, m.after(step, labels)) if entry.has("both") else kept
    result = data.derived(shape=Shape.TABLE if data.shape is Shape.COLUMN else None)
    result.influences |= estimator.learned
    result.is_encoded |= not estimator.has("keeps_shape")
    if estimator.entry.role != "transformer" or estimator.has("supervised"):
        result.columns = data.columns.unresolved()  # it may pick columns
    if (
        estimator.has("relevance") and not estimator.learned
    ):  # `SelectFromModel(model, prefit=True)`
        model = next(pipelines.parts_of(estimator.arguments.get("estimator")), estimator)
        ranking = m.attribute(model, "coef_")
        for learning in getattr(ranking, "summary", ()):
            learning.by_hand = False  # the model's fit is the selector's
        result.influences |= picked_by(m, ranking, data)
    return result


def undo(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    restored = features(m, call).derived()
    undone = {influence for influence, _ in estimator.learned}
    restored.influences = frozenset(pair for pair in restored.influences if pair[0] not in undone)
    return restored


def predict(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Data:
    result = scoring.predict(m, estimator, features(m, call))
    if estimator.entry.role == "transformer":
        m.graph.fits += [fit for fit in estimator.fits if fit.labels]
        if not estimator.has("supervised"):
            result.influences |= estimator.learned  # clusters and outlier flags serve as features
    return result


def score(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    data = features(m, call)
    if entry.has("optional") and not data.is_rows:
        return None
    if not estimator.fits and (measured := guessing.metric(m, entry.name, call, True)):
        return measured  # it is given predictions, so it is a metric and no model
    if not influences_of(data, Prediction):
        if _is_made_here(m, estimator) and not estimator.fits:
            return None  # `Gap().evaluate(groups, hits)`
        data = predict(m, entry, estimator, Call([data]))
    if entry.has("accuracy"):
        return scoring.score(
            m, scoring.scorer(entry.name, estimator.arguments.get("scoring"), "accuracy"), [data]
        )
    return scoring.score(m, own_metric(estimator, entry.name), [data])


def _is_made_here(m: Machine, estimator: Estimator) -> bool:
    site = estimator.site
    return (
        site.statement_node is m.frame.statement_node
        and site.node is not m.frame.node
        and estimator.name[:1].isupper()
    )


def fit_resample(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    role = estimator.entry.role
    if entry.has("samplers") and role != "sampler":
        return None
    if estimator.has("synthesises"):
        rows = estimator.picked
        return rows and m.after(m.step(Op.OVERSAMPLE, estimator.name, rows), rows)
    if role == "pipeline":
        X, y = through_steps(m, pipelines.steps(estimator), call, resample=True)
        return Seq.of(X, y or m.unknown())
    if role != "sampler":
        # Only samplers have this method. Which kind this one is, its name alone can tell.
        op = Op.UNDERSAMPLE if "under" in estimator.name.lower() else Op.OVERSAMPLE
        return sampling.run_sampler(m, op, estimator.name or "fit_resample", call)
    if estimator.has("wraps"):
        function = estimator.arguments.get("func", NONE)
        return Seq.of(*call.args) if function is NONE else m.call(function, Call(call.args))
    op = Op.UNDERSAMPLE if estimator.has("removes") else Op.OVERSAMPLE
    return sampling.run_sampler(m, op, estimator.name, call, estimator)


def make_folds(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    return splitting.make_folds(m, estimator, call) if estimator.entry.role == "splitter" else None


def set_params(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    m.heap.touch(estimator)
    estimator.configure(call.kwargs)
    if estimator.entry.role == "pipeline":
        pipelines.set_steps(m, estimator, call.kwargs)
    return estimator


def prepare(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    """`compile` and `parameters`, which only a network has."""
    m.heap.touch(estimator)
    estimator.configure(call.kwargs)
    estimator.stateful = True
    return estimator


def same_object(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    """`model.to(device)`. Given rows, it is some other method: `model.train(X, y)`."""
    if "training_frame" in call.kwargs:
        return fit(m, Entry(entry.name, "fit"), estimator, call)
    return None if any(data.rows.loaded for data in all_data(m, call.values)) else estimator
