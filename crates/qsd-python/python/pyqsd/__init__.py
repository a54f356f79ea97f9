"""Label the nodes of a graph from a few known ones.

>>> import numpy, pyqsd
>>> path = numpy.eye(4, k=1)
>>> pyqsd.classify(path, {0: "left", 3: "right"}).labels.tolist()
['left', 'left', 'right', 'right']
"""

from typing import TYPE_CHECKING

from ._classify import Eigenvectors, classify, evaluate, quasi_stationary
from ._core import ConvergenceError
from ._core import version as __version__
from ._make import Sample, generate, knn_graph
from ._model import Explanation, Influence, Model, Suggestion, explain, rank, suggest
from ._options import ReadOptions
from ._result import Contradiction, Estimate, Result
from ._simulate import simulate
from ._theory import exact_error, exponent, theory

if TYPE_CHECKING:
    from ._estimator import QSDClassifier as QSDClassifier

__all__ = [
    "Contradiction",
    "ConvergenceError",
    "Eigenvectors",
    "Estimate",
    "Explanation",
    "Influence",
    "Model",
    "ReadOptions",
    "Result",
    "Sample",
    "Suggestion",
    "__version__",
    "classify",
    "evaluate",
    "exact_error",
    "explain",
    "exponent",
    "generate",
    "knn_graph",
    "quasi_stationary",
    "rank",
    "simulate",
    "suggest",
    "theory",
]


def __getattr__(name: str) -> object:
    # scikit-learn is optional, and slow to import.
    if name == "QSDClassifier":
        from ._estimator import QSDClassifier

        return QSDClassifier
    raise AttributeError(f"module 'pyqsd' has no attribute {name!r}")
