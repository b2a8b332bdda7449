"""Soft partitions Q. Every clusterer works on lifted rows and can place new rows too."""

import warnings
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from scipy import linalg, sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from ecb.core.arrays import Array, Matrix, dense, one_hot, row_sum, sample, softmax
from ecb.core.workspace import shared

NEAREST_LANDMARKS = 5
PARTITION_ROWS = 20_000  # landmarks and their graph gain nothing from more rows
MIXTURE_ROWS = 10_000  # nor do centres and covariances
WILD_NORM = 30.0  # a row this many times as far out as is usual would set every mean by itself


class Partition(Protocol):
    def posteriors(self, lifted: Matrix) -> Array: ...


def fit_partition(lifted: Matrix, clusterer: Any, n_clusters: int, n_landmarks: int, seed: int) -> Partition:
    """Fit "lsc", "kmeans", or a scikit-learn clusterer that has `predict_proba` or `predict`."""
    n_clusters = min(n_clusters, lifted.shape[0])
    with warnings.catch_warnings():
        # Repeated rows may leave fewer clusters than were asked for, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        if clusterer == "lsc":
            return _fit_spectral(_typical_rows(lifted, PARTITION_ROWS, seed), n_clusters, n_landmarks, seed)
        if clusterer == "kmeans":
            return _fit_kmeans(_typical_rows(lifted, MIXTURE_ROWS, seed), n_clusters, seed)
        model = clone(clusterer)
        if model.get_params().get("random_state", seed) is None:
            model.set_params(random_state=seed)
        model.fit(_coordinates(lifted))
        return PluggedPartition(model, int(model.predict(_coordinates(lifted)).max()) + 1)


@dataclass(frozen=True)
class PluggedPartition:
    model: Any
    n_clusters: int

    def posteriors(self, lifted: Matrix) -> Array:
        if hasattr(self.model, "predict_proba"):
            return self.model.predict_proba(_coordinates(lifted)).astype(float)
        return one_hot(self.model.predict(_coordinates(lifted)), self.n_clusters)


@dataclass(frozen=True)
class KMeansPartition:
    """k-means, read as a mixture of equal spherical Gaussians."""

    centers: Array
    variance: float

    def posteriors(self, lifted: Matrix) -> Array:
        return softmax(_squared_distances(lifted, self.centers).astype(float) / (-2 * self.variance))


def _fit_kmeans(lifted: Matrix, n_clusters: int, seed: int) -> KMeansPartition:
    model = KMeans(n_clusters, n_init=5, max_iter=100, random_state=seed).fit(_coordinates(lifted))
    variance = model.inertia_ / (lifted.shape[0] * model.n_features_in_)
    return KMeansPartition(model.cluster_centers_, max(variance, 1e-12))


@dataclass(frozen=True)
class Landmarks:
    """Steps 1 to 3 of landmark-based spectral clustering (LSC; Chen and Cai 2011)."""

    centers: Array
    bandwidth: float

    def affinities(self, lifted: Matrix) -> sparse.csr_array:
        """Z: each row's weights on its nearest landmarks, summing to 1."""
        n_rows, n_near = lifted.shape[0], min(NEAREST_LANDMARKS, len(self.centers))
        index, squared = _smallest(_squared_distances(lifted, self.centers), n_near)
        weights = softmax(np.sqrt(squared.clip(0), dtype=float) / (-2 * self.bandwidth**2))
        return sparse.csr_array(
            (weights.ravel(), index.ravel(), n_near * np.arange(n_rows + 1, dtype=np.int32)),
            shape=(n_rows, len(self.centers)),
        )


def _smallest(values: Array, count: int) -> tuple[Array, Array]:
    """The columns and values of each row's few smallest entries, which are overwritten.

    A pass of `argmin` for each is several times quicker than a partition.
    """
    rows = np.arange(len(values))
    columns = np.empty((len(values), count), np.int32, order="F")
    smallest = np.empty((len(values), count), values.dtype, order="F")
    for rank in range(count):
        columns[:, rank] = found = values.argmin(axis=1)
        smallest[:, rank] = values[rows, found]
        values[rows, found] = np.inf
    return columns, smallest


@dataclass(frozen=True)
class DiagonalMixture:
    """A fitted Gaussian mixture's `predict_proba` as two products, at a quarter of scikit-learn's cost."""

    quadratic: Array
    linear: Array
    constant: Array

    @classmethod
    def of(cls, mixture: GaussianMixture) -> Self:
        means, precisions = mixture.means_, mixture.precisions_
        log_heights = np.log(mixture.weights_) + np.log(precisions).sum(axis=1) / 2
        return cls(-precisions / 2, means * precisions, log_heights - (means**2 * precisions).sum(axis=1) / 2)

    def posteriors(self, points: Array) -> Array:
        log_densities = (self.quadratic @ points.T**2 + self.linear @ points.T).T + self.constant
        return softmax(log_densities)


@dataclass(frozen=True)
class SpectralPartition:
    """LSC with a Gaussian mixture in place of its last k-means, as in Section IV-A."""

    landmarks: Landmarks
    projection: Array
    mixture: DiagonalMixture

    def posteriors(self, lifted: Matrix) -> Array:
        return self.mixture.posteriors(_unit_rows(self.landmarks.affinities(lifted) @ self.projection))


def _fit_spectral(lifted: Matrix, n_clusters: int, n_landmarks: int, seed: int) -> SpectralPartition:
    landmarks, affinities, projection = landmark_spectrum(lifted, n_landmarks, seed)
    projection = projection[:, :n_clusters].copy()
    embedding = _unit_rows(_bounded(affinities, MIXTURE_ROWS, seed) @ projection)
    mixture = GaussianMixture(n_clusters, covariance_type="diag", random_state=seed).fit(embedding)
    return SpectralPartition(landmarks, projection, DiagonalMixture.of(mixture))


@shared
def landmark_spectrum(lifted: Matrix, n_landmarks: int, seed: int) -> tuple[Landmarks, Matrix, Array]:
    """The landmarks, Z, and the map from Z to its left singular vectors, the constant one removed."""
    n_landmarks = min(n_landmarks, lifted.shape[0])
    model = KMeans(n_landmarks, init="random", n_init=1, max_iter=5, random_state=seed)
    distinct = {center.tobytes(): center for center in model.fit(_coordinates(lifted)).cluster_centers_}
    centers = np.array(list(distinct.values()))
    distances = np.sqrt(_squared_distances(_bounded(lifted, MIXTURE_ROWS, seed), centers).clip(0))
    landmarks = Landmarks(centers, float(distances.mean()) or 1.0)
    affinities = landmarks.affinities(lifted)
    roots = np.sqrt(np.maximum(affinities.sum(axis=0), 1e-12))
    gram = dense(affinities.T @ affinities) / np.outer(roots, roots)
    # A disconnected graph repeats the eigenvalue 1, so "the first" vector need not be the constant one.
    constant = np.outer(roots, roots) / (roots @ roots)
    values, vectors = linalg.eigh(gram - constant, driver="evd")
    inverse_singular_values = np.where(values > 1e-9, 1 / np.sqrt(np.maximum(values, 1e-9)), 0.0)
    projection = vectors * inverse_singular_values / roots[:, None]
    return landmarks, affinities, projection[:, ::-1]


def _coordinates(lifted: Matrix) -> Matrix:
    rows = lifted[:, :-2]
    if sparse.issparse(rows):  # scikit-learn's k-means takes 32-bit indices only
        return sparse.csr_array((rows.data, *sparse.safely_cast_index_arrays(rows)), shape=rows.shape)
    return rows


def _unit_rows(values: Array) -> Array:
    return values / np.sqrt(np.maximum(row_sum(values**2), 1e-30))


def _bounded(rows: Matrix, size: int, seed: int) -> Matrix:
    return rows[sample(np.arange(rows.shape[0]), size, np.random.default_rng(seed))]


def _typical_rows(lifted: Matrix, size: int, seed: int) -> Matrix:
    """At most `size` rows, with an ordinary row in place of each wild one.

    Dropping those instead would shift the rest, and so change every random start.
    """
    rows = _bounded(lifted, size, seed)
    norms = np.sqrt(dense(rows[:, [-2]])).ravel()
    is_wild = norms > WILD_NORM * max(np.median(norms), 1.0)
    return rows[np.where(is_wild, is_wild.argmin(), np.arange(len(norms)))]


def _squared_distances(lifted: Matrix, centers: Array) -> Array:
    """From each row to each centre. Rounding may leave a zero slightly negative."""
    norms = np.einsum("ij,ij->i", centers, centers)
    return lifted @ np.vstack([-2 * centers.T, np.ones_like(norms), norms])
