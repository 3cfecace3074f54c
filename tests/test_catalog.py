"""The catalog, held against the installed libraries."""

import inspect
import warnings

import category_encoders
import imblearn.utils.testing
import numpy as np
import pytest
import rebalancedcv
import sklearn.model_selection
import sklearn.utils
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401

from leaklint import catalog


def entry(cls):
    return catalog.lookup(f"{cls.__module__}.{cls.__name__}")


def classes(*modules):
    found = {cls for module in modules for _, cls in inspect.getmembers(module, inspect.isclass)}
    return sorted(
        (cls for cls in found if not inspect.isabstract(cls)), key=lambda cls: cls.__name__
    )


SAMPLERS = [
    cls for _, cls in imblearn.utils.testing.all_estimators() if hasattr(cls, "_fit_resample")
]
SPLITTERS = [
    cls
    for cls in classes(sklearn.model_selection, rebalancedcv, imblearn.model_selection)
    if hasattr(cls, "split") and not cls.__name__.startswith("Base")
]
TRANSFORMERS = [cls for _, cls in sklearn.utils.all_estimators("transformer")] + classes(
    category_encoders
)


def test_the_libraries_were_searched():
    assert len(SAMPLERS) > 20 and len(SPLITTERS) > 20 and len(TRANSFORMERS) > 90


@pytest.mark.parametrize("cls", SAMPLERS)
def test_every_sampler(cls):
    known = entry(cls)
    assert known.role == "sampler"
    assert ("removes" in known.traits) == (
        cls._sampling_type in ("under-sampling", "clean-sampling")
    )
    if "neighbours" in known.traits:
        assert {"k_neighbors", "n_neighbors"} & set(inspect.signature(cls).parameters)


@pytest.mark.parametrize("cls", SPLITTERS)
def test_every_splitter(cls):
    known = entry(cls)
    assert known.role == "splitter"
    if "groups" in known.traits:
        splitter = cls(1) if cls.__name__ == "LeavePGroupsOut" else cls()
        groups = np.arange(40) // 4
        with warnings.catch_warnings(action="error"):
            train, test = next(splitter.split(np.zeros((40, 1)), np.arange(40) % 2, groups))
        assert set(groups[train]).isdisjoint(groups[test])
    else:
        assert "Group" not in cls.__name__


@pytest.mark.parametrize("cls", TRANSFORMERS)
def test_every_transformer(cls):
    models = {"IsotonicRegression", "VotingClassifier", "VotingRegressor"}
    assert (entry(cls) is None) == (cls.__name__ in models)


@pytest.mark.parametrize(
    "cls", [cls for name, cls in sklearn.utils.all_estimators() if name.endswith("CV")]
)
def test_every_estimator_with_folds_inside(cls):
    assert entry(cls).role == "search"


def test_every_feature_engine_transformer():
    from feature_engine import creation, discretisation, encoding, imputation, outliers, selection

    for cls in classes(creation, discretisation, encoding, imputation, outliers, selection):
        assert entry(cls).role == "transformer", cls
