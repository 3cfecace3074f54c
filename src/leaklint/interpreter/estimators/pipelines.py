"""The steps of pipelines, and which samplers were put among them."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.graph.events import Placement
from leaklint.graph.site import Site
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Dict,
    Estimator,
    Instance,
    Item,
    Seq,
    Value,
    constant,
    options,
)

MAX_DEPTH = 4


class PipelineStep(NamedTuple):
    name: object
    value: Value
    site: Site


def steps(pipeline: Estimator) -> list[PipelineStep]:
    return [
        step
        for option in options(pipeline.steps or Seq.of())
        for item in (option.items if isinstance(option, Seq) else [Item(option)])
        for step in _step(item, pipeline.site)
    ]


def _step(item: Item, default: Site) -> Iterator[PipelineStep]:
    for option in options(item.value):
        parts = option.values if isinstance(option, Seq) else [option]
        name = constant(parts[0]) if len(parts) > 1 else None
        for value in parts:
            for member in value.values if isinstance(value, Seq) else [value]:
                if any(isinstance(o, Estimator | Instance) for o in options(member)):
                    yield PipelineStep(name, member, item.site or default)


def parts_of(value: Value | None, depth: int = 0) -> Iterator[Estimator]:
    """An estimator, and every estimator inside it."""
    for option in options(value) if value and depth <= MAX_DEPTH else ():
        if isinstance(option, Estimator):
            yield option
            yield from parts_of(option.arguments.get("estimator"), depth + 1)
            for step in steps(option):
                yield from parts_of(step.value, depth + 1)


def note_steps(m: Machine, pipeline: Estimator) -> None:
    """Record the steps as they are now. Call after every change to them."""
    here, record, known = m.site(), pipeline.record, steps(pipeline)
    for step in known:
        if step.site.can_meet(here):
            _place(m, step.site, step.value, pipeline)
    inner = known if pipeline.has("parallel") else known[:-1]
    record.inner_steps |= {
        option.record
        for step in inner
        for option in options(step.value)
        if type(option) is Estimator
    }
    record.has_unknown_steps |= _has_unknown_steps(pipeline.steps)


def _has_unknown_steps(listed: Value | None) -> bool:
    if not isinstance(listed, Seq):
        return True
    inner = (v.values[-1] if isinstance(v, Seq) and v.items else v for v in listed.values[:-1])
    return not all(
        isinstance(option, Const | Instance | Estimator)
        for step in inner
        for option in options(step)
    )


def _place(
    m: Machine, site: Site, value: Value, pipeline: Estimator, candidate: bool = False
) -> None:
    for option in options(value):
        if (
            isinstance(option, Estimator)
            and option.entry.role == "sampler"
            and not m.frame.callee_is_uncertain
        ):
            m.graph.placements.append(Placement(site, option.record, pipeline.record, candidate))


def set_steps(m: Machine, pipeline: Estimator, settings: dict[str, Value]) -> None:
    """`pipeline.set_params(step=...)`."""
    for name, value in settings.items():
        if "__" not in name:
            _place(m, m.site(), value, pipeline)


def note_grid(m: Machine, search: Estimator) -> None:
    """Record the samplers that a parameter grid swaps into the searched pipeline."""
    pipeline, grid = search.arguments.get("estimator"), search.arguments.get("grid")
    if not isinstance(pipeline, Estimator) or pipeline.entry.role != "pipeline":
        return
    for table in grid.values if isinstance(grid, Seq) else [grid]:
        if not isinstance(table, Dict):
            continue
        for name, candidates in table.named().items():
            if "__" not in name and isinstance(candidates, Seq):
                for candidate in candidates.values:
                    _place(m, table.site or search.site, candidate, pipeline, candidate=True)
