"""The experts that learn from the labelled rows alone: logistic regression, kernel ridge and trees."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ecb.core.arrays import Array, Matrix, sample, softmax
from ecb.core.basis import GaussianBasis
from ecb.plus.experts import INTERCEPT, Basis, Expert, deal_folds
from ecb.plus.forest import forest_experts
from ecb.plus.space import Rows, lift

Fit: TypeAlias = tuple[Basis, Array, Array]  # with its coefficients and intercept

N_CENTERS = 1000
LOGISTIC_PRIORS = {0: 3.0, 1: 2.0}  # by focus (see `relevance`)
# By focus, width and ridge penalty.
KERNEL_PRIORS = {(0, 1.4, 1.0): 4.0, (0, 0.7, 0.03): 0.5, (1, 1.0, 0.5): 2.0, (3, 1.0, 0.5): 1.0}


@dataclass(frozen=True)
class Logistic:
    """The class probabilities of a logistic regression, as a basis."""

    slopes: Array
    offsets: Array

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        return softmax(rows.columns @ self.slopes + self.offsets) @ coefficients.astype(np.float32)


@dataclass(frozen=True)
class Kernel:
    """Gaussian functions around labelled rows, on rescaled columns."""

    scales: Array
    gaussians: GaussianBasis

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        return self.gaussians.combine(lift(rows.columns * self.scales), coefficients)


def label_experts(labeled: Rows, targets: Array, rng: np.random.Generator) -> list[Expert]:
    codes = targets.argmax(axis=1)
    # These experts need labels in proportion to the dimension; the others take their shape from the pool.
    trust = len(codes) / (len(codes) + labeled.components.shape[1])
    folds = deal_folds(codes, 10 if len(codes) <= 300 else 5, rng)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the blend judges each fit as it is
        warnings.filterwarnings("ignore", "The number of unique classes")
        experts = forest_experts(labeled.columns, codes, trust, rng)
        for focus, prior in LOGISTIC_PRIORS.items():
            experts.append(
                cross_fit(partial(fit_logistic, focus), labeled, targets, folds % 5, trust * prior)
            )
    for settings, prior in KERNEL_PRIORS.items():
        experts.append(cross_fit(partial(fit_kernel, *settings, rng), labeled, targets, folds, trust * prior))
    return experts


def cross_fit(
    fit: Callable[[Matrix, Array], Fit], labeled: Rows, targets: Array, folds: Array, prior: float
) -> Expert:
    """An expert fitted to all rows, with held-out scores from one more fit for each fold."""
    held_out = np.empty(targets.shape, np.float32)
    for fold in np.unique(folds):
        out = folds == fold
        basis, coefficients, intercept = fit(labeled.columns[~out], targets[~out])
        rows = Rows(labeled.columns[out], labeled.components[out])
        held_out[out] = basis.combine(rows, coefficients) + intercept
    return Expert(*fit(labeled.columns, targets), held_out, prior)


def relevance(columns: Matrix, targets: Array, focus: float) -> Array:
    """Column scales that keep the total variance, and share it out by R² with the classes, to the `focus`."""
    if not focus:
        return np.ones(columns.shape[1], np.float32)
    centered = targets - targets.mean(axis=0)
    scatter = ((columns * columns).sum(axis=0) - columns.sum(axis=0) ** 2 / len(targets)).clip(0)
    scatter += scatter.mean() / len(targets) + 1e-12  # one typical row, so that rare values prove little
    explained = (columns.T @ centered) ** 2 @ (1 / (np.sum(centered**2, axis=0) + 1e-9)) / scatter
    stress = (explained + 1e-6) ** focus
    return np.sqrt(stress * scatter.sum() / (stress @ scatter)).astype(np.float32)


def fit_logistic(focus: float, columns: Matrix, targets: Array) -> Fit:
    """With focus 0, scikit-learn's default model on columns of unit mean variance."""
    codes, n_classes = targets.argmax(axis=1), targets.shape[1]
    present = np.unique(codes)
    slopes = np.zeros((columns.shape[1], n_classes), np.float32)
    offsets = np.full(n_classes, -30, np.float32)  # a fold may lack a class
    offsets[present] = 0
    if len(present) > 1:
        scales = relevance(columns, targets, focus) * columns.shape[1] ** 0.5
        model = LogisticRegression(tol=1e-3).fit(columns * scales, codes)
        fitted = present[-len(model.coef_) :]  # two classes share one row of coefficients
        slopes[:, fitted], offsets[fitted] = (scales * model.coef_).T, model.intercept_
    return Logistic(slopes, offsets), np.eye(n_classes), np.full(n_classes, -1 / n_classes)


def fit_kernel(
    focus: float, width: float, penalty: float, rng: np.random.Generator, columns: Matrix, targets: Array
) -> Fit:
    """Kernel ridge regression. Past `N_CENTERS` rows, only a sample of them are centres."""
    scales = relevance(columns, targets, focus)
    lifted = lift(columns * scales)
    chosen = sample(np.arange(len(targets)), N_CENTERS, rng)
    gaussians = GaussianBasis.around(lifted[chosen], np.full(len(chosen), width))
    variance = 1 - np.exp(-(width**-2))  # of the kernel's varying part, to which the penalty is relative
    values = gaussians.values(lifted).astype(float) + INTERCEPT * variance
    system, ridge = values[chosen], float(penalty * variance)
    if len(chosen) < len(targets):
        system, targets, ridge = values.T @ values + ridge * system, values.T @ targets, 1e-4
    coefficients = np.linalg.solve(system + ridge * np.eye(len(chosen)), targets)
    return Kernel(scales, gaussians), coefficients, INTERCEPT * variance * coefficients.sum(axis=0)
