"""The standard streams, which may be closed, full or no longer read."""

import io
import os
import sys
from typing import TextIO

from leaklint.report.text import printable


def prepare() -> None:
    """Make any text writable. What is written to a closed stream is dropped."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name) or open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)


def settle(stream: TextIO) -> None:
    """Write what is waiting, or drop it, so that Python does not fail on it at exit."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def tell(text: str) -> None:
    """Write to standard error. A failure there has nowhere to be reported."""
    if sys.stderr:
        try:
            sys.stderr.write(text)
        except OSError:
            settle(sys.stderr)


def complain(message: str) -> None:
    tell(f"leaklint: {printable(message)}\n")


def warn(message: str) -> None:
    complain(f"warning: {message}")
