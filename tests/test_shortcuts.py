"""Programs aimed at each shortcut. With it and without, findings, traces and fixes are the same.

The fixtures get the same test in `test_fixtures.py`.
"""

import json
import os
import shutil
import textwrap

import pytest
from support import FIXTURES, IMPORTS, LEAKY, RESAMPLE, SPLIT, check_alone, notebook, run, write

from leaklint.analysis import program
from leaklint.config.settings import Settings
from leaklint.graph.graph import Graph
from leaklint.interpreter.python import functions, repeats
from leaklint.rules import RULES

LOAD = 'table = pd.read_csv("a.csv")\nX, y = table.drop(columns="label"), table["label"]\n'
SCORE = "model = SVC().fit(X_train, y_train)\nf1_score(y_test, model.predict(X_test))\n"
SCALE = "X = StandardScaler().fit_transform(X)\n"
SLICES = "X_train, X_test, y_train, y_test = X[:80], X[80:], y[:80], y[80:]\n"
FIT = SLICES + "model = SVC().fit(X_train, y_train)\n"
PREDICTED = f"{LOAD}{SCALE}{FIT}p = model.predict(X_test)\n"
BALANCE = "def balance(X, y):\n    return SMOTE().fit_resample(X, y)\n"


def programs(table):
    return [pytest.param(*row, id=name) for name, row in table.items()]


def findings(source, path="a.py", takes_shortcuts=True):
    settings = Settings(".", frozenset(RULES), takes_shortcuts=takes_shortcuts)
    return check_alone(path, source, settings).findings


def assert_same(codes, source, path="a.py"):
    """The codes keep a test from passing because neither run finds anything."""
    thorough = findings(source, path, takes_shortcuts=False)
    assert [finding.code for finding in thorough] == codes.split()
    assert findings(source, path) == thorough


def spy(monkeypatch, owner, name):
    """The results of the function's calls."""
    function, results = getattr(owner, name), []

    def recorded(*arguments):
        results.append(function(*arguments))
        return results[-1]

    monkeypatch.setattr(owner, name, recorded)
    return results


def indented(code):
    return textwrap.indent(code, "    ")


TRIGGERS = {
    "a split under another name": (
        "LK101",
        f"from sklearn.model_selection import train_test_split as cut\n{RESAMPLE}a, b = cut(X)\n",
    ),
    "a split by getattr": (
        "LK101",
        f"import sklearn.model_selection as ms\n{RESAMPLE}"
        "a, b = getattr(ms, 'train_test_split')(X)\n",
    ),
    "a split by a computed name": (
        "LK101",
        f"import sklearn.model_selection as ms\n{RESAMPLE}"
        "a, b = getattr(ms, 'train_test' + '_split')(X)\n",
    ),
    "numpy's split": (
        "LK301",
        f"{LOAD}{SCALE}X_train, X_test = np.split(X, [80])\ny_train, y_test = np.split(y, [80])\n"
        f"{SCORE}",
    ),
    "numpy's split without a model": ("", f"{LOAD}{RESAMPLE}X_train, X_test = np.split(X, [80])\n"),
    "slices without a score": ("", f"{LOAD}{RESAMPLE}{FIT}model.predict(X_test)\n"),
    "a sample and the rest": (
        "",
        f"{LOAD}table = table.drop_duplicates()\ntrain = table.sample(frac=0.8)\n"
        "test = table.drop(train.index)\n",
    ),
    **{
        f"scored as {score!r}": ("LK301", f"{PREDICTED}{score}\n")
        for score in (
            "(p == y_test).mean()",
            "np.mean(y_test != p)",
            "abs(p - y_test).mean()",
            "(p -\n y_test).mean()",
            "(p ==\n y_test).mean()",
            "(p == (y_test)).mean()",
            "((p > 0.5) == y_test).mean()",
            "y_test.eq(p).mean()",
            "p -= y_test\np.mean()",
            "pd.crosstab(y_test, p)",
            "plt.hist(y_test - p)",
            "print(f'{(p == y_test).mean()}')",
            "print(f'{f1_score(y_test, p)}')",
            "out = {}\nout['p'] = p\n(out['p'] == y_test).mean()",
            "out = []\nout.append(p)\n(out[0] == y_test).mean()",
            "for a, b in zip(p, y_test):\n    hits += a == b",
            "sum(a == b for a, b in zip(p, y_test))",
            "def hits(a, b):\n    return a == b\nhits(p, y_test).mean()",
            "def hits(a, b):\n    return a == b\nsame = hits\nsame(p, y_test).mean()",
            "print(q := p)\n(q == y_test).mean()",
        )
    },
    "a score with a factor": ("LK301", f"{PREDICTED}(p - 1 * y_test).mean()\n"),
    "a score in a class": (
        "LK301",
        f"{PREDICTED}class Hits:\n    def __init__(self, a, b):\n        self.n = (a == b).sum()\n"
        "Hits(p, y_test)\n",
    ),
    "scored by fit": (
        "LK301",
        f"{LOAD}{SCALE}{SLICES}"
        "XGBClassifier().fit(X_train, y_train, eval_set=[(X_test, y_test)])\n",
    ),
    "scored by fit, by position": (
        "LK301",
        "import xgboost as x\n"
        f"{LOAD}{SCALE}{SLICES}x.train({{}}, x.DMatrix(X_train, y_train), 9, "
        "[(x.DMatrix(X_test, y_test), 'a')])\n",
    ),
    "scored by calling the network": (
        "LK301",
        f"{LOAD}{SCALE}{SLICES}import keras\nnet = keras.Sequential()\nnet.fit(X_train, y_train)\n"
        "(net(X_test) == y_test).mean()\n",
    ),
    "validation_split": ("LK102", f"{RESAMPLE}model.fit(X, y, validation_split=0.2)\n"),
    "a sampler in a pipeline": (
        "LK201",
        "from sklearn.pipeline import Pipeline\nPipeline([('a', SMOTE()), ('b', SVC())])\n",
    ),
    "an own sampler in a pipeline": (
        "LK201",
        "from sklearn.pipeline import Pipeline\nimport smote_variants as sv\n"
        "Pipeline([('a', sv.MWMOTE()), ('b', SVC())])\n",
    ),
    "groups": ("LK401", "cross_val_score(SVC(), X, y, groups=g)\n"),
    "pycaret": ("LK102", f"from pycaret.classification import *\n{RESAMPLE}setup(X)\n"),
}


@pytest.mark.parametrize(("codes", "source"), programs(TRIGGERS))
def test_the_screen_for_words(codes, source):
    assert_same(codes, source)


IMPORT_FORMS = {
    "a continued line": ("from lib.cut \\\n    import cut",),
    "a continued list": ("from lib import other, \\\n    cut as c\ncut = c.cut",),
    "a comment in the list": ("from lib import (  # (see above)\n    cut,\n)\ncut = cut.cut",),
    "no space before the star": ("from lib.cut import*",),
    "after a semicolon": ("import os; import lib.cut as c; cut = c.cut",),
    "an attribute of the package": ("import lib\ncut = lib.cut.cut",),
    "in a function": ("def cut(X):\n    from lib.cut import cut\n    return cut(X)",),
    "a folder added by a variable": (
        "import sys\nfolder = 'lib'\nsys.path.append(folder)\nfrom cut import cut",
    ),
    "a folder added by a raw string": ("import sys\nsys.path.append(r'lib')\nfrom cut import cut",),
    "a folder added to an imported path": (
        "from sys import path\npath.insert(0, 'lib')\nfrom cut import cut",
    ),
    "a run": ("# %%\n# %run lib/cut.py",),
}


@pytest.mark.parametrize(("imports",), programs(IMPORT_FORMS))
def test_the_screen_for_words_follows_imports(imports):
    write("lib/cut.py", f"{IMPORTS}def cut(X):\n    return train_test_split(X)\n")
    assert_same("LK101", f"{imports}\n{RESAMPLE}a, b = cut(X)\n")


def test_the_screen_for_words_spares_the_parser(monkeypatch):
    parsed = spy(monkeypatch, program, "parse_document")
    assert findings(LOAD + RESAMPLE) == parsed == []
    assert findings(LOAD + RESAMPLE, takes_shortcuts=False) == [] and parsed


CUT = f"(X, y):\n    {SPLIT}"
INERT = {
    "a function named plot": ("LK101", f"def plot{CUT}{RESAMPLE}plot(X, y)\n"),
    "a function named print": ("LK101", f"def print{CUT}{RESAMPLE}print(X, y)\n"),
    "a function defined in a branch": (
        "LK101",
        f"if flag:\n{indented('def plot' + CUT)}{RESAMPLE}plot(X, y)\n",
    ),
    "a function defined in a function": (
        "LK101",
        "def main():\n" + indented(f"def plot{CUT}{LOAD}{RESAMPLE}plot(X, y)\n") + "main()\n",
    ),
    "a method named show": (
        "LK101",
        f"class Report:\n    def show(self, X, y):\n        {SPLIT}report = Report()\n{RESAMPLE}"
        "report.show(X, y)\n",
    ),
    "a method named summary, on self": (
        "LK101",
        "class Job:\n    def summary(self):\n        train_test_split(self.X)\n"
        "    def go(self):\n        self.X, y = SMOTE().fit_resample(X, y)\n"
        "        self.summary()\nJob().go()\n",
    ),
    "a property": (
        "LK101",
        "class Job:\n    @property\n    def parts(self):\n"
        "        return train_test_split(self.X)\njob = Job()\n"
        "job.X, y = SMOTE().fit_resample(X, y)\njob.parts\n",
    ),
    "a class named Figure": (
        "LK101",
        f"class Figure:\n    def __init__(self, X, y):\n        {SPLIT}{RESAMPLE}"
        "fig = Figure(X, y)\n",
    ),
    "a class named Dense": (
        "LK101",
        f"class Dense:\n    def __init__(self, X, y):\n        {SPLIT}{RESAMPLE}"
        "layer = Dense(X, y)\n",
    ),
    "a function named add": (
        "LK101",
        f"def add(layer):\n    train_test_split(X)\n{RESAMPLE}add(Dense(3))\n",
    ),
    "a lambda named hist": ("LK101", f"hist = lambda X: train_test_split(X)\n{RESAMPLE}hist(X)\n"),
    "a variable named plot": ("LK101", f"plot = train_test_split\n{RESAMPLE}plot(X)\n"),
    "an import named show": (
        "LK101",
        f"from sklearn.model_selection import train_test_split as show\n{RESAMPLE}show(X)\n",
    ),
    "a parameter named plot": (
        "LK101",
        f"def job(X, plot):\n    plot(X)\n{RESAMPLE}job(X, train_test_split)\n",
    ),
    "a parameter on its own line": (
        "LK101",
        f"def job(\n    X,\n    plot,\n):\n    plot(X)\n{RESAMPLE}job(X, train_test_split)\n",
    ),
    "a loop variable named plot": (
        "LK101",
        f"{RESAMPLE}for plot in [train_test_split]:\n    plot(X)\n",
    ),
    "an attribute named plot": (
        "LK101",
        f"class Job:\n    pass\njob = Job()\njob.plot = train_test_split\n{RESAMPLE}job.plot(X)\n",
    ),
    "a function in a dict": (
        "LK101",
        f"steps = {{'a': train_test_split}}\n{RESAMPLE}steps['a'](X)\n",
    ),
    "a function in a list, printed": (
        "LK101",
        f"steps = [train_test_split]\n{RESAMPLE}print(steps[0](X))\n",
    ),
    "a call in an f-string": ("LK101", f"def job{CUT}{RESAMPLE}print(f'{{job(X, y)}}')\n"),
    "a callback of a display call": (
        "LK101",
        f"def job(n):\n    train_test_split(X)\n{RESAMPLE}max([1, 2], key=job)\n",
    ),
    "a table through a layer": ("LK101", f"{RESAMPLE}A = Flatten()(X)\ntrain_test_split(A)\n"),
    "a table through a layer, in a function": (
        "LK101",
        "def main():\n" + indented(f"{LOAD}{RESAMPLE}A = Flatten()(X)\ntrain_test_split(A)\n"),
    ),
    "a parameter rebound to a layer": (
        "",
        f"def job(A):\n    A = Input(3)\n    train_test_split(A)\n{RESAMPLE}job(X)\n",
    ),
    "a model that is one layer": (
        "LK301",
        f"import torch\n{LOAD}{SCALE}{SLICES}net = torch.nn.Linear(3, 1)\n"
        "loss = torch.nn.MSELoss()\nloss(net(X_train), y_train).backward()\n"
        "loss(net(X_test), y_test)\n",
    ),
    "a set that is added to": (
        "LK101",
        f"{RESAMPLE}tables = set()\ntables.add(Flatten()(X))\nfor A in tables:\n"
        "    train_test_split(A)\n",
    ),
    "a change in place": ("LK107", f"{LOAD}X.dropna(inplace=True)\n{SPLIT}"),
    "a change in place, by a dict": (
        "LK107",
        f"{LOAD}options = dict(inplace=True)\nX.dropna(**options)\n{SPLIT}",
    ),
    "forward, called by the user": (
        "LK101",
        f"class Step:\n    def forward(self, X, y):\n        return balance(X, y)\n{BALANCE}"
        f"X, y = Step().forward(X, y)\n{SPLIT}",
    ),
    "forward, as an alias": (
        "LK105",
        "class Step:\n    def forward(self, X):\n        return X.drop_duplicates()\n"
        f"    __call__ = forward\nX = Step()(X)\n{SPLIT}",
    ),
    "forward, as a callback": (
        "LK105",
        "class Step:\n    def forward(self, X):\n        return X.drop_duplicates()\n"
        f"X = X.pipe(Step().forward)\n{SPLIT}",
    ),
    "a function named forward": (
        "LK105",
        f"def forward(X):\n    return X.drop_duplicates()\nX = forward(X)\n{SPLIT}",
    ),
    "an inner function named forward": (
        "LK105",
        "def main():\n"
        + indented(
            f"def forward(X):\n    return X.drop_duplicates()\n{LOAD}X = forward(X)\n{SPLIT}"
        ),
    ),
    "get_config, which splits": (
        "LK101",
        f"class Job:\n    def get_config(self):\n{indented(indented(RESAMPLE + SPLIT))}",
    ),
    "a subscript of an own class": (
        "",
        "class Tables:\n    def __getitem__(self, n):\n        return X.drop_duplicates()\n"
        f"X = Tables()[0]\n{SPLIT}",
    ),
    "a plot before the split": ("LK101", f"{LOAD}{RESAMPLE}plt.scatter(X[:, 0], X[:, 1])\n{SPLIT}"),
    "a plot of a renamed result": (
        "LK101",
        f"{LOAD}A, b = SMOTE().fit_resample(X, y)\nsns.countplot(b)\nA.head()\n"
        "A_train, A_test, b_train, b_test = train_test_split(A, b)\n",
    ),
    "a plot after the split": (
        "LK101",
        f"{LOAD}{LEAKY}plt.scatter(X[:, 0], X[:, 1])\nX.head()\n{SCORE}",
    ),
    "a plot of an alias": (
        "LK101",
        f"{LOAD}{LEAKY}A = X_train\nprint(A.loc[0], A[:, 0])\nA.describe()\n{SCORE}",
    ),
    "a summary of scaled rows": ("LK301", f"{LOAD}{SCALE}print(X.mean())\nX[:, 0]\n{SPLIT}{SCORE}"),
    "printed class counts": (
        "",
        f"{LOAD}print(y.value_counts())\n{SPLIT}model = SVC().fit(X_train, y_train)\n"
        "model.score(X_test, y_test)\n",
    ),
}


@pytest.mark.parametrize(("codes", "source"), programs(INERT))
def test_the_screen_for_lines(codes, source):
    assert_same(codes, source)


def test_the_screen_for_lines_sees_across_cells():
    assert_same("LK101", notebook(f"def plot{CUT}", RESAMPLE, "plot(X, y)"), "a.ipynb")


def test_the_screen_for_lines_spares_the_parser(monkeypatch):
    parsed = spy(monkeypatch, program, "parse_document")
    source = f"{RESAMPLE}plt.show()\nprint(z.head())\nnet.add(Dense(3))\ntrain_test_split(X)\n"
    findings(source), findings(source, takes_shortcuts=False)
    assert (len(parsed[0].body), len(parsed[-1].body)) == (2, 5)


def write_library(signature, body):
    """`lib.work`, which is long enough to be replayed."""
    padding = "n = 0\n" * repeats.LONG_CALL
    write(
        "lib.py",
        "import numpy as np, pandas as pd\nfrom sklearn.svm import SVC\n"
        f"{IMPORTS}seen, mode, last = [], 'keep', None\nclass Box:\n    pass\n"
        f"def work({signature}):\n{indented(padding + body)}\n",
    )


def warmed_up(arguments):
    """The first call shows the function to be long, and the second is recorded."""
    other = 'A = pd.read_csv("b.csv")\nA, b = A.drop(columns="label"), A["label"]\n'
    return f"import lib\nfrom lib import work, Box\n{LOAD}" + f"{other}work({arguments})\n" * 2


AFTER = SPLIT + SCORE
SAMPLED = "*SMOTE().fit_resample(A, b)"
SCALED = "StandardScaler().fit_transform(A)"
REPLAYS = {
    # The signature and body, the arguments of the earlier calls, the codes, and the program.
    "the same table": ("X", "return X", "A", "LK101", f"X = work(X)\n{RESAMPLE}{AFTER}"),
    "a resampled table": (
        "X, y",
        "return X.copy(), y",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}X, y = work(X, y)\n{AFTER}",
    ),
    "a resampled table after plain ones": (
        "X, y",
        "return X.copy(), y",
        "A, b",
        "LK101",
        f"{RESAMPLE}X, y = work(X, y)\n{AFTER}",
    ),
    "a scaled table": (
        "X",
        "return np.asarray(X)",
        SCALED,
        "LK301",
        f"{SCALE}X = work(X)\n{AFTER}",
    ),
    "a filtered table": (
        "X, y",
        "return X[X.a > 0], y[X.a > 0]",
        SAMPLED,
        "LK101 LK107",
        f"{RESAMPLE}X, y = work(X, y)\n{AFTER}",
    ),
    "swapped tables": (
        "X, y",
        "return y, X",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}y, X = work(X, y)\n{AFTER}",
    ),
    "a dict": (
        "X, y",
        "return {'X': X, 'y': [y]}",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}d = work(X, y)\nX, y = d['X'], d['y'][0]\n{AFTER}",
    ),
    "an object": (
        "X, y",
        "box = Box()\nbox.X = X\nreturn box",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}X = work(X, y).X\n{AFTER}",
    ),
    "one of two": (
        "X, y",
        "return X if flag else X.copy()",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}X = work(X, y)\n{AFTER}",
    ),
    "a closure": (
        "X, y",
        "return lambda: X",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}X = work(X, y)()\n{AFTER}",
    ),
    "a generator": (
        "X, y",
        "yield X",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}for X in work(X, y):\n{indented(AFTER)}",
    ),
    "a sampler": ("", "return SMOTE()", "", "LK101", f"X, y = work().fit_resample(X, y)\n{AFTER}"),
    "a model": (
        "",
        "return SVC(class_weight='balanced')",
        "",
        "LK404 LK403",
        f"{SPLIT}work().fit(X_train, y_train).score(X_test, y_test)\n",
    ),
    "a model with a chosen setting": (
        "c",
        "return SVC(C=c)",
        "f(A).size",
        "LK402",
        f"{SPLIT}"
        "s = [f1_score(y_test, SVC(C=c).fit(X_train, y_train).predict(X_test)) for c in cs]\n"
        "f1_score(y_test, work(np.argmax(s)).fit(X_train, y_train).predict(X_test))\n",
    ),
    "a fresh table": (
        "path",
        "return pd.read_csv(path)",
        "'a.csv'",
        "LK108",
        f"{SPLIT}table = work('a.csv')\n"
        "SVC().fit(table.drop(columns='label'), table['label']).score(X_test, y_test)\n",
    ),
    "an object that is filled": (
        "box, X, y",
        "box.X = X",
        f"Box(), {SAMPLED}",
        "LK101",
        f"{RESAMPLE}box = Box()\nwork(box, X, y)\nX = box.X\n{AFTER}",
    ),
    "a list that is filled": (
        "out, X, y",
        "out.append(X)",
        f"[], {SAMPLED}",
        "LK101",
        f"{RESAMPLE}out = []\nwork(out, X, y)\nX = out[0]\n{AFTER}",
    ),
    "a dict that is filled": (
        "out, X, y",
        "out['X'] = X",
        f"{{}}, {SAMPLED}",
        "LK101",
        f"{RESAMPLE}out = {{}}\nwork(out, X, y)\nX = out['X']\n{AFTER}",
    ),
    "a column that is written": ("X", "X['c'] = X.a + 1", "A", "LK301", f"work(X)\n{SCALE}{AFTER}"),
    "a column that is copied in": (
        "X, Z",
        "X['c'] = Z",
        f"A, {SCALED}",
        "LK301",
        f"work(X, StandardScaler().fit_transform(X))\n{AFTER}",
    ),
    "a learned column that is dropped": (
        "X",
        "return X.drop(columns='c')",
        "A.assign(c=StandardScaler().fit_transform(A))",
        "",
        f"X = work(X.assign(c=StandardScaler().fit_transform(X)))\n{AFTER}",
    ),
    "tables side by side": (
        "X, Z",
        "return pd.concat([X, Z], axis=1)",
        f"A, {SCALED}",
        "LK301",
        f"X = work(X, StandardScaler().fit_transform(X))\n{AFTER}",
    ),
    "a global that is rebound": (
        "X, y",
        "global last\nlast = X",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}work(X, y)\nX = lib.last\n{AFTER}",
    ),
    "a global that is filled": (
        "X, y",
        "seen.append(X)",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}work(X, y)\nX = lib.seen[-1]\n{AFTER}",
    ),
    "a global that has changed": (
        "X",
        "return X if mode == 'keep' else X.drop_duplicates()",
        "A",
        "LK105",
        f"lib.mode = 'drop'\nX = work(pd.read_csv('d.csv'))\n{SPLIT}",
    ),
    "a global table": (
        "",
        "return last",
        "",
        "LK101",
        f"{RESAMPLE}lib.last = X\nX = work()\n{AFTER}",
    ),
    "a global function that is replaced": (
        "X",
        "return hook(X)\ndef hook(X):\n    return X",
        "A",
        "LK105",
        f"lib.hook = lambda X: X.drop_duplicates()\nX = work(pd.read_csv('d.csv'))\n{SPLIT}",
    ),
    "another constant": (
        "X, drop",
        "return X.drop_duplicates() if drop else X",
        "A, False",
        "LK105",
        f"X = work(X, True)\n{SPLIT}",
    ),
    "another function": (
        "X, f",
        "return f(X)",
        "A, np.abs",
        "LK105",
        f"X = work(X, lambda X: X.drop_duplicates())\n{SPLIT}",
    ),
    "one table twice": (
        "X, Z",
        "return pd.concat([X, Z])",
        "A, b",
        "LK101",
        f"X = work(X, X)\n{SPLIT}",
    ),
    "a table and some of its rows": (
        "X, Z",
        "return pd.concat([X, Z])",
        "A, b",
        "LK101 LK107",
        f"X = work(table, table[table.label == 1])\n{SPLIT}",
    ),
    "both parts stacked": (
        "X, Z",
        "return pd.concat([X, Z])",
        "*train_test_split(A)",
        "LK108",
        f"{SPLIT}SVC().fit(work(X_train, X_test), y).score(X_test, y_test)\n",
    ),
    "slices": (
        "X",
        "return X[:80], X[80:]",
        SCALED,
        "LK301",
        f"{SCALE}X_train, X_test = work(X)\ny_train, y_test = y[:80], y[80:]\n{SCORE}",
    ),
    "a mask": (
        "X",
        "return X.year < 2020",
        "A",
        "LK301",
        f"old = work(X)\n{SCALE}"
        f"X_train, X_test, y_train, y_test = X[old], X[~old], y[old], y[~old]\n{SCORE}",
    ),
    "a length": (
        "X",
        "return len(X) // 2",
        "A",
        "LK301",
        f"{SCALE}"
        "X_train, X_test, y_train, y_test = X[:work(table)], X[work(table):], y[:80], y[80:]\n"
        f"{SCORE}",
    ),
    "a statistic": ("X", "return X.mean()", "A", "LK303", f"X = X - work(X)\n{AFTER}"),
    "a statistic that is applied": (
        "X",
        "return X - X.mean()",
        "A",
        "LK303",
        f"X = work(X)\n{AFTER}",
    ),
    "the rows of one class": (
        "X",
        "return X[X.label == 1]",
        "A",
        "LK101 LK107",
        f"X = pd.concat([table, work(table)])\n{SPLIT}",
    ),
    "dropped rows": ("X", "return X.dropna()", "A", "LK107", f"X = work(X)\n{AFTER}"),
    "features and labels": (
        "X",
        "return X.drop(columns='label'), X['label']",
        "A",
        "LK302",
        f"X, y = work(table)\nX['m'] = y.groupby(X.a).transform('mean')\n{AFTER}",
    ),
    "the label": (
        "X",
        "return X['label']",
        "pd.read_csv('b.csv')",
        "LK103 LK107",
        "y = work(table)\nfew = table[y == 0].sample(50)\n"
        "table = pd.concat([few, table[y == 1]])\n"
        f"X, y = table.drop(columns='label'), table['label']\n{AFTER}",
    ),
    "a feature": (
        "X",
        "return X['a']",
        "pd.read_csv('b.csv')",
        "LK303",
        f"table['m'] = work(table).groupby(table.b).transform('mean')\n"
        f"X = table.drop(columns='label')\n{AFTER}",
    ),
    "the label, written to a column": (
        "X",
        "X['c'] = X['label']",
        "pd.read_csv('b.csv')",
        "LK103 LK107",
        "work(table)\nfew = table[table.c == 0].sample(50)\n"
        "table = pd.concat([few, table[table.c == 1]])\n"
        f"X, y = table.drop(columns='label'), table['label']\n{AFTER}",
    ),
    "the label, which is scaled": (
        "X",
        "return X[['label']]",
        "pd.read_csv('b.csv')",
        "",
        f"y = StandardScaler().fit_transform(work(table))\n{AFTER}",
    ),
    "a part that is only read": (
        "X",
        "print(X)",
        "train_test_split(A)[1]",
        "LK101",
        f"{RESAMPLE}parts = train_test_split(X)\nwork(parts[1])\n",
    ),
    "a use that a fix must keep working": (
        "X, y",
        "X.to_thing()",
        SAMPLED,
        "LK101",
        f"{LEAKY}work(X, y)\n{SCORE}",
    ),
    "a saved file": (
        "X, y",
        "X.to_csv('e.csv')",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}work(X, y)\nX = pd.read_csv('e.csv')\n{SPLIT}",
    ),
    "oversampling": (
        "X, y",
        "return SMOTE().fit_resample(X, y)",
        "A, b",
        "LK101",
        f"X, y = work(X, y)\n{AFTER}",
    ),
    "a split": (
        "X, y",
        "return train_test_split(X, y)",
        "A, b",
        "LK101",
        f"{RESAMPLE}work(X, y)\n",
    ),
    "a setting of a model": (
        "model",
        "model.set_params(class_weight='balanced')",
        "SVC()",
        "LK404 LK403",
        f"model = SVC()\nwork(model)\n{SPLIT}model.fit(X_train, y_train).score(X_test, y_test)\n",
    ),
    "recursion": (
        "X, y",
        "return work(X, y) if more() else X",
        SAMPLED,
        "LK101",
        f"{RESAMPLE}X = work(X, y)\n{AFTER}",
    ),
}


@pytest.mark.parametrize(("signature", "body", "earlier", "codes", "source"), programs(REPLAYS))
def test_a_replayed_call(signature, body, earlier, codes, source):
    write_library(signature, body)
    assert_same(codes, warmed_up(earlier) + source)


@pytest.mark.parametrize(("signature", "body", "earlier", "codes", "source"), programs(REPLAYS))
def test_a_call_replayed_in_a_large_program(signature, body, earlier, codes, source, monkeypatch):
    """There an uncalled function uses rough summaries, until it turns out to matter."""
    monkeypatch.setattr(repeats, "LARGE_PROGRAM", 0)
    write_library(signature, body)
    assert_same(codes, f"def job():\n{indented(warmed_up(earlier) + source)}")


@pytest.mark.parametrize(("rest", "expected"), [("", 2), (SPLIT, 2 + 7)])
def test_a_rough_summary_is_given_up_only_where_rows_are_divided(rest, expected, monkeypatch):
    monkeypatch.setattr(repeats, "LARGE_PROGRAM", 0)
    write_library("X", "return X[X.a > 0]")
    runs = spy(monkeypatch, functions, "_run")
    body = warmed_up("A") + "X = work(X)\n" * 5 + rest
    findings(f"def job():\n{indented(body)}")
    passes = 2 if rest else 1
    assert len(runs) - passes == expected


TRAINING = "SVC().fit(X[:80], y[:80])"
HIDDEN_EVALUATIONS = {
    "predictions that are compared": (
        "X, y",
        f"return {TRAINING}.predict(X[80:])",
        "A, b",
        "LK301",
        f"{SCALE}(work(X, y) == y[80:]).mean()\n",
    ),
    "predictions that go to a metric": (
        "X, y",
        f"return dict(p={TRAINING}.predict(X[80:]))",
        "A, b",
        "LK301",
        f"{SCALE}f1_score(y[80:], work(X, y)['p'])\n",
    ),
    "a fitted model that is scored": (
        "X, y",
        f"return {TRAINING}",
        "A, b",
        "LK301",
        f"{SCALE}work(X, y).score(X[80:], y[80:])\n",
    ),
    "an inner function that splits": (
        "X, y",
        "return lambda: train_test_split(X)",
        "A, b",
        "LK101",
        f"{RESAMPLE}work(X, y)()\n",
    ),
    "an attribute that switches a split on": (
        "job, X",
        "if job and job.on:\n    train_test_split(X)",
        "None, A",
        "LK101",
        f"box = Box()\nbox.on = False\nwork(box, A)\nwork(box, A)\nbox.on = True\n{RESAMPLE}"
        "work(box, X)\n",
    ),
    "an attribute that the call sets": (
        "box",
        "box.cut = train_test_split",
        "Box()",
        "LK101",
        f"box = Box()\nwork(box)\n{RESAMPLE}box.cut(X)\n",
    ),
}


@pytest.mark.parametrize(
    ("signature", "body", "earlier", "codes", "source"), programs(HIDDEN_EVALUATIONS)
)
def test_a_rough_summary_hides_no_evaluation(signature, body, earlier, codes, source, monkeypatch):
    monkeypatch.setattr(repeats, "LARGE_PROGRAM", 0)
    write_library(signature, body)
    assert_same(codes, f"def job():\n{indented(warmed_up(earlier) + source)}")


def test_a_fit_on_the_programs_own_parts_uses_no_rough_summary(monkeypatch):
    monkeypatch.setattr(repeats, "LARGE_PROGRAM", 0)
    write_library("X", "return X[X.a > 0]")
    top = f"{LOAD}import lib\nscaler = StandardScaler().fit(X)\n{SPLIT}print(X_test)\n"
    body = "lib.work(Z)\n" * 2 + "SVC().fit(scaler.transform(lib.work(X_train)), y_train)\n"
    assert_same("LK301", f"{top}def job():\n{indented(body)}")


def test_a_call_whose_comprehension_reads_its_locals_is_replayed(monkeypatch):
    write_library("X", "k = 1\nz = [k for _ in 'ab']\nif flag:\n    k = 2\nreturn X.copy()")
    runs = spy(monkeypatch, functions, "_run")
    findings(warmed_up("A") + "X = work(X)\n" * 5 + SPLIT)
    assert len(runs) <= 3


def test_a_long_call_is_run_twice_and_then_replayed(monkeypatch):
    write_library("X", "return X.copy()")
    source = warmed_up("A") + "X = work(X)\n" * 5 + LEAKY
    runs = spy(monkeypatch, functions, "_run")
    findings(source, takes_shortcuts=False)
    without = len(runs)
    findings(source)
    assert (without, len(runs) - without) == (7 * 2, 2 * 2)  # once more to verify the fix


OWN_TABLE = f"():\n{indented(LOAD + RESAMPLE + AFTER)}"
UNCALLED = {
    "two that stand alone": ("LK101 LK101", f"def one{OWN_TABLE}def two{OWN_TABLE}"),
    "one beside the program": ("LK101 LK301", f"def one{OWN_TABLE}{LOAD}{SCALE}{AFTER}"),
    "a split of the program's rows": ("LK101", f"{LOAD}{RESAMPLE}def one():\n{indented(AFTER)}"),
    "a score of the program's model": (
        "LK301",
        f"{LOAD}{SCALE}{FIT}def one():\n    model.score(X_test, y_test)\n",
    ),
    "a helper that two share": (
        "LK101",
        f"{BALANCE}"
        + "".join(
            f"def {name}(X, y):\n    X, y = balance(X, y)\n{indented(AFTER)}"
            for name in ("one", "two")
        ),
    ),
    "a helper that the program uses rightly": (
        "LK101 LK404",
        f"{BALANCE}{SPLIT}X_train, y_train = balance(X_train, y_train)\n{SCORE}def one(X, y):\n"
        f"    X, y = balance(X, y)\n{indented(AFTER)}",
    ),
    "a split that the program shares": (
        "LK101",
        f"def cut(X, y):\n{indented(AFTER)}cut(A, b)\ndef one(X, y):\n    {RESAMPLE}"
        "    cut(X, y)\n",
    ),
    "a split that a function shares": (
        "LK101",
        f"def cut(X, y):\n{indented(AFTER)}{RESAMPLE}cut(X, y)\ndef one(A, b):\n    cut(A, b)\n",
    ),
    "a step at two levels": (
        "LK301",
        "def scale(X):\n    return StandardScaler().fit_transform(X)\ndef one(X, y):\n"
        f"    X = scale(X)\n{indented(AFTER)}def two(X, y):\n    {SPLIT}"
        "    GridSearchCV(SVC(), grid).fit(scale(X_train), y_train).predict(X_test)\n",
    ),
    "one file in two": ("LK101 LK101", f"{LOAD}def one{OWN_TABLE}def two{OWN_TABLE}"),
    "a name that nothing binds": (
        "LK101 LK101",
        "".join(
            f"def {name}():\n    A, b = SMOTE().fit_resample(X, y)\n    train_test_split(A, b)\n"
            for name in ("one", "two")
        ),
    ),
    "a file that one saves": (
        "",
        f"def one(X, y):\n    {RESAMPLE}    X.to_csv('e.csv')\ndef two():\n"
        "    train_test_split(pd.read_csv('e.csv'))\n",
    ),
    "a metric in the program": (
        "LK404",
        f"def one(X, y):\n    {SPLIT}"
        "    SVC(class_weight='balanced').fit(X_train, y_train).score(X_test, y_test)\n"
        "f1_score(a, b)\n",
    ),
    "a metric in another": (
        "LK404",
        f"def two(a, b):\n    f1_score(a, b)\ndef one(X, y):\n    {SPLIT}"
        "    SVC(class_weight='balanced').fit(X_train, y_train).score(X_test, y_test)\n"
        "def three(a, b):\n    print(a)\n",
    ),
    "a metric in a later one": (
        "LK404",
        f"def one(X, y):\n    {SPLIT}"
        "    SVC(class_weight='balanced').fit(X_train, y_train).score(X_test, y_test)\n"
        "def two(a, b):\n    f1_score(a, b)\n",
    ),
    "a sampler in a pipeline that one makes": (
        "LK201",
        "from sklearn.pipeline import make_pipeline\ndef one(X, y):\n"
        "    make_pipeline(SMOTE(), SVC()).fit(X, y)\n",
    ),
    "groups that one passes": (
        "LK401",
        f"def one():\n{indented(LOAD)}    cross_val_score(SVC(), X, y, groups=X.site)\n",
    ),
    "a method": (
        "LK101",
        "class Job:\n    def __init__(self, X, y):\n"
        "        self.X, self.y = SMOTE().fit_resample(X, y)\n    def one(self):\n"
        "        train_test_split(self.X)\n    def two(self):\n        train_test_split(self.y)\n",
    ),
}


@pytest.mark.parametrize(("codes", "source"), programs(UNCALLED))
def test_a_function_that_is_split_off(codes, source, monkeypatch):
    apart = findings(source)
    monkeypatch.setattr(Graph, "split_off", lambda *arguments: None)
    together = findings(source)
    assert [finding.code for finding in together] == codes.split()
    assert apart == together


def test_only_a_function_with_rows_of_its_own_is_split_off(monkeypatch):
    graphs = spy(monkeypatch, Graph, "split_off")
    findings(f"def one(X, y):\n{indented(AFTER)}")
    findings(f"{LOAD}def one():\n{indented(AFTER)}")
    assert [graph and len(graph.fits) for graph in graphs] == [1, None]


def test_the_output_depends_neither_on_the_hash_seed_nor_on_the_processes():
    shutil.copytree(FIXTURES / "cases", "cases")
    write("utils.py", IMPORTS + BALANCE)
    write("a.py", f"from utils import balance\nX, y = balance(X, y)\n{AFTER}")
    first, *others = (
        run(
            "--output-format", "json", "--jobs", jobs, env=os.environ | {"PYTHONHASHSEED": seed}
        ).stdout
        for seed, jobs in (("0", 1), ("1", 1), ("2", 2))
    )
    assert len(json.loads(first)) > 20 and others == [first, first]
