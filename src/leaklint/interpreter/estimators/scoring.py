"""Predictions, and the scores that are made of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from leaklint.catalog.entry import Entry, Trait
from leaklint.graph import overlap
from leaklint.graph.columns import NO_COLUMNS, NO_NAMES, PREDICTIONS, Columns
from leaklint.graph.events import Choice, Guess, Prediction, Score
from leaklint.graph.influences import NO_INFLUENCES, Influences
from leaklint.graph.roles import names_held_out_labels, names_labels
from leaklint.graph.rows import Division
from leaklint.interpreter.state.data import all_data, influences_of, subject_of, summary_of
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Data,
    Estimator,
    Shape,
    Value,
    constant,
)

MAX_PREDICTIONS = 24
_SCORERS: dict[str, tuple[Trait, ...]] = {"accuracy": ("accuracy",), "roc_auc": ("ranking",)}


def scorer(name: str, scoring: Value | None, default: str | None) -> Entry:
    """The metric of a call that scores as its `scoring` argument says."""
    return Entry(name, "metric", _SCORERS.get(str(constant(scoring) or default), ()))


def prediction_of(m: Machine, model: Estimator, data: Data, monitors: bool = False) -> Prediction:
    """A prediction that is not in the graph yet."""
    settings = [value for value in model.arguments.values() if isinstance(value, Data)]
    choices = frozenset(c for setting in settings for c in influences_of(setting, Choice))
    m.estimators[model.record] = model
    return Prediction(
        m.site(),
        model.record,
        model.fits,
        data.rows,
        subject_of(data),
        data.columns,
        data.influences,
        choices=choices if monitors else choices.union(*(fit.choices for fit in model.fits)),
        monitors=monitors,
    )


def predict(m: Machine, model: Estimator, data: Data, monitors: bool = False) -> Data:
    prediction = prediction_of(m, model, data, monitors)
    m.graph.predictions.append(prediction)
    m.graph.activity += 1
    shape = Shape.ROW if data.shape is Shape.ROW else Shape.TABLE
    return Data(data.rows, Columns.of_table(PREDICTIONS), shape, frozenset({(prediction, None)}))


def is_predicted(data: Data) -> bool:
    return any(type(influence) is Prediction for influence, _ in data.influences)


def truth_among(parts: Iterable[Data]) -> Data | None:
    return next((part for part in parts if part.is_rows and not is_predicted(part)), None)


def score(m: Machine, metric: Entry, values: Iterable[Value]) -> Data:
    """Score whichever predictions are among the values."""
    parts = all_data(m, values)
    predictions = [influence for part in parts for influence in influences_of(part, Prediction)]
    choices = frozenset(influence for part in parts for influence in influences_of(part, Choice))
    truth = truth_among(parts)
    if not predictions:
        truth = truth_among(part for part in parts if not influences_of(part, Guess))
        predictions = _confirmed(m, parts, truth, is_metric=not metric.has("counts"))
    if not predictions:
        m.graph.loose_metrics.add(metric)
        if not metric.has("counts"):
            m.graph.loose_scores.append((m.site(), metric, tuple(part.rows for part in parts)))
    return summary_of(m, influences=_record(m, metric, predictions, truth, choices))


def _confirmed(
    m: Machine, parts: Sequence[Data], truth: Data | None, is_metric: bool = False
) -> list[Prediction]:
    """The guesses that are set against the labels on which their models were fitted."""
    labels = truth.columns.with_originals if truth else NO_NAMES
    is_held_out = truth and (truth.rows.is_divided or names_held_out_labels(truth.name))
    found = [
        guess.prediction
        for part in parts
        for guess in influences_of(part, Guess)[-1:]
        if is_metric
        or (
            (guess.is_named or is_held_out)
            and any(fit.labels.names & labels for fit in guess.prediction.fits)
        )
    ]
    m.graph.predictions += [each for each in dict.fromkeys(found) if not each.scores]
    return found


def _record(
    m: Machine,
    metric: Entry,
    predictions: Iterable[Prediction],
    truth: Data | None,
    choices: frozenset[Choice] = frozenset(),
) -> Influences:
    scores, site = [], m.site()
    m.graph.activity += 1
    for made in list(dict.fromkeys(predictions))[-MAX_PREDICTIONS:]:
        prediction = _as_forecast(m, made, truth) if truth else made
        if not prediction.scores:
            m.graph.fits += [fit for fit in prediction.fits if fit.guessed_from]
        columns = truth.columns if truth else NO_COLUMNS
        scores.append(Score(site, metric, prediction, choices | prediction.choices, columns))
        prediction.scores.append(scores[-1])
        m.graph.outcomes += 1
    return frozenset((made, None) for made in scores)


def _as_forecast(m: Machine, prediction: Prediction, truth: Data) -> Prediction:
    """What is rolled out from the last training rows is a prediction of the rows that follow."""
    if truth.rows.is_divided or truth.rows is prediction.rows or not prediction.fits:
        return prediction
    earlier = (prediction.rows, *(fit.rows for fit in prediction.fits))
    if not all(overlap.are_cut_apart(rows, truth.rows) for rows in earlier):
        return prediction
    forecast = replace(prediction, rows=truth.rows, subject=truth.name, scores=[])
    m.graph.predictions.append(forecast)
    return forecast


def by_hand(m: Machine, one: Data, other: Data, is_accuracy: bool) -> Influences:
    """The scores made by comparing or subtracting, if one side is predictions and one the truth."""
    for predicted, truth in ((one, other), (other, one)):
        if not predicted.influences or truth.shape is Shape.SUMMARY:
            continue
        predictions = influences_of(predicted, Prediction)
        if is_predicted(truth):  # Spark's predictions come in one table with their labels
            labels = (fit.labels.names for each in predictions for fit in each.fits)
            if truth.columns.names not in labels or predicted.rows is not truth.rows:
                continue
        m.graph.outcomes += bool(predictions)
        scored = [each for each in predictions if _is_truth(each, truth)]
        if not predictions and not influences_of(truth, Guess):
            scored = _confirmed(m, [predicted], truth)
        if scored:
            metric = scorer("a comparison", None, "accuracy" if is_accuracy else None)
            return _record(m, metric, scored, truth)
    return NO_INFLUENCES


def _is_truth(prediction: Prediction, truth: Data) -> bool:
    shared = truth.rows.ancestry & prediction.rows.ancestry
    if any(
        fit.labels.names & truth.columns.names or not shared.isdisjoint(fit.rows.ancestry)
        for fit in prediction.fits
    ):
        return True
    if truth.shape is Shape.ROW and truth.rows is prediction.rows:
        return True  # the labels of the same batch
    if truth.is_rows and names_labels(truth.name):
        return True
    cause = truth.rows.cause
    return isinstance(cause, Division) and any(map(prediction.rows.derives_from, cause.parts))
