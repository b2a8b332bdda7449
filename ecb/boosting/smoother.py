"""The penalties of Eq. 3 between neighbours, and their weighted average of Eq. 2."""

import numpy as np
from scipy import sparse

from ecb.boosting.columns import block_rows
from ecb.boosting.neighbors import Band, Neighborhood
from ecb.core.arrays import Array, row_max, row_sum
from ecb.core.basis import MIN_EXPONENT
from ecb.core.threads import map_rows, map_tasks

LEVELS = 2**16 - 1  # a penalty is kept as a 16-bit share of its row's largest
FLOOR = 1e-8  # added to Q, this rounds away differences whose squares would be subnormal, and slow


class Smoother:
    """Eq. 2 as a linear map, in four bytes for each pair of neighbours.

    It works in the order of Q's tree, in which a row's neighbours lie next to it in memory.
    """

    def __init__(self, posteriors: Array, around: Neighborhood, sigma: float) -> None:
        self.around = around
        ordered = np.asfortranarray(_gather(posteriors, around.order))
        ordered += FLOOR
        log_sums = np.empty(len(ordered), np.float32)
        self._scales = np.empty((len(ordered), 1), np.float32)

        def weigh(band: Band) -> Array:
            squared = neighbor_distances(ordered[band.rows], ordered[band.span], band.neighbors)
            penalties, log_peaks = _relative_penalties(squared, sigma)
            log_sums[band.rows] = (log_peaks + np.log(row_sum(penalties))).ravel()
            levels = np.rint(LEVELS * penalties)
            self._scales[band.rows] = 1 / row_sum(levels)
            return levels.astype(np.uint16)

        self._levels = map_tasks(weigh, around.bands)
        self.log_penalty_sums = log_sums[around.positions]

    def average(self, values: Array) -> Array:
        """For each row, the mean of its neighbours' float32 `values`, weighted by the penalties."""
        ordered = _gather(values, self.around.order)
        averages = np.empty_like(ordered)

        def fill(band: Band, levels: Array) -> None:
            sources = ordered[band.span]
            matrix = neighbor_matrix(levels.astype(np.float32), band.neighbors, len(sources))
            np.multiply(matrix @ sources, self._scales[band.rows], out=averages[band.rows])

        map_tasks(fill, self.around.bands, self._levels)
        return _gather(averages, self.around.positions, out=ordered)


def _gather(values: Array, rows: Array, out: Array | None = None) -> Array:
    """`values[rows]` on all threads."""
    return map_rows(lambda at: values.take(rows[at], axis=0), len(rows), block_rows(values), out)


def neighbor_distances(queries: Array, posteriors: Array, neighbors: Array) -> Array:
    """‖q_n - q_j‖² from each query to each of its neighbours among the `posteriors`."""
    neighbors = neighbors.astype(np.intp)
    squared = np.zeros(neighbors.shape, posteriors.dtype)
    for own, others in zip(queries.T, posteriors.T, strict=True):
        differences = others[neighbors]
        differences -= own[:, None]
        squared += np.square(differences, out=differences)
    return squared


def _relative_penalties(squared: Array, sigma: float) -> tuple[Array, Array]:
    """Eq. 3 over each row's largest, and the logarithm of that. A small σ would underflow to 0/0."""
    exponents = squared / -(float(sigma) ** 2)
    peaks = row_max(exponents)
    exponents -= peaks
    return np.exp(exponents.clip(MIN_EXPONENT, 0, out=exponents), out=exponents), peaks


def normalized_penalties(squared: Array, sigma: float) -> Array:
    """Eq. 3 over its row sums."""
    penalties, _ = _relative_penalties(squared, sigma)
    return penalties / row_sum(penalties)


def neighbor_matrix(weights: Array, neighbors: Array, n_columns: int) -> sparse.csr_array:
    """The matrix that holds `weights[n]` in the columns `neighbors[n]` of row n."""
    n_rows, count = neighbors.shape
    index = sparse.get_index_dtype(maxval=max(weights.size, n_columns))
    starts = np.arange(n_rows + 1, dtype=index) * count
    return sparse.csr_array((weights.ravel(), neighbors.ravel().astype(index), starts), (n_rows, n_columns))
