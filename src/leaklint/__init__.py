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
    LK001 finding.
    """
    import os

    from leaklint.config.discovery import discover
    from leaklint.config.settings import Configuration, Selection
    from leaklint.driver.core import check_content, check_file

    configuration = Configuration(Selection(select, extend_select, ignore))
    if source is not None:
        name = os.fspath(path or "<source>")
        return check_content(name, source, configuration.for_file(name), with_fixes=True)
    return [
        finding
        for file in discover([os.fspath(path or ".")], configuration)
        for finding in check_file(file, configuration.for_file(file), with_fixes=True)
    ]


def load_ipython_extension(shell: Shell) -> None:
    from leaklint.integrations import jupyter

    jupyter.load(shell)


def unload_ipython_extension(shell: Shell) -> None:
    from leaklint.integrations import jupyter

    jupyter.unload(shell)
