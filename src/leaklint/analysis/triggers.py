"""Words without which no rule can find anything, so that a file can be passed over unparsed."""

from collections.abc import Iterable, Set

from leaklint.catalog import PACKAGES, imbalanced
from leaklint.catalog.entry import Role, names_with, words
from leaklint.catalog.estimator_members import MEMBERS

_METHOD_SPLITS = ("train_test_split", "randomSplit", "validation_split")


def _named(*roles: Role) -> frozenset[str]:
    return frozenset(
        entry.name.partition(".")[0]
        for table in PACKAGES.values()
        for entry in table.values()
        if entry.role in roles and "ordered" not in entry.traits[: entry.role == "split_parts"]
    )


_DIVIDES = _named("split", "split_parts", "splitter", "search", "cross_validate").union(
    _METHOD_SPLITS
)
_FITS = _named("train") | names_with(MEMBERS, "fit") | {"backward"}
_KEYWORDS = words("validation_data validation_split eval_set evals valid_sets")
"""Arguments that make `fit` score."""
_SCORES = (
    names_with(MEMBERS, "score") | _named("metric", "loss") | {"train"} | _KEYWORDS | {"backward"}
)
_SAMPLERS = _named("sampler") | words("fit_resample fit_sample") | {*imbalanced.TABLES}
_PIPELINES = _named("pipeline")

_PREDICTS = names_with(MEMBERS, "predict") | _SCORES | words("fit_predict cross_val_predict")
ACTIONS = _DIVIDES | _FITS | _PREDICTS | _PIPELINES | words("fit_resample fit_sample")

_ONLY_WITH = {
    name: {package for package, table in PACKAGES.items() if name in table}
    for name in ("train", "cv", "setup", "ols", "glm", "logit")
}
"""Everyday words that are library functions only where that library is named."""
_ONLY_WITH["train"] |= {"xgb", "lgb"}
_ONLY_WITH["cv"] |= {"xgb", "lgb"}

_SEPARATORS = bytes(c if chr(c).isalnum() or c == 95 else 32 for c in range(128)) + b" " * 128


def words_in(text: str) -> set[str]:
    """The ASCII words of a text. Those after an escaped line end count too."""
    ascii_text = text.replace("\\n", " ").encode("ascii", "replace")
    return set(ascii_text.translate(_SEPARATORS).decode().split())


def may_leak(seen: Set[str], declared: Iterable[str] = (), scores_by_hand: bool = True) -> bool:
    def has(names: Iterable[str]) -> bool:
        return not seen.isdisjoint(names)

    seen = seen - {name for name, packages in _ONLY_WITH.items() if not has(packages)}

    return (
        has(_DIVIDES)
        or (has(_FITS) and has(_PREDICTS if scores_by_hand else _SCORES))
        or (has(_SAMPLERS) and (has(_PIPELINES) or "split" in seen))
        or has(name.rpartition(".")[2] for name in declared)
    )
