"""Which rows a model is fitted on or chosen by, and when it keeps its weights."""

import copy

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from test_library_facts import contained, need, pytestmark, same, sample, table  # noqa: F401


def weights(model):
    return np.concatenate([each.detach().numpy().ravel() for each in model.parameters()])


@pytest.fixture
def torch():
    torch = need("torch")
    torch.manual_seed(0)
    return torch


@pytest.fixture
def rows(torch):
    X, y = sample()
    return torch.utils.data.TensorDataset(torch.tensor(X).float(), torch.tensor(y))


@pytest.fixture
def network(torch):
    return torch.nn.Sequential(torch.nn.Linear(4, 3), torch.nn.Linear(3, 2))


@pytest.fixture
def train(torch, rows, network):
    def step():
        torch.nn.functional.cross_entropy(network(rows.tensors[0]), rows.tensors[1]).backward()
        torch.optim.SGD(network.parameters(), 0.1).step()

    return step


def test_xgboost_continues_from_a_given_model():
    xgb, (X, y) = need("xgboost"), sample()
    first = xgb.train({"nthread": 1}, xgb.DMatrix(X, y), 2)
    assert (
        xgb.train({"nthread": 1}, xgb.DMatrix(X, y), 2, xgb_model=first).num_boosted_rounds() == 4
    )
    model = xgb.XGBClassifier(n_estimators=2, n_jobs=1).fit(X, y)
    assert model.fit(X, y).get_booster().num_boosted_rounds() == 2
    assert model.fit(X, y, xgb_model=model).get_booster().num_boosted_rounds() == 4


def test_lightgbm_continues_from_a_given_model():
    lgb, settings = need("lightgbm"), {"num_threads": 1, "verbose": -1}
    first = lgb.train(settings, lgb.Dataset(*sample()), 2)
    assert lgb.train(settings, lgb.Dataset(*sample()), 2, init_model=first).num_trees() == 4


def test_lightgbm_stops_early_on_eval_x():
    lgb, (X, y) = need("lightgbm"), sample()
    model = lgb.LGBMClassifier(n_estimators=20, n_jobs=1, verbose=-1)
    model.fit(X, y, eval_X=X, eval_y=1 - y, callbacks=[lgb.early_stopping(2)])
    assert model.best_iteration_ == 1


def test_histogram_boosting_stops_early_on_x_val():
    X, y = sample()
    model = HistGradientBoostingClassifier(max_iter=20, early_stopping=True, n_iter_no_change=2)
    assert model.fit(X, y, X_val=X, y_val=1 - y).n_iter_ == 2
    assert model.fit(X, y, X_val=X, y_val=y).n_iter_ == 20


def test_histogram_boosting_on_few_rows_ignores_x_val_by_default():
    X, y = sample()
    model = HistGradientBoostingClassifier(max_iter=20, n_iter_no_change=2)
    assert model.fit(X, y, X_val=X, y_val=1 - y).n_iter_ == 20


@pytest.mark.parametrize(("options", "trees"), [({}, 1), ({"use_best_model": False}, 10)])
def test_catboost_keeps_the_best_iteration_by_default(options, trees):
    X, y = sample()
    model = need("catboost:CatBoostClassifier")(10, thread_count=1, verbose=False, **options)
    assert model.fit(X, y, eval_set=(X, 1 - y)).tree_count_ == trees


def test_a_frozen_estimator_keeps_its_fit():
    X, y = sample()
    fitted = LogisticRegression().fit(X, y)
    before = fitted.predict_proba(X)
    assert same(clone(FrozenEstimator(fitted)).fit(X, 1 - y).predict_proba(X), before)


@pytest.mark.parametrize("warm", [True, False])
def test_warm_start_from_set_params_keeps_the_trees(warm):
    forest = RandomForestClassifier(2).set_params(warm_start=warm).fit(*sample())
    first = forest.estimators_[0]
    forest.set_params(n_estimators=3).fit(*sample(seed=1))
    assert (forest.estimators_[0] is first) == warm


def test_prophet_takes_its_label_from_the_table():
    days = pd.DataFrame({"ds": pd.date_range("2020-01-01", periods=20), "y": np.arange(20.0)})
    prophet = need("prophet:Prophet")
    assert same(prophet().preprocess(days).y * 19, days["y"])
    with pytest.raises(ValueError, match='"y"'):
        prophet().fit(days[["ds"]])


def test_statsmodels_takes_the_label_first():
    X, y = sample()
    result = need("statsmodels.api:Poisson")(y, np.c_[X, np.ones(60)]).fit(disp=False)
    assert same(result.model.endog, y) and result.pvalues[:4].argmin() == 0


def test_a_statsmodels_formula_is_fitted_on_its_data():
    rows = table()
    result = need("statsmodels.formula.api:ols")("label ~ a", rows).fit()
    assert same(result.params, np.polyfit(rows["a"], rows["label"], 1)[::-1])


def test_lazypredict_scores_its_second_and_fourth_arguments():
    contest = need("lazypredict.Supervised:LazyClassifier")(classifiers=[LogisticRegression])
    (X, y), (X_test, y_test) = sample(), sample(20, seed=1)
    right, wrong = (contest.fit(X, X_test, y, labels)[0] for labels in (y_test, 1 - y_test))
    assert wrong["Accuracy"].item() < 0.5 < right["Accuracy"].item()


def test_the_weights_outlive_a_lightning_trainer(torch, rows, network):
    lightning, starts = need("lightning"), []

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.network = network

        def training_step(self, batch, number):
            starts.append(weights(self))
            return torch.nn.functional.cross_entropy(self.network(batch[0]), batch[1])

        def configure_optimizers(self):
            return torch.optim.SGD(self.parameters(), 0.1)

    model, ends = Model(), []
    for _ in range(2):
        trainer = lightning.Trainer(accelerator="cpu", max_epochs=1, barebones=True)
        trainer.fit(model, torch.utils.data.DataLoader(rows, len(rows)))
        ends.append(weights(model))
    assert same(starts[1], ends[0]) and not same(starts[0], ends[0])


@pytest.mark.parametrize("is_built_anew", [False, True])
def test_a_transformers_trainer_keeps_weights_unless_it_builds_the_model(torch, is_built_anew):
    need("accelerate")
    transformers = need("transformers")

    class Model(torch.nn.Linear):
        def forward(self, inputs, labels):
            return {"loss": torch.nn.functional.cross_entropy(super().forward(inputs), labels)}

    examples = [{"inputs": x.tolist(), "labels": int(y)} for x, y in zip(*sample(8), strict=True)]
    settings = transformers.TrainingArguments(
        "out", max_steps=1, learning_rate=0.1, use_cpu=True, report_to=[], save_strategy="no"
    )
    source = {"model_init": lambda: Model(4, 2)} if is_built_anew else {"model": Model(4, 2)}
    ends = []
    for _ in range(2):
        trainer = transformers.Trainer(args=settings, train_dataset=examples, **source)
        trainer.train()
        ends.append(weights(trainer.model))
    assert same(*ends) == is_built_anew


@pytest.mark.parametrize(
    ("is_instance", "warm", "resets"),
    [(False, False, True), (False, True, False), (True, False, False)],
)
def test_skorch_resets_only_a_module_that_it_builds(torch, is_instance, warm, resets):
    class Module(torch.nn.Linear):
        def __init__(self):
            super().__init__(4, 2)

    net = need("skorch:NeuralNetClassifier")(
        Module() if is_instance else Module,
        criterion=torch.nn.CrossEntropyLoss,
        max_epochs=1,
        warm_start=warm,
        verbose=0,
    )
    X, y = sample()
    trained = weights(net.fit(X.astype("float32"), y).module_)
    assert same(weights(net.fit(X.astype("float32"), y, epochs=0).module_), trained) != resets


@pytest.mark.parametrize("how", ["reset_parameters", "init"])
def test_torch_forgets_its_training(torch, network, train, how):
    def reset():
        torch.manual_seed(1)
        for layer in network.children():
            if how == "reset_parameters":
                layer.reset_parameters()
            else:
                torch.nn.init.xavier_uniform_(layer.weight)
                torch.nn.init.zeros_(layer.bias)
        return weights(network)

    start = reset()
    train()
    assert not same(weights(network), start)
    assert same(reset(), start)


@pytest.mark.parametrize(
    ("keep", "resets"), [(dict, False), (copy.copy, False), (copy.deepcopy, True)]
)
def test_a_state_dict_resets_only_as_a_deep_copy(network, train, keep, resets):
    start, state = weights(network), keep(network.state_dict())
    train()
    network.load_state_dict(state)
    assert same(weights(network), start) == resets


def test_a_checkpoint_written_after_training_is_no_reset(torch, network, train):
    start = weights(network)
    train()
    trained = weights(network)
    torch.save(network.state_dict(), "fold.pt")
    network.load_state_dict(torch.load("fold.pt"))
    assert same(weights(network), trained) and not same(trained, start)


@pytest.mark.parametrize("is_cleared", [True, False])
def test_cleared_gradients_train_nothing(torch, rows, network, is_cleared):
    start, optimiser = weights(network), torch.optim.SGD(network.parameters(), 0.1)
    network(rows.tensors[0]).sum().backward()
    if is_cleared:
        optimiser.zero_grad()
    optimiser.step()
    assert same(weights(network), start) == is_cleared


@pytest.fixture
def keras():
    need("tensorflow")
    return need("keras")


def worsen_on_validation(keras, callback):
    """Train for up to three epochs, each better on the training rows and worse on the others."""
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1, kernel_initializer="zeros")])
    model.compile("sgd", "mse", run_eagerly=True)
    ones = np.ones((4, 1))
    run = model.fit(
        ones, ones, epochs=3, validation_data=(ones, -ones), callbacks=[callback], verbose=0
    )
    return model, len(run.epoch)


@pytest.mark.parametrize(("options", "epochs"), [({}, 2), ({"monitor": "loss"}, 3)])
def test_keras_stops_on_the_rows_that_it_monitors(keras, options, epochs):
    assert worsen_on_validation(keras, keras.callbacks.EarlyStopping(**options))[1] == epochs


@pytest.mark.parametrize("best_only", [True, False])
def test_a_keras_checkpoint_chooses_only_with_save_best_only(keras, best_only):
    checkpoint = keras.callbacks.ModelCheckpoint("saved.keras", save_best_only=best_only)
    last, _ = worsen_on_validation(keras, checkpoint)
    saved = keras.models.load_model("saved.keras")
    assert same(saved.get_weights()[0], last.get_weights()[0]) != best_only


def test_keras_binary_accuracy_is_plain_accuracy(keras):
    _, y = sample()
    assert np.mean(keras.metrics.binary_accuracy(y.astype(float), np.zeros(len(y)))) == 0.75
