import csv
import io
import os
import subprocess

import numpy as np
import pytest

import pyqsd

SMALL = {"n": 200, "trials": 6}


def votes(graph, known):
    return graph @ (known[:, None] == np.arange(known.max() + 1)).astype(float)


def voted(graph, known):
    first, second = votes(graph, known).T
    return np.where(first == second, -1, second > first)


@pytest.mark.parametrize("model", [{}, {"noise": 0.2, "power_law": 2.5}, {"regime": "bounded"}])
def test_a_function_sees_the_same_graphs_as_our_methods(model):
    rows = pyqsd.simulate(methods=["vote", votes, voted], **SMALL, **model)
    assert [row["method"] for row in rows] == ["vote", "votes", "voted"]
    assert len({(row["errors"], row["low"], row["high"]) for row in rows}) == 1
    assert rows[1]["chernoff"] is None


def test_a_function_has_its_rare_errors_measured():
    ours, own = pyqsd.simulate(200, 20, 1, 0.5, methods=["vote", votes], rare=True, trials=30)
    assert own["low"] < ours["exact"] < own["high"] < 2 * own["low"] < 1e-6


def test_the_rows_are_those_of_the_command():
    command = "simulate --n 200 --trials 6 --shares 3,1,1 --delta 0.1,0.2 --methods qsd,genie"
    text = subprocess.check_output([os.environ["QSD"], *command.split()], text=True)
    rows = pyqsd.simulate(delta=[0.1, 0.2], shares=[3, 1, 1], methods=["qsd", "genie"], **SMALL)
    for row, written in zip(rows, csv.DictReader(io.StringIO(text)), strict=True):
        assert list(row) == list(written)
        assert row["error"] == float(written["error"])


def test_functions_of_one_name_keep_their_own_rows(tmp_path):
    methods = [lambda graph, known: votes(graph, known), lambda graph, known: -votes(graph, known)]
    right, wrong = pyqsd.simulate(methods=methods, plot=tmp_path / "plot.svg", **SMALL)
    assert right["error"] + wrong["error"] == pytest.approx(1)
    assert "lambda-2" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda graph, known: {}["key"], KeyError, "key"),
        (lambda graph, known: known[1:], ValueError, "shape"),
        (lambda graph, known: known + 0.5, ValueError, "classes run from 0 to 1"),
        (lambda graph, known: votes(graph, known) * np.nan, ValueError, "lambda"),
        ("nothing", ValueError, "no method is called"),
    ],
)
def test_a_bad_method_says_what_is_wrong(function, error, words):
    with pytest.raises(error, match=words):
        pyqsd.simulate(methods=[function], **SMALL)


def test_the_model_options_and_the_bound_are_those_of_the_command():
    command = (
        "simulate --n 200 --trials 6 --methods teleport,genie --matrix 1,3;3,2"
        " --edge-weights uniform:1,2 --assignment independent --bound n^-I"
    )
    text = subprocess.check_output([os.environ["QSD"], *command.split()], text=True)
    rows = pyqsd.simulate(
        methods=["teleport", "genie"],
        matrix=np.array([[1, 3], [3, 2]]),
        edge_weights="uniform:1,2",
        assignment="independent",
        bound="n^-I",
        **SMALL,
    )
    for row, written in zip(rows, csv.DictReader(io.StringIO(text)), strict=True):
        assert row["error"] == float(written["error"])
        assert row["bound_verdict"] == written["bound_verdict"]
    with pytest.raises(ValueError, match="at character 3"):
        pyqsd.simulate(bound="n^")


def test_generate_and_theory_take_a_matrix_and_lists():
    matrix = [[0, 9, 0], [9, 0, 9], [0, 9, 0]]
    graph, truth, _ = pyqsd.generate(300, matrix=matrix, edge_weights="uniform:2,3")
    sources, targets = graph.nonzero()
    assert set(np.abs(truth[sources] - truth[targets])) == {1}
    assert graph.data.min() >= 2
    assert pyqsd.theory(matrix=matrix, delta=0.1)["hardest_pair"] == [0, 2]
    reports = pyqsd.theory([4, 9], 1, 0.1)
    assert [report["exponent_balanced"] for report in reports] == pytest.approx([0.5, 3])
    with pytest.raises(TypeError, match="either a and b or matrix"):
        pyqsd.theory(5, 1, 0.1, matrix=matrix)
