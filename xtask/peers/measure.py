"""Run one job in a process of its own, and print its seconds, peak bytes and accuracy as JSON.

usage: measure.py FOLDER JOB [ARGUMENT...]
"""

import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import peers
from scipy import sparse

FOLDER = Path(sys.argv[1])


def load(name: str, dtype: str = "<i4") -> Any:
    return np.fromfile(FOLDER / name, dtype)


def matrix() -> Any:
    return sparse.csr_matrix((load("weights", "<f8"), load("targets"), load("offsets")))


def embedded(columns: str) -> Any:
    return load("features", "<f4").reshape(-1, int(columns))


def command_line(*arguments: str) -> Callable[[], Any]:
    def run() -> None:
        subprocess.run(arguments, cwd=FOLDER, check=True, stderr=subprocess.DEVNULL)

    return run


def written_labels() -> Any:
    import pandas as pd

    result = pd.read_csv(FOLDER / "result.csv", index_col="node")["label"]
    return result.reindex(range(len(load("known")))).to_numpy()


def prepare(job: str, *arguments: str) -> Callable[[], Any]:
    """Loads the job's input and libraries, which is not timed."""
    if job == "command":
        return command_line(*arguments)
    if job == "files":
        return peers.file_to_file(arguments[0], FOLDER)
    if job == "pandas":
        return peers.reader(FOLDER / arguments[0])
    if job == "trial":
        return peers.trials(int(arguments[0]))
    if job == "embeddings":
        import embeddings

        columns, peer, effort = arguments
        if peer == "saved":
            return lambda: load("lists").reshape(-1, embeddings.K)
        return embeddings.search(peer, embedded(columns), int(effort))
    if job in ("neighbours", "pyqsd-neighbours"):
        table = load("features", "<f8").reshape(-1, int(arguments[0]))
        if job == "neighbours":
            return peers.neighbours(table)
        import pyqsd

        return lambda: pyqsd.knn_graph(table, 10)
    graph, known = matrix(), load("known")
    if job == "pyqsd":
        import pyqsd

        method, tolerance = arguments[0], float(arguments[1])
        return lambda: pyqsd.classify(graph, known, method, tolerance=tolerance).labels
    return peers.classifier(job, graph, known)


def peak_bytes(of_children: bool) -> int | None:
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    if of_children:
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
    # Unlike getrusage, this leaves out what the parent had used before it forked.
    return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024


def main() -> None:
    job, best, spent, runs = prepare(*sys.argv[2:]), float("inf"), 0.0, 0
    # The best of three, or of more for a quick job. A slow one runs once.
    while spent < 0.3 or (runs < 3 and spent < 4):
        start = time.perf_counter()
        labels = job()
        seconds = time.perf_counter() - start
        best, spent, runs = min(best, seconds), spent + seconds, runs + 1
    external = sys.argv[2] == "command"
    labels, accuracy = written_labels() if sys.argv[2] in ("command", "files") else labels, None
    if sys.argv[2] == "embeddings":
        import embeddings

        accuracy = embeddings.recall(embedded(sys.argv[3]), labels)
    elif isinstance(labels, np.ndarray):
        accuracy = float((labels == load("truth"))[load("known") < 0].mean())
    print(json.dumps([best, peak_bytes(external), accuracy]))


if __name__ == "__main__":
    main()
