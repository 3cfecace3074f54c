"""The rows that a `fit` scores as it goes, and the epoch that it may choose by them."""

from leaklint.catalog import boosting, neural
from leaklint.catalog.entry import Entry
from leaklint.graph.events import Choice, Fit, Score
from leaklint.graph.roles import roles_in
from leaklint.interpreter.estimators import scoring
from leaklint.interpreter.rows import splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_data, as_table, influences_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Data,
    Estimator,
    Instance,
    Seq,
    Value,
    constant,
    is_given,
    options,
)

VALIDATION = ("validation_data", "eval_set", "X_val", "eval_X", "tuning_data", "validation_frame")


def own_metric(estimator: Estimator, name: str) -> Entry:
    """The metrics that a network was compiled with."""
    metrics = estimator.arguments.get("metrics")
    listed = metrics.values if isinstance(metrics, Seq) else []
    names = {each.name if isinstance(each, Estimator) else constant(each) for each in listed}
    return scoring.scorer(name, None, "accuracy" if names and names <= neural.ACCURACIES else None)


def given_rows(call: Call) -> Value | None:
    return next((call.kwargs[name] for name in VALIDATION if is_given(call.kwargs.get(name))), None)


def validate(m: Machine, model: Estimator, fit: Fit, X: Data, call: Call) -> None:
    held = _held_out(m, fit, X, call)
    scores = [
        scoring.score(m, own_metric(model, "fit"), [scoring.predict(m, model, data, monitors=True)])
        for data in held
    ]
    settings = model.arguments | call.kwargs
    callbacks = _callbacks(settings.get("callbacks"))
    for callback in callbacks:
        if path := callback.arguments.get("filepath"):
            m.known_method(model, "save", Call([path]))
    stops = _stops_early(model, settings)
    watching = [each for each in callbacks if _watches(each)]
    if held and (stops or watching):
        choice = Choice(fit.site, tuple(influences_of(scores[-1], Score)), "stopping")
        m.graph.choices.append(choice)
        fit.saved_choices = frozenset({choice})
        if stops or not all("filepath" in each.arguments for each in watching):
            fit.choices = fit.saved_choices


def _held_out(m: Machine, fit: Fit, X: Data, call: Call) -> list[Data]:
    given = given_rows(call)
    if given is None:
        if constant(call.kwargs.get("validation_split")) in (None, 0):
            return []
        division = splitting.validation_split(m, X, fit.labels)
        fit.rows = m.graph.part(X.rows, division, 0)
        return [splitting.part(m, X, division, 1)]
    sets = given.values if isinstance(given, Seq) else [given]
    if isinstance(given, Seq) and ("validation_data" in call.kwargs or _is_pair(given)):
        sets = [given]
    tables = [each.values[0] if isinstance(each, Seq) and each.items else each for each in sets]
    return [as_table(m, each) for each in tables if isinstance(each, Instance) or as_data(m, each)]


def _is_pair(given: Seq) -> bool:
    """Whether an `eval_set` is one `(X, y)` rather than a list of sets."""
    return len(given.items) == 2 and all(
        isinstance(value, Data) and not value.labels for value in given.values
    )


def _stops_early(estimator: Estimator, settings: dict[str, Value]) -> bool:
    if estimator.has("keeps_best") and constant(settings.get("use_best_model")) is not False:
        return True
    return any(constant(settings.get(name)) for name in boosting.EARLY_STOPPING_ARGUMENTS)


def _callbacks(given: Value | None) -> list[Estimator]:
    lists = options(given or NONE)
    values = (each for one in lists for each in (one.values if isinstance(one, Seq) else [one]))
    return [each for value in values for each in options(value) if isinstance(each, Estimator)]


def _watches(callback: Estimator) -> bool:
    """Whether it picks an epoch by the validation rows."""
    given = callback.arguments
    monitor = constant(given.get("monitor"))
    if isinstance(monitor, str) and not roles_in(monitor) - {"train"}:
        return False
    if callback.name == "ModelCheckpoint":  # Lightning's has no `filepath`, and keeps the best
        return bool(constant(given.get("save_best_only"), monitor and "filepath" not in given))
    return callback.name in boosting.EARLY_STOPPING_CALLBACKS
