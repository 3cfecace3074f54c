"""The user's own functions and classes."""

from collections.abc import Iterator

import libcst as cst

from leaklint.catalog import neural, scikit_learn
from leaklint.catalog.entry import Entry
from leaklint.interpreter.estimators import estimator_methods, estimators, scoring
from leaklint.interpreter.state.data import all_data, as_data, as_table, primary
from leaklint.interpreter.state.machine import Call, Frame, Machine
from leaklint.interpreter.state.values import (
    NONE,
    Bound,
    Class,
    Const,
    Data,
    Dict,
    Estimator,
    Function,
    Instance,
    Library,
    Method,
    Scope,
    Seq,
    Value,
)

MAX_CALL_DEPTH = 16
_FITS = ("fit", "fit_transform")


def parameters(function: Function) -> tuple[list[str], list[str]]:
    """The names of the positional parameters, and of those that are keywords only."""
    params = function.node.params
    positional = [param.name.value for param in (*params.posonly_params, *params.params)]
    return positional, [param.name.value for param in params.kwonly_params]


def call_function(m: Machine, function: Function, call: Call) -> Value:
    frames = m.frames
    if (
        m.fuel <= 0
        or len(frames) >= MAX_CALL_DEPTH
        or any(frame.function.node is function.node for frame in frames)
    ):
        return m.unknown()
    m.called.add(function.node)
    scope = Scope(function.scope, function.scope.path)
    scope.names = _bind(m, function, call)
    outer = (
        m.scope,
        m.statement,
        m.statement_node,
        m.node,
        m.caller,
        m.guard,
        m.returning,
        m.sampler_site,
        m.callee_is_uncertain,
    )
    frame = Frame(function, m.guard)
    m.caller, m.scope, m.statement = m.site(), scope, function.statement
    m.returning, m.sampler_site, m.callee_is_uncertain = False, None, False
    frames.append(frame)
    m.run_body(function.node)
    frames.pop()
    (
        m.scope,
        m.statement,
        m.statement_node,
        m.node,
        m.caller,
        m.guard,
        m.returning,
        m.sampler_site,
        m.callee_is_uncertain,
    ) = outer
    if frame.yields.items:
        return frame.yields
    if not frame.returns:
        return NONE
    return m.heap.join([value for value, _ in frame.returns], [guard for _, guard in frame.returns])


def _bind(m: Machine, function: Function, call: Call) -> dict[str, Value]:
    positional, keywords = parameters(function)
    names = dict(zip(positional, call.args, strict=False))
    extra = dict(call.kwargs)
    for name in (*positional[len(call.args) :], *keywords):
        default = None if call.open else function.defaults.get(name)
        names[name] = extra.pop(name) if name in extra else default or m.unknown(name=name)
    params = function.node.params
    if isinstance(params.star_arg, cst.Param):
        rest = call.args[len(positional) :]
        names[params.star_arg.name.value] = Seq.of(*rest, is_open=call.open)
    if params.star_kwarg:
        entries = {Const(name).key: (Const(name), value) for name, value in extra.items()}
        names[params.star_kwarg.name.value] = Dict(dict(entries.items()), call.open)
    return names


def explore(m: Machine, function: Function) -> None:
    """Run a function that nothing is seen to call, on unknown arguments, and undo its effects."""
    if function.node in m.called:
        return
    objects: dict[str, Value] = {
        name: value
        for name, value in function.defaults.items()
        if isinstance(value, Estimator | Function)
    }

    def run() -> None:
        args: list[Value] = []
        if function.owner and not function.decorators & {"staticmethod", "classmethod"}:
            args = [_new(m, function.owner)]
            initialiser = function.owner.find("__init__")
            if isinstance(initialiser, Function) and initialiser is not function:
                call_function(m, initialiser, Call(args, open=True))
        for data in _tables_in(call_function(m, function, Call(args, objects, open=True))):
            m.mark_read(data.rows)

    outer, m.is_exploring = m.is_exploring, True
    m.heap.attempt(run)
    m.is_exploring, m.exited = outer, False
    m.called.add(function.node)


def _tables_in(value: Value, depth: int = 0) -> Iterator[Data]:
    if isinstance(value, Data):
        yield value
    elif isinstance(value, Seq | Dict) and depth < 3:
        for item in value.values if isinstance(value, Seq) else value.named().values():
            yield from _tables_in(item, depth + 1)


def _new(m: Machine, cls: Class, call: Call | None = None) -> Instance:
    bases = [base for base in cls.ancestors if isinstance(base, Library)]
    entry = next((base.entry for base in bases if base.entry), Entry(cls.name, "model"))
    model = Estimator(entry._replace(name=cls.name), m.site(), dict(call.kwargs) if call else {})
    model.stateful |= any(base.name.rpartition(".")[2] in neural.NETWORK_BASES for base in bases)
    return Instance(cls, {}, model)


def instantiate(m: Machine, cls: Class, call: Call) -> Instance:
    instance = _new(m, cls, call)
    initialiser = cls.find("__init__")
    if isinstance(initialiser, Function):
        call_function(m, initialiser, Call([instance, *call.args], call.kwargs, call.open))
    else:  # a dataclass or a named tuple
        instance.names.update(zip(cls.fields, call.args, strict=False))
        instance.names.update(call.kwargs)
    return instance


def member(m: Machine, receiver: Instance | Class, found: Value) -> Value:
    """What reading a class's attribute through an instance or the class gives."""
    if not isinstance(found, Function) or "staticmethod" in found.decorators:
        return found
    if "classmethod" in found.decorators:
        return Bound(found, (receiver.cls if isinstance(receiver, Instance) else receiver,))
    if isinstance(receiver, Class):
        return found
    if found.decorators & {"property", "cached_property"}:
        return call_function(m, found, Call([receiver]))
    return Bound(found, (receiver,))


def instance_attribute(m: Machine, instance: Instance, name: str) -> Value:
    if value := instance.names.get(name):
        return value
    if found := instance.cls.find(name):
        return member(m, instance, found)
    if estimators.is_method(name):
        return Method(instance, name)
    instance.names[name] = m.unknown(name=name)
    return instance.names[name]


def call_instance(m: Machine, instance: Instance, call: Call) -> Value:
    if instance.model.stateful:
        return call_network(m, instance.model, call)
    return instance_method(m, instance, "__call__", call) or m.unknown()


def call_network(m: Machine, model: Estimator, call: Call) -> Value:
    parts = all_data(m, call.values)
    if model.entry.role == "loss":
        return scoring.score(m, model.entry, call.values)
    if not parts:
        return m.unknown()
    data = primary(parts)
    return (
        scoring.predict(m, model, data) if model.stateful and data.rows.loaded else data.derived()
    )


def instance_method(m: Machine, instance: Instance, name: str, call: Call) -> Value | None:
    """Call a method. Return None if neither the class nor the catalog knows it."""
    cls = instance.cls
    if name == "forward" and instance.model.stateful:
        return call_network(m, instance.model, call)
    if name not in instance.names and not cls.find(name):
        if name == "fit_transform" and cls.find("transform"):  # as TransformerMixin does
            instance_method(m, instance, "fit", call)
            return instance_method(m, instance, "transform", Call([call.get(0, "X") or NONE]))
        result = estimator_methods.method(m, instance.model, name, call)
        return instance if result is instance.model else result
    fits, predictions, outer = len(m.graph.fits), len(m.graph.predictions), m.fitting
    if name in _FITS and cls.find("transform") and not m.fitting:
        m.fitting = (m.site(), cls.name)
    result = m.call(instance_attribute(m, instance, name), call)
    m.fitting = outer
    # A model written from scratch is fitted and used as a whole.
    if (
        name == "fit"
        and cls.find("predict")
        and fits == len(m.graph.fits)
        and as_data(m, call.get(0))
    ):
        estimator_methods.method(m, instance.model, name, call)
    elif name in scikit_learn.PREDICT_METHODS and predictions == len(m.graph.predictions):
        return scoring.predict(m, instance.model, as_table(m, call.get(0, "X")))
    return result
