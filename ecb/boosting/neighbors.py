"""Nearest neighbours among the rows of Q, and the penalties of Eq. 3 between them."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from ecb.core.arrays import Array, Matrix, row_max, row_sum, sample
from ecb.core.threads import map_rows, own_threads
from ecb.errors import InputError

TIE_DIRECTIONS = 3
TIE_SCALE = 1e-6
FLANN_PRECISION = 0.7
SEARCHES = ("approximate", "exact", "flann")


def search_points(posteriors: Array, lifted: Matrix, seed: int) -> Array:
    """Q with a few tiny columns that break its ties.

    Most rows of Q are nearly one-hot, so ties decide the neighbours, and a plain search gives a whole
    cluster the same few. The columns are seeded random projections of the input, so rows whose
    posteriors agree to about six decimals are ordered by their distance in that projection.
    """
    directions = np.random.default_rng(seed).standard_normal((lifted.shape[1] - 2, TIE_DIRECTIONS))
    return np.hstack([posteriors, TIE_SCALE * np.arcsinh(lifted[:, :-2] @ directions)])


def jittered(points: Array, seed: int) -> Array:
    """The points with noise far below the tie columns' scale, which spreads repeated rows too."""
    noise = np.random.default_rng(seed).random((len(points), TIE_DIRECTIONS))
    return np.hstack([points[:, :-TIE_DIRECTIONS], points[:, -TIE_DIRECTIONS:] + 1e-4 * TIE_SCALE * noise])


def build_tree(points: Array) -> KDTree:
    return KDTree(points, leafsize=32, balanced_tree=False)


def query_tree(tree: KDTree, points: Array, count: int, search: str) -> Array:
    """Each point's `count` nearest rows of the tree. Approximate ones are at most twice too far."""
    with own_threads() as workers:
        found = tree.query(points, count, eps=0.0 if search == "exact" else 1.0, workers=workers)[1]
    return found.reshape(len(points), count).astype(np.int32)


def find_neighbors(points: Array, n_neighbors: int, search: str, seed: int) -> Array:
    """V: for each row the indices of its nearest other rows."""
    count = min(n_neighbors + 1, len(points))
    if search == "flann":
        found = _query_flann(points, count, seed)
    else:
        tree = build_tree(points)
        found = np.empty((len(points), count), np.int32)
        # In the tree's own order, successive queries find their leaves in the cache.
        found[tree.indices] = query_tree(tree, points[tree.indices], count, search)
    is_self = found == np.arange(len(points))[:, None]
    is_self[~is_self.any(axis=1), -1] = True
    return found[~is_self].reshape(len(points), count - 1)


def _query_flann(points: Array, count: int, seed: int) -> Array:
    """FLANN's autotuning builds no index in this binding, so raise `checks` to the paper's precision."""
    try:
        from pyflann import FLANN
    except ImportError as error:
        raise InputError("neighbors=flann needs pyflann-py3 on x86; use neighbors=approximate") from error
    index = FLANN()
    index.build_index(points, algorithm="kdtree", trees=4, random_seed=seed, log_level="none")
    probes = sample(points, 200, np.random.default_rng(seed))
    radii = build_tree(points).query(probes, [count])[0] * (1 + 1e-6)

    def query(rows: Array, checks: int) -> Array:
        return index.nn_index(rows, count, checks=checks, cores=1)[0].reshape(len(rows), count)

    checks = 2 * count
    while checks < len(points):
        distances = np.linalg.norm(points[query(probes, checks)] - probes[:, None], axis=2)
        if np.mean(distances <= radii) >= FLANN_PRECISION:
            break
        checks *= 2
    return query(points, checks)


def neighbor_distances(queries: Array, posteriors: Array, neighbors: Array) -> Array:
    """‖q_n - q_j‖² from each query to each of its neighbours."""

    def block(rows: slice) -> Array:
        differences = posteriors[neighbors[rows]] - queries[rows, None]
        return np.einsum("nvg,nvg->nv", differences, differences)

    return map_rows(block, len(queries), 512)


def normalized_penalties(squared: Array, sigma: float) -> tuple[Array, Array]:
    """Eq. 3 over its row sums, and the logarithms of those sums. A small σ would underflow to 0/0."""
    exponents = squared / -(sigma**2)
    peaks = row_max(exponents)
    penalties = np.exp(np.maximum(exponents - peaks, -200.0))
    sums = row_sum(penalties)
    return penalties / sums, (peaks + np.log(sums)).ravel()


def neighbor_matrix(weights: Array, neighbors: Array, n_columns: int) -> sparse.csr_array:
    """The matrix whose product with γ is Eq. 2."""
    n_rows, count = neighbors.shape
    starts = np.arange(n_rows + 1, dtype=sparse.get_index_dtype(maxval=weights.size)) * count
    return sparse.csr_array((weights.ravel(), neighbors.ravel(), starts), shape=(n_rows, n_columns))
