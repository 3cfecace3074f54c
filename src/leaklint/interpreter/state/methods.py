"""The table of what each method of a table does. The modules that know a method fill it."""

from collections.abc import Callable
from typing import TypeVar

from leaklint.interpreter.state.machine import Call, Machine
from leaklint.interpreter.state.values import (
    Bound,
    Data,
    Function,
    Library,
    Method,
    Value,
)

H = TypeVar("H")
Handler = Callable[[Machine, Data, Call], Value]


CALLABLES = (Function, Bound, Library, Method)


HANDLERS: dict[str, Handler] = {}


def registrar(table: dict[str, H]) -> Callable[[str], Callable[[H], H]]:
    """A decorator that enters a function in the table under each of some names."""

    def under(names: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            table.update(dict.fromkeys(names.split(), handler))
            return handler

        return register

    return under


handles = registrar(HANDLERS)
