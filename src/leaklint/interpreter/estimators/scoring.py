"""Predictions, the scores that are made of them, and choices among scores."""

from collections.abc import Iterable

from leaklint.catalog.entry import Entry
from leaklint.graph.graph import Choice, ColumnInfluence, Division, Prediction, Score
from leaklint.interpreter.state.data import all_data, influences_of, summary_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import NO_INFLUENCES, Data, Estimator, Shape, Value, constant

MAX_PREDICTIONS = 24
_SCORERS: dict[str, tuple[str, ...]] = {"accuracy": ("accuracy",), "roc_auc": ("ranking",)}


def predict(m: Machine, model: Estimator, data: Data, monitors: bool = False) -> Data:
    prediction = Prediction(
        m.site(),
        model,
        model.fits,
        data.rows,
        data.name,
        data.columns,
        data.influences,
        monitors=monitors,
    )
    m.graph.predictions.append(prediction)
    m.graph.activity += 1
    shape = Shape.ROW if data.shape is Shape.ROW else Shape.TABLE
    return Data(data.rows, frozenset({"@prediction"}), shape, frozenset({(prediction, None)}))


def score(m: Machine, name: str, traits: tuple[str, ...], values: Iterable[Value]) -> Data:
    """Score whichever predictions are among the values."""
    parts = all_data(m, values)
    predictions = [influence for part in parts for influence in influences_of(part, Prediction)]
    choices = frozenset(influence for part in parts for influence in influences_of(part, Choice))
    if not predictions:
        m.graph.loose_metrics.append(traits)
    return summary_of(m, influences=_record(m, name, traits, predictions, choices))


def _record(
    m: Machine,
    name: str,
    traits: tuple[str, ...],
    predictions: Iterable[Prediction],
    choices: frozenset[Choice] = frozenset(),
) -> frozenset[ColumnInfluence]:
    scores = []
    m.graph.activity += 1
    for prediction in list(dict.fromkeys(predictions))[-MAX_PREDICTIONS:]:
        settings = [v for v in prediction.model.arguments.values() if isinstance(v, Data)]
        chosen = choices.union(*(influences_of(setting, Choice) for setting in settings))
        scores.append(Score(m.site(), name, prediction, traits, chosen))
        prediction.scores.append(scores[-1])
    return frozenset((made, None) for made in scores)


def scorer_traits(scoring: Value | None, entry: Entry) -> tuple[str, ...]:
    """The traits of the metric that a `scoring` argument names."""
    default = None if "own_folds" in entry.traits else "accuracy"
    return _SCORERS.get(str(constant(scoring) or default), ())


def by_hand(m: Machine, one: Data, other: Data, is_accuracy: bool) -> frozenset[ColumnInfluence]:
    """The scores made by comparing or subtracting, if one side is predictions and one the truth."""
    for predicted, truth in ((one, other), (other, one)):
        if (
            not predicted.influences
            or truth.shape is Shape.SUMMARY
            or any(influences_of(truth, Prediction))
        ):
            continue
        scored = [p for p in influences_of(predicted, Prediction) if _is_truth(m, p, truth)]
        if scored:
            return _record(m, "a comparison", ("accuracy",) if is_accuracy else (), scored)
    return NO_INFLUENCES


def _is_truth(m: Machine, prediction: Prediction, truth: Data) -> bool:
    shared = truth.rows.ancestry & prediction.rows.ancestry
    if any(fit.labels & truth.columns or fit.rows.ancestry & shared for fit in prediction.fits):
        return True
    cause = truth.rows.cause
    return isinstance(cause, Division) and any(map(prediction.rows.derives_from, cause.parts))


def choose(m: Machine, scores: Data) -> Data | None:
    """Picking the best, if the data is scores."""
    among = tuple(influences_of(scores, Score))
    if not among or scores.shape is not Shape.SUMMARY:
        return None
    choice = Choice(m.site(), among)
    m.graph.choices.append(choice)
    return summary_of(m, influences=frozenset({(choice, None)}))


def keep_best(m: Machine, test: Data) -> None:
    """`if score > best:` in a loop."""
    compares_two = len({score.prediction for score in influences_of(test, Score)}) > 1
    if test.mask and not test.mask.by_value and compares_two and (choice := choose(m, test)):
        for influence in influences_of(choice, Choice):
            influence.is_kept = True
