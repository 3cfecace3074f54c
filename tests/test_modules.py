"""Leaks that pass through the user's other files."""

import pytest
from support import IMPORTS, LEAKY, RESAMPLE, SPLIT, found, notebook, write

import leaklint
from leaklint.sources import program

BALANCE = IMPORTS + "def balance(X, y):\n    return SMOTE().fit_resample(X, y)\n"


@pytest.mark.parametrize(
    ("files", "caller", "imports", "callee"),
    [
        ({"utils.py": BALANCE}, "a.py", "import utils as u", "u.balance"),
        ({"utils.py": BALANCE}, "a.py", "from utils import *", "balance"),
        ({"utils.py": BALANCE}, "notebooks/a.py", "from utils import balance", "balance"),
        ({"lib/prep.py": BALANCE}, "a.py", "import lib.prep", "lib.prep.balance"),
        ({"lib/prep.py": BALANCE}, "a.py", "from lib import prep", "prep.balance"),
        (
            {"src/lib/prep.py": BALANCE},
            "scripts/a.py",
            "from lib.prep import (\n balance)",
            "balance",
        ),
        ({"lib/prep.py": BALANCE}, "lib/jobs/a.py", "from ..prep import balance", "balance"),
        ({"lib/prep.py": BALANCE}, "lib/a.py", "from . import prep", "prep.balance"),
        ({"datasets.py": BALANCE}, "a.py", "from datasets import balance", "balance"),
        (
            {"far/x.py": BALANCE},
            "a.py",
            "import sys; sys.path.append('far'); import x",
            "x.balance",
        ),
        (
            {"lib/__init__.py": "from .deep import balance as even", "lib/deep.py": BALANCE},
            "a.py",
            "from lib import even",
            "even",
        ),
        (
            {"one.py": "import two, a\n" + BALANCE, "two.py": "from one import *"},
            "a.py",
            "import one",
            "one.balance",
        ),
    ],
)
def test_checking_the_caller_alone_finds_the_leak(files, caller, imports, callee):
    write("pyproject.toml", "")
    for path, content in files.items():
        write(path, content)
    (finding,) = leaklint.check(write(caller, f"{imports}\nX, y = {callee}(X, y)\n{SPLIT}"))
    assert (finding.code, finding.span.path) == ("LK101", caller)
    assert finding.primary.lines == (f"X, y = {callee}(X, y)",)
    assert finding.trace[0].lines == ("    return SMOTE().fit_resample(X, y)",)


def test_a_caller_with_no_ml_words_of_its_own():
    write("prep.py", BALANCE), write("cut.py", "def cut(X, y):\n    " + SPLIT)
    write("both.py", "from prep import balance\nfrom cut import cut\n")
    assert found("import both\nboth.cut(*both.balance(a, b))\n") == [("LK101", 2)]


@pytest.mark.parametrize(
    "line", ["from utils import balance", "%run utils.py", "%run -i ./shared.ipynb"]
)
def test_a_notebook_uses_another_file(line):
    write("utils.py", BALANCE), write("shared.ipynb", notebook(BALANCE, "%run shared.ipynb"))
    assert found(notebook(line, "X, y = balance(X, y)", SPLIT), "a.ipynb") == [("LK101", 2, 1)]


@pytest.mark.parametrize(
    "first",
    [
        "# Databricks notebook source\n# MAGIC %run ./prep",
        "# %%\n# %run prep.py",
        "\nfrom prep import X, y",
    ],
)
def test_rows_that_another_file_resampled(first):
    write("prep.py", IMPORTS + RESAMPLE)
    assert found(f"{first}\n{SPLIT}") == [("LK101", 2)]


def test_a_leak_at_a_modules_top_level_is_that_modules():
    write("job.py", LEAKY + "def main():\n    pass\n")
    assert found("from job import main\nmain()\n") == []


def test_a_broken_module_is_unknown_and_said_to_be():
    write("utils.py", "def balance(")
    assert found(f"from utils import balance\nX, y = balance(X, y)\n{LEAKY}") == [
        ("LK003", 2),
        ("LK101", 5),
    ]


def test_a_module_is_parsed_again_only_when_it_changes():
    source = f"from utils import balance\nX, y = balance(X, y)\n{SPLIT}"
    write("utils.py", BALANCE)
    assert found(source)
    parses = program.parse.cache_info().misses
    assert found(source) and program.parse.cache_info().misses == parses
    write("utils.py", "def balance(X, y):\n    return X, y\n")
    assert found(source) == []


DEEP = "a/b/c/d/e/f/g"
CALLER = f"from utils import balance\nX, y = balance(X, y)\n{SPLIT}"


@pytest.mark.parametrize("marker", [".git/HEAD", "pyproject.toml", "setup.py", "setup.cfg"])
def test_a_helper_at_the_root_is_found_from_any_depth(marker, monkeypatch):
    write(marker, ""), write("utils.py", BALANCE), write(f"{DEEP}/job.py", CALLER)
    monkeypatch.chdir(DEEP)
    assert found(CALLER, "job.py") == [("LK101", 2)]


def test_the_search_ends_at_the_root():
    write("utils.py", BALANCE), write("a/pyproject.toml", "")
    assert found(CALLER, f"{DEEP}/job.py") == []


def test_without_a_marker_the_search_reaches_the_working_directory(monkeypatch):
    write("utils.py", BALANCE), write(f"{DEEP}/job.py", CALLER)
    assert found(CALLER, f"{DEEP}/job.py") == [("LK101", 2)]
    monkeypatch.chdir("a")
    assert found(CALLER, DEEP.removeprefix("a/") + "/job.py") == []
    assert found(CALLER, "job.py") == [("LK101", 2)]


def test_the_search_leaves_a_package_that_is_the_working_directory(monkeypatch):
    write("utils.py", BALANCE), write("a/__init__.py", "")
    monkeypatch.chdir("a")
    assert found(CALLER, "job.py") == [("LK101", 2)]


@pytest.mark.parametrize(("folder", "count"), [("a/b/c/d", 1), ("a/b/c/d/e", 0)])
def test_outside_the_working_directory_the_search_goes_up_four_folders(folder, count, monkeypatch):
    write("utils.py", BALANCE), write(f"{folder}/job.py", CALLER), write("elsewhere/a", "")
    monkeypatch.chdir("elsewhere")
    assert len(found(CALLER, f"../{folder}/job.py")) == count
