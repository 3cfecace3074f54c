"""The steps of pipelines, and which samplers were put among them."""

from collections.abc import Iterator
from typing import NamedTuple

from leaklint.graph.graph import Placement
from leaklint.graph.site import Site
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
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


def note_samplers(m: Machine, pipeline: Estimator) -> None:
    """Record the samplers that are steps now. Call after every change to the steps."""
    here = m.site()
    for step in steps(pipeline):
        if step.site.can_meet(here):
            _place(m, step.site, step.value, pipeline)


def _place(
    m: Machine, site: Site, value: Value, pipeline: Estimator, candidate: bool = False
) -> None:
    for option in options(value):
        if (
            isinstance(option, Estimator)
            and option.entry.role == "sampler"
            and not m.callee_is_uncertain
        ):
            m.graph.placements.append(Placement(site, option, pipeline, candidate))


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
