"""Words without which no rule can find anything, so that a file can be passed over unparsed."""

from collections.abc import Iterable

from leaklint.catalog import PACKAGES, imbalanced, scikit_learn
from leaklint.catalog.entry import Role

_METHOD_SPLITS = ("train_test_split", "randomSplit", "validation_split")


def _words(*roles: Role) -> frozenset[str]:
    return frozenset(
        entry.name.partition(".")[0]
        for table in PACKAGES.values()
        for entry in table.values()
        if entry.role in roles and "ordered" not in entry.traits[: entry.role == "split_parts"]
    )


_DIVIDES = _words("split", "split_parts", "splitter", "search", "cross_validate").union(
    _METHOD_SPLITS
)
_FITS = _words("train") | scikit_learn.FIT_METHODS | {"backward"}
_PREDICTS = scikit_learn.PREDICT_METHODS | scikit_learn.SCORE_METHODS | _words("metric", "loss")
_PREDICTS |= {"validation_data", "eval_set", "evals", "valid_sets", "backward"}
_SAMPLERS = _words("sampler") | scikit_learn.RESAMPLE_METHODS | {*imbalanced.TABLES}
_PIPELINES = _words("pipeline")

_SEPARATORS = bytes(c if chr(c).isalnum() or c == 95 else 32 for c in range(128)) + b" " * 128


def words_in(text: str) -> set[str]:
    """The ASCII words of a text. Those after an escaped line end count too."""
    ascii_text = text.replace("\\n", " ").encode("ascii", "replace")
    return set(ascii_text.translate(_SEPARATORS).decode().split())


def may_leak(words: set[str], declared: Iterable[str] = ()) -> bool:
    def has(names: Iterable[str]) -> bool:
        return not words.isdisjoint(names)

    return (
        has(_DIVIDES)
        or (has(_FITS) and has(_PREDICTS))
        or (has(_SAMPLERS) and (has(_PIPELINES) or "split" in words))
        or has(name.rpartition(".")[2] for name in declared)
    )
