"""Methods that push a linear boundary away from the unlabelled rows (Chapelle and Zien, 2005)."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import linalg
from scipy.optimize import minimize
from scipy.sparse.csgraph import dijkstra

from ecb.baselines.base import TransductiveBaseline, class_scores
from ecb.baselines.geometry import TINY, Points, kernel, nearest, pairwise
from ecb.baselines.graphs import edges
from ecb.core.arrays import Array, Matrix
from ecb.core.basis import MIN_EXPONENT
from ecb.core.rules import Rule, count, number, positive
from ecb.core.workspace import shared

ANNEALING = np.geomspace(0.01, 1, 5)  # the unlabelled rows' cost in each stage, relative to the last
STAGE_STEPS = 10
PATH_NEIGHBORS = 10
MAX_EXPONENT = 600.0


def principal_components(gram: Array, n_components: int) -> Array:
    """The leading coordinates, scaled to a total variance of 1, whose products best match centred `gram`."""
    centered = gram - gram.mean(axis=0)
    centered -= centered.mean(axis=1, keepdims=True)
    size = len(gram)
    values, vectors = linalg.eigh(centered, subset_by_index=(max(size - n_components, 0), size - 1))
    values = values.clip(0)
    return (vectors * np.sqrt(size * values / (values.sum() + TINY))).astype(np.float32)


@shared
def kernel_components(points: Points, width: float, n_components: int) -> Array:
    return principal_components(kernel(points, width), n_components)


def path_distances(points: Points, rho: float) -> Array:
    """ln(1 + Σ (exp(ρd) - 1)) / ρ along the best path through near neighbours, or the direct edge."""
    distances, neighbors = nearest(points, PATH_NEIGHBORS)
    graph = edges(np.expm1(np.minimum(rho * distances, MAX_EXPONENT)), neighbors)
    along_paths = np.log1p(dijkstra(graph, directed=False)) / rho
    return np.minimum(along_paths, np.sqrt(pairwise(points)))


@shared
def path_components(points: Points, rho: float, n_components: int) -> Array:
    return principal_components(-(path_distances(points, rho) ** 2) / 2, n_components)


@dataclass(frozen=True)
class SeparationLoss:
    """½‖w‖² + C Σ_L max(0, 1 - yf)² + C* Σ_U exp(-3f²), summed over one-versus-rest problems.

    The intercept holds the mean of f on the unlabelled rows at the mean label, which stops them from
    all going to one side.
    """

    features: Array
    signs: Array
    cost: float

    def margins(self, weights: Array) -> Array:
        values = (self.features @ weights.astype(self.features.dtype)).astype(float)
        return values - self.averaging @ values + self.mean_label

    @cached_property
    def labeled(self) -> Array:
        return np.flatnonzero(self.signs[:, 0])

    @cached_property
    def mean_label(self) -> Array:
        return self.signs[self.labeled].mean(axis=0)

    @cached_property
    def averaging(self) -> Array:
        unlabeled = self.signs[:, 0] == 0
        rows = unlabeled if unlabeled.any() else ~unlabeled
        return rows / rows.sum()

    def __call__(self, weights: Array, unlabeled_cost: float) -> tuple[float, Array]:
        """The value and the gradient."""
        margins, signs = self.margins(weights), self.signs[self.labeled]
        slack = np.maximum(1 - signs * margins[self.labeled], 0)
        bumps = unlabeled_cost * np.exp(np.maximum(-3 * margins**2, MIN_EXPONENT))
        bumps[self.labeled] = 0
        slopes = -6 * margins * bumps
        slopes[self.labeled] = -2 * self.cost * signs * slack
        slopes -= np.outer(self.averaging, slopes.sum(axis=0))
        value = np.sum(weights**2) / 2 + self.cost * np.sum(slack**2) + bumps.sum()
        return value, weights + self.features.T @ slopes.astype(self.features.dtype)


def anneal(loss: SeparationLoss, unlabeled_cost: float) -> Array:
    """The weights after a few L-BFGS steps at each of the rising costs of the unlabelled rows."""
    shape = loss.features.shape[1], loss.signs.shape[1]
    # Dividing by the root of the curvature along each component saves most of the steps.
    variances = np.einsum("ij,ij->j", loss.features, loss.features)[:, None] / len(loss.features)
    curvatures = 1 + 2 * loss.cost * len(loss.labeled) * variances.astype(float)
    scale = curvatures**-0.5

    def scaled(flat: Array, cost: float) -> tuple[float, Array]:
        value, gradient = loss(scale * flat.reshape(shape), cost)
        return value, (scale * gradient).ravel()

    flat = np.zeros(shape).ravel()
    for cost in unlabeled_cost * ANNEALING:
        flat = minimize(scaled, flat, (cost,), "L-BFGS-B", jac=True, options={"maxiter": STAGE_STEPS}).x
    return scale * flat.reshape(shape)


@dataclass(kw_only=True, eq=False, repr=False)
class GradientTSVM(TransductiveBaseline):
    """A linear transductive SVM on an embedding of the training rows, by gradient descent. Quadratic.

    Parameters
    ----------
    cost : float, default=1
        For each labelled row (C), on an embedding of unit variance.
    unlabeled_weight : float, default=1
        The final cost of an unlabelled row, relative to `cost` (C*/C).
    n_components : int, default=200
        The dimension of the embedding.
    """

    cost: float = 1.0
    unlabeled_weight: float = 1.0
    n_components: int = 200

    _rules: ClassVar[dict[str, Rule]] = {
        "cost": positive(),
        "unlabeled_weight": number(),
        "n_components": count(),
    }
    _square_arrays: ClassVar[float] = 5

    @abstractmethod
    def _embed(self) -> Array:
        """Coordinates of the training rows."""

    def _solve(self, X: Matrix, codes: Array, rng: np.random.Generator) -> Array:
        loss = SeparationLoss(self._embed(), self._signs(codes), self.cost)
        return class_scores(loss.margins(anneal(loss, self.cost * self.unlabeled_weight)))


@dataclass(kw_only=True, eq=False, repr=False)
class TSVMClassifier(GradientTSVM):
    """A transductive SVM on the principal components of a Gaussian kernel.

    Parameters
    ----------
    width : float, default=1
        Of the kernel, in median distances.

    See `GradientTSVM` for the other parameters.
    """

    width: float = 1.0

    _rules: ClassVar[dict[str, Rule]] = {**GradientTSVM._rules, "width": positive()}

    def _embed(self) -> Array:
        return kernel_components(self.points_, self.width, self.n_components)


@dataclass(kw_only=True, eq=False, repr=False)
class LDSClassifier(GradientTSVM):
    """Low-density separation: a transductive SVM on distances that shrink within dense regions.

    Parameters
    ----------
    rho : float, default=8
        Per median distance. Near 0 distances are Euclidean; when large, a path costs its longest edge.

    See `GradientTSVM` for the other parameters.
    """

    rho: float = 8.0

    _rules: ClassVar[dict[str, Rule]] = {**GradientTSVM._rules, "rho": positive()}

    def _embed(self) -> Array:
        return path_components(self.points_, self.rho, self.n_components)
