"""Library objects, such as models, samplers and splitters, as the graph remembers them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from leaklint.catalog.entry import Entry, Trait
from leaklint.graph.site import Site


class Setting(NamedTuple):
    """The form of an argument."""

    form: Literal["constant", "dict", "list", "other"]
    site: Site | None = None
    """Where a dict was made."""


@dataclass(eq=False, slots=True)
class Component:
    entry: Entry
    site: Site
    settings: dict[str, Setting] = field(default_factory=dict)
    """Every argument that it was given, when it was made or later."""
    open: bool = False
    """It may have been given more, behind a `*` or `**` that could not be followed."""
    inner_steps: frozenset[Component] = frozenset()
    """For a pipeline, the steps after which the rows must still be in line with the labels."""
    has_unknown_steps: bool = False

    @property
    def name(self) -> str:
        return self.entry.name

    def has(self, *traits: Trait) -> bool:
        return self.entry.has(*traits)
