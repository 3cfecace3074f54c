"""The bound on work, counted in statements run and in objects compared or copied."""

from collections.abc import Hashable

AT_START = 100_000
PER_STATEMENT = 500
PER_STATEMENT_ONCE_SPENT = 30


class Budget:
    """Each statement adds to it when it first runs, so the cost of a program is linear in its size.

    That goes on after it has been spent. A call that runs away thus costs the repeats inside it,
    and the code that follows is still checked.
    """

    def __init__(self) -> None:
        self.left = AT_START
        self.paid = 0
        """How many statements have run."""
        self.was_spent = False
        self._seen: set[Hashable] = set()

    def earn(self) -> None:
        self.left = max(self.left, 0) + (
            PER_STATEMENT_ONCE_SPENT if self.was_spent else PER_STATEMENT
        )

    def pay_for(self, statement: Hashable) -> None:
        self.left -= 1
        self.paid += 1
        if statement not in self._seen:
            self._seen.add(statement)
            self.earn()
