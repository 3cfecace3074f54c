"""imbalanced-learn and smote_variants."""

from leaklint.catalog.entry import entries

TABLES = {
    "imblearn": [
        *entries("sampler", "RandomOverSampler SMOTEENN SMOTETomek KMeansSMOTE", well_known=True),
        *entries(
            "sampler",
            "SMOTE SMOTENC SMOTEN BorderlineSMOTE SVMSMOTE ADASYN",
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
        *entries("undersample", "make_imbalance", signature="X y"),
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
        *entries("sampler", "* polynom_fit_SMOTE kmeans_SMOTE distance_SMOTE cluster_SMOTE"),
        *entries(
            "sampler",
            "TomekLinkRemoval CondensedNearestNeighbors OneSidedSelection CNNTomekLinks "
            "NeighborhoodCleaningRule EditedNearestNeighbors",
            "removes",
        ),
        *entries("model", "NoSMOTE"),
        *entries("pipeline", "OversamplingClassifier", "samplers", "variadic"),
    ],
}
