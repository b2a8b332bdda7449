import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from ecb.boosting.neighbors import SEARCHES, find_neighbors, jittered, search_points
from ecb.boosting.smoother import normalized_penalties
from ecb.boosting.structure import find_clusters
from tests.toy import blobs


@pytest.mark.parametrize(("search", "recall"), [("exact", 1), ("approximate", 0.7), ("flann", 0.65)])
def test_recall_against_brute_force(search, recall):
    if search == "flann":
        pytest.importorskip("pyflann")
    points = np.random.default_rng(0).dirichlet(np.ones(12), 2000)
    true = np.argsort(cdist(points, points), axis=1)[:, 1:31]
    found = find_neighbors(points, 30, search, 0).neighbors()
    assert np.mean([np.isin(row, truth).mean() for row, truth in zip(found, true, strict=True)]) >= recall


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("n_rows", [2, 5, 400])
def test_ties_spread_over_the_cluster_and_exclude_the_row_itself(search, n_rows):
    if search == "flann":
        pytest.importorskip("pyflann")
    cluster = np.arange(n_rows) % 2
    points = jittered(search_points(np.eye(2)[cluster], np.ones((n_rows, 5)), 0), 0)
    found = find_neighbors(points, 30, search, 0).neighbors()
    assert found.shape == (n_rows, min(30, n_rows - 1))
    assert not (found == np.arange(n_rows)[:, None]).any()
    assert np.bincount(found.ravel()).max() < 150  # a plain search gives 199 rows the same neighbours
    if n_rows == 400:
        assert np.mean(cluster[found] == cluster[:, None]) >= (0.7 if search == "flann" else 1)


def test_the_tie_break_follows_its_seed():
    rows = np.random.default_rng(0).normal(size=(100, 20))
    first, again, other = (
        find_neighbors(search_points(np.ones((100, 1)), rows, s), 5, "exact", s).neighbors()
        for s in (0, 0, 1)
    )
    assert_array_equal(first, again)
    assert (first != other).any()


def test_a_tiny_sigma_picks_the_nearest_neighbour():
    assert_allclose(normalized_penalties(np.array([[0.5, 0.2, 0.9]]), 1e-4), [[0, 1, 0]], atol=1e-20)


@pytest.mark.parametrize("n_classes", [2, 6])
def test_the_search_in_leaves_has_the_papers_precision_on_posteriors(n_classes):
    clusters = find_clusters(blobs(20_000, n_classes, spread=3)[0], "lsc", 2 * n_classes, 200, 0)
    points = jittered(search_points(clusters.posteriors, clusters.rows, 0), 0)
    true = np.argsort(cdist(points[:300], points), axis=1)[:, 1:31]
    found = find_neighbors(points, 30, "approximate", 0).neighbors()[:300]
    assert np.mean((found[:, :, None] == true[:, None]).any(axis=2)) >= 0.7


@given(st.integers(2, 1200), st.integers(1, 80), st.integers(0, 99))
def test_every_row_has_distinct_other_rows_as_neighbours(n_rows, n_neighbors, seed):
    points = np.random.default_rng(seed).lognormal(sigma=8, size=(n_rows, 3))
    found = find_neighbors(points, n_neighbors, "approximate", 0).neighbors()
    assert found.shape == (n_rows, min(n_neighbors, n_rows - 1))
    assert np.diff(np.sort(np.c_[np.arange(n_rows), found])).all()
