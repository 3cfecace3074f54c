"""The words without which a rule cannot find anything, so that a file can be passed over."""

import re
from collections.abc import Set
from typing import Literal

from leaklint.catalog import ESTIMATOR_MEMBERS, PACKAGES, TABLE_METHODS, imbalanced, shapes
from leaklint.catalog.entry import Role, Trait, words
from leaklint.graph.roles import names_held_out_labels

Kind = Literal["divides", "fits", "scores", "samplers", "pipelines"]
Needs = tuple[tuple[Kind, ...], ...]
"""A rule can find something only where there are words of all the kinds in one of these."""

DIVISION: Needs = (("divides",),)
HELD_OUT: Needs = (*DIVISION, ("fits", "scores"))
"""Slices, masks and separate tables are shown to be a split by a fit and a score."""


def _named(*roles: Role, trait: Trait | None = None) -> frozenset[str]:
    return frozenset(
        entry.name.partition(".")[0]
        for table in (*PACKAGES.values(), TABLE_METHODS, ESTIMATOR_MEMBERS)
        for entry in table.values()
        if entry.role in roles and not (entry.role == "split_parts" and "ordered" in entry.traits)
        if trait is None or entry.has(trait)
    )


PREDICTS = _named("predict", "fit_predict")
"""Predictions are scored by hand when they are compared: `(model.predict(X) == y).mean()`."""
NETWORKS = _named("model", trait="stateful") | _named("load_model")
"""These predict when they are called: `network(X)`."""
_BY_SHAPE = "by shape"
"""Stands among a text's words if it may have a model that the catalog lacks, or save two parts."""
WORDS: dict[Kind, frozenset[str]] = {
    "divides": _named(
        "split",
        "split_parts",
        "split_table",
        "split_inside",
        "out_of_bag",
        "splitter",
        "search",
        "cross_validate",
        "random_split",
        "named_split",
    )
    | {"validation_split", "splitfolders", "getattr", _BY_SHAPE},
    "fits": _named("train", "fit", "fit_transform", "fit_predict", "backward"),
    "scores": _named("score", "metric", "loss", "backward")
    | PREDICTS
    | NETWORKS
    | words("train validation_data eval_set evals valid_sets pyspark"),
    "samplers": _named("sampler") | words("fit_resample fit_sample") | {*imbalanced.TABLES},
    "pipelines": _named("pipeline"),
}

METRICS = _named("metric", "loss") - _named("metric", trait="counts")
"""A call of one of these is a score, even if its model is never found."""
SCORING_METHODS = _named("score")

_ONLY_WITH = {
    name: {package for package, table in PACKAGES.items() if name in table}
    for name in ("train", "cv", "setup", "ols", "glm", "logit")
}
"""Everyday words that are library functions only where that library is named."""
_ONLY_WITH["train"] |= {"xgb", "lgb"}
_ONLY_WITH["cv"] |= {"xgb", "lgb"}
_ONLY_WITH["getattr"] = {"model_selection"}

_TABLES = words("numpy np pandas pd torch tensorflow jax polars")
_MODEL_WORD = re.compile(f"{shapes.TRAINING}|{shapes.PREDICTING}")
_OTHER_MODELS = re.compile(
    r"\.T *+(?:@|,|\.dot)|lstsq|feed_dict|Session\(|grad\(|def (?:fit|update|step)\(|\.train\(\w"
)
_HELD_OUT = re.compile(
    r"(?i)\b(?=\w*?(?:te|tst|val|dev|holdout))(?=\w*?(?:y|label|t[ar]|actual))\w+"
)
_CALLED = re.compile(r"\b([a-z_]\w*+)\(")
_SAVES = re.compile(rf"\.(?:{'|'.join(sorted(_named('save')))})\(")
_SEPARATORS = bytes(c if chr(c).isalnum() or c == 95 else 32 for c in range(128)) + b" " * 128


def plain_words(text: str) -> set[str]:
    """The ASCII words of a text. Those after an escaped line end count too."""
    ascii_text = text.replace("\\n", " ").encode("ascii", "replace")
    return set(ascii_text.translate(_SEPARATORS).decode().split())


def words_in(text: str) -> set[str]:
    """What `kinds_among` judges: the plain words, and one that stands for a shape."""
    found = plain_words(text)
    if not found.isdisjoint(_TABLES) and (
        not found.isdisjoint(METRICS)
        or _OTHER_MODELS.search(text)
        or any(map(names_held_out_labels, _HELD_OUT.findall(" ".join(found))))
        or _MODEL_WORD.search(" ".join({*_CALLED.findall(text)} - ESTIMATOR_MEMBERS.keys()).lower())
        or may_save_parts(text)
    ):
        found.add(_BY_SHAPE)
    return found


def may_save_parts(text: str) -> bool:
    """One call can, in a loop or a function, or if it takes several tables."""
    saves = [*_SAVES.finditer(text)]
    if len(saves) != 1:
        return bool(saves)
    line = text[text.rfind("\n", 0, saves[0].start()) + 1 : saves[0].end()]
    return bool(re.search(r"^\s|for |savez|dump|savemat", line))


def kinds_among(seen: Set[str]) -> set[Kind]:
    seen = seen - {name for name, packages in _ONLY_WITH.items() if seen.isdisjoint(packages)}
    return {kind for kind, names in WORDS.items() if not seen.isdisjoint(names)}
