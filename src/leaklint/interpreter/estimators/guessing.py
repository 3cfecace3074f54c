"""Models that the catalog lacks, known by their shape.

Whatever is given features with their labels, and later other features, may be a model: an object
of the user's or of any library, or what a function returns. Its output is a `Guess`, and nothing
enters the graph until that is scored. Names only settle which of several calls trains.
"""

import re
from collections.abc import Sequence

from leaklint.catalog import shapes
from leaklint.graph.columns import NO_COLUMNS, Columns
from leaklint.graph.events import Fit, Guess
from leaklint.graph.identity import Token
from leaklint.graph.roles import name_words
from leaklint.interpreter.estimators import estimators, scoring
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, as_data, subject_of, summary_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Dict,
    Either,
    Estimator,
    Instance,
    Scalar,
    Seq,
    Shape,
    Value,
)

_TRAINS = re.compile(rf"(?:re)?(?:{shapes.TRAINING})\w*|update|step|opt|minimize|gradients")
_IS_MODEL = re.compile(f"{shapes.TRAINING}|{shapes.PREDICTING}|^update$|^step$")
_SCORES = re.compile(
    r"(?:test|eval|valid|scor|accura|loss|error|metric|criteri)\w*"
    r"|val|acc|auc|auroc|f|r?mse|ma?p?e|dice|iou|cost|compute"
)


def _says(pattern: re.Pattern[str], name: str) -> bool:
    return any(map(pattern.fullmatch, name_words(name)))


def model_in(m: Machine, value: Value | None) -> Estimator | None:
    if isinstance(value, Either):
        return next(filter(None, (model_in(m, option) for option in value.options)), None)
    if isinstance(value, Instance):
        return value.model
    if isinstance(value, Estimator):
        return value if value.entry.role == "model" else None
    if isinstance(value, Data) and value.model:
        return value.model
    return m.learners.get(value) if value else None


def as_model(m: Machine, value: Value) -> Estimator:
    """The value is known to be a network, since a trainer is given it."""
    model = model_in(m, value) or estimators.unknown_model(m, getattr(value, "name", ""))
    if isinstance(value, Data):
        value.model = model
    model.stateful = True
    return model


def fit(m: Machine, model: Estimator, X: Data, labels: Columns, name: str = "train") -> Fit:
    made = Fit(m.site(), model.record, X.rows, subject_of(X), X.columns, X.influences, labels)
    made.models, made.guessed_from = (model.record,), name or "a call"
    m.heap.touch(model)
    model.fits = (made,)
    return made


def _is_named(model: Estimator, name: str) -> bool:
    names = (name, *(fit.guessed_from or "fit" for fit in model.fits))
    return any(_IS_MODEL.search(each.lower()) for each in names)


def guessed(m: Machine, model: Estimator, X: Data, output: Data, name: str) -> Data:
    result = output.derived()
    result.mask = output.mask
    is_named = _is_named(model, name)
    result.influences |= {(Guess(m.site(), scoring.prediction_of(m, model, X), is_named), None)}
    return result


def _labels(tables: Sequence[Data]) -> Columns:
    """Those that go with the first table: its own, or a second table on the same rows."""
    X, y = tables[0], tables[min(1, len(tables) - 1)]
    is_aligned = X.rows.fact == y.rows.fact and X.columns.names != y.columns.names
    return X.labels or (y.columns if is_aligned else NO_COLUMNS)


def after_call(
    m: Machine, name: str, receiver: Value | None, call: Call, result: Value, is_own: bool = False
) -> Value:
    """What a call gives that was not seen to fit or predict. It may be the user's own function."""
    values = call.values
    tables = [v for v in values if type(v) is Data and v.is_rows and v not in m.learners]
    if not tables or any(map(scoring.is_predicted, tables)):
        return result
    models = [model for value in (receiver, *values) if (model := model_in(m, value))]
    model = max(models, key=lambda each: (bool(each.fits), each.stateful), default=None)
    labels, trains = _labels(tables), _says(_TRAINS, name)
    if model and model.fits and not trains:
        return _use(m, name, model, tables[0], result, is_scored=bool(labels) or model.stateful)
    if not (labels or (model and trains)) or (
        model and not all(f.guessed_from for f in model.fits)
    ):
        return result
    model = model or estimators.unknown_model(m, name)
    fit(m, model, tables[0], labels, name).is_doubtful = not trains and not (is_own and not models)
    others = [each for each in tables[2:] if each.columns.names == tables[0].columns.names]
    if others and others[0].rows is not tables[0].rows:  # `knn(X_train, y_train, X_test)`
        return _use(m, name, model, others[0], result, is_scored=False)
    if not isinstance(result, Const) and result not in values:
        for part in (result, *(result.values[:1] if isinstance(result, Seq) else ())):
            m.learners[part] = model
    return result


def _use(m: Machine, name: str, model: Estimator, X: Data, result: Value, is_scored: bool) -> Value:
    output = None if isinstance(result, Seq) and not result.open else as_data(m, result)
    if (
        is_scored
        and _is_named(model, name)
        and _says(_SCORES, name)
        and not isinstance(result, Seq | Dict)
    ):
        return scoring.score(m, scoring.scorer(name, None, None), [scoring.predict(m, model, X)])
    if output is None and not isinstance(result, Scalar):
        return result
    is_aligned = output and (output.is_rows or output.shape is Shape.ROW)
    return guessed(m, model, X, output if output and is_aligned else m.through_unknown(X), name)


def metric(m: Machine, name: str, call: Call, is_certain: bool = False) -> Data | None:
    """The score of a call that is given predictions and the truth, if it is named as a metric."""
    parts = [value for value in call.values if isinstance(value, Data)]
    if not (any(map(scoring.is_predicted, parts)) and scoring.truth_among(parts)):
        return None
    if not (is_certain or _says(_SCORES, name)):
        return None
    is_accuracy = any(word.startswith("acc") for word in name_words(name))
    entry = scoring.scorer(name or "a metric", None, "accuracy" if is_accuracy else None)
    return scoring.score(m, entry, parts)


def metric_method(m: Machine, meter: Estimator, name: str, call: Call) -> Data | None:
    """`meter.update(predicted, truth)` for each batch, and then `meter.compute()`."""
    is_update = name.startswith(("update", "add_batch"))
    if score := metric(m, meter.name if is_update else name, call, is_update):
        m.heap.touch(meter)
        meter.learned = score.influences
        return score
    is_read = name in ("compute", "result") and meter.learned
    return summary_of(m, influences=meter.learned) if is_read else None


def session_run(m: Machine, receiver: Value, call: Call) -> Value | None:
    """TensorFlow 1: `session.run(step, feed_dict={...})`, and `accuracy.eval({...})`."""
    feed = next((value for value in call.values if isinstance(value, Dict)), None)
    fed = all_data(m, [value for _, value in feed.entries.values()]) if feed else []
    tables = [data for data in fed if data.is_rows or data.rows.roles]
    if not tables or "tensorflow" not in m.loader.libraries:
        return None
    tables[0] = tables[0].derived()
    tables[0].name = ""  # which of the fed arrays has the features is not known
    model = m.process.settings.get("session")
    if not isinstance(model, Estimator):
        model = estimators.unknown_model(m, "a session")
        m.process.settings["session"] = model
    fetches = call.get(0, "fetches")
    fetches = receiver if fetches is feed or fetches is None else fetches
    names = [_name_of(each) for each in (fetches.values if isinstance(fetches, Seq) else [fetches])]
    if any(_says(_TRAINS, n) and not (_says(_SCORES, n) or "global" in n) for n in names):
        labels = tables[1].columns if len(tables) > 1 else NO_COLUMNS
        fit(m, model, tables[0], labels).is_doubtful = True
    predicted = scoring.predict(m, model, tables[0])
    outputs = [
        scoring.score(m, scoring.scorer(each.split()[0], None, None), [predicted])
        if len(tables) > 1 and _says(_SCORES, each)
        else predicted
        for each in names
    ]
    return Seq.of(*outputs) if isinstance(fetches, Seq) else outputs[0]


def _name_of(tensor: Value) -> str:
    """Its variable or attribute, and the call that made it."""
    if isinstance(tensor, Data):
        if keys := [name for name in tensor.columns.names if isinstance(name, str)]:
            return min(keys)  # `graph["train_op"]`
        return f"{tensor.name} {tensor.rows.source.name if tensor.rows.source else ''}"
    parts = tensor.key.parts if isinstance(tensor.key, Token) else ()
    return parts[-1] if parts and isinstance(parts[-1], str) else ""
