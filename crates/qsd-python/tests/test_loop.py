import os
import subprocess

import igraph
import networkx as nx
import numpy as np
import pytest
from sklearn import metrics

import pyqsd


@pytest.fixture(scope="module")
def sample():
    return pyqsd.generate(900, 16, 1.5, 0.05, regime="bounded", shares=[6, 3, 1], giant=True)


def test_suggestions_from_nothing_find_every_class_and_reveal_matches_classify(sample):
    model, known = pyqsd.Model(sample.graph), {}
    for _ in range(6):
        answers = {node: sample.truth[node] for node, _ in model.suggest(8)}
        model.reveal(answers)
        known |= answers
    assert len(known) == 48 and set(known.values()) == {0, 1, 2}
    assert np.array_equal(model.result.labels, pyqsd.classify(sample.graph, known).labels)


def test_removing_the_label_named_first_moves_the_score_most():
    graph = nx.connected_watts_strogatz_graph(300, 6, 0.1, seed=0)
    known = {node: node // 100 for node in range(0, 300, 12)}
    model = pyqsd.Model(graph, known)

    def shift(node, label):
        rest = {other: own for other, own in known.items() if other != label}
        return abs(pyqsd.classify(graph, rest).scores[node] - model.result.scores[node]).sum()

    wins = []
    for node in range(5, 300, 12):
        first, *_, fifth = model.explain(node).influences
        assert nx.is_path(graph, first.path) and first.path[0] == node
        assert len(first.path) == 1 + nx.shortest_path_length(graph, node, first.node)
        wins.append(shift(node, first.node) > shift(node, fifth.node))
    assert np.mean(wins) > 0.7


def test_rank_finds_the_rare_class(sample):
    members = np.flatnonzero(sample.truth == 2)
    ranked = pyqsd.rank(sample.graph, members[:10])
    assert len(ranked) == len(sample.truth) - 10
    found = sample.truth[list(ranked)] == 2
    assert metrics.roc_auc_score(found, list(ranked.values())) > 0.7


@pytest.mark.parametrize("method", ["auto", "vote"])
def test_each_classes_figures_are_scikit_learns(sample, method):
    model = pyqsd.Model(sample.graph, sample.known, method)
    rows = model.by_class(dict(enumerate(sample.truth)))
    hidden = sample.known < 0
    truth, labels, scores = (
        x[hidden] for x in (sample.truth, model.result.labels, model.result.scores)
    )
    *theirs, _ = metrics.precision_recall_fscore_support(
        truth, labels, labels=[0, 1, 2], zero_division=0
    )
    confusion = metrics.confusion_matrix(truth, labels, labels=[0, 1, 2, -1])
    for own, row in enumerate(rows):
        lead = scores[:, own] - (method == "vote") * np.delete(scores, own, 1).max(1)
        areas = (
            area(truth == own, lead)
            for area in (metrics.roc_auc_score, metrics.average_precision_score)
        )
        ours = [row[name] for name in ("precision", "recall", "f1", "auc", "average_precision")]
        assert ours == pytest.approx([*(figure[own] for figure in theirs), *areas])
        assert list(row["confusion"].values()) == confusion[own].tolist()
    assert (
        len(pyqsd.evaluate(sample.graph, sample.truth, methods=method, trials=2, by_class=True))
        == 3
    )


@pytest.mark.parametrize("ending", ["graphml", "gexf"])
def test_a_written_graph_keeps_its_names_and_attributes(tmp_path, ending):
    names = ["007", '<a> & "b"', "é=1", "d"]
    graph = nx.path_graph(names, nx.DiGraph)
    nx.set_node_attributes(graph, "vip", "status")
    graph.nodes["007"].update(age=7, zip="01234", party="red", note="two\nlines")
    graph.nodes["d"].update(member=True, party="blue")
    graph.edges["é=1", "d"].update(weight=2.5, since=1999)
    given, written = tmp_path / "given.graphml", tmp_path / f"result.{ending}"
    nx.write_graphml(graph, given)
    arguments = ["classify", given, "--label-attribute", "party", "-o", written]
    subprocess.run([os.environ["QSD"], *arguments], check=True)

    found = getattr(nx, f"read_{ending}")(written)
    assert list(found.edges) == list(graph.edges) and found.is_directed()
    assert graph.edges["é=1", "d"].items() <= found.edges["é=1", "d"].items()
    assert all(graph.nodes[name].items() <= found.nodes[name].items() for name in names)
    label = "label" if ending == "graphml" else "qsd_label"
    assert [found.nodes[name][label] for name in names] == ["red", "red", "blue", "blue"]
    assert (found.nodes["d"]["qsd_status"], found.nodes["d"]["confidence"]) == ("revealed", 1)
    if ending == "graphml":
        assert igraph.read(written).vs["label"] == ["red", "red", "blue", "blue"]


def test_a_model_writes_and_draws(tmp_path):
    model = pyqsd.Model(nx.karate_club_graph(), {0: "a", 33: "b"})
    model.write(tmp_path / "club.graphml")
    model.plot(tmp_path / "club.svg")
    labels = dict(nx.read_graphml(tmp_path / "club.graphml", int).nodes("label"))
    assert labels == model.result.labels
    assert (tmp_path / "club.svg").read_text().count("<circle") > 32


def test_an_edge_tables_other_columns_are_written_back(tmp_path):
    edges, written = tmp_path / "edges.csv", tmp_path / "result.graphml"
    edges.write_text(
        "source,target,weight,note,year\na,b,2,<x>,2001\nb,c,1,,2002\nd,c,3,007,2003\n"
    )
    pyqsd.Model(edges, {"a": 0, "d": 1}).write(written)
    assert list(nx.read_graphml(written).edges(data=True)) == [
        ("a", "b", {"weight": 2, "note": "<x>", "year": 2001}),
        ("b", "c", {"weight": 1, "year": 2002}),
        ("d", "c", {"weight": 3, "note": "007", "year": 2003}),
    ]


def test_a_model_takes_a_tables_own_labels_or_starts_without(tmp_path):
    table = tmp_path / "rows.csv"
    rows = [(x + 0.01 * step, label) for x, label in [(0, "a"), (5, "b")] for step in range(8)]
    cells = (f"{x},{label * (place % 4 == 0)}\n" for place, (x, label) in enumerate(rows))
    table.write_text("x,label\n" + "".join(cells))
    assert list(pyqsd.Model(None, features=table).result.labels.values()) == list("a" * 8 + "b" * 8)
    table.write_text("x,y\n" + "".join(f"{x},{x * x}\n" for x, _ in rows))
    assert len(pyqsd.Model(None, features=table).suggest(3)) == 3
