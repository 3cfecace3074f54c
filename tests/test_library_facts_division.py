"""How libraries divide rows: what they return, and what they hold out unasked."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import RandomOverSampler
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    PredefinedSplit,
    cross_val_score,
    permutation_test_score,
    train_test_split,
)
from support import write
from test_library_facts import contained, need, pytestmark, same, sample, table  # noqa: F401


@pytest.fixture
def spy():
    """A classifier that notes the rows and labels of each fit, also of its clones."""

    class Spy(DummyClassifier):
        fits = []  # noqa: RUF012

        def fit(self, X, y):
            self.fits.append((np.asarray(X), np.asarray(y)))
            return super().fit(X, y)

    return Spy()


def sizes(spy):
    return [len(X) for X, _ in spy.fits]


def test_sktime_returns_the_label_first_and_keeps_the_order():
    split, rows = need("sktime.split:temporal_train_test_split"), table()
    y_train, y_test, X_train, X_test = split(rows["label"], rows[["a", "b"]], test_size=10)
    assert same(y_train, rows["label"][:50]) and same(y_test, rows["label"][50:])
    assert same(X_train, rows[["a", "b"]][:50]) and same(X_test, rows[["a", "b"]][50:])
    assert [len(part) for part in split(rows, test_size=10)] == [50, 10]


def test_darts_cuts_a_series_in_order():
    series = need("darts:TimeSeries").from_values(np.arange(20.0))
    split = need("darts.utils.model_selection:train_test_split")
    for early, late in (series.split_before(14), series.split_after(14), split(series)):
        assert len(early) > len(late) > 0
        assert same(np.vstack([early.values(), late.values()]), series.values())


def test_fast_ml_returns_features_and_label_for_each_part_in_turn():
    parts = need("fast_ml.model_development:train_valid_test_split")(table(100), "label")
    assert [part.shape for part in parts] == [(80, 4), (80,), (10, 4), (10,), (10, 4), (10,)]
    assert len({row for part in parts for row in part.index}) == 100


def test_splitfolders_deals_the_files_of_each_class_at_random():
    names = [f"{number:02}.jpg" for number in range(20)]
    for name in names:
        write(f"all/cat/{name}", ""), write(f"all/dog/{name}", "")
    need("splitfolders:ratio")("all", "parts", 1, (0.6, 0.2, 0.2))
    train, val, test = (
        sorted(path.name for path in Path("parts", side, "cat").iterdir())
        for side in ("train", "val", "test")
    )
    assert [len(train), len(val), len(test)] == [12, 4, 4]
    assert sorted(train + val + test) == names != train + val + test


def test_dask_returns_one_frame_per_fraction():
    frame = need("dask.dataframe:from_pandas")(table(), npartitions=2)
    parts = [part.compute() for part in frame.random_split([0.6, 0.2, 0.2], 0)]
    rows = list(pd.concat(parts).index)
    assert len(parts) == 3 and sorted(rows) == list(range(60)) != rows


def test_polars_slices_and_complements():
    pl = need("polars")
    frame = pl.DataFrame({"id": range(6)})
    assert frame.slice(1, 2)["id"].to_list() == [1, 2]
    assert frame.slice(4)["id"].to_list() == [4, 5]
    assert sorted(frame.join(frame.head(4), on="id", how="anti")["id"]) == [4, 5]
    assert frame.remove(pl.col("id") < 4)["id"].to_list() == [4, 5]


def test_tf_data_takes_and_skips_by_position():
    rows = need("tensorflow").data.Dataset.range(5)
    assert list(rows.take(2).as_numpy_iterator()) == [0, 1]
    assert list(rows.skip(2).as_numpy_iterator()) == [2, 3, 4]


@pytest.mark.parametrize(
    ("options", "overlaps"), [({}, True), ({"reshuffle_each_iteration": False}, False)]
)
def test_tf_data_reshuffles_between_take_and_skip(options, overlaps):
    rows = need("tensorflow").data.Dataset.range(100).shuffle(100, seed=0, **options)
    taken, skipped = (set(part.as_numpy_iterator()) for part in (rows.take(50), rows.skip(50)))
    assert bool(taken & skipped) == overlaps


@pytest.mark.parametrize(("second_seed", "overlaps"), [(1, False), (2, True)])
def test_keras_folder_subsets_are_one_split_only_with_one_seed(second_seed, overlaps):
    need("tensorflow")
    load = need("keras.utils:image_dataset_from_directory")
    for number in range(40):
        write(f"images/{number % 2}/{number}.png", "")
    train = load("images", validation_split=0.5, subset="training", seed=1)
    valid = load("images", validation_split=0.5, subset="validation", seed=second_seed)
    assert bool(set(train.file_paths) & set(valid.file_paths)) == overlaps


def test_keras_generator_subsets_are_the_sides_of_one_cut():
    generator = need("tensorflow").keras.preprocessing.image.ImageDataGenerator
    feed, images = generator(validation_split=0.25), np.arange(8.0).reshape(8, 1, 1, 1)
    files = pd.DataFrame({"filename": list("abcdefgh")})
    options = {"class_mode": None, "validate_filenames": False}
    for subset, rows in ((None, slice(8)), ("validation", slice(2)), ("training", slice(2, 8))):
        assert same(feed.flow(images, subset=subset).x, images[rows])
        flow = feed.flow_from_dataframe(files, subset=subset, **options)
        assert flow.filenames == list(files["filename"][rows])


def test_iterative_stratification_spreads_each_label():
    splitter = need("skmultilearn.model_selection:IterativeStratification")()
    X, y = sample()
    labels = np.column_stack([y, 1 - y])
    assert [y[test].sum() for _, test in splitter.split(X, labels)] == [5, 5, 5]


@pytest.mark.parametrize(("given", "scored"), [(False, [12] * 5), (True, [20])])
def test_flaml_makes_folds_unless_it_is_given_validation_rows(given, scored):
    need("lightgbm")
    seen, (X_val, y_val) = [], sample(20, seed=1)

    def metric(X, *_, **__):
        seen.append(len(X))
        return 0.0, {}

    options = {"estimator_list": ["rf"], "max_iter": 2, "n_jobs": 1, "verbose": 0}
    options |= {"X_val": X_val, "y_val": y_val} if given else {}
    need("flaml:AutoML")().fit(*sample(), metric=metric, auto_augment=False, **options)
    assert seen == scored * 2


def test_optuna_search_makes_folds_that_follow_groups(spy):
    space = {"random_state": need("optuna.distributions:IntDistribution")(0, 9)}
    search = need("optuna_integration:OptunaSearchCV")(spy, space, cv=GroupKFold(2), n_trials=1)
    search.fit(*sample(), np.arange(60) < 20)
    assert sorted(sizes(spy)) == [20, 40, 60]


@pytest.mark.parametrize(("options", "fitted"), [({}, 48), ({"train_split": None}, 60)])
def test_skorch_holds_out_a_fifth(options, fitted):
    torch, (X, y) = need("torch"), sample()
    module = torch.nn.Sequential(torch.nn.Linear(4, 2), torch.nn.Softmax(1))
    net = need("skorch:NeuralNetClassifier")(module, max_epochs=1, verbose=0, **options)
    net.fit(X.astype("float32"), y)
    assert sum(net.history[-1, "batches", :, "train_batch_size"]) == fitted


def test_keras_tuner_hands_its_arguments_to_fit():
    need("tensorboard")
    keras = need("tensorflow").keras
    tuner, seen = need("keras_tuner"), []

    class Model(tuner.HyperModel):
        def build(self, hp):
            return keras.Sequential([keras.Input((1,)), keras.layers.Dense(hp.Int("units", 1, 2))])

        def fit(self, hp, model, *arguments, **options):
            seen.append((arguments, options["validation_split"]))
            return 0.0

    tuner.RandomSearch(Model(), max_trials=1).search("X", "y", validation_split=0.2)
    assert seen == [(("X", "y"), 0.2)]


def test_catboost_grid_search_scores_held_out_rows_and_refits():
    model = need("catboost:CatBoostClassifier")(iterations=2, thread_count=1, verbose=False)
    result = model.grid_search({"depth": [1, 2]}, *sample(), verbose=False)
    assert "test-Logloss-mean" in result["cv_results"] and model.is_fitted()


def test_mne_ignores_groups_with_an_integer_cv(spy):
    need("mne.decoding:cross_val_multiscore")(spy, *sample(), np.arange(60) < 20, cv=2)
    assert sizes(spy) == [30, 30]


def test_mlxtend_bootstrap_leaves_rows_out(spy):
    need("mlxtend.evaluate:bootstrap_point632_score")(spy, *sample(), n_splits=3, random_seed=0)
    assert [len(np.unique(X, axis=0)) < 60 for X, _ in spy.fits] == [True] * 3


def test_mlxtend_paired_test_halves_the_rows(spy):
    other = RandomForestClassifier(2, random_state=0)
    need("mlxtend.evaluate:paired_ttest_5x2cv")(spy, other, *sample(), random_seed=0)
    assert sizes(spy) == [30] * 10


@pytest.mark.parametrize(("options", "fitted"), [({}, 48), ({"cv": 0}, 60)])
def test_mlxtend_selector_makes_folds_unless_cv_is_zero(spy, options, fitted):
    need("mlxtend.feature_selection:SequentialFeatureSelector")(spy, **options).fit(*sample())
    assert set(sizes(spy)) == {fitted}


def test_yellowbrick_makes_folds_in_fit(spy):
    axes = need("matplotlib.figure:Figure")().subplots()
    need("yellowbrick.model_selection:CVScores")(spy, axes, 3).fit(*sample())
    assert sizes(spy) == [40] * 3


def test_copies_inflate_the_out_of_bag_score():
    X, y = sample(200)
    noise = X[:, 1:]
    forest = RandomForestClassifier(30, oob_score=True, random_state=0)
    honest = forest.fit(noise, y).oob_score_
    copied = forest.fit(*RandomOverSampler(random_state=0).fit_resample(noise, y)).oob_score_
    assert honest < 0.75 < 0.8 < copied


def test_predefined_split_never_validates_on_rows_marked_minus_one():
    assert [list(test) for _, test in PredefinedSplit([-1, 0, -1, 1]).split()] == [[1], [3]]


def test_groups_confine_permutations_with_any_splitter(spy):
    X, y = sample()
    permutation_test_score(spy, X, y, groups=y, cv=KFold(2), n_permutations=3)
    assert len(spy.fits) == 8 and len({tuple(labels) for _, labels in spy.fits}) == 2


def test_params_without_groups_pass_none():
    weights = {"sample_weight": np.ones(60)}
    with pytest.raises(ValueError, match="groups"):
        cross_val_score(DummyClassifier(), *sample(), cv=GroupKFold(2), params=weights)


@pytest.mark.parametrize(("options", "even"), [({}, False), ({"stratified": True}, True)])
def test_xgboost_folds_are_not_stratified_by_default(options, even):
    xgb, positives = need("xgboost"), set()

    def note(train, test, settings):
        positives.add(test.get_label().sum())
        return train, test, settings

    xgb.cv({"nthread": 1}, xgb.DMatrix(*sample()), 1, nfold=5, fpreproc=note, **options)
    assert (positives == {3}) == even


def test_one_random_state_object_gives_two_different_splits():
    def held_out(seed):
        return list(train_test_split(np.arange(60), random_state=seed)[1])

    state = np.random.RandomState(0)
    assert held_out(state) != held_out(state)
    assert held_out(0) == held_out(0)


def test_torch_repeats_a_split_only_with_a_seeded_generator():
    torch = need("torch")

    def held_out(**options):
        return torch.utils.data.random_split(range(60), [40, 20], **options)[1].indices

    torch.manual_seed(0)
    assert held_out() != held_out()
    first, second = (held_out(generator=torch.Generator().manual_seed(0)) for _ in range(2))
    assert first == second


def test_the_dataset_of_a_torch_subset_is_the_whole():
    rows = list(range(10))
    train, _ = need("torch.utils.data:random_split")(rows, [8, 2])
    assert train.dataset is rows
