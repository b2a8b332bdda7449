"""An expert is a small model with held-out scores. Its targets are class indicators less 1/c."""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from ecb.core.arrays import Array
from ecb.plus.space import Coordinates

INTERCEPT = 0.1  # prior variance of the intercept, next to 1 for all features together


class Basis(Protocol):
    """Fixed functions of a row. Experts on one basis merge into one by adding their coefficients.

    A basis equals only itself, so that it can be a key.
    """

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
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
    """The features `basis.combine(rows, mapping) - center`, found without labels."""

    basis: Basis
    mapping: Array
    center: Array
    penalty: float
    prior: float

    @classmethod
    def centered(cls, basis: Basis, mapping: Array, pool: Coordinates, penalty: float, prior: float) -> Self:
        """A view whose features have mean 0 and total variance 1 on the pool."""
        features = basis.combine(pool, mapping).astype(float)
        # Features that hardly vary are rounding errors, and must not be magnified.
        scale = max(np.sqrt(features.var(axis=0).sum()), 1e-3 * np.abs(features).max(), 1e-9)
        return cls(basis, mapping / scale, features.mean(axis=0) / scale, penalty, prior)

    def expert(self, labeled: Coordinates, targets: Array) -> Expert:
        """Ridge regression on the features, with exact leave-one-out scores."""
        features = self.basis.combine(labeled, self.mapping) - self.center
        design = np.column_stack([features, np.full(len(features), np.sqrt(INTERCEPT))])
        solver = np.linalg.solve(design.T @ design + self.penalty * np.eye(design.shape[1]), design.T)
        solution, leverages = solver @ targets, np.einsum("ij,ji->i", design, solver)
        residuals = targets - design @ solution
        held_out = targets - residuals / (1 - leverages)[:, None]
        slopes, constant = solution[:-1], np.sqrt(INTERCEPT) * solution[-1]
        intercept = constant - self.center @ slopes
        return Expert(self.basis, self.mapping @ slopes, intercept, held_out.astype(np.float32), self.prior)


def deal_folds(codes: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """A fold for each row, dealt class by class. Unlike StratifiedKFold, it takes classes of any size."""
    folds = np.empty(len(codes), int)
    folds[np.lexsort((rng.random(len(codes)), codes))] = np.arange(len(codes)) % n_folds
    return folds
