"""Networks: calling them, training them by hand, and resetting them."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import NO_COLUMNS
from leaklint.graph.events import Fit, Prediction, Score
from leaklint.graph.roles import name_words
from leaklint.graph.rows import Kind
from leaklint.interpreter.estimators import guessing, layers, scoring
from leaklint.interpreter.rows import splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import all_data, influences_of, primary
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import NONE, Data, Estimator, Instance, Seq, Value


def call(m: Machine, model: Estimator, call: Call, is_loss: bool = False) -> Value:
    """`model(x)`. Given predictions and the truth, an object without weights is a loss."""
    if model.entry.role == "loss":
        return scoring.score(m, model.entry, call.values)
    if model.entry.role == "model" and model.has("relevance"):
        return m.attribute(model, "shap_values")
    if model.entry.role == "splitter":
        return splitting.fold(m, splitting.make_folds(m, model, call), 0, Kind.SPLIT)
    if (is_loss or not model.stateful) and (score := guessing.metric(m, model.name, call, is_loss)):
        m.heap.touch(model)
        model.learned = score.influences
        return score
    parts = all_data(m, call.values)
    if model.entry.role == "transformer":
        if parts and parts[0].is_rows:
            return m.call_method(model, "transform", call)
        layers.hold(m, [model])
    if not parts:
        return m.unknown()
    data = primary(parts)
    if not model.stateful:
        return guessing.after_call(m, "", model, call, data.derived())
    return scoring.predict(m, model, data) if data.rows.loaded else data.derived()


def is_loss(instance: Instance) -> bool:
    """Whether a module of the user's has no layers, or is named as a loss."""
    return "loss" in name_words(instance.cls.name) or not any(
        isinstance(value, Instance | Data | Seq)
        or (isinstance(value, Estimator) and value.entry.role != "loss")
        for value in instance.names.values()
    )


def backward(m: Machine, loss: Data) -> Value:
    """`loss.backward()` trains each model on the rows that the loss was computed from."""
    scores = influences_of(loss, Score)
    truths = {score.prediction: score.truth for score in scores}
    for made in truths or influences_of(loss, Prediction):
        model, labels = m.estimators[made.model], truths.get(made) or loss.labels
        if labels.names == made.columns.names:
            labels = NO_COLUMNS
        fit = Fit(
            m.site(), made.model, made.rows, made.subject, made.columns, made.influences, labels
        )
        fit.previous, fit.is_stateful = model.fits, model.stateful
        m.heap.touch(model)
        model.fits = (fit,)
        m.graph.fits.append(fit)
        m.gradients.append(fit)
        m.graph.activity += 1
    return NONE


def descend(m: Machine, name: str, call: Call) -> None:
    """`tape.gradient(loss, weights)`, `accelerator.backward(loss)`, and what optimisers do."""
    loss = call.get(0)
    if name in ("gradient", "backward", "manual_backward") and isinstance(loss, Data):
        backward(m, loss)
    elif name == "zero_grad" or name.endswith(("step", "apply_gradients")):
        for fit in m.gradients:
            fit.is_stepped = name != "zero_grad"
        m.gradients.clear()


def reset(m: Machine, entry: Entry, estimator: Estimator, call: Call) -> Value | None:
    if entry.has("shows_model") and not estimator.fits:  # one of a network's layers
        initialise(m, entry, call)
    m.heap.touch(estimator)
    estimator.fits = ()
    return estimator


def initialise(m: Machine, entry: Entry, call: Call) -> Value:
    """Some layer's weights are drawn afresh. Outside a constructor, it may be any network's.

    The test around it, such as `hasattr(layer, "reset_parameters")`, only finds the layers. So the
    change is not left to be merged with the other branch.
    """
    if not any(running.function.name == "__init__" for running in m.frame.calls):
        for model in m.estimators.values():
            if model.stateful:
                model.fits = ()
    return NONE
