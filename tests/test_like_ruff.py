"""Globs and `noqa` comments, against ruff itself."""

import json
import os

import pytest
from support import BIN, IMPORTS, RESAMPLE, SPLIT, found, notebook, run, write

import leaklint
from leaklint.config.discovery import discover
from leaklint.config.noqa import suppression
from leaklint.config.settings import Configuration
from leaklint.sources.layout import Text

needs_ruff = pytest.mark.skipif(not (BIN / "ruff").exists(), reason="needs ruff")
FILES = {
    *("a.py", "archive/a.py", "archive/d/a.py", "b/a.py", "tests/x.py", "[x]/a.py", "{{c}}/a.py"),
    *("pkg/archive/a.py", "pkg/tests/x.py", "pkg/tests/d/x.py", "pkg/x.py", "pkg/test_a.py"),
}


def ruff_reports(*arguments):
    """The files in which ruff finds an undefined name."""
    options = ["check", "--no-cache", "--extend-select=F821", "--output-format=json", *arguments]
    findings = json.loads(run(*options, program="ruff").stdout or "[]")
    return {os.path.relpath(each["filename"]) for each in findings if each["code"] == "F821"}


def left_by(glob):
    """The files that `exclude` leaves, which must be those that `per-file-ignores` leaves."""
    for name in FILES:
        write(name, "x\n")
    write("pyproject.toml", f"[tool.leaklint.per-file-ignores]\n'{glob}' = ['LK1']\n")
    settings = Configuration().for_file("a.py")
    write("pyproject.toml", f"tool.leaklint.exclude = ['{glob}']\ntool.ruff.exclude = ['{glob}']\n")
    left = set(discover(["."], Configuration()))
    assert left == {name for name in FILES if "LK101" in settings.codes_for(name)}
    return left


@needs_ruff
@pytest.mark.parametrize(
    "glob",
    [
        *("archive", "archive/", "./archive", "./a.py", "archive/*", "archive/**", "**/archive"),
        *("**/tests/**/*.py", "{archive,b}", "{archive,b}/*.py", "{b,{x,y}}.py", "{**/tests,b}/*"),
        *("pkg/{tests/x,x}.py", "*/x.py", "pkg/*.py", "pkg/**/x.py", "test_*", "pkg?x.py", "**"),
        *("[!a].py", "[^a].py", "[[]x]/*", r"\[x\]/*", r"\{\{c\}\}", "pkg/**/", "pkg/../b", ""),
    ],
)
def test_globs(glob):
    assert left_by(glob) == ruff_reports()


def test_globs_that_ruff_would_not_match(project):
    assert FILES - left_by("/archive") == {"archive/a.py", "archive/d/a.py"}
    assert left_by(project / "archive") == left_by("/archive")
    assert FILES - left_by("{{c}}/*") == {"{{c}}/a.py"}
    assert left_by("[x") == left_by("{a,") == left_by(project.name) == FILES


COMMENTS = [
    *("noqa", "NoQa", "noqa why", "noqa E501", "noqa#x", "noqa-ish", "noqa.", "noqas # noqa"),
    *("noqa : E501", "noqa : CODE", "noqa\t:CODE", "noqa:", "noqa : ", "noqa: why", "noqa:: CODE"),
    *("noqa: E501CODE", "noqa: CODEx", "noqa: CODE.", "noqa: CODE: why", "noqa: CODE, E501x"),
    *("noqa: CODE#x", "noqa: ,CODE", "noqa: E501 CODE", "noqa: E501 why CODE", "noqa: CODE Why"),
    *("noqa: E501 # noqa: CODE", "why # noqa: CODE", "noqa: CODEW", "# noqa"),
]


@needs_ruff
@pytest.mark.parametrize("form", ["LINE  # {}\n", "# TOOL: {}\nLINE\n", "LINE  # TOOL: {}\n"])
def test_noqa(form):
    def source(comment, line, tool, code):
        return (
            form.format(comment).replace("LINE", line).replace("TOOL", tool).replace("CODE", code)
        )

    for number, comment in enumerate(COMMENTS):
        write(f"{number}.py", source(comment, "x", "ruff", "F821"))
    reported = ruff_reports("--isolated")
    assert [c for number, c in enumerate(COMMENTS) if f"{number}.py" in reported] == [
        c for c in COMMENTS if found(source(c, RESAMPLE[:-1], "leaklint", "LK101") + SPLIT)
    ]


@pytest.mark.parametrize("comment", ["noqa : E501", "noqa-ish", "noqa: E501 why", "noqa:", "why"])
def test_the_added_noqa_works_beside_any_comment(comment):
    source = f"{IMPORTS}{RESAMPLE[:-1]}  # {comment}\n{SPLIT}"
    (finding,) = leaklint.check(source=source)
    assert found(Text(source).edited([suppression(finding)])) == []


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("noqa: E501, LK999", "unknown rule code `LK999`; the nearest is `LK"),
        ("noqa: LK1011", "the nearest is `LK101`"),
        ("noqa: lk301", "the nearest is `LK301`"),
        ("noqa: LK301: why", "silences nothing"),
        ("leaklint: noqa", "a line of its own"),
        ("noqa: E999, LK101 as LK999 was", ""),
        ("noqa: E501LK101", ""),
        ("noqa-ish", ""),
    ],
)
def test_a_mistaken_noqa_is_named_and_fails_nothing(comment, message, capsys):
    write("n.ipynb", notebook("'# noqa: LK999'", f"\nx = 1  # {comment}"))
    result = run()
    assert result.returncode == 0 and message in result.stderr
    assert (
        result.stderr.count("warning: n.ipynb:cell 2:2:8: ")
        == result.stderr.count("\n")
        == bool(message)
    )
    assert leaklint.check() == [] and capsys.readouterr().err == result.stderr
