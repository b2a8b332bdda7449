"""The graph of the pool's nearest neighbours, and the way from any row into it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ecb.core.arrays import Array, Matrix
from ecb.core.threads import map_rows

MIN_EDGE = 1e-4  # keeps an outlier joined to its neighbours
SEARCH_ROWS = 256  # their distances to a whole pool stay in the cache
ROWS_PER_CELL = 100
CELLS_PER_ROW = 6  # on sentence embeddings, the candidates then hold 95 to 99% of the true neighbours
MAX_CANDIDATES = 800  # in many noisy dimensions, every row is near the central cells
EXACT_ROWS = 2000  # a pool up to this size is searched whole
TIE = 1e-6  # the weight's root for the farthest neighbour, so that copies share the weight evenly
PADDING = 16  # BLAS rounds a ragged last tile differently, which would tie a row's result to its batch


@dataclass(frozen=True)
class Neighbors:
    """The distances and indices of each point's nearest others, the nearest first."""

    distances: Array
    indices: Array

    @classmethod
    def find(cls, points: Array, count: int) -> Self:
        """At most a sixth of all points are neighbours, so that a small graph still has a shape."""
        count = max(1, min(count, len(points) // 6))
        lengths = np.einsum("ij,ij->i", points, points)
        targets = np.vstack([points.T, -lengths / 2])

        def search(rows: slice) -> Array:
            queries = points[rows]
            near = np.column_stack([queries, np.ones_like(lengths[rows])]) @ targets  # as in `closeness`
            np.fill_diagonal(near[:, rows], -np.inf)
            indices = np.sort(largest(near, count), axis=1)
            distances = np.linalg.norm(points[indices] - queries[:, None], axis=2)
            order = np.argsort(distances, axis=1, kind="stable")
            return np.stack([np.take_along_axis(each, order, 1) for each in (distances, indices)], axis=1)

        found = map_rows(search, len(points), SEARCH_ROWS)
        return cls(found[:, 0], found[:, 1].astype(np.int32))

    def edges(self, count: int, sharpness: float) -> Matrix:
        """The directed graph to the `count` nearest, of which the farthest weighs about exp(-sharpness)."""
        squared, ends = self.distances[:, :count] ** 2, self.indices[:, :count]
        scale = np.sqrt(squared[:, -1:] * squared[:, -1].mean()) + 1e-12  # between a local and a global one
        weights = np.exp(-sharpness * squared / scale) + MIN_EDGE
        starts = np.arange(len(ends) + 1) * ends.shape[1]
        return sparse.csr_array((weights.ravel(), ends.flatten(), starts), shape=(len(ends), len(ends)))


@dataclass(frozen=True)
class NeighborIndex:
    """Gives any row weights on its `count` nearest pool rows, which fall smoothly to 0 at the next one.

    The pool is cut into cells. A row is compared only with the `candidates` of its own cell: the pool
    rows in and around the cell, and the neighbours of those in it.
    """

    points: Array
    centers: Array
    candidates: list[Array]
    count: int

    @classmethod
    def build(cls, points: Array, neighbors: Neighbors, rng: np.random.Generator) -> Self:
        count = neighbors.indices.shape[1]
        if len(points) <= EXACT_ROWS:
            return cls(points, points[:1], [np.arange(len(points))], count)
        n_cells = len(points) // ROWS_PER_CELL
        centers = points[rng.choice(len(points), n_cells, replace=False)]
        for _ in range(3):  # steps of k-means, which drop empty cells
            cells = closeness(points, centers).argmax(axis=1)
            members = [np.flatnonzero(cells == cell) for cell in np.unique(cells)]
            centers = np.array([points[rows].mean(axis=0) for rows in members])
        nearby = np.argsort(-closeness(points, centers), axis=1)[:, :CELLS_PER_ROW]
        candidates = []
        for cell, rows in enumerate(members):
            # A row that is named often is the neighbour of many; only such rows stay in a crowded cell.
            named = np.r_[rows, neighbors.indices[rows].ravel(), np.nonzero(nearby == cell)[0]]
            found, mentions = np.unique(named, return_counts=True)
            candidates.append(np.sort(found[np.argsort(-mentions, kind="stable")[:MAX_CANDIDATES]]))
        return cls(points, centers, candidates, count)

    def average(self, queries: Array, values: Array) -> Array:
        """For each query, the weighted mean of its neighbours' `values`."""
        result = np.empty((len(queries), values.shape[1]), np.float32)
        for rows, candidates, weights in self._search(queries):
            result[rows] = weights @ values[candidates]
        return result

    def weights(self, queries: Array) -> Matrix:
        """One sparse row of weights on the pool for each query."""
        order, blocks = [], []
        for rows, candidates, weights in self._search(queries):
            order.append(np.unique(rows))
            block = sparse.csr_array(weights[: len(order[-1])])
            parts = block.data, candidates[block.indices], block.indptr
            blocks.append(sparse.csr_array(parts, shape=(block.shape[0], len(self.points))))
        return sparse.vstack(blocks, format="csr")[np.argsort(np.concatenate(order))]

    def _search(self, queries: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Cell by cell: some queries (padded with repeats), their candidates, and the weights between."""
        cells = closeness(queries, self.centers).argmax(axis=1)
        for cell in np.unique(cells):
            rows, candidates = np.flatnonzero(cells == cell), self.candidates[cell]
            rows = np.resize(rows, len(rows) + -len(rows) % PADDING)
            weights = closeness(queries[rows], self.points[candidates])
            edge = max(0, len(candidates) - self.count - 1)
            weights -= np.partition(weights, edge, axis=1)[:, [edge]]
            weights += TIE
            np.square(np.maximum(weights, 0, out=weights), out=weights)
            weights /= weights.sum(axis=1, keepdims=True)
            yield rows, candidates, weights


def largest(values: Array, count: int) -> Array:
    """The columns of each row's `count` largest values, in no order.

    They lie in the `count` groups of columns with the largest maxima, or in the columns left over. Searching
    only those makes `Neighbors.find` twice as quick as scikit-learn's exact search.
    """
    n_rows, n_columns = values.shape
    size = int(np.sqrt(n_columns / count / 4)) or 1
    n_groups = n_columns // size
    maxima = values[:, : size * n_groups].reshape(n_rows, size, n_groups).max(axis=1)
    groups = np.argpartition(maxima, -count, axis=1)[:, -count:]
    members = (groups[:, :, None] + n_groups * np.arange(size)).reshape(n_rows, -1)
    columns = np.hstack([members, np.tile(np.arange(size * n_groups, n_columns), (n_rows, 1))])
    best = np.argpartition(np.take_along_axis(values, columns, 1), -count, axis=1)[:, -count:]
    return np.take_along_axis(columns, best, 1)


def closeness(queries: Array, points: Array) -> Array:
    """Minus half the squared distances, up to a constant for each query."""
    products = queries @ points.T
    products -= np.einsum("ij,ij->i", points, points) / 2
    return products
