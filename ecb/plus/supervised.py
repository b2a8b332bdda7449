"""The experts that learn from the labelled rows alone: logistic regression, kernel ridge and trees."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ecb.core.arrays import Array, Matrix, sample, softmax
from ecb.core.basis import GaussianBasis
from ecb.plus.experts import INTERCEPT, Basis, Expert, deal_folds
from ecb.plus.forest import forest_experts
from ecb.plus.space import Coordinates, lift

N_CENTERS = 1000
ABSENT_LOGIT = -30  # of a class that a fold lacks


class Fit(NamedTuple):
    basis: Basis
    coefficients: Array
    intercept: Array


@dataclass(frozen=True)
class LogisticSettings:
    focus: float  # see `relevance`
    prior: float


@dataclass(frozen=True)
class KernelSettings:
    focus: float
    width: float
    penalty: float
    prior: float


LOGISTICS = (LogisticSettings(focus=0, prior=3.0), LogisticSettings(focus=1, prior=2.0))
KERNELS = (
    KernelSettings(focus=0, width=1.4, penalty=1.0, prior=4.0),
    KernelSettings(focus=0, width=0.7, penalty=0.03, prior=0.5),
    KernelSettings(focus=1, width=1.0, penalty=0.5, prior=2.0),
    KernelSettings(focus=3, width=1.0, penalty=0.5, prior=1.0),
)


@dataclass(frozen=True, eq=False)
class Logistic:
    """The class probabilities of a logistic regression, as a basis."""

    slopes: Array
    offsets: Array

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return softmax(rows.columns @ self.slopes + self.offsets) @ coefficients.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Kernel:
    """Gaussian functions around labelled rows, on rescaled columns."""

    scales: Array
    gaussians: GaussianBasis

    def combine(self, rows: Coordinates, coefficients: Array) -> Array:
        return self.gaussians.combine(lift(rows.columns * self.scales), coefficients)


def label_experts(labeled: Coordinates, targets: Array, rng: np.random.Generator) -> list[Expert]:
    codes = targets.argmax(axis=1)
    # These experts need labels in proportion to the dimension; the others take their shape from the pool.
    trust = len(codes) / (len(codes) + labeled.components.shape[1])
    folds = deal_folds(codes, 10 if len(codes) <= 300 else 5, rng)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the blend judges each fit as it is
        warnings.filterwarnings("ignore", "The number of unique classes")
        experts = forest_experts(labeled.columns, codes, trust, rng)
        for logistic in LOGISTICS:
            fit = partial(fit_logistic, logistic.focus)
            experts.append(cross_fit(fit, labeled, targets, folds % 5, trust * logistic.prior))
    for kernel in KERNELS:
        fit = partial(fit_kernel, kernel, rng)
        experts.append(cross_fit(fit, labeled, targets, folds, trust * kernel.prior))
    return experts


def cross_fit(
    fit: Callable[[Matrix, Array], Fit], labeled: Coordinates, targets: Array, folds: Array, prior: float
) -> Expert:
    """An expert fitted to all rows, with held-out scores from one more fit for each fold."""
    held_out = np.empty(targets.shape, np.float32)
    for fold in np.unique(folds):
        out = folds == fold
        basis, coefficients, intercept = fit(labeled.columns[~out], targets[~out])
        rows = Coordinates(labeled.columns[out], labeled.components[out])
        held_out[out] = basis.combine(rows, coefficients) + intercept
    return Expert(*fit(labeled.columns, targets), held_out, prior)


def relevance(columns: Matrix, targets: Array, focus: float) -> Array:
    """Column scales that keep the total variance, and share it out by R² with the classes, to the `focus`."""
    if not focus:
        return np.ones(columns.shape[1], np.float32)
    centered = targets - targets.mean(axis=0)
    scatter = ((columns * columns).sum(axis=0) - columns.sum(axis=0) ** 2 / len(targets)).clip(0)
    scatter += scatter.mean() / len(targets) + 1e-12  # one typical row, so that rare values prove little
    class_scatter = np.sum(centered**2, axis=0) + 1e-9
    explained = (columns.T @ centered) ** 2 @ (1 / class_scatter) / scatter
    stress = (explained + 1e-6) ** focus
    return np.sqrt(stress * scatter.sum() / (stress @ scatter)).astype(np.float32)


def fit_logistic(focus: float, columns: Matrix, targets: Array) -> Fit:
    """With focus 0, scikit-learn's default model on columns of unit mean variance."""
    codes, n_classes = targets.argmax(axis=1), targets.shape[1]
    present = np.unique(codes)
    slopes = np.zeros((columns.shape[1], n_classes), np.float32)
    offsets = np.full(n_classes, ABSENT_LOGIT, np.float32)
    offsets[present] = 0
    if len(present) > 1:
        scales = relevance(columns, targets, focus) * columns.shape[1] ** 0.5
        model = LogisticRegression(tol=1e-3).fit(columns * scales, codes)
        fitted = present[-len(model.coef_) :]  # two classes share one row of coefficients
        slopes[:, fitted], offsets[fitted] = (scales * model.coef_).T, model.intercept_
    return Fit(Logistic(slopes, offsets), np.eye(n_classes), np.full(n_classes, -1 / n_classes))


def fit_kernel(settings: KernelSettings, rng: np.random.Generator, columns: Matrix, targets: Array) -> Fit:
    """Kernel ridge regression. Past `N_CENTERS` rows, only a sample of them are centres."""
    scales = relevance(columns, targets, settings.focus)
    lifted = lift(columns * scales)
    chosen = sample(np.arange(len(targets)), N_CENTERS, rng)
    gaussians = GaussianBasis.around(lifted[chosen], np.full(len(chosen), settings.width))
    variance = 1 - np.exp(-(settings.width**-2))  # of the kernel's varying part
    constant, penalty = INTERCEPT * variance, float(settings.penalty * variance)
    values = gaussians.values(lifted).astype(float) + constant
    identity = np.eye(len(chosen))
    if len(chosen) == len(targets):
        coefficients = np.linalg.solve(values + penalty * identity, targets)
    else:
        system = values.T @ values + penalty * values[chosen]
        coefficients = np.linalg.solve(system + 1e-4 * identity, values.T @ targets)
    return Fit(Kernel(scales, gaussians), coefficients, constant * coefficients.sum(axis=0))
