"""Which calls add rows, remove them or only pick some."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from feature_engine.outliers import OutlierTrimmer
from imblearn.combine import SMOTEENN, SMOTETomek
from test_library_facts import contained, need, pytestmark, same, sample, table  # noqa: F401


@pytest.fixture
def skewed(monkeypatch):
    """A table for regression, with a few rare and high values in the column "price"."""
    quantile = np.quantile

    # The resamplers for regression pass a keyword that NumPy has since renamed.
    def old_quantile(*arguments, interpolation="linear", **options):
        return quantile(*arguments, **{"method": interpolation, **options})

    monkeypatch.setattr(np, "quantile", old_quantile)
    np.random.seed(0), random.seed(0)
    rows = pd.DataFrame(np.random.default_rng(0).normal(10, size=(80, 4)), columns=list("abcd"))
    return rows.assign(price=np.random.default_rng(1).lognormal(size=80))


def change(before, after):
    """Whether there are new rows or copies, and whether any row is lost."""
    before, after = (
        Counter(map(tuple, np.asarray(each, float).round(9))) for each in (before, after)
    )
    return bool(after - before), bool(before - after)


ADDS, REMOVES, BOTH = (True, False), (False, True), (True, True)


# Its `smote` and `adasyn`, like smogn's `smoter`, cannot run with NumPy 2.4.
@pytest.mark.parametrize(
    ("name", "effect"),
    [
        ("ro", ADDS),
        ("gn", BOTH),
        *((name, REMOVES) for name in ("random_under", "cnn", "enn", "tomeklinks")),
    ],
)
def test_imbalanced_learning_regression(skewed, name, effect):
    resample = need(f"ImbalancedLearningRegression:{name}")
    assert change(skewed, resample(skewed.copy(), "price")) == effect


@pytest.mark.parametrize("shape", ["star", "bus", "poly", "mesh"])
def test_smote_variants_with_lower_case_names_add_rows(shape):
    X, y = sample()
    assert change(X, need(f"smote_variants:polynom_fit_SMOTE_{shape}")().sample(X, y)[0]) == ADDS


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("RandomUndersampling", ()),
        ("OversamplingDrivenUndersampling", [("smote_variants", "SMOTE", {})]),
    ],
)
def test_smote_variants_that_remove_rows(name, arguments):
    X, y = sample()
    sampler = need(f"smote_variants.undersampling:{name}")(*arguments)
    assert change(X, sampler.sample(X, y)[0]) == REMOVES


def test_the_classifier_wrapper_of_smote_variants_is_no_sampler():
    wrapper = need("smote_variants.classifiers:MLPClassifierWrapper")
    assert hasattr(wrapper, "predict") and not hasattr(wrapper, "sample")


@pytest.mark.parametrize("combined", [SMOTEENN, SMOTETomek])
def test_combined_samplers_need_six_rows_of_a_class(combined):
    assert combined().fit(*sample(24)).fit_resample(*sample(24))[1].sum() > 6
    with pytest.raises(ValueError, match="n_neighbors"):
        combined().fit_resample(*sample(20))


def test_ctgan_draws_rows_like_the_fitted_ones():
    rows, generator = table(20), need("ctgan:CTGAN")(epochs=1, batch_size=10)
    generator.fit(train_data=rows[["a", "label"]] + 1000, discrete_columns=["label"])
    drawn = generator.sample(7)
    assert drawn.shape == (7, 2) and (drawn > 900).all(axis=None)


def test_sdv_draws_rows_like_the_fitted_ones():
    rows = table()[["a", "b"]] + 1000
    metadata = need("sdv.metadata:Metadata").detect_from_dataframe(rows)
    generator = need("sdv.single_table:GaussianCopulaSynthesizer")(metadata)
    generator.fit(rows)
    drawn = generator.sample(7)
    assert drawn.shape == (7, 2) and (drawn > 900).all(axis=None)


@pytest.mark.parametrize(
    ("options", "rows"),
    [({}, [0, 7]), ({"stopping_strategy": "all_exhausted"}, [0, 7, 1, 7, 2, 7])],
)
def test_interleaving_cuts_the_longer_or_repeats_the_shorter(options, rows):
    datasets = need("datasets")
    pieces = [datasets.Dataset.from_dict({"id": each}) for each in ([0, 1, 2], [7])]
    assert list(datasets.interleave_datasets(pieces, **options)["id"]) == rows


def test_torch_copies_rows():
    torch = need("torch")
    rows = torch.tensor([[0], [1]]).repeat_interleave(torch.tensor([1, 3]), dim=0)
    assert rows.tolist() == [[0], [1], [1], [1]]
    assert list(torch.utils.data.WeightedRandomSampler([0, 1, 0], 4)) == [1, 1, 1, 1]


def test_numpy_concat_is_concatenate():
    assert np.concat is np.concatenate


def test_pandas_caps_each_group():
    rows = table()
    groups = rows.groupby("label")
    for capped in (groups.nth(slice(5)), groups.nth[:5], rows[groups.cumcount() < 5]):
        assert Counter(capped["label"]) == {0: 5, 1: 5}


def test_pandas_draws_by_weight_without_copies():
    drawn = table().sample(10, weights="label", random_state=0)
    assert set(drawn["label"]) == {1} and drawn.index.is_unique


def test_pandas_filters_by_a_function_or_a_statistic_in_a_query():
    rows = table()
    lower = rows[rows["a"] < rows["a"].median()]
    assert rows.loc[lambda each: each["a"] < each["a"].median()].equals(lower)
    assert rows.query("a < a.quantile(0.5)").equals(lower)


def test_the_outlier_trimmer_drops_rows_and_their_labels():
    rows = table()
    rows.loc[7, "b"] = 100
    X = rows[["b"]]
    kept, labels = OutlierTrimmer(fold=5).fit(X).transform_x_y(X, rows["label"])
    assert list(kept.index) == list(labels.index) == [row for row in range(60) if row != 7]


def test_pyod_marks_outliers_with_one():
    X, _ = sample()
    X[7] = 100
    marks = need("pyod.models.iforest:IForest")(10, random_state=0).fit(X).predict(X)
    assert marks[7] == 1 and Counter(marks) == {0: 54, 1: 6}


def test_pandas_and_numpy_pick_rows():
    rows = pd.DataFrame({"x": [1, 2, 3]}, index=["north", "south", "southwest"])
    assert list(rows.filter(like="south", axis=0)["x"]) == [2, 3]
    assert list(rows.nlargest(2, "x")["x"]) == [3, 2]
    assert list(rows.nsmallest(2, "x")["x"]) == [1, 2]
    assert list(rows.where(rows["x"] > 1).dropna()["x"]) == [2, 3]
    assert np.compress(rows["x"] > 1, rows.to_numpy(), axis=0).tolist() == [[2], [3]]


def test_a_union_of_indexes_makes_no_copies():
    assert list(pd.Index([0, 1]).union(pd.Index([1, 2]))) == [0, 1, 2]


def test_polars_picks_rows_by_several_tests_or_by_keyword():
    pl = need("polars")
    rows = pl.DataFrame({"id": [0, 1, 2], "site": [0, 0, 1]})
    assert rows.filter(pl.col("site") == 0, pl.col("id") > 0)["id"].to_list() == [1]
    assert rows.filter(site=0)["id"].to_list() == [0, 1]


def test_polars_aligns_columns():
    pl = need("polars")
    rows = pl.DataFrame({"id": [0, 1], "a": [2, 3], "b": [4, 5]})
    assert pl.concat([rows.drop("b"), rows.drop("a")], how="align").equals(rows)


def test_datasets_picks_rows():
    rows = need("datasets:Dataset").from_dict({"id": [0, 1, 2]})
    assert list(rows.filter(lambda row: row["id"] > 0)["id"]) == [1, 2]
    assert list(rows.select([2, 0])["id"]) == [2, 0]


def test_tf_data_picks_rows():
    rows = need("tensorflow").data.Dataset.range(3)
    assert list(rows.filter(lambda row: row > 0).as_numpy_iterator()) == [1, 2]
