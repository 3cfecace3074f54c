"""Notebooks that were saved as scripts by Jupytext, Databricks or nbconvert."""

import ast
import re
from itertools import pairwise

from leaklint.sources.lines import STRING

_MARKER = r"(?m)^# ?(?:%%(?: |$)|In\[[ \d]*\]:|COMMAND -{10}$)"


def cell_bounds(text: str) -> list[tuple[int, int]]:
    """Where each cell of an exported notebook starts and ends; nothing for a plain script."""
    starts = [marker.start() for marker in re.finditer(_MARKER, text)]
    return list(pairwise([0, *starts, len(text)])) if starts else []


def uncomment_magics(text: str) -> str:
    """Bring back the magics that run Python, which Jupytext and Databricks turn into comments."""
    if text.startswith("# Databricks notebook source"):
        text = re.sub(
            r"(?m)^(# MAGIC %(?:python|%time|%capture) *)((?:\n# MAGIC(?: .*)?$)+)",
            lambda cell: "if 1:".ljust(len(cell[1])) + cell[2].replace("\n# MAGIC", "\n" + " " * 7),
            text,
        )
    elif "# %" not in text or not re.search(r"(?m)^# ?(?:%%(?: |$)| +jupytext:)", text):
        return text
    return re.sub(
        r"(?m)^([ \t]*)(# (?:MAGIC )?)(%(?:time|prun|run)|\w+ = %time)(?= )",
        lambda line: line[1] + line[3] + " " * len(line[2]),
        text,
    )


def wrapped_magic(line: str) -> tuple[str, tuple[int, ...]] | None:
    """Unwrap nbconvert's `get_ipython().run_cell_magic("time", "", "...")` and its kin.

    Return the IPython source, and the offset in `line` of each of its characters and of its end.
    """
    call = re.fullmatch(
        r"get_ipython\(\)\.(?:run_(cell|line)_magic\(\s*u?['\"](\w+)['\"],|magic\()"
        rf"(?:\s*u?(?:{STRING}),(?!\s*\)))?\s*u?({STRING}),?\s*\)\s*",
        line,
        re.DOTALL,
    )
    if call is None:
        return None
    kind, name, literal = call.groups()
    source = {"cell": f"%%{name}\n", "line": f"%{name} ", None: "%"}[kind]
    quote = 3 if literal.startswith(('"""', "'''")) else 1
    start = call.start(3) + quote
    offsets = [start] * len(source)
    escape = r"\\(?:[\\'\"nrt\n]|x[\da-fA-F]{2}|u[\da-fA-F]{4})"
    for piece in re.finditer(f"{escape}|.", literal[quote:-quote], re.DOTALL):
        character = ast.literal_eval(f'"{piece[0]}"') if len(piece[0]) > 1 else piece[0]
        source += character
        offsets += [start + piece.start()] * len(character)
    return source, (*offsets, call.end(3) - quote)
