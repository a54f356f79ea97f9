"""Features in the forms that the library reads."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _core
from ._graphs import is_a
from ._options import ReadOptions
from ._text import as_text, as_texts

# A double holds every whole number below this, and longer ids stay text.
LEAST_LONG_NUMBER = 10**15


class Purpose(NamedTuple):
    """What a table's labels are, and whether its columns are wanted as features."""

    label_file: Any = None
    holds_labels: bool = False
    unknown: list[str] | None = None
    keeps_features: bool = False


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def is_keyed(features: Any) -> bool:
    """Whether the rows have names of their own."""
    return is_path(features) or isinstance(features, Mapping) or is_frame(features)


def is_frame(value: Any) -> bool:
    return is_a(value, "pandas", "DataFrame") or is_a(value, "pandas", "Series")


def as_given(features: Any, with_keys: bool = False) -> Any:
    """A path, a matrix or a list of titled columns, of which one has the keys if they are wanted."""
    if is_path(features):
        return features
    if sparse.issparse(features):
        return _sparse(features)
    if is_frame(features):
        return _columns(features, with_keys)
    if isinstance(features, Mapping):
        values = _numbers(list(features.values()))
        columns = [(f"x{place}", _flat(column)) for place, column in enumerate(values.T)]
        return [("node", as_texts(features))] * with_keys + columns
    values = _numbers(features)
    return _flat(values), values.shape[1]


def _flat(values: NDArray[Any]) -> NDArray[Any]:
    dtype = np.float32 if values.dtype == np.float32 else float
    return np.require(values, dtype, ["C", "A", "E"]).ravel()


def _numbers(features: Any) -> NDArray[Any]:
    values = np.asanyarray(features)
    if values.ndim != 2 or values.dtype.kind not in "biufO":
        raise ValueError(
            "the features must be a DataFrame, or a matrix of real numbers with one row a node"
        )
    return np.ma.filled(values.astype(float), np.nan) if np.ma.is_masked(values) else values


def _sparse(matrix: Any) -> Any:
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf" or max(matrix.shape) >= 2**32:
        raise ValueError("sparse features must be a matrix of real numbers with one row a node")
    entries = matrix.tocoo()
    rows, columns = (np.array(places, np.uint32) for places in (entries.row, entries.col))
    return list(matrix.shape), rows, columns, np.array(entries.data, float)


def _columns(frame: Any, with_keys: bool) -> list[tuple[str, Any]]:
    import pandas as pd

    frame = pd.DataFrame(frame)
    columns = []
    for title, column in frame.items():
        if len(column) and isinstance(column.iloc[0], list | np.ndarray):
            vectors = _numbers(column.tolist()).T
            columns += [(f"{title}[{place}]", _flat(x)) for place, x in enumerate(vectors)]
        else:
            columns.append((str(title), _cells(column)))
    if not with_keys:
        return columns
    # An index that only counts the rows gives way to a column of names.
    if isinstance(frame.index, pd.RangeIndex) and frame.index.name is None:
        return [*columns, ("index", as_texts(frame.index))]
    return [("node", as_texts(frame.index)), *columns]


def _cells(column: Any) -> Any:
    kind = column.dtype.kind
    if kind == "m":
        return _flat(column.dt.total_seconds().to_numpy(float, na_value=np.nan))
    if kind == "f" or kind in "iu" and not (column.abs() >= LEAST_LONG_NUMBER).any():
        return _flat(column.to_numpy(float, na_value=np.nan))
    if kind == "M" and column.dt.tz is not None:
        column = column.dt.tz_convert(None)
    gaps = column.isna().tolist()
    return ["" if gap else as_text(cell) for cell, gap in zip(column.tolist(), gaps, strict=True)]


def without_labels(options: ReadOptions, known: Any) -> ReadOptions:
    """Names the column that the labels came from, so that it does not become a feature."""
    title = known.name if is_a(known, "pandas", "Series") else None
    title = known if isinstance(known, str) else title
    if options.label_column is None and title is not None:
        return replace(options, label_column=str(title))
    return options


class Treated:
    """A table's rows in one unit, and the way to treat new rows alike."""

    def __init__(self, table: Any, options: ReadOptions, threads: int) -> None:
        self._arguments = table, options, threads
        self._recipe = _core.Recipe(as_given(table), options, threads)

    def __reduce__(self) -> Any:
        return Treated, self._arguments

    def apply(self, table: Any) -> NDArray[np.float64]:
        *_, threads = self._arguments
        values, width = self._recipe.apply(as_given(table), threads)
        return values.reshape(-1, width)
