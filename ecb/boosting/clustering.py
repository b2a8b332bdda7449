"""Soft partitions Q. Every clusterer works on lifted rows and can place new rows too."""

import warnings
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy import linalg, sparse
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

from ecb.core.arrays import Array, Matrix, dense, one_hot, sample, softmax
from ecb.core.threads import map_rows
from ecb.core.workspace import shared

NEAREST_LANDMARKS = 5
MIXTURE_ROWS = 10_000  # centres and covariances gain nothing from more rows


class Partition(Protocol):
    def posteriors(self, lifted: Matrix) -> Array: ...


def fit_partition(lifted: Matrix, clusterer: Any, n_clusters: int, n_landmarks: int, seed: int) -> Partition:
    """Fit "lsc", "kmeans", or a scikit-learn clusterer that has `predict_proba` or `predict`."""
    n_clusters = min(n_clusters, lifted.shape[0])
    with warnings.catch_warnings():
        # Repeated rows may leave fewer clusters than were asked for, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        if clusterer == "lsc":
            return _fit_spectral(lifted, n_clusters, n_landmarks, seed)
        if clusterer == "kmeans":
            return _fit_kmeans(_bounded(lifted, seed), n_clusters, seed)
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

        def nearest(rows: slice) -> Array:
            squared = _squared_distances(lifted[rows], self.centers)
            index = squared.argpartition(n_near - 1, axis=1)[:, :n_near]
            return np.stack([index, np.sqrt(np.take_along_axis(squared, index, axis=1))], axis=1)

        index, distances = map_rows(nearest, n_rows).transpose(1, 0, 2)
        weights = softmax(distances / (-2 * self.bandwidth**2))
        return sparse.csr_array(
            (weights.ravel(), index.astype(np.int32).ravel(), n_near * np.arange(n_rows + 1)),
            shape=(n_rows, len(self.centers)),
        )


@dataclass(frozen=True)
class SpectralPartition:
    """LSC with a Gaussian mixture in place of its last k-means, as in Section IV-A."""

    landmarks: Landmarks
    projection: Array
    mixture: GaussianMixture

    def posteriors(self, lifted: Matrix) -> Array:
        return self.mixture.predict_proba(normalize(self.landmarks.affinities(lifted) @ self.projection))


def _fit_spectral(lifted: Matrix, n_clusters: int, n_landmarks: int, seed: int) -> SpectralPartition:
    landmarks, affinities, projection = landmark_spectrum(lifted, n_landmarks, seed)
    projection = projection[:, :n_clusters].copy()
    embedding = normalize(_bounded(affinities, seed) @ projection)
    mixture = GaussianMixture(n_clusters, covariance_type="diag", random_state=seed).fit(embedding)
    return SpectralPartition(landmarks, projection, mixture)


@shared
def landmark_spectrum(lifted: Matrix, n_landmarks: int, seed: int) -> tuple[Landmarks, Matrix, Array]:
    """The landmarks, Z, and the map from Z to its left singular vectors, the constant one removed."""
    n_landmarks = min(n_landmarks, lifted.shape[0])
    model = KMeans(n_landmarks, init="random", n_init=1, max_iter=5, random_state=seed)
    distinct = {center.tobytes(): center for center in model.fit(_coordinates(lifted)).cluster_centers_}
    centers = np.array(list(distinct.values()))
    mean_distance = float(np.sqrt(_squared_distances(_bounded(lifted, seed), centers)).mean())
    landmarks = Landmarks(centers, mean_distance or 1.0)
    affinities = landmarks.affinities(lifted)
    roots = np.sqrt(np.maximum(affinities.sum(axis=0), 1e-12))
    gram = dense(affinities.T @ affinities) / np.outer(roots, roots)
    # A disconnected graph repeats the eigenvalue 1, so "the first" vector need not be the constant one.
    values, vectors = linalg.eigh(gram - np.outer(roots, roots) / (roots @ roots), driver="evd")
    scales = np.where(values > 1e-9, 1 / np.sqrt(np.maximum(values, 1e-9)), 0.0)
    return landmarks, affinities, (vectors * scales / roots[:, None])[:, ::-1]


def _coordinates(lifted: Matrix) -> Matrix:
    rows = lifted[:, :-2]
    if sparse.issparse(rows):  # scikit-learn's k-means takes 32-bit indices only
        return sparse.csr_array((rows.data, *sparse.safely_cast_index_arrays(rows)), shape=rows.shape)
    return rows


def _bounded(rows: Matrix, seed: int) -> Matrix:
    return rows[sample(np.arange(rows.shape[0]), MIXTURE_ROWS, np.random.default_rng(seed))]


def _squared_distances(lifted: Matrix, centers: Array) -> Array:
    norms = np.einsum("ij,ij->i", centers, centers)
    return np.maximum(lifted @ np.vstack([-2 * centers.T, np.ones_like(norms), norms]), 0)
