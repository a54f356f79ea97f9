"""Error rates on random block models, for our methods and for yours."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._block_model import create_model_options, list_distinct_values
from ._make import as_matrix
from ._options import Sweep, thread_count, whole

Function: TypeAlias = Callable[[Any, NDArray[np.int64]], ArrayLike]


def simulate(
    n: ArrayLike = 2000,
    a: ArrayLike = 5,
    b: ArrayLike = 1,
    delta: ArrayLike = 0.1,
    *,
    methods: str | Function | Sequence[str | Function] = ("vote", "qsd", "mixed"),
    regime: str = "connected",
    shares: Sequence[float] | None = None,
    assignment: str = "exact",
    matrix: ArrayLike | None = None,
    edge_weights: str | None = None,
    bound: str | None = None,
    noise: ArrayLike = 0,
    power_law: ArrayLike | None = None,
    rare: bool = False,
    trials: int = 100,
    seed: int = 0,
    plot: str | PathLike[str] | None = None,
    plot_style: str | None = None,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """The rows of `qsd simulate` with these options, ready for `pandas.DataFrame`.

    `n`, `a`, `b`, `delta`, `noise` and `power_law` are numbers or lists, and every combination
    is simulated. What does not apply is None. `plot` names a .svg, .png or .pdf file.
    `matrix` is a square array of rates, which replaces `a` and `b`.

    A method is a name, or a function of the graph's sparse matrix and the revealed classes, which
    are -1 at other nodes. It returns each node's class, with -1 for a tie, or a matrix with each
    node's score for each class. Several threads may call it at once.
    """
    sweep = Sweep(
        n=list_distinct_values(n),
        a=list_distinct_values(a),
        b=list_distinct_values(b),
        delta=list_distinct_values(delta),
        regime=regime,
        model=create_model_options(shares, matrix, edge_weights),
        assignment=assignment,
        bound=bound,
        noise=list_distinct_values(noise),
        power_law=[] if power_law is None else list_distinct_values(power_law),
        trials=whole("trials", trials, 1),
        seed=whole("seed", seed),
        rare=rare,
    )
    listed = [methods] if isinstance(methods, str) or callable(methods) else list(methods)
    return _core.simulate(sweep, _named(listed), plot, plot_style, thread_count(threads))


def _named(methods: list[str | Function]) -> list[tuple[str, Callable[..., Any] | None]]:
    """Rows go by name, so a function's gets a number if another method has it."""
    taken = set(_core.simulation_methods())
    named: list[tuple[str, Callable[..., Any] | None]] = []
    for method in methods:
        if isinstance(method, str):
            named.append((method, None))
            continue
        if not callable(method):
            raise TypeError(f"a method must be a name or a function, and not {method!r}")
        inner = getattr(method, "func", method)
        stem = getattr(inner, "__name__", type(inner).__name__).strip("<>")
        numbered = (f"{stem}-{number}" for number in range(2, len(methods) + 3))
        name = next(name for name in (stem, *numbered) if name not in taken)
        taken.add(name)
        named.append((name, partial(_scores, method, name)))
    return named


def _scores(
    function: Function, name: str, graph: _core.Graph, known: NDArray[np.int64], classes: int
) -> NDArray[np.float64]:
    nodes = len(known)
    found = np.asarray(function(as_matrix(graph), known), dtype=float)
    if found.shape == (nodes,):
        odd = found[~np.isin(found, np.arange(-1, classes))]
        if len(odd):
            raise ValueError(
                f"{name} returned the class {odd[0]:g}, but classes run from 0 to {classes - 1}, "
                "with -1 for a tie. Return scores as a matrix, with a column for each class"
            )
        found = (found[:, None] == np.arange(classes)).astype(float)
    if found.shape != (nodes, classes):
        raise ValueError(
            f"{name} returned the shape {found.shape}, but it must return {nodes} classes, "
            f"or scores of the shape {(nodes, classes)}"
        )
    return np.ascontiguousarray(found).ravel()
