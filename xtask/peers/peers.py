"""Each job as a user of another library would write it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

Job = Callable[[], Any]


def submatrices(graph: Any, known: Any, split: bool = True) -> list[tuple[Any, Any]]:
    """For each class, the symmetric form of its walk and the nodes that it lives on."""
    degrees = np.asarray(graph.sum(axis=1)).ravel()
    scale = sparse.diags_array(np.maximum(degrees, 1e-300) ** -0.5)
    symmetric, found = (scale @ graph @ scale).tocsr(), []
    for label in range(known.max() + 1):
        kept = np.flatnonzero(known != label)
        if split:
            _, piece = connected_components(symmetric[kept][:, kept], directed=False)
            kept = kept[piece == np.bincount(piece, degrees[kept]).argmax()]
        found.append((symmetric[kept][:, kept], kept))
    return found


def eigenvectors(matrices: list[tuple[Any, Any]]) -> list[Any]:
    return [eigsh(matrix, k=1, which="LA", tol=1e-8)[1][:, 0] for matrix, _ in matrices]


def quasi_stationary_labels(graph: Any, known: Any) -> Any:
    matrices, roots = submatrices(graph, known), np.asarray(graph.sum(axis=1)).ravel() ** 0.5
    masses = np.zeros((len(matrices), len(known)))
    for mass, vector, (_, kept) in zip(masses, eigenvectors(matrices), matrices, strict=True):
        mass[kept] = np.abs(vector) * roots[kept]
    return (masses / masses.sum(axis=1, keepdims=True)).argmin(axis=0)


def teleporting_labels(graph: Any, known: Any) -> Any:
    """The same on A + (τ/n)·11ᵀ, which needs no search for pieces."""
    tau = (known >= 0).mean() * graph.data.mean()
    roots = (np.asarray(graph.sum(axis=1)).ravel() + tau) ** 0.5
    masses = np.zeros((known.max() + 1, len(known)))
    for label, mass in enumerate(masses):
        scale = (known != label) / roots

        def product(x: Any, scale: Any = scale) -> Any:
            scaled = scale * x
            return scale * (graph @ scaled + tau * scaled.mean())

        operator = LinearOperator(graph.shape, matvec=product, dtype=float)
        mass[:] = np.abs(eigsh(operator, k=1, which="LA", tol=1e-8)[1][:, 0]) * roots
    return (masses / masses.sum(axis=1, keepdims=True)).argmin(axis=0)


def classifier(name: str, graph: Any, known: Any) -> Job:
    if name == "eigsh-alone":
        matrices = submatrices(graph, known)
        return lambda: eigenvectors(matrices)
    classify = method(name)
    return lambda: classify(graph, known)


def method(name: str) -> Callable[[Any, Any], Any]:
    """A function from a matrix and its known labels to all labels, with its imports done."""
    if name in ("eigsh", "eigsh-teleporting"):
        return quasi_stationary_labels if name == "eigsh" else teleporting_labels
    if name == "diffusion":
        from sknetwork.classification import DiffusionClassifier

        return lambda graph, known: DiffusionClassifier().fit_predict(graph, known)
    from graphlearning import ssl

    model = getattr(ssl, name)
    return lambda graph, known: model(graph).fit_predict(
        np.flatnonzero(known >= 0), known[known >= 0]
    )


def read_edges(table: Any) -> tuple[Any, Any]:
    """The symmetric matrix of a table of edges, and its nodes' names."""
    import pandas as pd

    codes, names = pd.factorize(pd.concat([table["source"], table["target"]]))
    ends = codes[: len(table)], codes[len(table) :]
    weights = table["weight"] if "weight" in table else np.ones(len(table), bool)
    arcs = sparse.csr_matrix((weights, ends), shape=(len(names),) * 2)
    return arcs.maximum(arcs.T), names


def reader(path: Path) -> Job:
    import pandas as pd

    return lambda: read_edges(pd.read_csv(path))


def file_to_file(name: str, folder: Path) -> Job:
    import pandas as pd

    classify = method(name)

    def run() -> None:
        graph, names = read_edges(pd.read_csv(folder / "edges.csv"))
        labels = pd.read_csv(folder / "known.csv")
        known = np.full(len(names), -1)
        known[names.get_indexer(labels["node"])] = labels["label"]
        result = pd.DataFrame({"node": names, "label": classify(graph.astype(float), known)})
        result.to_csv(folder / "result.csv", index=False)

    return run


def neighbours(table: Any) -> Job:
    from sklearn.neighbors import kneighbors_graph

    return lambda: kneighbors_graph(table, 10, n_jobs=-1)


def trials(count: int, nodes: int = 2000) -> Job:
    rng, half, rate = np.random.default_rng(0), nodes // 2, np.log(nodes) / nodes

    def block(probability: float) -> Any:
        cells = rng.choice(half * half, rng.binomial(half * half, probability), replace=False)
        return sparse.coo_array((np.ones(len(cells)), divmod(cells, half)), shape=(half, half))

    def trial() -> Any:
        first, second = (sparse.triu(block(5 * rate), 1) for _ in range(2))
        upper = sparse.block_array([[first, block(rate)], [None, second]], format="csr")
        known = np.full(nodes, -1)
        for label in (0, 1):
            known[label * half + rng.choice(half, half // 10, replace=False)] = label
        return eigenvectors(submatrices(upper + upper.T, known, split=False))

    return lambda: [trial() for _ in range(count)]
