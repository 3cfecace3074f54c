"""Methods and functions that work cell by cell, and keep the rows."""

from leaklint.catalog.entry import Entry
from leaklint.interpreter.rows import (
    selection,
)
from leaklint.interpreter.state.calls import Call
from leaklint.interpreter.state.data import (
    all_data,
    as_data,
    combined,
)
from leaklint.interpreter.state.machine import Machine
from leaklint.interpreter.state.values import (
    Const,
    Data,
    Dict,
    Expression,
    Scalar,
    Shape,
    Value,
    constant,
)
from leaklint.interpreter.tables import (
    columns,
    operators,
)


def keep(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    same = data.derived()
    same.mask = data.mask
    return same


def to_list(data: Data) -> Data:
    listed = data.derived()
    listed.is_list, listed.mask = True, data.mask
    return listed


def arithmetic(m: Machine, entry: Entry, data: Data, call: Call) -> Value:
    given = [operators.resolved(m, value, data) for value in call.values]
    if entry.has("columns") and isinstance(fillings := call.named(entry).get("value"), Dict):
        for key, value in fillings.entries.values():  # `fillna({"age": middle})`
            data = columns.written(m, data, key, value, partly=True)
        return data.derived()
    if entry.has("filters") and len(given) == 1 and _picks_rows(m, data, call.values[0]):
        return m.call_method(data, "filter", Call(call.values))
    if (strategy := constant(call.kwargs.get("strategy"))) in ("mean", "min", "max"):
        given.append(m.call_method(data, str(strategy), Call([])))
    others = all_data(m, given)
    if data.shape is Shape.SUMMARY:  # `correlations.where(upper_half)`
        others = [other for other in others if other.rows.loaded or other.shape is Shape.SUMMARY]
    result = combined(m, [data, *others], fills=entry.has("fills"))
    assert result
    if data.rows.loaded and data.shape is not Shape.SUMMARY:
        result.rows, result.shape = data.rows, data.shape
        result.columns = result.columns.called(data.columns.names)
    if entry.has("in_place"):
        m.replace(data, result)
    return result


def _picks_rows(m: Machine, data: Data, test: Value) -> bool:
    """Spark's `where` is a filter. That of pandas blanks whole rows when it tests one column."""
    if not isinstance(test, Data):
        return isinstance(test, Expression | Const)
    if test.mask is None or data.shape is not Shape.TABLE or test.shape is not Shape.COLUMN:
        return False
    return not test.mask.learned or "pyspark" in m.loader.libraries


def combine(m: Machine, entry: Entry, call: Call) -> Value:
    if len(call.args) == 1 and isinstance(call.args[0], Scalar):
        return call.args[0]
    parts = all_data(m, [value for value in call.values if not isinstance(value, Scalar)])
    return combined(m, parts, fills=entry.has("fills")) or Scalar()


def where(m: Machine, entry: Entry, call: Call) -> Value:
    """`np.where`: a choice of values, or with one argument the positions at which a mask holds."""
    if len(call.args) > 1:
        return combine(m, entry, call)
    flags = as_data(m, call.get(0))
    if flags and flags.shape is Shape.SUMMARY:
        return flags.derived()  # the positions of columns, which the statistics have picked
    return selection.where(m, flags) if flags else m.unknown()
