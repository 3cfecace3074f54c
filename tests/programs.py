"""Small programs that resample, filter, transform and divide rows in any order."""

import textwrap

from hypothesis import strategies as st

PREAMBLE = """\
import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import f1_score
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import resample
"""
LOAD = 'table = pd.read_csv("rows.csv")\nX, y = table.drop(columns="label"), table["label"]'
SAMPLERS = ["SMOTE", "RandomOverSampler", "RandomUnderSampler"]
TRANSFORMERS = ["StandardScaler()", "SelectKBest(k=2)"]
WRAPPERS = ["plain"] * 4 + ["alias", "helper", "class", "dict", "taken", "not taken", "unused"]
# Each resampling goes further than the last, so that none of them is without effect.
RATIOS = [0.55, 0.64, 0.73, 0.82, 0.91, 1.0]
MODEL = "KNeighborsClassifier(n_neighbors=3)"


def indent(text):
    return textwrap.indent(text, "    ")


class Writer:
    def __init__(self, draw):
        self.draw = draw
        self.ratios = iter(RATIOS)
        self.count = 0
        self.has_transformed = False

    def pick(self, *options):
        return self.draw(st.sampled_from(options))

    def name(self, stem):
        self.count += 1
        return f"{stem}_{self.count}"

    def sampler(self):
        return f"{self.pick(*SAMPLERS)}(sampling_strategy={next(self.ratios)}, random_state=0)"

    def resampling(self):
        """Code that changes `{X}` and `{y}`."""
        if self.pick(True, True, False):
            return f"{{X}}, {{y}} = {self.sampler()}.fit_resample({{X}}, {{y}})"
        ratio = next(self.ratios)
        draw = self.pick(
            f"rare = resample(rare, n_samples=int({ratio} * len(common)), random_state=0)",
            f"common = common.sample(int(len(rare) / {ratio}), random_state=0)",
        )
        return (
            "both = {X}.assign(label={y}.to_numpy())\n"
            "rare, common = both[both.label == 1], both[both.label == 0]\n"
            f"{draw}\n"
            "both = pd.concat([common, rare])\n"
            '{X}, {y} = both.drop(columns="label"), both["label"]'
        )

    def filtering(self):
        # On scaled columns, a fixed limit is a z-score.
        limit = self.pick('{X}.quantile(0.95)["a"]', *["2.5"] * (not self.has_transformed))
        return f'keep = ({{X}}["a"] < {limit}).to_numpy()\n{{X}}, {{y}} = {{X}}[keep], {{y}}[keep]'

    def wrapped(self, body, X, y):
        """The body, run on the two names in one of the ways in which people arrange code."""
        wrapper, name = self.pick(*WRAPPERS), self.name("step")
        inner = body.format(X="features", y="labels")
        if wrapper == "plain":
            return body.format(X=X, y=y)
        if wrapper in ("alias", "unused"):
            back = f"{X}, {y} = features, labels" if wrapper == "alias" else "print(len(features))"
            return f"features, labels = {X}, {y}\n{inner}\n{back}"
        if wrapper == "helper":
            function = (
                f"def {name}(features, labels):\n{indent(inner)}\n    return features, labels"
            )
            return f"{function}\n{X}, {y} = {name}({X}, {y})"
        if wrapper == "class":
            method = indent(indent(body.format(X="self.features", y="self.labels")))
            return (
                f"class Holder{self.count}:\n"
                "    def __init__(self, features, labels):\n"
                "        self.features, self.labels = features, labels\n"
                f"    def run(self):\n{method}\n"
                f"{name} = Holder{self.count}({X}, {y})\n{name}.run()\n"
                f"{X}, {y} = {name}.features, {name}.labels"
            )
        if wrapper == "dict":
            changed = body.format(X=f"{name}['rows']", y=f"{name}['truth']")
            made = f"{name} = {{'rows': {X}, 'truth': {y}}}"
            return f"{made}\n{changed}\n{X}, {y} = {name}['rows'], {name}['truth']"
        return f"{name} = {wrapper == 'taken'}\nif {name}:\n{indent(body.format(X=X, y=y))}"

    def steps_on_all(self):
        blocks = []
        for _ in range(self.pick(0, 0, 1, 1, 2)):
            transform = f"{{X}} = {self.pick(*TRANSFORMERS)}.fit_transform({{X}}, {{y}})"
            kind = self.pick("resample", "resample", "filter", "transform")
            body = self.resampling() if kind == "resample" else transform
            self.has_transformed |= kind == "transform"
            blocks.append(self.wrapped(self.filtering() if kind == "filter" else body, "X", "y"))
        return blocks

    def steps_on_parts(self):
        blocks = []
        for _ in range(self.pick(0, 1, 1, 2)):
            kind = self.pick("train", "train", "filter", "transform", "transform", "test")
            if kind == "transform":
                name, self.has_transformed = self.name("transformer"), True
                seen = self.pick("X_train, y_train", "X_train, y_train", "X, y")
                on_test = self.pick(
                    "transform(X_test)", "transform(X_test)", "fit_transform(X_test, y_test)"
                )
                blocks.append(
                    f"{name} = {self.pick(*TRANSFORMERS)}\n{name}.fit({seen})\n"
                    f"X_train = {name}.transform(X_train)\nX_test = {name}.{on_test}"
                )
            elif kind == "test":
                blocks.append(self.wrapped(self.resampling(), "X_test", "y_test"))
            else:
                body = self.filtering() if kind == "filter" else self.resampling()
                blocks.append(self.wrapped(body, "X_train", "y_train"))
        return blocks

    def estimator(self):
        step = self.pick("", "", "sampler", *TRANSFORMERS)
        return (
            f"make_pipeline({self.sampler() if step == 'sampler' else step}, {MODEL})"
            if step
            else MODEL
        )

    def scoring(self, may_take_all):
        rows = self.pick(*["X_train, y_train"] * 5, *["X, y"] * may_take_all)
        fit = f"model = {self.estimator()}\nmodel.fit({rows})"
        if rows != "X, y" and self.pick(False, False, False, True):
            search = f'GridSearchCV({self.estimator()}, {{}}, cv=2, scoring="f1")'
            fit = f"model = {search}\nmodel.fit({rows})"
        return [fit, "print(len(X_train), f1_score(y_test, model.predict(X_test)))"]

    def blocks(self):
        blocks = [LOAD, *self.steps_on_all()]
        division = self.pick("split", "split", "loop", "function")
        if division == "function":
            return [
                *blocks,
                f'print(cross_val_score({self.estimator()}, X, y, cv=3, scoring="f1"))',
            ]
        rest = [*self.steps_on_parts(), *self.scoring(may_take_all=division == "split")]
        if division == "split":
            arguments = "X, y, test_size=0.4, stratify=y, random_state=1"
            return [
                *blocks,
                f"X_train, X_test, y_train, y_test = train_test_split({arguments})",
                *rest,
            ]
        body = [
            "X_train, X_test = X.iloc[train], X.iloc[test]",
            "y_train, y_test = y.iloc[train], y.iloc[test]",
            *rest,
        ]
        header = "for train, test in StratifiedKFold(2, shuffle=True, random_state=1).split(X, y):"
        return [*blocks, header + "\n" + indent("\n".join(body))]


@st.composite
def programs(draw):
    """A program's top-level blocks, without `PREAMBLE`."""
    return Writer(draw).blocks()


def script(blocks):
    return PREAMBLE + "\n".join(blocks) + "\n"
