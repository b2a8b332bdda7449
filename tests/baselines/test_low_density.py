import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import floyd_warshall
from scipy.spatial.distance import cdist
from sklearn.datasets import make_moons

from ecb.baselines import LDSClassifier, TSVMClassifier
from ecb.baselines.geometry import points_of
from ecb.baselines.low_density import SeparationLoss, path_distances


@given(st.integers(0, 999), st.integers(1, 3))
def test_gradient_and_balance(seed, n_problems):
    rng = np.random.default_rng(seed)
    signs = rng.choice([-1.0, 1.0], (20, n_problems)) * (np.arange(20) < 6)[:, None]
    loss = SeparationLoss(rng.normal(size=(20, 4)), signs, 2.0)
    weights, direction = rng.normal(size=(2, 4, n_problems))
    slope = (loss(weights + 1e-6 * direction, 0.7)[0] - loss(weights - 1e-6 * direction, 0.7)[0]) / 2e-6
    assert np.sum(loss(weights, 0.7)[1] * direction) == pytest.approx(slope, abs=1e-5)
    np.testing.assert_allclose(loss.margins(weights)[6:].mean(axis=0), signs[:6].mean(axis=0), atol=1e-12)


def test_path_distances_are_exact_when_all_rows_are_neighbors():
    points = points_of(np.random.default_rng(0).normal(size=(11, 2)))
    expected = np.log1p(floyd_warshall(np.expm1(4 * cdist(points.rows, points.rows)))) / 4
    np.testing.assert_allclose(path_distances(points, 4), expected, atol=1e-7)


def test_unlabeled_rows_move_the_tsvm_into_the_gap():
    truth = np.arange(200) % 2
    X = np.random.default_rng(0).normal(0, [0.2, 1], (200, 2)) + np.outer(2 * truth - 1, [1, 0])
    X[:2] = [[-1, -1.3], [1, 1.3]]
    y = np.where(np.arange(200) < 2, truth, -1)
    assert np.mean(TSVMClassifier(unlabeled_weight=0).fit(X, y).transduction_ != truth) > 0.1
    assert np.mean(TSVMClassifier().fit(X, y).transduction_ != truth) < 0.02


def test_lds_follows_two_moons_from_a_label_each():
    X, truth = make_moons(200, noise=0.05, shuffle=False, random_state=0)
    y = np.where(np.isin(np.arange(200), [50, 150]), truth, -1)
    assert np.mean(LDSClassifier(rho=32).fit(X, y).transduction_ != truth) < 0.02
