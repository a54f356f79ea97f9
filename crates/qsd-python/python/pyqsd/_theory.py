"""The theory of the block model."""

import json
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._block_model import create_model_options, list_distinct_values
from ._options import whole


def theory(
    a: ArrayLike | None = None,
    b: ArrayLike | None = None,
    delta: ArrayLike | None = None,
    n: ArrayLike | None = None,
    *,
    shares: Sequence[float] | None = None,
    matrix: ArrayLike | None = None,
    edge_weights: str | None = None,
) -> Any:
    """Every constant, exponent and threshold, as a dict with the keys of `qsd theory --json`.

    `n` adds the exact errors and the bounds at that size. What does not exist is None.
    `shares` gives the classes' relative sizes, and `matrix` the rates in place of `a` and `b`.
    If `a`, `b`, `delta` or `n` is a list, the result is a list with a dict for each combination.
    """
    if delta is None or [a is None, b is None] != [matrix is not None] * 2:
        raise TypeError("theory() needs delta, and either a and b or matrix")
    options = create_model_options(shares, matrix, edge_weights)
    node_counts = [None] if n is None else [whole("n", count) for count in np.ravel(n).tolist()]
    rates = [list_distinct_values(0 if values is None else values) for values in (a, b)]
    combinations = product(node_counts, rates[0], rates[1], list_distinct_values(delta))
    reports = [
        json.loads(_core.theory((inside, across, fraction), options, node_count))
        for node_count, inside, across, fraction in combinations
    ]
    has_list = any(values is not None and np.ndim(values) > 0 for values in (a, b, delta, n))
    return reports if has_list else reports[0]


def exponent(a: float, b: float, delta: float, weights: tuple[float, float] = (1, 1)) -> float:
    """The Chernoff exponent of a score with these weights for revealed and other neighbours."""
    return _core.exponent((a, b, delta), (weights[0], weights[1]))


def exact_error(
    a: float, b: float, delta: float, n: int, weights: tuple[float, float] = (1, 1)
) -> float:
    """The exact error of that score in the connected regime. (1, 1) is the genie, (1, 0) the vote."""
    return _core.exact_error((a, b, delta), whole("n", n), (weights[0], weights[1]))
