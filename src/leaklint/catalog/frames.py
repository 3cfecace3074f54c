"""pandas, polars and Spark."""

from leaklint.catalog.entry import entries

TABLES = {
    "pandas cudf modin dask geopandas": [
        *entries(
            "load",
            "read_csv read_table read_json read_parquet read_feather read_orc read_stata read_sas "
            "read_fwf read_file",
            "from_file",
            "columns",
        ),
        *entries("load", "read_excel", "from_file", "columns", signature="path=io sheet_name"),
        *entries("load", "read_hdf", "from_file", "columns", signature="path=path_or_buf key"),
        *entries("load", "read_pickle", "from_file"),
        *entries("load", "read_sql read_sql_query"),
        *entries("save", "to_pickle", signature="X=obj path=filepath_or_buffer"),
        *entries("archive", "HDFStore", signature="path mode"),
        *entries("open", "ExcelWriter ExcelFile"),
        *entries("table", "DataFrame", "columns", signature="X=data"),
        *entries("table", "Series Index from_dict from_records", signature="X=data"),
        *entries("stack", "concat", signature="arrays=objs axis"),
        *entries("merge", "merge", signature="right how"),
        *entries("merge", "merge_asof", signature="right"),
        *entries("rescale", "qcut", signature="X=x"),
        *entries("rescale", "cut", signature="X=x bins"),
        *entries("statistic", "value_counts"),
        *entries("metric", "crosstab", "counts"),
        *entries("is_null", "isnull isna"),
        *entries("is_null", "notnull notna", "negated"),
        *entries("pivot", "pivot_table", signature="values"),
        *entries("reshape", "melt"),
        *entries("unique", "unique"),
        *entries("column", "col"),
        *entries("dates", "to_datetime"),
    ],
    "polars": [
        *entries(
            "load",
            "read_csv read_parquet read_excel read_ipc read_json read_ndjson scan_csv scan_parquet "
            "scan_ipc scan_ndjson",
            "from_file",
            "columns",
        ),
        *entries("table", "DataFrame", "columns", signature="X=data"),
        *entries("table", "from_pandas from_numpy", signature="X=data"),
        *entries("table", "Series", signature="X=name * X=values"),
        *entries("stack", "concat", signature="arrays=items"),
        *entries("column", "col all exclude"),
        *entries("column_statistic", "mean median std var sum min max quantile"),
    ],
    "pyarrow feather": [
        *entries("load", "read_table read_feather read_dataframe read_csv", "from_file", "columns"),
        *entries(
            "save",
            "write_table write_feather write_dataframe",
            signature="X=table path=where * X=df path=dest",
        ),
        *entries("save", "write_csv", signature="X=data path=output_file"),
        *entries("table", "from_pandas table"),
    ],
    "h5py": entries("archive", "File", signature="path=name mode"),
    "pyspark": [
        *entries("column", "col column"),
        *entries("column", "explode", "copies"),
        *entries(
            "column_statistic", "mean avg median stddev variance sum min max percentile_approx"
        ),
        *entries("scalar", "lit array array_repeat"),
        *entries("transformer", "StandardScaler MinMaxScaler", "learns", "scales"),
        *entries("transformer", "MaxAbsScaler RobustScaler", "learns", "scales"),
        *entries("transformer", "PCA IDF QuantileDiscretizer CountVectorizer Word2Vec", "learns"),
        *entries("transformer", "Imputer", "learns", "fills"),
        *entries(
            "transformer",
            "ChiSqSelector UnivariateFeatureSelector TargetEncoder",
            "learns",
            "supervised",
        ),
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
