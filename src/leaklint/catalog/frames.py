"""pandas, polars and Spark: their functions, and the methods of tables and arrays."""

from leaklint.catalog.entry import entries, words

TABLES = {
    "pandas cudf modin dask geopandas": [
        *entries(
            "load",
            "read_csv read_table read_excel read_json read_parquet read_pickle read_feather "
            "read_hdf read_sql read_sql_query read_stata read_sas read_fwf read_file",
        ),
        *entries("table", "DataFrame Series Index from_dict from_records", signature="X=data"),
        *entries("stack", "concat", signature="arrays=objs axis"),
        *entries("merge", "merge merge_asof", signature="left right how"),
        *entries("rescale", "qcut", signature="X=x"),
        *entries("rescale", "cut", signature="X=x bins"),
        *entries("statistic", "value_counts"),
        *entries("metric", "crosstab"),
        *entries("method", "isnull isna notnull notna pivot_table melt"),
        *entries("unique", "unique"),
    ],
    "polars": [
        *entries("load", "read_csv read_parquet read_excel scan_csv scan_parquet"),
        *entries("table", "DataFrame Series from_pandas from_numpy", signature="X=data"),
        *entries("stack", "concat", signature="arrays=items"),
    ],
    "pyspark": [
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

COLUMN_EXPRESSIONS = frozenset({"col", "column"})
"""Functions of polars and Spark that name a column of whichever table the result is used on."""

STATISTICS = words(
    "mean median mode std var quantile sum count size describe value_counts skew kurt kurtosis "
    "mad sem nunique approxQuantile min max idxmin idxmax ptp corr corrwith cov"
)
EXTREMES = words("min max idxmin idxmax ptp")
RELEVANCE = words("corr corrwith")
WINDOWS = words("rolling expanding ewm")
RESHAPING = words("resample melt pivot stack unstack explode crosstab")
"""Methods whose result has other rows than their table."""
ARITHMETIC = words(
    "add sub subtract mul multiply div divide truediv pow dot clip clip_upper clip_lower where "
    "mask replace combine_first update"
)
FILLS = words("fillna fill_null fill_nan fill")
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
KEEP_ROWS = words(
    "copy clone astype to_numpy as_matrix to_frame toarray todense tocsr tocsc to_dense reshape "
    "ravel flatten squeeze unsqueeze view permute reset_index set_index rename set_axis "
    "sort_index round abs ffill bfill interpolate shift diff pct_change cumsum cummax cummin "
    "cumcount float long double int to cuda cpu numpy detach type contiguous item lower upper "
    "strip split extract get_dummies infer_objects convert_dtypes add_prefix add_suffix "
    "to_pandas toPandas collect lazy cache persist repartition compute cast alias to_dict "
    "withColumnRenamed batch prefetch argsort argmax argmin any all sigmoid softmax log "
    "with_format encode decode rank transpose"
)
"""Methods known to return the same rows. Any other probably does, which is weaker evidence."""
DTYPES = words("object number category bool int float int64 float64 datetime")
KEEP_ATTRIBUTES = words("values str dt cat codes array A na rdd real dataset")
SCALAR_ATTRIBUTES = words("columns dtypes dtype ndim size name empty feature_names")

WRITERS = "to_csv to_excel to_parquet to_pickle to_feather write_csv write_parquet"
DISPLAY = words(
    "print display len type str repr format round head tail info describe value_counts unique "
    "nunique isnull isna notnull any all sum mean median std min max count corr groupby "
    "sort_values show figure subplot subplots title suptitle xlabel ylabel xlim ylim xticks "
    "yticks legend grid axis tight_layout savefig imshow plot scatter bar barh hist pie boxplot "
    "text set_title set_xlabel set_ylabel set_xlim set_ylim set_xticks set_yticks "
    "set_xticklabels set_yticklabels set_style set_size_inches tick_params subplots_adjust "
    "axhline axvline annotate colorbar countplot distplot histplot barplot heatmap kdeplot "
    "scatterplot lineplot violinplot pairplot jointplot catplot factorplot regplot lmplot "
    "despine iplot update_layout summary filterwarnings set_option listdir collect use seed"
)
"""Calls that only show or summarise. A statement made of nothing else cannot change a finding."""
FIGURES = words(
    "figure subplot subplots add_subplot make_subplots gca gcf twinx Figure Layout Scatter "
    "Scatter3d "
    "Bar Pie Box Histogram Heatmap WordCloud FacetGrid countplot distplot histplot barplot heatmap "
    "kdeplot scatterplot lineplot violinplot pairplot jointplot catplot factorplot regplot lmplot"
)
"""Calls whose result is a picture, and so leads to no model."""
WITHOUT_EFFECT = (
    DISPLAY
    | FIGURES
    | words(
        "join range list dict set sorted int float abs sqrt log arange linspace contains isin "
        "astype "
        "reset_index set_index sort_index dropna quantile tolist DataFrame Series Counter time now "
        "check_output decode add_trace append_trace fill_between line init_notebook_mode pointplot "
        "set_major_formatter update_xaxes update_yaxes close get_x get_width get_height "
        "plot_importance"
    )
)
"""Calls that change nothing, so that they do not matter if their result is thrown away."""
