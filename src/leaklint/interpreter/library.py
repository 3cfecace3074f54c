"""The dispatcher: look a function, method or attribute up in the catalog, and run its role."""

import re

from leaklint.catalog import ESTIMATOR_MEMBERS, TABLE_ATTRIBUTES, TABLE_METHODS, WELL_KNOWN
from leaklint.catalog.entry import Entry
from leaklint.graph.gaps import Reason
from leaklint.interpreter import roles, unknown_calls
from leaklint.interpreter.estimators import choosing, estimators, guessing, linear
from leaklint.interpreter.files import storage
from leaklint.interpreter.frameworks import registry
from leaklint.interpreter.python.builtins import BUILTINS
from leaklint.interpreter.rows import ordering
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_data
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.texts import text_of
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Data,
    Estimator,
    Grouped,
    Library,
    Method,
    Scalar,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import columns

MAX_NESTING = 12
_MAY_WRITE = re.compile(r"(?i)checkpoint|download|retrieve|fetch|save|write|dump|export|extract")
_PLOTTING = frozenset({"matplotlib", "seaborn", "plotly", "pylab", "bokeh", "altair", "IPython"})


def call_function(m: Machine, function: Library, call: Call) -> Value:
    if entry := function.entry:
        if function.name in m.declared:
            m.graph.declared_calls.add(function.name)
        if entry.role in ("fresh", "random_mask") and constant(call.kwargs.get("requires_grad")):
            return linear.parameter(m)
        if entry.role in roles.FUNCTIONS:
            return roles.FUNCTIONS[entry.role](m, entry, call)
        data = as_data(m, call.get(0, "left", "data"))
        return _run(m, entry, data, Call(call.args[1:], call.kwargs)) if data else Scalar()
    if adapter := registry.handler(function.name):
        return adapter(m, call)
    package, _, name = function.name.partition(".")
    if package == "builtins" and name in BUILTINS:
        return BUILTINS[name](m, name, call)
    if package in _PLOTTING:
        return Scalar()
    if _MAY_WRITE.search(name):
        storage.note_obtained(m, filter(None, map(text_of, call.values)))
    return unknown_calls.function(m, name.rpartition(".")[2] or package, call, package)


def only_reads(function: Library) -> bool:
    """Whether the function is a plot, a metric, a statistic or a division."""
    known = ("metric", "statistic", "split", "cross_validate")
    return function.name.partition(".")[0] in _PLOTTING or bool(
        function.entry and function.entry.role in known
    )


def table_method(m: Machine, data: Data, name: str, call: Call) -> Value:
    if data.model is None and _shows_model(data, name, call):
        data.model = m.learners.get(data) or estimators.unknown_model(m, data.name)
    if data.rows.loaded and (result := _through_accessor(m, data, name, call)):
        return result
    if data.model and (result := estimator_method(m, data.model, name, call)):
        return result
    entry = TABLE_METHODS.get(name)
    result = (
        _run(m, entry, data, call)
        if entry
        else unknown_calls.method(m, Entry(name, "keep"), data, call)
    )
    if constant(call.kwargs.get("inplace")) is True and isinstance(result, Data):
        m.replace(data, result)
        return NONE
    return result


def _through_accessor(m: Machine, data: Data, name: str, call: Call) -> Value | None:
    """pandas-ml's `frame.fit_sample(frame.imbalance.over_sampling.SMOTE())`."""
    known, sampler = WELL_KNOWN.get(name), call.get(0)
    if known and known.role == "sampler":
        return estimators.construct(m, known, call)
    if name in ("fit_sample", "fit_resample") and isinstance(sampler, Estimator):
        return m.item(m.call_method(sampler, name, Call([data, data])), Const(0))
    return None


def _run(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    if entry.has("chooses") and (choice := choosing.position(m, data)):
        return choice
    return roles.ON_TABLES[entry.role](m, entry, data, call)


def _shows_model(data: Data, name: str, call: Call) -> bool:
    if data.rows.loaded:  # what an unknown call made of rows may be a model that was fitted on them
        return name.startswith("predict") and estimators.is_method(name)
    if name == "transform":  # a table's `transform` takes a function, a transformer's a table
        return isinstance(call.get(0), Data)
    return estimators.is_method(name) and data.shape is not Shape.SUMMARY


def group_method(m: Machine, grouped: Grouped, name: str, call: Call) -> Value:
    if grouped.window:
        return ordering.moved(grouped.data, grouped.window)
    entry = TABLE_METHODS.get(name)
    if entry and entry.role in roles.ON_GROUPS:
        return roles.ON_GROUPS[entry.role](m, entry, grouped, call)
    m.gap(Reason.ROWS_LOST, name)
    return m.unknown()


def table_attribute(m: Machine, data: Data, name: str) -> Value:
    if data.model:
        return estimator_attribute(m, data.model, name)
    if entry := TABLE_ATTRIBUTES.get(name):
        return roles.OF_TABLES[entry.role](m, entry, data)
    column = columns.select(m, data, Const(name))
    if data in m.learners:  # `result.model`
        m.learners[column] = m.learners[data]
    return column


def estimator_method(m: Machine, estimator: Estimator, name: str, call: Call) -> Value | None:
    """Call a method, or return None if it is not one that we know."""
    entry = ESTIMATOR_MEMBERS.get(name)
    if estimator.entry.role == "splitter" and not (entry and entry.role == "make_folds"):
        return Scalar()
    if entry is None or entry.role not in roles.ON_ESTIMATORS:
        return (
            estimator
            if name.startswith("set")
            else guessing.metric_method(m, estimator, name, call)
        )
    m.hand_over(call.kwargs.values())
    if m.frame.nesting > MAX_NESTING:
        m.gap(Reason.RECURSION, name)
        return None
    if not m.spend():
        return None
    with m.entered() as frame:
        frame.nesting += 1
        return roles.ON_ESTIMATORS[entry.role](m, entry, estimator, call)


def estimator_attribute(m: Machine, estimator: Estimator, name: str) -> Value:
    if entry := ESTIMATOR_MEMBERS.get(name):
        if entry.role not in roles.OF_ESTIMATORS:
            return Method(estimator, name)
        if value := roles.OF_ESTIMATORS[entry.role](m, entry, estimator):
            return value
    return estimator.arguments.get(name) or Scalar(m.token(estimator.token, name))
