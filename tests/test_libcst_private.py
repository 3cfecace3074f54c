"""The private parts of LibCST that leaklint leans on. These tests fail when LibCST changes them."""

import re
from concurrent.futures import ThreadPoolExecutor

import libcst as cst
import pytest
from libcst.metadata import PositionProvider
from support import ROOT

from leaklint.sources.libcst_private import parse, ranges_in

SOURCE = "def f(a, b=1):\n    return [a,\n        b]  # c\n"


def validates():
    try:
        cst.Name("not a name")
    except cst.CSTValidationError:
        return True
    return False


def test_the_parser_validates_through_the_hook_that_is_patched(monkeypatch):
    seen = []
    monkeypatch.setattr(cst.Name, "_validate", lambda node: seen.append(node.value))
    expected = cst.parse_module(SOURCE)
    assert "f" in seen
    seen.clear()
    assert parse.__wrapped__(SOURCE).deep_equals(expected)
    assert seen == []


def test_the_hook_does_nothing_but_validate():
    assert cst.CSTNode.__post_init__.__code__.co_names == ("_validate",)


def test_the_patch_ends_with_a_parse_that_fails():
    with pytest.raises(cst.ParserSyntaxError):
        parse("def (")
    assert validates()


def test_the_patch_ends_with_parses_in_many_threads():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(parse.__wrapped__, [SOURCE * 50] * 40))
    assert validates()


def test_the_ranges_are_those_of_the_public_interface():
    module = cst.parse_module(SOURCE)
    public = cst.MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    assert dict(ranges_in(module)) == dict(public)


def test_no_other_module_leans_on_private_parts():
    private = re.compile(r"CSTNode\.__|\._gen\b|\b(?:lib)?cst\._|from libcst[\w.]* import _")
    sources = (ROOT / "src").rglob("*.py")
    assert [p.name for p in sources if private.search(p.read_text("utf-8"))] == [
        "libcst_private.py"
    ]
