"""Layers that were adapted to rows, such as Keras's `Normalization`."""

from collections.abc import Iterable

from leaklint.catalog.entry import Entry
from leaklint.graph.influences import NO_INFLUENCES, Influences
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import NONE, Estimator, Seq, Value


def hold(m: Machine, layers: Iterable[Value]) -> None:
    """Layers are made part of a network. Which network is not followed."""
    adapted = [v for v in layers if isinstance(v, Estimator) and v.entry.role == "transformer"]
    if adapted:
        known = m.process.settings.get("layers")
        earlier = known.values if isinstance(known, Seq) else []
        m.heap.bind(m.process.settings, "layers", Seq.of(*earlier, *adapted))


def add_layer(m: Machine, entry: Entry, model: Estimator, call: Call) -> Value | None:
    hold(m, call.values)
    return NONE if model.stateful else None


def learned_by_layers(m: Machine, model: Estimator) -> Influences:
    layers = m.process.settings.get("layers")
    held = layers.values if model.stateful and isinstance(layers, Seq) else []
    return NO_INFLUENCES.union(*(each.learned for each in held if isinstance(each, Estimator)))
