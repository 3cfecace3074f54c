"""imbalanced-learn and smote_variants."""

from leaklint.catalog.entry import entries, words

TABLES = {
    "imblearn": [
        *entries(
            "sampler", "RandomOverSampler SMOTEENN SMOTETomek KMeansSMOTE", "adds", "well_known"
        ),
        *entries(
            "sampler",
            "SMOTE SMOTENC SMOTEN BorderlineSMOTE SVMSMOTE ADASYN",
            "adds",
            "neighbours",
            "well_known",
        ),
        *entries(
            "sampler",
            "RandomUnderSampler NearMiss EditedNearestNeighbours RepeatedEditedNearestNeighbours "
            "AllKNN NeighbourhoodCleaningRule CondensedNearestNeighbour OneSidedSelection "
            "TomekLinks InstanceHardnessThreshold ClusterCentroids BalanceCascade EasyEnsemble",
            "removes",
            "well_known",
        ),
        *entries("sampler", "FunctionSampler", "wraps"),
        *entries("sample", "make_imbalance", "removes", signature="X y"),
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
            "sampler", "* polynom_fit_SMOTE kmeans_SMOTE distance_SMOTE cluster_SMOTE", "adds"
        ),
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

SAMPLE_METHODS = words("sample sample_with_timing remove_noise")
"""What resamples besides `fit_resample`, when it is called on a known sampler."""
