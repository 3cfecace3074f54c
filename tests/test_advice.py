"""Advice, followed to the letter and run with the real libraries."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, GroupShuffleSplit
from support import IMPORTS, RESAMPLE, SPLIT, code_under, found, notebook, run, write

import leaklint
from leaklint.rules import RULES

START = """\
import numpy as np, sklearn
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.ensemble import StackingClassifier, StackingRegressor
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.linear_model import ElasticNetCV, LassoCV, LogisticRegressionCV, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, TunedThresholdClassifierCV
from sklearn.model_selection import cross_val_predict, cross_val_score, cross_validate
from sklearn.model_selection import learning_curve
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier as Tree
X, y = make_classification(60, 4, random_state=0)
groups = np.arange(60) // 6
"""
OWN_FOLDS = [
    "LassoCV(cv={cv}).fit(X, y{groups})",
    "ElasticNetCV(cv={cv}).fit(X, y{groups})",
    "RidgeCV(cv={cv}).fit(X, y{groups})",
    "LogisticRegressionCV(Cs=2, cv={cv}).fit(X, y{groups})",
    "CalibratedClassifierCV(GaussianNB(), cv={cv}).fit(X, y{groups})",
    "StackingClassifier([('a', GaussianNB())], cv={cv}).fit(X, y{groups})",
    "StackingRegressor([('a', Ridge())], cv={cv}).fit(X, y{groups})",
    "SequentialFeatureSelector(GaussianNB(), cv={cv}).fit(X, y{groups})",
    "TunedThresholdClassifierCV(GaussianNB(), thresholds=3, cv={cv}).fit(X, y{groups})",
]
TAKE_GROUPS = [
    "cross_val_score(GaussianNB(), X, y, cv={cv}{groups})",
    "cross_val_predict(GaussianNB(), X, y, cv={cv}{groups})",
    "learning_curve(GaussianNB(), X, y, train_sizes=[1.0], cv={cv}{groups})",
    "GridSearchCV(Tree(), dict(max_depth=[1]), cv={cv}).fit(X, y{groups})",
    "RFECV(Tree(), cv={cv}).fit(X, y{groups})",
    "list({cv}.split(X, y{groups}))",
]
NESTED = [
    "make_pipeline(RFECV(Tree(), cv={cv}), GaussianNB()).fit(X, y{groups})",
    "make_pipeline(LassoCV(cv={cv})).fit(X, y{groups})",
    "cross_val_score(LassoCV(cv={cv}), X, y, error_score='raise'{params})",
    "cross_validate(GridSearchCV(Tree(), dict(max_depth=[1]), cv={cv}), X, y{params})",
    "GridSearchCV(RFECV(Tree(), cv={cv}), dict(step=[1])).fit(X, y{groups})",
]

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")


def written(call, cv, groups="", params=""):
    return call.format(cv=cv, groups=groups and f", {groups}", params=params and f", {params}")


def finding_in(code):
    (finding,) = leaklint.check(source=START + code, select=["LK401"])
    return finding


def advised(code):
    """The pieces of code in the finding's help."""
    return re.findall(r"`([^`]+)`", finding_in(code).help)


@pytest.fixture
def follow(monkeypatch):
    """Runs the code, which must make folds by groups and satisfy the rule."""
    split, given = GroupKFold.split, []

    def recorded(self, X, y=None, groups=None):
        given.append(groups)
        return split(self, X, y, groups)

    def execute(code):
        monkeypatch.setattr(GroupKFold, "split", recorded)
        with sklearn.config_context():
            exec(START + code, {})
        assert given and all(groups is not None for groups in given)
        assert found(START + code, select=["LK401"]) == []

    return execute


@pytest.mark.parametrize("call", TAKE_GROUPS + OWN_FOLDS + NESTED)
def test_a_group_splitter_without_groups_raises(call):
    code = written(call, "GroupKFold()")
    assert "raises a `ValueError`" in finding_in(code).note
    with pytest.raises(ValueError, match="'groups' parameter should not be None"):
        exec(START + code, {})


@pytest.mark.parametrize("call", TAKE_GROUPS)
def test_passing_the_groups(call, follow):
    (keyword,) = advised(written(call, "GroupKFold()"))
    follow(written(call, "GroupKFold()", f"{keyword}groups"))


@pytest.mark.parametrize("call", TAKE_GROUPS)
def test_using_a_group_splitter(call, follow):
    splitters = advised(written(call, "KFold()", "groups=groups"))
    assert all(hasattr(sklearn.model_selection, name) for name in splitters)
    follow(written(call, f"{splitters[0]}()", "groups=groups"))


@pytest.mark.parametrize("call", OWN_FOLDS)
@pytest.mark.parametrize("mistake", [("GroupKFold()",), ("5", "groups=groups")])
def test_computing_the_folds_beforehand(call, mistake, follow):
    argument = advised(written(call, *mistake))[0]
    follow(written(call, argument.removeprefix("cv=")))


@pytest.mark.parametrize("call", NESTED)
def test_routing_the_groups(call, follow):
    setup, keyword, _, params = advised(written(call, "GroupKFold()"))
    follow(f"{setup}\n" + written(call, "GroupKFold()", f"{keyword}groups", params))


def test_equal_rows_stay_on_one_side_though_they_have_gaps():
    answers = np.random.default_rng(0).choice([1, 2, np.nan], (200, 3))
    names = {"survey": pd.DataFrame(answers), "GroupShuffleSplit": GroupShuffleSplit}
    exec(code_under("Use instead", RULES["LK105"]), names)
    rows = [tuple(row) for row in np.nan_to_num(answers)]
    train, test = ({rows[n] for n in names[side]} for side in ("train", "test"))
    assert train and test and train.isdisjoint(test)
    assert names["groups"].nunique() == len(set(rows))
    assert len(names["train"]) + len(names["test"]) == len(rows)


RUN_CELLS = """\
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(sys.stdin):
    shell.run_cell(cell).raise_error()
print("rows:", len(shell.user_ns["y_train"]), len(shell.user_ns["y_test"]))
"""


@pytest.mark.parametrize(
    "cell",
    [
        f"%%time\n{RESAMPLE}",
        f"%%time\n# Balance the classes\n{RESAMPLE.strip()}",
    ],
)
def test_a_fix_leaves_no_timed_cell_that_raises(cell, project):
    load = "import numpy as np\nX, y = np.arange(200.0).reshape(100, 2), np.arange(100) % 4 == 0\n"
    split = SPLIT.replace("(X, y)", "(X, y, test_size=0.2, stratify=y)")
    path = write("a.ipynb", notebook(IMPORTS + load, cell, split))
    assert run("--fix", "--unsafe-fixes").stdout.startswith("Fixed 1.")
    cells = ["".join(each["source"]) for each in json.loads(path.read_text())["cells"]]
    result = subprocess.run(
        [sys.executable, "-c", RUN_CELLS],
        input=json.dumps(cells),
        capture_output=True,
        text=True,
        env=os.environ | {"IPYTHONDIR": str(project)},
    )
    assert result.returncode == 0, result.stderr
    assert result.stdout.endswith("rows: 120 20\n")
