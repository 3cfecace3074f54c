"""Tokens, which stand for values that are known only by how they were computed."""

from collections.abc import Hashable


class Token:
    """Equal to itself alone. One that is made without parts is a value like no other."""

    __slots__ = ("parts",)

    def __init__(self, parts: tuple[Hashable, ...] = ()) -> None:
        self.parts = parts


class Tokens(dict[tuple[Hashable, ...], Token]):
    """One token for each distinct computation, such as `("+", left, right)`.

    Unlike a hash it cannot collide, and unlike nested tuples it is compared in constant time.
    """

    def __missing__(self, parts: tuple[Hashable, ...]) -> Token:
        token = self[parts] = Token(parts)
        return token
