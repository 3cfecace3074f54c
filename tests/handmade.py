"""Small programs that select columns, build models and keep the best score by hand."""

from hypothesis import strategies as st
from programs import LOAD, indent

IMPORTS = """\
import numpy as np
import pandas as pd
from imblearn.over_sampling import RandomOverSampler
from scipy import stats
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
"""

# Each leaves the positions or the names of the columns to keep in `keep`.
FORWARD = """\
keep = []
for _ in range(2):
    gains = {{}}
    for j in COLUMNS:
        if j not in keep:
            tried = TRIED
            GAIN
    keep.append(max(gains, key=gains.get))"""
GAINS = [
    "gains[j] = -np.linalg.lstsq(tried, {y} - {y}.mean(), rcond=None)[1][0]",
    "gains[j] = cross_val_score(DecisionTreeClassifier(max_depth=2, random_state=0), tried, {y}, "
    "cv=KFold(2, shuffle=True, random_state=0)).mean()",
]
TREE = "tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit({X}, {y})\n"
ARRAY_SELECTIONS = [
    "t, p = stats.ttest_ind({X}[{y} == 0], {X}[{y} == 1])\nkeep = np.argsort(p)[:2]",
    "keep = []\nfor j in range({X}.shape[1]):\n"
    "    if stats.ttest_ind({X}[{y} == 0, j], {X}[{y} == 1, j]).pvalue < 0.05:\n"
    "        keep.append(j)",
    "ones, zeros = {X}[{y} == 1], {X}[{y} == 0]\n"
    "gap = (ones.mean(axis=0) - zeros.mean(axis=0)) ** 2\n"
    "fisher = gap / (ones.var(axis=0) + zeros.var(axis=0))\nkeep = np.argsort(fisher)[::-1][:2]",
    "r = [abs(np.corrcoef({X}[:, j], {y})[0, 1]) for j in range({X}.shape[1])]\n"
    "keep = np.argsort(r)[-2:]",
    "keep = np.abs({X}.T @ ({y} - {y}.mean())).argsort()[-2:]",
    TREE + "keep = np.argsort(tree.feature_importances_)[-2:]",
    "keep = np.argsort(np.abs(RidgeClassifier().fit({X}, {y}).coef_).ravel())[-2:]",
    "keep = [0, 2]",
]
FRAME_SELECTIONS = [
    "keep = [c for c in {X}.columns "
    "if stats.ttest_ind({X}.loc[{y} == 0, c], {X}.loc[{y} == 1, c]).pvalue < 0.05]",
    "classes = {X}.groupby({y})\n"
    "fisher = classes.mean().diff().iloc[1] ** 2 / classes.var().sum()\n"
    "keep = fisher.nlargest(2).index",
    "keep = {X}.corrwith({y}).abs().nlargest(2).index",
    'r = {X}.assign(label={y}).corr()["label"].drop("label").abs()\nkeep = r[r > 0.08].index',
    "r = {{c: abs(stats.pearsonr({X}[c], {y})[0]) for c in {X}.columns}}\n"
    "keep = sorted(r, key=r.get, reverse=True)[:2]",
    TREE + "keep = pd.Series(tree.feature_importances_, index={X}.columns).nlargest(2).index",
    'keep = ["a", "c"]',
]

SOLVE = "np.linalg.solve(rows.T @ rows + penalty * np.eye(rows.shape[1]), rows.T @ (truth - 0.5))"
RIDGE = f"""\
class Ridge:
    def __init__(self, penalty):
        self.penalty = penalty
    def FIT(self, rows, truth):
        rows, truth, penalty = np.asarray(rows), np.asarray(truth), self.penalty
        self.weights = {SOLVE}
        return self
    def PREDICT(self, rows):
        return (np.asarray(rows) @ self.weights > 0).astype(int)"""
CENTROIDS = """\
class Centroids:
    def __init__(self, power):
        self.power = power
    def FIT(self, rows, truth):
        self.centres = [np.asarray(rows[truth == c]).mean(axis=0) for c in (0, 1)]
    def PREDICT(self, rows):
        far = [(np.abs(np.asarray(rows) - c) ** self.power).sum(axis=1) for c in self.centres]
        return np.argmin(far, axis=0)"""
SOLVER = f"""\
def solve(rows, truth, penalty):
    rows, truth = np.asarray(rows), np.asarray(truth)
    return {SOLVE}
def decide(weights, rows):
    return (np.asarray(rows) @ weights > 0).astype(int)"""
DESCENT = """\
def descend(rows, truth, steps):
    rows, truth = np.asarray(rows), np.asarray(truth)
    weights, bias = np.zeros(rows.shape[1]), 0.0
    for _ in range(steps):
        error = 1 / (1 + np.exp(-(rows @ weights + bias))) - truth
        weights -= rows.T @ error / len(rows)
        bias -= error.mean()
    return weights, bias
def decide(rows, weights, bias):
    return np.where(np.asarray(rows) @ weights + bias > 0, 1, 0)"""
NEIGHBOURS = """\
def vote(rows, truth, asked, k):
    far = ((np.asarray(asked)[:, None] - np.asarray(rows)) ** 2).sum(axis=2)
    return (np.asarray(truth)[np.argsort(far, axis=1)[:, :k]].mean(axis=1) > 0.5).astype(int)"""


def _classes(fit, predict):
    def named(text):
        return text.replace("FIT", fit).replace("PREDICT", predict)

    use = named("model.PREDICT({asked})")
    return [
        (named(RIDGE), named("model = Ridge({setting}).FIT({X}, {y})"), use),
        (named(CENTROIDS), named("model = Centroids({setting})\nmodel.FIT({X}, {y})"), use),
    ]


# A model's definition, its fit and its prediction.
LIBRARY = ("", "model = RidgeClassifier(alpha={setting}).fit({X}, {y})", "model.predict({asked})")
MODELS = [
    LIBRARY,
    *_classes("fit", "predict"),
    *_classes("learn", "classify"),
    (SOLVER, "model = solve({X}, {y}, {setting})", "decide(model, {asked})"),
    (DESCENT, "w, b = descend({X}, {y}, {setting})", "decide({asked}, w, b)"),
    (NEIGHBOURS, "", "vote({X}, {y}, {asked}, {setting})"),
]
METRICS = [
    "accuracy_score({truth}, {predicted})",
    "({predicted} == {truth}).mean()",
    "np.mean({predicted} == {truth})",
]

# What comes before a loop over `settings`, what it does with each `score`, and what follows it.
# Each leaves a score in `best` and a setting in `chosen`. The last two compare no scores.
KEEP = "\n    best, chosen = score, setting"
LOOPS = [
    ("best, chosen = 0, None", "if score > best:" + KEEP, ""),
    ("best, chosen = -np.inf, None", "if best <= score:" + KEEP, ""),
    (
        "scores = []",
        "scores.append(score)",
        "i = np.argmax(scores)\nbest, chosen = scores[i], settings[i]",
    ),
    (
        "scores = []",
        "scores.append(score)",
        "best = max(scores)\nchosen = settings[scores.index(best)]",
    ),
    (
        "scores = {}",
        "scores[setting] = score",
        "chosen = max(scores, key=scores.get)\nbest = scores[chosen]",
    ),
    (
        "scores = []",
        "scores.append((score, setting))",
        "best, chosen = max(scores, key=lambda pair: pair[0])",
    ),
    ("scores = []", "scores.append(score)", "best, chosen = scores[0], settings[0]"),
    ("best, chosen = 0, 1", "if score > 0.1:" + KEEP, ""),
]


def lines(*texts):
    return "\n".join(filter(None, texts))


def rows(part):
    return f"X{part}, y{part}"


class Writer:
    def __init__(self, draw):
        self.draw = draw
        self.is_frame = self.pick(False, True)
        self.model = self.pick(*MODELS)
        self.metric = self.pick(*METRICS)
        self.by_position = ".iloc" if self.is_frame else ""

    def pick(self, *options):
        return self.draw(st.sampled_from(options))

    def forward_selection(self):
        columns, tried = "range({X}.shape[1])", "{X}[:, keep + [j]]"
        if self.is_frame:
            columns, tried = "{X}.columns", "{X}[keep + [j]]"
        loop = FORWARD.replace("COLUMNS", columns).replace("TRIED", tried)
        return loop.replace("GAIN", self.pick(*GAINS))

    def selection(self, seen, parts):
        """Columns are picked on the part `seen`, and taken from each of `parts`."""
        if self.pick(False, True, False, False, False):
            body = self.forward_selection()
        else:
            body = self.pick(*FRAME_SELECTIONS if self.is_frame else ARRAY_SELECTIONS)
        if self.pick(False, False, True):
            inner = indent(body.format(X="features", y="labels") + "\nreturn keep")
            body = f"def pick(features, labels):\n{inner}\nkeep = pick({rows(seen)})"
        else:
            body = body.format(X=f"X{seen}", y=f"y{seen}")
        index = "keep" if self.is_frame else ":, keep"
        return lines(body, *(f"X{part} = X{part}[{index}]" for part in parts))

    def scaling(self, seen, parts):
        output = '.set_output(transform="pandas")' * self.is_frame
        applied = (f"X{part} = scaler.transform(X{part})" for part in parts)
        return lines(f"scaler = StandardScaler(){output}.fit(X{seen})", *applied)

    def copying(self, seen, parts):
        part = rows(parts[0])
        return f"{part} = RandomOverSampler(random_state=0).fit_resample({part})"

    def split(self, whole, first, second):
        if self.pick(True, False):
            parts = f"X{first}, X{second}, y{first}, y{second}"
            return f"{parts} = train_test_split({rows(whole)}, test_size=0.4, random_state=1)"
        size = self.pick(f"int(0.6 * len(X{whole}))", "220" if whole else "360")
        X, y = f"X{whole}{self.by_position}", f"y{whole}{self.by_position}"
        return lines(
            f"n = {size}",
            f"{rows(first)} = {X}[:n], {y}[:n]",
            f"{rows(second)} = {X}[n:], {y}[n:]",
        )

    def trial(self, fitted, scored, setting):
        """Code that leaves a `score`."""
        names = {"X": f"X{fitted}", "y": f"y{fitted}", "asked": f"X{scored}", "setting": setting}
        _, fit, predict = (text.format(**names) for text in self.model)
        score = self.metric.format(truth=f"y{scored}", predicted=predict)
        if self.model is LIBRARY and self.pick(False, True):
            score = f"model.score({rows(scored)})"
        return lines(fit, f"score = {score}")

    def search(self, fitted, scored):
        before, each, after = self.pick(*LOOPS)
        body = indent(lines(self.trial(fitted, scored, "setting"), each))
        return lines("settings = [1, 3, 5]", before, "for setting in settings:", body, after)

    def scoring(self, may_fit_all):
        """The blocks that fit and score, once there is a training part and a test part."""
        search = self.pick("none", "none", "test", "validation")
        if search == "none":
            fitted = self.pick("_train", "_train", *[""] * may_fit_all)
            return [self.trial(fitted, "_test", 3), "print(score)"]
        final = [self.trial("_train", "_test", "chosen"), "print(score)"]
        if search == "test":
            return [self.search("_train", "_test"), *self.pick(final, ["print(chosen, best)"])]
        inner = [self.split("_train", "_fit", "_val"), self.search("_fit", "_val")]
        return [*inner, *self.pick([], ["print(chosen, best)"]), *final]

    def blocks(self):
        blocks = [LOAD if self.is_frame else f"{LOAD}\nX, y = X.to_numpy(), y.to_numpy()"]
        blocks += filter(None, self.model[:1])
        step = self.pick(*[self.selection] * 5, self.scaling, self.copying, None, None)
        place = step and self.pick("before", "training part", "training part", "all rows, after")
        if place == "before":
            blocks.append(step("", [""]))
        is_whole_usable = place in (None, "before")
        may_call = self.model is LIBRARY and is_whole_usable
        division = self.pick("split", "split", "loop", *["function"] * may_call)
        if division == "function":
            return [*blocks, "print(cross_val_score(RidgeClassifier(), X, y, cv=KFold(3)).mean())"]
        split = self.split("", "_train", "_test")
        # Slices are a split only where one of them is fitted on.
        is_made = division == "split" and "train_test_split" in split
        rest = self.scoring(may_fit_all=is_whole_usable and is_made)
        if not is_whole_usable:
            rest.insert(0, step("_train" if place == "training part" else "", ["_train", "_test"]))
        if division == "split":
            return [*blocks, split, *rest]
        X, y = f"X{self.by_position}", f"y{self.by_position}"
        body = [f"{rows('_' + part)} = {X}[{part}], {y}[{part}]" for part in ("train", "test")]
        header = "for train, test in KFold(2, shuffle=True, random_state=1).split(X):"
        return [*blocks, lines(header, indent(lines(*body, *rest)))]


@st.composite
def handmade_programs(draw):
    """A program's top-level blocks, without `IMPORTS`."""
    return Writer(draw).blocks()
