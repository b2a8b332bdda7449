"""Nearest neighbours among the rows of Q."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.spatial import cKDTree

from ecb.boosting.leaves import leaf_rows, nearest_in_leaf, tuned_edges
from ecb.core.arrays import Array, Matrix, sample
from ecb.core.threads import map_rows, map_tasks, own_threads, row_blocks
from ecb.errors import InputError

TIE_DIRECTIONS = 3
TIE_SCALE = 1e-6
PRECISION = 0.7  # the share of the true neighbours that the paper asks of an approximate search
PROBES = 200  # the rows on which it is measured
SEARCHES = ("approximate", "exact", "flann")
EXACT_LEAF_ROWS = 32
BAND_ROWS = 2**14
BAND_LEAVES = 48  # about as many rows


@dataclass(frozen=True)
class Band:
    """The neighbours of consecutive rows. They lie close together, so 16 bits usually hold an index."""

    rows: slice
    span: slice  # the rows that hold all the neighbours
    neighbors: Array  # counted from the start of the span

    @classmethod
    def of(cls, first_row: int, neighbors: Array) -> Self:
        low, high = int(neighbors.min()), int(neighbors.max())
        narrow = (neighbors - low).astype(np.min_scalar_type(high - low))
        return cls(slice(first_row, first_row + len(neighbors)), slice(low, high + 1), narrow)


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """V, with the rows numbered in the order of Q's tree."""

    order: Array  # the row at each position
    positions: Array  # the position of each row
    bands: list[Band]

    @property
    def n_neighbors(self) -> int:
        return self.bands[0].neighbors.shape[1]

    def neighbors(self) -> Array:
        """V in the rows' own order and numbers."""
        return np.vstack([self.order[band.span][band.neighbors] for band in self.bands])[self.positions]


def search_points(posteriors: Array, lifted: Matrix, seed: int) -> Array:
    """Q with a few tiny columns that break its ties.

    Most rows of Q are nearly one-hot, so ties decide the neighbours, and a plain search gives a whole
    cluster the same few. The columns are seeded random projections of the input, so rows whose
    posteriors agree to about six decimals are ordered by their distance in that projection.
    """
    directions = np.random.default_rng(seed).standard_normal((lifted.shape[1] - 2, TIE_DIRECTIONS))

    def block(rows: slice) -> Array:
        projections = lifted[rows][:, :-2] @ directions
        return np.hstack(
            [posteriors[rows], TIE_SCALE * np.arcsinh(projections, dtype=np.float32)], dtype=float
        )

    return map_rows(block, len(posteriors))


def jittered(points: Array, seed: int) -> Array:
    """Add noise far below the tie columns' scale, in place, which spreads repeated rows too."""
    rng = np.random.default_rng(seed)
    for column in points.T[-TIE_DIRECTIONS:]:
        column += rng.uniform(0, 1e-4 * TIE_SCALE, len(points))
    return points


def build_tree(points: Array, leaf_size: int = EXACT_LEAF_ROWS) -> cKDTree:
    """Cells are halved, not cut at the median, because Q's distances span many orders of magnitude."""
    return cKDTree(points, leaf_size, balanced_tree=False)


def query_tree(tree: cKDTree, points: Array, count: int, search: str) -> Array:
    """Each point's `count` nearest rows of the tree. Approximate ones are at most twice too far."""
    with own_threads() as workers:
        found = tree.query(points, count, eps=0.0 if search == "exact" else 1.0, workers=workers)[1]
    return found.reshape(len(points), count).astype(np.int32)


def find_neighbors(points: Array, n_neighbors: int, search: str, seed: int) -> Neighborhood:
    """Each row's nearest other rows."""
    count = min(n_neighbors, len(points) - 1)
    tree = build_tree(points, leaf_rows(count) if search == "approximate" else EXACT_LEAF_ROWS)
    order = tree.indices.astype(np.int32)
    positions = np.empty_like(order)
    positions[order] = np.arange(len(order), dtype=np.int32)
    if search == "approximate":
        probes = sample(points, PROBES, np.random.default_rng(seed))
        edges = tuned_edges(tree, positions[query_tree(tree, probes, count + 1, "exact")], PRECISION)
        return Neighborhood(order, positions, _search_leaves(tree, edges, count))
    # In the tree's own order, successive queries find their leaves in the cache.
    if search == "flann":
        found = _query_flann(tree, count + 1, seed)[order]
    else:
        found = query_tree(tree, points[order], count + 1, search)
    found = _without_self(positions[found])
    bands = [Band.of(rows.start, found[rows]) for rows in row_blocks(len(found), BAND_ROWS)]
    return Neighborhood(order, positions, bands)


def _search_leaves(tree: cKDTree, edges: list[int], count: int) -> list[Band]:
    points, order = tree.data, tree.indices

    def band(first_leaf: int) -> Band:
        leaves = pairwise(edges[first_leaf : first_leaf + BAND_LEAVES + 1])
        found = [start + nearest_in_leaf(points.take(order[start:stop], 0), count) for start, stop in leaves]
        return Band.of(edges[first_leaf], np.vstack(found))

    return map_tasks(band, range(0, len(edges) - 1, BAND_LEAVES))


def _without_self(found: Array) -> Array:
    """Drop each row from its own list, or the farthest entry where a tie left the row out."""
    is_self = found == np.arange(len(found))[:, None]
    is_self[~is_self.any(axis=1), -1] = True
    return found[~is_self].reshape(len(found), -1)


def _query_flann(tree: cKDTree, count: int, seed: int) -> Array:
    """FLANN's autotuning builds no index in this binding, so raise `checks` to the paper's precision."""
    try:
        from pyflann import FLANN
    except ImportError as error:
        raise InputError("neighbors=flann needs pyflann-py3 on x86; use neighbors=approximate") from error
    index, points = FLANN(), tree.data
    index.build_index(points, algorithm="kdtree", trees=4, random_seed=seed, log_level="none")
    probes = sample(points, PROBES, np.random.default_rng(seed))
    radii = tree.query(probes, [count])[0] * (1 + 1e-6)

    def query(rows: Array, checks: int) -> Array:
        return index.nn_index(rows, count, checks=checks, cores=1)[0].reshape(len(rows), count)

    checks = 2 * count
    while checks < len(points):
        distances = np.linalg.norm(points[query(probes, checks)] - probes[:, None], axis=2)
        if np.mean(distances <= radii) >= PRECISION:
            break
        checks *= 2
    return query(points, checks)
