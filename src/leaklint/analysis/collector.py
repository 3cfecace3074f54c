"""Garbage collection in leaklint's own processes. An editor's or a kernel's is left alone."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_may_freeze = False


@contextmanager
def one_file() -> Iterator[None]:
    """Collect what checking a file leaves behind."""
    global _may_freeze
    _may_freeze = True
    try:
        yield
    finally:
        _may_freeze = False
        gc.collect(0)


def parsed() -> None:
    """Hide the file's syntax trees from the collector. They are most of its objects, and having
    no cycles they are freed without it."""
    global _may_freeze
    if _may_freeze:
        gc.freeze()
    _may_freeze = False  # a later parse would hide the cycles of the analysis before it
