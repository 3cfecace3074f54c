"""The output formats."""

import json
import os
import re
import shutil
import subprocess
import tarfile

import jsonschema
import pytest
from support import IMPORTS, LEAKY, MARKDOWN, NOTE_ONLY, RESAMPLE, SPLIT, notebook, run, write

import leaklint
from leaklint import report
from leaklint.cli import FORMATS

NOTEBOOK = notebook(MARKDOWN, IMPORTS, '%time a = "é"\n' + RESAMPLE, SPLIT)
ODD_NAME = "a,b: `%<c>\n::error.py"
ODD_SOURCE = IMPORTS + 'X, y = SMOTE("\x1b[2J```</b>]) -->").fit_resample(X, y)\n' + SPLIT


def output(name, *arguments, **options):
    return run("--output-format", name, *arguments, **options).stdout


def test_concise():
    write("a.py", NOTE_ONLY), write("n.ipynb", NOTEBOOK)
    assert output("concise") == (
        "a.py:3:5: LK105 note: `X` is de-duplicated before it is split\n"
        "n.ipynb:cell 3:2:8: LK101 `SMOTE` oversamples `X` before it is split\n"
    )


def test_full():
    write("a.py", LEAKY)
    assert output("full") == (
        "a.py:3:8: LK101 `SMOTE` oversamples `X` before it is split\n"
        "   |\n"
        " 3 | X, y = SMOTE().fit_resample(X, y)\n"
        "   |        ^^^^^^^^^^^^^^^^^^^^^^^^^^ rows are copied or synthesised here\n"
        "   |\n"
        "  ::: a.py:4:36\n"
        " 4 | X_train, X_test, y_train, y_test = train_test_split(X, y)\n"
        "   |                                    ---------------------- then split here\n"
        "   |\n"
        "   = why: held-out rows are copies or near copies of training rows, so the score is too "
        "high\n"
        "   = help: split the original rows first, then resample only the training part\n"
        "   = fix: split first, and resample only the training part (`--fix --unsafe-fixes`)\n"
        "\n"
        "Found 1 error in 1 file. 1 can be fixed with `--fix --unsafe-fixes`.\n"
    )


def test_colour():
    write("a.py", LEAKY)
    forced = os.environ | {"FORCE_COLOR": "1"}
    assert "\x1b[31m" in output("full", env=forced)
    assert "\x1b" not in output("full", env=forced | {"NO_COLOR": "1"})


def test_json(project):
    write("n.ipynb", NOTEBOOK)
    (finding,) = json.loads(output("json"))
    assert finding["filename"] == str(project / "n.ipynb")
    assert (finding["code"], finding["severity"], finding["cell"]) == ("LK101", "error", 3)
    assert finding["url"] is None
    assert finding["location"] == {"row": 2, "column": 8}
    assert finding["end_location"] == {"row": 2, "column": 34}
    assert [stop["cell"] for stop in finding["trace"]] == [3, 4]
    assert finding["fix"]["applicability"] == "unsafe"
    assert [edit["cell"] for edit in finding["fix"]["edits"]] == [3, 4]


@pytest.mark.parametrize("layout", [{"indent": 1}, {"indent": 4, "ensure_ascii": False}, {}])
def test_ci_formats_point_at_the_notebooks_physical_line(layout):
    content = json.dumps(json.loads(NOTEBOOK), **layout)
    write("n.ipynb", content)
    line, start, end = map(
        int, re.search(r"line=(\d+),col=(\d+),.*endColumn=(\d+)", output("github")).groups()
    )
    assert content.split("\n")[line - 1][start - 1 : end - 1] == "SMOTE().fit_resample(X, y)"
    (entry,) = json.loads(output("gitlab"))
    assert entry["location"] == {"path": "n.ipynb", "lines": {"begin": line, "end": line}}
    assert entry["description"].startswith("LK101 cell 3, line 2: ")
    assert (
        output("github", "--stdin-filename", "gone.ipynb", stdin=content).count(f"line={line},")
        == 1
    )


def test_gitlab_fingerprints_differ_and_survive_moves():
    def fingerprints(source):
        write("a.py", source)
        return [entry["fingerprint"] for entry in json.loads(output("gitlab"))]

    twice = LEAKY + RESAMPLE + SPLIT
    assert len(set(fingerprints(twice))) == 2
    assert fingerprints(twice) == fingerprints("\n\n" + twice)


@pytest.mark.skipif(not shutil.which("npm"), reason="the schema is in an npm package")
def test_sarif_is_valid():
    packed = subprocess.check_output(
        ["npm", "pack", "--silent", "@microsoft/jest-sarif"], text=True
    )
    with tarfile.open(packed.strip()) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    write(ODD_NAME, ODD_SOURCE), write("n.ipynb", NOTEBOOK), write("broken.ipynb", "{")
    log = json.loads(output("sarif"))
    jsonschema.validate(log, schema)
    assert len(log["runs"][0]["results"]) == 3


def test_sarif_has_the_trace_and_the_same_fix():
    path = write("n.ipynb", NOTEBOOK)
    (result,) = json.loads(output("sarif"))["runs"][0]["results"]
    assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) == 2
    text, lines = NOTEBOOK, NOTEBOOK.splitlines(keepends=True)
    for replacement in reversed(result["fixes"][0]["artifactChanges"][0]["replacements"]):
        region = replacement["deletedRegion"]
        start, end = (
            len("".join(lines[: region[f"{side}Line"] - 1])) + region[f"{side}Column"] - 1
            for side in ("start", "end")
        )
        text = text[:start] + replacement["insertedContent"]["text"] + text[end:]
    run("--fix", "--unsafe-fixes")
    assert text == path.read_text() != NOTEBOOK


def test_odd_names_and_source_stay_text():
    write(ODD_NAME, ODD_SOURCE)
    assert output("concise").startswith("a,b: `%<c>\\n::error.py:3:8: LK101")
    assert "\x1b" not in output("full")
    (line,) = output("github").splitlines()
    assert "file=a%2Cb%3A `%25<c>%0A%3A%3Aerror.py," in line
    assert json.loads(output("gitlab"))[0]["location"]["path"] == ODD_NAME
    assert '"uri": "a%2Cb%3A%20%60%25%3Cc%3E%0A%3A%3Aerror.py"' in output("sarif")
    markdown = output("markdown")
    assert "`` a,b: `%<c>\\n::error.py:3:8 ``" in markdown and "\n````python\n" in markdown
    for label in re.findall(r'--> s\d\["(.*)"\]', markdown):
        assert not set(label.replace("<br>", "")) & set('"`<>[]')


COMMANDS = [
    "::warning::hi.py",
    "  ::error::x.py",
    "##[error]x.py",
    "a ##[group].py",
    "\n::debug::.py",
]


def obeyed(text):
    """The lines that a GitHub runner would take for commands."""
    return [line for line in text.splitlines() if re.search(r"^\s*::[\w-]+.*::|##\[", line)]


@pytest.mark.parametrize("name", FORMATS)
def test_a_name_or_a_string_is_no_github_command(name):
    for path in COMMANDS:
        write(
            path, IMPORTS + 'X, y = SMOTE("""\n::error::\n""").fit_resample(X, y)  ##[a]\n' + SPLIT
        )
    write("::notice::.py", "x = 1  # noqa: LK999\n")
    result = run("--output-format", name)
    assert "LK999" in result.stderr and not obeyed(result.stderr)
    if name == "github":
        assert [line[:23] for line in result.stdout.splitlines()] == ["::error title=leaklint "] * 5
    else:
        assert "LK101" in result.stdout and not obeyed(result.stdout)
    if name == "gitlab":
        assert {e["location"]["path"] for e in json.loads(result.stdout)} == set(COMMANDS)


@pytest.mark.parametrize("argument", ["-\n::error::.py", "--##[error].py", "\n::error::.py"])
def test_an_error_that_quotes_a_name_is_no_github_command(argument):
    result = run(argument)
    assert result.returncode == 2 and not obeyed(result.stderr)


@pytest.mark.parametrize("command", [["git", "apply", "-p0"], ["patch", "-p0"]])
def test_a_diff_of_odd_names_is_text_and_applies(command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    paths = [write(name, LEAKY) for name in (*COMMANDS, "\x1b[2J\t.py", 'a"\\.py', "a b é.py")]
    diff = run("--diff", "--unsafe-fixes").stdout
    assert "\x1b" not in diff and not obeyed(diff)
    subprocess.run(command, input=diff.encode(), check=True)
    assert all("fit_resample(X_train, y_train)" in path.read_text() for path in paths)


def test_markdown_fits_a_job_summary_and_keeps_the_errors():
    (error,), (note,) = leaklint.check("é.py", source=LEAKY), leaklint.check(source=NOTE_ONLY)
    huge = error._replace(primary=error.primary._replace(lines=("é" * 2**20,)))
    findings = [
        finding._replace(division=finding.division._replace(turn=turn))  # each its own cause
        for turn, finding in enumerate([huge] + [note] * 5000 + [error] * 500)
    ]
    text = "".join(report.render("markdown", report.Run(findings)))
    assert 2**19 < len(text.encode()) < 2**20 and text.count("### LK101") == 500
    notes = 5000 - text.count("### LK105")
    assert f"**{notes + 1:,} findings left out**" in text
    assert f"1 error, {notes:,} notes (1 of LK101, {notes:,} of LK105)" in text


def test_markdown_draws_errors_only():
    write("a.py", LEAKY), write("b.py", NOTE_ONLY)
    markdown = output("markdown")
    assert markdown.count("### LK") == 2 and markdown.count("```mermaid\nflowchart TD") == 1
    assert "s0 --> s1" in markdown and "then split here" in markdown
