"""The user's own classes, and their instances, which may be models."""

from leaklint.catalog import FRAMEWORKS, neural
from leaklint.catalog.entry import Entry, names_with
from leaklint.catalog.estimator_members import MEMBERS
from leaklint.catalog.frameworks import INHERITED
from leaklint.interpreter.estimators import estimators, guessing, networks, scoring
from leaklint.interpreter.python.functions import call_function
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_data, as_table
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Bound,
    Class,
    Estimator,
    Function,
    Instance,
    Library,
    Method,
    Seq,
    Value,
    constant,
)

_FITS = ("fit", "fit_transform")
_PREDICTS = names_with(MEMBERS, "predict")


def new_instance(m: Machine, cls: Class, call: Call | None = None) -> Instance:
    bases = [base for base in cls.ancestors if isinstance(base, Library)]
    entry = next((base.entry for base in bases if base.entry), Entry(cls.name, "model"))
    model = Estimator(entry._replace(name=cls.name), m.site(), dict(call.kwargs) if call else {})
    model.stateful |= any(base.name.rpartition(".")[2] in neural.NETWORK_BASES for base in bases)
    return Instance(cls, {}, model)


def instantiate(m: Machine, cls: Class, call: Call) -> Instance:
    instance = new_instance(m, cls, call)
    initialiser = cls.find("__init__")
    if isinstance(initialiser, Function):
        call_function(m, initialiser, Call([instance, *call.args], call.kwargs, call.open))
    else:  # a dataclass or a named tuple
        instance.names.update(zip(cls.fields, call.args, strict=False))
        instance.names.update(call.kwargs)
        if isinstance(finisher := cls.find("__post_init__"), Function):
            call_function(m, finisher, Call([instance]))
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
    if name == "module" and instance.model.stateful:  # of a `DataParallel`
        return instance
    if estimators.is_method(name):
        return Method(instance, name)
    instance.names[name] = m.unknown(name=name)
    return instance.names[name]


def call_instance(m: Machine, instance: Instance, call: Call) -> Value:
    if instance.model.stateful:
        return networks.call(m, instance.model, call, networks.is_loss(instance))
    return instance_method(m, instance, "__call__", call) or m.unknown()


def _framework_base(cls: Class) -> Library | None:
    bases = (base for base in cls.ancestors if isinstance(base, Library))
    return next((base for base in bases if base.name.partition(".")[0] in FRAMEWORKS), None)


def instance_method(m: Machine, instance: Instance, name: str, call: Call) -> Value | None:
    """Call a method. Return None if neither the class nor the catalog knows it."""
    cls = instance.cls
    if name == "forward" and instance.model.stateful:
        return call_instance(m, instance, call)
    if name not in instance.names and not cls.find(name):
        if name in INHERITED and (base := _framework_base(cls)):
            return m.call_method(base, name, Call([instance, *call.args], call.kwargs))
        if name == "fit_transform" and cls.find("transform"):  # as TransformerMixin does
            instance_method(m, instance, "fit", call)
            return instance_method(m, instance, "transform", Call([call.get(0, "X") or NONE]))
        result = m.known_method(instance.model, name, call)
        return instance if result is instance.model else result
    fits, predictions = len(m.graph.fits), len(m.graph.predictions)
    with m.entered() as frame:
        if name in _FITS and cls.find("transform") and not frame.fitting:
            frame.fitting = (m.site(), cls.name)
        result = m.call(instance_attribute(m, instance, name), call)
    # A model written from scratch is fitted and used as a whole.
    if name == "fit" and cls.find("predict") and as_data(m, call.get(0)):
        if fits == len(m.graph.fits):
            m.known_method(instance.model, name, call)
        else:  # it wraps another model, through which it may not predict
            m.heap.touch(instance.model)
            instance.model.fits = (m.graph.fits[-1],)
    elif name in _PREDICTS and predictions == len(m.graph.predictions):
        return scoring.predict(m, instance.model, as_table(m, call.get(0, "X")))
    elif (fits, predictions) == (len(m.graph.fits), len(m.graph.predictions)):
        if not (name.startswith("__") or cls.find("transform")):
            return guessing.after_call(m, name, instance, call, result)
    return result


def record(m: Machine, entry: Entry, call: Call) -> Value:
    """`namedtuple("Part", "X y")`."""
    given = call.get(1, "field_names") or NONE
    names = [constant(value) for value in (given.values if isinstance(given, Seq) else [given])]
    fields = [word for name in names for word in str(name).replace(",", " ").split()]
    return Class(str(constant(call.get(0))), [], {}, fields)
