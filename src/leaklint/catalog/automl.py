"""Tuners, AutoML tools, and other trainers that divide the rows themselves."""

from leaklint.catalog.entry import entries

TABLES = {
    "pycaret": entries("cross_validate", "setup", "own_folds", signature="X=data y=target"),
    "autogluon": entries(
        "search", "TabularPredictor MultiModalPredictor", "holds_out", signature="label"
    ),
    "flaml": entries("search", "AutoML", "holds_out"),
    "tpot": entries("search", "TPOTClassifier TPOTRegressor", "holds_out"),
    "autosklearn": entries("search", "AutoSklearnClassifier AutoSklearnRegressor", "holds_out"),
    "skorch": entries(
        "search",
        "NeuralNet NeuralNetClassifier NeuralNetBinaryClassifier NeuralNetRegressor",
        "holds_out",
    ),
    "optuna optuna_integration": entries(
        "search", "OptunaSearchCV", signature="estimator grid=param_distributions"
    ),
    "keras_tuner kerastuner": entries(
        "model", "RandomSearch Hyperband BayesianOptimization GridSearch", "tunes"
    ),
    "lazypredict": entries("model", "LazyClassifier LazyRegressor", "compares"),
    "yellowbrick": [
        *entries("search", "CVScores", signature="estimator ax cv scoring"),
        *entries("search", "LearningCurve ValidationCurve", signature="estimator"),
    ],
    "fast_ml": entries("split_table", "train_valid_test_split", signature="X=df y=target"),
    "fastai": [
        *entries(
            "split_inside",
            "ImageDataLoaders.from_df TextDataLoaders.from_df",
            signature="X=df * given=valid_col",
        ),
        *entries("splitter", "RandomSplitter", "random"),
    ],
}
