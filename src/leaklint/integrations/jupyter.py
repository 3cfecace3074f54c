"""`%load_ext leaklint`: check cells in the order in which they are really run."""

from __future__ import annotations

import os
import sys
import traceback
from typing import Any

from leaklint import catalog
from leaklint.analysis.large_stack import on_large_stack
from leaklint.analysis.session import Session
from leaklint.config.baseline import fingerprint
from leaklint.config.settings import Configuration, SettingsError
from leaklint.driver.silencing import findings_alone, with_comments
from leaklint.findings import Finding
from leaklint.graph.files import Launch
from leaklint.interpreter.interpreter import Surroundings
from leaklint.project.roots import Roots
from leaklint.report.causes import causes
from leaklint.report.full import show
from leaklint.report.streams import warn
from leaklint.sources import read
from leaklint.sources.document import Document, UnreadableError
from leaklint.sources.modules import ModuleFinder

Shell = Any
"""IPython's `InteractiveShell`. IPython is not a dependency."""
NAME = "In"
_watchers: dict[Shell, Watcher] = {}


class Watcher:
    def __init__(self) -> None:
        self._settings = Configuration(warn=warn).for_file(NAME)._replace(baseline=None)
        self._finder = ModuleFinder(NAME, catalog.INSTALLED)
        launch = Launch.alone(NAME)._replace(root=Roots([]).of(NAME))
        around = Surroundings(launch, self._finder, dict(self._settings.declared))
        self._session = Session(NAME, around)
        self._codes = self._settings.codes_for(NAME) - {"LK001", "LK002"}
        self._file_comments = Document(NAME, ())
        self._shown: set[tuple[str, str]] = set()
        self._has_failed = False

    def after_cell(self, result: Any) -> None:
        if result is None or result.error_before_exec or result.info.silent:
            return
        text = result.info.raw_cell
        self.run(result.execution_count or 0, text, _failed_line(text, result.error_in_exec))

    def run(self, number: int, text: str, failed_line: int | None = None) -> None:
        try:
            findings = on_large_stack(lambda: self._check(number, text, failed_line))
        except UnreadableError:
            return  # past a limit
        except Exception as error:  # whatever goes wrong here, the user's work goes on
            if not self._has_failed:
                print(f"leaklint could not check this cell: {error!r}", file=sys.stderr)
            self._has_failed = True
            return
        new = []
        for finding in findings:
            key = (finding.code, fingerprint(finding))
            if key not in self._shown:
                self._shown.add(key)
                new.append(finding)
        for cause in causes(new):
            print(show(cause, colour=not os.environ.get("NO_COLOR")), file=sys.stderr)

    def _check(self, number: int, text: str, failed_line: int | None) -> list[Finding]:
        cell = read.cell(number, text)
        if "leaklint" in text:
            self._file_comments = Document(NAME, (*self._file_comments.cells, cell))
        routes = self._session.run(cell, self._codes, failed_line)
        routes = with_comments(routes, self._settings, self._file_comments, self._finder)
        return findings_alone(NAME, routes, self._settings)


def _failed_line(text: str, error: BaseException | None) -> int | None:
    """The line of the cell at which it stopped."""
    if error is None:
        return None
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_name == "<module>"
    ]
    blank = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops these
    return lines[0] + blank if lines else 1


def load(shell: Shell) -> None:
    unload(shell)
    try:
        watcher = Watcher()
    except SettingsError as error:
        print(f"leaklint is off: {error}", file=sys.stderr)
        return
    for number, text in enumerate(shell.history_manager.input_hist_raw[:-1]):
        if number not in getattr(shell.history_manager, "exceptions", ()):
            watcher.run(number, text)
    _watchers[shell] = watcher
    shell.events.register("post_run_cell", watcher.after_cell)


def unload(shell: Shell) -> None:
    if watcher := _watchers.pop(shell, None):
        shell.events.unregister("post_run_cell", watcher.after_cell)
