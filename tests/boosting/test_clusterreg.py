import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import softmax

from ecb import ClusterRegClassifier, ClusterRegMLPClassifier
from ecb.boosting.clusterreg_mlp import Perceptron
from ecb.boosting.structure import find_clusters, find_neighborhood
from ecb.core.arrays import draw_seed, one_hot
from tests import transcription as paper
from tests.toy import blobs, numeric_gradient


def test_the_network_is_stationary_under_equation_two_divided_by_v():
    X, _, y = blobs(80, spread=3)
    model = ClusterRegClassifier(clusterer="kmeans", alpha_min=0.3, alpha_max=0.3, random_state=0).fit(X, y)
    seed = draw_seed(np.random.default_rng(0))
    clusters = find_clusters(X, "kmeans", 6, 200, seed)
    Q, V, W = (
        clusters.posteriors,
        find_neighborhood(clusters, 30, "exact", seed).neighbors(),
        model.network_.weights,
    )
    Phi, Y, labeled = (
        paper.hidden_layer(X, X, clusters.widths * clusters.frame.scale),
        one_hot(y, 3),
        y[:, None] >= 0,
    )
    F = softmax(Phi @ W, axis=1)
    votes = paper.penalty(Q[:, None], Q[V], 0.5)[:, :, None] * np.where(labeled, Y, F)[V]
    T = np.where(labeled, Y, votes.sum(axis=1) / 30)
    errors = paper.row_weights(Q, y >= 0, 1)[:, None] * (T.sum(axis=1, keepdims=True) * F - T)
    assert_allclose(Phi.T @ errors, -0.3 * W, atol=0.02 * np.abs(0.3 * W).max())


@pytest.mark.parametrize("empty_columns", [0, 100])
def test_the_perceptron_is_the_same_on_dense_and_sparse_rows(empty_columns):
    X, _, y = blobs(200, spread=4)
    X = np.hstack([X + 5, np.zeros((200, empty_columns))])
    first, second = (
        ClusterRegMLPClassifier(random_state=0).fit(rows, y) for rows in (X, sparse.csr_array(X))
    )
    assert_array_equal(first.predict_proba(X), second.predict_proba(sparse.csr_array(X)))


def test_the_perceptron_gradient_matches_finite_differences():
    rng, network = np.random.default_rng(0), Perceptron(4, 3, 2)
    arguments = rng.normal(size=(20, 4)), rng.dirichlet([1, 1], 20), rng.random((20, 1)), 0.1
    flat = rng.normal(size=network.size)
    expected = numeric_gradient(lambda point: network.loss(point, *arguments)[0], flat)
    assert_allclose(network.loss(flat, *arguments)[1], expected, atol=1e-6)
