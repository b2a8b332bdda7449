"""Gaussian kernel ridge regression, under distances that the labels or the neighbours have shaped."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from ecb.core.arrays import Array, sample
from ecb.core.basis import GaussianBasis
from ecb.plus.experts import INTERCEPT, Examples, Expert, Fit, count_folds, cross_fit, deal_folds
from ecb.plus.space import Coordinates, lift

N_CENTERS = 1000
MAX_ROWS = 8 * N_CENTERS  # more rows hardly move so few coefficients
JITTER = 1e-4  # centres may be copies of each other
CLASS_SHRINKAGE = 1.0  # few labels say little of how rows of one class differ
MIN_DIFFERENCE = 0.02  # a squared length; with one label a class, rows of one class do not differ at all


class Metric(Protocol):
    def place(self, rows: Coordinates) -> Array:
        """Points whose plain distances are the metric's, with a total variance of about 1."""


@dataclass(frozen=True)
class ColumnMetric:
    scales: Array

    def place(self, rows: Coordinates) -> Array:
        return rows.columns * self.scales


@dataclass(frozen=True)
class ComponentMetric:
    axes: Array

    def place(self, rows: Coordinates) -> Array:
        return rows.components @ self.axes


@dataclass(frozen=True, eq=False)
class Kernel:
    """Gaussian functions around labelled rows, as a basis."""

    metric: Metric
    gaussians: GaussianBasis

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return self.gaussians.combine(lift(self.metric.place(rows)), coefficients)


@dataclass(frozen=True)
class KernelLearner:
    """`metric` is fixed, or is learnt anew from the labels of each fold."""

    metric: Metric | Callable[[Examples], Metric]
    width: float
    penalty: float
    prior: float

    def expert(self, examples: Examples, rng: np.random.Generator) -> Expert:
        folds = deal_folds(examples.codes, count_folds(len(examples.codes)), rng)
        return cross_fit(partial(self.fit, rng=rng), examples, folds, examples.trust * self.prior)

    def fit(self, examples: Examples, rng: np.random.Generator) -> Fit:
        """Past `N_CENTERS` rows, only a sample of them are centres."""
        examples = examples.take(sample(np.arange(len(examples.codes)), MAX_ROWS, rng))
        metric = self.metric(examples) if callable(self.metric) else self.metric
        lifted, targets = lift(metric.place(examples.rows)), examples.targets
        chosen = sample(np.arange(len(targets)), N_CENTERS, rng)
        gaussians = GaussianBasis.around(lifted[chosen], np.full(len(chosen), self.width))
        variance = 1 - np.exp(-(self.width**-2))  # of the kernel's varying part
        constant, penalty = INTERCEPT * variance, self.penalty * variance
        values = gaussians.values(lifted).astype(float)
        values += constant
        identity = np.eye(len(chosen))
        if len(chosen) == len(targets):
            coefficients = np.linalg.solve(values + penalty * identity, targets)
        else:
            system = values.T @ values + penalty * values[chosen]
            coefficients = np.linalg.solve(system + JITTER * identity, values.T @ targets)
        return Fit(Kernel(metric, gaussians), coefficients, constant * coefficients.sum(axis=0))


def relevance_metric(focus: float, examples: Examples) -> ColumnMetric:
    """Column scales that keep the total variance, and share it out by R² with the classes, to the `focus`."""
    columns, targets = examples.rows.columns, examples.targets
    if not focus:
        return ColumnMetric(np.ones(columns.shape[1], np.float32))
    centered = targets - targets.mean(axis=0)
    scatter = ((columns * columns).sum(axis=0) - columns.sum(axis=0) ** 2 / len(targets)).clip(0)
    scatter += scatter.mean() / len(targets) + 1e-12  # one typical row, so that rare values prove little
    class_scatter = np.sum(centered**2, axis=0) + 1e-9
    explained = (columns.T @ centered) ** 2 @ (1 / class_scatter) / scatter
    stress = (explained + 1e-6) ** focus
    return ColumnMetric(np.sqrt(stress * scatter.sum() / (stress @ scatter)).astype(np.float32))


def class_metric(variances: Array, examples: Examples) -> ComponentMetric:
    """Discounts the directions in which rows of one class differ."""
    points, indicators = examples.rows.components, examples.indicators
    means = indicators.T @ points / indicators.sum(axis=0).clip(1)[:, None]
    return whitening_metric(points - means[examples.codes], variances, CLASS_SHRINKAGE, MIN_DIFFERENCE)


def whitening_metric(differences: Array, variances: Array, shrinkage: float, floor: float) -> ComponentMetric:
    """The metric in which `differences` are about round. `variances` are the components' on the pool.

    Their covariance first gains `shrinkage` times its own trace, and `floor`, spread over all directions.
    """
    spreads, axes = np.linalg.eigh(differences.T @ differences / len(differences))
    spreads = spreads.clip(0)
    axes /= np.sqrt(spreads + (shrinkage * spreads.sum() + floor) / len(spreads))
    total_variance = np.sum(variances @ axes**2)
    return ComponentMetric((axes / np.sqrt(total_variance)).astype(np.float32))
