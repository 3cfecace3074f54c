"""IPython's syntax. It is masked in place, so that offsets into the text stay true."""

import re

_REST = r"(?:[^\\\n]++|\\.|\\\Z)*+"
_AUTOMAGIC = (
    r"(?:pip3?|conda|cd|ls|cat|mkdir|rm|cp|mv|env|run|matplotlib|load_ext|pylab)"
    r"[ \t]++(?!(?:in|is|if|not|and|or)\b)(?:[\w/~$'\"]|\.[./]|--?[a-zA-Z])(?![ \t]*=)"
)
_BINDING = r"\(?[\w, \t.\[\]]++\)?[ \t]*+=[ \t]*+"
_HELP = r"[\w.*]++(?:\(\))?\?\??[ \t]*+(?=\n|\Z)"
MAGIC_LINE = rf"(?:[%!?]|>>> |{_AUTOMAGIC}|{_BINDING}[%!]){_REST}|{_HELP}"
_RUNS_PYTHON = rf"({_BINDING})?(?:%(?:time|prun)|>>>)(?:[ \t]+-[a-zA-Z]\b(?: \d+)?)*[ \t]+(?=\S)"
_PYTHON_CELLS = ("time", "timeit", "capture", "prun")
_CELL_MAGIC = re.compile(r"(?:[ \t]*+(?:#[^\n]*+)?\n)*+[ \t]*+%%(\w++)[^\n]*+")


def cell_magics(text: str) -> list[str]:
    """The names of the cell magics that are stacked at the top of a cell."""
    names, position = [], 0
    while magic := _CELL_MAGIC.match(text, position):
        names.append(magic[1])
        position = magic.end()
    return names


def is_python_cell(magics: list[str]) -> bool:
    return all(name in _PYTHON_CELLS for name in magics)


def python_prefix(line: str) -> re.Match[str] | None:
    """Match what stands before the Python in `%time f()` or `x = %time f()`."""
    return re.match(_RUNS_PYTHON, line)


def mask(line: str) -> str:
    """Python of the same length that binds the names that the magic line binds."""
    binding = re.match(rf"{_BINDING}(?=[%!])", line)
    return ((binding[0] if binding else "") + "_").ljust(len(line))


def run_target(line: str) -> str | None:
    """The file that a `%run` line names."""
    run = re.match(r"""%?run(?:[ \t]+-\w\b)*[ \t]+(?:"([^"]+)"|'([^']+)'|([^\s-]\S*))""", line)
    return (run[1] or run[2] or run[3]) if run else None
