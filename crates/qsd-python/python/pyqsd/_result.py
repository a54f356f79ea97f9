"""What `classify` returns."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._problem import Problem

if TYPE_CHECKING:
    import pandas as pd


class Estimate(NamedTuple):
    """The accuracy on held-out labels with its 95% interval, beside that of the majority class."""

    accuracy: float
    low: float
    high: float
    majority: float
    beats_majority: bool
    held_out: int


class Contradiction(NamedTuple):
    """A revealed label that the graph speaks against."""

    node: Hashable
    label: Any
    suggested: Any
    confidence: float


class Result:
    """The label of every node. Printing it gives the summary.

    `labels`, `status` and `confidence` are indexed by your nodes: they are arrays where the nodes
    are a matrix's rows, and dicts otherwise.

    Attributes:
        nodes: The nodes, in the order of the rows of `scores`.
        sides: For a bipartite graph each node's side, in the same order, and else None.
        classes: Your class values, in the order of its columns.
        estimate: The accuracy that `auto` expects, or None if the labels cannot tell.
        choice: The signals that `auto` chose, in words.
        contradictions: The revealed labels that `auto` doubts, the most doubtful first.
        summary: What the command line would report.
    """

    def __init__(
        self,
        problem: Problem,
        found: _core.Classification,
        solve_with_scores: Callable[[], _core.Classification] | None,
    ) -> None:
        self._codes = found.codes()
        self._status_codes, self._status_names = found.status()
        self._confidence = found.confidence()
        self._marker = problem.marker
        self._has_names = problem.nodes is not None
        self._gives_probabilities = found.gives_probabilities()
        self.nodes: Sequence[Hashable] = problem.nodes or range(len(self._codes))
        self.sides: list[str] | None = problem.sides
        if self.sides is not None:
            # A node that only the labels name is on neither side.
            self.sides = self.sides + [""] * (len(self.nodes) - len(self.sides))
        self.classes: NDArray[Any] = problem.classes
        self._scores = found.scores()
        self._solve_with_scores = solve_with_scores
        estimate = found.estimate()
        values = self.classes.tolist()
        self.estimate: Estimate | None = None if estimate is None else Estimate(*estimate)
        self.contradictions: list[Contradiction] = [
            Contradiction(self.nodes[node], values[self._codes[node]], values[suggested], chance)
            for node, suggested, chance in found.contradictions()
        ]
        lines = [f"note: {note}" for note in problem.notes]
        self.summary: str = "\n".join([*lines, found.summary([repr(value) for value in values])])
        self.choice: str | None = found.choice()

    def __repr__(self) -> str:
        return self.summary

    def _by_node(self, values: NDArray[Any]) -> Any:
        return dict(zip(self.nodes, values.tolist(), strict=True)) if self._has_names else values

    def _labels(self, marker: Any) -> NDArray[Any]:
        labels = self.classes[self._codes]
        undecided = self._codes < 0
        if undecided.any():
            labels = labels.astype(object) if marker is None else labels
            labels[undecided] = marker
        return labels

    def _statuses(self) -> NDArray[Any]:
        return np.array(self._status_names, object)[self._status_codes]

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """Each class's score at each node, or NaN where its component has no label of the class."""
        solve = self._solve_with_scores
        return (solve().scores() if solve else self._scores).reshape(len(self._codes), -1)

    @cached_property
    def labels(self) -> Any:
        """Each node's class. An undecided node has your array's marker for unknown, or None."""
        return self._by_node(self._labels(self._marker))

    @cached_property
    def status(self) -> Any:
        """For each node "revealed", "predicted", "tied" or "unreachable"."""
        return self._by_node(self._statuses())

    @cached_property
    def confidence(self) -> Any:
        """The chance that each label is right, or NaN. It is None unless the method is `auto`."""
        return None if self._confidence is None else self._by_node(self._confidence)

    def to_frame(self, scores: bool = False) -> "pd.DataFrame":
        """The command line's table, indexed by node, and with `scores` a column for each class."""
        import pandas as pd

        columns = {"label": self._labels(None), "status": self._statuses()}
        if self._confidence is not None:
            columns["confidence"] = self._confidence
        if self.sides is not None:
            columns["side"] = np.array(self.sides, object)
        if scores:
            columns |= {f"score_{name}": self.scores[:, i] for i, name in enumerate(self.classes)}
        return pd.DataFrame(columns, pd.Index(list(self.nodes), name="node", tupleize_cols=False))
