"""category_encoders and feature-engine."""

from leaklint.catalog.entry import entries

TABLES = {
    "category_encoders": [
        *entries(
            "transformer",
            "HashingEncoder OneHotEncoder OrdinalEncoder BinaryEncoder BaseNEncoder GrayEncoder "
            "HelmertEncoder SumEncoder PolynomialEncoder BackwardDifferenceEncoder RankHotEncoder "
            "MultiHotEncoder",
        ),
        *entries("transformer", "CountEncoder", "learns"),
        *entries(
            "transformer",
            "TargetEncoder CountTargetEncoder LeaveOneOutEncoder CatBoostEncoder WOEEncoder "
            "MEstimateEncoder JamesSteinEncoder GLMMEncoder QuantileEncoder SummaryEncoder "
            "PolynomialWrapper",
            "learns",
            "supervised",
        ),
    ],
    "feature_engine": [
        *entries(
            "transformer",
            "ArbitraryNumberImputer ArbitraryDiscretiser ArbitraryOutlierCapper DropFeatures "
            "MathFeatures RelativeFeatures GeoDistanceFeatures LogTransformer PowerTransformer "
            "ReciprocalTransformer ArcsinTransformer ArcSinhTransformer DatetimeFeatures "
            "DatetimeSubtraction DatetimeOrdinal OneHotEncoder StringSimilarityEncoder "
            "AddMissingIndicator DropMissingData MatchCategories "
            "MatchVariables TextFeatures LagFeatures WindowFeatures ExpandingWindowFeatures",
        ),
        *entries(
            "transformer", "MeanMedianImputer EndTailImputer RandomSampleImputer", "learns", "fills"
        ),
        *entries(
            "transformer",
            "Winsorizer EqualFrequencyDiscretiser EqualWidthDiscretiser GeometricWidthDiscretiser "
            "CountFrequencyEncoder RareLabelEncoder BoxCoxTransformer YeoJohnsonTransformer "
            "DropCorrelatedFeatures "
            "DropConstantFeatures DropDuplicateFeatures DropHighPSIFeatures "
            "SmartCorrelatedSelection",
            "learns",
        ),
        *entries("transformer", "MeanNormalizationScaler", "learns", "scales"),
        *entries("transformer", "CategoricalImputer", signature="imputation_method"),
        *entries("transformer", "CyclicalFeatures", "learns", signature="variables max_values"),
        *entries("transformer", "LogCpTransformer", "learns", signature="variables base C"),
        *entries("transformer", "OutlierTrimmer", "removes"),
        *entries(
            "transformer",
            "MeanEncoder WoEEncoder OrdinalEncoder DecisionTreeEncoder DecisionTreeDiscretiser "
            "DecisionTreeFeatures SelectByShuffling SelectBySingleFeaturePerformance "
            "SelectByTargetMeanPerformance SelectByInformationValue RecursiveFeatureAddition "
            "RecursiveFeatureElimination ProbeFeatureSelection MRMR",
            "learns",
            "supervised",
        ),
        *entries("pipeline", "Pipeline", signature="steps"),
        *entries("pipeline", "make_pipeline", "variadic"),
        *entries("pipeline", "SklearnTransformerWrapper", signature="steps=transformer"),
    ],
}
