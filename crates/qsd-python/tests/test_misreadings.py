"""Inputs that could pass for something else."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pyqsd

PATH = np.eye(4, k=1) + np.eye(4, k=-1)
RATINGS = pd.DataFrame({"user_id": [1, 2, 3, 4], "item_id": [1, 1, 2, 2]})
SIDES = {1: "x", 2: "x", 3: "y", 4: "y", "item_id:1": "x", "item_id:2": "y"}


def labels(graph, known, **options):
    return pyqsd.classify(graph, known, "harmonic", **options).labels


def table(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


def test_na_is_a_class_and_the_text_nan_is_refused():
    for known in ({0: "NA", 3: "EU"}, ["NA", None, np.nan, "EU"]):
        assert labels(PATH, known).tolist() == ["NA", "NA", "EU", "EU"]
    stringified = np.array(["a", np.nan, np.nan, "b"])
    with pytest.raises(ValueError, match="unknown='nan'"):
        labels(PATH, stringified)
    assert labels(PATH, stringified, unknown="nan").tolist() == ["a", "a", "b", "b"]


def test_a_mask_hides_labels_and_edges():
    known = np.ma.array([5, 7, 5, 7], mask=[0, 1, 1, 0])
    assert labels(PATH, known).tolist() == [5, 5, 7, 7]
    shortcut = np.ma.masked_equal(PATH + 99 * np.eye(4, k=2), 99)
    assert labels(shortcut, known).tolist() == [5, 5, 7, 7]
    model = pyqsd.QSDClassifier("harmonic", kernel="precomputed").fit(shortcut, known)
    assert model.transduction_.tolist() == [5, 5, 7, 7]
    assert (pyqsd.knn_graph(shortcut, 1) != pyqsd.knn_graph(shortcut.filled(np.nan), 1)).nnz == 0


def test_large_unsigned_ids_and_classes_keep_their_values():
    big = 2**63 + 1
    edges = pd.DataFrame({"source": np.array([big, big + 1, big + 2], "u8"), "target": [1, 1, 2]})
    found = labels(edges, {big: big, 2: -2})
    assert found == {big: big, big + 1: big, 1: big, big + 2: -2, 2: -2}
    assert labels(PATH, {np.uint64(0): "x", 3: "y"}).tolist() == ["x", "x", "y", "y"]


def test_a_frame_without_a_header():
    weighted = table("0,1,5\n1,2,1\n2,3,5\n", header=None)
    assert labels(weighted, {0: "x", 3: "y"}) == {0: "x", 1: "x", 2: "y", 3: "y"}
    heavy = table("a,b,1\nb,c,9\n", header=None)
    for options in ({}, {"weight": 2}):
        assert labels(heavy, {"a": "x", "c": "y"}, **options)["b"] == "y"
    with pytest.raises(ValueError, match="header=None"):
        labels(table("source,target\n1,2\n2,3\n", header=None), {"1": "x"})


def test_a_matrix_read_from_csv():
    frame = table(",1,2,3\n1,0,5,0\n2,5,0,1\n3,0,1,0\n", index_col=0)
    assert labels(frame, {1: "x", 3: "y"}) == {1: "x", 2: "x", 3: "y"}
    frame = table("a,b,c\n0,5,0\n5,0,1\n0,1,0\n")
    assert labels(frame, {"a": "x", "c": "y"})["b"] == "x"


def test_two_kinds_of_node_in_a_frame_a_crosstab_and_a_file(tmp_path):
    RATINGS.to_csv(tmp_path / "r.csv", index=False)
    crosstab = pd.crosstab(RATINGS.user_id, RATINGS.item_id)
    for graph in (RATINGS, crosstab, tmp_path / "r.csv"):
        with pytest.raises(ValueError, match="bipartite=True"):
            labels(graph, {1: "x", 4: "y"})
        assert labels(graph, {1: "x", 4: "y"}, bipartite=True) == SIDES
        items = pyqsd.classify(graph, {1: "x", 2: "y"}, "harmonic", bipartite="item").to_frame()
        assert items.loc["user_id:2", ["label", "side"]].tolist() == ["x", "user_id"]


def test_two_kinds_of_node_in_a_matrix():
    matrix = pd.crosstab(RATINGS.user_id, RATINGS.item_id).to_numpy()
    expected = {0: "x", 1: "x", 2: "y", 3: "y", "column:0": "x", "column:1": "y"}
    for graph in (matrix, sparse.csr_array(matrix)):
        assert labels(graph, {0: "x", 3: "y"}, bipartite=True) == expected


def test_a_crosstab_is_not_merged_when_square_nor_read_with_its_margins():
    users, items = pd.Series([1, 2, 2], name="user_id"), pd.Series([1, 1, 2], name="item_id")
    with pytest.raises(ValueError, match="bipartite=True"):
        labels(pd.crosstab(users, items), {1: "x", 2: "y"})
    with pytest.raises(ValueError, match="margins"):
        labels(pd.crosstab(users, items, margins=True), {1: "x", 2: "y"}, bipartite=True)


def test_the_advice_on_a_column_of_times_works():
    frame = table("a,b,1600000000\nb,c,1900000000\n", header=None)
    with pytest.raises(ValueError, match="unweighted=True.*weight='3'"):
        labels(frame, {"a": "x", "c": "y"})
    assert labels(frame, {"a": "x", "c": "y"}, weight="3")["b"] == "y"


def test_names_and_labels_in_memory_follow_the_rules_for_files(tmp_path):
    composed, decomposed = "Jos\u00e9", "Jose\u0301"
    edges = pd.DataFrame({"source": [composed, "bo", "bo"], "target": ["ann", decomposed, "cy"]})
    edges.to_csv(tmp_path / "edges.csv", index=False)

    def outcome(graph, known):
        try:
            return labels(graph, known)
        except ValueError as error:
            return str(error).split(": ", 1)[1]

    for known, expected in [
        ({decomposed: "x", "cy": "y"}, {"ann": "x", composed: "x", "bo": None, "cy": "y"}),
        (
            {"ann": composed, "bo": decomposed, "cy": "y", "Total": "y"},
            {"ann": composed, composed: composed, "bo": composed, "cy": "y"},
        ),
        ({"ann": "Red", "bo": "red", "cy": "blue"}, "exact_names=True"),
        ({"Ann": "x", "bo": "x", "cy": "y"}, "look like one name"),
        ({"ann": "x", "bo": "?", "cy": "y"}, "unknown='?'"),
    ]:
        pd.Series(known, name="label").to_csv(tmp_path / "known.csv", index_label="node")
        found = outcome(edges, known)
        from_files = outcome(tmp_path / "edges.csv", tmp_path / "known.csv")
        if isinstance(expected, str):
            # A file and a dict differ in the advice that keeps a doubtful label as a class.
            assert expected in found and from_files.startswith(found.split("If it is a class")[0])
        else:
            assert found == from_files == expected


def test_the_advice_on_a_doubtful_label_works():
    known = ["x", "?", -1, "y"]
    with pytest.raises(ValueError, match=r"unknown=\['\?', '-1'\].*unknown=\['-1'\]"):
        labels(PATH, known)
    assert labels(PATH, known, unknown=["?", "-1"]).tolist() == ["x", "x", "y", "y"]
    assert labels(PATH, known, unknown=["-1"])[1] == "?"
    assert labels(PATH, {0: "Red", 3: "red"}, exact_names=True)[1] == "Red"
