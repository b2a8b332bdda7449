"""The experts that learn from the labelled rows alone: logistic regression, kernel ridge and trees."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from ecb.core.arrays import Array, Matrix, draw_seed, sample, softmax
from ecb.core.basis import Frame, GaussianBasis
from ecb.core.plus.experts import Expert, View
from ecb.core.plus.space import Rows

N_FOLDS = 5
N_CENTERS = 1000
KERNELS = {1.4: {1.0: 2.0, 0.1: 1.0}, 0.7: {0.3: 2.0, 0.03: 1.0}}  # width: {ridge penalty: prior}
FORESTS = ((ExtraTreeClassifier, 50, 3.0, 3.0), (DecisionTreeClassifier, 30, 1.0, 2.0))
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

    frame: Frame
    gaussians: GaussianBasis

    def combine(self, rows: Rows, coefficients: Array) -> Array:
        return self.gaussians.combine(self.frame.lift(rows.columns), coefficients)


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

    held_out, folds = np.zeros(targets.shape, np.float32), deal_folds(codes, N_FOLDS, rng)
    for fold in np.unique(folds):
        model = _fit_logistic(columns[folds != fold], codes[folds != fold], n_classes)
        held_out[folds == fold] = model.combine(labeled, identity)[folds == fold]
    yield Expert(_fit_logistic(columns, codes, n_classes), identity, offset, held_out - 1 / n_classes, 3.0)

    for kind, n_trees, breadth, prior in FORESTS:
        n_features = int(min(np.ceil(breadth * columns.shape[1] ** 0.5), np.ceil(columns.shape[1] / 3)))
        leaves = max(2, LEAF_VALUES // n_classes)
        settings = {"max_features": n_features, "max_leaf_nodes": leaves if leaves < len(codes) else None}
        forest, held_out = _fit_forest(kind, settings, n_trees, columns, codes, rng)
        yield Expert(forest, identity, offset, held_out - 1 / n_classes, prior)

    frame = Frame(None if sparse.issparse(columns) else np.zeros(1, np.float32), 1.0)
    centers = frame.lift(columns[sample(np.arange(len(codes)), N_CENTERS, rng)])
    for width, priors in KERNELS.items():
        gaussians = GaussianBasis.around(centers, np.full(centers.shape[0], width))
        values, vectors = np.linalg.eigh(gaussians.values(centers).astype(float))
        kept = values > 1e-6 * values[-1]
        # Nyström features, scaled so that the kernel's varying part has about unit variance.
        mapping = vectors[:, kept] / np.sqrt(values[kept] * (1 - np.exp(-(width**-2))))
        view = View(Kernel(frame, gaussians), mapping, np.zeros(kept.sum()), priors)
        yield from view.experts(labeled, targets)


def deal_folds(codes: Array, n_folds: int, rng: np.random.Generator) -> Array:
    """A fold for each row, dealt class by class. Unlike StratifiedKFold, it takes classes of any size."""
    folds = np.empty(len(codes), int)
    folds[np.lexsort((rng.random(len(codes)), codes))] = np.arange(len(codes)) % n_folds
    return folds


def _fit_logistic(columns: Matrix, codes: Array, n_classes: int) -> Logistic:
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
    return Logistic(slopes, offsets)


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
