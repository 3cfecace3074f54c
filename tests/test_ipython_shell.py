"""The IPython extension in a terminal's shell, with no kernel."""

import json
import os

from support import IMPORTS, RESAMPLE, SPLIT, run, write

LOAD = f"{IMPORTS}X, y = [[n] for n in range(60)], [0] * 40 + [1] * 20"
EXTENSION = "%load_ext leaklint"
SHELL = """\
import contextlib, io, json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, printed = InteractiveShell.instance(), []
for cell in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as e:
        shell.run_cell(cell, store_history=True)
    printed.append(e.getvalue())
print(json.dumps(printed))
"""


def complaints(*cells):
    """What each cell prints on standard error."""
    env = os.environ | {"IPYTHONDIR": os.path.abspath("ipython"), "NO_COLOR": "1"}
    result = run("-c", SHELL, program="python", stdin=json.dumps(cells), env=env)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_a_leak_is_shown_once_below_the_cell_that_completes_it():
    failing = ("1 / 0\n" + SPLIT, EXTENSION, "def (", "\n1 / 0\n" + SPLIT)
    *before, leak, again = complaints(LOAD, RESAMPLE, *failing, SPLIT, SPLIT)
    assert not any(before) and not again
    assert leak.count("LK101") == 1 and RESAMPLE in leak and "\x1b" not in leak


def test_a_comment_for_the_file_holds_for_later_cells():
    assert not any(complaints(LOAD, EXTENSION, "# leaklint: noqa: LK101", RESAMPLE + SPLIT))


def test_nothing_is_checked_after_unloading():
    assert not any(complaints(LOAD, EXTENSION, "%unload_ext leaklint", RESAMPLE + SPLIT))


def test_bad_settings_turn_it_off_and_say_so():
    write("pyproject.toml", '[tool.leaklint]\nselect = ["LK999"]\n')
    _, loading, leak = complaints(LOAD, EXTENSION, RESAMPLE + SPLIT)
    assert loading.startswith("leaklint is off: ") and "LK999" in loading and not leak
