"""Findings of one code that reach one division are one cause."""

import json
import re

import pytest
from support import notebook, run, write

import leaklint
from leaklint.findings import by_cause
from leaklint.integrations.jupyter import Watcher

IMPORTS = """\
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
"""
START = IMPORTS + 'df = pd.read_csv("wells.csv")\n'
SPLIT = 'X, y = df.drop(columns="y"), df["y"]\na, b, c, d = train_test_split(X, y)\n'
SCORE = "print(SVC().fit(a, c).score(b, d))\n"
END = SPLIT + SCORE


def fill(column, statistic="mean", table="df"):
    values = f'{table}["{column}"]'
    return f"{values} = {values}.fillna({values}.{statistic}())\n"


FILLS = [fill("ph"), fill("iron"), fill("lead")]
THREE = START + "".join(FILLS) + END


def output(name, *arguments):
    return run("--output-format", name, *arguments).stdout


def grouped(*arguments, **options):
    """The lines of each cause."""
    return [[f.span.line for f in its] for its in by_cause(leaklint.check(*arguments, **options))]


def blocks(text):
    return re.findall(r"(?m)^(\S.*?): (LK\d+)", text)


def indented(code):
    return "".join(f"    {line}\n" for line in code.splitlines())


def test_full_shows_every_statement_and_the_rest_once():
    write("a.py", THREE)
    text = output("full")
    assert blocks(text) == [("a.py:7:12", "LK303")] and "(3 statements)" in text
    assert [text.count(line) for line in FILLS] == [1, 1, 1]
    assert [text.count(part) for part in ("then split here", "= why:", "= help:")] == [1, 1, 1]
    assert "Found 3 warnings in 1 file, from 1 cause." in text


@pytest.mark.parametrize(("name", "start"), [("markdown", "### LK"), ("github", "::warning ")])
def test_the_other_formats_for_people(name, start):
    write("a.py", THREE)
    text = output(name)
    assert text.count(start) == text.count("then split here") == 1
    assert all(line.strip() in text for line in FILLS)
    assert all(f"a.py:{line}:" in text for line in (7, 8, 9))


def test_the_formats_for_programs_keep_each_statement():
    write("a.py", THREE)
    assert len(output("concise").splitlines()) == len(json.loads(output("gitlab"))) == 3
    assert len(json.loads(output("sarif"))["runs"][0]["results"]) == 3


def test_json_says_which_belong_together(project):
    write("a.py", THREE), write("b.py", THREE)
    causes = [finding["cause"] for finding in json.loads(output("json"))]
    assert causes == [causes[0]] * 3 + [causes[3]] * 3 and causes[0] != causes[3]
    assert [each["cause"] for each in json.loads(output("json", project / "b.py"))] == causes[3:]


def test_statistics():
    write("a.py", THREE)
    assert output("full", "--statistics") == "3\tLK303\tstatistic-before-split\t(1 cause)\n"
    (row,) = json.loads(output("json", "--statistics"))
    assert (row["count"], row["causes"]) == (3, 1)


def test_each_code_is_a_cause_of_its_own():
    scale = 'df[["ph"]] = StandardScaler().fit_transform(df[["ph"]])\n'
    assert grouped(source=START + FILLS[0] + scale + FILLS[1] + END) == [[7, 9], [8]]


def test_the_first_division_decides():
    folds = "cross_val_score(SVC(), df.drop(columns='y'), df['y'])\n"
    source = START + FILLS[0] + FILLS[1] + END + FILLS[2] + folds
    assert grouped(source=source) == [[7, 8], [12]]


def test_each_call_of_a_function_that_splits_is_another_division():
    source = IMPORTS + "def evaluate(df):\n" + indented(END)
    for table in ("one", "two"):
        source += f'{table} = pd.read_csv("{table}.csv")\n'
        source += fill("ph", table=table) + fill("iron", table=table) + f"evaluate({table})\n"
    assert grouped(source=source) == [[11, 12], [15, 16]]


def test_a_loop_divides_unrelated_tables_apart():
    source = IMPORTS
    for table in ("one", "two"):
        source += f'{table} = pd.read_csv("{table}.csv")\n'
        source += fill("ph", table=table) + fill("iron", table=table)
    assert grouped(source=source + "for df in (one, two):\n" + indented(END)) == [[7, 8], [10, 11]]


def test_findings_without_a_division_stay_apart():
    write("a.ipynb", notebook(THREE, "def (", "def ("))
    assert [code for _, code in blocks(output("full"))] == ["LK303", "LK002", "LK002"]


def test_statements_that_differ_keep_their_own_words():
    groups = 'df["area"] = df.groupby("town")["depth"].transform("mean")\n'
    median = 'middle = df["lead"].median()\ndf["lead"] = df["lead"].fillna(middle)\n'
    write("a.py", START + FILLS[0] + median + groups + END)
    text = output("full")
    assert text.startswith("a.py:7:12: LK303 3 statements ")
    assert text.index("(`median`)") < text.index("computed here") < text.index(groups)
    assert "= why (lines 7, 9): " in text and "= why (line 10): " in text
    assert text.count("= help: ") == 1


@pytest.mark.parametrize("name", ["full", "markdown", "github"])
def test_a_long_cause_still_names_every_line(name):
    lines = [fill(f"c{number}") for number in range(25)]
    write("a.py", START + "".join(lines) + END)
    text = output(name)
    assert "15 more: " in text and all(text.count(line.strip()) == 1 for line in lines)
    assert all(f"a.py:{line}:" in text for line in range(7, 32))


def test_a_notebook():
    content = notebook(START, *FILLS, END)
    write("n.ipynb", content)
    assert blocks(output("full")) == [("n.ipynb:cell 2:1:12", "LK303")]
    (annotation,) = output("github").splitlines()
    assert "fillna" in content.splitlines()[int(re.search(r",line=(\d+)", annotation)[1]) - 1]
    assert all(f"n.ipynb:cell {cell}:1:" in annotation for cell in (2, 3, 4))


def test_a_live_notebook(capsys, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    watcher = Watcher()
    for number, cell in enumerate([START, *FILLS, END], 1):
        watcher.run(number, cell)
    text = capsys.readouterr().err
    assert blocks(text) == [("In:cell 2:1:12", "LK303")] and all(line in text for line in FILLS)


def test_across_an_import():
    write("prep.py", "def clean(df):\n" + indented(FILLS[0] + "return df"))
    write("train.py", START + "from prep import clean\ndf = clean(df)\n" + FILLS[1] + END)
    assert grouped(".") == [[2, 9]] and grouped("train.py") == [[8, 9]]
    text = output("full")
    assert len(blocks(text)) == 1 and "::: train.py:9:" in text


def test_across_saved_files_whichever_program_is_examined():
    write("prep.py", START + FILLS[0] + 'df.to_csv("clean.csv")\n')
    divide = 'a, b = train_test_split(df)\na.to_csv("train.csv")\nb.to_csv("test.csv")\n'
    write("split.py", START.replace("wells", "clean") + FILLS[1] + divide)
    read = 'a, b = pd.read_csv("train.csv"), pd.read_csv("test.csv")\n'
    score = 'SVC().fit(a.drop(columns="y"), a.y).score(b.drop(columns="y"), b.y)\n'
    write("fit.py", IMPORTS + read + score)
    assert grouped(".") == [[7, 7]]


def test_a_module_that_splits_is_one_division_for_its_importers():
    write("data.py", START + FILLS[0] + FILLS[1] + SPLIT)
    for name in ("a.py", "z.py"):
        write(name, IMPORTS + "from data import a, b, c, d\n" + SCORE)
    assert grouped(".") == [[7, 8]]


def test_a_comment_silences_only_its_own_line():
    write("a.py", THREE.replace(FILLS[0], FILLS[0][:-1] + "  # noqa: LK303\n"))
    text = output("full")
    assert blocks(text) == [("a.py:8:14", "LK303")] and FILLS[2] in text
    assert "then split here" in text and 'df["ph"]' not in text
    assert "Found 2 warnings in 1 file, from 1 cause. Held back: 1 by comments." in text


def test_a_baseline_accepts_only_the_statements_that_it_records():
    write("a.py", START + FILLS[0] + END)
    run("--write-baseline", "known.json")
    write("a.py", THREE)
    text = output("full", "--baseline", "known.json")
    assert blocks(text) == [("a.py:8:14", "LK303")] and FILLS[2] in text
    assert "from 1 cause. Held back: 1 by the baseline." in text
    run("--write-baseline", "known.json")
    assert "No findings in 1 file. Held back: 3" in output("full", "--baseline", "known.json")


def test_each_statement_keeps_its_fix():
    steps = "X = StandardScaler().fit_transform(X)\nX = PCA().fit_transform(X)\n"
    write("a.py", START + END.replace("a, b, c, d", steps + "a, b, c, d"))
    text = output("full")
    assert len(blocks(text)) == 1 and "= fix (line 9): " in text
    assert "fit `StandardScaler` and `PCA` on the training part" in text
    assert output("full", "--fix", "--unsafe-fixes").startswith("Fixed 2. No findings")


def test_the_diagram_of_an_error_joins_its_statements():
    encode = 'df["{0}"] = df["{0}"].map(df.groupby("{0}")["y"].mean())\n'
    write("a.py", START + "".join(map(encode.format, "pqrst")) + END)
    text = output("markdown")
    assert text.count("```mermaid") == 1 and 's3["2 more statements"]' in text
    assert "s0 & s1 & s2 & s3 --> s4" in text


@pytest.mark.parametrize("name", ["full", "markdown", "github"])
def test_the_users_text_stays_text(name):
    odd = "\x1b[2J```<b>##[error]%0A[x](y)"
    fills = "".join(fill(f"{odd}{number}", table="t") for number in range(12))
    write("prep.py", "def clean(t):\n" + indented(fills + "return t"))
    groups = 'df["area"] = df.groupby("town")["depth"].transform("mean")\n'
    own = "from prep import clean\ndf = clean(df)\n" + groups
    write("<i>`\n::error::##[a].py", START + own + END)
    text = output(name)
    assert "3 more: " in text and "\x1b" not in text
    if name == "github":
        assert text.count("\n") == 1 and "%250A" in text
    else:
        assert not re.search(r"(?m)^\s*::\w|##\[", text)
    if name == "markdown":
        outside_code = re.sub(r"(?s)(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)", "", text)
        assert r"\<i\>" in outside_code and not re.search(r"(?<!\\)[<\[]", outside_code)
