"""Rows that go from program to program through files, and programs that must stay unrelated."""

import textwrap

import pytest
from support import (
    assert_project_is_as_marked,
    found_in_project,
    run,
    write,
    write_project,
)

from leaklint.sources.modules import ModuleFinder

IMPORTS = (
    "import os, pickle, sys, joblib, torch, h5py, json, gzip\nfrom pathlib import Path\n"
    "import numpy as np, pandas as pd, polars as pl\n"
)
LOAD = 'raw = pd.read_csv("raw.csv")\nX, y = raw.drop(columns="label"), raw["label"]\n'
SAMPLE = "X, y = SMOTE().fit_resample(X, y)"
SPLIT = "X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y)\n"
SCORE = "f1_score(y_test, SVC().fit(X_train, y_train).predict(X_test))\n"
TABLE = "table = X.assign(label=y)\n"
COLUMNS = 'X, y = table.drop(columns="label"), table["label"]\n'


def stages(save, load, writer="a.py", reader="b.py", leaks=True):
    """One program oversamples and saves, and another loads and splits."""
    mark = "  # expect: LK101" * leaks
    write_project(
        f"=== {writer}\n{IMPORTS}{LOAD}{SAMPLE}{mark}\n{TABLE}{save}\n"
        f"=== {reader}\n{IMPORTS}{load}\n{SPLIT}{SCORE}"
    )


def rows(table):
    return [pytest.param(*row, id=name) for name, row in table.items()]


FORMATS = {
    **{
        kind: (f"table.to_{kind}('t.x')", f"table = pd.read_{kind}('t.x')\n{COLUMNS}")
        for kind in ("csv", "parquet", "feather", "pickle", "json", "excel")
    },
    "two tables": (
        "X.to_csv('X.csv')\ny.to_csv('y.csv')",
        "y = pd.read_csv('y.csv')['label']\nX = pd.read_csv('X.csv')",
    ),
    "hdf by key": (
        "raw.to_hdf('t.h5', key='raw')\ntable.to_hdf('t.h5', key='even')",
        f"table = pd.read_hdf('t.h5', 'even')\n{COLUMNS}",
    ),
    "a store": (
        "with pd.HDFStore('t.h5') as store:\n    store.put('even', table)",
        f"table = pd.HDFStore('t.h5', 'r')['even']\n{COLUMNS}",
    ),
    "h5py": (
        "with h5py.File('t.h5', 'w') as f:\n    f.create_dataset('X', data=X)\n    f['y'] = y",
        "with h5py.File('t.h5') as f:\n    X, y = f['X'][:], np.array(f['y'])",
    ),
    "sheets": (
        "with pd.ExcelWriter('t.xlsx') as book:\n    raw.to_excel(book, sheet_name='raw')\n"
        "    table.to_excel(book, sheet_name='even')",
        f"table = pd.read_excel('t.xlsx', sheet_name='even')\n{COLUMNS}",
    ),
    "HDF5 groups": (
        "group = h5py.File('t.h5', 'w').create_group('even')\ngroup['X'] = X",
        "X = h5py.File('t.h5')['/even/X'][()]",
    ),
    "an HDF5 path": (
        "h5py.File('t.h5', 'w').create_dataset('a/b/X', data=X)",
        "X = np.array(h5py.File('t.h5')['a']['b']['X'])",
    ),
    "bytes": (
        "Path('t.pkl').write_bytes(pickle.dumps((X, y)))",
        "X, y = pickle.loads(Path('t.pkl').read_bytes())",
    ),
    "bytes, through open files": (
        "with open('t.pkl', 'wb') as file:\n    file.write(pickle.dumps(X))",
        "X = pickle.loads(open('t.pkl', 'rb').read())",
    ),
    "moved into place": (
        "X.to_csv('t.tmp')\nos.replace('t.tmp', 'ready.csv')",
        "X = pd.read_csv('ready.csv')",
    ),
    "copied": (
        "import shutil\nX.to_csv('a/t.csv')\nshutil.copy(Path('a/t.csv'), Path('b') / 'u.csv')",
        "X = pd.read_csv('b/u.csv')",
    ),
    "by pyprojroot": (
        "from pyprojroot import here\nX.to_csv(here('data/t.csv'))",
        "import pyprojroot\nX = pd.read_csv(pyprojroot.here() / 'data' / 't.csv')",
    ),
    "npy": ("np.save('X', X)\nnp.save('y.npy', y)", "X, y = np.load('X.npy'), np.load('y.npy')"),
    "npz": ("np.savez_compressed('t', X, y=y)", "t = np.load('t.npz')\nX, y = t['arr_0'], t['y']"),
    "text": ("np.savetxt('X.txt', X)", "X = np.loadtxt('X.txt')"),
    "sparse": (
        "from scipy import sparse\nsparse.save_npz('X', X)",
        "import scipy.sparse\nX = scipy.sparse.load_npz('X.npz')",
    ),
    "pickle": (
        "pickle.dump((X, y), open('t.pkl', 'wb'))",
        "with open('t.pkl', 'rb') as file:\n    X, y = pickle.load(file)",
    ),
    "a zipped pickle": (
        "with gzip.open('t.gz', 'wb') as file:\n    pickle.dump([X, y], file)",
        "X, y = pickle.load(gzip.open('t.gz'))",
    ),
    "Path.open": (
        "with Path('t.pkl').open('wb') as file:\n    pickle.dump({'X': X}, file)",
        "X = pd.read_pickle('t.pkl')['X']",
    ),
    "joblib": ("joblib.dump(value=dict(X=X), filename='t')", "X = joblib.load('t')['X']"),
    "torch": ("torch.save({'X': torch.tensor(X)}, 't.pt')", "X = torch.load('t.pt')['X']"),
    "polars": (
        "pl.from_pandas(table).write_ipc('t.arrow')",
        f"table = pl.scan_ipc('t.arrow').collect().to_pandas()\n{COLUMNS}",
    ),
    "arrow": (
        "import pyarrow as pa, pyarrow.parquet as pq\n"
        "pq.write_table(pa.Table.from_pandas(table), 't')",
        f"table = pd.read_parquet('t')\n{COLUMNS}",
    ),
    "appended": (
        "raw.head().to_csv('t.csv')\ntable.to_csv('t.csv', mode='a')",
        f"table = pd.read_csv('t.csv')\n{COLUMNS}",
    ),
    "some rows": ("table.to_csv('t.csv')", f"table = pd.read_csv('t.csv', nrows=90)\n{COLUMNS}"),
    "on a branch": (
        "if not os.path.exists('t.csv'):\n    table.to_csv('t.csv')",
        f"table = pd.read_csv('t.csv')\n{COLUMNS}",
    ),
    "a cache": (
        "if os.path.exists('t.csv'):\n    table = pd.read_csv('t.csv')\nelse:\n"
        "    table.to_csv('t.csv')",
        f"table = pd.read_csv('t.csv')\n{COLUMNS}",
    ),
    "an object": (
        "class Rows:\n    pass\nrows = Rows()\nrows.X = X\njoblib.dump(rows, 't')",
        "X = joblib.load('t').X",
    ),
}


@pytest.mark.parametrize(("save", "load"), rows(FORMATS))
def test_a_format(save, load):
    stages(save, load)
    assert_project_is_as_marked()


OTHER_CONTENT = {
    "another key": (
        "raw.to_hdf('t.h5', key='raw')\ntable.to_hdf('t.h5', key='even')",
        f"table = pd.read_hdf('t.h5', key='raw')\n{COLUMNS}",
    ),
    "another group": (
        "file = h5py.File('t.h5', 'w')\nfile.create_group('a')['X'] = X\nfile['b/X'] = raw",
        "X = h5py.File('t.h5')['b']['X'][:]",
    ),
    "another array": ("np.savez('t', even=X, raw=raw)", "X = np.load('t.npz')['raw']"),
    "overwritten": ("X.to_csv('t.csv')\nraw.to_csv('t.csv')", "X = pd.read_csv('t.csv')"),
    "overwritten by the reader": (
        "X.to_csv('t.csv')",
        "pd.read_csv('raw.csv').to_csv('t.csv')\nX = pd.read_csv('t.csv')",
    ),
    "an unknown folder": ("X.to_csv(sys.argv[1] + '/t.csv')", "X = pd.read_csv(f'{d}/t.csv')"),
    "an unknown name": ("X.to_csv(f'fold_{k}.csv')", "X = pd.read_csv(f'fold_{k}.csv')"),
    "a format in the name": ("X.to_csv(f't{1:02}.csv')", "X = pd.read_csv(f't{1}.csv')"),
    "another folder": ("X.to_csv('plots/t.csv')", "X = pd.read_csv('model/t.csv')"),
    "an unknown working folder": ("os.chdir(d)\nX.to_csv('t.csv')", "X = pd.read_csv('t.csv')"),
    "the input, changed in place": ("table.to_csv('raw.csv')", "X = pd.read_csv('raw.csv')"),
    "opened to append, and only read": ("pd.HDFStore('t.h5')['a']", "X = pd.HDFStore('t.h5').a"),
    "downloaded": (
        "X.to_csv('t.csv')",
        "import gdown\ngdown.download(url, 't.csv')\nX = pd.read_csv('t.csv')",
    ),
    "fetched by the shell": (
        "X.to_csv('t.csv')",
        "get_ipython().system('wget https://example.org/t.csv.zip')\nX = pd.read_csv('t.csv')",
    ),
    "on Kaggle": ("X.to_csv('/kaggle/working/t')", "X = pd.read_csv('/kaggle/working/t')"),
    "written on Kaggle": (
        "os.listdir('/kaggle/input')\nX.to_csv('t.csv')",
        "X = pd.read_csv('t.csv')",
    ),
    "Kaggle's inputs": (
        "os.listdir('../input')\nX.to_csv('t.csv')",
        "X = pd.read_csv('t.csv')",
    ),
    "read on Kaggle": (
        "X.to_csv('../input/t.csv')",
        "# It is defined by the kaggle/python Docker image\nX = pd.read_csv('../input/t.csv')",
    ),
    "an input, overwritten": (
        "pd.read_csv('t.csv')\nX.to_csv('t.csv')",
        "X = pd.read_csv('t.csv')",
    ),
    "a circle": ("X.to_csv('t.csv')", "X = pd.read_csv('t.csv')\nX.to_csv('raw.csv')"),
}


@pytest.mark.parametrize(("save", "load"), rows(OTHER_CONTENT))
def test_no_link_without_proof(save, load):
    stages(save, load, leaks=False)
    assert_project_is_as_marked()


SPELLINGS = [
    "'./data/../data/t.csv'",
    r"'data\\t.csv'",
    "'data' + os.sep + 't' + '.csv'",
    "os.path.join('data', 't.csv')",
    "os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), 'data/t.csv')",
    "os.path.join(os.path.dirname(__file__), os.pardir, 'data', 't.csv')",
    "os.path.splitext('data/t.txt')[0] + '.csv'",
    "os.path.join(os.path.split('data/u.csv')[0], os.path.basename('raw/t.csv'))",
    "os.path.join(os.getcwd(), 'data', 't.csv')",
    "Path.cwd() / 'data/t.csv'",
    "Path('data').resolve() / 't.csv'",
    "Path(__file__).parent.parent / 'data' / 't.csv'",
    "str(Path(__file__).resolve().parents[1].joinpath('data', 't').with_suffix('.csv'))",
    "Path('data', 'u.csv').with_name('t.csv').as_posix()",
    "Path('data/u.csv').with_stem(Path('x/t.txt').stem)",
    'f\'{Path("data")}/t{Path("u.csv").suffix}\'',
    "'{}/{name}.csv'.format('data', name='t')",
    "'%s/t.%s' % ('data', 'csv')",
    "'/'.join(['data', 'T.CSV'.lower()])",
    "'data/u.csv'.replace('u', 't')",
    "'data/t.csv raw.csv'.split()[0]",
    "os.environ.get('DATA', 'data') + '/t.csv'",
    "Path(os.getenv('DATA', 'data')) / 't.csv'",
]


@pytest.mark.parametrize("path", SPELLINGS)
@pytest.mark.parametrize("side", ["writer", "reader"])
def test_a_spelling(path, side):
    paths = (path, "'data/t.csv'") if side == "writer" else ("'data/t.csv'", path)
    stages(f"X.to_csv({paths[0]})", f"X = pd.read_csv({paths[1]})", "src/a.py", "src/b.py")
    assert_project_is_as_marked()


SETTINGS = {
    "a module": ("OUT = Path('data') / 't.csv'", "settings.OUT"),
    "a class": ("class Paths:\n    out = 'data/t.csv'", "settings.Paths.out"),
    "a dataclass": (
        "from dataclasses import dataclass, field\n@dataclass\nclass Base:\n    root: str = 'x'\n"
        "@dataclass\nclass Paths(Base):\n    name: str = field(default='t.csv')\n"
        "    def __post_init__(self):\n        self.out = Path(self.root, self.name)",
        "settings.Paths('data').out",
    ),
    "a factory": (
        "from pydantic import BaseModel, Field\nclass Paths(BaseModel):\n"
        "    root: Path = Field(default_factory=lambda: Path('data'))\n    kind: str = Field(...)\n"
        "    @property\n    def out(self):\n        return self.root / 't.csv'",
        "settings.Paths().out",
    ),
    "an enum": (
        "from enum import Enum\nclass Paths(Enum):\n    OUT = 'data/t.csv'",
        "settings.Paths.OUT.value",
    ),
    "a namespace": (
        "from types import SimpleNamespace\npaths = SimpleNamespace(root='data')\n"
        "paths.out = paths.root + '/t.csv'",
        "settings.paths.out",
    ),
}


@pytest.mark.parametrize(("module", "path"), rows(SETTINGS))
def test_a_path_from_settings(module, path):
    write("settings.py", f"from pathlib import Path\n{module}\n")
    stages(f"import settings\nX.to_csv({path})", f"import settings\nX = pd.read_csv({path})")
    assert_project_is_as_marked()


PLACES = {
    # The writer and its path, the reader and its path, and whether they are one file.
    "from the root": ("src/data/a.py", "data/t.csv", "src/models/b.py", "data/t.csv", True),
    "bare, from code folders": ("src/a.py", "t.csv", "b.py", "t.csv", True),
    "from their own folders": ("one/a.py", "../t.csv", "two/b.py", "../t.csv", True),
    "a notebook and a script": ("nb/a.ipynb", "../data/t.csv", "src/b.py", "data/t.csv", True),
    "absolute": ("one/a.ipynb", "/content/t.csv", "two/b.ipynb", "/content/t.csv", True),
    "remote": ("one/a.py", "s3://bucket/t.csv", "two/b.py", "s3://bucket/t.csv", True),
    "notebooks apart": ("one/a.ipynb", "data/t.csv", "two/b.ipynb", "data/t.csv", False),
    "bare names apart": ("one/a.py", "t.csv", "two/b.py", "t.csv", False),
    "two sources": ("one/src/a.py", "data/t.csv", "two/src/b.py", "data/t.csv", False),
}


@pytest.mark.parametrize(("writer", "saved", "reader", "loaded", "is_one"), rows(PLACES))
def test_where_a_relative_path_starts(writer, saved, reader, loaded, is_one):
    stages(f"X.to_csv({saved!r})", f"X = pd.read_csv({loaded!r})", writer, reader, is_one)
    assert_project_is_as_marked()


@pytest.mark.parametrize("sign", ["one/requirements.txt", "two/data/other.csv", "two/.git/HEAD"])
def test_a_folder_that_stands_by_itself(sign):
    stages("X.to_csv('data/t.csv')", "X = pd.read_csv('data/t.csv')", "one/a.py", "two/b.py", False)
    write(sign, "")
    assert_project_is_as_marked()


def test_a_writer_in_the_readers_own_folder_goes_first():
    stages("X.to_csv('data/t.csv')", "X = pd.read_csv('data/t.csv')", "one/a.py", "two/b.py", False)
    write("two/a.py", f"{IMPORTS}{LOAD}X.to_csv('data/t.csv')\n")
    assert_project_is_as_marked()


@pytest.mark.parametrize("change", ["%cd ..", "os.chdir('../')", "os.chdir(Path.cwd().parent)"])
def test_a_notebook_that_changes_its_folder(change):
    stages(f"{change}\nX.to_csv('t.csv')", "X = pd.read_csv('t.csv')", "nb/a.ipynb")
    assert_project_is_as_marked()


@pytest.mark.parametrize(
    ("save", "load", "leaks"),
    [
        ("%store X y", "%store -r X y", True),
        ("%store X\n%store y", "%store -r", True),
        ("%store raw", "%store -r", False),
        ("%store X\n%store -d X", "%store -r X", False),
        ("%store X > X.txt", "%store -r X", False),
    ],
)
def test_stored_variables(save, load, leaks):
    stages(save, load, "a.ipynb", "b.ipynb", leaks)
    assert_project_is_as_marked()


def test_writers_that_agree_are_each_reported():
    stages("X.to_csv('t.csv')", "X = pd.read_csv('t.csv')")
    stages("X.to_csv('t.csv')", "X = pd.read_csv('t.csv')", "draft.ipynb")
    assert_project_is_as_marked()


def test_writers_that_disagree_leave_a_gap():
    stages("X.to_csv('t.csv')", "X = pd.read_csv('t.csv')", leaks=False)
    write("plain.py", f"{IMPORTS}{LOAD}X.to_csv('t.csv')\n")
    assert_project_is_as_marked()
    assert "(t.csv, written by a.py and plain.py)" in run("--show-graph", "b.py").stdout


PARTS = "X_train, X_test, y_train, y_test = joblib.load('parts')\n"
SAVE_PARTS = f"{LOAD}{SPLIT}joblib.dump((X_train, X_test, y_train, y_test), 'parts')\n"
NETWORK = "import keras\nnet = keras.Sequential()\n"
PROJECTS = {
    "a chain through a plain stage": f"""
=== a.py
{LOAD}{SAMPLE}  # expect: LK101
X.to_csv('even.csv')
=== b.py
pd.read_csv('even.csv').round(2).to_parquet('ready.parquet')
=== c.py
X = pd.read_parquet('ready.parquet')
{SPLIT}""",
    "a main program beside its stages": f"""
=== balance.py
def run():
{textwrap.indent(LOAD, "    ")}    {SAMPLE}  # expect: LK101
    X.to_csv('even.csv')
if __name__ == '__main__':
    run()
=== tidy.py
def run():
    pd.read_csv('even.csv').dropna().to_csv('ready.csv')
if __name__ == '__main__':
    run()
=== main.py
import balance, tidy
balance.run()
tidy.run()
=== train.py
X = pd.read_csv('ready.csv')
{SPLIT}""",
    "a function that nothing is seen to call": f"""
=== a.py
def build():
{textwrap.indent(LOAD, "    ")}    {SAMPLE}  # expect: LK101
    X.to_csv('even.csv')
=== b.py
def train():
    train_test_split(pd.read_csv('even.csv'))
""",
    "a script that a notebook writes": f"""
=== a.ipynb
%%writefile make.py
import pandas as pd
{LOAD}{SAMPLE}  # expect: LK101
X.to_csv('even.csv')
=== b.py
X = pd.read_csv('even.csv')
{SPLIT}""",
    "a reader that changes the file in place": f"""
=== a.py
{LOAD}{SAMPLE}  # expect: LK101
X.to_csv('even.csv')
=== b.py
X = pd.read_csv('even.csv')
X.dropna().to_csv('even.csv')
{SPLIT}""",
    "the training part is resampled": f"""
=== a.py
{SAVE_PARTS}=== b.py
{PARTS}X_train, y_train = SMOTE().fit_resample(X_train, y_train)
{SCORE}""",
    "the held-out part is resampled": f"""
=== a.py
{SAVE_PARTS}=== b.py
{PARTS}X_test, y_test = SMOTE().fit_resample(X_test, y_test)  # expect: LK104
SVC().fit(X_train, y_train).predict(X_test)
""",
    "a scaler is fitted again on the held-out part": f"""
=== a.py
{SAVE_PARTS}=== b.py
{PARTS}X_train = StandardScaler().fit_transform(X_train)
X_test = StandardScaler().fit_transform(X_test)  # expect: LK304
{SCORE}""",
    "a scaler of the training part is saved": f"""
=== a.py
{SAVE_PARTS}joblib.dump(StandardScaler().fit(X_train), 'scaler')
=== b.py
{PARTS}scaler = joblib.load('scaler')
X_train, X_test = scaler.transform(X_train), scaler.transform(X_test)
{SCORE}""",
    "a saved model has seen the test part": f"""
=== a.py
{LOAD}joblib.dump(SVC().fit(X, y), 'model')  # expect: LK108
=== b.py
{LOAD}{SPLIT}f1_score(y_test, joblib.load('model').predict(X_test))
""",
    "a saved model is scored on the same split": f"""
=== a.py
{LOAD}X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1)
print(X_test)
joblib.dump(SVC().fit(X_train, y_train), 'model')
=== b.py
{LOAD}X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=1)
print(X_train)
f1_score(y_test, joblib.load('model').predict(X_test))
""",
    "a saved model is scored on another split": f"""
=== a.py
{LOAD}{SPLIT}print(X_test)
joblib.dump(SVC().fit(X_train, y_train), 'model')  # expect: LK108
=== b.py
{LOAD}{SPLIT}print(X_train)
f1_score(y_test, joblib.load('model').predict(X_test))
""",
    "a saved network": f"""
=== a.py
{LOAD}{NETWORK}net.fit(X, y)  # expect: LK108
net.save('net.keras')
=== b.py
import keras
{LOAD}{SPLIT}keras.models.load_model('net.keras').evaluate(X_test, y_test)
""",
    "saved weights": f"""
=== a.py
{LOAD}{NETWORK}net.fit(X, y)  # expect: LK108
net.save_weights('w.h5')
=== b.py
{LOAD}{SPLIT}{NETWORK}net.load_weights('w.h5')
net.evaluate(X_test, y_test)
""",
    "a checkpoint of the reader's own": f"""
=== a.py
{LOAD}{NETWORK}net.fit(X, y)
net.save('net.h5')
=== b.py
{LOAD}{SPLIT}{NETWORK}best = keras.callbacks.ModelCheckpoint('net.h5')
net.fit(X_train, y_train, callbacks=[best])
net.load_weights('net.h5')
net.evaluate(X_test, y_test)
""",
    "members of an unknown file are no copies": f"""
=== b.py
file = h5py.File('beats.h5')
X = np.concatenate((file['normal'][:], file['odd'][:]))
{SPLIT}""",
    "a state dict": f"""
=== a.py
{LOAD}net = torch.nn.Linear(3, 1)
torch.nn.MSELoss()(net(X), y).backward()  # expect: LK108
torch.save({{'net': net.state_dict()}}, 'w.pt')
=== b.py
{LOAD}{SPLIT}net = torch.nn.Linear(3, 1)
net.load_state_dict(torch.load('w.pt')['net'])
torch.nn.MSELoss()(net(X_test), y_test)
""",
    "a list of selected columns": f"""
=== a.py
{LOAD}forest = RandomForestClassifier().fit(X, y)
best = pd.Series(forest.feature_importances_, X.columns).nlargest(5).index.tolist()
json.dump(best, open('best.json', 'w'))
=== b.py
{LOAD}X = X[json.load(open('best.json'))]  # expect: LK302
{SPLIT}{SCORE}""",
    "aggregates are rows of their own": f"""
=== a.py
{LOAD}raw.groupby('shop').mean().to_csv('shops.csv')
=== b.py
table = pd.read_csv('shops.csv')
{COLUMNS}{SPLIT}{SCORE}""",
    "a learned column that the reader leaves out": f"""
=== a.py
{LOAD}raw['z'] = raw['a'] - raw['a'].mean()
raw.to_csv('t.csv')
=== b.py
table = pd.read_csv('t.csv').drop(columns='z')
{COLUMNS}{SPLIT}{SCORE}""",
    "a writer that does not parse": f"""
=== a.py
{LOAD}{SAMPLE}
X.to_csv('even.csv')
def (
=== b.py
X = pd.read_csv('even.csv')
{SPLIT}""",
}


@pytest.mark.parametrize("name", PROJECTS)
def test_what_travels(name):
    write_project(PROJECTS[name].replace(".py\n", f".py\n{IMPORTS}"))
    if name == "a writer that does not parse":  # its syntax error shows only without shortcuts
        assert found_in_project() == []
    else:
        assert_project_is_as_marked()


CUTS = {
    "slices": ("train, test = table[:800], table[800:]",),
    "a draw": ("train = table.sample(frac=0.8)\ntest = table.drop(train.index)",),
    "a mask": ("mask = np.random.rand(len(table)) < 0.8\ntrain, test = table[mask], table[~mask]",),
}


@pytest.mark.parametrize(("cut",), rows(CUTS))
def test_a_cut_by_hand_that_only_the_reader_shows_to_be_a_split(cut):
    write_project(
        f"=== a.py\n{IMPORTS}{LOAD}{SAMPLE}  # expect: LK101\n{TABLE}{cut}\n"
        "train.to_csv('train.csv')\ntest.to_csv('test.csv')\n"
        f"=== b.py\n{IMPORTS}train, test = pd.read_csv('train.csv'), pd.read_csv('test.csv')\n"
        "model = SVC().fit(train.drop(columns='label'), train.label)\n"
        "print(model.score(test.drop(columns='label'), test.label))\n"
    )
    assert_project_is_as_marked()
    for name in ("a.py", "b.py"):
        assert [code for _, code, _, _ in found_in_project(name)] == ["LK101"]


@pytest.mark.parametrize(
    ("training", "is_leaky"),
    [
        ("", True),
        ("X, _, y, _ = train_test_split(X, y, random_state=1)\n", True),
        ("X, _, y, _ = train_test_split(X, y, random_state=0)\n", False),
    ],
)
def test_a_program_that_splits_only_to_score_a_saved_model(training, is_leaky):
    write_project(
        f"=== a.py\n{IMPORTS}{LOAD}{training}"
        f"joblib.dump(SVC().fit(X, y), 'model'){'  # expect: LK108' * is_leaky}\n"
        f"=== b.py\n{IMPORTS}{LOAD}_, X_test, _, y_test = train_test_split(X, y, random_state=0)\n"
        "print(joblib.load('model').score(X_test, y_test))\n"
    )
    assert_project_is_as_marked()


def test_one_program_that_only_fits_and_one_that_only_scores():
    write_project(
        f"=== a.py\n{IMPORTS}{LOAD}X = (X - X.mean()) / X.std()  # expect: LK303\n"
        "joblib.dump((Ridge().fit(X[:800], y[:800]), X[800:], y[800:]), 'all.pkl')\n"
        "=== b.py\nimport joblib\nmodel, X, y = joblib.load('all.pkl')\nprint(model.score(X, y))\n"
    )
    assert_project_is_as_marked()
    for name in ("a.py", "b.py"):
        assert [code for _, code, _, _ in found_in_project(name)] == ["LK303"]


@pytest.mark.parametrize(
    ("line", "is_import"),
    [("import os, a as b", True), ("import a as\\\n  b", True), ("# we import a table", False)],
)
def test_prose_is_no_import(line, is_import):
    write("a.py", "")
    assert bool(ModuleFinder("b.py", frozenset()).may_import(line, "b.py")) == is_import


def test_chosen_columns_that_are_saved_as_text():
    write_project(
        f"=== a.py\n{IMPORTS}{LOAD}kept = SelectKBest().fit(X, y).get_support()  # expect: LK302\n"
        "Path('kept.json').write_text(json.dumps(list(X.columns[kept])))\n"
        f"=== b.py\n{IMPORTS}{LOAD}X = X[json.loads(Path('kept.json').read_text())]\n{SPLIT}{SCORE}"
    )
    assert_project_is_as_marked()


def test_a_reader_that_only_fits_is_found_when_it_is_named_alone():
    write_project(PROJECTS["the held-out part is resampled"].replace(".py\n", f".py\n{IMPORTS}"))
    write(".git/HEAD", "")
    assert [code for _, code, *_ in found_in_project("b.py")] == ["LK104"]
    assert found_in_project("a.py") == []


FIT = (
    "=== steps.py\nfrom imblearn.over_sampling import SMOTE\n"
    "from sklearn.model_selection import train_test_split\ndef fit(X, y, balance=False):\n"
    f"    if balance:\n        {SAMPLE}\n    {SPLIT}    {SCORE}"
)


@pytest.mark.parametrize(
    ("call", "is_reported"),
    [
        ("", True),
        ("steps.fit(X, y, True)", True),
        ("steps.fit(X, y)", False),
        ("steps.fit(X, y, True)  # noqa: LK101", False),
    ],
)
def test_a_modules_function_is_judged_by_its_callers_if_it_has_any(call, is_reported):
    write_project(f"{FIT}=== main.py\nimport steps\n{LOAD}{call}\n")
    wanted = [("steps.py", "LK101", None, 5)] * is_reported
    assert found_in_project() == found_in_project("steps.py") == wanted


def test_what_its_callers_hide_is_not_fixed():
    plain = f"def other(X, y):\n    {SAMPLE}\n    {SPLIT}    {SCORE}"
    write_project(
        f"{FIT}{plain}{plain.replace('other', 'third').replace('SMOTE()', 'SMOTE(k_neighbors=3)')}"
        f"=== main.py\nimport steps\n{LOAD}steps.other(X, y)  # noqa: LK101\n"
    )
    diff = run("--diff", "--unsafe-fixes").stdout
    assert "-    X, y = SMOTE(k_neighbors=3)" in diff and "-    X, y = SMOTE()" not in diff


def test_functions_that_only_call_each_other_are_still_judged():
    write_project(
        f"=== a.py\nimport b\ndef one(X, y):\n    b.two(X, y)\n    {SAMPLE}  # expect: LK101\n"
        f"    {SPLIT}=== b.py\nimport a\ndef two(X, y):\n    a.one(X, y)\n"
    )
    assert_project_is_as_marked()


HELPER = f"=== lib/even.py\ndef balance(X, y):\n    {SAMPLE}  # expect: LK101\n    return X, y\n"


@pytest.mark.parametrize(
    "caller",
    [
        "=== nb/a.ipynb\nimport os, sys\nsys.path.append(os.path.abspath('../lib'))\n"
        f"from even import balance\nX, y = balance(X, y)\n{SPLIT}",
        "=== conf.yaml\nstep:\n  _target_: lib.even.balance\n=== a.py\nimport hydra, omegaconf\n"
        "step = omegaconf.OmegaConf.load('conf.yaml').step\n"
        f"X, y = hydra.utils.call(step, X, y)\n{SPLIT}",
    ],
)
def test_a_helper_that_only_the_interpreter_can_find_is_reported_alone(caller):
    write_project(HELPER + caller)
    assert_project_is_as_marked()
