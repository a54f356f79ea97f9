"""A graph that stays ready while its labels grow, and what can be asked of it."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._classes import DEFAULT
from ._classify import MAX_STEPS, TOLERANCE, class_rows, fit
from ._features import is_path
from ._options import ReadOptions, Solver, whole
from ._problem import prepare, relabelled
from ._result import Result
from ._text import as_texts


class Suggestion(NamedTuple):
    """A node whose label would help, and why."""

    node: Hashable
    reason: str


class Influence(NamedTuple):
    """A revealed label that weighs on a node, its share of the weight, and a shortest path to it."""

    node: Hashable
    label: Any
    share: float
    path: list[Hashable]


class Explanation(NamedTuple):
    """Why a node has its label. Each dict has its largest entry first, and `text` says it all."""

    node: Hashable
    classes: dict[Any, float]
    neighbours: dict[Any, float]
    influences: list[Influence]
    most_alike: dict[Hashable, Any]
    text: str

    def __str__(self) -> str:
        return self.text


class Model:
    """A graph, its features and its labels so far. The arguments are those of `classify`.

    The graph and the features are read once. `known` may be empty, or hold one class, until a
    result is asked for.
    """

    def __init__(
        self,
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
    ) -> None:
        self._solver = Solver.checked(tolerance, max_steps, threads)
        self._options = ReadOptions(**options, _may_lack_labels=True)
        self._method, self._prior, self._unknown = method, prior, unknown
        self._file = graph if is_path(graph) else None
        is_named = self._options.label_attribute or self._options.label_column
        if known is None and not (is_named or is_path(features if graph is None else graph)):
            known = {}
        reading = self._options, self._solver.threads, features, _core.takes_features(method)
        self._problem = prepare(graph, known, unknown, *reading)
        self._nodes = self._problem.nodes or range(len(self._problem.codes))

    @cached_property
    def _fitted(self) -> tuple[Result, _core.Classification]:
        return fit(self._problem, self._method, self._prior, self._solver)

    @property
    def result(self) -> Result:
        """What `classify` gives with the labels so far."""
        return self._fitted[0]

    def reveal(self, labels: Any) -> "Model":
        """Add or change labels, given as a dict or a Series by node. None takes one away."""
        codes, classes = self._problem.codes, self._problem.classes.tolist()
        known = {
            self._nodes[node]: classes[codes[node]] for node in np.flatnonzero(codes >= 0).tolist()
        }
        known.update(labels.items())
        self._problem = relabelled(self._problem, known, self._unknown, self._options.exact_names)
        self.__dict__.pop("_fitted", None)
        return self

    def suggest(self, count: int = 10) -> list[Suggestion]:
        """The nodes whose labels would help most, the best first."""
        found = self._fitted[1] if len(self._problem.classes) > 1 else None
        batch = _core.suggest(self._problem, found, whole("count", count, 1), self._solver)
        return [Suggestion(self._nodes[node], reason) for node, reason in batch]

    def explain(self, node: Hashable) -> Explanation:
        """Why a node has its label."""
        nodes, classes = self._nodes, self._problem.classes.tolist()
        if node not in nodes:
            raise ValueError(f"there is no node {node!r}")
        found = _core.Explanation(self._problem, self._fitted[1], nodes.index(node), self._solver)
        leading, around = ({classes[code]: x for code, x in pairs} for pairs in found.shares())
        influences = [
            Influence(nodes[other], classes[code], share, [nodes[step] for step in path])
            for other, code, share, path in found.influences()
        ]
        alike = {nodes[other]: classes[code] for other, code in found.most_alike()}
        text = found.describe(lambda index: repr(nodes[index]), [repr(name) for name in classes])
        return Explanation(node, leading, around, influences, alike, text)

    def by_class(self, truth: Any) -> list[dict[str, Any]]:
        """Each class's precision, recall, F1, AUC, average precision and confusion.

        `truth` is a dict or a Series by node. Revealed nodes do not count.
        """
        true = relabelled(self._problem, truth, self._unknown, self._options.exact_names)
        classes = self._problem.classes.tolist()
        classes += [name for name in true.classes.tolist() if name not in classes]
        codes = np.array([*map(classes.index, true.classes.tolist()), -1], np.int64)[true.codes]
        return class_rows(self._fitted[1].by_class(codes), classes)

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the graph coloured by label, as .svg, .png or .pdf."""
        _core.plot(self._problem, self._fitted[1], self._names(), path)

    def write(self, path: str | PathLike[str]) -> None:
        """Write the graph with the result on its nodes, as .graphml or .gexf.

        A graph that came from a file keeps its attributes, for which the file is read again.
        """
        source = None if self._file is None else (self._file, self._options)
        _core.write_graph(self._problem, self._fitted[1], self._names(), path, source)

    def _names(self) -> list[list[str]]:
        return [as_texts(self._nodes), as_texts(self._problem.classes.tolist())]


def suggest(graph: Any, known: Any = None, count: int = 10, **options: Any) -> list[Suggestion]:
    """The nodes whose labels would help most. The other arguments are those of `classify`."""
    return Model(graph, known, **options).suggest(count)


def explain(graph: Any, known: Any, node: Hashable, **options: Any) -> Explanation:
    """Why a node has its label. The other arguments are those of `classify`."""
    return Model(graph, known, **options).explain(node)


def rank(graph: Any, seeds: Iterable[Hashable], **options: Any) -> dict[Hashable, float]:
    """Each other node's closeness to the seeds, from 1 down to 0, the closest first.

    The other arguments are those of `classify`.
    """
    if is_path(seeds):
        raise TypeError("the seeds must be a collection of nodes")
    model = Model(graph, dict.fromkeys(seeds, "seed"), **options)
    closeness = _core.rank(model._problem, model._solver)
    order = np.argsort(-closeness, kind="stable")
    others = order[model._problem.codes[order] < 0].tolist()
    return {model._nodes[node]: float(closeness[node]) for node in others}
