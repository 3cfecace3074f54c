"""Every catalog row of an installed library names a real object, with the real parameters."""

import importlib
import importlib.util
import inspect
import os
import re
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import get_args

import pytest
from sklearn.experimental import enable_halving_search_cv, enable_iterative_imputer  # noqa: F401
from test_library_facts import contained, need, pytestmark  # noqa: F401

from leaklint import catalog
from leaklint.catalog.entry import Entry, TableRole

GONE = {
    "ctgan": "CTGANSynthesizer",
    "fancyimpute": "MICE",
    "imblearn": "BalanceCascade EasyEnsemble",
    "librosa": "write_wav",
    "numpy": "in1d row_stack",
    "pydicom": "read_file",
    "scipy": "imread",
    "sdv": "CTGAN CopulaGAN GaussianCopula TVAE",
    "sklearn": "Imputer LDA RandomizedPCA jaccard_similarity_score plot_confusion_matrix "
    "plot_precision_recall_curve plot_roc_curve",
}
"""Names that a library has dropped or will drop, and that older programs still use."""

ELSEWHERE = {
    "pandas": {"geopandas": "read_file"},
    "pyarrow": {"feather": "read_dataframe write_dataframe"},
    "tqdm": {"fastprogress": "progress_bar"},
    "types": {
        "addict": "Dict",
        "box": "Box ConfigBox",
        "dotmap": "DotMap",
        "easydict": "EasyDict",
        "munch": "Munch munchify",
    },
}
"""In a table that several packages share, the names that need another one than the first."""

NEEDS = {"keras": "tensorflow", "optuna": "optuna_integration"}
"""Tables that cannot be checked with their first package alone."""

TABLES = {
    packages.split()[0]: (packages.split(), rows)
    for module in catalog.LIBRARIES
    for packages, rows in module.TABLES.items()
}

DEFINITION = re.compile(r"^(?:[ \t]*(?:def|class) (\w+)|(\w+) = )", re.MULTILINE)
NOT_API = re.compile(r"tests?|testing|test_\w+|\w+_test|conftest|setup|__main__|cli|examples?")


def is_installed(package):
    return package in sys.modules or importlib.util.find_spec(package) is not None


@cache
def homes(package):
    """For each name, the package's modules that may hold it. Importing all would take minutes."""
    found = defaultdict(set)
    for root in getattr(importlib.import_module(package), "__path__", ()):
        for path in Path(root).rglob("*.py*"):
            parts = [package, *path.relative_to(root).with_suffix("").parts]
            if path.suffix not in (".py", ".pyi") or any(map(NOT_API.fullmatch, parts)):
                continue
            text = path.read_text(encoding="utf-8", errors="replace")
            if parts[-1] == "__init__":
                parts.pop()
            if path.stem == "__init__" or len(parts) == 2:  # these may hand on compiled names
                names = re.findall(r"\w+", text)
            else:
                names = [function or value for function, value in DEFINITION.findall(text)]
            for name in {*names, parts[-1]}:
                found[name].add(".".join(parts))
    return found


@cache
def load(module):
    """None if it needs something that is not installed."""
    try:
        return importlib.import_module(module)
    except Exception:
        return None


def modules(package, name):
    yield importlib.import_module(package)
    if package == "os":
        yield os.path
    nearest_first = sorted(homes(package)[name], key=lambda each: (each.count("."), each))
    yield from filter(None, map(load, nearest_first))


def attributes(owners, name):
    return (getattr(owner, name) for owner in owners if hasattr(owner, name))


def classes(package, name):
    for module in modules(package, name):
        for value in list(vars(module).values()):
            if isinstance(value, type) and str(value.__module__).partition(".")[0] == package:
                yield value


def objects(package, name):
    """What a row may stand for. As in `catalog.lookup`, only the end of a name counts."""
    owner, _, last = name.rpartition(".")
    if owner:
        named = (each for each in modules(package, owner) if each.__name__.endswith(f".{owner}"))
        yield from attributes(objects(package, owner), last)
        yield from attributes(named, last)
        return
    found = False
    for each in filter(callable, attributes(modules(package, name), name)):
        found = True
        yield each
    if not found:
        yield from attributes(modules(package, name), name)
        yield from attributes(classes(package, name), name)


def fits(row, function):
    """Whether each argument that the row reads is where the function takes it."""
    try:
        real = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return True
    if real and real[0].name in ("self", "cls"):
        real.pop(0)
    elif row.role in get_args(TableRole):
        real = real[1:]
    keywords = defaultdict(set)
    for word in row.signature.replace("*", "").split():
        part, _, keyword = word.partition("=")
        keywords[part].add(keyword or part)
    ordered = [word.partition("=")[0] for word in row.signature.partition("*")[0].split()]
    by_position = [each for each in real if each.kind <= each.POSITIONAL_OR_KEYWORD]
    kinds = {each.kind for each in real}
    for part, parameter in zip(ordered, by_position, strict=False):
        names = keywords.pop(part)
        if (
            part != "_"
            and parameter.kind != parameter.POSITIONAL_ONLY
            and parameter.name not in names
        ):
            return False
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        keywords = {part: names for part, names in keywords.items() if part not in ordered}
    rest = {each.name for each in real} - {each.name for each in by_position[: len(ordered)]}
    return inspect.Parameter.VAR_KEYWORD in kinds or all(
        names & rest for names in keywords.values()
    )


def fault(row, packages):
    first = None
    for package in packages:
        for each in objects(package, row.name):
            if fits(row, each):
                return None
            first = first or each
    if first is None:
        return "not found"
    return f"'{row.signature}' against ({', '.join(inspect.signature(first).parameters)})"


def is_excused(row, library):
    absent = [names for each, names in ELSEWHERE.get(library, {}).items() if not is_installed(each)]
    return row.name in " ".join(["*", GONE.get(library, ""), *absent]).split()


@pytest.mark.parametrize("library", TABLES)
def test_rows_name_real_objects(library):
    need(NEEDS.get(library, library))
    packages, rows = TABLES[library]
    packages = [each for each in packages if is_installed(each)]
    faults = {row.name: fault(row, packages) for row in rows if not is_excused(row, library)}
    assert [f"{name}: {each}" for name, each in faults.items() if each] == []


@pytest.mark.parametrize(
    ("name", "signature", "is_right"),
    [
        ("cross_val_score", "estimator X y groups scoring cv", True),
        ("cross_val_score", "_ rows=X * folds=cv", True),
        ("LearningCurveDisplay.from_estimator", "estimator X y", True),
        ("cross_val_scores", "", False),
        ("KFold.from_estimator", "", False),
        ("cross_val_score", "X estimator", False),
        ("cross_val_score", "estimator X=data", False),
        ("cross_val_score", "estimator * cv=folds", False),
    ],
)
def test_a_wrong_row_is_noticed(name, signature, is_right):
    row = Entry(name, "cross_validate", signature=signature)
    assert (fault(row, ["sklearn"]) is None) == is_right
