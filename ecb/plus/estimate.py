"""The expected error on the unlabelled rows, from any classifier's held-out scores."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy import optimize, special

from ecb.core.arrays import Array

LEVEL = 0.9
MAX_UNFAMILIAR = 0.25
MIN_TESTED = 4


class Withheld(Enum):
    """Why no honest figure exists. Each value completes "cannot be estimated, because"."""

    FEW_LABELS = "too few labelled rows share their class with another"
    UNFAMILIAR = "too many rows are unlike every labelled row"


@dataclass(frozen=True)
class Estimate:
    """Shares of the unlabelled rows. If `withheld` gives a cause, `error` is NaN and `interval` is (0, 1)."""

    error: float
    interval: tuple[float, float]
    withheld: Withheld | None
    unfamiliar_share: float
    majority_error: float  # of always guessing the commonest class
    recall: Array  # of each class, among held-out labels; NaN for a class with one label


@dataclass(frozen=True)
class Predictions:
    """Calibrated class probabilities, and the class that was decided on."""

    probabilities: Array
    decisions: Array

    @property
    def log_odds(self) -> Array:
        """Of each decision being right."""
        confidence = self.probabilities[np.arange(len(self.decisions)), self.decisions]
        return special.logit(confidence.clip(1e-4, 1 - 1e-4))


def estimate_error(
    held_out: Predictions, codes: Array, unlabeled: Predictions, unfamiliar: Array
) -> Estimate:
    counts, share = np.bincount(codes, minlength=held_out.probabilities.shape[1]), float(unfamiliar.mean())
    wrong = held_out.decisions != codes
    recall = np.where(counts > 1, 1 - np.bincount(codes, wrong, len(counts)) / counts.clip(1), np.nan)
    majority_error = float(1 - unlabeled.probabilities.mean(axis=0).max())
    withheld = None
    if counts[counts > 1].sum() < max(MIN_TESTED, len(codes) / 2):
        withheld = Withheld.FEW_LABELS
    elif share > MAX_UNFAMILIAR:
        withheld = Withheld.UNFAMILIAR
    if withheld:
        return Estimate(np.nan, (0.0, 1.0), withheld, share, majority_error, recall)
    errors = _plausible_errors(held_out.log_odds, ~wrong, unlabeled.log_odds)
    low, high = np.quantile(errors, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    interval = (float(low), float(min(1, high + share)))
    return Estimate(float(errors.mean()), interval, None, share, majority_error, recall)


def _plausible_errors(tested: Array, right: Array, untested: Array) -> Array:
    """Draws of the mean error on `untested` rows, from a logistic regression of `right` on the log odds."""
    design, prior_mean, prior_precision = (
        np.column_stack([np.ones(len(tested)), tested]),
        np.array([0, 1.0]),
        np.diag([1.0, 4.0]),
    )

    def loss(line: Array) -> float:
        logits, away = design @ line, line - prior_mean
        return np.sum(np.logaddexp(0, logits) - right * logits) + away @ prior_precision @ away / 2

    line = optimize.minimize(loss, prior_mean).x
    chances = special.expit(design @ line)
    covariance = np.linalg.inv((design.T * chances * (1 - chances)) @ design + prior_precision)
    lines = np.random.default_rng(0).multivariate_normal(line, covariance, 400)
    return special.expit(-lines[:, :1] - lines[:, 1:] * untested).mean(axis=1)
