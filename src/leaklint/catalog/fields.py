"""Libraries of one field: time series, text, brain signals, outliers and credit scoring."""

from leaklint.catalog.entry import entries

TABLES = {
    "sktime": entries(
        "split", "temporal_train_test_split", "ordered", "labels_first", signature="y X"
    ),
    "darts": [
        *entries("split", "train_test_split", "ordered"),
        *entries("table", "from_dataframe from_series from_values"),
        *entries("transformer", "Scaler", "learns", "scales"),
    ],
    "prophet fbprophet": entries("model", "Prophet"),
    "tsfresh": entries("rescale", "select_features", "supervised", signature="X y"),
    "gensim": entries(
        "transformer",
        "Word2Vec FastText Doc2Vec",
        "learns",
        "eager",
        signature="X=sentences * X=documents",
    ),
    "mne": [
        *entries("transformer", "CSP SPoC", "learns", "supervised"),
        *entries(
            "cross_validate", "cross_val_multiscore", signature="estimator X y groups scoring cv"
        ),
    ],
    "nilearn": entries("transformer", "ConnectivityMeasure"),
    "neuroCombat": entries("rescale", "neuroCombat", "mixes", signature="X=dat y=covars"),
    "neuroHarmonize": entries(
        "rescale", "harmonizationLearn", "mixes", signature="X=data y=covars"
    ),
    "neurocombat_sklearn": entries("transformer", "CombatModel", "learns", "mixes"),
    "pyod": entries("transformer", "*", "detector"),
    "optbinning": entries("transformer", "BinningProcess OptimalBinning", "learns", "supervised"),
    "mrmr": entries(
        "statistic", "mrmr_classif mrmr_regression", "relevance", "supervised", signature="X y"
    ),
    "tableone": entries("statistic", "TableOne", "relevance", signature="X=data * y=groupby"),
    "shap": entries(
        "explainer", "Explainer TreeExplainer LinearExplainer DeepExplainer GradientExplainer"
    ),
    "skrub": entries("transformer", "TableVectorizer StringEncoder GapEncoder", "learns"),
    "miceforest": entries(
        "transformer", "ImputationKernel", "learns", "fills", "mixes", "eager", signature="X=data"
    ),
}
