"""The shape of a catalog row, and the roles and traits that a row can have.

Roles and traits are literal strings and no enums, since the catalog is imported before every check.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

FunctionRole = Literal[
    # Objects
    "sampler", "splitter", "transformer", "model", "search", "pipeline", "loss", "augmenter",
    # Calls that divide rows
    "split", "split_parts", "split_table", "split_inside", "cross_validate",
    # Calls that pick or copy rows
    "run_sampler", "resample", "shuffle", "choice", "positions", "random_mask", "repeat", "stack",
    "unique", "where", "delete", "compress", "subset", "augment",
    # Calls that learn
    "statistic", "rescale", "train", "metric", "choose", "product", "solve", "initialise",
    # Calls that make or pass on rows
    "fresh", "table", "dataset", "column", "column_statistic", "combine", "keep", "clone", "seed",
    "dates", "record", "default_dict", "best_few", "explainer", "parameter", "weighted_sampler",
    "partial", "generator", "delayed", "configure", "search_path", "exit", "scalar",
    # Files and paths
    "load", "load_parts", "unpickle", "load_settings", "load_model", "save", "open", "archive",
    "path",
    "change_folder", "default", "mapping", "list_files", "walk", "save_sample", "copy_file",
    "copy_folder", "make_folder", "serialise",
]  # fmt: skip

TableRole = Literal[
    # Methods that pick, draw or divide rows
    "sample", "sample_by", "head", "tail", "skip", "slice", "extremes", "take", "filter", "query",
    "drop", "dropna", "dedupe",
    "difference", "append", "random_split", "named_split",
    # Masks
    "compare", "connect", "negate", "member", "between", "is_null", "duplicated",
    # Columns
    "select", "assign", "insert", "pop", "rename", "merge", "arithmetic", "reshape", "evaluate",
    # Order
    "sort", "shift", "window",
    # Groups
    "group", "aggregate", "pivot", "reset_index", "group_size", "group_value", "group_position",
    # Methods that run a function, or iterate
    "map", "transform", "apply", "pipe", "rows", "labelled_rows", "items", "keys",
    # Others, and attributes
    "to_list", "length", "backward", "indexer", "shape", "transpose", "index", "read", "whole",
]  # fmt: skip
"""A method may also have a function's role, and a function a method's: `pd.merge(a, b)` is
`a.merge(b)`."""

EstimatorRole = Literal[
    # Methods
    "fit", "fit_transform", "fit_predict", "apply_fitted", "undo", "predict", "score",
    "fit_resample", "make_folds", "set_params", "prepare", "reset", "same_object", "weights",
    "load_weights", "hold", "flow",
    # Attributes
    "importances", "fitted_statistic", "fitted_output", "sample_indices", "steps", "best", "inner",
    "out_of_bag",
]  # fmt: skip

Role = FunctionRole | TableRole | EstimatorRole

Trait = Literal[
    # Samplers
    "removes",  # any other sampler adds rows
    "synthesises",  # is fitted on rows, and then draws new ones
    "wraps",  # does what the function in its `func` does
    "neighbours",  # takes a neighbour count that a small fold may not meet
    # Splitters and splits
    "groups",
    "stratified",
    "ordered",
    "random",  # shuffles, whatever its arguments
    "leave_out",
    "rebalanced",
    "single",  # is one split when `n_splits` is 1
    "by_side",  # returns all training arrays first, then all held-out ones
    "labels_first",
    "remainder",  # makes one more part than it is given shares
    "given",  # the user says which rows each fold holds out
    "confines",  # its groups have another use than making folds
    "holds_out",  # a model that sets rows aside inside `fit`, unless it is given others
    "predicts",  # returns predictions, takes the model to score, or predicts by `transform`
    "own_folds",  # its scores stay inside it, and it takes groups only through its folds
    "frozen",  # keeps its fit through `clone` and `fit`
    # Transformers and statistics
    "learns",
    "supervised",
    "fills",
    "scales",  # only shifts and stretches each column
    "mixes",  # each column's output draws on all the other columns
    "eager",  # its constructor fits it
    "detector",
    "extreme",
    "relevance",
    "counts",
    "chooses",  # on scores, it picks the best
    "keeps_shape",
    # Pipelines
    "samplers",  # accepts samplers as steps; of a method, resamples only on a known sampler
    "variadic",
    "parallel",
    # Models and metrics
    "stateful",
    "balances",
    "tunes",  # is fitted by `search`
    "compares",  # its `fit` takes both parts, and scores many models
    "keeps_best",  # of its iterations, by the validation rows, unless it is told not to
    "table",  # a score that is many numbers, of which none is the best
    "accuracy",
    "ranking",
    "curve",
    "shows_model",  # calling it on an unknown value shows that value to be an estimator
    # Comparisons and masks
    "equal",
    "less",
    "both",  # joins masks by "and"; of a statistic, reads its receiver's columns and its argument's
    "negated",
    # Order
    "descending",
    "own_row",  # reads its own row beside the shifted one
    "cumulative",  # reads all earlier rows
    # Files and paths
    "from_file",  # its first argument is a path
    "adds_suffix",  # to a path that lacks it
    "json",
    "toml",
    "absolute",
    "rooted",  # starts from the top of the project
    "optional",  # its default may be replaced; of anything else, it acts only if told to
    "pattern",  # takes a glob, and not a folder
    "recursive",
    "bare_names",  # gives names without their folder
    # Other calls
    "one_row",
    "replace",
    "columns",
    "in_place",
    "view",  # changing it changes its table
    "copies",
    "positional",
    "filters",  # given a column expression alone, it picks rows
]


class Entry(NamedTuple):
    name: str
    role: Role
    traits: tuple[Trait, ...] = ()
    signature: str = ""
    """Positional parameters in order. `X=data` is a parameter `data` that plays the part of `X`.

    Parameters after `*` are keywords only. A method's signature leaves out its receiver.
    """
    well_known: bool = False
    """It is recognised by its bare name when no import shows where it is from."""

    def has(self, *traits: Trait) -> bool:
        """Whether it has any of the traits."""
        return traits[0] in self.traits or (len(traits) > 1 and self.has(*traits[1:]))


class Framework(NamedTuple):
    """A package whose behaviour is written as code, since it calls the user's functions."""

    adapter: str
    """The module's name."""
    hides: str = ""
    """Words behind which there may be any step, so that a file with one is always parsed."""
    saves: str = ""
    """Words behind which files may be written and read, under names from elsewhere."""


def entries(
    role: Role, names: str, *traits: Trait, signature: str = "", well_known: bool = False
) -> list[Entry]:
    return [Entry(name, role, traits, signature, well_known) for name in names.split()]


def by_name(rows: Iterable[Entry]) -> dict[str, Entry]:
    return {entry.name: entry for entry in rows}


def names_with(rows: Iterable[Entry], *roles: Role) -> frozenset[str]:
    return frozenset(entry.name for entry in rows if entry.role in roles)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())
