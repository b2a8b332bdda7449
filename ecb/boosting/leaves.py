"""Approximate neighbours: each point's nearest among the points of its own leaf of a k-d tree."""

import numpy as np
from scipy.spatial import cKDTree

from ecb.core.arrays import Array

MIN_LEAF_ROWS = 512  # on the posteriors of LSC this gives 30 neighbours a precision of 0.75 or more
LEAF_ROWS_PER_NEIGHBOR = 16
MAX_DOUBLINGS = 3  # a row costs its leaf's size, so this keeps the search linear


def leaf_rows(n_neighbors: int) -> int:
    return max(MIN_LEAF_ROWS, LEAF_ROWS_PER_NEIGHBOR * n_neighbors)


def tuned_edges(tree: cKDTree, true_neighbors: Array, precision: float) -> list[int]:
    """The edges of the smallest leaves that hold this share of some rows' true neighbours.

    Each row of `true_neighbors` is a position in the tree's order, followed by its neighbours' positions.
    """
    for doublings in range(MAX_DOUBLINGS + 1):
        edges = _leaf_edges(tree, tree.leafsize * 2**doublings)
        leaves = np.searchsorted(edges, true_neighbors, side="right")
        if np.mean(leaves[:, 1:] == leaves[:, :1]) >= precision:
            break
    return edges


def _leaf_edges(tree: cKDTree, size: int) -> list[int]:
    """Where subtrees of at most `size` rows begin and end. One under a quarter of that joins the next."""
    edges, pending, least = [0], [tree.tree], size // 4
    while pending:
        node = pending.pop()
        if node.children > size and node.lesser is not None:
            pending += [node.greater, node.lesser]
        elif edges[-1] + least <= node.end_idx <= tree.n - least:
            edges.append(node.end_idx)
    return [*edges, tree.n]


def nearest_in_leaf(points: Array, count: int) -> Array:
    """The indices of each point's `count` nearest other points, in no order."""
    keys = _squared_distances(points).view(np.int32)  # positive floats sort as their bits do
    # Partitioning values is far quicker than `argpartition`, so the lowest bits carry the column.
    # It is mixed with the row, or all the copies of a point would get the same neighbours.
    index = np.arange(len(points), dtype=np.int32)
    index_mask = 2 ** len(points).bit_length() - 1
    keys |= index_mask
    keys ^= index
    keys ^= index[:, None]
    keys.partition(count - 1, axis=1)
    return ~(keys[:, :count] ^ index[:, None]) & index_mask


def _squared_distances(points: Array) -> Array:
    """Between all points, as float32 and infinite on the diagonal. Close points need a float64 product."""
    centred = points - points[len(points) // 2]
    norms, ones = np.einsum("ij,ij->i", centred, centred), np.ones(len(points))
    left, right = np.vstack([centred.T, norms, ones]), np.vstack([-2 * centred.T, ones, norms])
    squared = (left.T @ right).astype(np.float32)
    np.fill_diagonal(squared, np.inf)
    return squared
