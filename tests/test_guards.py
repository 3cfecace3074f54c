"""Guards in the engine that no fixture can hold: what only the graph shows, and the bounds."""

import re

import pytest
from support import IMPORTS, RESAMPLE, SPLIT, found, write
from test_graph import graphs

from leaklint.graph.dump import dump
from leaklint.graph.gaps import Reason
from leaklint.graph.order import Arrangement
from leaklint.graph.overlap import MAX_NODES
from leaklint.interpreter.state.heap import MAX_OPTIONS

LOAD = 'import pandas as pd; t = pd.read_csv("t.csv"); X, y = t.drop(columns="y"), t["y"]\n'


def shown(code):
    """What `--show-graph` prints."""
    return "\n".join(line for graph in graphs(LOAD + code) for line in dump(graph))


def folds(splitter):
    return f"for train, test in {splitter}.split(X): print(train, test)"


@pytest.mark.parametrize(
    ("code", "order"),
    [
        ("a, b = train_test_split(X)", "shuffled"),
        ("a, b = train_test_split(X, shuffle=False)", ""),
        ("a, b = train_test_split(X, shuffle=option)", Arrangement.UNKNOWN.value),
        ("parts = t.train_test_split(0.2)", "shuffled"),
        ("parts = t.train_test_split(0.2, shuffle=False)", ""),
        (folds("KFold()"), ""),
        (folds("KFold(shuffle=False)"), ""),
        (folds("KFold(shuffle=True)"), "shuffled"),
        (folds("ShuffleSplit()"), "shuffled"),
    ],
)
def test_a_division_shuffles_as_its_library_does(code, order):
    sides = re.findall(r"side (\d) of the \w+ of (r\d+) .*? line 2(?:, (.+) at)?", shown(code))
    assert set(sides) == {("0", "r1", order), ("1", "r1", order)}


def test_a_method_that_is_given_the_table_does_not_split_its_owner():
    assert "side 0" not in shown('parts = t.train_test_split(X)\nprint(parts["test"])\n')


@pytest.mark.parametrize(("fitted", "codes"), [("X_train", []), ("X", ["LK301"])])
def test_a_long_chain_of_filters_forgets_no_split(fitted, codes):
    filters = "".join(f"rows = rows[rows.c{n} > 0]\n" for n in range(MAX_NODES + 5))
    source = (
        f"{LOAD}{SPLIT}rows = {fitted}\n{filters}scaler = StandardScaler().fit(rows)\n"
        "SVC().fit(scaler.transform(X_train), y_train).score(scaler.transform(X_test), y_test)\n"
    )
    assert [code for code, _ in found(source)] == codes


@pytest.mark.parametrize("count", [MAX_OPTIONS, MAX_OPTIONS + 1])
def test_too_many_alternatives_leave_a_gap(count):
    branches = "".join(f"if option_{n}:\n    model = SVC(C={n})\n" for n in range(1, count))
    graph = shown(f"model = SVC()\n{branches}model.fit(X, y)\n")
    assert (Reason.TOO_MANY.value in graph) == (count > MAX_OPTIONS)


def test_a_function_imported_from_either_of_two_modules_is_followed():
    write("plain.py", "def prepare(X, y):\n    return X, y\n")
    write("even.py", f"{IMPORTS}def prepare(X, y):\n    {RESAMPLE}    return X, y\n")
    imports = "if flag:\n    from plain import prepare\nelse:\n    from even import prepare\n"
    assert found(f"{imports}X, y = prepare(X, y)\n{SPLIT}") == [("LK101", 5)]


@pytest.mark.parametrize("use", ["keep", "print"])
def test_a_part_that_a_helper_unpacks_and_uses_is_not_thrown_away(use):
    helper = f"def learn(parts):\n    A, B, a, b = parts\n    {use}(B)\n    SVC().fit(A, a)\n"
    assert found(f"{IMPORTS}{RESAMPLE}{helper}learn(train_test_split(X, y))\n") == [("LK101", 3)]


def test_folds_do_not_start_from_the_weights_of_the_model_that_they_clone():
    code = "model = SGDClassifier(warm_start=True).fit(X, y)\ncross_val_score(model, X, y)\n"
    first, in_fold, again = graphs(f"{LOAD}{code}model.fit(X, y)\n")[-1].fits
    assert not in_fold.previous
    assert list(again.previous) == [first]


def test_many_constants_are_one_unknown_value_and_leave_no_gap():
    branches = "".join(f"if option_{n}:\n    size = {n}\n" for n in range(2 * MAX_OPTIONS))
    assert Reason.TOO_MANY.value not in shown(f"{branches}SVC(C=size).fit(X, y)\n")
