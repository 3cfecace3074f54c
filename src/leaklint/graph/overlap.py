"""Whether two sets of rows share rows. Every answer needs evidence; without it, both are no."""

from collections.abc import Iterator

from leaklint.graph.columns import Names, Unnamed
from leaklint.graph.rows import Division, Kind, Op, Path, Rows, Step
from leaklint.graph.site import Guard, compatible

MAX_PATHS = 24
MAX_NODES = 40
_BY_POSITION: Names = frozenset({Unnamed("position", "of the row")})


def paths(rows: Rows) -> list[Path]:
    pending = [rows]
    while rows.paths is None:
        node = pending[-1]
        if waiting := [parent for parent in node.parents if parent.paths is None]:
            pending += waiting
        else:
            node.paths = _extend(pending.pop())
    return rows.paths


def _extend(node: Rows) -> list[Path]:
    if not node.parents:
        return [Path(node, (), ())]
    found: dict[object, Path] = {}
    for number, parent in enumerate(node.parents):
        guard = node.guards[number] if node.guards else ()
        for path in parent.paths or ():
            if not compatible(path.guard, guard):
                continue
            nodes = _with(path.nodes, node) if node.fact else path.nodes
            extended = Path(path.origin, nodes, (path.guard + guard)[-MAX_NODES:])
            twin = found.get((path.origin, nodes))
            if twin:  # the same rows on either branch
                extended = twin._replace(guard=tuple(f for f in twin.guard if f in extended.guard))
            found[path.origin, nodes] = extended
    extended_paths = list(found.values())
    if node.fact and isinstance(node.cause, Step) and node.cause.by_value:
        # Picking one class of a stack of classes leaves nothing of the others.
        fact = node.fact
        possible = [
            p
            for p in extended_paths
            if not any(n.fact and fact.contradicts(n.fact) for n in p.nodes)
        ]
        extended_paths = possible or extended_paths
    return extended_paths[:MAX_PATHS]


def _with(nodes: tuple[Rows, ...], node: Rows) -> tuple[Rows, ...]:
    if len(nodes) >= MAX_NODES:  # forget the oldest selection, but never a division
        oldest = next((n for n in nodes if isinstance(n.cause, Step)), nodes[0])
        nodes = tuple(n for n in nodes if n is not oldest)
    return (*nodes, node)


def pairs(one: Rows, other: Rows) -> Iterator[tuple[Path, Path]]:
    """The paths to the two sets that start at one origin and can be taken in one run."""
    if one.shares_origin(other):
        for a in paths(one):
            for b in paths(other):
                if a.origin is b.origin and compatible(a.guard, b.guard):
                    yield a, b


def own_nodes(path: Path, other: Path) -> list[Rows]:
    """The nodes that narrow one path and not the other."""
    facts = {node.fact for node in other.nodes}
    return [node for node in path.nodes if node.fact not in facts]


def contradiction(a: Path, b: Path) -> tuple[Rows, Rows] | None:
    """The first two nodes that no row can pass both of."""
    for one in a.nodes:
        for other in b.nodes:
            if one.fact and other.fact and one.fact.contradicts(other.fact):
                return one, other
    if dropping := _dropping(a, b):
        return dropping, b.nodes[-1]
    if dropping := _dropping(b, a):
        return a.nodes[-1], dropping
    return None


def _dropping(path: Path, other: Path) -> Rows | None:
    """The node that drops a stack of pieces, of which the other path leads to one."""
    for node in path.nodes:
        stack = node.cause.dropped if type(node.cause) is Step else None
        if stack and stack.is_union and other.nodes:
            if any(
                piece.origin is other.origin and not own_nodes(piece, other)
                for piece in paths(stack)
            ):
                return node
    return None


def _is_random(node: Rows) -> bool:
    cause = node.cause
    if isinstance(cause, Division):
        return not cause.ordered
    return cause is not None and cause.op is Op.DRAW


def _is_unknown(node: Rows) -> bool:
    return isinstance(node.cause, Step) and node.cause.op is Op.UNKNOWN


def _tests(node: Rows) -> Names:
    """What decides which rows pass the node: some columns, or the rows' position."""
    cause = node.cause
    while isinstance(cause, Step) and cause.dropped and not cause.columns:
        cause = cause.dropped.cause
    return cause.columns.names if isinstance(cause, Step) and cause.columns else _BY_POSITION


def _may_split(node: Rows) -> bool:
    """`~((kind == k) & (size > limit))` drops outliers, and is no split."""
    step = node.known_step
    is_trim = step is not None and bool(step.learned) and len(step.columns.names) > 1
    is_trim &= not (node.fact and node.fact.holds)
    return not (is_trim or _is_random(node) or _is_unknown(node))


def rivals(a: Path, b: Path) -> tuple[Rows, Rows] | None:
    """Two selections, one on each path, that pick differently by the same thing.

    Of several such pairs, the likeliest to be a split faces opposite ways, as `<` and `>` do.
    """
    others = [node for node in own_nodes(b, a) if _may_split(node)]
    found = None
    for one in own_nodes(a, b) if others else ():
        if _may_split(one):
            for other in others:
                if _tests(one) & _tests(other):
                    if one.fact and other.fact and one.fact.holds != other.fact.holds:
                        return one, other
                    found = found or (one, other)
    return found


def _may_be_twins(one: Rows, other: Rows) -> bool:
    """Whether two divisions may be arranged so that these two of their parts never meet."""
    a, b = one.cause, other.cause
    if not (isinstance(a, Division) and isinstance(b, Division) and one.fact and other.fact):
        return False
    if one.fact.value == other.fact.value:
        return False
    if a.kind is b.kind is Kind.FOLDS or a.seed is UNKNOWN_SEED or b.seed is UNKNOWN_SEED:
        return True
    if a.seed is None or a.seed != b.seed:
        return False
    # One seed gives one shuffle, so the smaller held-out part lies inside the larger.
    trained, held = (a, b) if one.fact.value == 0 else (b, a)
    if trained.held_share is None or held.held_share is None:
        return True
    return trained.held_share >= held.held_share


UNKNOWN_SEED = object()


def _meet(a: Path, b: Path, strict: bool) -> bool:
    if contradiction(a, b) or rivals(a, b):
        return False
    mine, theirs = own_nodes(a, b), own_nodes(b, a)
    if any(_may_be_twins(one, other) for one in mine for other in theirs):
        return False
    if strict:
        if any(map(_is_unknown, mine)):
            return False
        return all(map(_is_random, mine)) or all(map(_is_random, theirs))
    return not any(map(_is_unknown, mine)) or all(map(_is_random, theirs))


def meet(seen: Rows, held: Rows, strict: bool = False, guard: Guard = ()) -> bool:
    """Whether some of the `held` rows are among the `seen` ones, in a run that meets the guard.

    Unless `strict`, an unknown call is taken to have kept the rows that it was given.
    """
    return any(_meet(a, b, strict) for a, b in pairs(seen, held) if compatible(a.guard, guard))


def are_cut_apart(one: Rows, other: Rows) -> bool:
    """Whether they come from one table, and lie on two sides of a cut by position."""
    cuts = [contradiction(a, b) for a, b in pairs(one, other)]
    return bool(cuts) and all(
        cut and cut[0].known_step and cut[0].known_step.op is Op.SLICE for cut in cuts
    )


def contains(whole: Rows, part: Rows) -> bool:
    """Whether every row of `part`, on some path, is a row of `whole`."""
    return any(
        not own_nodes(a, b) and not any(map(_is_unknown, own_nodes(b, a)))
        for a, b in pairs(whole, part)
    )
