"""Each kind of fix, run before and after with the real libraries, and fixes withheld."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from programs import LOAD, PREAMBLE
from support import (
    FIXTURES,
    IMPORTS,
    LEAKY,
    MARKDOWN,
    RESAMPLE,
    ROOT,
    SPLIT,
    check_alone,
    notebook,
    run,
    write,
)
from tracking import execute

import leaklint
from leaklint.config.settings import Settings
from leaklint.driver.files import Mode
from leaklint.sources.write import write_atomically

START = f"{PREAMBLE}{LOAD}\nmodel = KNeighborsClassifier(n_neighbors=3)\n"
CUT = (
    "X_train, X_test, y_train, y_test = train_test_split({0}, {1}, stratify={1}, random_state=0)\n"
)
SCORE = "score = f1_score(y_test, model.fit(X_train, y_train).predict(X_test))\n"
MORE = "X_more, y_more = SMOTE(random_state=0).fit_resample(X, y)\n"
SAME = "X, y = SMOTE(random_state=0).fit_resample(X, y)\n"
SEARCH = 'grid = {"n_neighbors": [1, 3]}\nsearch = GridSearchCV(model, grid, scoring="f1")\n'
LOOP = (
    "scores = []\nfor train, test in {}:\n"
    "    model.fit(X.iloc[train], y.iloc[train])\n"
    "    scores.append(f1_score(y.iloc[test], model.predict(X.iloc[test])))\n"
    "score = np.mean(scores)\n"
)
CLASSES = "rare, common = table[table.label == 1], table[table.label == 0]\n"
STACK = 'even = pd.concat([common, rare])\nX, y = even.drop(columns="label"), even["label"]\n'


def fixed(source, name="a.py", unsafe=True):
    mode = Mode(offer_fixes=True, apply_fixes=True, unsafe_fixes=unsafe, write=True)
    return check_alone(name, source.encode(), Settings("."), mode).content.decode()


def serious(source):
    return [f.code for f in leaklint.check(source=source) if f.severity != "note"]


def before_and_after(body):
    source = START + body
    repaired = fixed(source)
    assert serious(source) and not serious(repaired)
    assert fixed(repaired) == repaired
    before, after = execute(source), execute(repaired)
    assert after.trials and not (after.overlap or after.unreal_balance or after.learned)
    return before, after


RESAMPLING = {
    "split": MORE + CUT.format("X_more", "y_more") + SCORE,
    "rebound names": SAME + CUT.format("X", "y") + SCORE,
    "counts printed between": SAME + "print(y.value_counts())\n" + CUT.format("X", "y") + SCORE,
    "one name rebound": SAME.replace("X, y =", "X_more, y =") + CUT.format("X_more", "y") + SCORE,
    "a frame made between": MORE
    + "X_more = pd.DataFrame(X_more, columns=X.columns)\n"
    + CUT.format("X_more", "y_more")
    + SCORE,
    "under-sampling": SAME.replace("SMOTE", "RandomUnderSampler") + CUT.format("X", "y") + SCORE,
    "a split in a helper": SAME
    + f"def evaluate(X, y):\n    {CUT.format('X', 'y')}    {SCORE}    return score\n"
    + "score = evaluate(X, y)\n",
    "cross_val_score": MORE
    + 'score = cross_val_score(model, X_more, y_more, scoring="f1").mean()\n',
    "a search whose results are read": MORE
    + SEARCH
    + "search.fit(X_more, y_more)\nscore = search.best_score_\n"
    + 'assert search.best_params_["n_neighbors"] == search.best_estimator_.n_neighbors\n'
    + "KNeighborsClassifier(**search.best_params_)\n",
    "a search on the training part": CUT.format("X", "y")
    + "X_train, y_train = SMOTE(random_state=0).fit_resample(X_train, y_train)\n"
    + SEARCH
    + "print(grid)\nsearch.fit(X_train, y_train)\nsearch.predict(X_test)\n"
    + "score = search.best_score_\n",
    "a split and then a search": SAME
    + CUT.format("X", "y")
    + SEARCH
    + "search.fit(X_train, y_train)\n"
    + SCORE,
    "a fold loop": SAME
    + LOOP.format("StratifiedKFold(3, shuffle=True, random_state=0).split(X, y)"),
    "leave one group out": "from sklearn.model_selection import LeaveOneGroupOut\n"
    + "sites = np.arange(len(y)) % 3\nsampler = RandomOverSampler(random_state=0)\n"
    + "X, y = sampler.fit_resample(X, y)\nsites = sites[sampler.sample_indices_]\n"
    + LOOP.format("LeaveOneGroupOut().split(X, y, sites)"),
    "the held-out part": CUT.format("X", "y")
    + "X_train, y_train = SMOTE(random_state=0).fit_resample(X_train, y_train)\n"
    + "X_test, y_test = SMOTE(random_state=0).fit_resample(X_test, y_test)\n"
    + SCORE,
    "oversampling by hand": CLASSES
    + "rare = resample(rare,  # with replacement\n    n_samples=len(common), random_state=0)\n"
    + STACK
    + CUT.format("X", "y")
    + SCORE,
    "undersampling by hand": CLASSES
    + "common = common.sample(len(rare), random_state=0)\n"
    + STACK
    + CUT.format("X", "y")
    + SCORE,
}


@pytest.mark.parametrize("name", RESAMPLING)
def test_a_resampling_fix_brings_the_score_down(name):
    before, after = before_and_after(RESAMPLING[name])
    assert before.unreal_balance and after.trains_on_resampled
    assert after.names["score"] < before.names["score"] - 0.1


SCALED_PARTS = "X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)\n"
IN_PLACE = 'some = ["a", "token"]\ntable[some] = StandardScaler().fit_transform(table[some])\n'
PARTS = 'X = table.drop("label", axis=1)\ny = table.label\n'
TRANSFORMERS = {
    "some columns, in place": IN_PLACE + "table.head()\n" + PARTS + CUT.format("X", "y") + SCORE,
    "an alias": "Z = StandardScaler().fit_transform(X)\nZ.shape\nW = Z\n"
    + CUT.format("W", "y")
    + SCORE,
    "split": "X = StandardScaler().fit_transform(X)\n" + CUT.format("X", "y") + SCORE,
    "fit, then transform": "scaler = StandardScaler().fit(X)\nZ = scaler.transform(X)\n"
    + CUT.format("Z", "y")
    + SCORE,
    "a new frame": "scaler = StandardScaler()\n"
    + "Z = pd.DataFrame(scaler.fit_transform(X), columns=X.columns)\n"
    + "print(Z.shape)\n"
    + CUT.format("Z", "y")
    + SCORE,
    "supervised": "Z = SelectKBest(k=2).fit_transform(X, y)\n" + CUT.format("Z", "y") + SCORE,
    "folds": "Z = SelectKBest(k=2).fit_transform(X, y)\n"
    + 'cross_val_score(model, Z, y, scoring="f1")\n',
    "a search": "Z = StandardScaler().fit_transform(X)\n" + SEARCH + "search.fit(Z, y)\n",
    "fitted above the split": "scaler = StandardScaler()\nscaler.fit(X)\n"
    + CUT.format("X", "y")
    + SCALED_PARTS
    + SCORE,
    "fitted below the split": CUT.format("X", "y")
    + "scaler = StandardScaler().fit(X)\n"
    + SCALED_PARTS
    + SCORE,
    "a refit": CUT.format("X", "y")
    + "scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\n"
    + "X_test = scaler.fit_transform(X_test)\n"
    + SCORE,
    "a second transformer": CUT.format("X", "y")
    + "scaler = StandardScaler()\nX_train = scaler.fit_transform(X_train)\n"
    + "X_test = StandardScaler().fit(X_test).transform(X_test)\n"
    + SCORE,
    "then a sampler": "X = StandardScaler().fit_transform(X)\n"
    + SAME
    + CUT.format("X", "y")
    + SCORE,
}


@pytest.mark.parametrize("name", TRANSFORMERS)
def test_a_transformer_is_fitted_on_training_rows_only(name):
    before, after = before_and_after(TRANSFORMERS[name])
    assert before.learned
    assert all(row.learned_from for row in after.trials[-1].scored)


@pytest.mark.parametrize("shown", ["", "Z.shape\n"])
def test_a_submission_file_is_transformed_after_the_new_fit(shown):
    fit = "new = X.head()\nscaler = StandardScaler()\nZ = scaler.fit_transform(X)\n"
    cells = START + fit + "new = scaler.transform(new)", shown + CUT.format("Z", "y") + SCORE
    repaired = json.loads(fixed(notebook(*cells), "a.ipynb"))["cells"]
    run = execute("\n".join("".join(cell["source"]) for cell in repaired))
    assert not run.learned
    assert run.of(run.names["new"])[0].learned_from == run.trials[0].fitted[0].learned_from


def test_a_new_frame_keeps_the_index_that_it_was_given():
    made = "Z = pd.DataFrame(StandardScaler().fit_transform(X), index=X.index)\n"
    aligned = "assert X_test.index.equals(y_test.index)\n"
    before_and_after(made + CUT.format("Z", "y") + SCORE + aligned)


def test_a_sampler_is_not_wrapped_around_half_of_a_pair_of_brackets():
    loop = LOOP.format("StratifiedKFold(3).split(X, y)")
    source = START + SAME + loop.replace("X.iloc[train]", "(X.iloc[train])")
    assert serious(source)
    assert fixed(source) == source


@pytest.mark.parametrize(
    ("name", "form"), [("a.qmd", "```{{python}}\n{}```\n\n"), ("a.py", "# %%\n{}\n")]
)
def test_an_emptied_magic_goes_where_cells_share_a_file(name, form):
    def saved(*cells):
        return "".join(map(form.format, cells))

    split = "%%time\n" + SPLIT
    assert fixed(saved(IMPORTS, "%%time\n" + RESAMPLE, split), name) == saved(
        IMPORTS, "", split + "X_train, y_train = SMOTE().fit_resample(X_train, y_train)\n"
    )


def test_stratify():
    source = START + SPLIT + "X_train, y_train = SMOTE().fit_resample(X_train, y_train)\n" + SCORE
    repaired = fixed(source)
    assert "train_test_split(X, y, stratify=y)" in repaired
    assert execute(repaired).names["y_test"].mean() == 0.2


SKLEARN = "from sklearn.pipeline import FeatureUnion, Pipeline\n"
PIPELINE = 'model = Pipeline([("balance", SMOTE()), ("model", model)])\n'
NESTED = (
    'other = Pipeline([("inner", Pipeline([("scale", StandardScaler())])), ("model", model)])\n'
)


@pytest.mark.parametrize("other", ["", NESTED + "other.fit(X, y)\n"])
def test_a_pipeline_that_raised_is_fixed_safely(other):
    source = START + SKLEARN + other + PIPELINE + CUT.format("X", "y") + SCORE
    with pytest.raises(TypeError, match="intermediate steps"):
        execute(source)
    repaired = fixed(source, unsafe=False)
    assert ("ImbPipeline" in repaired) == bool(other)
    after = execute(repaired)
    assert after.trains_on_resampled and not (after.overlap or after.unreal_balance)


@pytest.mark.parametrize(
    "ran",
    [
        'pipe = Pipeline([("scale", StandardScaler()), ("balance", SMOTE())])\npipe.fit(X, y)\n',
        'pipe = Pipeline([("balance", "passthrough"), ("model", model)])\n'
        'GridSearchCV(pipe, {"balance": ["passthrough", SMOTE()]}, scoring="f1").fit(X, y)\n',
    ],
)
def test_a_pipeline_that_ran_is_fixed_only_unsafely(ran):
    source = START + SKLEARN + ran
    assert fixed(source, unsafe=False) == source
    assert type(execute(fixed(source)).names["pipe"]).__module__ == "imblearn.pipeline"


WITHHELD = {
    "de-duplication": "X = X.drop_duplicates()\n" + SPLIT,
    "a reshape between": SAME + "X = X.values.reshape(-1, 2, 2)\n" + SPLIT,
    "one-hot labels between": SAME + "y = pd.get_dummies(y)\n" + SPLIT,
    "the resampled rows are saved": SAME + "X.to_csv('even.csv')\n" + SPLIT,
    "counts for the whole table": SAME.replace("random_state=0", "sampling_strategy={1: 300}")
    + SPLIT,
    "a helper that gets other rows too": "def evaluate(X, y):\n    "
    + SPLIT
    + MORE
    + "evaluate(X, y)\nevaluate(X_more, y_more)\n",
    "labels looked up by position": "keep = X.a > 0\nX, y = X[keep], y[keep]\n"
    + SAME
    + LOOP.format("StratifiedKFold().split(X, y)").replace("y.iloc", "y"),
    "a search whose table is read": MORE
    + SEARCH
    + "search.fit(X_more, y_more)\nsearch.cv_results_['param_n_neighbors']\n",
    "an uneven draw": CLASSES + "common = common.sample(3 * len(rare))\n" + STACK + SPLIT,
    "scaled rows indexed as an array": "X = StandardScaler().fit_transform(X)\nfirst = X[:, 0]\n"
    + SPLIT,
    "scaled columns that are filtered": IN_PLACE + "table = table[table.a < 3]\n" + PARTS + SPLIT,
    "scaled columns that are combined": IN_PLACE
    + "table['d'] = table.a * table.b\n"
    + PARTS
    + SPLIT,
    "scaled columns that are dropped": IN_PLACE
    + PARTS.replace('"label"', '["label", "a"]')
    + SPLIT,
    "scaled columns that are fitted whole": IN_PLACE + PARTS + SPLIT + SCORE + "model.fit(X, y)\n",
    "another table transformed and used before the split": "scaler = PCA()\n"
    + "Z = scaler.fit_transform(X)\nZ.shape\nnew = scaler.transform(new)\nsave(new)\n"
    + CUT.format("Z", "y"),
    "a transformer without transform": "X = TSNE().fit_transform(X)\n" + SPLIT,
    "a search that then predicts": "Z = StandardScaler().fit_transform(X)\n"
    + SEARCH
    + "search.fit(Z, y)\nsearch.predict(new)\n",
    "a step that may be a pipeline": SKLEARN + PIPELINE.replace("[(", "[('first', made()), ("),
    "a sampler in a union": SKLEARN + "FeatureUnion([('balance', SMOTE())])\n",
    "two statements on a line": SAME.strip() + "; " + SPLIT,
}


@pytest.mark.parametrize("name", WITHHELD)
def test_no_fix_is_better_than_a_wrong_one(name):
    findings = leaklint.check(source=START + WITHHELD[name])
    assert findings and not any(finding.fix for finding in findings)


FIXED = IMPORTS + SPLIT + "X_train, y_train = SMOTE().fit_resample(X_train, y_train)\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"# coding: latin-1\n# é\n\f\n{text}".encode("latin-1"),
    ],
)
def test_a_script_keeps_its_bytes_and_mode(saved):
    path = write("real/a.py", saved(LEAKY))
    path.chmod(0o751)
    os.symlink(path, "link.py")
    assert run("link.py", "--fix").returncode == 1 and path.read_bytes() == saved(LEAKY)
    result = run("link.py", "--fix", "--unsafe-fixes")
    assert (result.returncode, result.stdout) == (0, "Fixed 1. No findings in 1 file.\n")
    assert path.read_bytes() == saved(FIXED)
    assert stat.S_IMODE(path.stat().st_mode) == 0o751 and os.path.islink("link.py")
    assert os.listdir("real") == ["a.py"]


@pytest.mark.parametrize("layout", [{"indent": 1}, {"indent": "\t", "sort_keys": True}, {}])
@pytest.mark.parametrize("is_list", [True, False])
def test_a_notebook_keeps_its_layout(layout, is_list):
    def saved(*cells):
        content = json.loads(notebook(MARKDOWN, *cells))
        for number, cell in enumerate(content["cells"][1:]):
            cell |= {"id": "same", "outputs": [{"source": f"é{number}", "value": 1.50}]}
            cell["source"] = cell["source"] if is_list else "".join(cell["source"])
        return json.dumps(content, **layout).replace("\n", "\r\n")

    shown = "y.value_counts()  # ☃"
    assert fixed(saved(RESAMPLE + shown, "%%time\n" + SPLIT), "a.ipynb") == saved(
        SPLIT + "X, y = SMOTE().fit_resample(X_train, y_train)\n" + shown,
        "%%time\nX_train, y_train = X, y\n",
    )


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_diff_writes_nothing_and_applies_as_a_patch():
    path = write("a.py", LEAKY)
    assert (run("--diff").returncode, run("--diff").stdout) == (0, "")
    result = run("--diff", "--unsafe-fixes")
    assert result.returncode == 1 and path.read_text() == LEAKY
    subprocess.run(["git", "apply", "-p0"], input=result.stdout, text=True, check=True)
    assert path.read_text() == FIXED


@pytest.mark.parametrize("source", [LEAKY, FIXED, "def ("])
def test_fixing_standard_input_prints_the_source(source):
    assert run("-", "--fix", "--unsafe-fixes", stdin=source).stdout == source.replace(LEAKY, FIXED)


def test_a_suppressed_finding_is_not_fixed():
    source = IMPORTS + RESAMPLE.replace("\n", "  # noqa: LK101\n") + SPLIT
    assert fixed(source) == source


def test_a_read_only_file_gets_a_clear_error():
    path = write("a.py", LEAKY)
    path.chmod(0o444)
    result = run("--fix", "--unsafe-fixes")
    assert result.returncode == 2 and "cannot fix a.py: the file is read-only" in result.stderr
    assert path.read_text() == LEAKY


def test_a_file_that_changed_since_it_was_read_is_left_alone():
    path = write("a.py", "newer")
    with pytest.raises(OSError, match="has changed"):
        write_atomically("a.py", b"fixed", expected=b"older")
    assert path.read_text() == "newer" and os.listdir() == ["a.py"]


def test_the_readme_example():
    source = (FIXTURES / "examples/fraud.py").read_text()
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    scores = []
    for text in (source, fixed(source)):
        output = subprocess.check_output([sys.executable, write("fraud.py", text)], text=True)
        scores.append(float(output.split()[-1]))
        assert all(line in readme for line in text.splitlines() if "fit_resample" in line)
    assert scores == pytest.approx([0.99, 0.83], abs=0.015)
    assert "ROC AUC 0.99" in readme and "ROC AUC 0.83" in readme
    assert Path("fraud.py").read_text() != source
