"""marimo notebooks, whose cells are functions that run in the order of their dependencies."""

from graphlib import CycleError, TopologicalSorter

import libcst as cst
from libcst.helpers import get_full_name_for_node

from leaklint.sources.program import BrokenCell, Statement


def _as_cell(node: cst.CSTNode) -> cst.FunctionDef | None:
    if type(node) is cst.FunctionDef and any(
        get_full_name_for_node(each.decorator) == "app.cell" for each in node.decorators
    ):
        return node
    return None


def body_of(node: cst.BaseStatement) -> cst.CSTNode:
    """What running the statement runs. marimo lets only one cell define each name, so the cells'
    bodies can share the module's namespace."""
    cell = _as_cell(node)
    return cell.body if cell else node


def _returned(cell: cst.FunctionDef) -> list[str]:
    last = cell.body.body[-1]
    last = last.body[-1] if isinstance(last, cst.SimpleStatementLine) else last
    if not isinstance(last, cst.Return):
        return []
    values = (
        [e.value for e in last.value.elements]
        if isinstance(last.value, cst.Tuple)
        else [last.value]
    )
    return [value.value for value in values if isinstance(value, cst.Name)]


def in_order(body: list[Statement | BrokenCell]) -> list[Statement | BrokenCell]:
    cells = {s: cell for s in body if isinstance(s, Statement) and (cell := _as_cell(s.node))}
    if not cells:
        return body
    definer = {name: statement for statement, cell in cells.items() for name in _returned(cell)}
    needs = {
        statement: [definer[p.name.value] for p in cell.params.params if p.name.value in definer]
        for statement, cell in cells.items()
    }
    try:
        ordered = list(TopologicalSorter(needs).static_order())
    except CycleError:
        ordered = list(cells)
    return [statement for statement in body if statement not in cells] + [*ordered]
