"""Run a program that selects, models and chooses by hand, and record what reached what.

Hand-written code would compute with a `token` column, so here no two cells are equal, and a value
says which row and column it is. Fits, predictions and scores are known by what a call takes and
gives, never by its name. What a selection read is found by running again with other labels.
"""

import ast
import contextlib
import functools
import warnings
from typing import NamedTuple
from unittest import mock

import numpy as np
import pandas as pd
from sklearn import linear_model, metrics, model_selection, preprocessing

ROWS = 600
COLUMNS = list("abcdef")


class Cells(NamedTuple):
    """Where the values of a table of features came from."""

    rows: frozenset
    columns: frozenset
    learned_from: frozenset


class Trial(NamedTuple):
    fitted: Cells
    scored: Cells


class Score(float):
    """A number that knows its trials, and notes when it is weighed against another score."""

    def __new__(cls, value, run, trials):
        score = super().__new__(cls, value)
        score.run, score.trials = run, trials
        return score

    def _against(self, other):
        self.run.compare([self, other])
        return float(self), float(other)

    def __lt__(self, other):
        return float.__lt__(*self._against(other))

    def __le__(self, other):
        return float.__le__(*self._against(other))

    def __gt__(self, other):
        return float.__gt__(*self._against(other))

    def __ge__(self, other):
        return float.__ge__(*self._against(other))


class Outcomes(np.ndarray):
    """Predictions, their hits, or the scores of folds."""

    @classmethod
    def of(cls, values, run, trials):
        outcomes = np.asarray(values).view(cls)
        outcomes.run, outcomes.trials = run, trials
        return outcomes

    def __eq__(self, other):
        return self.of(np.asarray(self) == np.asarray(other), self.run, self.trials)

    def mean(self, *args, **kwargs):
        return Score(np.asarray(self).mean(*args, **kwargs), self.run, self.trials)


def _is_table(value):
    return isinstance(value, np.ndarray | pd.DataFrame) and value.ndim == 2


def _is_vector(value):
    return isinstance(value, np.ndarray | pd.Series) and value.ndim == 1


def _state(value):
    return dict(getattr(value, "__dict__", {}))


class Run:
    def __init__(self, table):
        self.table = table
        self.origins = {}
        self.fits = {}
        self.trials = []
        self.reported = []
        self.compared = []
        for column in COLUMNS:
            self.issue(table[column], ((row, column, frozenset()) for row in range(ROWS)))

    def issue(self, values, origins):
        self.origins.update(zip(np.ravel(values).tolist(), origins, strict=True))

    def cells(self, value):
        """None for anything but a table of features."""
        if not _is_table(value):
            return None
        values = np.asarray(value)
        down, across = (
            [self.origins.get(v) for v in e.tolist()] for e in (values[:, 0], values[0])
        )
        if None in down + across:
            return None
        rows, _, seen = zip(*down, strict=True)
        columns = frozenset(column for _, column, _ in across)
        return Cells(frozenset(rows), columns, frozenset().union(*set(seen)))

    def compare(self, values):
        scores = [value for value in values if isinstance(value, Score)]
        if len(scores) > 1:
            self.compared += [trial for score in scores for trial in score.trials]

    def report(self, *values):
        self.reported += [trial for value in values for trial in getattr(value, "trials", ())]

    def watch(self, function):
        @functools.wraps(function)
        def watched(*args, **kwargs):
            given = [*args, *kwargs.values()]
            before, start = _state(given[0]), len(self.trials)
            result = function(*args, **kwargs)
            after = _state(given[0])
            has_changed = any(value is not before.get(name) for name, value in after.items())
            return self._explain(given, result, has_changed, self.trials[start:])

        return watched

    def _explain(self, given, result, has_changed, inner):
        """Record the call as a score, a prediction or a fit, and mark its result."""
        trials = inner or [t for v in given if isinstance(v, Outcomes) for t in v.trials]
        if trials and isinstance(result, float):
            return Score(result, self, trials)
        if trials and _is_vector(result):
            return Outcomes.of(result, self, trials)
        tables = [(value, cells) for value in given if (cells := self.cells(value))]
        if not tables:
            return result
        (first, taught), (last, asked) = tables[0], tables[-1]
        has_labels = any(_is_vector(value) and len(value) == len(first) for value in given)
        known = [self.fits[id(value)][1] for value in given if id(value) in self.fits]
        if _is_vector(result) and len(result) == len(last) and (known or has_labels):
            self.trials.append(Trial(taught if has_labels else known[0], asked))
            return Outcomes.of(result, self, self.trials[-1:])
        if has_labels:
            parts = result if isinstance(result, tuple) else [result]
            for model in given[:1] if has_changed else parts:
                self.fits[id(model)] = model, taught  # holding the model keeps its id its own
        return result

    @property
    def overlap(self):
        """A model was scored on a row that it was fitted on, or on a copy of one."""
        return any(trial.fitted.rows & trial.scored.rows for trial in self.trials)

    @property
    def learned(self):
        """A scaler had seen the rows that were scored."""
        return any(trial.fitted.learned_from & trial.scored.rows for trial in self.trials)

    @property
    def chose_on_reported(self):
        """Scores were weighed against each other on the rows of every score that was shown."""
        chosen_on = {trial.scored.rows for trial in self.compared}
        return bool(self.reported) and all(t.scored.rows in chosen_on for t in self.reported)

    def columns_by_part(self):
        """For each set of scored rows, the columns that its models were given."""
        return {trial.scored.rows: trial.fitted.columns for trial in self.trials}


def _patches(run):
    class Scaler(preprocessing.StandardScaler):
        def fit(self, X, y=None):
            self.seen_ = run.cells(X).rows
            return super().fit(X)

        def transform(self, X):
            scaled = super().transform(X)
            origins = (run.origins[value] for value in np.ravel(X).tolist())
            run.issue(scaled, ((row, column, self.seen_) for row, column, _ in origins))
            return scaled

    class Model(linear_model.RidgeClassifier):
        fit = run.watch(linear_model.RidgeClassifier.fit)
        predict = run.watch(linear_model.RidgeClassifier.predict)
        score = run.watch(linear_model.RidgeClassifier.score)

    def comparing(function):
        def compared(values, *args, **kwargs):
            run.compare(values if isinstance(values, list) else [])
            return function(values, *args, **kwargs)

        return compared

    for module, name, replacement in (
        (pd, "read_csv", lambda path: run.table.copy()),
        (np, "argmax", comparing(np.argmax)),
        (preprocessing, "StandardScaler", Scaler),
        (linear_model, "RidgeClassifier", Model),
        (metrics, "accuracy_score", run.watch(metrics.accuracy_score)),
        (model_selection, "cross_val_score", run.watch(model_selection.cross_val_score)),
    ):
        yield mock.patch.object(module, name, replacement)


def _table():
    """40% positives in `label`, which only column `a` says anything about."""
    random = np.random.default_rng(0)
    labels = random.permutation(np.arange(ROWS) < ROWS * 0.4).astype(int)
    table = pd.DataFrame(random.normal(size=(ROWS, len(COLUMNS))), columns=COLUMNS)
    return table.assign(a=table["a"] + labels, label=labels)


def watch(source, table=None):
    """Run the source, with each function that it defines watched."""
    run, tree = Run(_table() if table is None else table), ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.decorator_list.append(ast.Name("__watch__", ast.Load()))
    code = compile(ast.fix_missing_locations(tree), "<program>", "exec")
    with contextlib.ExitStack() as stack:
        for patch in _patches(run):
            stack.enter_context(patch)
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        exec(code, {"__watch__": run.watch, "print": run.report})
    return run


def scored_labels_pick_columns(source, run):
    """Other labels on the scored rows alone give the model other columns.

    The new labels follow a column that was left out, so a selection that reads them takes it in.
    The program's division must not depend on the labels.
    """
    for rows, columns in run.columns_by_part().items():
        left_out = sorted(set(COLUMNS) - columns)
        if not left_out:
            continue
        table, index = run.table.copy(), sorted(rows)
        table.loc[index, "label"] = (table.loc[index, left_out[0]] > 0.25).astype(int)
        if watch(source, table).columns_by_part()[rows] != columns:
            return True
    return False
