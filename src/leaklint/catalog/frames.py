"""pandas, polars and Spark."""

from leaklint.catalog.entry import entries

TABLES = {
    "pandas cudf modin dask geopandas": [
        *entries(
            "load",
            "read_csv read_table read_excel read_json read_parquet read_pickle read_feather "
            "read_hdf read_sql read_sql_query read_stata read_sas read_fwf read_file",
        ),
        *entries("table", "DataFrame", "columns", signature="X=data"),
        *entries("table", "Series Index from_dict from_records", signature="X=data"),
        *entries("stack", "concat", signature="arrays=objs axis"),
        *entries("merge", "merge merge_asof", signature="right how"),
        *entries("rescale", "qcut", signature="X=x"),
        *entries("rescale", "cut", signature="X=x bins"),
        *entries("statistic", "value_counts"),
        *entries("metric", "crosstab", "counts"),
        *entries("is_null", "isnull isna"),
        *entries("is_null", "notnull notna", "negated"),
        *entries("pivot", "pivot_table", signature="values"),
        *entries("reshape", "melt"),
        *entries("unique", "unique"),
    ],
    "polars": [
        *entries("load", "read_csv read_parquet read_excel scan_csv scan_parquet"),
        *entries("table", "DataFrame", "columns", signature="X=data"),
        *entries("table", "Series from_pandas from_numpy", signature="X=data"),
        *entries("stack", "concat", signature="arrays=items"),
        *entries("column", "col"),
    ],
    "pyspark": [
        *entries("column", "col column"),
        *entries("transformer", "StandardScaler MinMaxScaler MaxAbsScaler PCA IDF", "learns"),
        *entries("transformer", "RobustScaler QuantileDiscretizer CountVectorizer", "learns"),
        *entries("transformer", "Imputer", "learns", "fills"),
        *entries("transformer", "ChiSqSelector UnivariateFeatureSelector", "learns", "supervised"),
        *entries("transformer", "StringIndexer OneHotEncoder VectorAssembler Tokenizer HashingTF"),
        *entries("transformer", "VectorIndexer Normalizer RegexTokenizer StopWordsRemover"),
        *entries(
            "model",
            "LogisticRegression LinearRegression DecisionTreeClassifier DecisionTreeRegressor "
            "RandomForestClassifier RandomForestRegressor GBTClassifier GBTRegressor LinearSVC "
            "NaiveBayes MultilayerPerceptronClassifier GeneralizedLinearRegression OneVsRest",
            "predicts",
        ),
        *entries("pipeline", "Pipeline", signature="steps=stages"),
        *entries(
            "search", "CrossValidator TrainValidationSplit", "own_folds", signature="estimator"
        ),
    ],
}
