"""What library calls do, as tables. A name is looked up by its package and its last part, so
re-exports and the old homes of a name (`sklearn.cross_validation`) need no rows of their own."""

from leaklint.catalog import (
    arrays,
    automl,
    boosting,
    encoders,
    estimator_members,
    fields,
    frames,
    frameworks,
    imbalanced,
    media,
    neural,
    options,
    scikit_learn,
    standard,
    table_members,
)
from leaklint.catalog.entry import Entry, by_name, words

LIBRARIES = (
    standard,
    arrays,
    frames,
    scikit_learn,
    imbalanced,
    encoders,
    boosting,
    neural,
    media,
    automl,
    fields,
)
PACKAGES: dict[str, dict[str, Entry]] = {
    package: by_name(table)
    for module in LIBRARIES
    for packages, table in module.TABLES.items()
    for package in packages.split()
}

FRAMEWORKS = frameworks.FRAMEWORKS | options.FRAMEWORKS

TABLE_METHODS = by_name(table_members.METHODS)
TABLE_ATTRIBUTES = by_name(table_members.ATTRIBUTES)
ESTIMATOR_MEMBERS = by_name(estimator_members.MEMBERS)

WELL_KNOWN: dict[str, Entry] = {
    entry.name: entry
    for table in reversed(PACKAGES.values())
    for entry in table.values()
    if entry.well_known
}

USUAL_ALIASES = {
    "np": "numpy",
    "pd": "pandas",
    "tf": "tensorflow",
    "xgb": "xgboost",
    "lgb": "lightgbm",
}

SUBMODULES = words(
    "model_selection preprocessing metrics decomposition feature_selection feature_extraction "
    "impute pipeline utils over_sampling under_sampling combine"
)
"""What `from sklearn import *` and `from imblearn import *` bind."""

INSTALLED = frozenset(PACKAGES) | {"matplotlib", "seaborn", "plotly", "tqdm", "IPython"}
"""Packages that are never taken for the user's own modules. `datasets` often is one."""
INSTALLED -= {"datasets", "box", "addict", "munch", "toml", "feather"}

DECLARABLE: dict[str, Entry] = {
    "oversamplers": Entry("", "sampler"),
    "undersamplers": Entry("", "sampler", ("removes",)),
    "splitters": Entry("", "splitter", ("stratified",)),
    "group-splitters": Entry("", "splitter", ("groups",)),
    "split-functions": Entry("", "split", ("stratified",)),
    "transformers": Entry("", "transformer", ("learns",)),
    "supervised-transformers": Entry("", "transformer", ("learns", "supervised")),
}
"""The kinds of in-house names that a team can declare in its settings."""


def lookup(qualified: str) -> Entry | None:
    package, _, rest = qualified.partition(".")
    table = PACKAGES.get(package)
    if table is None:
        return None
    parts = rest.split(".")
    return table.get(".".join(parts[-2:])) or table.get(parts[-1]) or _wildcard(table, parts[-1])


def _wildcard(table: dict[str, Entry], name: str) -> Entry | None:
    """A row named `*` stands for every other class of its package."""
    entry = table.get("*")
    return entry._replace(name=name) if entry and name[:1].isupper() else None
