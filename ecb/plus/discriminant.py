"""The cluster assumption at its strongest: each class is one Gaussian, and all have one shape."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ecb.core.arrays import Array, softmax
from ecb.plus.experts import Examples, Expert, Fit, cross_fit, deal_folds
from ecb.plus.space import Coordinates

MAX_ROWS = 3000  # of the pool; enough to place a few Gaussians
N_FOLDS = 5
STEPS = 6
POOL_WEIGHT = 10  # of all pool rows together, next to 1 for all labelled rows
SHRINKAGE = 0.5  # of the covariance towards a round one
MIN_VARIANCE = 0.1  # of that round one, as a share of the pool's
TEMPERATURE = 2  # real classes are not Gaussian, so the model is too sure of itself


@dataclass(frozen=True, eq=False)
class Discriminant:
    """Class probabilities that are log-linear in the components, as a basis."""

    slopes: Array
    offsets: Array

    def logits(self, points: Array) -> Array:
        return points @ self.slopes + self.offsets

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return softmax(self.logits(rows.components) / TEMPERATURE) @ coefficients.astype(np.float32)


@dataclass(frozen=True)
class DiscriminantLearner:
    """Linear discriminant analysis of the labelled rows, refined by EM on the pool's `points`."""

    points: Array
    moments: Array  # the mean of x xᵀ over `points`
    prior: float

    @classmethod
    def on(cls, pool: Coordinates, prior: float) -> Self:
        points = pool.thin(MAX_ROWS).components
        return cls(points, points.T.astype(float) @ points / len(points), prior)

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        return cross_fit(self.fit, examples, deal_folds(examples.codes, N_FOLDS, rng), self.prior)

    def fit(self, examples: Examples) -> Fit:
        labeled, indicators = examples.rows.components.astype(float), examples.indicators
        n_labels, width = labeled.shape
        shares = indicators.mean(axis=0) + 1e-6  # a fold may lack a class
        sums, moments = indicators.T @ labeled / n_labels, labeled.T @ labeled / n_labels
        freedom = n_labels - len(np.unique(examples.codes))
        model = self._solve(shares, sums, moments, shares, max(SHRINKAGE, width / (width + freedom)))
        for _ in range(STEPS):
            memberships = softmax(model.logits(self.points)) * (POOL_WEIGHT / len(self.points))
            model = self._solve(
                shares + memberships.sum(axis=0),
                sums + memberships.T @ self.points,
                moments + POOL_WEIGHT * self.moments,
                shares,
                SHRINKAGE,
            )
        return Fit.of_probabilities(model, examples.n_classes)

    def _solve(
        self, masses: Array, sums: Array, moments: Array, shares: Array, shrinkage: float
    ) -> Discriminant:
        """From each class's weight and weighted sum of rows, and the weighted sum of x xᵀ over all rows."""
        means = sums / masses[:, None]
        within = (moments - sums.T @ means) / masses.sum()
        variance = max(within.diagonal().mean(), MIN_VARIANCE * self.moments.diagonal().mean(), 1e-9)
        covariance = (1 - shrinkage) * within + shrinkage * variance * np.eye(len(within))
        slopes = np.linalg.solve(covariance, means.T)
        offsets = np.log(shares) - np.sum(means.T * slopes, axis=0) / 2
        return Discriminant(slopes.astype(np.float32), offsets.astype(np.float32))
