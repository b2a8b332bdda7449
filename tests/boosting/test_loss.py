import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax

from ecb.boosting.cluster_based import ClusterLabelClassifier
from ecb.boosting.loss import cross_entropy, find_multipliers, multiplier_derivatives
from ecb.boosting.structure import find_clusters
from ecb.core.arrays import draw_seed, one_hot
from tests import transcription as paper
from tests.toy import blobs, cluster_loss, numeric_gradient


def random_round(seed, n_classes):
    rng = np.random.default_rng(seed)
    logits, outputs, scores = rng.normal(size=(3, 30, n_classes))
    return 3 * logits, outputs, softmax(scores, axis=1), rng.random((30, 1))


@pytest.mark.parametrize("sigma", [0.1, 0.5, 2])
def test_targets_and_weights_match_the_paper(sigma):
    X, _, y = blobs(spread=3)
    loss, V = cluster_loss(X, y, sigma)
    Q, Y, F = loss.clusters.posteriors.astype(float), one_hot(y, 3), softmax(X[:, :3], axis=1)
    assert_allclose(loss.initial_targets(), paper.initial_labels(Q, Y, y >= 0, sigma), atol=1e-12)
    assert_allclose(loss.initial_targets(np.arange(149, 0, -2)), loss.initial_targets()[:0:-2])
    assert_allclose(loss.targets(F), paper.estimated_labels(Q, V, Y, y >= 0, F, sigma), atol=3e-5)
    assert_allclose(loss.row_weights(0.3).ravel(), paper.row_weights(Q, y >= 0, 0.3), rtol=1e-6)
    sums = paper.penalty(Q[:, None], Q[V], sigma).sum(axis=1)
    assert_allclose(loss.log_penalty_sums, np.log(sums), atol=1e-4)


def test_the_cluster_labels_alone_are_equation_four():
    X, _, y = blobs(spread=3)
    model = ClusterLabelClassifier(random_state=0).fit(X, y)
    Q = find_clusters(X, "lsc", 6, 200, draw_seed(np.random.default_rng(0))).posteriors.astype(float)
    expected = paper.initial_labels(Q, one_hot(y, 3), y >= 0, 0.5)
    assert_allclose(model.predict_proba(X)[y < 0], expected[y < 0], atol=1e-5)


def test_a_cluster_without_labels_starts_uniform():
    X, truth, y = blobs()
    loss, _ = cluster_loss(X, np.where(truth == 2, -1, y), n_clusters=3)
    assert_allclose(loss.initial_targets()[truth == 2], 0.5)


def test_residuals_are_the_negative_gradient():
    logits, _, targets, weights = random_round(0, 3)
    gradient = numeric_gradient(lambda Z: cross_entropy(Z, targets, weights), logits)
    assert_allclose(weights * (targets - softmax(logits, axis=1)), -gradient, atol=1e-7)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_multiplier_derivatives_match_finite_differences(seed, n_classes):
    logits, outputs, targets, weights = random_round(seed, n_classes)

    def gradient_at(beta):
        return numeric_gradient(
            lambda b: paper.loss(logits + b * outputs, targets, weights[:, 0]), beta, 1e-4
        )

    gradient, hessian = multiplier_derivatives(softmax(logits, axis=1), outputs, targets, weights)
    assert_allclose(gradient, gradient_at(np.zeros(n_classes)), atol=1e-6)
    assert_allclose(hessian, numeric_gradient(gradient_at, np.zeros(n_classes), 1e-4), atol=1e-4)


@given(st.integers(0, 1000), st.integers(2, 5), st.sampled_from([0.5, 1, 50]))
def test_a_step_lowers_the_loss_even_with_a_singular_hessian(seed, n_classes, rate):
    logits, outputs, targets, weights = random_round(seed, n_classes)
    outputs -= outputs.mean(axis=1, keepdims=True)
    step = find_multipliers(softmax(logits, axis=1), outputs, targets, weights, rate)
    assert cross_entropy(logits + step * outputs, targets, weights) < cross_entropy(logits, targets, weights)
