"""The handler of each role in the catalog, for each kind of receiver."""

from collections.abc import Callable

from leaklint.catalog.entry import Entry, Role
from leaklint.interpreter import unknown_calls
from leaklint.interpreter.estimators import (
    choosing,
    cross_validation,
    estimator_attributes,
    estimator_methods,
    estimators,
    fitting,
    layers,
    linear,
    networks,
)
from leaklint.interpreter.files import (
    archives,
    configuration,
    folders,
    loaders,
    paths,
    samples,
    saving,
)
from leaklint.interpreter.python import builtins, classes, containers, imports
from leaklint.interpreter.rows import ordering, sampling, selection, splitting, stacking
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_table
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Bound,
    Const,
    Data,
    Estimator,
    Grouped,
    Indexer,
    Library,
    Scalar,
    Value,
)
from leaklint.interpreter.tables import (
    attributes,
    column_expressions,
    columns,
    constructors,
    elementwise,
    filters,
    groups,
    joins,
    mapping,
    masks,
    operators,
    sequences,
    statistics,
)


def _loaded(m: Machine, call: Call) -> Value:
    """Unknown content, which is the same each time that one path is read."""
    loaded, path = unknown_calls.function(m, "load", call), call.get(0)
    if isinstance(loaded, Data) and isinstance(path, Const):
        same = m.unknown(loaded=True, key=("unpickled", path.key))
        same.rows.source = same.rows.source or loaded.rows.source
        return same
    return loaded


FUNCTIONS: dict[Role, Callable[[Machine, Entry, Call], Value]] = {
    "sampler": estimators.construct,
    "splitter": estimators.construct,
    "transformer": fitting.construct,
    "model": estimators.construct,
    "search": estimators.construct,
    "pipeline": estimators.construct,
    "loss": estimators.construct,
    "augmenter": estimators.construct,
    "split": splitting.split,
    "split_parts": loaders.random_split,
    "split_table": splitting.split_table,
    "split_inside": splitting.split_inside,
    "cross_validate": cross_validation.cross_validate,
    "run_sampler": sampling.sampler_function,
    "resample": sampling.resample,
    "shuffle": sampling.resample,
    "choice": sampling.choice,
    "positions": sampling.positions,
    "random_mask": sampling.random_mask,
    "repeat": sampling.repeat,
    "stack": stacking.stack,
    "unique": sampling.unique,
    "where": elementwise.where,
    "delete": filters.delete,
    "compress": filters.compress,
    "subset": loaders.subset,
    "weighted_sampler": sampling.weighted_sampler,
    "dates": statistics.dates,
    "default_dict": containers.default_dict,
    "best_few": lambda m, entry, call: builtins.BUILTINS["sorted"](
        m, "sorted", Call(call.args[1:2], call.kwargs)
    ),
    "explainer": estimators.explainer,
    "parameter": lambda m, entry, call: linear.parameter(m),
    "record": classes.record,
    "seed": loaders.seed,
    "load_parts": loaders.load_parts,
    "augment": sampling.augment,
    "statistic": statistics.statistic,
    "rescale": statistics.rescale,
    "train": fitting.train,
    "metric": statistics.metric,
    "choose": choosing.position_function,
    "product": linear.product_function,
    "solve": linear.solve,
    "initialise": networks.initialise,
    "load": saving.load,
    "unpickle": lambda m, entry, call: saving.unpickle(m, entry, call) or _loaded(m, call),
    "load_settings": lambda m, entry, call: configuration.load(m, entry, call) or _loaded(m, call),
    "load_model": saving.load_model,
    "save": saving.save,
    "serialise": saving.serialise,
    "open": lambda m, entry, call: saving.open_file(m, entry.name, call),
    "archive": archives.open_archive,
    "list_files": folders.list_files,
    "walk": folders.walk,
    "make_folder": folders.make_folder,
    "save_sample": samples.save,
    "copy_file": samples.copy,
    "copy_folder": folders.copy_folder,
    "path": paths.function,
    "change_folder": paths.change_folder,
    "default": paths.default,
    "mapping": lambda m, entry, call: builtins.BUILTINS["dict"](m, entry.name, call),
    "fresh": constructors.blank,
    "table": constructors.table,
    "dataset": constructors.dataset,
    "column": column_expressions.column,
    "column_statistic": column_expressions.statistic,
    "combine": elementwise.combine,
    "keep": constructors.keep,
    "clone": estimators.clone,
    "partial": lambda m, entry, call: Bound(call.get(0) or NONE, tuple(call.args[1:]), call.kwargs),
    "generator": lambda m, entry, call: Library(
        "random" if entry.name == "Random" else "numpy.random"
    ),
    "delayed": lambda m, entry, call: call.get(0) or NONE,
    "configure": estimators.configure,
    "search_path": imports.search_path,
    "exit": lambda m, entry, call: builtins.exit_program(m, entry.name, call),
    "scalar": lambda m, entry, call: Scalar(),
}
"""A function with any other role is that method of its first argument."""

ON_TABLES: dict[Role, Callable[[Machine, Entry, Data, Call], Value]] = {
    "sample": sampling.sample,
    "sample_by": groups.sample_by,
    "head": filters.head,
    "tail": filters.tail,
    "skip": filters.skip,
    "slice": filters.slice_rows,
    "extremes": filters.extremes,
    "evaluate": filters.evaluate,
    "take": filters.take,
    "filter": filters.filter_rows,
    "query": filters.query,
    "drop": filters.drop,
    "dropna": filters.dropna,
    "dedupe": filters.dedupe,
    "unique": filters.unique,
    "difference": filters.difference,
    "reshape": filters.reshape,
    "append": stacking.append,
    "repeat": sampling.repeat_method,
    "random_split": splitting.random_split,
    "named_split": splitting.named_split,
    "compare": masks.compare,
    "connect": masks.connect,
    "negate": lambda m, entry, data, call: operators.negate(m, data),
    "member": masks.member,
    "between": masks.between,
    "is_null": masks.is_null,
    "duplicated": masks.duplicated,
    "where": lambda m, entry, data, call: selection.where(m, data),
    "select": columns.select_method,
    "assign": columns.assign,
    "insert": columns.insert,
    "pop": columns.pop,
    "rename": columns.rename,
    "merge": joins.merge,
    "arithmetic": elementwise.arithmetic,
    "product": linear.product_method,
    "rescale": statistics.rescale_method,
    "keep": elementwise.keep,
    "to_list": lambda m, entry, data, call: elementwise.to_list(data),
    "sort": sequences.sort,
    "shuffle": lambda m, entry, data, call: ordering.shuffled(m, data),
    "shift": sequences.shift,
    "window": sequences.window,
    "statistic": statistics.statistic_method,
    "length": lambda m, entry, data, call: attributes.length(m, data),
    "group": groups.group,
    "aggregate": lambda m, entry, data, call: statistics.reduce(
        m, "agg", data, call.kwargs.get("axis")
    ),
    "pivot": groups.pivot,
    "reset_index": lambda m, entry, data, call: groups.as_rows(m, data),
    "map": mapping.map_values,
    "transform": mapping.transform,
    "apply": mapping.apply,
    "pipe": mapping.pipe,
    "rows": mapping.rows,
    "labelled_rows": mapping.labelled_rows,
    "items": mapping.items,
    "keys": mapping.keys,
    "save": saving.save_method,
    "read": saving.read_whole,
    "save_sample": samples.save_method,
    "augment": lambda m, entry, data, call: sampling.augmented(m, entry.name, data),
    "backward": lambda m, entry, data, call: networks.backward(
        m, as_table(m, call.get(0)) if not data.influences else data
    ),
    "index": unknown_calls.method,
    "group_size": unknown_calls.method,
    "group_value": unknown_calls.method,
    "group_position": unknown_calls.method,
}


def _on_each_group(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    return ON_TABLES[entry.role](m, entry, groups.one_group(m, grouped), call)


def _on_all_rows(m: Machine, entry: Entry, grouped: Grouped, call: Call) -> Value:
    return ON_TABLES[entry.role](m, entry, grouped.data, call)


ON_GROUPS: dict[Role, Callable[[Machine, Entry, Grouped, Call], Value]] = {
    "sample": _on_each_group,
    "head": _on_each_group,
    "tail": _on_each_group,
    "take": _on_each_group,
    "rescale": groups.rank,
    "group_position": groups.position,
    "keep": _on_all_rows,
    "arithmetic": _on_all_rows,
    "shift": _on_all_rows,
    "window": _on_all_rows,
    "apply": groups.apply,
    "transform": groups.transform,
    "filter": groups.filter_groups,
    "statistic": groups.aggregate,
    "aggregate": groups.aggregate,
    "length": groups.aggregate,
    "group_size": groups.aggregate,
}
"""After a method with any other role, the rows are lost."""

OF_TABLES: dict[Role, Callable[[Machine, Entry, Data], Value]] = {
    "indexer": lambda m, entry, data: Indexer(data, entry.has("positional")),
    "keep": attributes.keep,
    "whole": attributes.whole,
    "shape": attributes.shape,
    "length": lambda m, entry, data: attributes.length(m, data),
    "transpose": attributes.transpose,
    "index": attributes.index,
    "scalar": attributes.scalar,
}

ON_ESTIMATORS: dict[Role, Callable[[Machine, Entry, Estimator, Call], Value | None]] = {
    "fit": estimator_methods.fit,
    "fit_transform": estimator_methods.fit_transform,
    "fit_predict": estimator_methods.fit_predict,
    "apply_fitted": estimator_methods.transform,
    "undo": estimator_methods.undo,
    "predict": estimator_methods.predict,
    "score": estimator_methods.score,
    "fit_resample": estimator_methods.fit_resample,
    "make_folds": estimator_methods.make_folds,
    "set_params": estimator_methods.set_params,
    "prepare": estimator_methods.prepare,
    "reset": networks.reset,
    "hold": layers.add_layer,
    "flow": loaders.flow,
    "cross_validate": cross_validation.cross_validate_method,
    "split_inside": splitting.split_by_block,
    "fitted_output": lambda m, entry, estimator, call: m.attribute(estimator, entry.name),
    "weights": lambda m, entry, estimator, call: (
        estimator if entry.has("view") else estimator.duplicate()
    ),
    "save": saving.save_model,
    "load_weights": saving.load_weights,
    "list_files": folders.flow_from_folder,
    "augment": folders.flow,
    "same_object": estimator_methods.same_object,
    "importances": lambda m, entry, estimator, call: m.attribute(estimator, entry.name),
}

OF_ESTIMATORS: dict[Role, Callable[[Machine, Entry, Estimator], Value | None]] = {
    "importances": estimator_attributes.importances,
    "fitted_statistic": estimator_attributes.fitted_statistic,
    "fitted_output": estimator_attributes.fitted_output,
    "sample_indices": estimator_attributes.sample_indices,
    "out_of_bag": estimator_attributes.out_of_bag,
    "steps": lambda m, entry, estimator: estimator.steps,
    "best": estimator_attributes.best,
    "inner": lambda m, entry, estimator: estimator,
}
