"""The standard library and small general-purpose packages."""

from leaklint.catalog.entry import entries, words

TABLES = {
    "random": [
        *entries("shuffle", "shuffle", "in_place"),
        *entries("generator", "Random"),
        *entries("choice", "sample", signature="a=population size=k"),
        *entries("choice", "choices", "replace", signature="a=population * size=k"),
    ],
    "statistics": entries("statistic", "mean fmean median mode stdev pstdev variance quantiles"),
    "collections": [
        *entries("statistic", "Counter", "counts"),
        *entries("record", "namedtuple"),
        *entries("default_dict", "defaultdict"),
        *entries("mapping", "OrderedDict"),
    ],
    "heapq": entries("best_few", "nlargest nsmallest"),
    "copy": entries("keep", "copy deepcopy", "copies"),
    "functools": entries("partial", "partial"),
    "sys": [*entries("exit", "exit"), *entries("search_path", "path.append path.insert")],
    "os": [
        *entries("list_files", "listdir", "bare_names", signature="path"),
        *entries("list_files", "scandir", signature="path"),
        *entries("walk", "walk"),
        *entries("make_folder", "mkdir makedirs"),
        *entries("copy_file", "rename replace", "removes", signature="X=src path=dst"),
        *entries("copy_file", "link symlink", signature="X=src path=dst"),
        *entries(
            "path", "path.join dirname basename splitext path.split normpath expanduser fspath"
        ),
        *entries("path", "abspath realpath getcwd", "absolute"),
        *entries("change_folder", "chdir"),
        *entries("default", "getenv environ.get", "optional", signature="key default"),
    ],
    "pathlib": [
        *entries("path", "Path PurePath PosixPath PurePosixPath"),
        *entries("path", "Path.cwd", "absolute"),
    ],
    "pyprojroot": entries("path", "here", "rooted"),
    "dataclasses attr attrs": entries("default", "field ib", signature="* default=default"),
    "pydantic": entries("default", "Field", signature="default"),
    "io": [*entries("open", "open"), *entries("read", "StringIO BytesIO")],
    "gzip bz2 lzma codecs": entries("open", "open GzipFile BZ2File"),
    "json": [
        *entries("load_settings", "load", "json", signature="path=fp"),
        *entries("load_settings", "loads", "json", signature="path=s"),
        *entries("save", "dump", signature="X=obj path=fp"),
        *entries("serialise", "dumps"),
    ],
    "yaml": [
        *entries("load_settings", "safe_load load full_load", signature="path=stream"),
        *entries("save", "dump safe_dump", signature="X=data path=stream"),
    ],
    "tomllib tomli toml tomlkit": entries(
        "load_settings", "load loads", "toml", signature="path=f"
    ),
    "types box easydict munch addict dotmap": entries(
        "mapping", "SimpleNamespace Box ConfigBox EasyDict Munch munchify Dict DotMap"
    ),
    "glob": entries("list_files", "glob iglob", "pattern", signature="path=pathname"),
    "shutil": [
        *entries("copy_file", "copy copy2 copyfile", signature="X=src path=dst"),
        *entries("copy_file", "move", "removes", signature="X=src path=dst"),
        *entries("copy_folder", "copytree", signature="X=src path=dst"),
    ],
    "math": entries("combine", "ceil floor sqrt log exp isnan fabs pow"),
    "tqdm fastprogress": entries("keep", "tqdm tqdm_notebook progress_bar"),
    "joblib pickle dill cloudpickle _pickle cPickle skops": [
        *entries("delayed", "delayed"),
        *entries("save", "dump", signature="X=obj path=file * X=value path=filename"),
        *entries("serialise", "dumps"),
        *entries("unpickle", "load loads"),
    ],
}

WRITES = words("write write_text write_bytes")
"""Methods of files and paths that save what a `serialise` call gave."""
