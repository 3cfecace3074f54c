"""All that leans on LibCST's private parts. `tests/test_libcst_private.py` fails if they change."""

from collections.abc import Mapping
from functools import lru_cache
from threading import Lock
from typing import cast

import libcst as cst
from libcst.metadata import CodeRange, PositionProvider

_PATCHING = Lock()
"""Without it, a second thread would take the patch for the original, and put that back."""


@lru_cache(maxsize=4096)
def parse(text: str) -> cst.Module:
    # A node validates itself whenever it is made, which guards trees that are built by hand. For
    # the parser's own nodes that only costs a quarter of the time, and rejects `a if b else(c)`.
    with _PATCHING:
        validate = cst.CSTNode.__post_init__
        try:
            cst.CSTNode.__post_init__ = tuple  # type: ignore[assignment]
            return cst.parse_module(text)
        finally:
            cst.CSTNode.__post_init__ = validate  # type: ignore[method-assign]


@lru_cache(maxsize=256)
def ranges_in(module: cst.Module) -> Mapping[cst.CSTNode, CodeRange]:
    # `resolve` would also walk the whole tree, for batched providers of which there are none.
    ranges = PositionProvider()._gen(cst.MetadataWrapper(module, unsafe_skip_copy=True))
    return cast("Mapping[cst.CSTNode, CodeRange]", ranges)
