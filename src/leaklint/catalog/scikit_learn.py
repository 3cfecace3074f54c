"""scikit-learn and the packages that copy its interface."""

from leaklint.catalog.entry import Entry, Role, Trait, entries, words

_CROSS_VALIDATE = "estimator X y groups scoring cv"


def _known(role: Role, names: str, *traits: Trait, signature: str = "") -> list[Entry]:
    return entries(role, names, *traits, signature=signature, well_known=True)


_SPLITTERS = [
    *_known("split", "train_test_split"),
    *_known("splitter", "KFold", signature="n_splits shuffle"),
    *_known("splitter", "RepeatedKFold", "random", signature="n_splits"),
    *_known("splitter", "TimeSeriesSplit", "ordered"),
    *_known("splitter", "PredefinedSplit", "ordered", "given"),
    *_known("splitter", "ShuffleSplit", "random", "single", signature="n_splits"),
    *_known("splitter", "LeaveOneOut LeavePOut", "leave_out"),
    *_known("splitter", "StratifiedKFold", "stratified", signature="n_splits shuffle"),
    *_known("splitter", "RepeatedStratifiedKFold", "random", "stratified", signature="n_splits"),
    *_known(
        "splitter", "StratifiedShuffleSplit", "random", "stratified", "single", signature="n_splits"
    ),
    *_known("splitter", "GroupKFold", "groups"),
    *_known("splitter", "GroupShuffleSplit", "random", "groups", "single", signature="n_splits"),
    *_known("splitter", "StratifiedGroupKFold", "groups", "stratified"),
    *_known("splitter", "LeaveOneGroupOut LeavePGroupsOut", "groups", "leave_out"),
]

_FOLDS = [
    *_known("cross_validate", "cross_val_score cross_validate", signature=_CROSS_VALIDATE),
    *_known("cross_validate", "cross_val_predict", "predicts", signature="estimator X y groups cv"),
    *_known("cross_validate", "learning_curve validation_curve", signature="estimator X y"),
    *_known("cross_validate", "permutation_test_score", "confines", signature="estimator X y"),
    *entries(
        "cross_validate",
        "LearningCurveDisplay.from_estimator ValidationCurveDisplay.from_estimator",
        signature="estimator X y",
    ),
    *_known(
        "search", "GridSearchCV HalvingGridSearchCV", signature="estimator grid=param_grid scoring"
    ),
    *_known(
        "search",
        "RandomizedSearchCV HalvingRandomSearchCV",
        signature="estimator grid=param_distributions",
    ),
    *_known(
        "search",
        "CalibratedClassifierCV TunedThresholdClassifierCV",
        "own_folds",
        signature="estimator * estimator=base_estimator",
    ),
    *_known(
        "search",
        "LogisticRegressionCV RidgeCV RidgeClassifierCV LassoCV LassoLarsCV LarsCV ElasticNetCV "
        "MultiTaskLassoCV MultiTaskElasticNetCV OrthogonalMatchingPursuitCV GraphicalLassoCV "
        "StackingClassifier StackingRegressor",
        "own_folds",
    ),
    *_known("search", "RFECV", "learns", "supervised", signature="estimator"),
    *entries(
        "search",
        "SequentialFeatureSelector",
        "learns",
        "supervised",
        "own_folds",
        signature="estimator",
    ),
]

_PIPELINES = [
    *entries("pipeline", "Pipeline", signature="steps"),
    *entries("pipeline", "make_pipeline", "variadic"),
    *_known("pipeline", "ColumnTransformer", "parallel", signature="steps=transformers"),
    *_known("pipeline", "FeatureUnion", "parallel", signature="steps=transformer_list"),
    *_known("pipeline", "make_column_transformer make_union", "parallel", "variadic"),
]

_TRANSFORMERS = [
    # These learn nothing, or only which categories exist.
    *_known(
        "transformer",
        "Normalizer Binarizer PolynomialFeatures HashingVectorizer "
        "FeatureHasher AdditiveChi2Sampler SkewedChi2Sampler RBFSampler PolynomialCountSketch "
        "GaussianRandomProjection SparseRandomProjection PatchExtractor SparseCoder "
        "LabelBinarizer MultiLabelBinarizer OneHotEncoder OrdinalEncoder DictVectorizer "
        "MissingIndicator",
    ),
    *_known("transformer", "LabelEncoder", "keeps_shape"),
    *_known("transformer", "FunctionTransformer", "wraps", signature="func"),
    *_known(
        "transformer", "StandardScaler MinMaxScaler MaxAbsScaler RobustScaler", "learns", "scales"
    ),
    *_known(
        "transformer",
        "PowerTransformer "
        "QuantileTransformer SplineTransformer KBinsDiscretizer KernelCenterer CountVectorizer "
        "TfidfVectorizer TfidfTransformer VarianceThreshold PCA RandomizedPCA IncrementalPCA "
        "KernelPCA SparsePCA MiniBatchSparsePCA TruncatedSVD NMF MiniBatchNMF FastICA "
        "FactorAnalysis LatentDirichletAllocation DictionaryLearning MiniBatchDictionaryLearning "
        "Isomap LocallyLinearEmbedding TSNE MDS SpectralEmbedding Nystroem KMeans MiniBatchKMeans "
        "BisectingKMeans Birch FeatureAgglomeration BernoulliRBM RandomTreesEmbedding "
        "KNeighborsTransformer RadiusNeighborsTransformer ClassicalMDS GaussianMixture "
        "BayesianGaussianMixture AgglomerativeClustering MeanShift "
        "SpectralClustering AffinityPropagation",
        "learns",
    ),
    *_known("transformer", "HDBSCAN OPTICS", "learns", "detector"),
    *_known("transformer", "SelectKBest", "learns", "supervised", signature="score_func k"),
    *_known("transformer", "SimpleImputer Imputer", "learns", "fills"),
    *_known("transformer", "KNNImputer IterativeImputer", "learns", "fills", "mixes"),
    *_known(
        "transformer",
        "SelectPercentile SelectFpr SelectFdr SelectFwe GenericUnivariateSelect RFE "
        "TargetEncoder LinearDiscriminantAnalysis NeighborhoodComponentsAnalysis PLSRegression "
        "PLSCanonical PLSSVD CCA",
        "learns",
        "supervised",
    ),
    *entries("transformer", "LDA", "learns", "supervised"),
    *_known(
        "transformer", "SelectFromModel", "learns", "supervised", "relevance", signature="estimator"
    ),
    *_known(
        "transformer",
        "IsolationForest LocalOutlierFactor EllipticEnvelope OneClassSVM SGDOneClassSVM DBSCAN",
        "detector",
    ),
    *entries(
        "rescale",
        "scale minmax_scale maxabs_scale robust_scale quantile_transform power_transform",
        signature="X",
    ),
    *entries("rescale", "normalize", "one_row", signature="X norm axis"),
    *entries(
        "statistic",
        "chi2 f_classif f_regression r_regression mutual_info_classif mutual_info_regression",
        "relevance",
        "supervised",
        signature="X y",
    ),
    *entries(
        "statistic",
        "mutual_info_score normalized_mutual_info_score adjusted_mutual_info_score",
        "relevance",
        signature="X=labels_true y=labels_pred",
    ),
]

_METRICS = [
    *_known("metric", "accuracy_score zero_one_loss", "accuracy"),
    *_known("metric", "roc_auc_score average_precision_score", "ranking"),
    *_known("metric", "roc_curve precision_recall_curve det_curve", "ranking", "curve"),
    *_known(
        "metric",
        "confusion_matrix confusion_matrix_at_thresholds "
        "multilabel_confusion_matrix calibration_curve",
        "table",
    ),
    *_known(
        "metric",
        "balanced_accuracy_score brier_score_loss class_likelihood_ratios "
        "classification_report cohen_kappa_score d2_brier_score "
        "d2_log_loss_score f1_score fbeta_score hamming_loss hinge_loss jaccard_score "
        "jaccard_similarity_score log_loss matthews_corrcoef "
        "precision_recall_fscore_support precision_score recall_score top_k_accuracy_score "
        "dcg_score ndcg_score coverage_error label_ranking_loss "
        "label_ranking_average_precision_score metric_at_thresholds from_predictions",
    ),
    *_known(
        "metric",
        "mean_absolute_error mean_squared_error mean_squared_log_error median_absolute_error "
        "mean_absolute_percentage_error root_mean_squared_error root_mean_squared_log_error "
        "r2_score explained_variance_score max_error mean_gamma_deviance mean_poisson_deviance "
        "mean_tweedie_deviance mean_pinball_loss d2_absolute_error_score d2_pinball_score "
        "d2_tweedie_score",
    ),
    *entries(
        "metric",
        "from_estimator plot_confusion_matrix plot_roc_curve plot_precision_recall_curve",
        "predicts",
        signature="estimator X y",
    ),
]

TABLES = {
    "sklearn cuml dask_ml": [
        *_SPLITTERS,
        *_FOLDS,
        *_PIPELINES,
        *_TRANSFORMERS,
        *_METRICS,
        *entries("resample", "resample", well_known=True),
        *entries("shuffle", "shuffle"),
        *entries("model", "FrozenEstimator", "frozen", signature="estimator"),
        *entries("clone", "clone"),
        *entries("delayed", "delayed"),
        *entries("generator", "check_random_state"),
        *entries("configure", "set_config"),
        *entries(
            "statistic", "permutation_importance", "relevance", "supervised", signature="_ X y"
        ),
        *entries("scalar", "compute_class_weight make_scorer"),
    ],
    "rebalancedcv": [
        *_known(
            "splitter",
            "RebalancedLeaveOneOut MulticlassRebalancedLeaveOneOut RebalancedLeavePOut "
            "RebalancedLeaveOneOutRegression",
            "rebalanced",
            "leave_out",
        ),
        *_known("splitter", "RebalancedKFold", "rebalanced"),
    ],
    "iterstrat": [
        *entries(
            "splitter", "MultilabelStratifiedKFold RepeatedMultilabelStratifiedKFold", "stratified"
        ),
        *entries(
            "splitter",
            "MultilabelStratifiedShuffleSplit",
            "random",
            "stratified",
            "single",
            signature="n_splits",
        ),
    ],
    "skmultilearn": [
        *entries("split", "iterative_train_test_split", "stratified", "by_side"),
        *entries("splitter", "IterativeStratification", "stratified", signature="n_splits"),
    ],
    "skopt": entries("search", "BayesSearchCV", signature="estimator grid=search_spaces"),
    "mlxtend": [
        *entries(
            "search",
            "SequentialFeatureSelector ExhaustiveFeatureSelector",
            "learns",
            "supervised",
            "own_folds",
        ),
        *entries("search", "StackingCVClassifier StackingCVRegressor", "own_folds"),
        *entries("rescale", "minmax_scaling", signature="X=array"),
        *entries("rescale", "standardize", signature="X=array * fixed=params"),
        *entries("cross_validate", "bootstrap_point632_score", signature="estimator X y"),
        *entries(
            "cross_validate",
            "paired_ttest_5x2cv paired_ttest_kfold_cv combined_ftest_5x2cv",
            signature="estimator=estimator1 estimator2 X y",
        ),
    ],
    "boruta": entries("transformer", "BorutaPy", "learns", "supervised"),
    "umap": entries("transformer", "UMAP", "learns", "optional"),
    "fancyimpute": [
        *entries(
            "transformer",
            "KNN IterativeImputer MICE SoftImpute IterativeSVD MatrixFactorization "
            "NuclearNormMinimization",
            "learns",
            "fills",
            "mixes",
        ),
        *entries("transformer", "SimpleFill", "learns", "fills"),
    ],
    "sklearn_pandas": entries(
        "pipeline", "DataFrameMapper", "parallel", signature="steps=features"
    ),
    "statsmodels": [
        *entries(
            "train",
            "OLS Logit GLM Probit MNLogit WLS GLS RLM QuantReg Poisson NegativeBinomial",
            signature="y=endog X=exog",
        ),
        *entries(
            "train",
            "ols logit glm probit mnlogit wls rlm quantreg poisson from_formula",
            signature="formula X=data",
        ),
        *entries("statistic", "variance_inflation_factor", "relevance", signature="X=exog"),
    ],
    "scikitplot": entries("metric", "plot_confusion_matrix plot_roc plot_precision_recall"),
}

WITHOUT_TRANSFORM = words(
    "TSNE MDS SpectralEmbedding DBSCAN KNN MICE SoftImpute IsolationForest LocalOutlierFactor "
    "EllipticEnvelope OneClassSVM SGDOneClassSVM ClassicalMDS AgglomerativeClustering HDBSCAN "
    "OPTICS MeanShift SpectralClustering AffinityPropagation GaussianMixture "
    "BayesianGaussianMixture IterativeSVD MatrixFactorization NuclearNormMinimization SimpleFill"
)
IMBALANCE_ARGUMENTS = (
    "class_weight",
    "scale_pos_weight",
    "is_unbalance",
    "auto_class_weights",
    "class_weights",
)
NEIGHBOUR_ARGUMENTS = ("k_neighbors", "n_neighbors", "smote")
