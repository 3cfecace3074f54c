"""Calls of library functions, each interpreted by its role in the catalog."""

import sys
from collections.abc import Callable

from leaklint.catalog import frames
from leaklint.catalog.entry import Entry, Role
from leaklint.graph.rows import Op
from leaklint.interpreter.estimators import cross_validation, estimators, fitting, scoring
from leaklint.interpreter.python.builtins import BUILTINS
from leaklint.interpreter.rows import sampling, selection, splitting
from leaklint.interpreter.state.data import all_data, as_data, as_table, combined, primary
from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    NONE,
    Bound,
    Const,
    Data,
    Estimator,
    Expression,
    Function,
    Instance,
    Library,
    Mutable,
    Scalar,
    Seq,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import columns, files, statistics, tables

_PLOTTING = frozenset({"matplotlib", "seaborn", "plotly", "pylab", "bokeh", "altair", "IPython"})
_ELEMENTWISE = frozenset({"numpy", "pandas", "torch", "scipy", "cv2", "keras", "tensorflow"})


def call_library(m: Machine, function: Library, call: Call) -> Value:
    package, _, name = function.name.partition(".")
    if function.entry:
        return _ROLES[function.entry.role](m, function.entry, call)
    if package == "builtins" and name in BUILTINS:
        return BUILTINS[name](m, name, call)
    if package in _PLOTTING:
        return Scalar()
    name = name.rpartition(".")[2] or package
    if package in ("polars", "pyspark") and name in frames.COLUMN_EXPRESSIONS and call.args:
        column = constant(call.args[0])
        return Expression(
            lambda table: columns.select(m, table, call.args[0]),
            column if isinstance(column, str) else None,
        )
    return unknown_call(m, name, call, package)


def only_reads(function: Library) -> bool:
    """Whether the function is a plot, a metric, a statistic or a division."""
    roles = ("metric", "statistic", "split", "cross_validate")
    return function.name.partition(".")[0] in _PLOTTING or bool(
        function.entry and function.entry.role in roles
    )


def unknown_call(m: Machine, name: str, call: Call, package: str = "") -> Value:
    """A call that the catalog lacks. It keeps the rows of its argument and makes no step."""
    for value in call.values:
        if isinstance(value, Function):
            m.explore(value)  # a callback, such as a tuner's objective
    given = [*call.args, *(v for key, v in call.kwargs.items() if key not in ("size", "shape"))]
    parts = all_data(m, [value for value in given if not isinstance(value, Scalar)])
    main = primary(parts) if parts else None
    if name[:1].isupper() and not (
        main and call.args and main.rows.loaded and main.shape is not Shape.SUMMARY
    ):
        return estimators.unknown_model(m, name, call)
    if main is None:
        if package in sys.stdlib_module_names:
            return Scalar()
        return m.unknown(loaded=name.startswith(("load", "fetch", "make_", "read")))
    result = main.derived() if package in _ELEMENTWISE else m.through_unknown(main)
    for part in parts:
        if part.shape is not Shape.SUMMARY or main.shape is Shape.SUMMARY:
            result.influences |= part.influences
    result.is_encoded = True
    result.mask = main.mask if package in _ELEMENTWISE else None
    return result


def _load(m: Machine, entry: Entry, call: Call) -> Value:
    if saved := files.read_back(m, call):
        return saved
    rows = [data for data in all_data(m, call.args) if data.shape is Shape.ROW]
    if entry.has("one_row"):
        sample = (rows[0] if rows else m.unknown()).derived(shape=Shape.ROW)
        sample.influences = frozenset()
        return sample
    is_literal = bool(call.args) and all(isinstance(value, Const) for value in call.values)
    key = (entry.name, *(value.key for value in call.values)) if is_literal else None
    return m.unknown(loaded=True, key=key)


def _blank(m: Machine, entry: Entry, call: Call) -> Value:
    blank = m.unknown()
    blank.is_blank = True
    return blank


def _table(m: Machine, entry: Entry, call: Call) -> Value:
    source = call.get(0, "data", "object")
    data = as_data(m, source)
    if data is None:
        is_names = isinstance(source, Scalar) or (isinstance(source, Seq) and source.items)
        return (
            source
            if source and is_names and entry.name in ("array", "Index")
            else _blank(m, entry, call)
        )
    table = data.derived()
    table.mask = data.mask
    if entry.name == "DataFrame" and data.shape is Shape.COLUMN:
        table.shape = Shape.TABLE
    names = call.kwargs.get("columns")
    if isinstance(names, Seq) and table.influences and table.shape is not Shape.SUMMARY:
        table.influences = frozenset((influence, None) for influence, _ in table.influences)
    return table


def _dataset(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    X, y = named.get("X"), named.get("y")
    if isinstance(X, Seq) and not X.open and len(X.items) == 2 and y is None:
        X, y = X.values
    dataset = as_table(m, X).derived(shape=Shape.TABLE)
    labels = as_data(m, y)
    dataset.labels = labels.columns if labels else frozenset()
    return dataset


def _subset(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    data, index = as_table(m, named.get("X")), as_data(m, named.get("indices"))
    if index and index.shape is Shape.INDEX:
        return selection.by_index(m, data, index)
    return m.through_unknown(data) if constant(named.get("indices")) is not None else data.derived()


def _where(m: Machine, entry: Entry, call: Call) -> Value:
    if len(call.args) > 1:
        return _combine(m, entry, call)
    flags = as_data(m, call.get(0))
    return selection.where(m, flags) if flags else m.unknown()


def _combine(m: Machine, entry: Entry, call: Call) -> Value:
    if len(call.args) == 1 and isinstance(call.args[0], Scalar):
        return call.args[0]
    parts = all_data(m, [value for value in call.values if not isinstance(value, Scalar)])
    return combined(m, parts, fills=entry.name in ("where", "nan_to_num")) or Scalar()


def _delete(m: Machine, entry: Entry, call: Call) -> Value:
    named = call.named(entry)
    data = as_table(m, named.get("X"))
    if constant(named.get("axis"), 0) == 0:
        return selection.drop_rows(m, data, named.get("obj"))
    return columns.drop(m, data, named.get("obj"))


def _as_method(name: str | None = None) -> Callable[[Machine, Entry, Call], Value]:
    """A function that does what a method of its first argument does."""

    def call_method(m: Machine, entry: Entry, call: Call) -> Value:
        data = as_data(m, call.get(0, "left", "data"))
        if data is None:
            return Scalar()
        return tables.method(m, data, name or entry.name, Call(call.args[1:], call.kwargs))

    return call_method


def _metric(m: Machine, entry: Entry, call: Call) -> Value:
    values, first = call.values, call.get(0, "estimator")
    if entry.has("predicts") and isinstance(first, Estimator | Instance):
        values = [m.call_method(first, "predict", Call([call.get(1, "X") or NONE]))]
    elif entry.name == "crosstab" and not any(data.influences for data in all_data(m, values)):
        return Scalar()
    return scoring.score(m, entry, values)


def _choose(m: Machine, entry: Entry, call: Call) -> Value:
    data = as_data(m, call.get(0, "a"))
    return (scoring.choose(m, data) or data.derived()) if data else Scalar()


def _keep(m: Machine, entry: Entry, call: Call) -> Value:
    value = call.get(0, "iterable") or Scalar()
    if isinstance(value, Data):
        return value.derived()
    return value.duplicate() if isinstance(value, Mutable) and "copy" in entry.name else value


def _clone(m: Machine, entry: Entry, call: Call) -> Value:
    def clone(value: Value) -> Value:
        if not isinstance(value, Estimator):
            return m.unknown() if isinstance(value, Data) else value
        twin = value.duplicate()
        twin.fits, twin.learned = (), frozenset()
        return twin

    return m.each(call.get(0, "estimator") or NONE, clone)


def _configure(m: Machine, entry: Entry, call: Call) -> Value:
    m.routes_metadata |= "enable_metadata_routing" in call.kwargs
    return NONE


def _search_path(m: Machine, entry: Entry, call: Call) -> Value:
    if call.args and isinstance(folder := constant(call.args[-1]), str):
        m.loader.finder.add_root(folder)
    return NONE


_ROLES: dict[Role, Callable[[Machine, Entry, Call], Value]] = {
    "sampler": estimators.construct,
    "splitter": estimators.construct,
    "transformer": estimators.construct,
    "model": estimators.construct,
    "search": estimators.construct,
    "pipeline": estimators.construct,
    "loss": estimators.construct,
    "split": splitting.split,
    "split_parts": splitting.split_function,
    "cross_validate": cross_validation.cross_validate,
    "sample": lambda m, entry, call: sampling.run_sampler(m, Op.UNDERSAMPLE, entry.name, call),
    "resample": sampling.resample,
    "shuffle": sampling.resample,
    "choice": sampling.choice,
    "positions": sampling.index_range,
    "random_mask": sampling.random_mask,
    "repeat": sampling.repeat,
    "stack": sampling.stack,
    "unique": sampling.unique,
    "where": _where,
    "delete": _delete,
    "difference": _as_method("difference"),
    "member": _as_method("isin"),
    "subset": _subset,
    "augment": sampling.augment,
    "statistic": statistics.statistic,
    "rescale": statistics.rescale,
    "train": fitting.train,
    "metric": _metric,
    "choose": _choose,
    "load": _load,
    "unpickle": lambda m, entry, call: files.read_back(m, call) or unknown_call(m, "load", call),
    "save": files.save,
    "fresh": _blank,
    "table": _table,
    "dataset": _dataset,
    "combine": _combine,
    "merge": _as_method("merge"),
    "keep": _keep,
    "method": _as_method(),
    "clone": _clone,
    "partial": lambda m, entry, call: Bound(call.get(0) or NONE, tuple(call.args[1:]), call.kwargs),
    "generator": lambda m, entry, call: Library(
        "random" if entry.name == "Random" else "numpy.random"
    ),
    "delayed": lambda m, entry, call: call.get(0) or NONE,
    "configure": _configure,
    "search_path": _search_path,
    "exit": lambda m, entry, call: BUILTINS["exit"](m, "exit", call),
    "scalar": lambda m, entry, call: Scalar(),
}
