"""Which rows to label next: those that stand for many doubtful rows that no label stands for yet."""

import math

import numpy as np

from ecb.core.arrays import Array, Matrix, sample, squared_distances
from ecb.core.copies import number_rows
from ecb.core.threads import own_threads
from ecb.plus.diffusion import smooth
from ecb.plus.neighbors import Neighbors
from ecb.plus.space import Space

N_CANDIDATES = 10_000  # bounds the time, whatever the number of rows
N_LABELED = 2000  # labelled rows that new ones keep away from
UNFAMILIAR_ROWS_PER_LABEL = 20
N_NEIGHBORS, SHARPNESS, PERSISTENCE = 10, 1.0, 0.8
DOUBT_POWER = 2  # higher powers crowd the boundaries, and neglect regions that are confidently wrong
N_TRIALS = 5  # for each starting centre, as in k-means++
N_STEPS = 5  # of k-means; later steps seldom change a centre's nearest row


def choose_rows(
    X: Matrix,
    codes: Array,
    n: int,
    seed: int,
    probabilities: Array | None = None,
    unfamiliar: Array | None = None,
    space: Space | None = None,
) -> Array:
    """The positions of the `n` unlabelled rows to label next, or of all distinct ones if they are fewer.

    `codes` is -1 where a row has no label. If there is a model, `probabilities` and `unfamiliar` describe
    every row of `X`, and `space` is the model's. Unfamiliar rows come first. No row is a copy of another, or
    of a labelled row.
    """
    rng = np.random.default_rng(seed)
    rows, copies = _distinct_unlabeled(X, codes)
    kept = sample(np.arange(len(rows)), max(N_CANDIDATES, 2 * n), rng)
    if unfamiliar is not None:  # they may be too few to be in the sample
        kept = np.union1d(kept, sample(np.flatnonzero(unfamiliar[rows]), UNFAMILIAR_ROWS_PER_LABEL, rng))
    rows, weights = rows[kept], copies[kept].astype(float)
    n = min(n, len(rows))
    if n == 0 or len(rows) == 1:
        return rows[:n]
    labeled = sample(np.flatnonzero(codes >= 0), N_LABELED, rng)
    strange = np.empty(0, int) if unfamiliar is None else np.flatnonzero(unfamiliar[rows])
    with own_threads():
        placed = X[np.r_[rows, labeled]]
        points, settled = np.split(_place(placed, space or Space.fit(placed, seed)), [len(rows)])
        count = min(n, math.ceil(len(strange) / UNFAMILIAR_ROWS_PER_LABEL))
        first = strange[_representatives(points[strange], weights[strange], settled, count, rng)]
        if probabilities is not None:
            weights *= _doubt(probabilities[rows])
        rest, settled = np.setdiff1d(np.arange(len(rows)), first), np.vstack([settled, points[first]])
        second = rest[_representatives(points[rest], weights[rest], settled, n - count, rng)]
    return rows[np.r_[first, second]]


def _distinct_unlabeled(X: Matrix, codes: Array) -> tuple[Array, Array]:
    """The first of each set of equal rows that has no label, and the size of that set."""
    groups = number_rows(X, np.arange(len(codes)))
    numbers, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    is_open = ~np.isin(numbers, groups[codes >= 0])
    return firsts[is_open], sizes[is_open]


def _place(X: Matrix, space: Space) -> Array:
    """Components, smoothed over the neighbour graph so that rows of one dense region draw together."""
    points = space.embed(X).components
    edges = Neighbors.find(points, N_NEIGHBORS).edges(N_NEIGHBORS, SHARPNESS)
    return smooth(edges + edges.T, points, PERSISTENCE)


def _doubt(probabilities: Array) -> Array:
    """Near 1 where the two best classes tie, and near 0 where one is certain."""
    best = np.partition(probabilities, -2, axis=1)
    return (1 - best[:, -1] + best[:, -2]) ** DOUBT_POWER + 1e-9


def _representatives(
    points: Array, weights: Array, settled: Array, count: int, rng: np.random.Generator
) -> Array:
    """The point nearest to each of `count` centres of weighted k-means, beside the fixed centres `settled`.

    scikit-learn's `KMeans` cannot hold centres still. The centres with most weight come first.
    """
    if count == 0:
        return np.empty(0, int)
    gaps = np.full(len(points), 4 * np.sum(points**2, axis=1).max())  # no squared distance is larger
    if len(settled):
        gaps = squared_distances(points, settled).min(axis=1)
    centers = points[_start_centers(points, weights, gaps, count, rng)]
    for _ in range(N_STEPS):
        distances = squared_distances(points, centers)
        owners, pulls = distances.argmin(axis=1), weights * (distances.min(axis=1) <= gaps)
        masses, sums = np.bincount(owners, pulls, count), np.zeros(centers.shape)
        np.add.at(sums, owners, pulls[:, None] * points)
        centers[masses > 0] = sums[masses > 0] / masses[masses > 0, None]
    distances, chosen = squared_distances(centers, points), []
    for center in np.argsort(-masses, kind="stable"):
        chosen.append(distances[center].argmin())
        distances[:, chosen[-1]] = np.inf
    return np.array(chosen)


def _start_centers(points: Array, weights: Array, gaps: Array, count: int, rng: np.random.Generator) -> Array:
    """Greedy k-means++, from each point's squared distance to the nearest centre so far."""
    chosen, lengths = [], np.sum(points**2, axis=1)
    for _ in range(count):
        losses = weights * gaps + 1e-30
        trials = rng.choice(len(points), N_TRIALS, p=losses / losses.sum())
        distances = lengths + lengths[trials, None] - 2 * points[trials] @ points.T
        outcomes = distances.clip(0, gaps)
        best = np.argmin(outcomes @ weights)
        chosen.append(trials[best])
        gaps = outcomes[best]
    return np.array(chosen)
