"""Making library objects."""

from leaklint.catalog import ESTIMATOR_MEMBERS
from leaklint.catalog.entry import Entry
from leaklint.catalog.settings import VARIANTS, as_set_up
from leaklint.interpreter.estimators import pipelines
from leaklint.interpreter.estimators.layers import hold
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Data,
    Estimator,
    Seq,
    Value,
    constant,
    options,
)


def construct(m: Machine, entry: Entry, call: Call) -> Estimator:
    named = call.named(entry)
    if entry.has("frozen") and isinstance(inner := named.get("estimator"), Estimator):
        frozen = inner.duplicate()
        frozen.record.entry = inner.entry._replace(traits=(*inner.entry.traits, "frozen"))
        return frozen
    if entry.name in VARIANTS:
        entry = as_set_up(entry, {name: constant(value) for name, value in named.items()})
    estimator = Estimator(entry, m.site(), named, call.open)
    if isinstance(layers := named.get("layers"), Seq):
        hold(m, layers.values)
    if entry.role == "pipeline":
        steps = Seq.of(*call.args) if entry.has("variadic") else estimator.arguments.get("steps")
        estimator.steps = steps
        if isinstance(steps, Seq):
            steps.owner = estimator
        m.graph.pipelines.append(estimator.record)
        pipelines.note_steps(m, estimator)
    elif entry.role == "search":
        pipelines.note_grid(m, estimator)
    return estimator


def unknown_model(m: Machine, name: str, call: Call | None = None) -> Estimator:
    return construct(m, Entry(name, "model"), call or Call([]))


def step_of(m: Machine, pipeline: Estimator, key: Value) -> Value:
    """`pipeline["name"]`, and `vectors[words]`."""
    if pipeline.has("eager") and isinstance(key, Data):
        return m.call_method(pipeline, "transform", Call([key]))
    named = (step.value for step in pipelines.steps(pipeline) if step.name == constant(key))
    return next(named, pipeline)


def is_method(name: str) -> bool:
    """Whether calling this on an unknown value shows that value to be an estimator."""
    return name in ESTIMATOR_MEMBERS and ESTIMATOR_MEMBERS[name].has("shows_model")


def clone(m: Machine, entry: Entry, call: Call) -> Value:
    def unfitted(value: Value) -> Value:
        if not isinstance(value, Estimator):
            return m.unknown() if isinstance(value, Data) else value
        twin = value.duplicate()
        if not value.has("frozen"):
            twin.fits, twin.learned = (), frozenset()
        return twin

    return m.each(call.get(0, "estimator") or NONE, unfitted)


def configure(m: Machine, entry: Entry, call: Call) -> Value:
    """scikit-learn's `set_config`."""
    for name, value in call.kwargs.items():
        m.heap.bind(m.process.settings, name, value)
    return NONE


def explainer(m: Machine, entry: Entry, call: Call) -> Value:
    """What it says of each column comes from the model's fit."""
    made = Estimator(Entry(entry.name, "model", ("relevance",)), m.site(), {})
    made.fits = tuple(
        fit for part in options(call.get(0, "model") or NONE) for fit in getattr(part, "fits", ())
    )
    return made
