"""Find data leakage in machine-learning scripts and notebooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from leaklint.version import __version__

if TYPE_CHECKING:
    import os
    from collections.abc import Sequence

    from leaklint.findings import Finding
    from leaklint.integrations.jupyter import Shell

__all__ = ["__version__", "check"]


def check(
    path: str | os.PathLike[str] | None = None,
    *,
    source: str | bytes | None = None,
    select: Sequence[str] | None = None,
    extend_select: Sequence[str] = (),
    ignore: Sequence[str] = (),
) -> list[Finding]:
    """Check a file, a folder or a source string, and return the findings in order of position.

    With `source`, `path` only names it: its suffix tells a notebook from a script, and settings
    and imports are found from its folder. Raises `FileNotFoundError` for a path that does not
    exist, and `ValueError` for an unknown code or bad settings. A file that cannot be read is an
    LK001 finding. Likely mistakes in settings and `noqa` comments are named on standard error.
    """
    import os

    from leaklint.config.discovery import discover
    from leaklint.config.settings import Configuration, Selection
    from leaklint.driver.files import Mode, Task, check_source
    from leaklint.driver.runner import run_task
    from leaklint.report.streams import warn

    configuration = Configuration(Selection(select, extend_select, ignore), warn=warn)
    if source is not None:
        name = os.fspath(path or "<source>")
        results = [check_source(name, source, configuration.for_file(name), with_fixes=True)]
    else:
        results = [
            run_task(Task(file, configuration.for_file(file), Mode(offer_fixes=True)))
            for file in discover([os.fspath(path or ".")], configuration)
        ]
    for result in results:
        for message in result.warnings:
            warn(message)
    return [finding for result in results for finding in result.findings]


def load_ipython_extension(shell: Shell) -> None:
    from leaklint.integrations import jupyter

    jupyter.load(shell)


def unload_ipython_extension(shell: Shell) -> None:
    from leaklint.integrations import jupyter

    jupyter.unload(shell)
