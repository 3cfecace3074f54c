"""Where the analysis stops short it says so, and real programs stay inside its limits."""

import pytest
from support import CLEAN, IMPORTS, LEAKY, RESAMPLE, SPLIT, expected, found, notebook, write

import leaklint
from leaklint.interpreter.python.functions import MAX_CALL_DEPTH
from leaklint.interpreter.state import budget, loader

BALANCE = "def balance(X, y):\n    return SMOTE().fit_resample(X, y)\n"
BROKEN = "def other(:\n"
CALL = "X, y = balance(X, y)\n"


def only(source, name="example.py"):
    (finding,) = leaklint.check(name, source=source)
    return finding


def nested_calls(depth):
    """`balance`, which oversamples in the innermost of so many calls."""
    names = ["balance", *(f"step_{n}" for n in range(1, depth))]
    bodies = [*names[1:], "SMOTE().fit_resample"]
    return "".join(
        f"def {name}(X, y):\n    return {body}(X, y)\n"
        for name, body in zip(names, bodies, strict=True)
    )


def doubling_calls(levels):
    """`validate`, which makes 2 ** levels calls."""
    names = ["validate", *(f"validate_{n}" for n in range(levels))]
    bodies = [*(f"{name}({name}(X))" for name in names[1:]), "X"]
    return "".join(
        f"def {name}(X):\n    return {body}\n" for name, body in zip(names, bodies, strict=True)
    )


def write_import_chain(length):
    """`link_0.balance`, which comes from the last of so many modules."""
    for n in range(length - 1):
        write(f"link_{n}.py", f"from link_{n + 1} import *\n")
    write(f"link_{length - 1}.py", IMPORTS + BALANCE)


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(budget, "AT_START", 200)
    monkeypatch.setattr(budget, "PER_STATEMENT", budget.PER_STATEMENT_ONCE_SPENT)


@pytest.mark.parametrize("depth", [17, MAX_CALL_DEPTH])
def test_a_leak_behind_nested_calls_is_found(depth):
    finding = only(IMPORTS + nested_calls(depth) + CALL + SPLIT)
    assert finding.code == "LK101" and "fit_resample" in finding.primary.lines[0]


def test_one_call_past_the_limit_is_reported_where_it_is_made():
    finding = only(IMPORTS + nested_calls(MAX_CALL_DEPTH + 1) + CALL + SPLIT)
    assert (finding.code, finding.severity) == ("LK003", "warning")
    assert f"limit of {MAX_CALL_DEPTH} nested calls" in finding.message
    assert finding.primary.lines == (f"    return step_{MAX_CALL_DEPTH}(X, y)",)


def test_a_limit_that_is_reached_in_another_module_is_reported_at_the_call():
    write("utils.py", IMPORTS + nested_calls(MAX_CALL_DEPTH + 1))
    finding = only(f"from utils import balance\n{CALL}{SPLIT}")
    assert (finding.code, finding.span.path, finding.span.line) == ("LK003", "example.py", 2)
    assert finding.trace[0].span.path.endswith("utils.py")


def test_recursion_is_no_limit():
    recursive = "def balance(X, y):\n    return balance(X, y) if more() else (X, y)\n"
    assert found(recursive + CALL + LEAKY) == [("LK101", 6)]


def test_the_work_bound_is_reported_once_and_later_code_is_checked(small_budget):
    source = doubling_calls(12) + "X = validate(X)\n" * 2 + IMPORTS + BALANCE + CALL + SPLIT
    cut, leak = leaklint.check(source=source)
    assert (cut.code, leak.code) == ("LK003", "LK101")
    assert "the limit on work was reached" in cut.message and "noqa: LK003" in cut.help


def test_a_runaway_call_in_main_does_not_cost_the_rest_of_main(small_budget):
    main = f"def main():\n    X, y = load()\n    X = validate(X)\n    {CALL}    {SPLIT}main()\n"
    findings = leaklint.check(source=IMPORTS + doubling_calls(12) + BALANCE + main)
    assert [finding.code for finding in findings] == ["LK003", "LK101"]


def test_the_work_bound_is_not_reported_without_rows_to_lose(small_budget):
    assert found(IMPORTS + doubling_calls(12) + "X = validate(X)\n") == []


def test_long_straight_code_earns_its_own_budget(small_budget):
    calls = "".join(f"X = same(X, {n})\n" for n in range(300))
    assert found(f"def same(X, n):\n    return X\n{calls}{LEAKY}") == [("LK101", 305)]


def test_a_leak_after_a_large_library_call_in_main_is_found():
    write("library.py", doubling_calls(30)), write("utils.py", IMPORTS + BALANCE)
    source = (
        "from library import validate\nfrom utils import balance\n"
        "def main():\n    X, y = load()\n    X = validate(X)\n"
        f"    X, y = balance(X, y)  # expect: LK101\n    {SPLIT}"
        "if __name__ == '__main__':\n    main()\n"
    )
    assert found(source) == expected(source)


@pytest.mark.parametrize(
    "form", ["from .m{0} import f{0}", "from .m{0} import *", "from . import m{0}"]
)
def test_a_leak_behind_an_init_that_imports_200_modules_is_found(form):
    for n in range(200):
        write(f"lib/m{n}.py", f"def f{n}(X):\n    return X\n")
    write("lib/prep.py", IMPORTS + BALANCE)
    imports = "".join(form.format(n) + "\n" for n in range(200))
    write("lib/__init__.py", imports + "from .prep import balance\n")
    assert found(f"from lib import balance\n{CALL}{SPLIT}") == [("LK101", 2)]


def test_a_leak_behind_a_long_chain_of_imports_is_found():
    write_import_chain(loader.MAX_IMPORT_DEPTH)
    assert found(f"from link_0 import balance\n{CALL}{SPLIT}") == [("LK101", 2)]


@pytest.mark.parametrize(
    ("limit", "words"), [("MAX_MODULES", "3 modules"), ("MAX_IMPORT_DEPTH", "3 nested imports")]
)
def test_a_limit_on_modules_is_named(limit, words, monkeypatch):
    monkeypatch.setattr(loader, limit, 3)
    write_import_chain(5)
    finding = only(f"from link_0 import balance\n{CALL}{SPLIT}")
    assert finding.code == "LK003" and f"over the limit of {words}" in finding.message
    assert finding.span.path == "example.py"


@pytest.mark.parametrize(
    "use",
    [
        "from utils import balance\nX, y = balance(X, y)  # expect: LK003\n",
        "import utils\nX, y = utils.balance(X, y)  # expect: LK003\n",
        f"from utils import *  # expect: LK003\n{CALL}",
        f"from front import balance  # expect: LK003\n{CALL}",
        "from utils import balance\nX, y = balance(X, y)  # expect: LK003\nX, y = balance(X, y)\n",
        "from utils import balance\ndef job(X, y):\n    X, y = balance(X, y)  # expect: LK003\n",
        "# %%\n# %run utils.py  # expect: LK003\n",
    ],
)
def test_a_broken_module_is_reported_once_where_it_is_used(use):
    write("utils.py", IMPORTS + BALANCE + BROKEN), write("front.py", "from utils import balance\n")
    finding = only(use + SPLIT)
    assert [(finding.code, finding.span.line)] == expected(use)
    assert "`utils.py` could not be parsed" in finding.message and "mend `utils.py`" in finding.help


def test_a_module_that_cannot_be_decoded_is_broken():
    write("utils.py", (IMPORTS + BALANCE).encode() + b"name = '\xe9'\n")
    assert found(f"from utils import balance\n{CALL}{SPLIT}") == [("LK003", 2)]


def test_a_notebook_with_a_broken_cell_is_still_run():
    write("shared.ipynb", notebook(BROKEN, IMPORTS + BALANCE))
    source = notebook("%run shared.ipynb", CALL, SPLIT)
    assert found(source, "a.ipynb") == [("LK003", 1, 1), ("LK101", 2, 1)]


def test_each_broken_module_is_named():
    write("one.py", BROKEN), write("two.py", BROKEN)
    findings = leaklint.check(source=f"import one, two\nX = one.f(X)\nX = two.f(X)\n{CLEAN}")
    assert [finding.message.split("`")[1] for finding in findings] == ["one.py", "two.py"]


def test_a_broken_module_that_may_hold_the_split_is_reported():
    write("utils.py", f"{IMPORTS}def evaluate(X, y):\n    {SPLIT}{BROKEN}")
    assert found(f"from utils import evaluate\n{RESAMPLE}evaluate(X, y)\n") == [("LK003", 3)]


def test_a_broken_module_is_reported_when_only_an_uncalled_function_divides():
    write("utils.py", BROKEN)
    source = f"from utils import balance\ndef job(X, y):\n    {CALL}    {SPLIT}"
    assert found(source) == [("LK003", 3)]


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(f"from utils import other\n{CLEAN}", id="a name that is never used"),
        pytest.param(f"import utils\n{CLEAN}", id="a module that is never used"),
        pytest.param(f"from front import same\nX = same(X)\n{CLEAN}", id="another's unused import"),
        pytest.param(f"{IMPORTS}import utils\nX = utils.other(X)\n", id="no division and no fit"),
        pytest.param(f"import elsewhere\nX = elsewhere.f(X)\n{CLEAN}", id="an unknown package"),
        pytest.param(f"X = X.unheard_of()\n{CLEAN}", id="an unknown method"),
    ],
)
def test_nothing_that_matters_was_lost(source):
    write("utils.py", BROKEN)
    write("front.py", "from utils import other\ndef same(X):\n    return X\n")
    assert found(source) == []


def test_only_ignore_and_noqa_turn_it_off():
    write("utils.py", BROKEN)
    source = "import utils\nX = utils.other(X){}\n" + CLEAN
    assert found(source.format(""), select=["LK3"]) == [("LK003", 2)]
    assert found(source.format(""), ignore=["LK003"]) == []
    assert found(source.format("  # noqa: LK003")) == []
