"""What pre-commit passes: the user's `args`, then text files of any kind."""

import os
import re

FLAG = "--pre-commit"


def with_files_marked(arguments: list[str]) -> list[str]:
    """The files are the last arguments, for as long as each exists and none is repeated. `./` keeps
    them from being read as flags, and is harmless on the value of a flag such as `--config`."""
    flags, files = list(arguments), dict[str, str]()
    first = flags.index(FLAG) + 1
    while len(flags) > first and flags[-1] not in files and os.path.isfile(flags[-1]):
        name = flags.pop()
        files[name] = os.path.join(os.curdir, name) if name.startswith("-") else name
    return [*flags, *reversed(files.values())]


def is_for_leaklint(path: str) -> bool:
    """The hook asks for all text files, since most versions of pre-commit have no type for Quarto
    and refuse a hook that names one."""
    from leaklint.config.discovery import SUFFIXES

    if path.lower().endswith((*SUFFIXES, ".pyw")) or not os.path.isfile(path):
        return True
    with open(path, "rb") as file:
        return bool(re.match(rb"#!.*\bpython", file.readline(200)))
