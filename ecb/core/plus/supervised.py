"""The experts that learn from the labelled rows alone: logistic regression, kernel ridge and trees."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ecb.core.arrays import Array, Matrix, draw_seed, sample, softmax
from ecb.core.basis import GaussianBasis
from ecb.core.plus.experts import INTERCEPT, Basis, Expert
from ecb.core.plus.space import Rows, lift

Fit: TypeAlias = tuple[Basis, Array, Array]  # with its coefficients and intercept

N_FOLDS = 5
N_CENTERS = 1000
# (focus on telling columns, width, ridge penalty): prior
KERNELS = {(0, 1.4, 1.0): 3.0, (0, 0.7, 0.03): 0.5, (1, 1.0, 0.5): 2.0, (3, 1.0, 0.5): 1.0}
# (kind of tree, number, columns tried at a split over the root of all columns, prior)
FORESTS = ((ExtraTreeClassifier, 40, 3.0, 3.0), (DecisionTreeClassifier, 20, 1.0, 1.0))
LEAF_VALUES = 2**17  # bounds leaves times classes in a tree


@dataclass(frozen=True)
class Logistic:
    """The class probabilities of a logistic regression, as a basis."""

    slopes: Array
    offsets: Array

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        return softmax(rows.columns @ self.slopes + self.offsets) @ coefficients.astype(np.float32)


@dataclass(frozen=True)
class Kernel:
    """Gaussian functions around labelled rows."""

    scales: Array
    gaussians: GaussianBasis

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        return self.gaussians.combine(lift(rows.columns * self.scales), coefficients)


@dataclass(frozen=True)
class Forest:
    """The mean class probabilities of some trees, as a basis."""

    trees: list[Any]

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        total = sum(tree.value[:, 0].take(tree.apply(rows.columns), axis=0) for tree in self.trees)
        return total @ (coefficients / len(self.trees))


def label_experts(labeled: Rows, targets: Array, rng: np.random.Generator) -> Iterator[Expert]:
    columns, codes, n_classes = labeled.columns, targets.argmax(axis=1), targets.shape[1]
    identity, offset = np.eye(n_classes), np.full(n_classes, -1 / n_classes)
    folds = deal_folds(codes, 2 * N_FOLDS if len(codes) <= 300 else N_FOLDS, rng)
    # These experts need labels in proportion to the dimension; the others get their shape from the pool.
    trust = len(codes) / (len(codes) + labeled.components.shape[1])
    yield _cross_fit(_fit_logistic, labeled, targets, folds % N_FOLDS, 3.0 * trust)
    for settings, prior in KERNELS.items():
        fit = partial(_fit_kernel, *settings, np.random.default_rng(draw_seed(rng)))
        yield _cross_fit(fit, labeled, targets, folds, prior * trust)
    for kind, n_trees, breadth, prior in FORESTS:
        n_features = int(min(np.ceil(breadth * columns.shape[1] ** 0.5), np.ceil(columns.shape[1] / 3)))
        leaves = max(2, LEAF_VALUES // n_classes)
        settings = {"max_features": n_features, "max_leaf_nodes": leaves if leaves < len(codes) else None}
        forest, held_out = _fit_forest(kind, settings, n_trees, columns, codes, rng)
        yield Expert(forest, identity, offset, held_out - 1 / n_classes, prior * trust)


def _cross_fit(
    fit: Callable[[Matrix, Array], Fit], labeled: Rows, targets: Array, folds: Array, prior: float
) -> Expert:
    held_out = np.empty(targets.shape, np.float32)
    for fold in np.unique(folds):
        out = folds == fold
        basis, coefficients, intercept = fit(labeled.columns[~out], targets[~out])
        held_out[out] = (
            basis.combine(Rows(labeled.columns[out], labeled.components[out]), coefficients) + intercept
        )
    return Expert(*fit(labeled.columns, targets), held_out, prior)


def relevance(columns: Matrix, targets: Array, focus: float) -> Array:
    """Column scales that stress those which tell the classes apart, and keep the total variance at 1."""
    if not focus:
        return np.ones(columns.shape[1], np.float32)
    centered = targets - targets.mean(axis=0)
    scatter = ((columns * columns).sum(axis=0) - columns.sum(axis=0) ** 2 / len(targets)).clip(0)
    scatter += scatter.mean() / len(targets) + 1e-12  # one typical row, so that rare values prove little
    explained = (columns.T @ centered) ** 2 @ (1 / (np.sum(centered**2, axis=0) + 1e-9)) / scatter
    stress = (explained + 1e-6) ** focus
    return np.sqrt(stress * scatter.sum() / (stress @ scatter)).astype(np.float32)


def _fit_kernel(
    focus: float, width: float, penalty: float, rng: np.random.Generator, columns: Matrix, targets: Array
) -> Fit:
    """Kernel ridge regression; past `N_CENTERS` rows, on a sample of the centres."""
    scales = relevance(columns, targets, focus)
    lifted = lift(columns * scales)
    chosen = sample(np.arange(len(targets)), N_CENTERS, rng)
    gaussians = GaussianBasis.around(lifted[chosen], np.full(len(chosen), width))
    variance = 1 - np.exp(-(width**-2))  # of the kernel's varying part, which the penalties are relative to
    values = gaussians.values(lifted).astype(float) + INTERCEPT * variance
    system, ridge = values[chosen], penalty * variance
    if len(chosen) < len(targets):
        system, targets, ridge = values.T @ values + ridge * system, values.T @ targets, 1e-4
    coefficients = np.linalg.solve(system + ridge * np.eye(len(chosen)), targets)
    return Kernel(scales, gaussians), coefficients, INTERCEPT * variance * coefficients.sum(axis=0)


def deal_folds(codes: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """A fold for each row, dealt class by class. Unlike StratifiedKFold, it takes classes of any size."""
    folds = np.empty(len(codes), int)
    folds[np.lexsort((rng.random(len(codes)), codes))] = np.arange(len(codes)) % n_folds
    return folds


def _fit_logistic(columns: Matrix, targets: Array) -> Fit:
    codes, n_classes = targets.argmax(axis=1), targets.shape[1]
    present, scale = np.unique(codes), columns.shape[1] ** 0.5  # the usual penalty on unit columns
    slopes = np.zeros((columns.shape[1], n_classes), np.float32)
    offsets = np.full(n_classes, -30, np.float32)
    offsets[present] = 0
    if len(present) > 1:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # the blend judges the fit as it is
            warnings.filterwarnings("ignore", "The number of unique classes")
            model = LogisticRegression(tol=1e-3).fit(columns * scale, codes)
        fitted = present[-len(model.coef_) :]  # two classes share one row of coefficients
        slopes[:, fitted], offsets[fitted] = scale * model.coef_.T, model.intercept_
    return Logistic(slopes, offsets), np.eye(n_classes), np.full(n_classes, -1 / n_classes)


def _fit_forest(
    kind: Any, settings: dict[str, Any], n_trees: int, columns: Matrix, codes: Array, rng: np.random.Generator
) -> tuple[Forest, Array]:
    """Each tree leaves out one fold, so every row is held out by the same number of trees."""
    state, trees = np.random.RandomState(draw_seed(rng)), []
    training = columns.tocsc() if sparse.issparse(columns) else columns
    held_out = np.zeros((len(codes), codes.max() + 1), np.float32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        for _ in range(n_trees // N_FOLDS):
            folds = deal_folds(codes, N_FOLDS, rng)
            for fold in np.unique(folds):
                model = kind(random_state=state, **settings)
                tree = model.fit(training, codes, (folds != fold).astype(float), check_input=False).tree_
                held_out[folds == fold] += tree.value[tree.apply(columns[folds == fold]), 0]
                trees.append(tree)
    return Forest(trees), held_out / (n_trees // N_FOLDS)
