"""What the interpreter knows of a value.

Values that Python could change in place are `Mutable`, and are changed only through `Heap`, so
that a branch can be undone and merged.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple, Self

from leaklint.catalog.entry import Entry, Trait
from leaklint.graph.columns import NO_COLUMNS, NO_NAMES, Columns, Names
from leaklint.graph.components import Component, Setting
from leaklint.graph.events import Fit
from leaklint.graph.gaps import Reason
from leaklint.graph.identity import Token
from leaklint.graph.influences import NO_INFLUENCES, Influences
from leaklint.graph.offsets import Offsets
from leaklint.graph.order import Order
from leaklint.graph.rows import Division, Learning, Op, Rows
from leaklint.graph.site import Fact, Site, next_serial

if TYPE_CHECKING:
    import libcst as cst

    from leaklint.sources.program import Statement


class Value:
    __slots__ = ("_token",)
    _token: Token

    @property
    def token(self) -> Token:
        """Stands in the graph for this very object."""
        try:
            return self._token
        except AttributeError:
            self._token = Token()
            return self._token

    @property
    def key(self) -> Hashable:
        """Equal for values that are known to be equal."""
        return self.token


class Const(Value):
    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    @property
    def key(self) -> Hashable:
        return ("const", self.value)


NONE, TRUE, FALSE = Const(None), Const(True), Const(False)


class Scalar(Value):
    """An unknown value that holds no rows: a number, a string, a list of column names."""

    __slots__ = (
        "_key",
        "counts",
        "fact",
        "is_element",
        "length_of",
        "listed_at",
        "names",
        "picks",
        "share",
        "text",
    )

    def __init__(self, key: Token | None = None, length_of: Rows | None = None) -> None:
        self._key = key or Token()
        self.length_of = length_of
        """The rows whose number this value derives from."""
        self.share: float | None = 1 if length_of else None
        self.counts = False
        """It is a loop's counter, so as an index it picks one row."""
        self.is_element = False
        """It is one element of a list, such as one column's name."""
        self.listed_at = 0
        """For the names of a table's columns, or one of them, when they were read."""
        self.picks: Data | None = None
        """The index of which it is one element."""
        self.names: Names = NO_NAMES
        """It is one of these strings."""
        self.fact: Fact | None = None
        """It is true exactly when this holds."""
        self.text: str | None = None
        """For a string or a path, what is known of it."""

    @property
    def key(self) -> Hashable:
        return self._key


class Mutable(Value):
    __slots__: tuple[str, ...] = ()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.become(self)
        return twin

    def duplicate(self) -> Self:
        """A copy that the program makes, where `copy` is one for the heap."""
        return self.copy()

    def become(self, other: Self) -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(other, name))


class Shape(Enum):
    TABLE = "table"
    COLUMN = "column"
    ROW = "row"
    """One row or batch at a time. `rows` are those that it is taken from."""
    INDEX = "index"
    """Positions or labels. `rows` are those that it picks."""
    SUMMARY = "summary"
    """Computed over rows, and no longer aligned with them."""


class Mask(NamedTuple):
    """How a boolean array picks rows."""

    fact: Fact
    op: Op = Op.SELECT
    by_value: bool = False
    through: Rows | None = None
    """It picks the rows that correspond to these."""
    varies: bool = False
    learned: tuple[Learning, ...] = ()
    """The statistics that decide which rows it picks."""


class Data(Mutable):
    """A table or array, or an unknown value that may be one."""

    __slots__ = (
        "base",
        "columns",
        "identity",
        "influences",
        "is_blank",
        "is_encoded",
        "is_list",
        "is_transposed",
        "labels",
        "mask",
        "model",
        "name",
        "order",
        "path",
        "rows",
        "shape",
        "summary",
        "text",
        "view",
        "whole",
    )

    def __init__(
        self,
        rows: Rows,
        columns: Columns,
        shape: Shape = Shape.TABLE,
        influences: Influences = NO_INFLUENCES,
        name: str = "",
    ) -> None:
        self.rows = rows
        self.columns = columns
        self.shape = shape
        self.influences = influences
        self.name = name
        """The variable through which it was last read."""
        self.summary: tuple[Learning, ...] = ()
        """The statistics that a summary is made of."""
        self.mask: Mask | None = None
        self.is_encoded = False
        """It went through an unknown call or a one-hot encoding, so it may have a new shape."""
        self.is_list = False
        """It is a Python list, so `+` stacks rows."""
        self.is_transposed = False
        """Its rows may lie along the second axis."""
        self.is_blank = False
        """It was made empty, as by `np.zeros`, to be filled."""
        self.identity: Token | None = None
        """For a computed number, how it was computed."""
        self.base: Rows | None = None
        """The rows that a positional index counts. For a transposed stack, its rows."""
        self.labels: Columns = NO_COLUMNS
        """The labels that a dataset carries beside its features."""
        self.view: tuple[Data, Names] | None = None
        """The table and columns that change when this value is changed in place."""
        self.whole: Data | None = None
        """For a loader or a subset, the data set that it draws from. For a list, what its blocks
        were cut from."""
        self.order: Order | None = None
        self.path: Value | None = None
        """For an open file, or what was read from it whole, its path."""
        self.text: str | None = None
        """For the names of files, what is known of each."""
        self.model: Estimator | None = None
        """What the value turned out to be, once it was used as a model."""

    @property
    def key(self) -> Hashable:
        if self.mask:
            return self.mask.fact
        if self.summary and not self.identity:
            return tuple((s.name, s.rows, s.columns) for s in self.summary)
        return self.identity or (self.rows, self.columns.names)

    def derived(self, rows: Rows | None = None, shape: Shape | None = None) -> Data:
        """A new value with the same content, perhaps on other rows."""
        data = Data(
            rows or self.rows, self.columns, shape or self.shape, self.influences, self.name
        )
        data.summary, data.labels, data.base = self.summary, self.labels, self.base
        data.is_transposed, data.is_encoded = self.is_transposed, self.is_encoded
        data.order, data.text = self.order, self.text
        return data

    @property
    def is_rows(self) -> bool:
        """Whether it is known to hold rows of a table."""
        return self.rows.loaded and self.shape not in (Shape.SUMMARY, Shape.INDEX)


class Item(NamedTuple):
    value: Value
    site: Site | None = None
    """Where it was added, if that was after the list was made."""
    is_sample: bool = False
    """It was loaded and added within one turn of a loop, so it is one row of the list."""


class Seq(Mutable):
    """A list, tuple or set. An open one holds its items in unknown number and order."""

    __slots__ = ("depth", "items", "open", "order", "owner")

    def __init__(self, items: tuple[Item, ...], is_open: bool = False) -> None:
        self.items = items
        self.open = is_open
        self.depth = 0
        """How many loops were running when it was made."""
        self.order: Order | None = None
        """For a list of rows, how it was reordered in place."""
        self.owner: Estimator | None = None
        """The pipeline whose steps these are."""

    @classmethod
    def of(cls, *values: Value, is_open: bool = False) -> Seq:
        return cls(tuple([Item(value) for value in values]), is_open)

    @property
    def values(self) -> list[Value]:
        return [item.value for item in self.items]

    @property
    def key(self) -> Hashable:
        if self.open or any(type(item.value) is not Const for item in self.items):
            return self.token
        return tuple(item.value.key for item in self.items)


class Dict(Mutable):
    __slots__ = ("entries", "factory", "open", "site")

    def __init__(self, entries: dict[Hashable, tuple[Value, Value]], is_open: bool = False) -> None:
        self.entries = entries
        """Each key's `key`, to the key and its value. It is replaced, never changed."""
        self.open = is_open
        self.site: Site | None = None
        self.factory: Value | None = None
        """What makes the value for a new key, in a `defaultdict`."""

    def named(self) -> dict[str, Value]:
        return {
            key.value: value
            for key, value in self.entries.values()
            if isinstance(key, Const) and isinstance(key.value, str)
        }


class Estimator(Mutable):
    """A library object: a model, transformer, sampler, splitter, search or pipeline."""

    __slots__ = (
        "arguments",
        "best",
        "fits",
        "learned",
        "picked",
        "record",
        "stateful",
        "steps",
    )

    def __init__(
        self, entry: Entry, site: Site, arguments: dict[str, Value], is_open: bool = False
    ) -> None:
        self.record = Component(entry, site, open=is_open)
        self.arguments: dict[str, Value] = {}
        self.stateful = entry.has("stateful")
        """A new fit starts from the weights of the last."""
        self.configure(arguments)
        self.fits: tuple[Fit, ...] = ()
        self.learned: Influences = NO_INFLUENCES
        self.steps: Value | None = None
        self.best: Estimator | None = None
        self.picked: Data | None = None
        """A sampler's `sample_indices_`, or the rows on which a detector was fitted."""

    @property
    def entry(self) -> Entry:
        return self.record.entry

    @property
    def site(self) -> Site:
        return self.record.site

    @property
    def name(self) -> str:
        return self.entry.name

    def has(self, *traits: Trait) -> bool:
        return self.entry.has(*traits)

    def configure(self, arguments: dict[str, Value]) -> None:
        self.arguments = self.arguments | arguments
        self.stateful |= constant(arguments.get("warm_start")) is True
        self.record.settings = self.record.settings | {
            name: _setting(value) for name, value in arguments.items()
        }

    def duplicate(self) -> Estimator:
        twin = self.copy()
        twin.record = replace(self.record)
        return twin


def _setting(value: Value) -> Setting:
    if isinstance(value, Dict):
        return Setting("dict", value.site)
    return Setting(
        "constant" if type(value) is Const else "list" if type(value) is Seq else "other"
    )


class Scope:
    __slots__ = ("names", "outer", "parent", "path", "serial", "stars")

    def __init__(self, parent: Scope | None, path: str) -> None:
        self.names: dict[str, Value] = {}
        self.serial = next_serial()
        self.parent = parent
        self.path = path
        self.outer: dict[str, Scope] = {}
        """The names declared `global` or `nonlocal`, with their scopes."""
        self.stars: list[str] = []
        """The library modules imported with `*`."""

    @property
    def top(self) -> Scope:
        return self.parent.top if self.parent else self


@dataclass(eq=False, slots=True)
class Function(Value):
    name: str
    node: cst.FunctionDef | cst.Lambda
    statement: Statement
    scope: Scope
    defaults: dict[str, Value]
    decorators: frozenset[str] = frozenset()
    owner: Class | None = None

    @property
    def full_name(self) -> str:
        return f"{self.owner.name}.{self.name}" if self.owner else self.name


@dataclass(eq=False, slots=True)
class Class(Value):
    name: str
    ancestors: list[Value]
    """Its bases and theirs, each once, in the order in which they are searched."""
    names: dict[str, Value]
    fields: list[str] = field(default_factory=list)

    def find(self, name: str, inherited: bool = False) -> Value | None:
        classes = self.ancestors if inherited else [self, *self.ancestors]
        return next(
            (c.names[name] for c in classes if isinstance(c, Class) and name in c.names), None
        )


@dataclass(eq=False, slots=True)
class Instance(Value):
    cls: Class
    names: dict[str, Value]
    model: Estimator
    """Stands for the instance wherever it is fitted or scored as a whole."""


@dataclass(eq=False, slots=True)
class Super(Value):
    instance: Instance
    cls: Class


class Problem(NamedTuple):
    reason: Reason
    detail: str
    unread: str = ""


@dataclass(eq=False, slots=True)
class Module(Value):
    """One of the user's own modules."""

    name: str
    path: str
    scope: Scope
    is_started: bool = False
    problem: Problem | None = None
    """Why it was not run."""


@dataclass(eq=False, slots=True)
class Library(Value):
    """A name from outside the user's code, by its dotted path."""

    name: str
    entry: Entry | None = None

    @property
    def key(self) -> Hashable:
        return self.name


@dataclass(eq=False, slots=True)
class Bound(Value):
    """A callable with some arguments already given."""

    function: Value
    args: tuple[Value, ...]
    kwargs: dict[str, Value] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Method(Value):
    """A method of a library object that has not been called yet."""

    receiver: Value
    name: str


@dataclass(eq=False, slots=True)
class Either(Value):
    options: tuple[Value, ...]


@dataclass(eq=False, slots=True)
class Stream(Value):
    """An iterable of unknown length. Each call of `turn` gives an element."""

    turn: Callable[[], Value]
    over: object = None


@dataclass(eq=False, slots=True)
class Folds(Value):
    """What a splitter's `split` returns. Each turn is a new division of the rows."""

    splitter: Estimator
    template: Division
    data: Data
    turns: dict[Hashable, Seq] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Grouped(Value):
    data: Data
    by: Columns
    window: Offsets | None = None
    """The groups are the rows around each row, so their statistics stay in line with the rows."""
    as_rows: bool = False


@dataclass(eq=False, slots=True)
class Indexer(Value):
    """`.loc` or `.iloc`."""

    data: Data
    positional: bool


@dataclass(eq=False, slots=True)
class Axes(Value):
    """The keys of `x[a, b]`."""

    values: list[Value]


@dataclass(eq=False, slots=True)
class Slice(Value):
    lower: Value | None
    upper: Value | None
    step: Value | None


@dataclass(eq=False, slots=True)
class Expression(Value):
    """A polars or Spark column expression, which takes its rows from the table that uses it."""

    on: Callable[[Data], Value]
    alias: str | None = None


@dataclass(eq=False, slots=True)
class Deferred(Value):
    """An imported name whose module is run when the name is first used."""

    force: Callable[[], Value]


CALLABLES = (Function, Bound, Library, Method)
COUNTER = ("counter",)
"""The parts of a loop counter's token."""
UNROLLED = object()
"""Stands in `Frame.loops` for a loop that is run once for each of its known elements."""


def element() -> Scalar:
    scalar = Scalar()
    scalar.is_element = True
    return scalar


def counter(picks: Data | None = None) -> Scalar:
    scalar = Scalar(Token(COUNTER))
    scalar.counts, scalar.picks = True, picks
    return scalar


def options(value: Value) -> tuple[Value, ...]:
    return value.options if isinstance(value, Either) else (value,)


def constant(value: Value | None, default: object = None) -> object:
    """The value's Python value; `default` if it is absent, and `UNKNOWN` if it is not constant."""
    if value is None:
        return default
    return value.value if isinstance(value, Const) else UNKNOWN


def is_given(value: Value | None) -> bool:
    return constant(value) is not None


UNKNOWN = object()
