"""Label-free neighbour graphs, their Laplacians and spectra."""

import numpy as np
from scipy import linalg, sparse

from ecb.baselines.geometry import TINY, Points, nearest
from ecb.core.arrays import Array, Matrix, dense
from ecb.core.workspace import shared


def edges(weights: Array, neighbors: Array) -> Matrix:
    """The directed graph that joins point i to `neighbors[i]` with `weights[i]`."""
    size, degree = neighbors.shape
    starts = np.arange(size + 1) * degree
    return sparse.csr_array((weights.ravel(), neighbors.ravel(), starts), (size, size), copy=True)


@shared
def knn_graph(points: Points, n_neighbors: int, decay: float = 4.0) -> Matrix:
    """Weights exp(-decay d²/r²), r being a point's distance to its k-th neighbour, then symmetrised."""
    distances, neighbors = nearest(points, n_neighbors)
    squared_radii = distances[:, -1:] ** 2 + TINY
    directed = edges(np.exp(-decay * distances**2 / squared_radii), neighbors)
    return (directed + directed.T) / 2


def normalized_laplacian(graph: Matrix) -> Matrix:
    """I - D^(-1/2) W D^(-1/2), sparse if the graph is."""
    scale = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    return sparse.eye_array(graph.shape[0]) - scale @ graph @ scale


@shared
def green_function(graph: Matrix, ridge: float) -> Array:
    """The inverse of the normalised Laplacian plus a ridge. Quadratic."""
    laplacian = dense(normalized_laplacian(graph))
    laplacian[np.diag_indices_from(laplacian)] += ridge
    return linalg.inv(laplacian, overwrite_a=True)


@shared
def eigenmap(graph: Matrix, n_components: int) -> Array:
    """The smoothest non-constant solutions of (D - W)v = λDv, as unit columns. Quadratic."""
    roots = np.sqrt(graph.sum(axis=1))
    # Eigenvalues are at most 2, so this sends the constant last even when the graph is disconnected.
    constant_shift = np.outer(roots, 3 * roots / (roots @ roots))
    laplacian = dense(normalized_laplacian(graph)) + constant_shift
    last = min(n_components, len(roots) - 1) - 1
    vectors = linalg.eigh(laplacian, subset_by_index=(0, last), overwrite_a=True)[1] / roots[:, None]
    return vectors / np.linalg.norm(vectors, axis=0)
