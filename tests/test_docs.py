"""The rules' pages and examples. To rewrite the pages: `python tests/test_docs.py`."""

import contextlib
import io
import re

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from sklearn.model_selection import train_test_split
from support import ROOT, code_under, expected, found, write_helpers

from leaklint.rules import RULES

PAGES = ROOT / "docs/rules"


def pages():
    rows = (
        f"| [{rule.code}]({rule.code}.md) | {rule.severity} | {rule.summary} |\n"
        for rule in RULES.values()
    )
    index = (
        "# Rules\n\nErrors and warnings make the exit status 1. Notes do not. LK107 is off by "
        "default.\n"
        "`leaklint --explain CODE` prints the same pages.\n\n"
        "| Code | Level | Finding |\n|---|---|---|\n" + "".join(rows)
    )
    return {"README.md": index} | {f"{code}.md": rule.documentation for code, rule in RULES.items()}


def test_the_pages_are_the_rules_own_documentation():
    assert {path.name: path.read_text(encoding="utf-8") for path in PAGES.iterdir()} == pages()


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_example_leaks_and_its_repair_does_not(rule):
    write_helpers()
    options = {"extend_select": [rule.code]}
    example = code_under("Example", rule)
    assert [code for code, _ in expected(example)] == [rule.code]
    assert found(example, **options) == expected(example)
    assert found(code_under("Use instead", rule), **options) == []


@pytest.mark.parametrize("leaks", [True, False])
def test_the_lines_that_confirm_a_leak(leaks):
    X, y_raw = np.random.default_rng(0).normal(size=(400, 3)), (np.arange(400) < 40).astype(int)
    X, y = RandomOverSampler(random_state=0).fit_resample(X, y_raw) if leaks else (X, y_raw)
    X_train, X_test, _, y_test = train_test_split(X, y, stratify=y, random_state=0)
    names = {"X_train": X_train, "X_test": X_test, "y_test": y_test, "y_raw": y_raw}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code_under("Confirm it on your data", RULES["LK101"]), names)
    assert names["copies"] == (90 if leaks else 0)
    assert names["balance"].loc[1].tolist() == [0.1, 0.5 if leaks else 0.1]


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


if __name__ == "__main__":
    PAGES.mkdir(exist_ok=True)
    for name, text in pages().items():
        (PAGES / name).write_text(text, encoding="utf-8")
