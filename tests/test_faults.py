"""A fault inside leaklint costs one thing, and the user is told."""

import json

import pytest
from click.testing import CliRunner
from support import IMPORTS, LEAKY, RESAMPLE, SPLIT, found, notebook, places, write

import leaklint
from leaklint.analysis import program, verdicts
from leaklint.cli import FORMATS, main
from leaklint.fixes import attach
from leaklint.fixes.planners import resampling
from leaklint.interpreter import roles
from leaklint.rules import RULES

TWO_LEAKS = f"{LEAKY}from sklearn.pipeline import make_pipeline\nmake_pipeline(SMOTE(), SVC())\n"
FAILS = "z = z.pipe(f)"
CAUSE = "RuntimeError: out of order"
PLACES = {
    "rule": (RULES["LK101"].module, "check"),
    "planner": (resampling, "plan"),
    "statement": (roles.ON_TABLES, "pipe"),
    "file": (program, "parse_document"),
}


def fail(*arguments):
    raise RuntimeError("out of order")


@pytest.fixture
def break_one(monkeypatch):
    def patch(what):
        owner, name = PLACES[what]
        (monkeypatch.setitem if isinstance(owner, dict) else monkeypatch.setattr)(owner, name, fail)

    return patch


def command(*arguments, **options):
    """The command in this process, where the patches hold."""
    return CliRunner().invoke(main, ["--jobs", "1", *arguments], catch_exceptions=False, **options)


def test_without_a_fault_both_leaks_have_fixes():
    findings = leaklint.check(source=TWO_LEAKS + FAILS)
    assert places(findings) == [("LK101", 3), ("LK201", 6)]
    assert all(finding.fix and not finding.fault for finding in findings)


def test_a_rule_loses_only_its_own_findings(break_one):
    _, other = leaklint.check(source=TWO_LEAKS)
    break_one("rule")
    fault, kept = leaklint.check(source=TWO_LEAKS)
    assert kept == other
    assert (fault.code, fault.severity) == ("LK001", "error")
    assert "rule LK101" in fault.message and CAUSE in fault.message


def test_a_rule_that_fails_on_every_graph_is_named_once(break_one):
    break_one("rule")
    functions = "".join(f"def job_{n}(X, y):\n    {SPLIT}" for n in range(3))
    assert found(IMPORTS + functions) == [("LK001", 1)]


def test_a_rule_that_is_not_selected_cannot_fail(break_one):
    break_one("rule")
    assert found(TWO_LEAKS, ignore=["LK101"]) == [("LK201", 6)]


def test_a_finding_that_cannot_be_placed_loses_only_itself(monkeypatch):
    place = verdicts.Way.finding
    monkeypatch.setattr(
        verdicts.Way,
        "finding",
        lambda way, code, *rest: (fail if code == "LK101" else place)(way, code, *rest),
    )
    assert found(TWO_LEAKS) == [("LK001", 1), ("LK201", 6)]


def test_a_planner_loses_only_its_own_fix(break_one, capsys):
    first, second = leaklint.check(source=TWO_LEAKS)
    break_one("planner")
    without_fix, kept = leaklint.check(source=TWO_LEAKS)
    assert without_fix._replace(fault=None) == first._replace(fix=None) and kept == second
    (warning,) = capsys.readouterr().err.splitlines()
    assert ":3:8: LK101 has no fix" in warning and CAUSE in warning


@pytest.mark.parametrize("output_format", FORMATS)
def test_a_planner_changes_the_findings_of_no_format(output_format, break_one):
    break_one("planner"), write("a.py", TWO_LEAKS)
    result = command("--output-format", output_format)
    assert "LK101" in result.stdout and "LK201" in result.stdout
    assert "leaklint failed" not in result.stdout and result.exit_code == 1


def test_the_other_fixes_are_still_applied(break_one):
    break_one("planner"), write("a.py", TWO_LEAKS)
    result = command("--fix", "--unsafe-fixes")
    assert places(leaklint.check("a.py")) == [("LK101", 3)]
    assert result.stderr.count("LK101 has no fix") == 1


def test_no_fix_is_offered_that_could_not_be_verified(monkeypatch, capsys):
    monkeypatch.setattr(attach, "verified", fail)
    findings = leaklint.check(source=TWO_LEAKS)
    assert [(f.code, f.fix) for f in findings] == [("LK101", None), ("LK201", None)]
    assert capsys.readouterr().err.count("has no fix") == 2


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (FAILS, 1),
        (f"if flag:\n    for z in tables:\n        {FAILS}", 1),
        (f"def tidy(z):\n    if flag:\n        {FAILS}\ntidy(X)", 4),
        (f"def never_called(z):\n    {FAILS}", 1),
        ("import utils\nutils.tidy(X)", 2),
        ("from job import z", 1),
    ],
)
def test_a_statement_loses_only_itself(code, line, break_one):
    write("utils.py", f"def tidy(z):\n    {FAILS}\n"), write("job.py", FAILS)
    break_one("statement")
    fault, leak = leaklint.check("a.py", source=f"{RESAMPLE}{code}\n{SPLIT}")
    assert (fault.code, fault.span.path, fault.span.line) == ("LK001", "a.py", line + 1)
    assert "this statement" in fault.message and CAUSE in fault.message
    assert (leak.code, leak.span.line) == ("LK101", 1)


def test_a_failed_branch_leaves_no_condition_behind(break_one):
    break_one("statement")
    source = f"if flag:\n    {FAILS}\nif not flag:\n    {RESAMPLE}    {SPLIT}"
    assert found(source) == [("LK001", 1), ("LK101", 4)]


def test_an_uncalled_function_does_not_cost_another(break_one):
    break_one("statement")
    failing = f"(z):\n    {FAILS}\n"
    source = f"def one{failing}def two(X, y):\n    {RESAMPLE}    {SPLIT}def three{failing}"
    assert sorted(found(source)) == [("LK001", 1), ("LK001", 6), ("LK101", 4)]


def test_a_fault_in_a_notebook_names_its_cell(break_one):
    break_one("statement")
    source = notebook(RESAMPLE, f"\n{FAILS}", SPLIT)
    assert found(source, "a.ipynb") == [("LK001", 2, 2), ("LK101", 1, 1)]


@pytest.mark.parametrize("what", ["rule", "statement", "file"])
def test_no_setting_hides_a_fault(what, break_one):
    break_one(what), write("a.py", f"{LEAKY}{FAILS}  # noqa\n")
    result = command("--ignore", "LK001", "--output-format", "json")
    assert "LK001" in [finding["code"] for finding in json.loads(result.stdout)]
    assert result.exit_code == 1


@pytest.mark.parametrize("what", PLACES)
def test_the_traceback_is_shown_only_on_request(what, break_one):
    break_one(what), write("a.py", TWO_LEAKS + FAILS)
    plain, shown = command(), command("--show-traceback")
    assert CAUSE in plain.output and "Traceback" not in plain.output
    assert shown.stderr.count("Traceback (most recent call last):") == 1
    assert ", in fail\n" in shown.stderr and shown.stderr.endswith(f"{CAUSE}\n")
    assert (shown.stdout, shown.exit_code) == (plain.stdout, plain.exit_code)


def test_a_syntax_error_has_no_traceback():
    write("a.py", LEAKY + "def broken(:\n")
    result = command("--show-traceback")
    assert "LK001" in result.stdout and "Traceback" not in result.output


DECLARED = '[tool.leaklint]\noversamplers = ["acme.Balancer"]\nsplit-functions = ["acme.cut"]\n'
UNMATCHED = "warning: the settings declare `{}`, but no checked file calls it by that name\n"
BALANCES = "from acme import Balancer\nX, y = Balancer().fit_resample(X, y)\n"


@pytest.mark.parametrize("paths", [(), (".",), ("src",)])
def test_a_declared_name_that_nothing_calls_is_named(paths):
    write("pyproject.toml", DECLARED), write("src/a.py", BALANCES)
    write("src/b.py", "from other import cut\nimport acme\ncut(X)\n")
    result = command(*paths)
    assert result.stderr.endswith(UNMATCHED.format("acme.cut")) and "Balancer" not in result.stderr
    assert result.exit_code == 0


@pytest.mark.parametrize(
    "caller",
    [
        "import acme\nparts = acme.cut(X)\n",
        "from acme import cut as divide\nparts = divide(X)\n",
        "import acme\ndef never_called(X):\n    return acme.cut(X)\n",
    ],
)
@pytest.mark.parametrize("has_source", [False, True])
def test_a_call_in_any_file_matches_a_declared_name(caller, has_source):
    write("pyproject.toml", DECLARED), write("a.py", BALANCES), write("b.py", caller)
    if has_source:
        write("acme.py", "class Balancer:\n    pass\ndef cut(X):\n    pass\n")
    assert command().stderr == ""


def test_named_files_say_nothing_about_declared_names():
    write("pyproject.toml", DECLARED), write("a.py", BALANCES)
    assert command("a.py").stderr == command("-", input=BALANCES).stderr == ""
    assert "acme.cut" in command().stderr


def test_a_fault_is_told_and_not_recorded_in_a_baseline(break_one):
    break_one("rule")
    write("a.py", TWO_LEAKS)
    result = command("--write-baseline", "known.json", "a.py")
    assert result.stdout == "Recorded 1 finding in known.json.\n" and CAUSE in result.stderr
    with open("known.json") as baseline:
        assert "LK001" not in baseline.read()
