"""The standard library and small general-purpose packages."""

from leaklint.catalog.entry import entries

TABLES = {
    "random": [
        *entries("shuffle", "shuffle", "in_place"),
        *entries("generator", "Random"),
        *entries("choice", "sample", signature="a=population size=k"),
        *entries("choice", "choices", "replace", signature="a=population * size=k"),
    ],
    "statistics": entries("statistic", "mean fmean median mode stdev pstdev variance quantiles"),
    "collections": entries("statistic", "Counter", "counts"),
    "copy": entries("keep", "copy deepcopy", "copies"),
    "functools": entries("partial", "partial"),
    "sys": [*entries("exit", "exit"), *entries("search_path", "path.append path.insert")],
    "os": entries("load", "listdir"),
    "glob": entries("load", "glob"),
    "math": entries("combine", "ceil floor sqrt log exp isnan fabs pow"),
    "tqdm fastprogress": entries("keep", "tqdm tqdm_notebook progress_bar"),
    "joblib pickle dill": [
        *entries("delayed", "delayed"),
        *entries("save", "dump", signature="X=obj path=file"),
        *entries("unpickle", "load"),
    ],
}
