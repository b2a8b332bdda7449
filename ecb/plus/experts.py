"""An expert is a small model with held-out scores. Its targets are class indicators less 1/c."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from ecb.core.arrays import Array, one_hot
from ecb.plus.space import Coordinates

INTERCEPT = 0.1  # prior variance of the intercept, next to 1 for all features together


class Basis(Protocol):
    """Fixed functions of a row. Experts on one basis merge into one by adding their coefficients.

    A basis equals only itself, so that it can be a key.
    """

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        """The functions' values at each row, times `coefficients`."""


class Fit(NamedTuple):
    """Scores a row as `basis.combine(rows, coefficients) + intercept`: about P(class) - 1/c."""

    basis: Basis
    coefficients: Array
    intercept: Array

    @classmethod
    def of_probabilities(cls, basis: Basis, n_classes: int) -> Self:
        """For a basis whose functions are the probabilities of the classes."""
        return cls(basis, np.eye(n_classes), np.full(n_classes, -1 / n_classes))

    def scores(self, rows: Coordinates) -> Array:
        return self.basis.combine(rows, self.coefficients) + self.intercept


@dataclass(frozen=True)
class Expert:
    """`held_out` has the scores of the labelled rows, each made without that row's label.

    `prior` is the expert's relative weight before any label is seen.
    """

    fit: Fit
    held_out: Array
    prior: float


@dataclass(frozen=True)
class Examples:
    """Labelled rows. A fold of them may lack some of the `n_classes`."""

    rows: Coordinates
    codes: Array
    n_classes: int

    @property
    def indicators(self) -> Array:
        return one_hot(self.codes, self.n_classes)

    @property
    def targets(self) -> Array:
        return self.indicators - 1 / self.n_classes

    @property
    def trust(self) -> float:
        """The share of its prior that an expert keeps if it needs labels in proportion to the dimension."""
        return len(self.codes) / (len(self.codes) + self.rows.components.shape[1])

    def take(self, chosen: Array) -> "Examples":
        return Examples(self.rows.take(chosen), self.codes[chosen], self.n_classes)


class Learner(Protocol):
    """All that an expert needs but the labels."""

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert: ...


@dataclass(frozen=True)
class View:
    """Learns by ridge regression on the features `basis.combine(rows, mapping) - center`."""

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

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        """The features were found without labels, so leave-one-out scores have a closed form."""
        features, targets = self.basis.combine(examples.rows, self.mapping) - self.center, examples.targets
        design = np.column_stack([features, np.full(len(features), np.sqrt(INTERCEPT))])
        solution, held_out = fit_ridge(design, targets, self.penalty)
        slopes, constant = solution[:-1], np.sqrt(INTERCEPT) * solution[-1]
        fit = Fit(self.basis, self.mapping @ slopes, constant - self.center @ slopes)
        return Expert(fit, held_out.astype(np.float32), self.prior)


def fit_ridge(design: Array, targets: Array, penalty: float) -> tuple[Array, Array]:
    """The coefficients, and each row's prediction by the fit to all other rows."""
    solver = np.linalg.solve(design.T @ design + penalty * np.eye(design.shape[1]), design.T)
    solution, leverages = solver @ targets, np.einsum("ij,ji->i", design, solver)
    residuals = targets - design @ solution
    return solution, targets - residuals / (1 - leverages)[:, None]


def cross_fit(fit: Callable[[Examples], Fit], examples: Examples, folds: Array, prior: float) -> Expert:
    """An expert fitted to all rows, with held-out scores from one more fit for each fold."""
    held_out = np.empty((len(folds), examples.n_classes), np.float32)
    for fold in np.unique(folds):
        out = folds == fold
        held_out[out] = fit(examples.take(~out)).scores(examples.rows.take(out))
    return Expert(fit(examples), held_out, prior)


def count_folds(n_labels: int) -> int:
    """The more labels there are, the less a fit misses one fold of them, and the longer it takes."""
    if n_labels <= 300:
        return 10
    return 5 if n_labels <= 2000 else 3


def deal_folds(codes: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """A fold for each row, dealt class by class. Unlike StratifiedKFold, it takes classes of any size."""
    folds = np.empty(len(codes), int)
    folds[np.lexsort((rng.random(len(codes)), codes))] = np.arange(len(codes)) % n_folds
    return folds
