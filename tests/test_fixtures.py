"""The fixtures' `# expect: CODE` comments. Missing and extra findings both fail.

Advice is judged in `advice.py`, in `spotless_` cases, and wherever a case expects it.
"""

import re

import pytest
from support import ADVICE, FIXTURES, expected, found, places

import leaklint
from leaklint import core, relevance
from leaklint.sources import read

CASES = sorted(path for path in (FIXTURES / "cases").iterdir() if path.is_file())


def idioms():
    """Each `# --- name` section, after its file's preamble and on its own line numbers."""
    for path in sorted((FIXTURES / "idioms").glob("*.py")):
        preamble, *sections = re.split(r"(?m)^(?=# --- )", path.read_text(encoding="utf-8"))
        for section in sections:
            name = section.partition("\n")[0].removeprefix("# --- ")
            yield pytest.param(path.name, preamble + section, id=f"{path.stem}: {name}")
            preamble += "\n" * section.count("\n")


def judged(got, wanted, name):
    ignored = set() if name.startswith(("spotless_", "advice.")) else ADVICE
    ignored = ignored - {code for code, *_ in wanted}
    return sorted(place for place in got if place[0] not in ignored)


@pytest.mark.parametrize(("name", "source"), list(idioms()))
def test_idiom(name, source):
    wanted = sorted(expected(source))
    assert judged(found(source), wanted, name) == wanted


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_case(path):
    wanted = sorted(
        (code, line) if cell.number is None else (code, cell.number, line)
        for cell in read.load(str(path), path.read_bytes()).cells
        for code, line in expected(cell.text)
    )
    assert judged(places(leaklint.check(path)), wanted, path.name) == wanted


def test_skipping_files_and_lines_changes_no_finding(monkeypatch):
    def everything():
        sources = [param.values[1] for param in idioms()]
        return [leaklint.check(FIXTURES / "cases"), *(leaklint.check(source=s) for s in sources)]

    with_shortcuts = everything()
    monkeypatch.setattr(core, "may_have_findings", lambda *arguments: True)
    monkeypatch.setattr(relevance, "screen_for", lambda *arguments: None)
    assert everything() == with_shortcuts
