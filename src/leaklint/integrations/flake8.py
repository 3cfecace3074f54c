"""The flake8 plugin."""

from argparse import Namespace
from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from leaklint.config.settings import UNCHECKED_CODES, Configuration, SettingsError
from leaklint.driver.files import check_source
from leaklint.report.streams import warn
from leaklint.rules import RULES
from leaklint.version import __version__

_UNREADABLE = ("E902", "E999")
"""flake8 runs no plugin on a file that it cannot read or parse, and gives these for LK001."""
_warn_once = cache(warn)


class Plugin:
    name = "leaklint"
    version = __version__
    _selected: ClassVar[tuple[str, ...]] = ()
    _obeys_noqa: ClassVar[bool] = True

    def __init__(self, tree: object, filename: str, lines: list[str]) -> None:
        self._filename = filename
        self._source = "".join(lines)

    @classmethod
    def parse_options(cls, options: Namespace) -> None:
        cls._selected = (*(options.select or ()), *(options.extend_select or ()))
        cls._obeys_noqa = not options.disable_noqa
        if options.select and any(code.startswith(cls._selected) for code in RULES):
            # As in the command, only `ignore` hides that something was not checked.
            ignored = (*(options.ignore or ()), *(options.extend_ignore or ()))
            kept = [*UNCHECKED_CODES, *(() if "LK001".startswith(ignored) else _UNREADABLE)]
            options.select = [*options.select, *(c for c in kept if not c.startswith(ignored))]

    def run(self) -> Iterator[tuple[int, int, str, type]]:
        try:
            settings = Configuration(warn=_warn_once).for_file(self._filename)
            # flake8 has no levels, so a note would fail the run: it must be selected there.
            notes = {code for code, rule in RULES.items() if rule.severity == "note"}
            selected = {code for code in notes if code.startswith(self._selected)}
            codes = (
                (settings.codes - notes) | (selected & settings.codes) | (notes & {*self._selected})
            )
            settings = settings._replace(codes=codes, obeys_noqa=self._obeys_noqa)
            result = check_source(self._filename, self._source, settings, with_fixes=False)
        except SettingsError as error:
            yield 1, 0, f"LK001 {error}", type(self)
            return
        for message in result.warnings:
            warn(message)
        for finding in result.findings:
            yield (
                finding.span.line,
                finding.span.column - 1,
                f"{finding.code} {finding.message}",
                type(self),
            )
