"""A graph as text, for `--show-graph`."""

from collections.abc import Iterator

from leaklint.graph.columns import Columns, Loaded, Name, Names, Source, Sources
from leaklint.graph.events import Fit, Prediction
from leaklint.graph.graph import Graph
from leaklint.graph.influences import in_order
from leaklint.graph.offsets import OWN_ROW, Distance
from leaklint.graph.order import Order
from leaklint.graph.rows import Division, Learning, Rows, Step, latest_first
from leaklint.graph.site import Site

MAX_DEPTH = 2
"""How many written columns deep a column's sources are shown."""


def dump(graph: Graph) -> Iterator[str]:
    """Rows that lead to no division, model or learned thing are left out."""
    uses: list[Fit | Prediction] = [*dict.fromkeys(graph.fits), *graph.predictions]
    if graph.is_apart and not (uses or graph.divisions):
        return
    learned = in_order((pair for use in uses for pair in use.influences), Learning)
    ends = [use.rows for use in uses] + [learning.rows for learning in learned]
    ends += [part for division in graph.divisions for part in division.parts]
    writer = _Writer(graph.path)
    yield f"graph of {graph.path}" + ", for a function that nothing calls" * graph.is_apart
    for rows in reversed(latest_first(set[Rows]().union(*(end.ancestry for end in ends)))):
        yield f"  r{rows.number} = {writer.origin_of(rows)}"
    for learning in learned:
        place = writer.place(learning.site)
        yield f"  {learning.name} learns from r{learning.rows.number} at {place}"
    for use in sorted(uses, key=lambda use: use.site.serial):
        yield from writer.use(use)
    for choice in graph.choices:
        rows = choice.scores[-1].prediction.rows
        yield f"  a choice by {choice.kind} on r{rows.number} at {writer.place(choice.site)}"
    for gap in graph.gaps.values():
        yield f"  gap at {writer.place(gap.site)}: {gap.reason.value}" + (
            gap.detail and f" ({gap.detail})"
        )


class _Writer:
    def __init__(self, path: str) -> None:
        self._path = path

    def place(self, site: Site) -> str:
        span = site.label("").span
        cell = "" if span.cell is None else f"cell {span.cell}, "
        return ("" if span.path == self._path else f"{span.path}, ") + f"{cell}line {span.line}"

    def origin_of(self, rows: Rows) -> str:
        cause, parents = rows.cause, [f"r{parent.number}" for parent in rows.parents]
        if isinstance(cause, Step):
            what = f"{cause.op.value} of {parents[0]}" + (cause.name and f" by {cause.name}")
        elif isinstance(cause, Division):
            side = rows.fact and rows.fact.value
            what = f"side {side} of the {cause.kind.value} of {parents[0]} by {cause.name}"
        elif parents:
            return (" or " if rows.guards else " + ").join(parents)
        else:
            return "loaded" if rows.loaded else "unknown"
        return f"{what} at {self.place(cause.site)}{self._order(cause.order)}"

    def _order(self, order: Order | None) -> str:
        if order is None:
            return ""
        by = f" by {_names(order.by)}" if order.by else ""
        by += " backward" * order.is_backward
        return f", {order.arrangement.value}{by} at {self.place(order.site)}"

    def use(self, use: Fit | Prediction) -> Iterator[str]:
        verb = "is fitted" if isinstance(use, Fit) else "predicts"
        model = use.model.name or "a model"
        yield f"  {model} {verb} on r{use.rows.number} at {self.place(use.site)}"
        if isinstance(use, Fit):
            yield from self._columns("feature", use.columns)
            yield from self._columns("label", use.labels)
        else:
            for score in use.scores:
                yield f"    scored by {score.metric.name} at {self.place(score.site)}"

    def _columns(self, role: str, columns: Columns) -> Iterator[str]:
        lines = (f"{_name(name)}: {self._sources(each)}" for name, each in columns.known.items())
        yield from (f"    {role} {line}" for line in sorted(lines))
        if columns.rest:
            less = f" less {_names(columns.dropped)}" if columns.dropped else ""
            yield f"    {role}s{less}: {self._sources(columns.rest)}"
        if not columns.is_resolved:
            yield f"    the {role}s are not resolved"

    def _sources(self, sources: Sources, depth: int = 0) -> str:
        return ", ".join(sorted(self._source(source, depth) for source in sources)) or "no column"

    def _source(self, source: Source, depth: int) -> str:
        column, offsets = source
        if isinstance(column, Loaded):
            table = _name(column.table)
            text = (
                table if column.name in (None, column.table) else f"{_name(column.name)} of {table}"
            )
        else:
            reads = (
                f" from ({self._sources(column.sources, depth + 1)})" if depth < MAX_DEPTH else ""
            )
            text = f"{_name(column.name)} written at {self.place(column.site)}{reads}"
        rows = dict.fromkeys(map(_distance, offsets))
        return text if offsets == OWN_ROW else f"{text} at row {' to '.join(rows)}"


def _distance(distance: Distance) -> str:
    unknown = sorted(f"{times:+}?" for _, times in distance.unknown)
    return "".join([f"{distance.rows:+g}"] * bool(distance.rows) + unknown) or "0"


def _name(name: Name | None) -> str:
    if name is None or isinstance(name, str):
        return str(name)
    if name.kind == "table":
        return f"r{name.key}" if isinstance(name.key, int) else str(name.key)
    return f"column {name.key}" if name.kind == "position" else f"<{name.kind}>"


def _names(names: Names) -> str:
    return ", ".join(sorted(map(_name, names)))
