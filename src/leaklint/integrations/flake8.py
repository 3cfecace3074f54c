"""The flake8 plugin."""

from argparse import Namespace
from collections.abc import Iterator
from typing import ClassVar

from leaklint.config.settings import Configuration, SettingsError
from leaklint.driver.core import check_content
from leaklint.rules import RULES
from leaklint.version import __version__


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

    def run(self) -> Iterator[tuple[int, int, str, type]]:
        try:
            settings = Configuration().for_file(self._filename)
            # flake8 has no levels, so a note would fail the run: it must be selected there.
            notes = {code for code, rule in RULES.items() if rule.severity == "note"}
            selected = {code for code in notes if code.startswith(self._selected)}
            codes = (
                (settings.codes - notes) | (selected & settings.codes) | (notes & {*self._selected})
            )
            settings = settings._replace(codes=codes, obeys_noqa=self._obeys_noqa)
            findings = check_content(self._filename, self._source, settings)
        except SettingsError as error:
            yield 1, 0, f"LK001 {error}", type(self)
            return
        for finding in findings:
            yield (
                finding.span.line,
                finding.span.column - 1,
                f"{finding.code} {finding.message}",
                type(self),
            )
