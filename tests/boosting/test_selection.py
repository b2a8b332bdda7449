import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel

from ecb.boosting.selection import DEPENDENCE_THRESHOLD, SELECTIONS, Subsets, independent_rows
from ecb.boosting.structure import lift_rows
from tests.toy import blobs, cluster_loss


@pytest.fixture(scope="module")
def loss():
    X, _, y = blobs(600, spread=2.5)
    return cluster_loss(X, y)[0]


def subsets(loss, method="cluster", size=20, max_centers=2000):
    return Subsets(loss, method, size, 200, 0.2, "margin", max_centers)


def test_cluster_selection_takes_the_lowest_margins_among_the_candidates(loss):
    targets = np.random.default_rng(1).dirichlet(np.ones(3), 600)
    candidates = subsets(loss).candidates(np.random.default_rng(0))
    lowest = sorted(candidates, key=lambda n: sorted(targets[n])[2] - sorted(targets[n])[1])[:20]
    assert set(subsets(loss).select(targets.__getitem__, np.random.default_rng(0), first=False)[1]) == set(
        lowest
    )


def test_candidates_follow_the_clusters_and_skip_outliers(loss):
    rng, assignment = np.random.default_rng(0), loss.clusters.assignment
    selector = Subsets(loss, "cluster", 20, 100, 0, "margin", 2000)
    drawn = np.concatenate([selector.candidates(rng) for _ in range(50)])
    assert_allclose(np.bincount(assignment[drawn]) / len(drawn), np.bincount(assignment) / 600, atol=0.02)
    outliers = np.argsort(loss.log_penalty_sums)[:100]
    assert np.isin(drawn, outliers).any()
    assert not np.isin(subsets(loss).candidates(rng), outliers).any()


@pytest.mark.parametrize("method", SELECTIONS)
@pytest.mark.parametrize("max_centers", [2000, 16])
def test_a_subset_is_every_label_and_s_more_rows(loss, method, max_centers):
    selector = subsets(loss, method, max_centers=max_centers)
    rows, own = selector.select(loss.initial_targets, np.random.default_rng(0), first=True)
    assert len(set(rows)) == len(rows) == 12 + 20
    assert set(loss.labeled) <= set(rows)
    assert len({*selector.shared, *own} & set(rows)) == min(32, max_centers)


def test_independent_rows_match_the_sequential_rule():
    lifted = lift_rows(blobs(400, spread=2.5)[0])[1]
    K, kept = rbf_kernel(lifted[:, :-2].astype(float), gamma=0.5), [0]
    for n in range(1, 400):
        if 1 - K[n, kept] @ np.linalg.solve(K[np.ix_(kept, kept)], K[kept, n]) > DEPENDENCE_THRESHOLD:
            kept.append(n)
    assert kept[-1] > 128
    assert_array_equal(independent_rows(lifted, 400), kept)
    assert_array_equal(independent_rows(lifted, 7), kept[:7])
