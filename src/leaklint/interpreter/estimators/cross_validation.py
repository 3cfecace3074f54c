"""Calls that make folds inside themselves: `cross_val_score` and kin, and searches."""

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import Columns
from leaklint.graph.events import GroupRoute
from leaklint.graph.order import Arrangement, Order
from leaklint.graph.rows import Division
from leaklint.graph.site import Site
from leaklint.interpreter.estimators import guessing, pipelines, scoring
from leaklint.interpreter.estimators.estimators import unknown_model
from leaklint.interpreter.rows import splitting
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_data, as_table, labels_in
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    UNKNOWN,
    Const,
    Data,
    Dict,
    Estimator,
    Folds,
    Scalar,
    Seq,
    Value,
    constant,
    is_given,
)


def run_search(m: Machine, search: Estimator, X: Data, labels: Columns, call: Call) -> None:
    if constant(search.arguments.get("cv")) == "prefit" or any(
        part.has("frozen") for part in pipelines.parts_of(search)
    ):
        return
    table = X.derived()
    table.labels = labels
    named = search.arguments | {"X": table, "y": call.get(1, "y", "y_train") or NONE}
    if groups := call.get(2, "groups"):
        named["groups"] = groups
    _cross_validate(m, search.entry, named, call.open or search.record.open, search)


def cross_validate(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    if "X" not in named:
        if not entry.has("predicts"):
            m.graph.loose_scores.append((m.site(), entry, ()))
        return m.unknown()
    return _cross_validate(m, entry, named, call.open)


def cross_validate_method(m: Machine, entry: Entry, model: Estimator, call: Call) -> Value | None:
    """CatBoost's `grid_search`, which then fits the model, and an experiment's `setup`."""
    named = call.named(entry)
    X = as_data(m, named.get("X"))
    if X is None or not X.is_rows:
        return None
    scores = _cross_validate(m, entry, named | {"estimator": model}, True)
    m.call_method(model, "fit", Call([X, named.get("y", NONE)]))
    return scores


def _may_hold_groups(parameters: Value | None) -> bool:
    if isinstance(parameters, Dict) and not parameters.open:
        return any(name.endswith("groups") for name in parameters.named())
    return is_given(parameters)


def _cross_validate(
    m: Machine,
    entry: Entry,
    named: dict[str, Value],
    may_have: bool,
    search: Estimator | None = None,
) -> Value:
    X, y, cv = as_table(m, named["X"]), named.get("y", NONE), named.get("cv")
    if isinstance(cv, Folds):
        splitter: Estimator | None = cv.splitter
    else:
        splitter = cv if isinstance(cv, Estimator) and cv.entry.role == "splitter" else None
    division = splitting.folds_template(m, entry.name, X, splitter)
    if splitter is None:
        division.order = _order_without_splitter(entry, named, division)
        if "stratified" in entry.signature and not is_given(cv):  # XGBoost's are not, by default
            division.stratified = None if is_given(named.get("stratified")) else False
    labels = as_data(m, y)
    division.internal, division.read = True, {0, 1}
    division.labels = labels_in(m, X, y) or X.labels
    division.has_plain_labels = labels is not None and splitting.is_plain(labels)
    division.search = search.record if search else None
    division.reports = not (entry.role == "search" and entry.has("own_folds"))
    has_params = any(_may_hold_groups(named.get(name)) for name in ("params", "fit_params"))
    is_confined = entry.has("confines") and is_given(named.get("groups"))
    if (cv is splitter or isinstance(cv, Const | None)) and not is_confined:
        may_have |= (
            has_params
            or "enable_metadata_routing" in m.process.settings
            or (entry.role != "search" and entry.has("own_folds"))
            or entry.has("holds_out")
        )
        splitting.note_groups(m, division, named.get("groups"), may_have, _route(m, entry))
    m.graph.divide(division)
    estimator = named.get("estimator") or unknown_model(m, entry.name, Call([], named))
    train, held = (splitting.part(m, X, division, side) for side in (0, 1))
    y_train = splitting.part(m, labels, division, 0) if labels else y

    def one_fold() -> Value:
        for part in pipelines.parts_of(estimator):  # the folds work on clones
            m.heap.touch(part)
            part.fits = part.fits if part.has("frozen") else ()
        m.call_method(estimator, "fit", Call([train, y_train], {}, has_params or may_have))
        return m.call_method(estimator, "predict", Call([held]))

    with m.entered() as frame:
        frame.loops += (division.site,)
        predicted, _ = m.heap.attempt(one_fold)
        if entry.has("predicts"):
            return predicted
        default = None if entry.has("own_folds", "holds_out") else "accuracy"
        metric = scoring.scorer(entry.name, named.get("scoring"), default)
        scores = scoring.score(m, metric, [predicted])
    if constant(named.get("return_estimator")) is not True:
        return scores
    models = unknown_model(m, entry.name)  # between them, they have been fitted on every row
    guessing.fit(m, models, X, division.labels)
    results = Dict({}, True)
    m.set_item(results, Const("estimator"), Seq.of(models, is_open=True))
    m.set_item(results, Scalar(), scores)
    return results


def _order_without_splitter(
    entry: Entry, named: dict[str, Value], division: Division
) -> Order | None:
    """scikit-learn's default folds keep the rows' order, and the boosting libraries' shuffle."""
    shuffles = constant(named.get("shuffle"), entry.role != "search" and entry.has("own_folds"))
    if shuffles is UNKNOWN or not isinstance(named.get("cv"), Const | None):
        return Order(Arrangement.UNKNOWN, division.site)
    return Order(Arrangement.SHUFFLED, division.site) if shuffles else division.order


def _route(m: Machine, entry: Entry) -> GroupRoute:
    frame = m.frame
    if frame.nesting > 1 or any(
        isinstance(loop, Site) and loop.node is frame.node for loop in frame.loops
    ):
        return "routing"
    return "folds" if entry.has("own_folds") else "argument"
