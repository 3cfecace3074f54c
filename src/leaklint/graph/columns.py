"""The names of columns."""

Columns = frozenset[str]
"""The table columns from which a value derives. `@...` is a whole table, `#...` a position."""


NO_COLUMNS: Columns = frozenset()


def is_named(column: str | None) -> bool:
    return column is not None and not column.startswith(("?", "#", "@"))
