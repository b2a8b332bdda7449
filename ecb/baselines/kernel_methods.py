"""Supervised kernel machines, plain or with a kernel that the unlabelled rows shape."""

import warnings
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from ecb.baselines.base import InductiveBaseline
from ecb.baselines.geometry import Points, gaussian, kernel, place
from ecb.baselines.graphs import knn_graph, normalized_laplacian
from ecb.baselines.machines import SVM_COST, SVM_WIDTH, Machine
from ecb.core.arrays import Array, Matrix, draw_seed, squared_distances
from ecb.core.rules import Rule, count, number, positive
from ecb.core.workspace import shared


@shared
def deformation(
    points: Points, width: float, n_neighbors: int, power: int, weight: float
) -> tuple[Array, Array]:
    """T = (I + ρ Lᵖ K)⁻¹, which turns coefficients of the deformed kernel into those of K, and K T."""
    gram = kernel(points, width)
    laplacian = normalized_laplacian(knn_graph(points, n_neighbors))
    penalty = weight * gram
    for _ in range(power):
        penalty = laplacian @ penalty
    penalty[np.diag_indices_from(penalty)] += 1
    transform = np.linalg.inv(penalty)
    return transform, gram @ transform


@dataclass(kw_only=True, eq=False, repr=False)
class LaplacianRLSClassifier(InductiveBaseline):
    """Kernel ridge regression with a penalty on roughness along a neighbour graph. Quadratic.

    Parameters
    ----------
    width : float, default=1
        Of the Gaussian kernel, in median distances.
    n_neighbors : int, default=5
    power : int, default=2
        Of the normalised Laplacian (p).
    graph_weight : float, default=10000
        The weight of the graph's penalty against the kernel's (ρ). Zero gives plain ridge regression.
    ridge : float, default=1e-6
        For each label (γ_A).
    """

    width: float = 1.0
    n_neighbors: int = 5
    power: int = 2
    graph_weight: float = 1e4
    ridge: float = 1e-6

    _rules: ClassVar[dict[str, Rule]] = {
        "width": positive(),
        "n_neighbors": count(),
        "power": count(),
        "graph_weight": number(),
        "ridge": positive(),
    }
    _square_arrays: ClassVar[float] = 6

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        transform, deformed = deformation(
            self.points_, self.width, self.n_neighbors, self.power, self.graph_weight
        )
        labeled = np.flatnonzero(codes >= 0)
        columns = deformed[:, labeled]
        system = columns[labeled] + self.ridge * len(labeled) * np.eye(len(labeled))
        dual = np.linalg.solve(system, 2 * self._indicators(codes[labeled]) - 1)
        self.dual_coef_ = transform[:, labeled] @ dual
        return columns @ dual

    def _scores(self, X: Matrix) -> Array:
        return gaussian(self.points_.distances_to(X), self.width).T @ self.dual_coef_


@dataclass(kw_only=True, eq=False, repr=False)
class GaussianSVMClassifier(InductiveBaseline):
    """An SVM of the labelled rows. Other rows affect only the unit of `width`.

    scikit-learn's default width counts differences between the columns' means as spread, which makes
    it far too wide on raw features. This one depends on distances alone.

    Parameters
    ----------
    width : float, default=1
        Of the Gaussian kernel, in median distances.
    cost : float, default=10
    """

    width: float = SVM_WIDTH
    cost: float = SVM_COST

    _rules: ClassVar[dict[str, Rule]] = {"width": positive(), "cost": positive()}

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        self.labeled_ = np.flatnonzero(codes >= 0)
        block, size = self._block(self.points_.rows), len(self.labeled_)
        gram = block[:, self.labeled_]
        self.machine_ = Machine.fit(gram, np.arange(size), codes[self.labeled_], np.ones(size), self.cost)
        return self._indicators(self.machine_.predict(block))

    def _block(self, rows: Matrix) -> Array:
        """The kernel between the labelled rows and `rows`."""
        return gaussian(squared_distances(self.points_.rows[self.labeled_], rows), self.width)

    def _scores(self, X: Matrix) -> Array:
        block = self._block(place(self.points_.frame, X))
        codes = self.machine_.predict(block)
        # A class can win the vote and still lose to one rival; it must keep the highest score.
        return self._indicators(codes) * self.machine_.lead(block, codes).clip(1e-3)[:, None]


@shared
def clusterings(points: Points, n_clusters: int, n_runs: int, seed: int) -> tuple[Array, Array]:
    """The centres of several runs of k-means, and the cluster of every point in each."""
    model = KMeans(
        min(n_clusters, len(points)), init="random", n_init=1, random_state=np.random.RandomState(seed)
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct rows than clusters is harmless
        centers = np.array([model.fit(points.rows).cluster_centers_ for _ in range(n_runs)])
    return centers, assign(points.rows, centers)


def assign(rows: Matrix, centers: Array) -> Array:
    return np.array([squared_distances(rows, run).argmin(axis=1) for run in centers], np.int32)


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterKernelClassifier(GaussianSVMClassifier):
    """An SVM whose Gaussian kernel is scaled by how often k-means puts two rows together.

    Parameters
    ----------
    clusters_per_class : int, default=2
    n_runs : int, default=10
        Of k-means, from random starts.

    See `GaussianSVMClassifier` for the other parameters.
    """

    clusters_per_class: int = 2
    n_runs: int = 10

    _rules: ClassVar[dict[str, Rule]] = {
        **GaussianSVMClassifier._rules,
        "clusters_per_class": count(),
        "n_runs": count(),
    }

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        n_clusters = self.clusters_per_class * len(self.classes_)
        self.centers_, self.clusters_ = clusterings(self.points_, n_clusters, self.n_runs, draw_seed(rng))
        return super()._solve(X, codes, rng)

    def _block(self, rows: Matrix) -> Array:
        clusters = self.clusters_ if rows is self.points_.rows else assign(rows, self.centers_)
        together = sum(
            own[self.labeled_, None] == run for own, run in zip(self.clusters_, clusters, strict=True)
        )
        return super()._block(rows) * together / self.n_runs
