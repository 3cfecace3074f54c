"""`[tool.leaklint]`, `# noqa` and the baseline."""

import json
import os

import pytest
from support import (
    CLEAN,
    FIXTURES,
    IMPORTS,
    LEAKY,
    MARKDOWN,
    NOTE_ONLY,
    RESAMPLE,
    SPLIT,
    found,
    notebook,
    run,
    write,
)
from test_command import listed


def configure(text, folder="."):
    write(f"{folder}/pyproject.toml", f"[tool.leaklint]\n{text}\n")


def test_the_nearest_table_wins_without_merging():
    configure('ignore = ["LK101"]')
    configure('ignore = ["LK105"]', "own")
    write("other/pyproject.toml", "[project]\nname = 'x'\n")
    for folder in (".", "own", "other"):
        write(f"{folder}/a.py", LEAKY)
    assert listed() == ["own/a.py LK101"]
    assert len(listed("--isolated")) == 3
    assert listed("--config", "pyproject.toml") == []


def test_flags_override_settings():
    configure('ignore = ["LK101"]\nfail-on = "note"')
    write("a.py", LEAKY), write("b.py", NOTE_ONLY)
    assert listed("--select", "LK101") == ["a.py LK101"]
    assert listed("--extend-select", "LK101", "--ignore", "LK105") == ["a.py LK101"]
    assert (run().returncode, run("--fail-on", "error").returncode) == (1, 0)


def test_per_file_ignores():
    configure('[tool.leaklint.per-file-ignores]\n"demos/**/*.py" = ["LK1"]\n"!*.ipynb" = ["LK105"]')
    write("demos/a.py", LEAKY), write("demos/deep/a.py", LEAKY), write("a.py", LEAKY)
    write("n.py", NOTE_ONLY), write("n.ipynb", notebook(NOTE_ONLY))
    assert listed() == ["a.py LK101", "n.ipynb LK105"]


def test_exclusion():
    for path in ("venv/a.py", "x/old/a.py", "x/gen/a.py"):
        write(path, LEAKY)
    configure('extend-exclude = ["old", "x/gen/"]')
    assert listed() == []
    assert listed("x/old/a.py") == ["x/old/a.py LK101"]
    assert listed("x/old/a.py", "--force-exclude") == []
    assert listed("--stdin-filename", "x/old/b.py", "--force-exclude", stdin=LEAKY) == []
    configure('exclude = ["x"]')
    assert listed() == ["venv/a.py LK101"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extend_select = []", "unknown setting `extend_select`; the nearest is `extend-select`"),
        ('ignore = ["LK1O1"]', "unknown rule code `LK1O1`; the nearest is `LK101`"),
        ('select = "LK1"', "`select` must be a list of strings"),
        ('fail-on = "warn"', "the nearest is `warning`"),
        ("per-file-ignores = 3", "must be a table"),
        ('baseline = "gone.json"', "`--write-baseline` creates one"),
        ("select = [", "pyproject.toml"),
    ],
)
def test_bad_settings(text, message):
    configure(text)
    write("a.py", CLEAN)
    result = run()
    assert result.returncode == 2
    assert message in result.stderr and "Traceback" not in result.stderr


def test_a_team_declares_its_own_names():
    configure(
        'oversamplers = ["acme.ml.Grower"]\nsplitters = ["acme.ml.Cutter"]\n'
        'transformers = ["tools.Squeezer"]'
    )
    write("tools.py", "class Squeezer:\n    pass\n")
    source = (
        "from acme import ml\nfrom tools import Squeezer\n"
        "X = Squeezer().fit_transform(X)\nX, y = ml.Grower().fit_resample(X, y)\n"
        "for train, test in ml.Cutter().split(X, y):\n    pass\n"
    )
    assert found(source) == [("LK301", 3), ("LK102", 4)]


@pytest.mark.parametrize(
    ("statement", "is_silenced"),
    [
        ("X, y = SMOTE().fit_resample(X, y)  # noqa", True),
        ("X, y = SMOTE().fit_resample(X, y)  # NOQA:LK101", True),
        ("X, y = SMOTE().fit_resample(X, y)  # why  # noqa: E501, LK101 on purpose", True),
        ("X, y = (  # noqa: LK101\n    SMOTE().fit_resample(X, y)\n)", True),
        ("X, y = SMOTE().fit_resample(\n    X, y\n)  # noqa: LK101", True),
        ("# leaklint: noqa\n" + RESAMPLE, True),
        ("# leaklint: noqa: LK101\n" + RESAMPLE, True),
        ("# leaklint: noqa: LK105\n" + RESAMPLE, False),
        ("X, y = SMOTE().fit_resample(X, y)  # noqa: LK102", False),
        ("X, y = SMOTE().fit_resample(X, y)  # noqa: LK1", False),
        ("X, y = SMOTE('# noqa').fit_resample(X, y)", False),
        ("# noqa\n" + RESAMPLE, False),
    ],
)
def test_noqa(statement, is_silenced):
    assert (found(f"{IMPORTS}{statement}\n{SPLIT}") == []) == is_silenced
    assert (found(notebook(IMPORTS, statement, SPLIT), "a.ipynb") == []) == is_silenced


def test_a_baseline_survives_moves_and_catches_a_second_copy():
    write("src/a.py", LEAKY), write("n.ipynb", notebook(IMPORTS, RESAMPLE, SPLIT))
    assert run("--write-baseline", "known.json").returncode == 0
    moved = "X,y = SMOTE().fit_resample(\n    X,  # rows\n    y,\n)\n"
    write("src/a.py", "# new\n\n" + IMPORTS + moved + SPLIT)
    write("n.ipynb", notebook(MARKDOWN, IMPORTS, "x = 1", RESAMPLE, SPLIT))
    assert run("--baseline", "known.json").returncode == 0
    assert run("--baseline", "../known.json", cwd="src").returncode == 0
    write("src/a.py", LEAKY + RESAMPLE + SPLIT)
    configure('baseline = "known.json"')
    assert run("--output-format", "concise").stdout.startswith("src/a.py:5:")
    assert len(listed()) == 1


def test_writing_a_baseline_for_some_files_keeps_the_others():
    for name in "bca":
        write(f"{name}.py", LEAKY)
    run("--write-baseline", "known.json")
    write("a.py", CLEAN), os.remove("c.py")
    run("a.py", "--write-baseline", "known.json")
    with open("known.json") as file:
        assert [entry["path"] for entry in json.load(file)["findings"]] == ["b.py"]


@pytest.mark.parametrize("content", ["precious", '{"version": 2, "findings": []}', "[]"])
def test_another_file_is_neither_read_as_a_baseline_nor_overwritten(content):
    write("a.py", LEAKY)
    path = write("other.json", content)
    for flag in ("--baseline", "--write-baseline"):
        result = run(flag, path)
        assert result.returncode == 2 and "other.json" in result.stderr
    assert path.read_text() == content


def test_a_stored_version_1_baseline_still_opens():
    stored = (FIXTURES / "baselines/version-1.json").read_text()
    write("a.py", LEAKY), write("n.ipynb", notebook(NOTE_ONLY))
    assert listed("--baseline", write("known.json", stored)) == []
