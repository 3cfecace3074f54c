"""What a file may import, save and load, judged from its text. This imports no parser."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from leaklint.catalog import ESTIMATOR_MEMBERS, FRAMEWORKS, PACKAGES, TABLE_METHODS
from leaklint.catalog.entry import Entry, words
from leaklint.catalog.standard import WRITES
from leaklint.project import commands
from leaklint.rules.needs import kinds_among, plain_words, words_in
from leaklint.sources.document import Document
from leaklint.sources.lines import STRING
from leaklint.sources.modules import ModuleFinder

ANY = ""
"""The ending of a path of which the text shows nothing."""
FOLDER = "/"
"""Stands among the endings for samples that are added to a folder, or a listing of one."""
Positions = dict[str, set[int]]
"""For the name of each call, where among its arguments the path may be."""


def _positions(entries: Iterable[Entry]) -> Positions:
    found: Positions = {}
    for entry in entries:
        parts = [part.partition("=")[0] for part in entry.signature.split()]
        name = entry.name.rpartition(".")[2]
        found.setdefault(name, set()).add(parts.index("path") if "path" in parts else 0)
    return found


_ENTRIES = [e for t in (*PACKAGES.values(), TABLE_METHODS, ESTIMATOR_MEMBERS) for e in t.values()]
_SAVES = _positions(e for e in _ENTRIES if e.role in ("save", "archive"))
_LOADS = _positions(
    entry
    for entry in _ENTRIES
    if entry.role in ("unpickle", "load_settings", "load_model", "archive")
    or entry.has("from_file")
)
_MODEL_LOADS = {e.name for e in _ENTRIES if e.role in ("unpickle", "load_model", "load_weights")}
_MODEL_LOADS |= {"read_pickle", "store"}
_ADDS = {
    (package, entry.name.rpartition(".")[2]): entry.role
    for package, table in PACKAGES.items()
    for entry in table.values()
    if entry.role in ("save_sample", "copy_file", "copy_folder")
}
_ADDING_METHODS = re.compile(
    r"""\.(?:save|export)\((?!\s*(?:\)|["'][^"']*["']\s*[,)]))|save_to_dir"""
)
_LISTS = words("glob rglob iterdir").union(
    entry.name for entry in _ENTRIES if entry.role in ("list_files", "walk", "copy_folder")
)
_BY_FRAMEWORK = words(" ".join(framework.saves for framework in FRAMEWORKS.values()))
_CONFIGURES = _BY_FRAMEWORK | words("yaml json toml tomllib tomli tomlkit OmegaConf hydra dvc")
"""With one of these words, the name of a file need not be in the code."""
_COMMAND_LINE = words("argv argparse click typer fire")
_TOKEN = re.compile(rf"{STRING}|[(\[{{]|[)\]}}]|,")
_LITERAL = r"""[rRfF]{0,2}(?:"([^"\n]*)"|'([^'\n]*)')"""
_PLAIN = re.compile(rf"(?:\w+ *= *)?{_LITERAL}")
_ENDS_IN_LITERAL = re.compile(rf"(?s)(?!.*\bif\b)(?:.*[+/]\s*|os\.path\.join\(.*,\s*){_LITERAL}\)?")
_BOUND = re.compile(r"(?m)(?:^(?:async def |def |class |(?=\w++ *+[=:]))| as )(\w++)")
_DEFINITION = re.compile(r"(?m)^(?:@|def |async def |class ).*+(?:\n++[ \t)#].*+)*+")
_LETTERS = re.compile(r"[^\W\d_]++")
_IMPORT = re.compile(r"(?m)^[ \t]*+(?:from|import) .*")
HYDRA = "hydra"
MAIN = "__main__"
MAX_CALL = 400


class Outline(NamedTuple):
    imports: frozenset[str] = frozenset()
    saves: frozenset[str] = frozenset()
    """How the name of each file that it may write ends."""
    loads: frozenset[str] = frozenset()
    is_configured: bool = False
    """It may take the names of files from outside its code."""
    fits: bool = False
    scores: bool = False
    loads_models: bool = False
    names: frozenset[str] = frozenset()
    """Those that it binds at its top level, other than by a plain import."""
    calls: frozenset[str] = frozenset()
    """The names that it calls outside its functions and classes."""
    sought: frozenset[str] = frozenset()
    """The words of its imports, if it adds a folder to `sys.path` that its text does not show."""
    instantiates: bool = False
    """It may import what a configuration file's `_target_` names."""


def outline_of(document: Document, finder: ModuleFinder, root: str) -> Outline:
    text = document.text
    seen, imports = words_in(text), finder.may_import(text, document.path)
    is_commanded = not _COMMAND_LINE.isdisjoint(seen) and bool(
        commands.launches(os.path.realpath(document.path), root)
    )
    always = (
        {ANY}
        if ("store" in seen and re.search(r"[%']store\b", text)) or seen & _BY_FRAMEWORK
        else set()
    )
    saves, loads = ([ending for ending, _ in _paths(text, seen, c)] for c in (_SAVES, _LOADS))
    kinds, adding = kinds_among(seen), list(_adding_calls(text, seen))
    if saves:  # it may copy or move what it has saved
        targets = (arguments[1] for role, arguments in adding if role == "copy_file")
        saves += ((_ending(target) or (ANY,))[0] for target in targets)
    if "dumps" in seen and not WRITES.isdisjoint(seen):
        saves.append(ANY)
    return Outline(
        frozenset(map(os.path.realpath, filter(None, imports))),
        frozenset(always.union(saves, [FOLDER] * (bool(adding) or _adds_by_method(text, seen)))),
        frozenset(always.union(loads, [FOLDER] * (not _LISTS.isdisjoint(seen)))),
        is_commanded or not _CONFIGURES.isdisjoint(seen),
        "fits" in kinds,
        "scores" in kinds,
        not _MODEL_LOADS.isdisjoint(seen),
        frozenset(_BOUND.findall(text)),
        _top_level_calls(text, seen),
        frozenset(plain_words(" ".join(_IMPORT.findall(text))) if None in imports else ()),
        HYDRA in seen,
    )


def _adding_calls(text: str, seen: set[str]) -> Iterator[tuple[str, list[str]]]:
    """The role and arguments of each call that adds a file to a folder. Such names as `copy` and
    `write` count only with two arguments, and beside the name of their package."""
    for (package, name), role in _ADDS.items():
        if name in seen and package in seen:
            after = rf"(?<=\bos\.{name})|(?<![\w.]{name})" if package == "os" else rf"(?<!\w{name})"
            for call in re.finditer(rf"{name}(?:{after}) *\(", text):
                if len(arguments := _arguments(text, call.end())) > 1:
                    yield role, arguments


def _adds_by_method(text: str, seen: set[str]) -> bool:
    is_possible = not seen.isdisjoint(("save", "export", "save_to_dir"))
    return is_possible and bool(_ADDING_METHODS.search(text))


def _top_level_calls(text: str, seen: set[str]) -> frozenset[str]:
    """A file that has a main part, or that defines nothing, is taken to call anything."""
    code, definitions = _DEFINITION.subn("", text)
    if MAIN in seen or not definitions:
        return frozenset({MAIN} if "(" in code or "%" in code else ())
    return frozenset(re.findall(r"\b(\w++) *+\(", code))


def spellings(name: str) -> set[str]:
    """NumPy adds its suffix by itself."""
    return {name, re.sub(r"\.np[yz]$", "", name)}


def pieces_of(name: str) -> set[str]:
    """The suffix of a file's name, and each run of letters before it. Code that builds the name has
    them all in its strings."""
    stem, suffix = os.path.splitext(name.lower())
    return {*_LETTERS.findall(stem), suffix} - {"", ".npy", ".npz"}


def pieces_in(text: str) -> set[str]:
    """A word alone may be a suffix that gets its dot elsewhere: `f"{name}.{kind}"`."""
    text = text.lower()
    alone = re.findall(r"""(?m)(?:["']|: )(\w++)(?=["']|$)""", text)
    return {*_LETTERS.findall(text), *re.findall(r"\.[^\W_]++", text), *(f".{w}" for w in alone)}


def loose_pieces(document: Document) -> set[str]:
    """Those of the strings that may become part of a path that the text does not show whole."""
    text = document.text
    seen, strings = plain_words(text), Counter(re.findall(STRING, text))
    for calls in (_SAVES, _LOADS):
        strings.subtract(literal for _, literal in _paths(text, seen, calls))
    stored = re.findall(r"%store\b.*", text) if "store" in seen else ()
    loose = [string for string, count in strings.items() if count > 0 and len(string) < MAX_CALL]
    loose = [string for string in loose if not string.endswith(('"""', "'''"))]
    return pieces_in(" ".join([*loose, *stored, document.path]))


def _paths(text: str, seen: set[str], calls: Positions) -> Iterator[tuple[str, str]]:
    """For each such call, the ending of its path, and the literal if that is all of the path."""
    for name in seen & calls.keys():
        for call in re.finditer(rf"{name} *\((?<!\w{name}\()", text):
            if arguments := _arguments(text, call.end()):
                given = [arguments[n] for n in sorted(calls[name]) if n < len(arguments)]
                yield next(filter(None, map(_ending, given)), (ANY, ""))


def _ending(argument: str) -> tuple[str, str] | None:
    if argument.startswith("open("):
        argument = next(iter(_arguments(argument, len("open("))), "")
    plain = _PLAIN.fullmatch(argument)
    found = plain or _ENDS_IN_LITERAL.fullmatch(argument)
    if not found or (
        "=" in argument[: found.start(found.lastindex or 0)] and not _is_path_keyword(argument)
    ):
        return None
    content = found[1] or found[2] or ""
    return re.split(r"[/\\}]", content)[-1], argument if plain and argument[0] in "'\"" else ""


def _is_path_keyword(argument: str) -> bool:
    return bool(re.match(r"\w*(?:path|file|name)\w* *=", argument))


def _arguments(text: str, start: int) -> list[str]:
    """Those of the call whose bracket ends at `start`."""
    arguments, depth, position = [], 0, start
    for token in _TOKEN.finditer(text, start, start + MAX_CALL):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0 or (depth == 0 and token[0] == ","):
            arguments.append(text[position : token.start()].strip())
            position = token.end()
        if depth < 0:
            return list(filter(None, arguments))
    return [*arguments, "..."]
