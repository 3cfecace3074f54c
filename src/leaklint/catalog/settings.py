"""Arguments that change what a library object does."""

from collections.abc import Mapping
from typing import NamedTuple

from leaklint.catalog.entry import Entry, Role, Trait

ANY = object()
"""Any value but None and a string, which would name a way to learn the value."""


class Variant(NamedTuple):
    arguments: Mapping[str, object]
    traits: tuple[Trait, ...] = ()
    """They replace the row's own."""
    role: Role | None = None


_LEARNS: tuple[Trait, ...] = ("learns",)
_SUPERVISED: tuple[Trait, ...] = ("learns", "supervised")
_WITHOUT_FOLDS = [Variant({"cv": off}, _SUPERVISED, "transformer") for off in (0, None)]
_WITHOUT_HOLDOUT = [Variant({"train_split": off}, role="model") for off in (None, False)]

VARIANTS: dict[str, list[Variant]] = {
    "SimpleImputer": [Variant({"strategy": "constant"})],
    "OrdinalEncoder": [Variant({"encoding_method": "arbitrary"})],
    "CountVectorizer": [Variant({"vocabulary": ANY})],
    "TfidfVectorizer": [Variant({"vocabulary": ANY, "use_idf": False})],
    "TfidfTransformer": [Variant({"use_idf": False})],
    "SplineTransformer": [Variant({"knots": ANY})],
    "StandardScaler": [Variant({"with_mean": False, "with_std": False})],
    "SelectKBest": [Variant({"k": "all"})],
    "SelectPercentile": [Variant({"percentile": 100})],
    "SelectFromModel": [Variant({"prefit": True}, ("relevance",))],
    "CyclicalFeatures": [Variant({"max_values": ANY})],
    "LogCpTransformer": [Variant({"C": ANY})],
    "CategoricalImputer": [Variant({"imputation_method": "frequent"}, ("learns", "fills"))],
    "SmartCorrelatedSelection": [
        Variant({"selection_method": method}, _SUPERVISED)
        for method in ("model_performance", "corr_with_target")
    ],
    "SequentialFeatureSelector": _WITHOUT_FOLDS[:1],
    "ExhaustiveFeatureSelector": _WITHOUT_FOLDS,
    "ConnectivityMeasure": [Variant({"kind": "tangent"}, _LEARNS)],
    "ImageDataGenerator": [
        Variant({option: True}, ("optional", "learns", "scales"))
        for option in ("featurewise_center", "featurewise_std_normalization", "zca_whitening")
    ],
    **dict.fromkeys(
        ("NeuralNet", "NeuralNetClassifier", "NeuralNetBinaryClassifier", "NeuralNetRegressor"),
        _WITHOUT_HOLDOUT,
    ),
}


def as_set_up(entry: Entry, constants: Mapping[str, object]) -> Entry:
    """The row for an object with these arguments. One that is no constant may be any object."""
    for variant in VARIANTS.get(entry.name, ()):
        if all(
            name in constants and _matches(constants[name], wanted)
            for name, wanted in variant.arguments.items()
        ):
            return entry._replace(role=variant.role or entry.role, traits=variant.traits)
    return entry


def _matches(value: object, wanted: object) -> bool:
    return not isinstance(value, str | None) if wanted is ANY else value == wanted
