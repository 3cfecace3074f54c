"""NumPy and SciPy."""

from leaklint.catalog.entry import entries

TABLES = {
    "numpy cupy jax": [
        *entries("load", "load loadtxt genfromtxt fromfile", "from_file"),
        *entries("save", "save", "adds_suffix", signature="path=file X=arr"),
        *entries(
            "save", "savez savez_compressed", "adds_suffix", "variadic", signature="path=file"
        ),
        *entries("save", "savetxt", signature="path=fname X"),
        *entries("fresh", "zeros ones empty full eye linspace ndarray zeros_like ones_like"),
        *entries("table", "array asarray asanyarray matrix float32 float64 stack"),
        *entries("stack", "concatenate concat vstack row_stack", signature="arrays axis"),
        *entries("stack", "append", "variadic", "columns"),
        *entries("stack", "hstack column_stack dstack", "columns", signature="arrays"),
        *entries("repeat", "repeat", signature="X=a repeats axis"),
        *entries("repeat", "tile", signature="X=A reps"),
        *entries("split_parts", "split array_split vsplit", "ordered", signature="X=ary at axis"),
        *entries("unique", "unique"),
        *entries("combine", "nan_to_num", "fills"),
        *entries("where", "where nonzero flatnonzero argwhere", "fills"),
        *entries("delete", "delete", signature="X=arr obj axis"),
        *entries("compress", "compress", signature="test=condition X=a axis"),
        *entries("difference", "setdiff1d", signature="other"),
        *entries("member", "isin in1d", signature="values"),
        *entries("positions", "arange"),
        *entries("positions", "permutation", "random"),
        *entries("shuffle", "shuffle", "in_place"),
        *entries("choice", "choice", "replace", signature="a size replace weights=p"),
        *entries("choice", "randint integers", "replace", signature="low a=high size"),
        *entries("generator", "default_rng RandomState Generator"),
        *entries("random_mask", "rand random random_sample uniform randn standard_normal normal"),
        *entries("augment", "flip fliplr flipud rot90 roll"),
        *entries("choose", "argmax argmin nanargmax nanargmin"),
        *entries(
            "statistic",
            "mean median std var average nanmean nanmedian nanstd nanvar sum nansum bincount",
            signature="X=a axis",
        ),
        *entries(
            "statistic",
            "percentile quantile nanpercentile nanquantile",
            signature="X=a q axis",
        ),
        *entries(
            "statistic", "min max amin amax nanmin nanmax ptp", "extreme", signature="X=a axis"
        ),
        *entries("statistic", "linalg.norm", signature="X=x ord axis"),
        *entries("statistic", "corrcoef", "relevance"),
        *entries("product", "dot matmul"),
        *entries("solve", "lstsq polyfit"),
        *entries(
            "combine",
            "add subtract multiply divide true_divide clip maximum minimum digitize power select",
        ),
        *entries("negate", "logical_not invert"),
        *entries("connect", "logical_and", "both"),
        *entries("connect", "logical_or"),
        *entries("is_null", "isnan"),
        *entries("take", "take", signature="indices axis"),
        *entries("keep", "transpose"),
        *entries("keep", "copy", "copies"),
        *entries("scalar", "shape size count_nonzero"),
    ],
    "scipy": [
        *entries("load", "loadmat loadarff load_npz", "from_file"),
        *entries("save", "save_npz", "adds_suffix", signature="path=file X=matrix"),
        *entries("save", "savemat", signature="path=file_name X=mdict"),
        *entries("stack", "vstack", signature="arrays=blocks"),
        *entries("stack", "hstack", "columns", signature="arrays=blocks"),
        *entries("rescale", "zscore", signature="X=a axis", well_known=True),
        *entries("rescale", "rankdata", signature="X=a method"),
        *entries("rescale", "whiten", signature="X=obs"),
        *entries("rescale", "winsorize", signature="X=a limits"),
        *entries("rescale", "boxcox yeojohnson", signature="X=x fixed=lmbda"),
        *entries("combine", "special.boxcox boxcox1p"),
        *entries("statistic", "mode skew kurtosis", signature="X=a axis"),
        *entries("statistic", "iqr median_abs_deviation", signature="X=x axis"),
        *entries("statistic", "trim_mean", signature="X=a proportiontocut axis"),
        *entries("statistic", "scoreatpercentile boxcox_normmax sigmaclip", signature="X=a"),
        *entries(
            "statistic",
            "pearsonr spearmanr kendalltau pointbiserialr linregress ttest_ind ttest_rel "
            "mannwhitneyu ranksums wilcoxon kruskal f_oneway ks_2samp chi2_contingency "
            "fisher_exact brunnermunzel wasserstein_distance",
            "relevance",
        ),
        *entries("augment", "rotate"),
        *entries("save_sample", "wavfile.write", signature="path=filename rate X=data"),
        *entries("load", "imread wavfile.read", "one_row"),
    ],
}
