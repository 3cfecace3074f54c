"""The command's options, file discovery and exit status."""

import json
import os
import subprocess
import sys

import pytest
from support import CLEAN, IMPORTS, LEAKY, NOTE_ONLY, ROOT, SPLIT, notebook, run, write

import leaklint
from leaklint.rules import RULES

WARNING_ONLY = IMPORTS + "X = StandardScaler().fit_transform(X)\n" + SPLIT


def listed(*arguments, **options):
    """Each finding as `path code`."""
    lines = run("--output-format", "concise", *arguments, **options).stdout.splitlines()
    return [f"{line.partition(':')[0]} {line.split(': ')[1][:5]}" for line in lines]


@pytest.mark.parametrize(
    ("source", "arguments", "status"),
    [
        (CLEAN, [], 0),
        (NOTE_ONLY, [], 0),
        (WARNING_ONLY, [], 1),
        (LEAKY, [], 1),
        (LEAKY, ["--exit-zero"], 0),
        (NOTE_ONLY, ["--fail-on", "note"], 1),
        (WARNING_ONLY, ["--fail-on", "error"], 0),
        (LEAKY, ["--exit-zero", "--select", "XY"], 2),
        (LEAKY, ["--no-such-flag"], 2),
        (LEAKY, ["--isolated", "--config", "a.toml"], 2),
    ],
)
def test_exit_status(source, arguments, status):
    write("a.py", source)
    result = run(*arguments)
    assert result.returncode == status
    assert "Traceback" not in result.stderr


def test_a_missing_path_is_named():
    result = run("nowhere.py")
    assert result.returncode == 2
    assert "nowhere.py: No such file" in result.stderr


def test_no_files_is_a_warning():
    result = run("--output-format", "json")
    assert (result.returncode, result.stdout) == (0, "[]\n")
    assert "no Python scripts" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "codes"),
    [
        ([], "LK101 LK105"),
        (["--select", "LK101"], "LK101"),
        (["--ignore", "LK1"], ""),
        (["--extend-select", "LK107"], "LK101 LK105 LK107"),
        (["--select", "LK105, LK107", "--select", "LK3"], "LK105 LK107"),
        (["--select", "LK101", "--ignore", "LK1"], "LK101"),
        (["--select", "LK101", "--ignore", "LK101"], ""),
    ],
)
def test_selection(arguments, codes):
    write("a.py", "X = X.dropna()\nX = X.drop_duplicates()\n" + LEAKY)
    assert sorted(line[-5:] for line in listed(*arguments)) == codes.split()


def test_explain_and_list_rules():
    assert run("--explain", "lk101").stdout == RULES["LK101"].documentation
    assert "the nearest is `LK101`" in run("--explain", "LK1011").stderr
    assert [line[:5] for line in run("--list-rules").stdout.splitlines()] == list(RULES)


def test_version_and_module():
    command = [sys.executable, "-m", "leaklint", "--version"]
    assert subprocess.check_output(command, text=True) == f"leaklint {leaklint.__version__}\n"


def test_statistics():
    write("a.py", LEAKY), write("b.py", LEAKY), write("c.py", NOTE_ONLY)
    assert run("--statistics").stdout.split() == (
        ["2", "LK101", "oversampling-before-split", "1", "LK105", "deduplication-before-split"]
    )
    assert json.loads(run("--statistics", "--output-format", "json").stdout)[0]["count"] == 2


def test_standard_input():
    assert listed("-", stdin=LEAKY) == ["- LK101"]
    assert listed("-", "--stdin-filename", "n.ipynb", stdin=notebook(LEAKY)) == ["n.ipynb LK101"]


def test_walking_skips_what_is_ignored():
    for path in (
        "kept",
        "data/x",
        "data/keep",
        "sub/old",
        "sub/new",
        ".ipynb_checkpoints/a",
        "env/a",
    ):
        write(f"{path}.py", LEAKY)
    write("env/pyvenv.cfg", "")
    write(".gitignore", "data/*\n!data/keep.py\n\\\n")
    write("sub/.gitignore", "old.py\n")
    assert listed() == ["data/keep.py LK101", "kept.py LK101", "sub/new.py LK101"]
    assert listed("data/x.py") == ["data/x.py LK101"]


def test_a_parent_folders_gitignore_counts():
    os.mkdir(".git")
    write(".gitignore", "old.py\nscratch/\n")
    write("sub/old.py", LEAKY), write("scratch/a.py", LEAKY)
    assert listed("sub", "scratch") == ["scratch/a.py LK101"]


def test_symlink_loops_end_and_a_file_is_reported_once():
    write("real/a b é.py", LEAKY)
    os.symlink("..", "real/up"), os.symlink("real", "alias"), os.symlink("loop", "loop")
    os.symlink("real/a b é.py", "link.py")
    assert listed(".", "real/a b é.py") == ["real/a b é.py LK101"]


def test_one_broken_file_does_not_lose_the_run():
    write("a.ipynb", "{"), write("b.py", LEAKY)
    os.symlink("gone.py", "c.py"), os.mkfifo("d.py")
    assert listed() == ["a.ipynb LK001", "b.py LK101", "c.py LK001", "d.py LK001"]


def test_checked_code_is_never_run():
    write("helper.py", "open('ran', 'w')\ndef noop(X):\n    return X\n")
    write("a.py", "open('ran', 'w')\nfrom helper import noop\nnoop(X)\n" + LEAKY)
    assert listed() == ["a.py LK101"]
    assert not os.path.exists("ran")


def test_a_file_without_ml_does_not_import_the_parser():
    write("a.py", "import os\nprint(os.getcwd())\n")
    result = run(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "leaklint.core" in result.stderr and "libcst" not in result.stderr


def test_the_python_function():
    write("sub/a.py", LEAKY)
    assert [f.code for f in leaklint.check("sub")] == ["LK101"]
    assert leaklint.check(source=LEAKY, ignore=["LK1"]) == []
    with pytest.raises(FileNotFoundError):
        leaklint.check("nowhere")
    with pytest.raises(ValueError, match="unknown rule code"):
        leaklint.check(source=LEAKY, select=["X"])


def test_a_wheel_works_outside_the_checkout(project):
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", "site", ROOT]
    subprocess.run(pip, check=True)
    write("a.py", LEAKY)
    script = "import leaklint; print(leaklint.__file__, leaklint.check('a.py')[0].code)"
    output = subprocess.check_output(
        [sys.executable, "-c", script], text=True, env=os.environ | {"PYTHONPATH": "site"}
    )
    assert output == f"{project / 'site/leaklint/__init__.py'} LK101\n"
