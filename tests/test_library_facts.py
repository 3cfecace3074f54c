"""The argument orders and defaults on which the checks rely, and what all tests of facts share.

A test of a library that is not installed is skipped. The `facts` extra installs them.
"""

import inspect
import pkgutil
import socket

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore")

LOOPBACK = ("127.0.0.1", "::1", "localhost")


@pytest.fixture(autouse=True)
def contained(monkeypatch, tmp_path_factory):
    """Libraries get no network, one thread and a temporary folder for their caches."""
    connect = socket.socket.connect

    def connect_locally(self, address):
        if isinstance(address, tuple) and address[0] not in LOOPBACK:
            pytest.fail(f"a connection to {address[0]}")
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", connect_locally)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    for name in ("HF_HOME", "KERAS_HOME", "MPLCONFIGDIR"):
        monkeypatch.setenv(name, str(tmp_path_factory.getbasetemp() / name))


def need(name):
    """The module, or the object after a colon. The test is skipped without its library."""
    pytest.importorskip(name.partition(":")[0].partition(".")[0])
    return pkgutil.resolve_name(name)


def sample(rows=60, seed=0):
    """Four columns and a label. Every fourth row is positive, and the first column shows it."""
    y = (np.arange(rows) % 4 == 0).astype(int)
    X = np.random.default_rng(seed).normal(size=(rows, 4))
    X[:, 0] += 3 * y
    return X, y


def table(rows=60, seed=0):
    X, y = sample(rows, seed)
    return pd.DataFrame(X, columns=list("abcd")).assign(label=y)


def same(first, second):
    first, second = (
        np.asarray(each.toarray() if hasattr(each, "toarray") else each, dtype=float)
        for each in (first, second)
    )
    return first.shape == second.shape and np.allclose(first, second, equal_nan=True)


# The first positional parameters in order, and the defaults that matter.
SIGNATURES = {
    "catboost:CatBoostClassifier.grid_search": (
        "param_grid X y cv",
        {"cv": 3, "train_size": 0.8, "refit": True},
    ),
    "darts.utils.model_selection:train_test_split": (
        "data test_size axis",
        {"test_size": 0.25, "axis": 0},
    ),
    "dask.dataframe:DataFrame.random_split": ("frac random_state shuffle", {"shuffle": False}),
    "datasets:interleave_datasets": ("datasets", {"stopping_strategy": "first_exhausted"}),
    "fast_ml.model_development:train_valid_test_split": (
        "df target train_size valid_size test_size",
        {"train_size": 0.8, "valid_size": 0.1, "test_size": 0.1},
    ),
    "flaml:AutoML.fit": ("X_train y_train dataframe label", {"X_val": None, "y_val": None}),
    "gensim.models:Word2Vec": ("sentences", {}),
    "h2o:H2OFrame.split_frame": ("ratios destination_frames seed", {}),
    "keras.callbacks:EarlyStopping": ("monitor", {"monitor": "val_loss"}),
    "keras.callbacks:ModelCheckpoint": (
        "filepath monitor",
        {"monitor": "val_loss", "save_best_only": False},
    ),
    "keras.layers:Discretization.adapt": ("data", {}),
    "keras.layers:Normalization.adapt": ("data", {}),
    "keras.layers:TextVectorization.adapt": ("data", {}),
    "keras.utils:image_dataset_from_directory": (
        "directory",
        {"shuffle": True, "seed": None, "validation_split": None, "subset": None},
    ),
    "lazypredict.Supervised:LazyClassifier.fit": ("X_train X_test y_train y_test", {}),
    "lazypredict.Supervised:LazyRegressor.fit": ("X_train X_test y_train y_test", {}),
    "lightning:Trainer.fit": ("model train_dataloaders val_dataloaders datamodule", {}),
    "lightning:Trainer.test": ("model dataloaders", {"datamodule": None}),
    "lightning:Trainer.validate": ("model dataloaders", {"datamodule": None}),
    "miceforest:ImputationKernel": ("data", {}),
    "mlxtend.evaluate:bootstrap_point632_score": ("estimator X y", {}),
    "mlxtend.evaluate:paired_ttest_5x2cv": ("estimator1 estimator2 X y", {}),
    "mne.decoding:cross_val_multiscore": ("estimator X y groups scoring cv", {}),
    "mrmr:mrmr_classif": ("X y K", {}),
    "neuroCombat:neuroCombat": ("dat covars batch_col categorical_cols", {}),
    "neuroHarmonize:harmonizationLearn": ("data covars", {}),
    "nilearn.connectome:ConnectivityMeasure": ("cov_estimator kind", {"kind": "covariance"}),
    "optuna_integration:OptunaSearchCV": ("estimator param_distributions", {"cv": None}),
    "optuna_integration:OptunaSearchCV.fit": ("X y groups", {}),
    "prophet:Prophet.fit": ("df", {}),
    "pyspark.ml.feature:TargetEncoder": ("", {"labelCol": "label"}),
    "scipy.stats:iqr": ("x axis", {"axis": None}),
    "scipy.stats:mode": ("a axis", {"axis": 0}),
    "sdv.single_table:GaussianCopulaSynthesizer.fit": ("data", {}),
    "sdv.single_table:GaussianCopulaSynthesizer.sample": ("num_rows", {}),
    "sklearn.preprocessing:FunctionTransformer": ("func", {}),
    "skmultilearn.model_selection:IterativeStratification": ("n_splits", {"n_splits": 3}),
    "skorch:NeuralNet": ("module", {"warm_start": False}),
    "sktime.split:temporal_train_test_split": ("y X test_size train_size", {"X": None}),
    "smogn:smoter": ("data y", {"under_samp": True}),
    "splitfolders:ratio": ("input output seed ratio", {"output": "output"}),
    "statsmodels.api:Poisson": ("endog exog", {}),
    "tensorflow:data.Dataset.shuffle": ("buffer_size seed reshuffle_each_iteration", {}),
    "tensorflow:reduce_mean": ("input_tensor axis", {"axis": None}),
    "torch.utils.data:WeightedRandomSampler": ("weights num_samples", {"replacement": True}),
    "transformers:Trainer": (
        "model args data_collator train_dataset eval_dataset",
        {"model_init": None},
    ),
    "transformers:Trainer.evaluate": ("eval_dataset", {"eval_dataset": None}),
    "transformers:Trainer.predict": ("test_dataset", {}),
    "transformers:Trainer.train": ("resume_from_checkpoint", {}),
    "tsfresh:select_features": ("X y", {}),
    "umap:UMAP.fit": ("X y", {"y": None}),
    "xgboost:cv": ("params dtrain num_boost_round", {"stratified": False}),
    "yellowbrick.model_selection:CVScores": ("estimator ax cv scoring", {}),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_order_and_defaults(name):
    order, defaults = SIGNATURES[name]
    real = inspect.signature(need(name)).parameters
    positional = [
        each.name
        for each in real.values()
        if each.kind <= each.POSITIONAL_OR_KEYWORD and each.name != "self"
    ]
    assert positional[: len(order.split())] == order.split()
    assert {key: real[key].default for key in defaults} == defaults
