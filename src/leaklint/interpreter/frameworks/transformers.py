"""Hugging Face's `Trainer`, which is given its rows when it is made."""

from functools import partial

from leaklint.catalog.entry import Entry
from leaklint.interpreter.estimators import guessing
from leaklint.interpreter.files import loaders
from leaklint.interpreter.state.adapted import Adapted, Callback
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import NONE, Estimator, Instance, Scalar, Value, is_given

_SIGNATURE = Entry("", "model", signature="model args data_collator train_dataset eval_dataset")
_METHODS = ("train", "evaluate", "predict")


class Trainer(Adapted):
    def __init__(self, m: Machine, call: Call) -> None:
        self._given, self._site = call.named(_SIGNATURE), m.site()
        model = self._given.get("model", NONE)
        self._model = guessing.as_model(m, model if is_given(model) else Scalar())

    def attribute(self, m: Machine, name: str) -> Value:
        return self._model if name == "model" else self._given.get(name) or m.unknown(name=name)

    def method(self, m: Machine, name: str, call: Call) -> Value:
        if name not in _METHODS:
            return m.unknown()
        own = self._given.get("train_dataset" if name == "train" else "eval_dataset")
        rows = own if name == "train" else call.get(0, "eval_dataset", "test_dataset") or own
        if not is_given(rows):
            return m.unknown()
        if name != "train":
            return m.known_method(self._model, name, Call([loaders.data_set(m, rows)])) or NONE
        if is_given(self._given.get("model_init")):
            self._model = guessing.as_model(m, Scalar())
        m.known_method(self._model, "fit", Call([loaders.data_set(m, rows)], self._settings(m)))
        for choice in (choice for fit in self._model.fits for choice in fit.choices):
            choice.given = self._site
        return m.unknown()

    def _settings(self, m: Machine) -> dict[str, Value]:
        options, held = self._given.get("args"), self._given.get("eval_dataset")
        settings = {"callbacks": self._given.get("callbacks", NONE)}
        if is_given(held):
            settings["validation_data"] = loaders.data_set(m, held)
        if isinstance(options, Estimator) and (best := options.arguments.get(_KEEPS_BEST)):
            settings[_KEEPS_BEST] = best
        return settings


_KEEPS_BEST = "load_best_model_at_end"


def _derived(m: Machine, instance: Instance, call: Call) -> None:
    """A class that derives from `Trainer`, most often to change the loss."""
    trainer = Trainer(m, call)
    for name in _METHODS:
        if not instance.cls.find(name):
            instance.names[name] = Callback(partial(trainer.method, m, name))


_NAMES = ("transformers.Trainer", "transformers.Seq2SeqTrainer", "trl.SFTTrainer")
CALLS = dict.fromkeys(_NAMES, Trainer)
BASES = dict.fromkeys(_NAMES, _derived)
