"""Which rows to label next: those that stand for many rows that no label stands for yet."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from ecb.core.arrays import Array, Matrix, dense, sample
from ecb.core.threads import own_threads
from ecb.plus.space import Space

N_CANDIDATES = 10_000  # bounds the time, whatever the number of rows
UNFAMILIAR_ROWS_PER_LABEL = 20


def choose_rows(
    X: Matrix,
    codes: Array,
    n: int,
    seed: int,
    probabilities: Array | None = None,
    unfamiliar: Array | None = None,
) -> Array:
    """The positions of the `n` unlabelled rows to label next, or of all distinct ones if they are fewer.

    `codes` is -1 where a row has no label. `probabilities` and `unfamiliar` describe every row of `X`,
    if there is a model. Unfamiliar rows come first. No row is a copy of another, or of a labelled row.
    """
    rng = np.random.default_rng(seed)
    rows = sample(_distinct_unlabeled(X, codes), max(N_CANDIDATES, n), rng)
    if n == 0 or len(rows) == 0:
        return np.empty(0, int)
    weights = np.ones(len(rows))
    if probabilities is not None:
        best = np.partition(probabilities[rows], -2, axis=1)
        weights = (1.001 - best[:, -1] + best[:, -2]) ** 2
    strange = np.flatnonzero(unfamiliar[rows]) if unfamiliar is not None else np.empty(0, int)
    with own_threads():
        points = Space.fit(X[rows], seed).embed(X[rows]).leading
        count = min(n, -(-len(strange) // UNFAMILIAR_ROWS_PER_LABEL))
        first = strange[_representatives(points[strange], np.ones(len(strange)), count, seed)]
        rest = np.setdiff1d(np.arange(len(rows)), first)
        second = rest[_representatives(points[rest], weights[rest], n - len(first), seed)]
    return rows[np.r_[first, second]]


def _distinct_unlabeled(X: Matrix, codes: Array) -> Array:
    firsts: dict[int, int] = {}
    for position in np.argsort(codes < 0, kind="stable"):
        firsts.setdefault(hash((dense(X[[position]]) + 0).tobytes()), position)
    rows = np.array(list(firsts.values()))
    return rows[codes[rows] < 0]


def _representatives(points: Array, weights: Array, count: int, seed: int) -> Array:
    """The point nearest to each centre of weighted k-means."""
    if count == 0 or count >= len(points):
        return np.arange(min(count, len(points)))
    centers = (
        KMeans(count, max_iter=10, random_state=seed).fit(points, sample_weight=weights).cluster_centers_
    )
    nearest = np.unique(pairwise_distances_argmin(centers, points))
    others = np.setdiff1d(np.arange(len(points)), nearest)
    return np.r_[nearest, others[: count - len(nearest)]]
