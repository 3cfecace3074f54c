"""`--audit`, and the count of scores in an ordinary run."""

import json
import os
import re
import textwrap

import pytest
from support import FIXTURES, notebook, run, write, write_project

from leaklint import report
from leaklint.audit import Depth
from leaklint.config.discovery import discover
from leaklint.config.settings import Configuration
from leaklint.driver.check import Checker
from leaklint.driver.files import Mode
from leaklint.report.audit import diagram, markdown

LOAD = """\
import numpy as np, pandas as pd, xgboost as xgb
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import *
df = pd.read_csv("a.csv")
X, y = df.drop(columns="label"), df["label"]
"""
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
FIT = "model = SVC().fit(X_train, y_train)\n"
SCORE = FIT + "f1_score(y_test, model.predict(X_test))\n"
TABLES = 'SVC().fit(a.drop(columns="label"), a.label).score(b.drop(columns="label"), b.label)\n'
FOLD = "    SVC().fit(X.iloc[i], y.iloc[i]).score(X.iloc[j], y.iloc[j])\n"
RESAMPLE = "X, y = SMOTE().fit_resample(X, y)\n"


def examined(*paths, depth=Depth.FULL, takes_shortcuts=True):
    configuration, paths = Configuration(takes_shortcuts=takes_shortcuts), paths or ["."]
    files = discover(paths, configuration)
    outcome = Checker(configuration, paths, Mode(audit=depth)).check(files)
    findings = [finding for result in outcome.results for finding in result.findings]
    return report.Run(findings, len(files), account=outcome.account, is_audit=depth is Depth.FULL)


def shown(name, *paths):
    return "".join(report.render(f"audit.{name}", examined(*paths)))


def kinds(*paths):
    """Each score's `held_out`, which must not depend on the shortcuts or on the depth."""
    runs = (
        examined(*paths),
        examined(*paths, depth=Depth.COUNT),
        examined(*paths, depth=Depth.COUNT, takes_shortcuts=False),
    )
    full, *others = (sorted(story.held_out for story in each.account.stories) for each in runs)
    assert others == [full, full]
    return " ".join(full)


def gaps(*paths):
    return [
        (gap.kind, gap.label.span.path, gap.label.span.line)
        for gap in examined(*paths).account.gaps
    ]


@pytest.mark.parametrize(
    ("wanted", "source"),
    [
        ("random", SPLIT + SCORE),
        ("random", SPLIT + FIT + "print((model.predict(X_test) == y_test).mean())\n"),
        ("random", "a = df.sample(frac=0.8)\nb = df.drop(a.index)\n" + TABLES),
        ("random", "b = df.sample(frac=0.2)\na = df.drop(b.index)\n" + TABLES),
        ("random", "m = np.random.rand(len(df)) < 0.8\na, b = df[m], df[~m]\n" + TABLES),
        ("random", "df = df.sample(frac=1)\na, b = df[:80], df[80:]\n" + TABLES),
        (
            "random",
            "i = np.random.permutation(len(df))\na, b = df.iloc[i[:8]], df.iloc[i[8:]]\n" + TABLES,
        ),
        ("random", "cross_val_score(SVC(), X, y, cv=KFold(5, shuffle=True))\n"),
        ("random", "cross_val_score(SVC(), X, y, cv=LeaveOneOut())\n"),
        ("random", "xgb.cv({}, xgb.DMatrix(X, y))\n"),
        ("random", "for i, j in ShuffleSplit().split(X):\n" + FOLD),
        ("random", SPLIT + "GridSearchCV(SVC(), {}).fit(X_train, y_train).score(X_test, y_test)\n"),
        ("ordered", "GridSearchCV(SVC(), {}).fit(X, y)\n"),
        ("ordered", SPLIT.replace("y)", "y, shuffle=False)") + SCORE),
        ("ordered", "a, b = df[:80], df[80:]\n" + TABLES),
        ("ordered", "a, b = df[df.year < 2020], df[df.year >= 2020]\n" + TABLES),
        ("ordered", "for i, j in TimeSeriesSplit().split(X):\n" + FOLD),
        ("ordered", "cross_val_score(SVC(), X, y, cv=5)\n"),
        ("ordered", "Sequential().fit(X, y, validation_split=0.2)\n"),
        ("grouped", "cross_val_score(SVC(), X, y, groups=df.who, cv=GroupKFold())\n"),
        ("grouped", "for i, j in GroupShuffleSplit().split(X, y, df.who):\n" + FOLD),
        (
            "grouped",
            "for w in df.who.unique():\n  a, b = df[df.who != w], df[df.who == w]\n  " + TABLES,
        ),
        (
            "grouped",
            "i, j = train_test_split(df.who.unique())\n"
            "a, b = df[df.who.isin(i)], df[df.who.isin(j)]\n" + TABLES,
        ),
        (
            "grouped",
            "i = df.who.unique()\na, b = df[df.who.isin(i[:8])], df[df.who.isin(i[8:])]\n" + TABLES,
        ),
        ("separate", 'a, b = df, pd.read_csv("b.csv")\n' + TABLES),
        (
            "separate",
            'a, b = pd.read_csv(at() + "/c.csv"), pd.read_csv(at() + "/b.csv")\n' + TABLES,
        ),
        ("training", "SVC().fit(X, y).score(X, y)\n"),
        ("training", SPLIT + "SVC().fit(X, y).score(X_test, y_test)\n"),
        ("random", SPLIT + "SVC().fit(X_train, y_train, eval_set=[(X_train, y), (X_test, y)])\n"),
        ("random training", SPLIT + SCORE + "model.score(X_train, y_train)\n"),
        ("unknown", "def f(a, b):\n    " + TABLES),
        ("unknown", "import lab\na, b = lab.load_one(), lab.load_other()\n" + TABLES),
        ("unknown", "import lab\na, b = lab.divide(df)\n" + TABLES),
        ("unknown", "import lab\na, b = df, lab.pick(df)\n" + TABLES),
        ("unknown", "import lab\nd = lab.load()\nSVC().fit(d.train, d.y).score(d.test, d.z)\n"),
        ("unknown", "import lab\n(a, p), (b, q) = lab.load_data()\nSVC().fit(a, p).score(b, q)\n"),
        ("unknown", 'a, b = df, pd.read_csv("a.csv", skiprows=80)\n' + TABLES),
        ("unknown", "a, b = df[df.fold != 0], df[df.fold == 0]\n" + TABLES),
        ("unknown", "a, b = df[df.x.isna()], df[~df.x.isna()]\n" + TABLES),
        ("unknown", "cross_val_score(SVC(), X, y, cv=folds)\n"),
        ("unknown", "cross_val_score(SVC(), X, y, cv=PredefinedSplit(df.fold))\n"),
        ("unknown", "accuracy_score(y, df.guess)\nf1_score(y, df.guess)\n"),
        ("unknown", 'import joblib\njoblib.load("m.pkl").score(X, y)\n'),
        ("random", "import pycaret.classification as c\nc.setup(df, test_data=rest)\n"),
        ("", SPLIT + FIT + "model.predict(X_test)\n"),
    ],
)
def test_what_holds_the_rows_out(wanted, source):
    write("a.py", LOAD + source)
    assert kinds() == wanted


def test_loops_metrics_and_calls_fold():
    source = """\
        def judge(model):
            model.fit(X_train, y_train)
            guess = model.predict(X_test)
            print(accuracy_score(y_test, guess), model.score(X_test, y_test))
            return f1_score(y_test, guess)
        for model in (SVC(), Ridge()):
            judge(model)
        judge(Lasso())
    """
    write("a.py", LOAD + SPLIT + textwrap.dedent(source))
    assert kinds() == "random"
    assert "`SVC`, `Ridge`, `Lasso` are fitted on the training part" in shown("text")


def test_a_training_loss_is_no_score():
    source = """\
        import torch
        net, criterion = torch.nn.Sequential(), torch.nn.MSELoss()
        for epoch in range(9):
            criterion(net(X_train), y_train).backward()
            print(criterion(net(X_test), y_test))
    """
    write("a.py", LOAD + SPLIT + textwrap.dedent(source))
    assert kinds() == "random"


def test_batches_that_cannot_be_told_apart_are_not_called_training_rows():
    source = """\
        import torch
        net, criterion = torch.nn.Sequential(), torch.nn.MSELoss()
        for inputs, truth in zip(X, y):
            criterion(net(inputs), truth).backward()
        for inputs, truth in zip(X, y):
            print(criterion(net(inputs), truth))
    """
    write("a.py", LOAD + textwrap.dedent(source))
    assert kinds() == "unknown"


def test_a_training_score_stands_beside_its_models_held_out_one():
    write("a.py", LOAD + SPLIT + SCORE + "model.score(X_train, y_train)\n")
    text = shown("text")
    assert text.count("In a.py") == 1
    assert "1 score, held out at random; and 1 on training rows" in text
    assert "scored by `score` on `X_train`: not held out" in text


def test_a_helper_is_told_by_its_callers():
    write("helper.py", "def judge(model, X, y):\n    return f1_score(y, model.predict(X))\n")
    assert kinds() == "unknown"
    write("a.py", f"from helper import judge\n{LOAD}{SPLIT}{FIT}judge(model, X_test, y_test)\n")
    write("b.py", LOAD + "SVC().fit(X, y).score(X, y)\n")
    os.mkdir(".git")
    assert kinds() == "random training"
    assert kinds("helper.py") == kinds("a.py") == "random"


def test_a_score_is_told_once_however_many_import_or_read_its_program():
    write("a.py", LOAD + SPLIT + SCORE + 'X_test.to_csv("rest.csv")\n')
    write("b.py", "import a\n")
    write("c.py", 'import pandas as pd\ntrain_test_split(pd.read_csv("rest.csv"))\n')
    os.mkdir(".git")
    assert kinds() == "random"
    assert kinds("c.py") == ""


STAGES = f"""\
=== prepare.py
{LOAD}{RESAMPLE}{SPLIT}X_train.assign(label=y_train).to_csv("fit.csv")
X_test.assign(label=y_test).to_csv("rest.csv")
=== train.py
import joblib, pandas as pd
a = pd.read_csv("fit.csv")
joblib.dump(SVC().fit(a.drop(columns="label"), a.label), "m.pkl")
=== judge.ipynb
import joblib, pandas as pd
# %%
b = pd.read_csv("rest.csv")
f1_score(b.label, joblib.load("m.pkl").predict(b.drop(columns="label")))
"""


def test_json():
    write_project(STAGES)
    result = run("--audit", "--output-format", "json")
    audit = json.loads(result.stdout)
    assert result.returncode == 1
    assert audit["findings"] == json.loads(run("--output-format", "json").stdout)
    assert audit["gaps"] == []
    (score,) = audit["scores"]
    assert (score["filename"], score["cell"]) == (os.path.abspath("judge.ipynb"), 2)
    assert (score["location"], score["held_out"]) == ({"row": 2, "column": 1}, "random")
    assert "LK101" in [finding["code"] for finding in score["findings"]]
    assert {(*stop,) for stop in score["trace"]} == {(*audit["findings"][0]["trace"][0],)}
    files = {os.path.basename(stop["filename"]) for stop in score["trace"]}
    assert files == {"prepare.py", "train.py", "judge.ipynb"}


def test_the_diagram_joins_programs_by_their_files():
    write_project(STAGES)
    text = shown("markdown")
    names = dict(re.findall(r'(n\d+)\W+"(.*?)(?:"|<br>| )', text))
    edges = {(names[one], names[other]) for one, other in re.findall(r"(n\d+) --> (n\d+)", text)}
    assert edges >= {("read", "SMOTE"), ("fit.csv", "SVC"), ("SVC", "m.pkl"), ("m.pkl", "scored")}
    assert ("rest.csv", "scored") in edges
    assert ("rest.csv", "SVC") not in edges
    assert text.count("subgraph") == 3
    assert 'LK101"]:::finding' in text


def test_markdown_keeps_to_its_limits(monkeypatch):
    for number in range(6):
        write(f"p{number}.py", LOAD + SPLIT + SCORE)
    monkeypatch.setattr(diagram, "MAX_EDGES", 9)
    monkeypatch.setattr(markdown, "MAX_BYTES", 2000)
    text = shown("markdown")
    assert text.count("-->") == 8
    assert "leaves out 4 of its paths" in text
    assert "sections left out" in text


def test_the_parts_on_which_things_are_fitted_and_chosen():
    source = """\
        early = StandardScaler().fit(X_train)
        X_train, X_test = early.transform(X_train), PCA().fit_transform(X_test)
        model = GridSearchCV(SVC(), {}).fit(X_train, y_train)
        risk = model.decision_function(X_test)
        false_rate, true_rate, cuts = roc_curve(y_test, risk)
        f1_score(y_test, risk > cuts[np.argmax(true_rate - false_rate)])
        boosted = xgb.XGBClassifier(early_stopping_rounds=5)
        boosted.fit(X_train, y_train, eval_set=[(X_test, y_test)])
    """
    write("a.py", LOAD + "X = MinMaxScaler().fit_transform(X)\n" + SPLIT + textwrap.dedent(source))
    text = shown("text")
    for line in (
        "`MinMaxScaler` is fitted on both parts",
        "`StandardScaler` is fitted on the training part",
        "`PCA` is fitted on the held-out part",
        "`GridSearchCV` chooses settings by folds on the training part",
        "a threshold is chosen on the held-out part",
        "training stops early on the held-out part",
    ):
        assert line in text


def test_a_finding_touches_only_the_scores_that_it_reaches():
    resample = "X_train, y_train = SMOTE().fit_resample(X_train, y_train)\n"
    folds = 'cross_val_score(SVC(), X_train, y_train, scoring="f1")\n'
    write("a.py", LOAD + SPLIT.replace("y)", "y, stratify=y)") + resample + folds + SCORE)
    assert [[f.code for f in s.findings] for s in examined().account.stories] == [["LK102"], []]


def test_a_filter_is_shown_if_it_has_a_finding():
    trim = "df = df[df.x < df.x.quantile(0.9)]\ndf = df[df.x > 3]\nX, y = df[['x']], df.label\n"
    write("a.py", LOAD + trim + SPLIT + SCORE)
    (story,) = examined().account.stories
    assert [stop.label.span.line for stop in story.stops if stop.kind == "step"] == [6]
    assert [finding.code for finding in story.findings] == ["LK106"]


def test_gaps():
    write_project("""
        === a.py
        import lab, seaborn, yaml, pandas as pd
        df = pd.read_csv("processed/a.csv")
        lab.show(pd.read_csv("processed/b.csv"))
        df = lab.tidy(df)
        SVC().fit(df.drop(columns="label"), df.label)
        === b.py
        def fit(X, y):
            return SVC().fit(X, y)
        === c.py
        step = tf.train.AdamOptimizer().minimize(cost)
        === d.py
        f1_score(y, (
        === e.py
        train_test_split(X, (
    """)
    assert gaps() == [
        ("fit", "a.py", 5),
        ("import", "a.py", 1),
        ("call", "a.py", 4),
        ("call", "c.py", 1),
        ("file", "a.py", 2),
        ("unread", "d.py", 1),
        ("unread", "e.py", 1),
    ]
    assert [finding.span.path for finding in examined().findings] == ["e.py"]
    assert shown("markdown").count(":::gap") == 1


def test_rival_writers_are_a_gap():
    write("one.py", LOAD + 'df.to_csv("b.csv")\n')
    write("other.py", LOAD + RESAMPLE + 'X.to_csv("b.csv")\n')
    write("use.py", LOAD.replace("a.csv", "b.csv") + SPLIT + SCORE)
    assert gaps() == [("file", "use.py", 4)]


@pytest.mark.parametrize(
    ("source", "end"),
    [
        ("print(1)\n", ""),
        ("# model.fit(X)\n", ""),
        ("model.fit(X, y)\n", " No score was recognised; see `--audit`."),
        ("f1_score(truth, guess)\n", " 0 scores traced, 1 not traced; see `--audit`."),
        (LOAD + SPLIT + SCORE, " 1 score traced, 0 not traced; see `--audit`."),
    ],
)
def test_the_summary_line(source, end):
    write("a.py", source)
    assert run().stdout == f"No findings in 1 file.{end}\n"


@pytest.mark.parametrize(
    "option",
    ["--fix", "--diff", "--statistics", "--write-baseline=b", "--output-format=sarif"],
)
def test_options_that_do_not_go_with_it(option):
    result = run("--audit", option)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("leaklint: error: `--audit` ")


@pytest.mark.parametrize("name", ["text", "markdown", "json"])
def test_text_from_the_code_stays_text(name):
    source = LOAD.replace("a.csv", r"\x1b[2J##[error]\"]-->`<img>.csv") + SPLIT + SCORE
    write("::a<b>.ipynb", notebook(source))
    text = shown(name)
    assert not re.search(r"\x1b|##\[|^\s*::", text, re.MULTILINE)
    if name == "markdown":
        assert not re.search("<img>|<b>", re.sub(r"(?<!\\)`[^`\n]+`", "", text))


@pytest.mark.parametrize("folder", sorted((FIXTURES / "projects").iterdir()), ids=lambda p: p.name)
def test_an_audit_changes_no_finding(folder):
    assert examined(str(folder)).findings == examined(str(folder), depth=Depth.NONE).findings
    assert "Kapoor and Narayanan" in shown("text", str(folder))
