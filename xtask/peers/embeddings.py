"""Searches for each row's ten nearest others."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

K = 10
CHECKED_ROWS = 2000


def search(peer: str, table: Any, effort: int) -> Callable[[], Any]:
    """A job that gives lists in which a row may be its own neighbour."""
    if peer == "pynndescent":
        from pynndescent import NNDescent

        def descend(rows: Any) -> Any:
            return NNDescent(rows, n_neighbors=effort, n_jobs=-1).neighbor_graph[0][:, : K + 1]

        # This compiles it.
        descend(table[:5000])
        return lambda: descend(table)
    if peer == "hnswlib":
        import hnswlib

        def build_and_query() -> Any:
            index = hnswlib.Index("l2", table.shape[1])
            index.init_index(len(table), ef_construction=effort)
            index.add_items(table)
            index.set_ef(effort)
            return index.knn_query(table, K + 1)[0]

        return build_and_query
    return lambda: exact(table, effort)


def exact(table: Any, rows: int) -> Any:
    nearest = NearestNeighbors(n_neighbors=K + 1, n_jobs=-1).fit(table)
    return nearest.kneighbors(table[:rows], return_distance=False)


def recall(table: Any, lists: Any) -> float:
    pairs = zip(exact(table, CHECKED_ROWS)[:, 1:], lists, strict=False)
    return float(np.mean([np.isin(true, found) for true, found in pairs]))
