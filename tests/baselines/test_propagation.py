import numpy as np
import pytest
from scipy.spatial.distance import cdist

from ecb.baselines import (
    DataDependentRegClassifier,
    DiscreteRegClassifier,
    PoissonClassifier,
    QuadraticCriterionClassifier,
)


def indicators(y):
    return (y[:, None] == np.arange(y.max() + 1)).astype(float)


@pytest.mark.parametrize("class_prior", ["labeled", "uniform"])
def test_qc_is_the_harmonic_solution_with_class_masses(blobs, class_prior):
    X, y, _ = blobs
    y[-3:] = 0
    d, U, Y = cdist(X, X), y < 0, indicators(y)
    W = np.exp(-(d**2) / (2 * (np.median(np.sort(d)[:, 10]) / 2) ** 2))
    f = np.linalg.solve((np.diag(W.sum(axis=1)) - W)[np.ix_(U, U)], W[U] @ Y)
    expected = f / f.sum(axis=0) * (Y.sum(axis=0) if class_prior == "labeled" else 1)
    model = QuadraticCriterionClassifier(width=0.5, class_prior=class_prior).fit(X, y)
    np.testing.assert_allclose(model.scores_[U], expected, atol=1e-4)


def test_discrete_regularization_is_its_closed_form(blobs):
    X, y, _ = blobs
    d = cdist(X, X)
    radii = np.sort(d)[:, [10]]
    W = np.exp(-4 * d**2 / radii**2) * (d > 0) * (d <= radii)
    W += W.T
    laplacian = np.eye(len(X)) - W / np.sqrt(np.outer(W.sum(axis=1), W.sum(axis=1)))
    expected = np.linalg.solve(laplacian + 0.05 * np.eye(len(X)), indicators(y))
    np.testing.assert_allclose(DiscreteRegClassifier().fit(X, y).scores_, expected, atol=1e-5)


def test_data_dependent_regularization_equals_a_plain_loop(blobs):
    X, y, _ = blobs
    regions = cdist(X, X).argsort(axis=1)[:, :11]
    beliefs = np.where(y[:, None] < 0, 1 / (y.max() + 1), indicators(y))
    for _ in range(3):
        means = beliefs[regions].mean(axis=1)
        for row in np.flatnonzero(y < 0):
            geometric = np.exp(np.log(means[(regions == row).any(axis=1)]).mean(axis=0))
            beliefs[row] = geometric / geometric.sum()
    np.testing.assert_allclose(DataDependentRegClassifier(n_steps=3).fit(X, y).scores_[y < 0], beliefs[y < 0])


def test_poisson_equals_its_authors_code(blobs):
    graphlearning = pytest.importorskip("graphlearning")
    X, y, _ = blobs
    graph = graphlearning.weightmatrix.knn(X, 10)
    labeled = np.flatnonzero(y >= 0)
    expected = graphlearning.ssl.poisson(graph, solver="gradient_descent").fit(labeled, y[labeled])
    np.testing.assert_allclose(PoissonClassifier().fit(X, y).scores_, expected, atol=1e-5)
