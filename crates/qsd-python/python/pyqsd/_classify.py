"""The functions that take a graph and its labels."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._classes import DEFAULT
from ._options import ReadOptions, Solver, whole
from ._problem import Problem, prepare
from ._result import Result

TOLERANCE = 1e-10
MAX_STEPS = 100_000
# More scores than these 256 MB are made only if they are asked for.
MOST_EAGER_SCORES = 2**25


def classify(
    graph: Any,
    known: Any = None,
    method: str = "auto",
    *,
    features: Any = None,
    prior: Mapping[Any, float] | None = None,
    unknown: Any = DEFAULT,
    tolerance: float = TOLERANCE,
    max_steps: int = MAX_STEPS,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Label the nodes of a graph from a few known ones. Your data is never changed.

    Args:
        graph: A SciPy sparse matrix or array, a dense array, a networkx or igraph graph, a pandas
            table of edges, or the path of a graph file. It is taken as undirected. With None,
            each row of `features` is joined to its nearest.
        known: A dict or Series from node to class, or an array with -1 for unknown. For networkx
            and igraph it may name a node attribute, and for a graph file a label file.
        method: Any method of `qsd classify`, such as "auto", "qsd", "mixed" or "poisson".
        features: For "auto", what is known of each node: a DataFrame or a dict by node, a dense or
            sparse matrix whose row i is node i, or the path of either.
        prior: For "auto", each class's share of the nodes if you know them, in any unit.
        unknown: The value that means unknown in place of -1, or a list of them. None, NaN and a
            masked entry always do.
        tolerance: The residual at which a solver has converged.
        max_steps: The most steps that a solver may take.
        threads: How many cores to use, by default all. Results do not depend on it.
        options: Any field of `ReadOptions`, such as `weight="capacity"` or `unweighted=True`.

    Raises:
        ValueError: The graph, the labels or an option is invalid.
        ConvergenceError: A solver missed its tolerance.
    """
    solver = Solver.checked(tolerance, max_steps, threads)
    reading = ReadOptions(**options), solver.threads, features, _core.takes_features(method)
    result, _ = fit(prepare(graph, known, unknown, *reading), method, prior, solver)
    return result


def fit(
    problem: Problem, method: str, prior: Mapping[Any, float] | None, solver: Solver
) -> tuple[Result, _core.Classification]:
    if prior is not None and method != "auto":
        raise ValueError('prior needs method="auto"')
    shares = None if prior is None else _shares(dict(prior), problem.classes.tolist())
    solve = partial(_core.classify, problem, method, solver, shares)
    has_scores = len(problem.codes) * len(problem.classes) <= MOST_EAGER_SCORES
    found = solve(has_scores)
    if localisation := found.localisation():
        warnings.warn(localisation, RuntimeWarning, stacklevel=3)
    return Result(problem, found, None if has_scores else partial(solve, True)), found


def class_rows(figures: list[Any], classes: list[Any]) -> list[dict[str, Any]]:
    """Each class's figures, with how many of its nodes got each class or None."""
    return [
        {"class": name, **dict(numbers), "confusion": dict(zip([*classes, None], row, strict=True))}
        for name, (numbers, row) in zip(classes, figures, strict=False)
    ]


def _shares(prior: dict[Any, float], classes: list[Any]) -> list[float]:
    for name in prior.keys() - set(classes):
        raise ValueError(f"prior names {name!r}, but no label has that class")
    for name in set(classes) - prior.keys():
        raise ValueError(f"prior gives no share for the class {name!r}")
    return [prior[name] for name in classes]


def evaluate(
    graph: Any,
    truth: Any = None,
    *,
    features: Any = None,
    reveal: float | Sequence[float] | None = None,
    per_class: int | Sequence[int] = (),
    pick: str | None = None,
    methods: str | Sequence[str] | None = None,
    by_class: bool = False,
    trials: int = 10,
    seed: int = 0,
    unknown: Any = DEFAULT,
    tolerance: float = TOLERANCE,
    max_steps: int = MAX_STEPS,
    threads: int | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Hide most of the true labels over seeded splits, and score methods on the hidden ones.

    `reveal` gives shares of each class to reveal, by default 0.1, and `per_class` gives counts.
    `pick` may be "fair", "hubs", "snowball", "quota", "skewed" or "noisy", as people pick labels.
    With `by_class`, each row has one class's precision, recall, F1, AUC and confusion instead.
    The other arguments are those of `classify`. The result has the rows and columns of
    `qsd evaluate`, ready for `pandas.DataFrame`. A method that fails on a split gives a warning.
    """
    solver = Solver.checked(tolerance, max_steps, threads)
    names = None if methods is None else np.atleast_1d(methods).tolist()
    uses_features = names is None or any(map(_core.takes_features, names))
    reading = ReadOptions(**options), solver.threads, features, uses_features
    problem = prepare(graph, truth, unknown, *reading)
    counts = [whole("per_class", count) for count in np.atleast_1d(per_class)]
    shares = np.atleast_1d(([] if counts else 0.1) if reveal is None else reveal).tolist()
    splits = counts, shares, whole("trials", trials), whole("seed", seed)
    rows = _core.evaluate(problem, names, splits, pick, by_class, solver)
    for method, *_, failure in rows:
        if failure:
            warnings.warn(f"{method} failed on a split: {failure}", RuntimeWarning, stacklevel=2)
    if not by_class:
        return [{"method": method, **dict(numbers)} for method, numbers, *_ in rows]
    return [
        {"method": method, "reveal": dict(numbers)["reveal"], **row}
        for method, numbers, classes, _ in rows
        for row in class_rows(classes, problem.classes.tolist())
    ]


class Eigenvectors(NamedTuple):
    """For each class, the walk that its revealed nodes absorb. Rows are nodes, columns classes.

    `left` holds the quasi-stationary distributions, which sum to 1, and `right` has unit length.
    Both are 0 off the largest piece that remains when the class's revealed nodes are removed.
    """

    eigenvalues: NDArray[np.float64]
    left: NDArray[np.float64]
    right: NDArray[np.float64]
    nodes: Sequence[Hashable]
    classes: NDArray[Any]


def quasi_stationary(
    graph: Any,
    known: Any = None,
    *,
    unknown: Any = DEFAULT,
    tolerance: float = TOLERANCE,
    max_steps: int = MAX_STEPS,
    threads: int | None = None,
    **options: Any,
) -> Eigenvectors:
    """The principal eigenvalue and eigenvectors for each class. Arguments are as in `classify`."""
    solver = Solver.checked(tolerance, max_steps, threads)
    problem = prepare(graph, known, unknown, ReadOptions(**options), solver.threads)
    if not len(problem.classes):
        raise ValueError("no node has a label")
    values, *vectors = _core.quasi_stationary(problem.graph, problem.codes, solver)
    left, right = (vector.reshape(len(values), -1).T for vector in vectors)
    return Eigenvectors(values, left, right, problem.nodes or range(len(left)), problem.classes)
