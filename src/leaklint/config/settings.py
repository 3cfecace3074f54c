"""Settings, from the nearest `pyproject.toml` and from flags."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from leaklint.catalog import DECLARABLE
from leaklint.catalog.entry import Entry, words
from leaklint.findings import SEVERITIES
from leaklint.rules import RULES

DEFAULT_CODES = frozenset(code for code, rule in RULES.items() if rule.on_by_default)
DEFAULT_EXCLUDE = words(
    ".git .hg .svn .venv venv .tox .nox .eggs .direnv .pixi .ipynb_checkpoints "
    ".virtual_documents __pycache__ __MACOSX site-packages dist-packages node_modules ._*"
)
_LISTS = ("select", "extend-select", "ignore", "exclude", "extend-exclude", *DECLARABLE)
_KEYS = (*_LISTS, "per-file-ignores", "fail-on", "baseline")


class SettingsError(ValueError):
    """The settings or flags cannot be used. The message says why."""


class Selection(NamedTuple):
    """Code prefixes from one place. The longer prefix wins, and `ignore` wins a tie."""

    select: Sequence[str] | None = None
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()

    def apply(self, inherited: frozenset[str]) -> frozenset[str]:
        codes = set(inherited if self.select is None else ())
        steps = [(prefix, False) for prefix in (*(self.select or ()), *self.extend_select)]
        steps += [(prefix, True) for prefix in self.ignore]
        for prefix, ignores in sorted(steps, key=lambda s: (s[0] != "ALL", len(s[0]), s[1])):
            codes = codes - matching(prefix) if ignores else codes | matching(prefix)
        return frozenset(codes)


def matching(prefix: str) -> set[str]:
    codes = {code for code in RULES if prefix == "ALL" or (prefix and code.startswith(prefix))}
    if not codes:
        raise unknown("rule code", prefix, RULES)
    return codes


def unknown(kind: str, name: str, valid: Iterable[str]) -> SettingsError:
    from difflib import SequenceMatcher

    nearest = max(valid, key=lambda v: SequenceMatcher(None, name.lower(), v.lower()).ratio())
    return SettingsError(f"unknown {kind} `{name}`; the nearest is `{nearest}`")


class Settings(NamedTuple):
    root: str
    """The folder to which globs are relative."""
    codes: frozenset[str] = DEFAULT_CODES
    per_file_ignores: tuple[tuple[str, frozenset[str]], ...] = ()
    exclude: Collection[str] = DEFAULT_EXCLUDE
    fail_on: str = "warning"
    baseline: str | None = None
    declared: tuple[tuple[str, Entry], ...] = ()
    obeys_noqa: bool = True
    takes_shortcuts: bool = True
    """Files and lines in which no rule could find anything are not parsed."""

    def codes_for(self, path: str) -> frozenset[str]:
        codes = self.codes
        for glob, ignored in self.per_file_ignores:
            if self._matches(path, [glob.removeprefix("!")]) != glob.startswith("!"):
                codes -= ignored
        return codes

    def excludes(self, path: str) -> bool:
        return self._matches(path, self.exclude)

    def _matches(self, path: str, globs: Collection[str]) -> bool:
        """A glob matches the path below the root, or a bare name at any depth."""
        whole = os.path.abspath(path)
        relative = whole.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")
        name = os.path.basename(whole)
        return any(
            fnmatchcase(relative, glob) or fnmatchcase(relative, glob.replace("**/", ""))
            if "/" in glob
            else fnmatchcase(name, glob)
            for glob in globs
        )


class Configuration:
    """Finds the settings of each file. Flags override them."""

    def __init__(
        self,
        selection: Selection | None = None,
        *,
        file: str | None = None,
        isolated: bool = False,
        fail_on: str | None = None,
        baseline: str | None = None,
        takes_shortcuts: bool = True,
    ) -> None:
        self._takes_shortcuts = takes_shortcuts
        self._selection = selection or Selection()
        self._fail_on = fail_on
        self._baseline = baseline and os.path.abspath(baseline)
        self._folders: dict[str, Settings] = {}
        self._default = self._with_flags(Settings(os.getcwd()))
        self._fixed = self._default if isolated else None
        if file:
            settings = _read(os.path.abspath(file))
            if settings is None:
                raise SettingsError(f"{file} has no [tool.leaklint] table")
            self._fixed = self._with_flags(settings)

    def for_file(self, path: str) -> Settings:
        return self._fixed or self._for_folder(os.path.dirname(os.path.abspath(path)))

    def _for_folder(self, folder: str) -> Settings:
        if folder not in self._folders:
            file, parent = os.path.join(folder, "pyproject.toml"), os.path.dirname(folder)
            if os.path.isfile(file) and (settings := _read(file, may_skip=True)):
                self._folders[folder] = self._with_flags(settings)
            else:
                self._folders[folder] = (
                    self._default if parent == folder else self._for_folder(parent)
                )
        return self._folders[folder]

    def _with_flags(self, settings: Settings) -> Settings:
        return settings._replace(
            codes=self._selection.apply(settings.codes),
            fail_on=self._fail_on or settings.fail_on,
            baseline=self._baseline or settings.baseline,
            takes_shortcuts=self._takes_shortcuts,
        )


def _read(file: str, may_skip: bool = False) -> Settings | None:
    try:
        with open(file, encoding="utf-8-sig") as handle:
            text = handle.read()
        if may_skip and "leaklint" not in text:
            return None
        import tomllib

        tools = tomllib.loads(text).get("tool")
        table = tools.get("leaklint") if isinstance(tools, dict) else None
        return None if table is None else _parse(table, os.path.dirname(file))
    except OSError as error:
        raise SettingsError(f"cannot read {file}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"{file}: {error}") from error


def _strings(key: str, value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise SettingsError(f"`{key}` must be a list of strings")
    return value


def _table(key: str, value: object) -> Mapping[str, object]:
    if not isinstance(value, dict):
        raise SettingsError(f"`{key}` must be a table")
    return value


def _glob(glob: str) -> str:
    return glob.removeprefix("./").rstrip("/")


def _parse(value: object, root: str) -> Settings:
    table = _table("tool.leaklint", value)
    for key in table:
        if key not in _KEYS:
            raise unknown("setting", key, _KEYS)
    lists = {key: _strings(key, table[key]) for key in _LISTS if key in table}
    fail_on, baseline = str(table.get("fail-on", "warning")), table.get("baseline")
    if fail_on not in SEVERITIES:
        raise unknown("`fail-on` level", fail_on, SEVERITIES)
    if not isinstance(baseline, str | None):
        raise SettingsError("`baseline` must be a file name")
    selection = Selection(
        lists.get("select"), lists.get("extend-select", ()), lists.get("ignore", ())
    )
    return Settings(
        root,
        selection.apply(DEFAULT_CODES),
        tuple(
            (_glob(glob), Selection(_strings(glob, prefixes)).apply(frozenset()))
            for glob, prefixes in _table(
                "per-file-ignores", table.get("per-file-ignores", {})
            ).items()
        ),
        tuple(
            map(_glob, (*lists.get("exclude", DEFAULT_EXCLUDE), *lists.get("extend-exclude", ())))
        ),
        fail_on,
        os.path.normpath(os.path.join(root, baseline)) if baseline else None,
        tuple(
            (name, entry._replace(name=name.rpartition(".")[2]))
            for key, entry in DECLARABLE.items()
            for name in lists.get(key, ())
        ),
    )
