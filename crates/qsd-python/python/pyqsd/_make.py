"""Random graphs, and graphs of feature tables."""

import logging
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import _core
from ._block_model import create_model_options
from ._features import Purpose, as_given
from ._options import ReadOptions, thread_count, whole


def as_matrix(graph: _core.Graph) -> "sparse.csr_array[Any]":
    weights, targets, offsets = graph.arrays()
    # SciPy widens both index arrays if either is wide, and scikit-learn takes only narrow ones.
    starts = offsets.astype(np.int32) if len(targets) < 2**31 else offsets
    return sparse.csr_array((weights, targets, starts), shape=(graph.node_count,) * 2)


class Sample(NamedTuple):
    """A random graph, each node's class, and the revealed classes with -1 elsewhere."""

    graph: "sparse.csr_array[Any]"
    truth: NDArray[np.int64]
    known: NDArray[np.int64]


def generate(
    n: int = 2000,
    a: float = 5,
    b: float = 1,
    delta: float = 0.1,
    *,
    regime: str = "connected",
    classes: int = 2,
    shares: Sequence[float] | None = None,
    assignment: str = "exact",
    matrix: ArrayLike | None = None,
    edge_weights: str | None = None,
    power_law: float | None = None,
    giant: bool = False,
    seed: int = 0,
) -> Sample:
    """Draw a stochastic block model: the same one as `qsd generate` with these options.

    Nodes link with probability a ln n / n inside a class and b ln n / n across, or a / n and b / n
    if `regime` is "bounded". `delta` is the share revealed, `shares` the classes' relative sizes,
    and `power_law` the degrees' exponent. `giant` keeps only the largest component.
    `matrix` is a square array of rates, which replaces `a` and `b`.
    """
    options = create_model_options(shares, matrix, edge_weights, whole("classes", classes))
    planted = whole("n", n), a, b, regime
    rest = power_law, giant, delta, assignment
    graph, *labels = _core.generate(planted, options, rest, whole("seed", seed))
    return Sample(as_matrix(graph), *labels)


def knn_graph(
    features: Any,
    k: int | None = None,
    *,
    standardise: bool | None = None,
    metric: str = "euclidean",
    exact: bool | None = None,
    threads: int | None = None,
    **options: Any,
) -> "sparse.csr_array[Any]":
    """Join two rows when either is among the other's k nearest, as `qsd knn` does.

    Args:
        features: A dense or sparse matrix, a DataFrame, or the path of either.
        k: By default 5 under 1,000 rows, and 10 otherwise. Ties go to the lower row.
        standardise: True puts each column at variance 1, and False leaves it as it is. By default
            only columns in different units are scaled, and none under the cosine.
        metric: "euclidean" or "cosine".
        exact: Whether every nearest row must be found, by default only where that is quick. An
            approximate search logs its recall to the logger "pyqsd", and warns if that is low.
        options: Any other field of `ReadOptions`.
    """
    count = None if k is None else whole("k", k, 1)
    chosen = ReadOptions(k=count, standardise=standardise, metric=metric, exact=exact, **options)
    network = _core.join(as_given(features), Purpose(), chosen, chosen, thread_count(threads))
    for note in network.notes():
        logging.getLogger("pyqsd").info("%s", note)
    if network.is_rough():
        warnings.warn(network.notes()[-1], RuntimeWarning, stacklevel=2)
    return as_matrix(network.graph())
