"""leaklint's verdicts, held against what happens when the program runs.

For a long run: `pytest tests/test_oracle.py --hypothesis-profile long`.
"""

import re
from collections import Counter

from handmade import IMPORTS, handmade_programs
from hypothesis import given, note
from hypothesis import strategies as st
from programs import PREAMBLE, indent, programs, script
from support import check_alone, notebook
from tracking import execute
from watching import scored_labels_pick_columns, watch

import leaklint
from leaklint.config.settings import Settings
from leaklint.driver.files import Mode


def codes(source, name="example.py"):
    return Counter(finding.code for finding in leaklint.check(name, source=source))


def assert_verdicts_match(source):
    note(source)
    run, found = execute(source), codes(source)

    def has(*wanted):
        return any(found[code] for code in wanted)

    assert not has("LK001", "LK201", "LK401")
    assert run.unreal_balance == has("LK101", "LK102", "LK103", "LK104")
    # Where all rows were under-sampled, LK103 also stands for a fit on all that is left.
    if run.overlap != has("LK101", "LK102", "LK108"):
        assert run.overlap and has("LK103") and "model.fit(X, y)" in source
    # Once copies have crossed, whatever is fitted on the training rows has seen the scored ones.
    if not run.overlap:
        assert run.learned == has("LK301", "LK302", "LK304", "LK305")
        assert run.trimmed == has("LK106")
    return run


@given(programs())
def test_verdicts_match_what_happens(blocks):
    assert_verdicts_match(script(blocks))


@given(handmade_programs())
def test_verdicts_on_handmade_steps_match_what_happens(blocks):
    source = IMPORTS + "\n".join(blocks) + "\n"
    note(source)
    run, found = watch(source), set(codes(source)) - {"LK403", "LK404"}
    happened = {
        ("LK101", "LK102", "LK108"): run.overlap,
        ("LK402",): run.chose_on_reported,
    }
    assert run.reported
    # Once rows have crossed, whatever is fitted on the training rows has seen the scored ones.
    if run.overlap:
        found -= {"LK301", "LK302", "LK305"}
    else:
        happened["LK301", "LK305"] = run.learned
        happened["LK302",] = scored_labels_pick_columns(source, run)
    assert {kinds: not found.isdisjoint(kinds) for kinds in happened} == happened
    assert found <= set().union(*happened)


@given(programs())
def test_fixed_programs_run_and_lose_the_leaks_that_were_fixed(blocks):
    source = script(blocks)
    mode = Mode(offer_fixes=True, apply_fixes=True, unsafe_fixes=True, write=True)
    result = check_alone("example.py", source.encode(), Settings("."), mode)
    if not result.fixed:
        return
    note(source)
    fixed = result.content.decode()
    before, after = execute(source), assert_verdicts_match(fixed)
    assert not any(finding.fix for finding in result.findings)
    if not any(f.severity != "note" or f.code == "LK305" for f in result.findings):
        assert not (after.overlap or after.unreal_balance or after.learned)
    assert after.trains_on_resampled == before.trains_on_resampled


@given(programs(), st.data())
def test_names_functions_and_cells_do_not_change_findings(blocks, data):
    source = script(blocks)
    note(source)
    wanted = codes(source)

    names = ["X", "y", "X_train", "X_test", "y_train", "y_test", "train", "test", "model", "both"]
    swapped = dict(zip(names, data.draw(st.permutations(names)), strict=True))
    renamed = re.sub(rf"(?<![\w.\"'])({'|'.join(names)})\b", lambda name: swapped[name[0]], source)
    assert codes(renamed) == wanted

    cut = data.draw(st.integers(0, len(blocks) - 1))
    shared = "global X, y, X_train, X_test, y_train, y_test, model\n"
    function = "def main():\n" + indent(shared + "\n".join(blocks[cut:])) + "\nmain()"
    assert codes(script([*blocks[:cut], function])) == wanted

    assert codes(notebook(PREAMBLE, *blocks), "example.ipynb") == wanted
