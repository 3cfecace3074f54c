"""imbalanced-learn, and other libraries that add or remove rows."""

from leaklint.catalog.entry import entries

TABLES = {
    "imblearn": [
        *entries("sampler", "RandomOverSampler KMeansSMOTE", well_known=True),
        *entries(
            "sampler",
            "SMOTE SMOTENC SMOTEN BorderlineSMOTE SVMSMOTE ADASYN SMOTEENN SMOTETomek",
            "neighbours",
            well_known=True,
        ),
        *entries(
            "sampler",
            "RandomUnderSampler NearMiss EditedNearestNeighbours RepeatedEditedNearestNeighbours "
            "AllKNN NeighbourhoodCleaningRule CondensedNearestNeighbour OneSidedSelection "
            "TomekLinks InstanceHardnessThreshold ClusterCentroids BalanceCascade EasyEnsemble",
            "removes",
            well_known=True,
        ),
        *entries("sampler", "FunctionSampler", "wraps"),
        *entries("run_sampler", "make_imbalance", "removes", signature="X y"),
        *entries("pipeline", "Pipeline", "samplers", signature="steps"),
        *entries("pipeline", "make_pipeline", "samplers", "variadic"),
        *entries(
            "model",
            "BalancedRandomForestClassifier BalancedBaggingClassifier EasyEnsembleClassifier "
            "RUSBoostClassifier",
            "balances",
        ),
        *entries("splitter", "InstanceHardnessCV", "stratified"),
        *entries(
            "metric",
            "classification_report_imbalanced geometric_mean_score sensitivity_score "
            "specificity_score sensitivity_specificity_support macro_averaged_mean_absolute_error",
        ),
    ],
    "smote_variants": [
        *entries(
            "sampler",
            "* polynom_fit_SMOTE kmeans_SMOTE distance_SMOTE cluster_SMOTE polynom_fit_SMOTE_star "
            "polynom_fit_SMOTE_bus polynom_fit_SMOTE_poly polynom_fit_SMOTE_mesh",
        ),
        *entries(
            "sampler",
            "TomekLinkRemoval CondensedNearestNeighbors OneSidedSelection CNNTomekLinks "
            "NeighborhoodCleaningRule EditedNearestNeighbors RandomUndersampling "
            "OversamplingDrivenUndersampling",
            "removes",
        ),
        *entries("model", "NoSMOTE MLPClassifierWrapper"),
        *entries("pipeline", "OversamplingClassifier", "samplers", "variadic"),
    ],
    "smogn": entries("run_sampler", "smoter", signature="X=data y"),
    "ImbalancedLearningRegression": [
        *entries("run_sampler", "ro smote gn adasyn", signature="X=data y"),
        *entries("run_sampler", "random_under cnn enn tomeklinks", "removes", signature="X=data y"),
    ],
    "ctgan": entries("sampler", "CTGAN TVAE CTGANSynthesizer", "synthesises"),
    "sdv": entries(
        "sampler",
        "GaussianCopulaSynthesizer CTGANSynthesizer TVAESynthesizer CopulaGANSynthesizer "
        "GaussianCopula CTGAN TVAE CopulaGAN",
        "synthesises",
    ),
}
