"""What a finding says fits its step, and its trace shows the way to the split."""

import pytest

import leaklint

START = """\
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import KNNImputer
from sklearn.manifold import TSNE
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import MinMaxScaler, QuantileTransformer, StandardScaler
from sklearn.svm import SVC
df = pd.read_csv("wells.csv")
X, y = df.drop(columns="y"), df["y"]
"""
SPLIT = "a, b, c, d = train_test_split(X, y)\n"
SCORE = "print(SVC().fit(a, c).score(b, d))\n"
PLACES = {
    "LK301": "X = {}().fit_transform(X)\n" + SPLIT + SCORE,
    "LK304": SPLIT + "b = {}().fit_transform(b)\n" + SCORE,
    "LK305": SPLIT + "a = {}().fit_transform(a)\ncross_val_score(SVC(), a, c)\nprint(b)\n",
}


def finding_in(code, wanted):
    (finding,) = leaklint.check(source=START + code, select=[wanted])
    return finding


@pytest.mark.parametrize("code", PLACES)
@pytest.mark.parametrize(
    ("transformer", "words"),
    [
        ("StandardScaler", "plain scaling"),
        ("MinMaxScaler", "plain scaling"),
        ("TfidfVectorizer", "vocabulary"),
        ("PCA", "components"),
        ("TSNE", "embedding"),
        ("KNNImputer", "missing"),
        ("QuantileTransformer", "the more the step learns"),
    ],
)
def test_only_plain_scaling_is_called_small(code, transformer, words):
    note = finding_in(PLACES[code].format(transformer), code).note
    assert words in note
    assert ("very little" in note or "gap is small" in note) == (words == "plain scaling")


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ('X["p"].fillna(X["p"].mean())', "very little"),
        ('X.groupby("q")["p"].transform("mean")', "groups"),
        ('X["p"].map(X["p"].value_counts())', "counts"),
        ('pd.qcut(X["p"], 4)', "quantile"),
    ],
)
def test_only_a_whole_columns_statistic_is_called_small(value, words):
    note = finding_in(f'X["p"] = {value}\n' + SPLIT + SCORE, "LK303").note
    assert words in note and ("very little" in note) == (words == "very little")


def test_no_transform_is_advised_where_there_is_none():
    assert "`TSNE` has no `transform`" in finding_in(PLACES["LK301"].format("TSNE"), "LK301").help


def test_a_fit_before_inner_folds_does_not_vouch_for_the_test_score():
    note = finding_in(PLACES["LK305"].format("StandardScaler") + SCORE, "LK305").note
    assert "inner scores" in note and "honest" not in note and "test" not in note


def test_columns_dropped_for_being_collinear():
    code = "corr = X.corr().abs()\nX = X.drop(columns=corr.columns[(corr > 0.9).sum() > 1])\n"
    finding = finding_in(code + SPLIT + SCORE, "LK303")
    assert finding.message.startswith("columns are picked by their correlations over `X`")
    assert "labels play no part" in finding.note and "pick the columns" in finding.help


def stops(finding):
    return [(label.text, label.lines[0].strip()) for label in finding.trace]


def test_a_trace_shows_one_call_out_of_the_step_and_one_into_the_split():
    code = "def fill0(X):\n    m = X.mean()\n    return X.fillna(m)\n"
    code += f"def run0(X):\n    {SPLIT}"
    for n in range(1, 6):
        code += f"def fill{n}(X):\n    return fill{n - 1}(X)\ndef run{n}(X):\n    run{n - 1}(X)\n"
    assert stops(finding_in(code + "X = fill5(X)\nrun5(X)\n", "LK303")) == [
        ("computed here", "m = X.mean()"),
        ("through this call", "X = fill5(X)"),
        ("through this call", "run5(X)"),
        ("then split here", SPLIT.strip()),
    ]


@pytest.mark.parametrize(
    ("cut", "wanted"),
    [
        (
            "a = df[df.year < 2020]\nb = df[df.year >= 2020]\n",
            ("then held-out rows are picked here", "b = df[df.year >= 2020]"),
        ),
        (
            "a = df[:500]\nb = df[500:]\na = a[a.depth > 1]\nb = b[b.depth > 0]\n",
            ("then split here", "b = df[500:]"),
        ),
        (
            "a = df[df.depth > 1]\nb = df[df.depth > 0]\na = a[:500]\nb = b[500:]\n",
            ("then split here", "b = b[500:]"),
        ),
        (
            "a = df[df.year < 2020]\nb = df[df.year > 2020]\na = a[a.p > 1]\nb = b[b.p > 0]\n",
            ("then held-out rows are picked here", "b = df[df.year > 2020]"),
        ),
    ],
)
def test_a_split_by_hand_is_shown_where_the_held_out_rows_are_picked(cut, wanted):
    fill = 'df["p"] = df["p"].fillna(df["p"].mean())\n'
    score = 'SVC().fit(a[["p"]], a.y).score(b[["p"]], b.y)\n'
    assert stops(finding_in(fill + cut + score, "LK303"))[0] == wanted
