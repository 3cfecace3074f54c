"""What users see of each rule. To accept a change: `pytest --snapshot-update`."""

import re

import pytest
from click.testing import CliRunner
from support import FIXTURES, code_under, write, write_helpers

from leaklint.cli import main
from leaklint.rules import RULES

CASES = sorted(path for path in (FIXTURES / "cases").glob("*") if path.name.startswith("leaky_"))


def output(*arguments):
    return CliRunner().invoke(main, ["--isolated", *arguments]).output


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_rule(rule, snapshot):
    write_helpers()
    write("example.py", re.sub(r" *# expect:.*", "", code_under("Example", rule)))
    assert output("example.py", "--extend-select", rule.code) == snapshot
    assert output(
        "example.py", "--extend-select", rule.code, "--diff", "--unsafe-fixes"
    ) == snapshot(name="fix")


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, snapshot, monkeypatch):
    monkeypatch.chdir(path.parent)
    assert output(path.name) == snapshot
