import pickle

import numpy as np
from sklearn.base import clone
from sklearn.datasets import make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import pyqsd
from pyqsd import QSDClassifier

# scikit-learn exempts its own semi-supervised estimators from this one by name.
EXEMPT = {"check_classifiers_classes": "it uses -1 as a class"}


@parametrize_with_checks([QSDClassifier()], expected_failed_checks=lambda _: EXEMPT)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_two_moons_from_six_labels_through_a_pipeline():
    X, truth = make_moons(1200, noise=0.06, random_state=0)
    y = np.where(np.arange(1000) < 6, truth[:1000], -1)
    model = clone(make_pipeline(StandardScaler(), QSDClassifier())).fit(X[:1000], y)
    model = pickle.loads(pickle.dumps(model))
    assert (model[-1].transduction_ == truth[:1000]).mean() > 0.99
    assert model.score(X[1000:], truth[1000:]) > 0.99
    np.testing.assert_allclose(model[-1].label_distributions_.sum(axis=1), 1, atol=1e-6)


def test_a_precomputed_graph_gives_what_classify_does():
    graph, _, known = pyqsd.generate(500, regime="bounded")
    for method in ("auto", "qsd"):
        model = QSDClassifier(method, kernel="precomputed").fit(graph, known)
        assert np.array_equal(model.transduction_, pyqsd.classify(graph, known, method).labels)
        assert -1 in model.transduction_
        np.testing.assert_allclose(model.label_distributions_.sum(axis=1), 1, atol=1e-6)
        new = np.array([known == 1, known == 0, known == 2], float)
        assert model.predict(new).tolist() == [1, 0, -1]


def clusters():
    """Three clusters that lie far apart, with a label in each of the first two."""
    truth = np.repeat([0, 1, 2], 30)
    X = np.random.default_rng(0).normal(size=(90, 20)) + 10 * truth[:, None]
    return X, np.where(np.isin(np.arange(90), [0, 30]), truth, -1)


def test_a_cluster_without_a_label_gets_no_certainty():
    X, y = clusters()
    model = QSDClassifier().fit(X, y)
    assert model.predict(X + 0.01).tolist() == [0] * 30 + [1] * 60
    assert model.predict_proba(X[60:] + 0.01).max() < 0.75 < model.predict_proba(X[:30])[:, 0].min()
    model = QSDClassifier("poisson").fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X[60:] + 0.01), 0.5)
    assert model.predict(X + 0.01).tolist() == [0] * 30 + [1] * 30 + [-1] * 30


def test_a_large_constant_column_changes_nothing():
    X, y = clusters()
    shifted = np.column_stack([X, np.full(90, 1.7e12)])
    plain, model = QSDClassifier().fit(X, y), QSDClassifier().fit(shifted, y)
    assert np.array_equal(model.transduction_, plain.transduction_)
    np.testing.assert_allclose(model.predict_proba(shifted), plain.predict_proba(X))
