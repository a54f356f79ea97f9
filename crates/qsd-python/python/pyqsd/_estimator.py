"""The scikit-learn estimator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_is_fitted,
    check_non_negative,
    column_or_1d,
    validate_data,
)

from . import _core
from ._classes import DEFAULT, as_array, encode
from ._classify import classify
from ._features import Treated, is_frame
from ._options import ReadOptions, thread_count


class QSDClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A semi-supervised classifier in the manner of `LabelSpreading`. -1 in `y` means unknown.

    Args:
        method: Any method of `classify`.
        kernel: "knn" joins each row of `X` to its nearest. `X` may be sparse, have gaps, or be a
            DataFrame with categories and dates. With "precomputed", `X` is the graph's matrix in
            `fit`, and in `predict` each new node's weights to the fitted ones.
        n_neighbors: How many nearest rows; by default 5 under 1,000 rows, and 10 otherwise.
        metric, standardise, exact: As in `knn_graph`.
        unknown: The value in `y` that means unknown. None, NaN and a masked entry always do.
        exact_names: Whether classes such as "Red" and "red" really are different.
        n_jobs: How many cores to use, by default all. Results do not depend on it.

    Attributes:
        classes_: The classes, in order.
        transduction_: Each fitted row's class, or the marker for unknown if it is tied or
            unreachable.
        label_distributions_: Each fitted row's probabilities. They are uniform for an
            unreachable row, and 0 or 1 under a method whose scores are not probabilities.
        result_: The `Result`, with its summary and estimate, or None if every row had a label.
    """

    def __init__(
        self,
        method: str = "auto",
        *,
        kernel: str = "knn",
        n_neighbors: int | None = None,
        metric: str = "euclidean",
        standardise: bool | None = None,
        exact: bool | None = None,
        unknown: Any = -1,
        exact_names: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.kernel = kernel
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.standardise = standardise
        self.exact = exact
        self.unknown = unknown
        self.exact_names = exact_names
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        precomputed = self.kernel == "precomputed"
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        tags.input_tags.allow_nan = not precomputed
        tags.input_tags.sparse = True
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        if self.kernel not in ("knn", "precomputed"):
            raise ValueError(f"kernel is {self.kernel!r}, but it must be 'knn' or 'precomputed'")
        precomputed = self.kernel == "precomputed"
        if isinstance(X, np.ma.MaskedArray) and np.ma.is_masked(X):
            # A masked weight is no edge, and a masked feature is a gap.
            X = np.ma.filled(X.astype(float), 0 if precomputed else np.nan)
        if is_frame(X) and not precomputed and any(kind.kind not in "biuf" for kind in X.dtypes):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        X = validate_data(
            self,
            X,
            reset=reset,
            accept_sparse=["csr"],
            ensure_min_samples=1 + reset,
            ensure_all_finite=True if precomputed else "allow-nan",
        )
        if precomputed:
            check_non_negative(X, "QSDClassifier")
        return X

    def fit(self, X: Any, y: Any) -> "QSDClassifier":
        """Label the rows whose `y` is unknown."""
        X, y = self._checked(X, reset=True), _flat(y)
        if len(y) != X.shape[0]:
            raise ValueError(f"there are {len(y)} labels for {X.shape[0]} rows")
        unknown = DEFAULT if self.unknown == -1 else self.unknown
        codes, self.classes_, self._marker = encode(
            y, unknown, in_array=True, exact_names=self.exact_names
        )
        check_classification_targets(np.asarray(y[codes >= 0].tolist()))
        self._k = self.n_neighbors or _core.default_neighbours(len(y))
        self.result_ = None
        distributions = np.eye(max(len(self.classes_), 1))
        self.transduction_ = y.copy()
        self.label_distributions_ = distributions[codes]
        if (codes < 0).any():
            graph, features = (None, X) if self.kernel == "knn" else (X, None)
            result = classify(
                graph,
                y,
                self.method,
                features=features,
                unknown=unknown,
                threads=self.n_jobs,
                **self._options(X),
            )
            self.result_ = result
            self.transduction_ = result._labels(result._marker)
            codes = result._codes
            certain = distributions[codes] * (codes >= 0)[:, None]
            rows = np.nan_to_num(result.scores) if result._gives_probabilities else certain
            self.label_distributions_ = _normalised(rows)
        self._decided = codes >= 0
        if self.kernel == "knn":
            self._index(X)
        return self

    def _options(self, X: Any) -> dict[str, Any]:
        """Every column of `X` is a feature, whatever its title."""
        return {
            "k": self._k,
            "metric": self.metric,
            "standardise": self.standardise,
            "exact": self.exact,
            "exact_names": self.exact_names,
            "keep_columns": [str(title) for title in X.columns] if is_frame(X) else [],
        }

    def _index(self, X: Any) -> None:
        self._treated = Treated(X, ReadOptions(**self._options(X)), thread_count(self.n_jobs))
        points = self._treated.apply(X)
        # scikit-learn's distances lose all their digits beside a large offset, such as a time.
        self._centre = 0.0 if self.metric == "cosine" else np.median(points, axis=0)
        nearest = NearestNeighbors(n_neighbors=min(self._k, len(points)), metric=self.metric)
        self._nearest = nearest.fit(points - self._centre)

    def _neighbours(self, X: Any) -> Any:
        """Each new row's weights to the fitted ones."""
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        if self.kernel == "knn":
            return self._nearest.kneighbors_graph(self._treated.apply(X) - self._centre)
        return sparse.csr_array(X)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """For new rows, the mean of `label_distributions_` over their neighbours."""
        return _normalised(self._neighbours(X) @ self.label_distributions_)

    def predict(self, X: Any) -> NDArray[Any]:
        """For new rows, the likeliest class, or the marker for unknown if no neighbour has one."""
        weights = self._neighbours(X)
        labels: NDArray[Any] = self.classes_[(weights @ self.label_distributions_).argmax(axis=1)]
        if (alone := weights @ self._decided.astype(float) == 0).any():
            marker = self.unknown if self._marker is None else self._marker
            labels = labels.astype(object) if self._marker is None else labels
            labels[alone] = marker
        return labels


def _flat(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("QSDClassifier requires y to be passed, but the target y is None")
    values = as_array(y)
    flat = np.asarray(column_or_1d(np.ma.getdata(values), warn=True))
    if isinstance(values, np.ma.MaskedArray):
        return np.ma.array(flat, mask=np.ma.getmaskarray(values).ravel())
    return flat


def _normalised(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    rows = np.where(rows.any(axis=1, keepdims=True), rows, 1.0)
    return np.asarray(rows / rows.sum(axis=1, keepdims=True))
