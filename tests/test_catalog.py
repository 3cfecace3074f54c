"""The catalog, held against the installed libraries and against the code that reads it."""

import inspect
import os
import re
import shutil
import warnings
from collections import Counter
from functools import reduce
from pathlib import Path
from typing import get_args

import category_encoders
import imblearn.utils.testing
import numpy as np
import pytest
import rebalancedcv
import sklearn.model_selection
import sklearn.utils
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from support import BIN, IMPORTS, SPLIT, found, run, write

import leaklint
from leaklint import catalog
from leaklint.catalog import estimator_members, scikit_learn, table_members
from leaklint.catalog.entry import Entry, Role, Trait
from leaklint.interpreter import library, roles
from leaklint.interpreter.python import imports
from leaklint.interpreter.rows import sampling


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
        assert set(scikit_learn.NEIGHBOUR_ARGUMENTS) & set(inspect.signature(cls).parameters)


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


SOURCE = Path(leaklint.__file__).parent
FUNCTIONS = [
    (package, table)
    for module in catalog.LIBRARIES
    for packages, table in module.TABLES.items()
    for package in packages.split()
]
TABLES = {
    # The rows, and the tables of the handlers that may get them.
    **{package: (table, [roles.FUNCTIONS, roles.ON_TABLES]) for package, table in FUNCTIONS},
    "declarable": (
        [row._replace(name=key) for key, row in catalog.DECLARABLE.items()],
        [roles.FUNCTIONS],
    ),
    "table methods": (table_members.METHODS, [roles.ON_TABLES, roles.ON_GROUPS]),
    "table attributes": (table_members.ATTRIBUTES, [roles.OF_TABLES]),
    "estimator members": (estimator_members.MEMBERS, [roles.ON_ESTIMATORS, roles.OF_ESTIMATORS]),
}
ROWS = [row for rows, _ in TABLES.values() for row in rows]
ROLES = {role for kind in get_args(Role) for role in get_args(kind)}


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_package_is_listed_twice():
    assert repeated(package for package, _ in FUNCTIONS) == []


@pytest.mark.parametrize("name", TABLES)
def test_no_name_is_listed_twice(name):
    assert repeated(row.name for row in TABLES[name][0]) == []


def test_a_well_known_name_has_one_meaning():
    assert repeated(row.name for row in set(ROWS) if row.well_known) == []


@pytest.mark.parametrize("name", TABLES)
def test_every_row_has_a_handler(name):
    rows, handlers = TABLES[name]
    assert [row for row in rows if not any(row.role in each for each in handlers)] == []


def test_every_method_of_groups_is_one_of_tables():
    assert roles.ON_GROUPS.keys() <= roles.ON_TABLES.keys()


def test_every_role_and_trait_is_declared_and_in_use():
    assert {row.role for row in ROWS} == ROLES
    assert {trait for row in ROWS for trait in row.traits} == set(get_args(Trait))


def traits_asked(of, code):
    calls = re.findall(rf"{of}\.has\(([^()]*)\)", code)
    return set(re.findall(r"\w+", " ".join(calls)))


def traits_read_by(function):
    """Those that it asks its entry for, and those of each function to which it hands the entry."""
    code = inspect.getsource(function)
    traits = traits_asked(r"\bentry\)?", code)
    for name in re.findall(r"(?<!def )(?<![\w.])([\w.]+)\(m, entry[,)]", code):
        first, *rest = name.split(".")
        traits |= traits_read_by(reduce(getattr, rest, function.__globals__[first]))
    return traits


def test_every_trait_is_read_by_the_role_that_has_it():
    code = "".join(path.read_text(encoding="utf-8") for path in SOURCE.rglob("*.py"))
    of_splitters, of_metrics = traits_asked("splitter", code), traits_asked("metric", code)
    of_models = traits_asked(r"\b(?:estimator|part|pipeline|sampler)", code)
    # These entries outlive the call, in an object or a score, and are asked later.
    later = {"splitter": of_splitters, "metric": of_metrics, "search": of_models | {"own_folds"}}
    later |= dict.fromkeys(("sampler", "transformer", "pipeline"), of_models)
    later["augmenter"] = traits_asked("value", inspect.getsource(sampling.augments))
    later["model"] = of_models | {"stateful"}
    dispatched = {
        "table methods": traits_read_by(library._run),
        "estimator members": traits_asked(r"ESTIMATOR_MEMBERS\[name\]", code),
    }
    unread = set()
    for name, (rows, tables) in TABLES.items():
        for role, traits in {(row.role, row.traits) for row in rows if row.traits}:
            read = set().union(*(traits_read_by(each[role]) for each in tables if role in each))
            read |= later.get(role, set()) | dispatched.get(name, set())
            unread |= {(name, role, trait) for trait in traits if trait not in read}
    assert unread == set()


@pytest.mark.skipif(not shutil.which("mypy", path=BIN), reason="needs mypy")
def test_mypy_refuses_a_row_with_wrong_types():
    rows = [
        'entries("shift", "lag", "own_row", signature="periods")',
        'entries("shfit", "lag")',
        'entries("shift", "lag", "own_rows")',
        'entries("shift", ["lag"])',
        'Entry("lag", "shift", "own_row")',
        'Entry("lag", "shift").has("own_rows")',
    ]
    shutil.copy(SOURCE / "catalog" / "entry.py", "entry.py")
    write("rows.py", "\n".join(["from entry import Entry, entries", *rows]))
    result = run("rows.py", "--cache-dir", os.devnull, program="mypy")
    assert re.findall(r"rows.py:(\d+): error", result.stdout) == ["3", "4", "5", "6", "7"]


@pytest.mark.parametrize(
    ("table", "row", "step", "code"),
    [
        (catalog.TABLE_METHODS, Entry("novel", "dedupe"), "X = X.novel()", "LK105"),
        (catalog.TABLE_METHODS, Entry("novel", "statistic"), "X = X - X.novel()", "LK303"),
        (
            catalog.TABLE_METHODS,
            Entry("novel", "sample", signature="n replace"),
            "X = X.groupby('label').novel(500, True)",
            "LK101",
        ),
        (
            catalog.ESTIMATOR_MEMBERS,
            Entry("novel", "fit_resample"),
            "X, y = SMOTE().novel(X, y)",
            "LK101",
        ),
        (catalog.PACKAGES["polars"], Entry("novel", "dedupe"), "X = polars.novel(X)", "LK105"),
    ],
)
def test_one_row_makes_a_new_name_understood(table, row, step, code, monkeypatch):
    source = f"{IMPORTS}import polars\nX = polars.read_csv('a.csv')\n{step}\n{SPLIT}"
    monkeypatch.setattr(imports, "_catalogued", imports._catalogued.__wrapped__)
    assert found(source) == []
    monkeypatch.setitem(table, row.name, row)
    assert found(source) == [(code, 5)]
