"""Options that several functions share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ._block_model import ModelOptions


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a graph. Each is the command line's option of the same name.

    `classify`, `evaluate` and `quasi_stationary` take these as keywords. `weight`,
    `unweighted` and `exact_names` apply to every kind of graph, `bipartite` also to tables and
    matrices, the two ends' columns also to edge tables, and the others to files.
    Those from `standardise` on apply to features, and from `k` on to a table without a graph.
    """

    graph_format: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    weight: str | None = None
    unweighted: bool = False
    node_attribute: str | None = None
    label_attribute: str | None = None
    index_base: int | None = None
    bipartite: bool | str = False
    one_mode: bool = False
    node_column: str | None = None
    label_column: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    label_header: bool | None = None
    comments: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    label_sheet: str | None = None
    exact_names: bool = False
    standardise: bool | None = None
    drop_columns: Sequence[str] = ()
    keep_columns: Sequence[str] = ()
    k: int | None = None
    metric: str = "euclidean"
    exact: bool | None = None
    search_seed: int = 0
    # Set by `Model`, which can start from no labels.
    _may_lack_labels: bool = field(default=False, repr=False)


def whole(name: str, value: float, least: int = 0) -> int:
    """A count, which may be written as 1e6."""
    if not (least <= value < 2**63 and value == int(value)):
        raise ValueError(f"{name} is {value}, but it must be a whole number from {least} up")
    return int(value)


def thread_count(threads: int | None) -> int:
    """The library's count, in which 0 is all cores."""
    return 0 if threads in (None, -1) else whole("threads", threads or 0, 1)


class Solver(NamedTuple):
    tolerance: float
    max_steps: int
    threads: int

    @classmethod
    def checked(cls, tolerance: float, max_steps: int, threads: int | None) -> "Solver":
        return cls(tolerance, whole("max_steps", max_steps), thread_count(threads))


class Sweep(NamedTuple):
    n: list[float]
    a: list[float]
    b: list[float]
    delta: list[float]
    regime: str
    model: ModelOptions
    assignment: str
    bound: str | None
    noise: list[float]
    power_law: list[float]
    trials: int
    seed: int
    rare: bool
