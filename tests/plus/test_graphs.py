import numpy as np
import pytest
from scipy import linalg, sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.neighbors import NearestNeighbors

from ecb.plus import diffusion
from ecb.plus.experts import deal_folds
from ecb.plus.manifold import smoothest
from ecb.plus.neighbors import NeighborIndex, Neighbors


def adjacency_of(points):
    edges = Neighbors.find(points, 8).edges(8, sharpness=1.0)
    return edges + edges.T


def index_of(points):
    return NeighborIndex.build(points, Neighbors.find(points, 10), np.random.default_rng(0))


def test_eigenvectors_match_scipys_on_a_graph_in_parts():
    adjacency = adjacency_of(make_blobs(400, 2, centers=[[0, 0], [50, 0], [0, 50]], random_state=0)[0])
    scaling = sparse.diags_array(adjacency.sum(axis=1) ** -0.5)
    walk = (scaling @ adjacency @ scaling).tocsr()
    vectors = smoothest(walk, 32, np.random.default_rng(0))
    values, exact = linalg.eigh(walk.toarray())
    np.testing.assert_allclose(np.diag(vectors.T @ walk @ vectors)[:16], values[::-1][:16], atol=1e-3)
    assert linalg.subspace_angles(vectors[:, :3], exact[:, -3:]).max() < 0.01


@pytest.mark.parametrize("persistence", [0.8, diffusion.PERSISTENCE])
def test_smoothing_approaches_the_exact_solution(pool, persistence):
    adjacency = adjacency_of(pool.components)
    walk = adjacency.toarray() / adjacency.sum(axis=1)[:, None]
    values = pool.components + 1
    exact = np.linalg.solve(np.eye(240) - persistence * walk, (1 - persistence) * values)
    miss = diffusion.smooth(adjacency, values, persistence) - exact
    assert np.linalg.norm(miss) < 2 * diffusion.TOLERANCE * np.linalg.norm(exact)


def test_held_out_diffusion_equals_a_refit_without_the_fold(pool, examples):
    learner = diffusion.DiffusionLearner(adjacency_of(pool.components), index_of(pool.components))
    held_out = learner.expert(examples, np.random.default_rng(0)).held_out
    out = deal_folds(examples.codes, 10, np.random.default_rng(0)) == 0
    refit = learner.expert(examples.take(~out), np.random.default_rng(1)).fit
    np.testing.assert_allclose(held_out[out], refit.scores(examples.rows.take(out)), atol=1e-3)


@pytest.mark.parametrize("n_points, recall", [(300, 1.0), (3000, 0.97)])
def test_new_rows_find_their_true_neighbours(n_points, recall):
    points, queries = np.split(np.random.default_rng(0).normal(size=(n_points + 99, 6)).astype("f4"), [-99])
    index = index_of(points)
    weights = index.weights(queries).toarray()
    nearest = np.argsort(cdist(queries, points), axis=1)[:, :10]
    assert np.mean(np.take_along_axis(weights, nearest, axis=1) > 0) >= recall
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-5)
    averages = index.average(queries, points)
    np.testing.assert_allclose(averages, weights @ points, atol=1e-5)
    np.testing.assert_array_equal(index.average(queries[:64], points), averages[:64])


def test_copies_share_the_weight_evenly():
    points = np.repeat(np.eye(3, dtype=np.float32), 40, axis=0)
    np.testing.assert_allclose(
        index_of(points).weights(points[:1]).toarray()[0], np.r_[[1 / 40] * 40, [0] * 80]
    )


@pytest.mark.parametrize(("n_rows", "width", "count"), [(7, 2, 1), (61, 3, 10), (1013, 20, 10), (700, 1, 50)])
def test_the_neighbours_are_scikit_learns(n_rows, width, count):
    points = np.random.default_rng(n_rows).normal(size=(n_rows, width)).astype(np.float32)
    found = Neighbors.find(points, count)
    expected, _ = NearestNeighbors(n_neighbors=count).fit(points).kneighbors()
    np.testing.assert_allclose(found.distances, expected, atol=1e-4)
    np.testing.assert_allclose(
        np.linalg.norm(points[found.indices] - points[:, None], axis=2), found.distances
    )


def test_a_row_with_many_copies_has_those_as_neighbours_and_never_itself():
    points = np.eye(3, dtype=np.float32).repeat(200, axis=0)
    found = Neighbors.find(points, 10)
    assert not found.distances.any() and (found.indices != np.arange(600)[:, None]).all()
    assert (np.diff(np.sort(found.indices)) > 0).all()
