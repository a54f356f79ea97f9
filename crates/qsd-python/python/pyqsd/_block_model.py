"""The options of a block model that `simulate`, `generate` and `theory` share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class ModelOptions(NamedTuple):
    shares: list[float] | None
    class_count: int
    matrix: str | None
    edge_weights: str | None


def create_model_options(
    shares: Sequence[float] | None,
    matrix: ArrayLike | None,
    edge_weights: str | None,
    class_count: int = 2,
) -> ModelOptions:
    """`matrix` is a square array, or text as on the command line."""
    if matrix is not None and not isinstance(matrix, str):
        rows = np.asarray(matrix, dtype=float)
        if rows.ndim != 2:
            raise ValueError(f"matrix has the shape {rows.shape}: expected a square array")
        matrix = ";".join(",".join(map(repr, row)) for row in rows.tolist())
    sizes = None if shares is None else flatten_numbers(shares)
    return ModelOptions(sizes, class_count, matrix, edge_weights)


def flatten_numbers(values: ArrayLike) -> list[float]:
    return [float(value) for value in np.ravel(np.asarray(values, dtype=float))]


def list_distinct_values(values: ArrayLike) -> list[float]:
    return list(dict.fromkeys(flatten_numbers(values)))
