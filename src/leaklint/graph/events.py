"""What models did with rows, and the other things that rules and fixes ask about."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from leaklint.catalog.entry import Entry
from leaklint.graph.columns import NO_COLUMNS, Columns
from leaklint.graph.components import Component
from leaklint.graph.influences import Influence, Influences
from leaklint.graph.rows import Rows
from leaklint.graph.site import Site


@dataclass(eq=False, slots=True)
class Fit:
    site: Site
    model: Component
    rows: Rows
    subject: str
    columns: Columns
    influences: Influences
    labels: Columns
    is_stateful: bool = False
    """The model keeps its weights from one fit to the next."""
    previous: tuple[Fit, ...] = ()
    """Earlier fits whose weights the model still had."""
    imbalance: str = ""
    """The argument or step that shows the classes to be imbalanced."""
    models: tuple[Component, ...] = ()
    """The model, and every estimator inside it."""
    choices: frozenset[Choice] = frozenset()
    """The choices of an epoch that it made itself."""
    saved_choices: frozenset[Choice] = frozenset()
    """Those that went into a checkpoint, and count once that is loaded."""
    is_stepped: bool = False
    """For a `backward`, an optimiser's step follows before the gradients are cleared."""
    is_doubtful: bool = False
    """The call may only hand the rows over, so it is no evidence of training on all of them."""
    guessed_from: str = ""
    """The call, where only its shape shows it to be a fit. It counts once its model is scored."""

    @property
    def samplers(self) -> list[Component]:
        return [model for model in self.models if model.entry.role == "sampler"]


@dataclass(eq=False, slots=True)
class Prediction(Influence):
    model: Component
    fits: tuple[Fit, ...]
    """The model's last fit, on each branch that may have led here."""
    rows: Rows
    subject: str
    columns: Columns
    influences: Influences
    scores: list[Score] = field(default_factory=list)
    choices: frozenset[Choice] = frozenset()
    """Choices that went into the model's settings."""
    monitors: bool = False
    """Made by `fit` itself, on validation rows."""


@dataclass(eq=False, slots=True)
class Score(Influence):
    metric: Entry
    prediction: Prediction
    choices: frozenset[Choice] = frozenset()
    """Choices that went into the scored predictions."""
    truth: Columns = NO_COLUMNS


@dataclass(eq=False, slots=True)
class Guess(Influence):
    """What may be a prediction. It becomes one when it is compared with the truth."""

    prediction: Prediction
    is_named: bool
    """A name on the way to it speaks of training or predicting, so that less evidence will do."""


@dataclass(eq=False, slots=True)
class Weights(Influence):
    """Numbers that were computed from features and labels together, as a gradient is."""

    fit: Fit


ChoiceKind = Literal["comparison", "position", "search", "stopping"]
"""Rival scores are compared, so that the best is at hand; a position is picked on one curve; a
tuner tries an objective; or a `fit` watches some rows."""


@dataclass(eq=False, slots=True)
class Choice(Influence):
    """The best of several scores was picked."""

    scores: tuple[Score, ...]
    kind: ChoiceKind
    given: Site | None = None
    """Where a trainer was given the rows, if that is another statement."""


@dataclass(eq=False, slots=True)
class Augmentation(Influence):
    name: str


class Placement(NamedTuple):
    """A sampler that was made a step of a pipeline, and the step that follows it."""

    site: Site
    sampler: Component
    pipeline: Component
    is_candidate: bool = False
    """It is one of a parameter grid's values."""


GroupRoute = Literal["argument", "folds", "routing"]
"""How groups can reach a splitter: as `groups=`; in folds that are computed beforehand; or, from
outside a pipeline or outer folds, by scikit-learn's metadata routing."""


class GroupUse(NamedTuple):
    """A call that makes folds, and whether it was given groups."""

    site: Site
    splitter: Component | None
    given: bool | None
    """None where what is passed may or may not be groups."""
    route: GroupRoute


class Handling(NamedTuple):
    """Something that was done with resampled rows. A fix must leave it working."""

    rows: Rows
    name: str
    """The function or method, or `[]` for a subscript whose meaning depends on the table's type."""
    is_known: bool
    """It is a plot, a metric, a division or the user's own function."""


@dataclass(eq=False, slots=True)
class Crossing:
    """What one program saved, and another has read."""

    name: str
    """The path as the reader spells it."""
    written: Site
    read: Site
    launch: Site
    """The read for which the writer was run. It is the outermost caller of all that it did."""
    rows: tuple[Rows, ...]
    """Those of the tables in it, and those on which anything in it was fitted."""
    sites: frozenset[Site]
    """Where the things in it were learned or fitted."""

    def carries(self, site: Site) -> bool:
        """Whether what happened at the site has shaped the content."""
        return any(other.place == site.place for other in self.sites) or any(
            node.cause and node.cause.site.place == site.place
            for rows in self.rows
            for node in rows.ancestry
        )
