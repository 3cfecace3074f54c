"""How far each kind of unsupervised step can move a score, in the words of a finding's note."""

import re
from typing import NamedTuple

from leaklint.graph.rows import Learning


class Size(NamedTuple):
    shared: str
    """When the step learns from the training rows and the held-out rows together."""
    apart: str
    """When it learns again from the held-out rows alone."""


_NEW_COLUMNS = "so the columns mean something else and the score can be far off"
SCALING = Size(
    "for plain scaling the score moves very little", "for plain scaling the gap is small"
)
FILLING = Size(
    "the more values are missing, the more an imputer can move the score",
    "the more values are missing, the wider the gap",
)
TEXT = Size(
    "their words are in the vocabulary or its weights, which matters most for a small corpus",
    f"the vocabulary or its weights are new, {_NEW_COLUMNS}",
)
PROJECTION = Size(
    "they help to pick the components, which matters most with few rows and many columns",
    f"the components are new, {_NEW_COLUMNS}",
)
EMBEDDING = Size(
    "an embedding places them among the training rows, as it may not place new ones",
    f"the embedding is new, {_NEW_COLUMNS}",
)
CLUSTERING = Size(
    "they help to form the clusters, which matters most where clusters are small",
    f"the clusters are new, {_NEW_COLUMNS}",
)
TRANSFORMER = Size(
    "the more the step learns and the fewer the rows, the more the score can move",
    "the more the step learns, the wider the gap",
)
COLUMN = Size(
    "one statistic of a whole column moves the score very little",
    "for one statistic of a large random part the gap is small",
)
GROUPS = Size(
    "statistics of groups can move the score, most where groups are small",
    "statistics of groups can differ widely between the parts",
)
COUNTS = Size(
    "counts can move the score, most where values are rare",
    "counts grow with the number of rows, so they can differ widely between the parts",
)
RANKS = Size(
    "each rank or quantile bin depends on the other rows, which matters most on small tables",
    "one value can get another rank or bin in each part",
)
CORRELATIONS = Size(
    "the labels play no part, so the score moves only if other columns would have been kept",
    "other columns may be kept in each part",
)

_TRANSFORMERS = (
    ("Vectoriz|Tfidf|IDF|Tokenizer|2Vec|FastText", TEXT),
    ("PCA|SVD|NMF|ICA|FactorAnalysis|LatentDirichlet|DictionaryLearning", PROJECTION),
    ("TSNE|UMAP|MDS|Isomap|(Linear|Spectral)Embedding", EMBEDDING),
    ("KMeans|Birch|Agglomerati|Clustering|Mixture|MeanShift|DBSCAN|OPTICS|Affinity", CLUSTERING),
    ("Correlated", CORRELATIONS),
    ("Count.*Encoder", COUNTS),
)
_STATISTICS = (
    ("pivot|crosstab", GROUPS),
    ("[cC]ount|size", COUNTS),
    ("rank|qcut|quantile_transform", RANKS),
)


def size_of(learning: Learning) -> Size:
    if learning.by_hand:
        if learning.relevance:
            return CORRELATIONS
        return GROUPS if learning.by else _by_name(learning.name, _STATISTICS) or COLUMN
    estimator = learning.transformer
    if estimator is None:  # the user's own class, whose name is no evidence
        return TRANSFORMER
    if estimator.has("scales"):
        return SCALING
    return FILLING if learning.fills else _by_name(learning.name, _TRANSFORMERS) or TRANSFORMER


def _by_name(name: str, table: tuple[tuple[str, Size], ...]) -> Size | None:
    return next((size for pattern, size in table if re.search(pattern, name)), None)
