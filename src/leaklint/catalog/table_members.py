"""The methods and attributes of tables, columns, arrays and groups, in any library.

A method that has no row probably keeps the rows, which is weaker evidence than the role `keep`.
"""

from leaklint.catalog.entry import entries, words

_ROWS = [
    *entries(
        "sample",
        "sample",
        signature="n frac replace * frac=fraction replace=with_replacement replace=withReplacement",
    ),
    *entries("sample_by", "sampleBy", signature="col fractions"),
    *entries("head", "head limit", signature="n"),
    *entries("tail", "tail", signature="n"),
    *entries("skip", "skip", signature="n=count"),
    *entries("slice", "slice", signature="offset length"),
    *entries(
        "take",
        "take reindex nth",
        signature="indices axis * indices=index indices=labels indices=count",
    ),
    *entries("filter", "filter", signature="test * test=items test=function"),
    *entries("filter", "remove", "negated", signature="test"),
    *entries("query", "query", signature="test=expr"),
    *entries("drop", "drop", signature="labels axis"),
    *entries("dropna", "dropna drop_nulls"),
    *entries("dedupe", "drop_duplicates dropDuplicates distinct"),
    *entries("unique", "unique"),
    *entries("difference", "difference subtract exceptAll", signature="other"),
    *entries(
        "append", "append union unionAll unionByName vstack extend concatenate", signature="other"
    ),
    *entries("repeat", "repeat", signature="repeats axis"),
    *entries("repeat", "repeat_interleave", signature="repeats axis=dim"),
    *entries("random_split", "randomSplit", signature="weights"),
    *entries("random_split", "random_split", signature="weights=frac"),
    *entries("random_split", "split_frame", "remainder", signature="weights=ratios"),
    *entries("random_split", "split_before split_after", "ordered"),
    *entries("named_split", "train_test_split"),
    *entries("reshape", "resample melt pivot stack unstack explode crosstab"),
]

_MASKS = [
    *entries("compare", "eq", "equal"),
    *entries("compare", "ne", "equal", "negated"),
    *entries("compare", "lt", "less"),
    *entries("compare", "ge", "less", "negated"),
    *entries("compare", "gt"),
    *entries("compare", "le", "negated"),
    *entries("connect", "logical_and", "both"),
    *entries("connect", "logical_or"),
    *entries("negate", "logical_not invert not_"),
    *entries("member", "isin is_in", signature="values"),
    *entries("between", "between is_between", signature="left right"),
    *entries("is_null", "isnull isna is_null isNull isnan"),
    *entries("is_null", "notnull notna is_not_null isNotNull", "negated"),
    *entries("duplicated", "duplicated is_duplicated"),
    *entries("where", "nonzero"),
]

_COLUMNS = [
    *entries("select", "select select_dtypes select_columns get get_column", signature="columns"),
    *entries("assign", "assign with_columns withColumn"),
    *entries("insert", "insert", signature="loc column value"),
    *entries("pop", "pop", signature="item"),
    *entries("rename", "rename"),
    *entries("merge", "merge join hstack", signature="right how * right=other"),
    *entries(
        "arithmetic",
        "add sub mul multiply div divide truediv pow clip clip_upper clip_lower mask combine_first",
    ),
    *entries("product", "dot matmul mm"),
    *entries("evaluate", "eval", signature="expr"),
    *entries("rescale", "rank", signature="axis"),
    *entries("rescale", "qcut"),
    *entries("arithmetic", "where", "filters"),
    *entries("arithmetic", "update", "in_place"),
    *entries("arithmetic", "replace", "fills"),
    *entries("arithmetic", "fillna fill_null fill_nan fill", "fills", "columns", signature="value"),
]

_ORDER = [
    *entries("sort", "sort_values sort orderBy", signature="by * descending=reverse"),
    *entries("sort", "sort_index"),
    *entries("sort", "most_common", "descending"),
    *entries("extremes", "nlargest", "descending", signature="n by=columns"),
    *entries("extremes", "nsmallest", signature="n by=columns"),
    *entries("shuffle", "shuffle"),
    *entries("shift", "shift", signature="periods * periods=n"),
    *entries("shift", "diff pct_change", "own_row", signature="periods * periods=n"),
    *entries("shift", "cumsum cummax cummin", "cumulative", signature="axis"),
    *entries("window", "rolling", signature="window min_periods center"),
    *entries("window", "expanding ewm", "cumulative"),
]

_AXIS = "axis * axis=dim"
_STATISTICS = [
    *entries(
        "statistic",
        "mean median mode std var sum describe skew kurt kurtosis mad sem nunique",
        signature=_AXIS,
    ),
    *entries("statistic", "count", "counts", signature=_AXIS),
    *entries("statistic", "quantile", signature=f"q {_AXIS}"),
    *entries("statistic", "approxQuantile value_counts cov"),
    *entries("statistic", "min max ptp", "extreme", signature=_AXIS),
    *entries("statistic", "idxmin idxmax", "extreme", "chooses", signature=_AXIS),
    *entries("statistic", "corr", "relevance", "both", signature="other"),
    *entries("statistic", "corrwith", "relevance", signature="other"),
    *entries("length", "size", "counts"),
    *entries("length", "cardinality"),
    *entries("group", "groupby group_by groupBy", signature="by"),
    *entries("aggregate", "agg aggregate", signature="func"),
    *entries("pivot", "pivot_table", signature="values"),
    *entries("reset_index", "reset_index"),
    *entries("group_size", "len", "counts"),
    *entries("group_value", "first last"),
    *entries("group_position", "cumcount"),
]

_CALLS = [
    *entries("map", "map applymap map_elements progress_map", signature="func * func=arg"),
    *entries("transform", "transform", signature="func"),
    *entries("apply", "apply progress_apply map_groups", signature="func axis"),
    *entries("pipe", "pipe"),
    *entries("rows", "itertuples iter_rows"),
    *entries("labelled_rows", "iterrows"),
    *entries("items", "items iteritems"),
    *entries("keys", "keys"),
]

METHODS = [
    *_ROWS,
    *_MASKS,
    *_COLUMNS,
    *_ORDER,
    *_STATISTICS,
    *_CALLS,
    *entries(
        "save",
        "to_csv to_json to_parquet to_pickle to_feather to_orc to_stata write_csv write_parquet "
        "write_ipc write_json write_ndjson sink_csv sink_parquet sink_ipc save_to_disk tofile",
        signature="path * path=path_or_buf path=file",
    ),
    *entries("save", "to_excel", signature="path=excel_writer sheet_name"),
    *entries("save", "to_hdf", signature="path=path_or_buf key"),
    *entries("save_sample", "save export", signature="path=fp"),
    *entries("augment", "rotate speedup"),
    *entries("read", "read"),
    *entries("to_list", "tolist to_list"),
    *entries("backward", "backward"),
    *entries("index", "index", "chooses"),
    *entries("keep", "argmax argmin", "chooses"),
    *entries(
        "keep",
        "copy clone astype to_numpy as_matrix to_frame toarray todense tocsr tocsc to_dense "
        "reshape ravel flatten squeeze unsqueeze view permute set_index set_axis round abs ffill "
        "bfill "
        "interpolate float long double int to cuda cpu numpy detach type contiguous item "
        "lower upper strip split extract get_dummies infer_objects convert_dtypes add_prefix "
        "add_suffix to_pandas toPandas collect lazy cache persist repartition compute cast alias "
        "to_dict withColumnRenamed batch prefetch argsort any all sigmoid softmax log with_format "
        "encode decode transpose with_row_index to_physical",
    ),
]

ATTRIBUTES = [
    *entries("indexer", "loc ix at"),
    *entries("indexer", "iloc iat", "positional"),
    *entries("keep", "values", "view"),
    *entries("keep", "str dt cat codes array A na rdd real pvalue correlation"),
    *entries("whole", "dataset"),
    *entries("shape", "shape"),
    *entries("length", "height"),
    *entries("transpose", "T"),
    *entries("index", "index indices"),
    *entries("scalar", "columns", "columns"),
    *entries("scalar", "dtypes dtype ndim size name empty feature_names"),
]
"""Any other attribute is a column."""

DTYPES = words("object number category bool int float int64 float64 datetime")
