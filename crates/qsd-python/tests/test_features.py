import os
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import io, sparse
from sklearn.datasets import load_wine
from sklearn.neighbors import NearestNeighbors

import pyqsd


def command(*arguments):
    run = subprocess.run(
        [os.environ["QSD"], *map(str, arguments)], check=False, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return run


@pytest.fixture(scope="module")
def problem():
    """A graph that says little, and features that say much."""
    graph, truth, known = pyqsd.generate(600, 3, 2, 0.1, regime="bounded")
    features = np.random.default_rng(0).normal(size=(600, 8)) + truth[:, None]
    return graph, truth, known, features


def test_features_help_and_reach_nodes_without_edges(problem):
    graph, truth, known, features = problem
    alone, both = (pyqsd.classify(graph, known, features=x) for x in (None, features))
    assert (alone.labels == truth).mean() < 0.7 and 0.88 < (both.labels == truth).mean()
    assert "unreachable" in alone.status and "unreachable" not in both.status
    assert "the features helped" in both.summary


def test_every_form_of_the_same_features_gives_the_same_labels(problem, tmp_path):
    graph, _, known, features = problem
    expected = pyqsd.classify(graph, known, features=features).labels
    frame = pd.DataFrame(features).add_prefix("x").sample(frac=1, random_state=0)
    np.save(tmp_path / "by_column.npy", np.asfortranarray(features))
    np.savez(tmp_path / "dense.npz", features)
    sparse.save_npz(tmp_path / "sparse.npz", sparse.csc_array(features))
    io.mmwrite(tmp_path / "features.mtx", sparse.coo_array(features))
    frame.to_csv(tmp_path / "table.csv", index_label="node")
    frame.to_parquet(tmp_path / "index.parquet", compression="zstd")
    lists = pa.table({"id": frame.index, "vector": frame.to_numpy().tolist()})
    pq.write_table(lists, tmp_path / "lists.parquet", row_group_size=250)
    by_column = frame.rename_axis("node").reset_index()
    in_memory = [frame, by_column, sparse.csr_matrix(features), dict(enumerate(features))]
    for form in [*in_memory, *tmp_path.iterdir()]:
        assert np.array_equal(pyqsd.classify(graph, known, features=form).labels, expected)


def test_the_column_of_the_labels_is_no_feature(problem):
    graph, truth, known, features = problem
    frame = pd.DataFrame(features).assign(party=pd.Series(truth).where(known >= 0))
    result = pyqsd.classify(graph, frame["party"], features=frame)
    assert np.array_equal(result.labels, pyqsd.classify(graph, known, features=features).labels)


def test_named_nodes_with_only_edges_or_only_features_get_an_answer():
    graph = nx.relabel_nodes(nx.karate_club_graph(), "n{}".format)
    clubs = pd.Series(dict(graph.nodes(data="club")))
    frame = pd.DataFrame({"shirt": clubs.map({"Mr. Hi": "red", "Officer": "blue"})}).drop("n5")
    frame.loc["guest"] = "blue"
    labels = pyqsd.classify(graph, clubs[["n0", "n33"]], features=frame).labels
    assert (labels["guest"], labels["n5"]) == ("Officer", "Mr. Hi")


def test_a_table_in_many_units_needs_no_flag():
    wine = load_wine(as_frame=True)
    known = wine.target.where(wine.target.index % 10 == 0)
    right = {
        choice: pyqsd.classify(None, known, "poisson", features=wine.data, standardise=choice)
        .to_frame()["label"]
        .eq(wine.target)
        .mean()
        for choice in (None, False)
    }
    assert right[False] < 0.8 and 0.9 < right[None]


def test_the_estimator_takes_categories_dates_gaps_and_sparse_counts():
    rng = np.random.default_rng(0)
    truth = np.arange(300) % 2
    y = np.where(np.arange(300) < 20, truth, -1)
    frame = pd.DataFrame(
        {
            "colour": np.where(truth == (rng.random(300) < 0.9), "red", "blue"),
            "joined": pd.to_datetime(100 * truth + rng.normal(0, 20, 300), unit="D"),
            "income": np.where(rng.random(300) < 0.2, np.nan, rng.lognormal(10, 1, 300)),
        }
    )
    rates = np.where(np.arange(1000) % 2 == truth[:, None], 0.05, 0.01)
    for X in (frame, sparse.csr_array(rng.poisson(rates))):
        model = pyqsd.QSDClassifier().fit(X[:250], y[:250])
        assert (model.transduction_ == truth[:250]).mean() > 0.9
        assert model.score(X[250:], truth[250:]) > 0.85
        assert model.predict(X[251:252]) == model.predict(X[250:])[1]


@pytest.mark.parametrize("exact", [True, False])
def test_cosine_neighbours_are_scikit_learns(exact):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 6)) @ rng.normal(size=(6, 40)) * rng.lognormal(size=(2000, 1))
    theirs = NearestNeighbors(n_neighbors=10, metric="cosine").fit(X).kneighbors_graph()
    found = pyqsd.knn_graph(X, metric="cosine", exact=exact).multiply(theirs).nnz
    assert found == theirs.nnz if exact else found > 0.95 * theirs.nnz


def test_parquet_edges_and_labels_go_in_and_results_come_out(tmp_path):
    long = 2**60
    edges = pd.DataFrame({"source": [long, long + 1, 7], "target": [long + 1, 7, 8]})
    edges.to_parquet(tmp_path / "edges.parquet")
    labels = pd.DataFrame({"node": [long, 8, 7], "label": pd.Categorical(["007", "=b", None])})
    labels.to_parquet(tmp_path / "labels.parquet", compression="gzip")
    paths = [tmp_path / f"{name}.parquet" for name in ("edges", "labels", "result")]
    command("classify", paths[0], "--labels", paths[1], "-o", paths[2])
    result = pd.read_parquet(paths[2]).set_index("node")
    assert result["label"].to_dict() == {
        str(long): "007",
        str(long + 1): "007",
        "7": "=b",
        "8": "=b",
    }
    assert result["confidence"].dtype == float


def test_a_parquet_table_gives_what_its_csv_does(tmp_path):
    rng = np.random.default_rng(0)
    days = pd.to_datetime(rng.integers(0, 9000, 80), unit="D")
    table = pa.table(
        {
            "stamp": days,
            "day": pa.array(days.date),
            "price": pa.array(rng.integers(-999, 999, 80) / 4).cast(pa.decimal128(9, 2)),
            "half": (rng.integers(0, 64, 80) / 8).astype(np.float16),
            "count": rng.integers(0, 2**32, 80).astype(np.uint32),
            "member": pa.array(rng.random(80) < 0.5, mask=rng.random(80) < 0.2),
        }
    )
    pq.write_table(table, tmp_path / "table.parquet")
    table.to_pandas().to_csv(tmp_path / "table.csv", index=False)
    parquet, csv = (command("knn", tmp_path / f"table.{end}") for end in ("parquet", "csv"))
    assert parquet.stdout == csv.stdout
    assert "2 columns of dates" in parquet.stderr
