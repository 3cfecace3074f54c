"""Run a program with the real libraries, and record which original rows each fit and score saw.

Every row carries a `token` column. The tracked classes hide it from the real ones, and give each
row that they make or change a new token, which says where that row came from.
"""

import contextlib
import io
import warnings
from typing import NamedTuple
from unittest import mock

import numpy as np
import pandas as pd
from imblearn import over_sampling, under_sampling
from sklearn import feature_selection, neighbors, preprocessing

ROWS = 400
RAW_SHARE = 0.2


class Row(NamedTuple):
    originals: frozenset
    is_positive: bool
    learned_from: frozenset = frozenset()


class Trial(NamedTuple):
    fitted: list
    scored: list


def originals(rows):
    return frozenset().union(*(row.originals for row in rows))


def positive_share(rows):
    return np.mean([row.is_positive for row in rows])


class Run:
    def __init__(self):
        self.rows = []
        self.trials = []
        self.filters = []
        self.names = {}

    def issue(self, rows):
        start = len(self.rows)
        self.rows += rows
        return np.arange(start, len(self.rows))

    def of(self, X):
        return [self.rows[int(token)] for token in X["token"]]

    @property
    def overlap(self):
        """A model was scored on an original row that it was fitted on, or on a copy of one."""
        return any(originals(trial.fitted) & originals(trial.scored) for trial in self.trials)

    @property
    def unreal_balance(self):
        return any(positive_share(trial.scored) > RAW_SHARE + 0.09 for trial in self.trials)

    @property
    def learned(self):
        """A transformer had seen the rows that were scored."""
        return any(
            seen & originals(trial.scored)
            for trial in self.trials
            for seen in {row.learned_from for row in trial.fitted + trial.scored}
        )

    @property
    def trimmed(self):
        """The rows of the last score had a say in a filter, whose outliers were never scored."""
        used = originals([row for trial in self.trials for row in trial.fitted + trial.scored])
        scored = originals(self.trials[-1].scored)
        return any(seen & scored and not outliers & used for seen, outliers in self.filters)

    @property
    def trains_on_resampled(self):
        return any(positive_share(trial.fitted) > RAW_SHARE + 0.09 for trial in self.trials)


def _features(X):
    return X.drop(columns="token")


def _tracked(run):
    class Sampler:
        def fit_resample(self, X, y):
            X_new, y_new = super().fit_resample(_features(X), y)
            rows = run.of(X)
            if hasattr(self, "sample_indices_"):
                rows = [rows[index] for index in self.sample_indices_]
            else:  # synthetic rows, which lie between rows of the rare class
                rare = [row for row in rows if row.is_positive]
                rows += [Row(originals(rare), True, rare[0].learned_from)] * (len(X_new) - len(X))
            return X_new.assign(token=run.issue(rows)), y_new

    class Transformer:
        def fit(self, X, y=None):
            self.seen_ = originals(run.of(X))
            return super().fit(_features(X), y)

        def transform(self, X):
            features = _features(X)
            values = super().transform(features)
            # Columns go by position, as in the array that the real class returns.
            table = pd.DataFrame(values, X.index, features.columns[: values.shape[1]])
            rows = [row._replace(learned_from=row.learned_from | self.seen_) for row in run.of(X)]
            return table.assign(token=run.issue(rows))

    class Model:
        def fit(self, X, y):
            self.rows_ = run.of(X)
            return super().fit(_features(X), y)

        def predict(self, X):
            run.trials.append(Trial(self.rows_, run.of(X)))
            return self.classes_[super().predict_proba(_features(X)).argmax(axis=1)]

    for module, name, mixin in (
        (over_sampling, "SMOTE", Sampler),
        (over_sampling, "RandomOverSampler", Sampler),
        (under_sampling, "RandomUnderSampler", Sampler),
        (preprocessing, "StandardScaler", Transformer),
        (feature_selection, "SelectKBest", Transformer),
        (neighbors, "KNeighborsClassifier", Model),
    ):
        yield mock.patch.object(module, name, type(name, (mixin, getattr(module, name)), {}))


def execute(source):
    """Run the source, whose `pd.read_csv` gives a table with 20% positives in `label`."""
    run, random = Run(), np.random.default_rng(0)
    labels = random.permutation(np.arange(ROWS) < ROWS * RAW_SHARE).astype(int)
    table = pd.DataFrame(random.normal(size=(ROWS, 3)), columns=["a", "b", "c"])
    table["b"] += 0.6 * labels
    table["token"] = run.issue([Row(frozenset({n}), bool(y)) for n, y in enumerate(labels)])
    table["label"] = labels
    quantile = pd.DataFrame.quantile

    def tracked_quantile(frame, *args, **kwargs):
        limits = quantile(frame, *args, **kwargs)
        if not kwargs:  # pandas calls itself with keywords
            outliers = frame[frame["a"] >= limits["a"]]
            run.filters.append((originals(run.of(frame)), originals(run.of(outliers))))
        return limits

    with contextlib.ExitStack() as stack:
        for patch in _tracked(run):
            stack.enter_context(patch)
        stack.enter_context(mock.patch.object(pd, "read_csv", lambda path: table.copy()))
        stack.enter_context(mock.patch.object(pd.DataFrame, "quantile", tracked_quantile))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        exec(source, run.names)
    return run
