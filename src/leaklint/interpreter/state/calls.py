"""The arguments of a call."""

from dataclasses import dataclass, field
from functools import cache

from leaklint.catalog.entry import Entry
from leaklint.interpreter.state.values import Value


@dataclass(slots=True)
class Call:
    args: list[Value]
    kwargs: dict[str, Value] = field(default_factory=dict)
    open: bool = False
    """There may be more arguments, behind a `*` or `**` that could not be followed."""

    def get(self, position: int | None, *names: str) -> Value | None:
        if position is not None and position < len(self.args):
            return self.args[position]
        return next((self.kwargs[name] for name in names if name in self.kwargs), None)

    def named(self, entry: Entry) -> dict[str, Value]:
        """The arguments, under the names that the catalog gives them."""
        named, args = dict(self.kwargs), self.args
        for position, name, keyword in _parameters(entry.signature):
            if position is not None and position < len(args):
                named[name] = args[position]
            elif keyword in self.kwargs:
                named[name] = self.kwargs[keyword]
        return named

    @property
    def values(self) -> list[Value]:
        return [*self.args, *self.kwargs.values()]


@cache
def _parameters(signature: str) -> list[tuple[int | None, str, str]]:
    """Each parameter's position, the part that it plays, and its own name."""
    positional, _, keywords = signature.partition("*")
    places: list[tuple[int | None, str]] = [*enumerate(positional.split())]
    places += [(None, parameter) for parameter in keywords.split()]
    return [(place, *parameter.partition("=")[::2]) for place, parameter in places]
