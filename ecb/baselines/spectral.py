"""Methods that work in the smoothest eigenvectors of a graph."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.optimize import brentq
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from ecb.baselines.base import TransductiveBaseline, class_scores
from ecb.baselines.geometry import TINY
from ecb.baselines.graphs import edges, eigenmap, knn_graph
from ecb.core.arrays import Array, Matrix, row_sum, squared_distances
from ecb.core.basis import in_units, magnitude
from ecb.core.rules import Rule, count, positive
from ecb.core.workspace import shared

SHARED_COMPONENTS = 50  # one decomposition serves every smaller number


@dataclass(kw_only=True, eq=False, repr=False)
class LaplacianEigenmapClassifier(TransductiveBaseline):
    """LEM+1NN: the nearest labelled row in a Laplacian eigenmap. Quadratic.

    Parameters
    ----------
    n_neighbors : int, default=12
    n_components : int, default=10
    """

    n_neighbors: int = 12
    n_components: int = 10

    _rules: ClassVar[dict[str, Rule]] = {"n_neighbors": count(), "n_components": count()}
    _square_arrays: ClassVar[float] = 3

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        graph = knn_graph(self.points_, self.n_neighbors, 0.0)
        embedding = eigenmap(graph, max(self.n_components, SHARED_COMPONENTS))[:, : self.n_components]
        closest = squared_distances(embedding, embedding[codes >= 0]).argmin(axis=1)
        return self._indicators(codes[codes >= 0][closest])


@shared
def cosine_graph(X: Matrix, n_neighbors: int) -> Matrix:
    """Each row's positive cosines with its nearest rows, scaled to sum to 1, plus the transpose."""
    rows = X.astype(float)
    directions = normalize(in_units(rows, magnitude(rows)), norm="max")
    index = NearestNeighbors(metric="cosine").fit(directions)
    distances, neighbors = index.kneighbors(n_neighbors=min(n_neighbors, X.shape[0] - 1))
    cosines = np.maximum(1 - distances, TINY)
    directed = edges(cosines / row_sum(cosines), neighbors)
    return directed + directed.T


def minimize_on_sphere(quadratic: Array, linear: Array, radius: float) -> Array:
    """The w of length `radius` that minimises wᵀGw - 2bᵀw.

    It is (G - λI)⁻¹ b for one λ below G's spectrum. Finding λ as a root is far quicker than the
    unsymmetric eigenproblem of twice the size that SGT is usually stated with.
    """
    values, vectors = np.linalg.eigh(quadratic)
    gaps, loads = values - values[0], vectors.T @ linear

    def excess(shift: float) -> float:
        return float(np.linalg.norm(loads / (gaps + shift))) - radius

    too_large = 2 * np.linalg.norm(loads) / radius  # this shift gives at most half the radius
    shift = brentq(excess, TINY, too_large) if excess(TINY) > 0 else TINY
    return vectors @ (loads / (gaps + shift))


@dataclass(kw_only=True, eq=False, repr=False)
class SGTClassifier(TransductiveBaseline):
    """The spectral graph transducer (Joachims, 2003), one-versus-rest. Quadratic.

    Rows are compared by cosine, so unlike the other methods it depends on the origin of the features.

    Parameters
    ----------
    n_neighbors : int, default=100
    n_components : int, default=80
    cost : float, default=3200
        The weight of errors on the labels against the cut.
    """

    n_neighbors: int = 100
    n_components: int = 80
    cost: float = 3200.0

    _rules: ClassVar[dict[str, Rule]] = {"n_neighbors": count(), "n_components": count(), "cost": positive()}
    _square_arrays: ClassVar[float] = 3

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        basis = eigenmap(cosine_graph(X, self.n_neighbors), self.n_components)
        labeled = codes >= 0
        margins = [self._cut(basis, labeled, signs > 0) for signs in self._signs(codes[labeled]).T]
        return class_scores(np.column_stack(margins))

    def _cut(self, basis: Array, labeled: Array, positive: Array) -> Array:
        share = positive.mean()
        high = np.sqrt((1 - share) / share)
        targets = np.where(positive, high, -1 / high)
        class_shares = np.where(positive, share, 1 - share)
        weighted = basis[labeled].T * self.cost / (2 * class_shares)
        spectrum = np.arange(1.0, basis.shape[1] + 1) ** 2  # Joachims replaces the i-th eigenvalue by i²
        quadratic = np.diag(spectrum) + weighted @ basis[labeled]
        weights = minimize_on_sphere(quadratic, weighted @ targets, np.sqrt(len(basis)))
        midpoint = (high - 1 / high) / 2
        return basis @ weights - midpoint
