"""What learns from other rows or from the label, and which settings learn nothing.

A step learns if its output for some rows changes with the other rows that it is fitted on. It is
supervised if that output changes with the labels.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.cluster.vq import whiten
from sklearn.feature_selection import SelectFromModel, SelectKBest
from sklearn.linear_model import LogisticRegression
from test_library_facts import contained, need, pytestmark, same, sample, table  # noqa: F401

FEATURES = list("abcd")


def learns(step, rows=None, others=None):
    """Whether a function of all rows gives the first ones another result when the rest change."""
    if rows is None:
        rows, others = sample()[0], sample(seed=1)[0] * 3 + 5
    half = len(rows) // 2
    mixed = [*rows[:half], *others[half:]]
    mixed = np.array(mixed) if isinstance(rows, np.ndarray) else mixed
    return not same(step(rows)[:half], step(mixed)[:half])


def is_supervised(step, X=None):
    """Whether a function of rows and labels gives another result for other labels."""
    default, y = sample()
    X = default if X is None else X
    assert same(step(X, y), step(X, y))
    return not same(step(X, y), step(X, np.roll(y, 1)))


def frame(X):
    return pd.DataFrame(X, columns=FEATURES)


TEXTS = ["red wine", "white wine", "red wine", "red"], ["", "", "white tea", "green tea tea tea"]


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("sklearn.preprocessing:StandardScaler", {"with_mean": False, "with_std": False}),
        ("sklearn.preprocessing:SplineTransformer", {"knots": np.tile([[-20], [0], [20]], 4)}),
        ("feature_engine.creation:CyclicalFeatures", {"max_values": dict.fromkeys(FEATURES, 12)}),
        ("feature_engine.transformation:LogCpTransformer", {"C": 100}),
    ],
)
def test_a_setting_that_learns_nothing(name, setting):
    step = need(name)
    assert learns(lambda X: step().fit_transform(frame(X)))
    assert not learns(lambda X: step(**setting).fit_transform(frame(X)))


def test_a_fixed_vocabulary_learns_nothing_but_document_frequencies():
    text, words = need("sklearn.feature_extraction.text"), ["red", "wine"]
    assert learns(text.CountVectorizer().fit_transform, *TEXTS)
    assert not learns(text.CountVectorizer(vocabulary=words).fit_transform, *TEXTS)
    assert learns(text.TfidfVectorizer(vocabulary=["red", "white", "wine"]).fit_transform, *TEXTS)


@pytest.mark.parametrize("use_idf", [True, False])
def test_tfidf_learns_only_with_idf(use_idf):
    step = need("sklearn.feature_extraction.text:TfidfTransformer")(use_idf=use_idf)
    assert learns(step.fit_transform, np.ones((4, 2)), np.tile([1.0, 0], (4, 1))) == use_idf


def test_mlxtend_standardises_by_given_parameters():
    standardize = need("mlxtend.preprocessing:standardize")
    _, given = standardize(sample()[0], return_params=True)
    assert learns(standardize)
    assert not learns(lambda X: standardize(X, params=given))


def test_selectors_whose_fit_selects_nothing():
    fitted = LogisticRegression().fit(*sample())
    assert is_supervised(SelectKBest(k=2).fit_transform)
    assert not is_supervised(SelectKBest(k="all").fit_transform)
    assert is_supervised(SelectFromModel(LogisticRegression()).fit_transform)
    assert not is_supervised(SelectFromModel(fitted, prefit=True).fit_transform)


@pytest.mark.parametrize(("arguments", "filled"), [((), "Missing"), (["frequent"], "tile")])
def test_the_categorical_imputer_learns_only_the_commonest_value(arguments, filled):
    roofs = pd.DataFrame({"roof": [None, "tile", "tile", "slate"]})
    imputer = need("feature_engine.imputation:CategoricalImputer")(*arguments)
    assert imputer.fit_transform(roofs)["roof"][0] == filled


@pytest.mark.parametrize("by_model", [True, False])
def test_smart_correlation_is_supervised_only_by_model_performance(by_model):
    options = {"selection_method": "model_performance", "estimator": LogisticRegression()}
    selector = need("feature_engine.selection:SmartCorrelatedSelection")
    step = selector(threshold=0.3, **options if by_model else {})
    rows = table()
    rows["b"] += rows["a"]
    X = rows[["a", "b"]]
    kept = {tuple(step.fit_transform(X, X[name] > 1)) for name in X}
    assert (kept == {("a",), ("b",)}) == by_model


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mixture:GaussianMixture", {"n_components": 3, "random_state": 0}),
        ("mixture:BayesianGaussianMixture", {"n_components": 3, "random_state": 0}),
        ("cluster:AgglomerativeClustering", {}),
        ("cluster:HDBSCAN", {"min_cluster_size": 3}),
        ("cluster:OPTICS", {"min_samples": 3}),
        ("cluster:MeanShift", {"bandwidth": 2}),
        ("cluster:SpectralClustering", {"n_clusters": 3, "random_state": 0}),
        ("cluster:AffinityPropagation", {"random_state": 0}),
    ],
)
def test_a_cluster_depends_on_the_other_rows(name, options):
    assert learns(need(f"sklearn.{name}")(**options).fit_predict)


def test_classical_mds_learns_and_cannot_transform_new_rows():
    step = need("sklearn.manifold:ClassicalMDS")()
    assert learns(step.fit_transform) and not hasattr(step, "transform")


ACROSS_ROWS = {
    "whiten": whiten,
    "rankdata": lambda X: stats.rankdata(X[:, 0]),
    "norm": lambda X: X / np.linalg.norm(X, axis=0),
    "rank": lambda X: frame(X).rank(),
    "eval": lambda X: frame(X).eval("a - a.mean()"),
    "col": lambda X: frame(X).assign(a=pd.col("a") - pd.col("a").mean()),
    "amax": lambda X: X / need("torch").amax(need("torch").tensor(X), 0).numpy(),
    "reduce_mean": lambda X: X - need("tensorflow").reduce_mean(X, 0).numpy(),
}
WITHIN_ROWS = {
    "norm": lambda X: np.linalg.norm(X, axis=1),
    "iqr": lambda X: stats.iqr(X, 1),
    "mode": lambda X: stats.mode(X, 1).mode,
    "quantile": lambda X: frame(X).quantile(0.9, 1),
    "transposed": lambda X: frame(X).T.mean(),
    "sum": lambda X: sum(frame(X)[name] for name in FEATURES),
}


@pytest.mark.parametrize("name", ACROSS_ROWS)
def test_a_statistic_across_rows(name):
    assert learns(ACROSS_ROWS[name])


@pytest.mark.parametrize("name", WITHIN_ROWS)
def test_a_statistic_within_each_row(name):
    assert len(WITHIN_ROWS[name](sample()[0])) == 60 and not learns(WITHIN_ROWS[name])


def test_sigmaclip_returns_the_kept_values_and_the_limits():
    kept, low, high = stats.sigmaclip([*[-1, 1] * 10, 100], 3, 3)
    assert (len(kept), low, high) == (20, -3, 3)


def test_polars_expressions():
    pl = need("polars")

    def computing(expression):
        return lambda X: pl.DataFrame(X, schema=FEATURES).select(expression).to_numpy()

    with_gaps = pl.when(pl.col.b > 0).then(pl.col.a)
    assert learns(computing(with_gaps.fill_null(strategy="mean")))
    assert learns(computing(with_gaps.fill_null(pl.median("a"))))
    assert learns(computing(pl.col.a.qcut(4, labels=list("0123")).cast(str).cast(int)))
    assert learns(computing(pl.all() - pl.all().mean()))
    assert not learns(computing(with_gaps.fill_null(strategy="zero")))
    assert not learns(computing(pl.concat_list(FEATURES).list.mean()))
    assert not learns(computing(pl.concat_arr(FEATURES).arr.max()))


@pytest.fixture
def keras():
    return need("tensorflow").keras


def adapting(layer):
    def step(rows):
        layer.adapt(np.array(rows))
        return layer(np.array(rows)).numpy()

    return step


def test_keras_layers_learn_in_adapt(keras):
    assert learns(adapting(keras.layers.Normalization()))
    assert learns(adapting(keras.layers.Discretization(num_bins=4)))
    assert learns(adapting(keras.layers.TextVectorization()), *TEXTS)


def test_a_keras_model_applies_its_adapted_layer(keras):
    X, layer = sample()[0], keras.layers.Normalization()
    layer.adapt(X)
    assert np.allclose(keras.Sequential([layer])(X), stats.zscore(X), atol=1e-4)


@pytest.mark.parametrize(
    ("num_words", "mode", "counts_matter"),
    [(None, "count", False), (3, "count", True), (None, "tfidf", True)],
)
def test_keras_tokenizer(keras, num_words, mode, counts_matter):
    def step(texts):
        tokenizer = keras.preprocessing.text.Tokenizer(num_words)
        tokenizer.fit_on_texts(texts)
        return tokenizer.texts_to_matrix(texts, mode).sum(axis=1)

    assert learns(step, *TEXTS) == counts_matter


@pytest.mark.parametrize(
    ("option", "is_learned"),
    [
        ("featurewise_center", True),
        ("featurewise_std_normalization", True),
        ("zca_whitening", True),
        ("samplewise_center", False),
    ],
)
def test_keras_generator_fit(keras, option, is_learned):
    def step(X):
        feed = keras.preprocessing.image.ImageDataGenerator(**{option: True})
        feed.fit(X.reshape(-1, 2, 2, 1))
        return next(feed.flow(X.reshape(-1, 2, 2, 1), batch_size=len(X), shuffle=False))

    assert learns(step) == is_learned


def test_gensim_trains_in_the_constructor():
    model = need("gensim.models:Word2Vec")([["red", "wine"]], min_count=1, workers=1)
    assert model.train_count == 1 and set(model.wv.index_to_key) == {"red", "wine"}


@pytest.mark.parametrize(("count", "encoder"), [(39, "OneHotEncoder"), (40, "StringEncoder")])
def test_skrub_fits_an_encoder_to_columns_of_many_values(count, encoder):
    streets = pd.DataFrame({"street": [f"street {number}" for number in range(count)]})
    fitted = need("skrub:TableVectorizer")().fit(streets)
    assert type(fitted.transformers_["street"]).__name__ == encoder


def with_gap(X):
    X = X.copy()
    X[0, 0] = np.nan
    return X


def test_miceforest_fills_the_rows_given_to_its_constructor():
    def step(X):
        kernel = need("miceforest:ImputationKernel")(frame(with_gap(X)), random_state=0)
        return kernel.complete_data()

    assert learns(step) and step(sample()[0]).notna().all(axis=None)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("IterativeSVD", {"rank": 2}),
        ("MatrixFactorization", {"rank": 2, "max_iters": 5}),
        ("SimpleFill", {}),
        ("NuclearNormMinimization", {}),
    ],
)
def test_fancyimpute_learns_and_cannot_transform_new_rows(name, options, monkeypatch):
    imputer = need(f"fancyimpute:{name}")(**options)

    # It passes a keyword that scikit-learn has since renamed.
    for module in {imputer.__module__, "fancyimpute.solver"}:
        monkeypatch.setattr(need(module), "check_array", lambda X, **_: X, raising=False)

    def step(X):
        np.random.seed(0)
        return imputer.fit_transform(with_gap(X))

    assert learns(step, sample(12)[0], sample(12, seed=1)[0])
    with pytest.raises(ValueError, match="inductive"):
        imputer.transform(with_gap(sample()[0]))


@pytest.mark.parametrize("kind", ["covariance", "correlation", "tangent"])
def test_nilearn_learns_only_for_tangent(kind):
    measure = need("nilearn.connectome:ConnectivityMeasure")(kind=kind)
    people, others = ([sample(seed=first + each)[0] for each in range(4)] for first in (0, 4))
    assert learns(measure.fit_transform, people, others) == (kind == "tangent")


SITES = np.arange(60) % 3


def test_neurocombat_takes_features_by_samples_and_may_read_the_label():
    combat = need("neuroCombat:neuroCombat")

    def step(X, y, covariates):
        covars = pd.DataFrame({"site": SITES, "label": y})
        return combat(X.T, covars, "site", covariates)["data"].T

    X, y = sample()
    assert step(X, y, None).shape == X.shape
    assert learns(lambda X: step(X, y, None))
    assert is_supervised(lambda X, y: step(X, y, ["label"]))
    assert not is_supervised(lambda X, y: step(X, y, None))


def test_neuroharmonize_takes_samples_by_features_and_reads_every_covariate():
    def step(X, y):
        covars = pd.DataFrame({"SITE": SITES, "label": y})
        _, adjusted = need("neuroHarmonize:harmonizationLearn")(X, covars)
        return adjusted

    assert step(*sample()).shape == (60, 4) and is_supervised(step)


@pytest.mark.parametrize("name", ["CSP", "SPoC"])
def test_mne_spatial_filters_are_supervised(name):
    trials = np.random.default_rng(0).normal(size=(60, 3, 20))
    assert is_supervised(need(f"mne.decoding:{name}")(2).fit_transform, trials)


def test_umap_is_supervised_when_given_labels():
    step = need("umap:UMAP")(n_neighbors=5, n_epochs=5, init="random", random_state=0)
    assert is_supervised(step.fit_transform)


def test_mrmr_returns_the_names_of_columns():
    rows = table()
    assert need("mrmr:mrmr_classif")(rows[FEATURES], rows["label"], 1, n_jobs=1) == ["a"]


def test_tsfresh_returns_the_table_of_chosen_columns():
    rows = table()
    chosen = need("tsfresh:select_features")(rows[FEATURES], rows["label"], n_jobs=0)
    assert chosen.equals(rows[["a"]])


def test_optbinning_is_supervised():
    assert is_supervised(need("optbinning:BinningProcess")(FEATURES).fit_transform)


def test_the_polynomial_wrapper_is_supervised():
    def step(X, y):
        encoder = need("category_encoders:TargetEncoder")()
        wrapper = need("category_encoders.wrapper:PolynomialWrapper")(encoder)
        return wrapper.fit_transform(
            pd.DataFrame({"high": (X[:, 0] > 1).astype(str)}), pd.Series(y)
        )

    assert is_supervised(step)


@pytest.mark.parametrize("compare", [stats.ttest_ind, stats.mannwhitneyu])
def test_a_test_of_two_classes_ranks_columns_by_relevance(compare):
    X, y = sample()
    p = compare(X[y == 0], X[y == 1]).pvalue
    assert p.shape == (4,) and p.argmin() == 0


def test_crosstab_by_the_label_gives_its_rate():
    _, y = sample()
    rates = pd.crosstab(np.arange(60) % 2, y, normalize="index")[1]
    assert list(rates) == [0.5, 0]
