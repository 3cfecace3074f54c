"""Lightning: a `Trainer` asks a data module for its loaders, and fits and scores on them."""

from leaklint.interpreter.estimators import guessing
from leaklint.interpreter.frameworks import tasks
from leaklint.interpreter.python import containers
from leaklint.interpreter.state.adapted import Adapted
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import as_data
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    NONE,
    Const,
    Instance,
    Value,
    is_given,
)

_LOADERS = {"fit": "train", "validate": "val", "test": "test", "predict": "predict"}
"""Each stage is a method of the trainer, and has a loader."""


class Trainer(Adapted):
    def __init__(self, m: Machine, call: Call) -> None:
        self._callbacks = call.kwargs.get("callbacks", NONE)
        self._model: Value = NONE
        self._source: Value = NONE

    def method(self, m: Machine, name: str, call: Call) -> Value:
        if name not in _LOADERS:
            return m.unknown()
        kind = _LOADERS[name]
        self._model = _given(call.get(0, "model")) or self._model
        loader = _given(call.get(1, "dataloaders", f"{kind}_dataloaders", f"{kind}_dataloader"))
        source = _given(call.kwargs.get("datamodule"))
        if _has(loader, f"{kind}_dataloader"):
            source, loader = loader, None
        self._source = source or (self._model if name == "fit" else self._source)
        if loader is None:
            self._source = self._model if self._source is NONE else self._source
            _hook(m, self._source, "prepare_data")
            _hook(m, self._source, "setup", Const(name))
        rows = as_data(m, loader or _hook(m, self._source, f"{kind}_dataloader"))
        if rows is None:
            return m.unknown()
        given = Call([rows])
        if name == "fit":
            held = _given(call.get(2, "val_dataloaders"))
            held = held or _hook(m, self._source, "val_dataloader")
            given.kwargs = {"validation_data": held, "callbacks": self._callbacks}
        method = name if name in ("fit", "predict") else "evaluate"
        # A second `setup` resamples afresh. The overlap that follows is the resampling's own leak.
        is_redrawn = name != "fit" and loader is None and rows.rows.is_resampled
        return m.each(
            NONE if is_redrawn else self._model,
            lambda model: m.known_method(guessing.as_model(m, model), method, given) or NONE,
        )


def _given(value: Value | None) -> Value | None:
    return value if is_given(value) else None


def _has(owner: Value | None, hook: str) -> bool:
    return isinstance(owner, Instance) and owner.cls.find(hook) is not None


def _hook(m: Machine, owner: Value, name: str, *args: Value) -> Value:
    return m.each(
        owner, lambda each: m.call_method(each, name, Call([*args])) if _has(each, name) else NONE
    )


def _save_hyperparameters(m: Machine, call: Call) -> Value:
    """`self.hparams` is the one object that is passed, or else has the caller's arguments."""
    instance, *given = call.args or [NONE]
    if len(given) == 1 and not isinstance(given[0], Const):
        saved = given[0]
    else:
        names = m.frame.scope.names
        rest = m.frame.calls[-1].function.node.params.star_kwarg if m.frame.calls else None
        names = names | tasks.named_in(names.get(rest.name.value) if rest else None)
        saved = containers.dict_of(Call([], {k: v for k, v in names.items() if v is not instance}))
    m.set_attribute(instance, "hparams", saved)
    return NONE


CALLS = {
    f"{package}.{name}": handler
    for package in ("lightning", "pytorch_lightning")
    for name, handler in (("Trainer", Trainer), ("save_hyperparameters", _save_hyperparameters))
}
