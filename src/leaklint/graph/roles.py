"""What a name says that some rows are for. It may show their role, and never an overlap."""

import re
from functools import lru_cache
from typing import Literal

PartRole = Literal["train", "validation", "test", "submission"]

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ROLES: dict[PartRole, re.Pattern[str]] = {
    "train": re.compile(r"[xy]?train\w*|trn?"),
    "validation": re.compile(r"[xy]?val(?:id\w*|set|loader|data)?|dev(?:set)?|eval"),
    "test": re.compile(r"[xy]?test\w*|te|tst|holdout"),
    "submission": re.compile(r"sub|submi\w+"),
}


_LABELS = re.compile(r"y|y(?:test|true|val\w*)|labels?|targets?|truth|true|actuals?")


def name_words(name: str) -> list[str]:
    """The words of `validLoader` or `data/X_test.csv`, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def roles_in(name: str) -> frozenset[PartRole]:
    words = name_words(name)
    return frozenset(role for role, word in _ROLES.items() if any(map(word.fullmatch, words)))


def names_labels(name: str) -> bool:
    return any(map(_LABELS.fullmatch, name_words(name)))


def names_held_out_labels(name: str) -> bool:
    """`y_test`, `valid_labels`."""
    return not roles_in(name).isdisjoint(("test", "validation")) and names_labels(name)
