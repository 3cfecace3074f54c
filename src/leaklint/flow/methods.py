"""The table of what each method of a table does. The modules that know a method fill it."""

from collections.abc import Callable

from leaklint.flow.machine import Call, Machine
from leaklint.flow.values import (
    Bound,
    Data,
    Function,
    Library,
    Method,
    Value,
)

Handler = Callable[[Machine, Data, Call], Value]


CALLABLES = (Function, Bound, Library, Method)


HANDLERS: dict[str, Handler] = {}


def handles(names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names.split(), handler))
        return handler

    return register
