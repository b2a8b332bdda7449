"""An expert is a small model with held-out scores. Most are ridge regressions on a view of the rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from ecb.core.arrays import Array
from ecb.core.plus.space import Rows

INTERCEPT = 0.1  # prior variance of the intercept, next to 1 for all features together


class Basis(Protocol):
    """Fixed functions of a row. Experts on one basis merge into one by adding their coefficients."""

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        """The functions' values at each row, times `coefficients`."""


@dataclass(frozen=True)
class Expert:
    """Scores a row as `basis.combine(rows, coefficients) + intercept`: about P(class) - 1/c.

    `held_out` has the scores of the labelled rows, each made without that row's label.
    `prior` is the expert's relative weight before any label is seen.
    """

    basis: Basis
    coefficients: Array
    intercept: Array
    held_out: Array
    prior: float


@dataclass(frozen=True)
class View:
    """The features `basis.combine(rows, mapping) - center`, and the prior of each ridge penalty to try."""

    basis: Basis
    mapping: Array
    center: Array
    priors: dict[float, float]

    @classmethod
    def centered(cls, basis: Basis, mapping: Array, pool: Rows, priors: dict[float, float]) -> Self:
        """A view whose features have mean 0 and total variance 1 on the pool."""
        features = basis.combine(pool, mapping).astype(float)
        scale = max(np.sqrt(features.var(axis=0).sum()), 1e-3 * np.abs(features).max(), 1e-9)
        return cls(basis, mapping / scale, features.mean(axis=0) / scale, priors)

    def experts(self, labeled: Rows, targets: Array) -> Iterator[Expert]:
        """One ridge regression for each penalty, with exact leave-one-out scores."""
        features = self.basis.combine(labeled, self.mapping) - self.center
        design = np.column_stack([features, np.full(len(features), np.sqrt(INTERCEPT))])
        left, singular, right = np.linalg.svd(design, full_matrices=False)
        projected = left.T @ targets
        for penalty, prior in self.priors.items():
            kept = singular**2 / (singular**2 + penalty)
            residuals = targets - left @ (kept[:, None] * projected)
            held_out = targets - residuals / (1 - left**2 @ kept)[:, None]
            solution = right.T @ ((singular / (singular**2 + penalty))[:, None] * projected)
            intercept = np.sqrt(INTERCEPT) * solution[-1] - self.center @ solution[:-1]
            yield Expert(
                self.basis, self.mapping @ solution[:-1], intercept, held_out.astype(np.float32), prior
            )
