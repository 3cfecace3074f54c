"""Python's own features, held against Python.

Each program hands `use` either the resampled rows or the plain ones. It is run to see which, and
leaklint must report a leak exactly when the resampled rows arrive.
"""

import pytest
from support import IMPORTS, found

START = f"""\
{IMPORTS}plain = load()
leaky, labels = SMOTE().fit_resample(plain, labels)
def use(rows):
    train, test = train_test_split(rows)
"""

PROGRAMS = {
    "isinstance of its own class": """
class Box: pass
use(A if isinstance(Box(), Box) else B)""",
    "the length of a list": "use(A if len([1, 2]) == 2 else B)",
    "int of a whole number": "use([A, B][int(0)])",
    "int of a fraction": "use([A, B][int(0.5)])",
    "float of a number": "use(A if float(1) == 1 else B)",
    "float of a string": "use(A if float('1') == 1 else B)",
    "float of infinity": "best = float('inf')\nif hash(1) < best:\n    use(A)",
    "int in another base": "if int('10', 2) == 2:\n    use(A)",
    "int of a word": "try:\n    int('a')\nexcept ValueError:\n    pass\nuse(A)",
    "abs of a constant": "use([B, A, B][abs(-1)])",
    "round of a constant": "use([B, A][round(0.9)])",
    "bool of a constant": "use(A if bool(1) else B)",
    "str as a key": "parts = {}\nfor n in (1,):\n    parts[str(n)] = A\nuse(parts[str(1)])",
    "an empty list": "parts = list()\nparts.append(A)\nuse(parts[0])",
    "enumerate": "for n, rows in enumerate([A, B]):\n    if n == 0:\n        use(rows)",
    "enumerate from one": "for n, rows in enumerate([A], 1):\n    use(rows)",
    "next of a generator": "use(next(rows for rows in [A]))",
    "next of map": "use(next(map(lambda rows, other: rows, [A], [B])))",
    "setattr of an unknown name": """
class Box: pass
box = Box()
box.rows = A
setattr(box, 'other'.upper(), B)
use(box.rows)""",
    "super outside a method's class": """
class Base:
    @classmethod
    def make(cls): return cls()
class Box(Base):
    @classmethod
    def make(cls):
        super().make()
        return A
use(Box.make())""",
    "a slice object": "use([B, A][slice(1, 2)][0])",
    "an item that is replaced": "parts = [B]\nparts[0] = A\nuse(parts[0])",
    "an item at a computed place": "parts = [None]\nparts[hash(0)] = A\nuse(parts[0])",
    "pop at a computed place": "use([A].pop(hash(0)))",
    "index": "parts = [A]\nuse(parts[['a'].index('a')])",
    "sort": "parts = [A]\nparts.sort()\nuse(parts[0])",
    "count": "parts = [A]\nparts.count(None)\nuse(parts[0])",
    "a key that is missing": """
parts = {'a': B}
try:
    use(parts['b'])
except KeyError:
    use(A)""",
    "one of many by a computed place": f"use([{'A, ' * 30}][hash(0)])",
    "a list that is multiplied": "use((2 * [A])[1])",
    "a list plus a computed one": "use(([A] + 'a b'.split())[0])",
    "a set less another": "for rows in {A} - {None}:\n    use(rows)",
    "an empty dict is false": "use(B if {} else A)",
    "a constant in a list": "use(A if 'a' in ['a', 'b'] else B)",
    "a constant not in a list": "use(A if 'c' not in ('a', 'b') else B)",
    "a constant in a string": "use(A if 'a' in 'abc' else B)",
    "constants that cannot be compared": """
try:
    1 < 'a'
except TypeError:
    pass
use(A)""",
    "a function is not None": "use(B if use is None else A)",
    "a list is not None": "use(B if [] is None else A)",
    "a starred generator": "use([*(rows for rows in [A])][0])",
    "starred keys": "parts = {'a': A}\nfor key in [*parts]:\n    use(parts[key])",
    "unpacked keys": "parts = {'a': A, 'b': B}\nfirst, second = parts\nuse(parts[first])",
    "one of two pairs": "pair = (A, B) if hash(1) else (A, None)\nrows, _ = pair\nuse(rows)",
    "a loop over one of two lists": """
for rows in ([A] if hash(1) else (rows for rows in [A, A])):
    use(rows)""",
    "an item of one of two dicts": """
parts = {'a': A, 'b': B} if hash(1) else {'a': A}
use(parts['a'])""",
    "a write to one of two dicts": """
one, other = {'a': None}, {'b': None}
(one if hash(1) else other)['a'] = A
use(one['a'])""",
    "one of two functions": """
def first(a, b): return a
def same(a, b): return a
use((first if hash(1) else same)(A, B))""",
    "an attribute of one of two objects": """
class One: rows = A
class Other: rows = A
use((One() if hash(1) else Other()).rows)""",
    "a condition that is known": "use(A if 1 else B)",
    "a test that was made before": """
flag = hash(1)
if flag:
    use(A if flag else B)""",
    "a test whose opposite was made before": """
flag = hash(0)
if not flag:
    use(B if flag else A)""",
    "a comprehension with a known filter": """
use([rows for name, rows in [('b', B), ('a', A)] if name == 'a'][0])""",
    "a comprehension of two loops": "use([rows for pair in [[A, B]] for rows in pair][0])",
    "extra arguments": "def pick(first, *rest): return rest[0]\nuse(pick(B, A))",
    "a return from a loop": """
def pick():
    for rows in [A, B]:
        return rows
use(pick())""",
    "a return from both branches": """
def pick(flag):
    if flag:
        return A
    else:
        return A
    return B
use(pick(hash(1)))""",
    "a handler in a function": """
def pick():
    try:
        return A
    except ValueError:
        return None
use(pick())""",
    "an exception that is caught": """
try:
    raise ValueError
except ValueError:
    pass
use(A)""",
    "a pattern with a guard": """
match ['a']:
    case [name] if name:
        use(A)""",
    "a class method": """
class Box:
    @classmethod
    def pick(cls, a, b): return a
use(Box.pick(A, B))""",
    "a method through its class": """
class Box:
    def pick(self, a, b): return a
use(Box.pick(Box(), A, B))""",
    "an attribute of a class": "class Box: pass\nBox.rows = B\nBox.rows = A\nuse(Box().rows)",
    "an object that is called": """
class Pick:
    def __call__(self, a, b): return a
use(Pick()(A, B))""",
    "unusual literals": "size = 0x10, 1j, ..., 1234567890123456789012345678901234\nuse(A)",
}


def really_used(code):
    used = []
    exec(code, {"leaky": "leaky", "plain": "plain", "use": used.append})
    assert used
    return used


@pytest.mark.parametrize("names", [("leaky", "plain"), ("plain", "leaky")], ids=["leaky", "clean"])
@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_the_rows_arrive_where_python_takes_them(program, names):
    code = f"A, B = {', '.join(names)}\n{program}\n"
    leaks = "leaky" in really_used(code)
    assert leaks == (names[0] == "leaky")
    assert [each for each in found(START + code) if each[0] != "LK404"] == [("LK101", 4)] * leaks
