"""The line cutter against `tokenize`, and the masking of magics against IPython's transformer."""

import ast
import io
import sysconfig
import tokenize
import warnings
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager
from support import ROOT, run

from leaklint.sources.document import Cell, Document
from leaklint.sources.lines import logical_lines
from leaklint.sources.positions import line_starts
from leaklint.sources.program import Statement, parse_document

LAYOUT = (tokenize.NL, tokenize.COMMENT, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


def tokenized(text):
    """Where each logical line's first token starts and its last token ends."""
    starts, tokens = line_starts(text), []
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.NEWLINE and tokens:
            yield tuple(starts[row - 1] + at for row, at in (tokens[0].start, tokens[-1].end))
            tokens = []
        elif token.type not in (*LAYOUT, tokenize.NEWLINE):
            tokens.append(token)


def cut(text):
    lines = list(logical_lines(text))
    assert not any(line.is_magic for line in lines)
    return [(line.start, line.start + len(text[line.start : line.end].rstrip())) for line in lines]


def parsed(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError:
        return None


def test_real_code_is_cut_where_tokenize_cuts_it():
    library = Path(sysconfig.get_path("stdlib"))
    names = ("argparse", "ast", "doctest", "tokenize", "pydoc", "tarfile", "typing", "_pydecimal")
    for path in (*(library / f"{name}.py" for name in names), *(ROOT / "src").rglob("*.py")):
        text = path.read_text(encoding="utf-8")
        assert cut(text) == list(tokenized(text)), path


GAPS = st.sampled_from(["", " ", "\n", "\n\n  ", "  # it's (\n", " \\\n"])
EXPRESSIONS = st.recursive(
    st.sampled_from(
        ["a", "'#('", '"\\"?"', "'''\n!a\n'\n'''", "r'\\\\'", "'a\\\n'", "f'{a=!r}'", "'a = %b'"]
    ),
    lambda inner: st.builds(
        lambda pair, one, gap, sign, other: f"{pair[0]}{one}{gap}{sign}{other}{gap}{pair[1]}",
        st.sampled_from(["()", "[]", "{}"]),
        inner,
        GAPS,
        st.sampled_from([",", "%", "!=", "/", "=="]),
        inner,
    ),
)
STATEMENTS = st.builds(
    str.format,
    st.sampled_from(
        [
            *("{}", "x = {}  # why?", "x %= {}; y = 1", "x = \\\n  {}", "\f\n# c\n{}", "cat /= {}"),
            *("if {}:\n\n\tpass\n # c\nelse: 1", "@f({})\ndef g():\n  ...", "time in {}"),
        ]
    ),
    EXPRESSIONS,
)


@given(st.lists(STATEMENTS, max_size=4).map("\n".join))
def test_any_python_is_cut_where_tokenize_cuts_it(text):
    assert parsed(text)
    assert cut(text) == list(tokenized(text))


def outline(tree):
    """The names that are bound, and the calls of `kept`, which stands for the user's Python."""
    nodes = list(ast.walk(tree))
    bound = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
    calls = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "kept"]
    return sorted(map(ast.unparse, bound + calls))


def ours(cell):
    body = parse_document(Document("a.ipynb", (Cell(1, cell),))).body
    assert all(isinstance(statement, Statement) for statement in body), body
    return sorted(each for s in body for each in outline(ast.parse(s.piece.text)))


def ipythons(cell):
    """None if IPython refuses the cell. What `%time` is given is a cell in its own right."""
    tree = parsed(TransformerManager().transform_cell(cell))
    if tree is None:
        return None
    found = outline(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("_magic"):
            if node.args[0].value == "time":
                inner = ipythons(node.args[-1].value)
                if inner is None:
                    return None
                found += inner
    return sorted(found)


LINES = [
    *("kept(1)", "a = kept(2)", "a = (kept(3)\n  % b\n  != c)", "s = '''\n!a\n%b\nc?\n'''"),
    *(
        "!ls",
        "!!ls",
        "! echo it's (",
        "!a \\\n  -b",
        '!echo """',
        "!echo a=%b # c",
        "%cd ..",
        "%ls",
    ),
    *("%env A=1", "%config A.b = 'c'", "%matplotlib inline  # (", "%foo?", "%%time?", "%time"),
    *("?", "??", "?a", "??a.b", "a?", "a.b??", "a.*b*?", "*a*?", "a[0].b?", "f().g?", "a = b.c?"),
    *("f('(').g?", "a['b'].c?", "f(1,\n  2).g?", "'a'.join?", "import os?"),
    *("a = !ls", "a=!ls", "a, b = %foo x", "(a, b) = !ls", "[a, *b] = !ls", "a.b = !ls"),
    *("a['b'] = !ls", "a['=#'][f(x=1)] = !echo it's", "a: list = !ls", "é = !ls \\\n  -l"),
    *("(a,\n b) = !ls (", "a = %sx ls", "a = !echo b = %c", "if b: a = !ls", "a = \\\n  1"),
    *(",f a b", ";f a b", ",f it's", "/f a b", "/f"),
    *("%time kept(4)", "%time a = kept(5)", "a = %time kept(6)", "a['b'] = %time kept(7)"),
    *("%time for a in b: kept(8)", "%time !ls", "%time a = \\\n  kept(9)", "%time a = 1; b = 2"),
]


def indented(text, indent="    "):
    return indent + text.replace("\n", "\n" + indent)


def prompted(text, first, more):
    lines = text.split("\n")
    return "\n".join((more if n else first) + line for n, line in enumerate(lines))


FORMS = {
    "plain": lambda text: text,
    "indented": indented,
    "in a block": lambda text: f"for n in m:\n{indented(text)}\nelse:\n    kept(10)",
    "timed": lambda text: f"\n%%time\n{text}",
    "Python's prompts": lambda text: prompted(text, ">>> ", "... "),
    "indented prompts": lambda text: prompted(text, "  >>> ", "  >>> "),
    "IPython's prompts": lambda text: prompted(text, "In [12]: ", "    ...: "),
    "vi's prompts": lambda text: prompted(text, "[ins] In [1]: ", "         ...: "),
    "later prompts only": lambda text: prompted(text, "", "   ...: "),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_line_that_ipython_accepts_keeps_its_python(form):
    cells = [FORMS[form](f"z = kept(0)\n{line}\nkept(z)") for line in LINES]
    accepted = {cell: found for cell in cells if (found := ipythons(cell)) is not None}
    assert len(accepted) > len(LINES) - 4
    assert {cell: ours(cell) for cell in accepted} == accepted


@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=5), st.sampled_from(list(FORMS)))
def test_any_cell_that_ipython_accepts_keeps_its_python(lines, form):
    cell = FORMS[form]("\n".join(["z = 1", *lines]))
    found = ipythons(cell)
    assume(found is not None)
    assert ours(cell) == found


@pytest.mark.parametrize("cell", ["/kept a", "/kept  a   b ", "/kept a=1 *b", "/kept"])
def test_a_slash_makes_a_call(cell):
    assert ours(cell) == ipythons(cell) != []


def test_each_of_ipythons_magics_works_without_its_percent_sign():
    script = "print(*get_ipython().magics_manager.lsmagic()['line'])"
    names = set(run("--ipython-dir=.", "-c", script, program="ipython").stdout.split())
    assert {"cd", "pip", "who"} < names
    assert [name for name in names if not next(logical_lines(f"{name} a b")).is_magic] == []


@pytest.mark.parametrize(
    "cell",
    ["cd ..", "cd -", "cd ~", "cd {a}", "cd D:\\a", "ls *.csv", "env A=1", "pip -q install a==1"],
)
def test_an_automagic_with_any_argument(cell):
    assert ours(cell) == []
