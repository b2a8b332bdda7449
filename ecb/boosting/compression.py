"""Refitting an ensemble on fewer centres, because labelling a row costs one exponential a centre."""

import numpy as np
from scipy import linalg

from ecb.boosting.ensemble import Ensemble, Learner
from ecb.boosting.network import design_matrix
from ecb.core.arrays import Array, Matrix, softmax
from ecb.core.basis import GaussianBasis

MIN_ROWS = 30_000  # with fewer rows the refit costs more than it saves
SAMPLE_ROWS = 6000  # half to refit on, half to check on
SIZES = (64, 128, 192, 256, 384, 512, 768)
MAX_CHANGED = 0.005  # the share of checked rows whose class may change, and the mean change of probability
MAX_CHANGED_IN_CLASS = 0.2
RIDGE = 1e-9  # a row; keeps the weights small enough for float32


def compress(ensemble: Ensemble, lifted: Matrix, rng: np.random.Generator) -> Ensemble:
    """The smallest refit that agrees with the ensemble on rows it was not fitted to, else the ensemble."""
    fit_rows, check_rows = lifted[::2], lifted[1::2]
    goal, expected = ensemble.logits(fit_rows), softmax(ensemble.logits(check_rows))
    influence = np.linalg.norm(ensemble.weights[:-1], axis=1)
    order = np.argsort(-influence * rng.uniform(0.5, 1, len(influence)))
    for size in SIZES:
        if size > 0.7 * len(order):
            break
        centers, widths = ensemble.centers[order[:size]], ensemble.widths[order[:size]]
        design = design_matrix(GaussianBasis.around(centers, widths).values(fit_rows), dtype=float)
        factor = linalg.cho_factor(design.T @ design + RIDGE * len(design) * np.eye(size + 1))
        weights = linalg.cho_solve(factor, design.T @ goal)
        found = softmax(
            Ensemble.fold(centers, widths, [Learner(np.arange(size), weights)]).logits(check_rows)
        )
        if _agrees(found, expected):
            return Ensemble.fold(centers, widths, _project(ensemble, fit_rows, design, factor))
    return ensemble


def _agrees(found: Array, expected: Array) -> bool:
    """Few rows change, and they are not a large part of any class, however rare."""
    classes = expected.argmax(axis=1)
    changed = found.argmax(axis=1) != classes
    drift = np.abs(found - expected).max(axis=1).mean()
    spares_classes = np.all(np.bincount(classes, changed) <= MAX_CHANGED_IN_CLASS * np.bincount(classes))
    return bool(max(changed.mean(), drift) <= MAX_CHANGED and spares_classes)


def _project(ensemble: Ensemble, rows: Matrix, design: Array, factor: tuple[Array, bool]) -> list[Learner]:
    """Refit every learner by the same linear map, so that the stages still sum to the whole."""
    moments = np.zeros((design.shape[1], len(ensemble.weights)))
    for start in range(0, len(design), 512):
        at = slice(start, start + 512)
        moments += design[at].T @ design_matrix(ensemble.basis.values(rows[at]), dtype=float)
    mapping = linalg.cho_solve(factor, moments).T
    kept = np.arange(design.shape[1] - 1)
    return [Learner(kept, mapping[np.r_[centers, -1]].T @ weights) for centers, weights in ensemble.learners]
