"""The programs under `fixtures/kinds`: kinds of leaks and of clean code, in several idioms."""

import shutil

import pytest
from support import FIXTURES, assert_project_is_as_marked

import leaklint

KINDS = sorted((FIXTURES / "kinds").glob("*/*"))


@pytest.mark.parametrize("path", KINDS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_kind(path):
    if path.is_dir():
        shutil.copytree(path, ".", dirs_exist_ok=True)
    else:
        shutil.copy(path, ".")
    assert_project_is_as_marked()
    if path.name.startswith("spotless_"):
        assert leaklint.check(".") == []
