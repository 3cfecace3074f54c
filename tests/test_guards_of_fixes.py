"""What keeps a wrong fix from being offered: the planners' refusals, and verification."""

from unittest import mock

import pytest
from programs import LOAD, PREAMBLE
from support import notebook
from test_fixes import fixed
from tracking import execute

import leaklint
from leaklint.findings import Edit, Fix, Span
from leaklint.fixes import attach, verify

START = f"{PREAMBLE}{LOAD}\nmodel = KNeighborsClassifier()\n"
PARTS = "X_train, X_test, y_train, y_test"
SAME = "X, y = SMOTE().fit_resample(X, y)\n"
MORE = "X_more, y_more = SMOTE().fit_resample(X, y)\n"
NAMED = "sampler = SMOTE()\nX, y = sampler.fit_resample(X, y)\n"
SCORE = "f1_score(y_test, model.fit(X_train, y_train).predict(X_test))\n"
FOLDS = "for train, test in StratifiedKFold().split(X, y):\n"
FIT = "    model.fit(X.iloc[train], y.iloc[train])\n"
FOLD_SCORE = "    f1_score(y.iloc[test], model.predict(X.iloc[test]))\n"
SEARCH = 'grid = {"n_neighbors": [1, 3]}\nsearch = GridSearchCV(model, grid, scoring="f1")\n'
SEARCHED = SAME + SEARCH + "search.fit(X, y)\n"
SCALED = "Z = StandardScaler().fit_transform(X)\n"
SCALER = "scaler = StandardScaler()\n"
BOTH = "X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)\n"
CLASSES = "rare, common = table[table.label == 1], table[table.label == 0]\n"
DRAW = "rare = rare.sample(len(common), replace=True)\n"
STACK = 'even = pd.concat([common, rare])\nX, y = even.drop(columns="label"), even["label"]\n'
IN_PLACE = 'some = ["a", "b"]\ntable[some] = StandardScaler().fit_transform(table[some])\n'
TAKE = 'X = table.drop(columns="label")\ny = table.label\n'


def cut(X="X", y="y", more=""):
    return f"{PARTS} = train_test_split({X}, {y}{more})\n"


CUT = cut()
TRAINED = CUT + SCALER + "X_train = scaler.fit_transform(X_train)\n"
REFIT = "X_test = StandardScaler().fit_transform(X_test)\n"
WEIGHTED = 'model = SVC(class_weight="balanced")\n'


def under(header, body):
    return header + "\n" + "".join(f"    {line}\n" for line in body.splitlines())


def offers(code, body):
    """For each finding of this code, whether it has a fix."""
    findings = leaklint.check(source=START + body)
    assert not any(finding.fault for finding in findings)
    return [finding.fix is not None for finding in findings if finding.code == code]


# Each refused program below differs from one of these by what its name says.
FIXED = {
    "by hand": ("LK101", CLASSES + DRAW + STACK + CUT + SCORE),
    "a sampler": ("LK101", NAMED + CUT + SCORE),
    "a fold loop": ("LK102", SAME + FOLDS + FIT + FOLD_SCORE),
    "a search": ("LK102", SEARCHED),
    "the held-out part": ("LK104", CUT + SAME.replace("X, y", "X_test, y_test") + SCORE),
    "a transformer": ("LK301", SCALED + cut("Z") + SCORE),
    "columns": ("LK301", IN_PLACE + TAKE + CUT + SCORE),
    "a fit above the split": ("LK301", SCALER + "scaler.fit(X)\n" + CUT + BOTH + SCORE),
    "a fit below the split": ("LK301", SCALER + CUT + "scaler.fit(X)\n" + BOTH + SCORE),
    "a refit": ("LK304", TRAINED + REFIT + SCORE),
    "stratifying": ("LK404", WEIGHTED + CUT + SCORE),
}


@pytest.mark.parametrize("name", FIXED)
def test_the_plain_form_is_fixed(name):
    assert offers(*FIXED[name]) == [True]


def by_hand(draw=DRAW, between="", after=SCORE, classes=CLASSES):
    return classes + draw + STACK + between + CUT + after


OVERSAMPLED = {
    "by hand: one class grows and the other shrinks": by_hand(
        "rare = rare.sample(500, replace=True)\ncommon = common.sample(500)\n"
    ),
    "by hand: one-hot labels": by_hand(between="y = pd.get_dummies(y)\n"),
    "by hand: classes of another column": by_hand(classes=CLASSES.replace(".label", ".site")),
    "by hand: a fraction": by_hand("rare = rare.sample(frac=2, replace=True)\n"),
    "by hand: two arrays in one draw": by_hand("rare, w = resample(rare, w, n_samples=900)\n"),
    "by hand: the rows come from a call": by_hand(DRAW.replace("rare.s", "rare.copy().s")),
    "by hand: a later sampler counts on the sizes": by_hand(
        after="X_train, y_train = RandomUnderSampler().fit_resample(X_train, y_train)\n" + SCORE
    ),
    "by hand: reshaped": by_hand(between="X = X.values.reshape(-1, 2, 2)\n"),
    "by hand: a row is looked up": by_hand(between="last = X.values[1500]\n"),
    "by hand: a final model needs the balance": by_hand(after=SCORE + "SVC().fit(X, y)\n"),
    "the sampler's name is rebound": NAMED + "sampler = None\n" + CUT + SCORE,
    "the sampler reads a name that the split binds": "y_test = y\n"
    + "X, y = SMOTE(k_neighbors=y_test.nunique()).fit_resample(X, y)\nprint(y.value_counts())\n"
    + CUT
    + SCORE,
    "the sampler has a further argument": SAME.replace("(X, y)", "(X, y, groups=sites)")
    + CUT
    + SCORE,
    "a comment inside the sampler": SAME.replace("()", "(  # the default\n)") + CUT + SCORE,
    "rows are filtered in between": SAME + "X, y = X[X.a > 0], y[X.a > 0]\n" + CUT + SCORE,
    "an old sampler's array is indexed": MORE.replace("fit_resample", "fit_sample")
    + cut("X_more", "y_more")
    + "first = X_test[0]\n"
    + SCORE,
    "an old sampler's array is plotted": SAME.replace("fit_resample", "fit_sample")
    + "plt.scatter(X[:, 0], X[:, 1])\n"
    + CUT
    + SCORE,
    "a third array is split": SAME
    + "X_train, X_test, y_train, y_test, *rest = train_test_split(X, y, np.ones(900))\n"
    + SCORE,
    "one class of the training part goes to folds": SAME
    + CUT
    + SCORE
    + "cross_val_score(model, X_train[y_train == 0], y_train[y_train == 0])\n",
    "another library's split": SAME
    + "from skmultilearn.model_selection import iterative_train_test_split\n"
    + "X_train, y_train, X_test, y_test = iterative_train_test_split(X, y, test_size=0.2)\n"
    + SCORE,
    "a cut by hand as well": SAME
    + CUT
    + SCORE
    + "SVC().fit(X[:800], y[:800]).score(X[800:], y[800:])\n",
}
FOLDED = {
    "the fit has weights": SAME
    + FOLDS
    + FIT.replace("])\n", "], sample_weight=weights[train])\n")
    + FOLD_SCORE,
    "the fit is partial": SAME + FOLDS + FIT.replace(".fit", ".partial_fit") + FOLD_SCORE,
    "the fit takes one class": SAME
    + FOLDS
    + "    A, a = X.iloc[train], y.iloc[train]\n    model.fit(A[a == 0], a[a == 0])\n"
    + FOLD_SCORE,
    "the fit's helper also gets other rows": "def learn(A, a):\n    model.fit(A, a)\n"
    + "learn(pd.read_csv('other.csv'), labels)\n"
    + SAME
    + FOLDS
    + "    learn(X.iloc[train], y.iloc[train])\n"
    + FOLD_SCORE,
    "no model is fitted": SAME + FOLDS + "    print(len(train), len(test))\n",
    "only a final model is fitted": SAME
    + FOLDS
    + "    print(len(train), len(test))\nmodel.fit(X, y)\n",
    "a function that takes no pipeline's scores": SAME
    + "validation_curve(model, X, y, param_name='n_neighbors', param_range=[1, 3])\n",
    "the estimators are returned": SAME + "cross_validate(model, X, y, return_estimator=True)\n",
    "the search passes a parameter on": SAME + SEARCH + "search.fit(X, y, verbose=0)\n",
    "the search is made before the sampler": SEARCH + NAMED + "search.fit(X, y)\n",
    "the search has a resource": SAME
    + "grid = {'p': [1, 2]}\nsearch = HalvingGridSearchCV(model, grid, resource='leaf_size')\n"
    + "search.fit(X, y)\n",
    "the grid is of an unknown form": SAME
    + "search = GridSearchCV(model, read_grid())\nsearch.fit(X, y)\n",
    "the grid is one of two": SAME
    + "a, b = {'p': [1]}, {'p': [2]}\ngrid = a\n"
    + "search = GridSearchCV(model, grid if True else b)\nsearch.fit(X, y)\n",
    "the search has two names": SAME
    + "grid = {'p': [1, 2]}\nfound = GridSearchCV(model, grid); search = copy(found)\n"
    + "found.fit(X, y)\nfound.best_params_['p']\n",
    "the search is read in the same statement": SAME
    + "best = GridSearchCV(model, {'p': [1, 2]}).fit(X, y).best_params_.copy()\n",
    "the best parameters are unpacked in a string": SEARCHED
    + "text = f'{KNeighborsClassifier(**search.best_params_)}'\n",
    "the fit takes its rows by keyword": SAME
    + FOLDS
    + "    model.fit(X=X.iloc[train], y=y.iloc[train])\n"
    + FOLD_SCORE,
    "a sampler that no pipeline can call": "import smote_variants as sv\n"
    + "X, y = sv.SMOTE().sample(X, y)\ncross_val_score(model, X, y)\n",
}
HELD = "X_test, y_test = sampler.fit_resample(X_test, y_test)\n"
HELD_OUT = {
    "the helper also resamples the training part": CUT
    + under("def balance(X, y):", SAME + "return X, y")
    + "X_train, y_train = balance(X_train, y_train)\nX_test, y_test = balance(X_test, y_test)\n"
    + SCORE,
    "the sampler's indices are read": CUT
    + "sampler = RandomOverSampler()\n"
    + HELD
    + "kept = sampler.sample_indices_\n"
    + SCORE,
}
SAY = "print('scaled')\n"
SCALE_INTO = "table[some] = StandardScaler().fit_transform(table[some])\n"
TRANSFORMED = {
    "columns: written under other names": 'table[["p", "q"]] = '
    + 'StandardScaler().fit_transform(table[["a", "b"]])\n'
    + TAKE
    + CUT
    + SCORE,
    "columns: the fit has a parameter": IN_PLACE.replace("[some])", "[some], sample_weight=w)")
    + TAKE
    + CUT
    + SCORE,
    "columns: unknown names": "some = read_names()\n" + SCALE_INTO + TAKE + CUT + SCORE,
    "columns: the label is among them": IN_PLACE.replace('"b"', '"label"')
    + "y = table.label\n"
    + cut("table")
    + SCORE,
    "columns: scaled on one branch": 'some = ["a", "b"]\n'
    + under("if flag:", SCALE_INTO + SAY)
    + TAKE
    + CUT
    + SCORE,
    "columns: scaled on a branch that the table skips": 'some = ["a", "b"]\ny = table.label\n'
    + under("if flag:", SCALE_INTO + SAY)
    + cut("table")
    + SCORE,
    "columns: the list is rebound": IN_PLACE + 'some = ["c"]\n' + TAKE + CUT + SCORE,
    "columns: the features are taken by another name": "X = table\ny = table.label\n"
    + IN_PLACE
    + CUT
    + SCORE,
    "columns: a summary is passed on": IN_PLACE
    + "links = table.corr()\nstrong = links > 0.9\n"
    + TAKE
    + CUT
    + SCORE,
    "columns: the table is cut down": IN_PLACE
    + "X = table.drop(columns='label')\ny = table.label\nX = X.round()\n"
    + CUT
    + SCORE,
    "the helper also fits other rows": under("def run(X, y):", SCALED + cut("Z") + SCORE)
    + "run(X, y)\nrun(X[X.a > 0], y[X.a > 0])\n",
    "rows are dropped before the split": SCALED + "Z, y = Z[:900], y[:900]\n" + cut("Z") + SCORE,
    "the fitted transformer is read after folds": SCALER
    + "Z = scaler.fit_transform(X)\ncross_val_score(model, Z, y)\nprint(scaler.mean_)\n",
    "a function reads the transformer": SCALER
    + "Z = scaler.fit_transform(X)\n"
    + cut("Z")
    + SCORE
    + "def prepare(new):\n    return scaler.transform(new)\n",
    "the source is overwritten and shown under an alias": "Z = StandardScaler().fit_transform(X)\n"
    + "print(Z)\nX = Z\n"
    + CUT
    + SCORE,
    "an alias on one branch": "W = X\n"
    + SCALED
    + under("if flag:", "W = Z\n" + SAY)
    + cut("W")
    + SCORE,
    "the source changes before the alias": SCALED + "X = None\nW = Z\n" + cut("W") + SCORE,
    "the fit has weights": SCALED.replace("(X)", "(X, sample_weight=w)") + cut("Z") + SCORE,
    "transformed on one branch": SCALER
    + "Z = X\nscaler.fit(X)\n"
    + under("if flag:", "Z = scaler.transform(X)\n" + SAY)
    + cut("Z")
    + SCORE,
    "the source changes between fit and transform": SCALER
    + "scaler.fit(X)\nX = X.fillna(0)\nZ = scaler.transform(X)\n"
    + cut("Z")
    + SCORE,
    "a frame with other names": "Z = pd.DataFrame(StandardScaler().fit_transform(X), columns=new)\n"
    + cut("Z")
    + SCORE,
    "the output is cast": SCALED.replace("(X)", "(X).astype(kinds[X.shape[1]])") + cut("Z") + SCORE,
    "a dense output in folds": "Z = TfidfVectorizer().fit_transform(X).toarray()\n"
    + "cross_val_score(model, Z, y)\n",
    "the split also stratifies by the output": SCALED + cut("Z", more=", stratify=Z") + SCORE,
    "the split's size is taken from the output": SCALED
    + cut("Z", more=", test_size=int(Z[0, 0])")
    + SCORE,
    "the split gets some of the output": SCALED + cut("Z[:, :2]") + SCORE,
    "the folds get some of the output": SCALED + "cross_val_score(model, Z[:, :2], y)\n",
    "the split is outside the branch": "Z = X\n"
    + under("if flag:", SCALED + SAY)
    + cut("Z")
    + SCORE,
    "the source is rebound": SCALED + "X = None\n" + cut("Z") + SCORE,
    "the transformer's argument is rebound": "n = 2\nZ = PCA(n).fit_transform(X)\nn = 3\n"
    + cut("Z")
    + SCORE,
    "the transformer is read before the split": SCALER
    + "Z = scaler.fit_transform(X)\nprint(scaler.mean_)\n"
    + cut("Z")
    + SCORE,
    "another table is transformed on one branch": SCALER
    + "Z = scaler.fit_transform(X)\n"
    + under("if flag:", "new = scaler.transform(new)\n" + SAY)
    + cut("Z")
    + SCORE,
    "another table is transformed and then rebound": SCALER
    + "Z = scaler.fit_transform(X)\nready = scaler.transform(new)\nnew = None\n"
    + cut("Z")
    + SCORE,
    "the best estimator would lack the transformer": SCALED
    + SEARCH
    + "search.fit(Z, y)\nbest = search.best_estimator_\n",
    "clusters are no transform": "Z = KMeans().fit_predict(X)\n" + cut("Z") + SCORE,
    "fit alone: it has weights": SCALER + "scaler.fit(X, sample_weight=w)\n" + CUT + BOTH + SCORE,
    "fit alone: on other rows too": SCALER
    + "scaler.fit(pd.concat([X, new]))\n"
    + CUT
    + BOTH
    + SCORE,
    "fit alone: the part is changed first": SCALER
    + CUT
    + "X_train = X_train * 100\nscaler.fit(X)\n"
    + BOTH
    + SCORE,
    "fit alone: the table is changed after the split": SCALER
    + CUT
    + "X = X * 100\nscaler.fit(X)\n"
    + BOTH
    + SCORE,
    "fit alone: it is read before the split": SCALER
    + "scaler.fit(X)\nprint(scaler.mean_)\n"
    + CUT
    + BOTH
    + SCORE,
    "fit alone: the table is changed before the split": SCALER
    + "scaler.fit(X)\nX = X * 100\n"
    + CUT
    + BOTH
    + SCORE,
}
SELECTED = {
    "it learns from other labels": "Z = SelectKBest().fit_transform(X, y > 0)\n" + cut("Z") + SCORE,
}
REFITTED = {
    "it has no transform": CUT
    + "tsne = TSNE()\nX_train = tsne.fit_transform(X_train)\nX_test = tsne.fit_transform(X_test)\n"
    + SCORE,
    "the helper also fits another table": TRAINED
    + "def prepare(rows):\n    return scaler.fit_transform(rows)\n"
    + "X_test = prepare(X_test)\nnew = prepare(pd.read_csv('new.csv'))\n"
    + SCORE,
    "the training part is not transformed": CUT + REFIT + SCORE,
    "the transformer has since seen another table": TRAINED
    + "scaler.fit(pd.read_csv('other.csv'))\nX_test = scaler.fit_transform(X_test)\n"
    + SCORE,
    "the transformer's name holds its output": CUT
    + SCALER
    + "scaler = scaler.fit_transform(X_train)\nX_train = scaler\n"
    + REFIT
    + SCORE,
    "the transformer's name is rebound": TRAINED + "scaler = None\n" + REFIT + SCORE,
    "the held-out part gets clusters": CUT
    + "groups = KMeans()\nX_train = groups.fit_transform(X_train)\n"
    + "X_test = groups.fit_predict(X_test)\n"
    + SCORE,
    "the training part got clusters": CUT
    + "groups = KMeans()\nX_train = groups.fit_predict(X_train)\n"
    + "X_test = groups.fit_transform(X_test)\n"
    + SCORE,
    "the second transformer is read": TRAINED
    + "second = StandardScaler()\nX_test = second.fit_transform(X_test)\nprint(second.mean_)\n"
    + SCORE,
    "the second transformer is fitted apart": TRAINED
    + "second = StandardScaler()\nsecond.fit(X_test)\nX_test = second.transform(X_test)\n"
    + SCORE,
}
UNSTRATIFIED = {
    "one-hot labels": "y = pd.get_dummies(y)\n" + CUT,
    "two columns of labels": "y = table[['label', 'other']]\n" + CUT,
    "the second array is not the label": "X_train, X_test, w_train, w_test, y_train, y_test = "
    + "train_test_split(X, table.weight, y)\n",
    "the labels are popped": cut("table", "table.pop('label')"),
    "stratify is a name that holds None": "strata = None\n" + cut(more=", stratify=strata"),
    "the last argument is in brackets": cut(more=", random_state=(1)"),
    "folds": "for train, test in KFold().split(X, y):\n"
    + f"    {PARTS} = X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]\n    ",
}
PLACED = {
    "the pipeline is an early step of another": "from sklearn.pipeline import Pipeline\n"
    + "inner = Pipeline([('balance', SMOTE()), ('scale', StandardScaler())])\n"
    + "Pipeline([('inner', inner), ('model', model)]).fit(X, y)\n",
}
REFUSED = {
    f"{code}: {name}": (code, body)
    for code, bodies in {
        "LK101": OVERSAMPLED,
        "LK102": FOLDED,
        "LK104": HELD_OUT,
        "LK201": PLACED,
        "LK301": TRANSFORMED,
        "LK302": SELECTED,
        "LK304": REFITTED,
        "LK404": {name: WEIGHTED + split + SCORE for name, split in UNSTRATIFIED.items()},
    }.items()
    for name, body in bodies.items()
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_finding_whose_usual_fix_would_be_wrong_has_none(name):
    offered = offers(*REFUSED[name])
    assert offered and not any(offered), offered


def test_a_search_with_its_grid_written_in_the_call_is_fixed():
    search = 'search = GridSearchCV(model, {"n_neighbors": [1, 3]}, cv=3)\nsearch.fit(X, y)\n'
    assert offers("LK102", SAME + search) == [True]


SHOW = "print(y.value_counts())\n"
CUT_MORE = cut("X_more", "y_more")
STILL_RUN = {
    "two splits": SAME + SHOW + (CUT + SCORE) * 2,
    "a new split in each turn": SAME
    + SHOW
    + "seen = set()\n"
    + under("for turn in range(2):", CUT + SCORE + "seen.add(tuple(X_test.index))")
    + "assert len(seen) == 2\n",
    "a column is changed in between": SAME
    + SHOW
    + "X = pd.DataFrame(X * [0, 1, 1, 1])\n"
    + CUT
    + SCORE
    + "assert not X_test.a.any()\n",
    "a part's name is used in between": SAME + SHOW + "y_test = None\n" + CUT + SCORE,
    "the original rows are let go": MORE + "X = None\n" + CUT_MORE + SCORE,
    "the split is stratified by an array": MORE
    + cut("X_more", "y_more", ", stratify=y_more.values")
    + SCORE,
    "the folds get a copy": MORE + "cross_val_score(model, X_more.copy(), y_more, scoring='f1')\n",
    "the rows give the number of folds": MORE
    + "cross_val_score(model, X_more, y_more, scoring='f1', cv=y_more.nunique())\n",
    "the rows give the groups": "from sklearn.model_selection import GroupKFold\n"
    + MORE
    + "sites = X_more.a > 0\n"
    + "cross_val_score(model, X_more, y_more, scoring='f1', groups=sites, cv=GroupKFold(2))\n",
}


def run_after_fixing(body):
    source = START + body
    assert execute(source).unreal_balance
    assert all(offers("LK101", body) + offers("LK102", body))
    after = execute(fixed(source))
    assert after.trains_on_resampled and not (after.overlap or after.unreal_balance)


@pytest.mark.parametrize("name", STILL_RUN)
def test_where_the_simplest_edit_would_break_the_code_another_is_made(name):
    run_after_fixing(STILL_RUN[name])


def test_rows_that_a_call_with_a_list_and_a_keyword_reads_stay_defined():
    run_after_fixing(MORE + CUT_MORE + SCORE + "print(len(y), X_more, [1, 2], sep='')\n")


def function(number, body=SAME + CUT):
    return under(f"def run_{number}(X, y):", body)


def with_planned(source, texts, path="a.py"):
    """Whether each finding has a fix, if the planner replaces its call by the next text."""
    planned = iter(texts)

    def plan(editor, change):
        return Fix("a test", False, (Edit(change.step.site.label("").span, next(planned)),))

    with mock.patch.object(attach, "_plan", plan):
        findings = leaklint.check(path, source=source)
    assert not any(finding.fault for finding in findings)
    return [finding.fix is not None for finding in findings]


GOOD, BAD = "X, y", "RandomOverSampler().fit_resample(X, y)"


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        pytest.param(GOOD, True, id="it removes the finding"),
        pytest.param("X.drop_duplicates(), y", True, id="it brings a note"),
        pytest.param(BAD, False, id="the finding stays"),
        pytest.param("NearMiss().fit_resample(X, y)", False, id="it brings an error"),
        pytest.param("StandardScaler().fit_transform(X), y", False, id="it brings a warning"),
        pytest.param("X y", False, id="it does not parse"),
    ],
)
def test_a_planned_fix_is_offered_only_if_it_holds(text, is_offered):
    assert with_planned(START + SAME + CUT + SCORE, [text]) == [is_offered]


def test_a_fix_that_loses_a_comment_is_not_offered():
    source = START + SAME.replace("(X, y)", "(X,  # features\n    y)") + CUT
    assert with_planned(source, [GOOD]) == [False]


def test_a_finding_that_was_there_before_does_not_count_against_a_fix():
    other = function(2, SAME.replace("SMOTE", "NearMiss") + CUT)
    texts = [GOOD, "NearMiss().fit_resample(X, y)"]
    assert with_planned(START + function(1) + other, texts) == [True, False]
    assert offers("LK101", function(1) + function(2, "X = X.fillna(X.mean())\n" + CUT)) == [True]


@pytest.mark.parametrize("count", [2, 3, 7])
def test_one_bad_fix_costs_no_other(count):
    source = START + "".join(map(function, range(count)))
    for bad in range(count):
        texts = [BAD if number == bad else GOOD for number in range(count)]
        assert with_planned(source, texts) == [text == GOOD for text in texts]


MANY = verify.MAX_ANALYSES + 6


@pytest.mark.parametrize("body", [SAME + CUT, SAME + "cross_val_score(model, X, y)\n"])
def test_every_finding_of_a_long_file_gets_its_fix(body):
    """The fixes for folds all add the same import."""
    functions = [function(number, body) for number in range(MANY)]
    script, cells = START + "".join(functions), notebook(START, *functions)
    for path, source in (("a.py", script), ("a.ipynb", cells)):
        findings = [f for f in leaklint.check(path, source=source) if f.severity == "error"]
        assert [finding.fix is not None for finding in findings] == [True] * MANY


def test_two_fixes_of_one_split_are_both_offered():
    body = "Z = StandardScaler().fit_transform(X)\n" + WEIGHTED + cut("Z") + SCORE
    assert offers("LK301", body) == offers("LK404", body) == [True]


def test_a_fix_that_two_findings_share_must_remove_both():
    source = START + function(1) + function(2)
    first, _ = leaklint.check(source=source)
    shared = Fix("a test", False, (Edit(first.span, GOOD),))
    with mock.patch.object(attach, "_plan", return_value=shared):
        assert [finding.fix for finding in leaklint.check(source=source)] == [None, None]


def inserting(*lines):
    place = {"path": "a.py", "cell": None, "column": 1, "end_column": 1}
    spans = (Span(line=line, end_line=line, **place) for line in lines)
    return Fix("a test", False, tuple(Edit(span, f"step{lines}\n") for span in spans))


@pytest.mark.parametrize(
    ("second", "go_together"), [((6, 7), True), ((5, 7), False), ((3, 4), False), ((3, 7), False)]
)
def test_fixes_are_made_in_one_pass_only_if_neither_lies_among_the_other(second, go_together):
    fixes = [inserting(2, 5), inserting(*second)]
    assert verify.independent(fixes) == (fixes if go_together else fixes[:1])
