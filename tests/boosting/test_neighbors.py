import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from ecb.boosting.neighbors import SEARCHES, find_neighbors, jittered, normalized_penalties, search_points


@pytest.mark.parametrize(("search", "recall"), [("exact", 1), ("approximate", 0.9), ("flann", 0.65)])
def test_recall_against_brute_force(search, recall):
    if search == "flann":
        pytest.importorskip("pyflann")
    points = np.random.default_rng(0).dirichlet(np.ones(12), 1000)
    true = np.argsort(cdist(points, points), axis=1)[:, 1:31]
    found = find_neighbors(points, 30, search, 0)
    assert np.mean([np.isin(row, truth).mean() for row, truth in zip(found, true, strict=True)]) >= recall


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("n_rows", [2, 5, 400])
def test_ties_spread_over_the_cluster_and_exclude_the_row_itself(search, n_rows):
    if search == "flann":
        pytest.importorskip("pyflann")
    cluster = np.arange(n_rows) % 2
    points = jittered(search_points(np.eye(2)[cluster], np.ones((n_rows, 5)), 0), 0)
    found = find_neighbors(points, 30, search, 0)
    assert found.shape == (n_rows, min(30, n_rows - 1))
    assert not (found == np.arange(n_rows)[:, None]).any()
    assert np.bincount(found.ravel()).max() < 150  # a plain search gives 199 rows the same neighbours
    if n_rows == 400:
        assert np.mean(cluster[found] == cluster[:, None]) >= (0.7 if search == "flann" else 1)


def test_the_tie_break_follows_its_seed():
    rows = np.random.default_rng(0).normal(size=(100, 20))
    first, again, other = (
        find_neighbors(search_points(np.ones((100, 1)), rows, s), 5, "exact", s) for s in (0, 0, 1)
    )
    assert_array_equal(first, again)
    assert (first != other).any()


def test_a_tiny_sigma_picks_the_nearest_neighbour():
    weights, log_sums = normalized_penalties(np.array([[0.5, 0.2, 0.9]]), 1e-4)
    assert_allclose(weights, [[0, 1, 0]], atol=1e-50)
    assert_allclose(log_sums, [-0.2 / 1e-8])
