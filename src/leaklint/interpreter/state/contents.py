"""Values as they are saved: copies that later changes do not reach, and what is in them."""

from leaklint.graph.events import Fit, Prediction
from leaklint.graph.influences import Influence
from leaklint.graph.rows import Learning, Rows
from leaklint.graph.site import Site
from leaklint.interpreter.state.likeness import contents
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Data,
    Dict,
    Either,
    Estimator,
    Function,
    Instance,
    Scalar,
    Seq,
    Shape,
    Value,
)

MAX_DEPTH = 5


def snapshot(m: Machine, value: Value) -> Value | None:
    """None if nothing is known of it."""
    if isinstance(value, Either):
        copies = [copy for option in value.options if (copy := snapshot(m, option))]
        return m.heap.join(copies) if copies else None
    if isinstance(value, Scalar) or (isinstance(value, Data) and value.shape is Shape.ROW):
        return None
    return _copy(m, value, {}, 0)


def _copy(m: Machine, value: Value, made: dict[Value, Value], depth: int) -> Value:
    def inner(item: Value) -> Value:
        if item not in made:
            made[item] = item  # it may hold itself
            made[item] = _copy(m, item, made, depth + 1) if depth < MAX_DEPTH else item
        return made[item]

    match value:
        case Data():
            table = value.derived()
            table.model = value.model and value.model.duplicate()
            table.is_list, table.mask = value.is_list, value.mask
            return table
        case Seq():
            seq = value.copy()
            seq.items, seq.depth = tuple(i._replace(value=inner(i.value)) for i in value.items), 0
            return seq
        case Dict():
            return Dict({k: (key, inner(v)) for k, (key, v) in value.entries.items()}, value.open)
        case Estimator():
            return value.duplicate()
        case Instance():
            names = {name: inner(item) for name, item in value.names.items()}
            return Instance(value.cls, names, value.model.duplicate())
    return value


class Contents:
    """The rows, the learned things and the fits inside a value."""

    def __init__(self, value: Value) -> None:
        self.rows: dict[Rows, None] = {}
        self.influences: set[Influence] = set()
        self.fits: list[Fit] = []
        seen, pending = set[Value](), [value]
        while pending:
            if (item := pending.pop()) not in seen and not isinstance(item, Function):
                seen.add(item)
                pending += self._take(item)

    def _take(self, value: Value) -> list[Value]:
        if isinstance(value, Data):
            if value.shape is not Shape.SUMMARY:
                self.rows[value.rows] = None
            self._add(*value.summary, *(influence for influence, _ in value.influences))
        elif isinstance(value, Estimator):
            self.fits += value.fits
            self._add(*(influence for influence, _ in value.learned))
            for fit in value.fits:
                self.rows[fit.rows] = None
                self._add(*(influence for influence, _ in fit.influences))
        model = value.model if isinstance(value, Data | Instance) else None
        return [*(item for _, item in contents(value)), *filter(None, [model])]

    def _add(self, *influences: Influence) -> None:
        self.influences.update(influences)
        for influence in sorted(influences, key=lambda each: each.rank):
            if isinstance(influence, Learning | Prediction):
                self.rows[influence.rows] = None

    @property
    def sites(self) -> frozenset[Site]:
        events: list[Fit | Influence] = [*self.fits, *self.influences]
        return frozenset(event.site for event in events)
