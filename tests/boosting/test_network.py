from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from ecb.boosting.network import NetworkLoss, design_matrix, fit_network, irls
from tests import transcription as paper
from tests.toy import numeric_gradient


def random_loss(seed, n_classes, contrast=3.0):
    rng = np.random.default_rng(seed)
    targets = softmax(contrast * rng.normal(size=(25, n_classes)), axis=1)
    return NetworkLoss(design_matrix(rng.random((25, 5)), dtype=float), targets, rng.random((25, 1)), 0.3)


def zero_sum(weights):
    return weights - weights.mean(axis=-1, keepdims=True)


@given(st.integers(0, 1000), st.integers(2, 4))
def test_gradient_and_hessian_match_finite_differences(seed, n_classes):
    loss, w = random_loss(seed, n_classes), random_loss(seed, n_classes).row_weights[:, 0]
    W, direction = zero_sum(np.random.default_rng(seed).normal(size=(2, 6, n_classes)))
    gradient, F = loss.gradient(W)
    expected = numeric_gradient(
        lambda V: paper.loss(loss.design @ V, loss.targets, w) + 0.15 * (V**2).sum(), W
    )
    assert_allclose(gradient, expected, atol=1e-6)
    curvature = np.tensordot(direction, numeric_gradient(lambda V: loss.gradient(zero_sum(V))[0], W))
    assert_allclose(loss.hessian_times(F, direction), curvature, atol=1e-6)
    assert_allclose(
        paper.network_hessian(loss.design, F, w, 0.3) @ direction.T.ravel(), curvature.T.ravel(), atol=1e-6
    )


@pytest.mark.parametrize("contrast", [3, 1e-3, 1e-7])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_irls_reaches_the_optimum_of_nearly_uniform_targets_too(contrast, dtype):
    loss = random_loss(0, 3, contrast)
    expected = paper.irls(loss.design, loss.targets, loss.row_weights[:, 0], loss.alpha)
    assert_allclose(
        irls(replace(loss, design=loss.design.astype(dtype)), 50),
        expected,
        atol=1e-3 * np.abs(expected).max(),
    )


def test_hard_targets_give_ridge_logistic_regression():
    design, classes = random_loss(0, 3).design, np.arange(25) % 3
    found = irls(NetworkLoss(design, np.eye(3)[classes], np.ones((25, 1)), 0.5), 50, tolerance=1e-8)
    expected = LogisticRegression(C=2, fit_intercept=False, tol=1e-10).fit(design, classes).coef_.T
    assert_allclose(found, expected, atol=1e-5)


def test_standardised_weights_apply_to_raw_outputs():
    loss = random_loss(0, 3)
    standardized = replace(loss, design=design_matrix(scale(loss.design[:, :-1]), dtype=float))
    expected = standardized.design @ fit_network(standardized, 50, standardize=False)
    weights = fit_network(replace(loss, design=loss.design.copy()), 50, standardize=True)
    assert_allclose(loss.design @ weights, expected, atol=1e-8)
