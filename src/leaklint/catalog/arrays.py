"""NumPy, SciPy and the image libraries."""

from leaklint.catalog.entry import entries

TABLES = {
    "numpy cupy": [
        *entries("load", "load loadtxt genfromtxt fromfile"),
        *entries("save", "save savetxt", signature="path=file X=arr"),
        *entries("fresh", "zeros ones empty full eye linspace ndarray zeros_like ones_like"),
        *entries("table", "array asarray asanyarray matrix float32 float64 stack"),
        *entries("stack", "concatenate vstack row_stack", signature="arrays axis"),
        *entries("stack", "append", "variadic", "columns"),
        *entries("stack", "hstack column_stack dstack", "columns", signature="arrays"),
        *entries("repeat", "repeat", signature="X=a repeats axis"),
        *entries("repeat", "tile", signature="X=A reps"),
        *entries("split_parts", "split array_split vsplit", "ordered", signature="X=ary at axis"),
        *entries("unique", "unique"),
        *entries("where", "where nonzero flatnonzero argwhere"),
        *entries("delete", "delete", signature="X=arr obj axis"),
        *entries("difference", "setdiff1d"),
        *entries("member", "isin in1d"),
        *entries("positions", "arange"),
        *entries("positions", "permutation"),
        *entries("shuffle", "shuffle"),
        *entries("choice", "choice", "replace", signature="a size replace"),
        *entries("choice", "randint integers", "replace", signature="low a=high size"),
        *entries("generator", "default_rng RandomState Generator"),
        *entries("random_mask", "rand random random_sample uniform randn standard_normal"),
        *entries("augment", "flip fliplr flipud rot90"),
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
        *entries("statistic", "corrcoef", "relevance"),
        *entries(
            "combine",
            "add subtract multiply divide true_divide clip maximum minimum nan_to_num digitize "
            "power dot matmul select",
        ),
        *entries("method", "logical_not invert logical_and logical_or isnan transpose take"),
        *entries("keep", "copy"),
        *entries("scalar", "shape size count_nonzero"),
    ],
    "scipy": [
        *entries("load", "loadmat loadarff load_npz"),
        *entries("stack", "vstack", signature="arrays=blocks"),
        *entries("stack", "hstack", "columns", signature="arrays=blocks"),
        *entries("rescale", "zscore", "well_known", signature="X=a axis"),
        *entries("rescale", "winsorize", signature="X=a limits"),
        *entries("rescale", "boxcox yeojohnson", signature="X=x fixed=lmbda"),
        *entries("combine", "special.boxcox boxcox1p"),
        *entries(
            "statistic",
            "mode iqr median_abs_deviation trim_mean scoreatpercentile boxcox_normmax",
            signature="X=a",
        ),
        *entries("statistic", "pearsonr spearmanr kendalltau pointbiserialr", "relevance"),
        *entries("augment", "rotate"),
        *entries("load", "imread wavfile.read", "one_row"),
    ],
    "cv2": [*entries("load", "imread imdecode", "one_row"), *entries("augment", "flip rotate")],
    "skimage": [
        *entries("load", "imread", "one_row"),
        *entries("augment", "rotate random_noise"),
    ],
    "PIL": [*entries("load", "open", "one_row"), *entries("augment", "mirror flip")],
    "imageio matplotlib": entries("load", "imread", "one_row"),
    "librosa soundfile nibabel": entries("load", "load read", "one_row"),
    "pydicom": entries("load", "dcmread read_file", "one_row"),
}
