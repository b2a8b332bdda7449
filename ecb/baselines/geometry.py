"""Label-free distances, kernels and neighbours, in units of the median distance between rows."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from ecb.core.arrays import Array, Matrix, squared_distances
from ecb.core.basis import MIN_EXPONENT, Frame
from ecb.core.workspace import shared

TINY = 1e-12


@dataclass(frozen=True)
class Points:
    """The training rows in a frame that removes their offset and scale."""

    frame: Frame
    rows: Matrix

    def __len__(self) -> int:
        return self.rows.shape[0]

    def distances_to(self, X: Matrix) -> Array:
        """Squared distances, with a row for each of our points and a column for each row of `X`."""
        return squared_distances(self.rows, place(self.frame, X))


def place(frame: Frame, X: Matrix) -> Matrix:
    rows = frame.lift(X)[:, :-2].astype(float)
    if not sparse.issparse(rows):
        return rows
    # The matrix constructor narrows the indices to 32 bits, which k-means requires.
    return sparse.csr_matrix((rows.data, rows.indices, rows.indptr), rows.shape)


@shared
def points_of(X: Matrix) -> Points:
    frame = Frame.fit(X)
    return Points(frame, place(frame, X))


@shared
def pairwise(points: Points) -> Array:
    """All squared distances. Quadratic."""
    values = squared_distances(points.rows, points.rows)
    np.fill_diagonal(values, 0)
    return values


def gaussian(squared: Array, width: float, dtype: type = np.float64, offset: float = 0.0) -> Array:
    """exp(-(d² - offset) / 2w²), kept above the subnormal range, where arithmetic is slow."""
    values: Array = np.subtract(offset, squared, out=np.empty(squared.shape, dtype))
    values /= 2 * float(width) ** 2
    return np.exp(values.clip(MIN_EXPONENT, 0, out=values), out=values)


@shared
def kernel(points: Points, width: float, dtype: type = np.float64) -> Array:
    """The Gaussian kernel matrix. Quadratic."""
    return gaussian(pairwise(points), width, dtype)


@shared
def search_index(points: Points) -> NearestNeighbors:
    return NearestNeighbors().fit(points.rows)


@shared
def nearest(points: Points, n_neighbors: int) -> tuple[Array, Array]:
    """Each point's distances to its nearest other points, ascending, and their indices."""
    return search_index(points).kneighbors(n_neighbors=min(n_neighbors, len(points) - 1))


def neighborhood_radius(points: Points, n_neighbors: int) -> float:
    """The median distance to the k-th neighbour, leaving out points that have only copies that near."""
    radii = nearest(points, n_neighbors)[0][:, -1]
    radii = radii[radii > 1e-6]
    return float(np.median(radii)) if len(radii) else 1.0


def nearest_labels(points: Points, codes: Array) -> Array:
    """The given codes, completed by the code of the nearest labelled point."""
    labeled = np.flatnonzero(codes >= 0)
    closest = labeled[pairwise(points)[labeled].argmin(axis=0)]
    return np.where(codes >= 0, codes, codes[closest])
