"""Run parsing and analysis with room for deeply nested code."""

import gc
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

STACK_BYTES = 128 << 20
RECURSION_LIMIT = 40_000

T = TypeVar("T")
_NAME = "leaklint-analysis"
_one_at_a_time = threading.Lock()


def on_large_stack(work: Callable[[], T]) -> T:
    """Do the work on a thread with a large stack, and with the garbage collector paused.

    LibCST's parser recurses in native code, where an overflow would kill the process. The
    collector would spend a third of the time walking syntax trees that are still in use.
    """
    if threading.current_thread().name == _NAME:
        return work()
    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:  # a panic in the parser is no `Exception`
            errors.append(error if isinstance(error, Exception) else RuntimeError(error))

    with _one_at_a_time:
        limit, was_collecting = sys.getrecursionlimit(), gc.isenabled()
        stack = threading.stack_size(STACK_BYTES)
        sys.setrecursionlimit(max(limit, RECURSION_LIMIT))
        gc.disable()
        try:
            thread = threading.Thread(target=run, name=_NAME, daemon=True)
            thread.start()
            thread.join()
        finally:
            threading.stack_size(stack)
            sys.setrecursionlimit(limit)
            if was_collecting:
                gc.enable()
    if errors:
        raise errors[0]
    return results[0]
