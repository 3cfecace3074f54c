"""The shape of a catalog row, and the roles and traits that a row can have.

Roles and traits are plain strings, since the catalog is imported before every check.
"""

from typing import Literal, NamedTuple

Role = Literal[
    # Objects
    "sampler",
    "splitter",
    "transformer",
    "model",
    "search",
    "pipeline",
    "loss",
    # Calls that divide rows
    "split",
    "split_parts",
    "cross_validate",
    # Calls that pick or copy rows
    "sample",
    "resample",
    "shuffle",
    "choice",
    "positions",
    "random_mask",
    "repeat",
    "stack",
    "unique",
    "where",
    "delete",
    "difference",
    "member",
    "subset",
    "augment",
    # Calls that learn
    "statistic",
    "rescale",
    "train",
    "metric",
    "choose",
    # Calls that make or pass on rows
    "load",
    "unpickle",
    "save",
    "fresh",
    "table",
    "dataset",
    "combine",
    "merge",
    "keep",
    "method",
    "clone",
    "partial",
    "generator",
    "delayed",
    "configure",
    "search_path",
    "exit",
    "scalar",
]

Trait = Literal[
    # Samplers
    "adds",
    "removes",
    "wraps",  # resamples as the function in `func` does
    "neighbours",  # takes a neighbour count that a small fold may not meet
    # Splitters and splits
    "groups",
    "stratified",
    "ordered",
    "leave_out",
    "rebalanced",
    "single",  # is one split when `n_splits` is 1
    "by_side",  # returns all training arrays first, then all held-out ones
    "predicts",  # returns predictions, takes the model to score, or predicts by `transform`
    "own_folds",  # takes groups only through its folds
    # Transformers and statistics
    "learns",
    "supervised",
    "fills",
    "detector",
    "extreme",
    "relevance",
    # Pipelines
    "samplers",  # accepts samplers as steps
    "variadic",
    "parallel",
    # Models and metrics
    "stateful",
    "balances",
    "accuracy",
    "ranking",
    "curve",
    "regression",
    # Other calls
    "one_row",
    "replace",
    "columns",
    "well_known",  # recognised by its bare name when no import shows where it is from
]


class Entry(NamedTuple):
    name: str
    role: Role
    traits: tuple[Trait, ...] = ()
    signature: str = ""
    """Positional parameters in order. `X=data` is a parameter `data` that plays the part of `X`.

    Parameters after `*` are keywords only.
    """

    def has(self, *traits: Trait) -> bool:
        """Whether it has any of the traits."""
        return traits[0] in self.traits or (len(traits) > 1 and self.has(*traits[1:]))


def entries(role: Role, names: str, *traits: Trait, signature: str = "") -> list[Entry]:
    return [Entry(name, role, traits, signature) for name in names.split()]


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
