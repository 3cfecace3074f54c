"""XGBoost, LightGBM and CatBoost. Most of their scikit-learn classes need no rows."""

from leaklint.catalog.entry import entries

TABLES = {
    "xgboost": [
        *entries("dataset", "DMatrix QuantileDMatrix", signature="X=data y=label"),
        *entries("train", "train", signature="params X=dtrain num_boost_round eval_set=evals"),
        *entries(
            "cross_validate",
            "cv",
            "own_folds",
            signature="params X=dtrain num_boost_round nfold stratified cv=folds",
        ),
    ],
    "lightgbm": [
        *entries("model", "early_stopping"),
        *entries("dataset", "Dataset", signature="X=data y=label"),
        *entries(
            "train", "train", signature="params X=train_set num_boost_round eval_set=valid_sets"
        ),
        *entries(
            "cross_validate",
            "cv",
            "own_folds",
            signature="params X=train_set num_boost_round cv=folds",
        ),
    ],
    "catboost": [
        *entries(
            "model", "CatBoost CatBoostClassifier CatBoostRegressor CatBoostRanker", "keeps_best"
        ),
        *entries("dataset", "Pool", signature="X=data y=label"),
        *entries("train", "train", signature="X=pool params * X=dtrain"),
        *entries(
            "cross_validate", "cv", "own_folds", signature="X=pool params * X=dtrain cv=folds"
        ),
    ],
}

EARLY_STOPPING_ARGUMENTS = (
    "early_stopping_rounds",
    "early_stopping_round",
    "early_stopping",
    "od_wait",
    "load_best_model_at_end",
)
EARLY_STOPPING_CALLBACKS = frozenset({"EarlyStopping", "early_stopping", "EarlyStoppingCallback"})
STARTING_MODELS = ("init_model", "xgb_model")
"""Arguments that name a model from which training goes on."""
