"""The expected error on the unlabelled rows, however the labelled rows were chosen.

Choosing rows by their features leaves P(class | row) alone. So the held-out labels show how often a
decision of a given confidence is right, and that chance is averaged over the unlabelled rows.
"""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy import optimize, special, stats

from ecb.core.arrays import Array

LEVEL = 0.9
MAX_UNFAMILIAR = 0.25
MIN_TESTED = 4
# The prior of the line from a decision's log odds to its true ones. Few labels give too much confidence.
OVERCONFIDENCE = 4.0  # the intercept is minus this, over the root of the labels
USUAL_SLOPE = 1.1
PRIOR_PRECISION = 8.0
# Held-out results share their training rows, so they vary more than the line's posterior knows. This much
# variance, over the labels, is added on the arcsine scale, where a binomial share's is 0.25.
SHARED_VARIANCE = 0.19
SHARE_STEPS = 3  # of EM for the class shares: most of the way for balanced labels, little drift for others


class Withheld(Enum):
    """Why no honest figure exists. Each value completes "cannot be estimated, because"."""

    FEW_LABELS = "too few labelled rows share their class with another"
    UNFAMILIAR = "too many rows are unlike every labelled row"


@dataclass(frozen=True)
class Predictions:
    """Calibrated class probabilities, and the class that was decided on."""

    probabilities: Array
    decisions: Array

    @property
    def log_odds(self) -> Array:
        """Of each decision being right."""
        confidence = self.probabilities[np.arange(len(self.decisions)), self.decisions]
        return special.logit(confidence.astype(float).clip(1e-4, 1 - 1e-4))


@dataclass(frozen=True)
class Blindness:
    """The shares of the unlabelled rows that the labels say nothing about."""

    unfamiliar: float  # in regions with no label
    surplus: float  # of a kind that the labelled rows hold too few of


@dataclass(frozen=True)
class Estimate:
    """Shares of the unlabelled rows. If `withheld` gives a cause, `error` is NaN and `interval` is (0, 1)."""

    error: float
    interval: tuple[float, float]
    withheld: Withheld | None
    surplus_share: float
    majority_error: float  # of always guessing the commonest class
    recall: Array  # of each class, among held-out labels; NaN for a class with one label


def estimate_error(
    held_out: Predictions, codes: Array, unlabeled: Predictions, blindness: Blindness
) -> Estimate:
    """`codes` are the classes of the held-out rows; `unlabeled` is a uniform sample of the other rows."""
    counts = np.bincount(codes, minlength=held_out.probabilities.shape[1])
    right = held_out.decisions == codes
    recall = np.where(counts > 1, np.bincount(codes, right, len(counts)) / counts.clip(1), np.nan)
    majority_error = float(1 - class_shares(held_out.probabilities, unlabeled.probabilities).max())
    error, interval, withheld = np.nan, (0.0, 1.0), None
    if counts[counts > 1].sum() < max(MIN_TESTED, len(codes) / 2):
        withheld = Withheld.FEW_LABELS
    elif blindness.unfamiliar > MAX_UNFAMILIAR:
        withheld = Withheld.UNFAMILIAR
    else:
        error, deviation = mean_error(held_out.log_odds, right, unlabeled.log_odds)
        low, high = _interval(error, deviation, len(codes), len(unlabeled.decisions))
        # An unfamiliar row counts as a coin's toss. At worst it is wrong, and so is all of the surplus.
        error += blindness.unfamiliar * max(0.0, 0.5 - error)
        interval = low, high + max(blindness.unfamiliar, blindness.surplus) * (1 - high)
    return Estimate(error, interval, withheld, blindness.surplus, majority_error, recall)


def mean_error(tested: Array, right: Array, untested: Array) -> tuple[float, float]:
    """The mean chance of an error at the log odds `untested`, and its standard deviation.

    It comes from a Bayesian logistic regression of `right` on the log odds `tested` (Laplace's method).
    """
    design = np.column_stack([np.ones(len(tested)), tested])
    prior_mean = np.array([-OVERCONFIDENCE / np.sqrt(len(tested)), USUAL_SLOPE])

    def loss(line: Array) -> tuple[float, Array]:
        logits, away = design @ line, line - prior_mean
        value = np.sum(np.logaddexp(0, logits) - right * logits) + PRIOR_PRECISION * away @ away / 2
        return value, design.T @ (special.expit(logits) - right) + PRIOR_PRECISION * away

    line = optimize.minimize(loss, prior_mean, jac=True).x
    fitted = special.expit(design @ line)
    precision = (design.T * fitted * (1 - fitted)) @ design + PRIOR_PRECISION * np.eye(2)
    errors = special.expit(-line[0] - line[1] * untested)
    slopes = errors * (1 - errors)
    gradient = np.array([slopes.mean(), np.mean(slopes * untested)])
    return float(errors.mean()), float(np.sqrt(gradient @ np.linalg.solve(precision, gradient)))


def class_shares(labeled: Array, unlabeled: Array) -> Array:
    """The class shares of the unlabelled rows, by EM (Saerens, Latinne and Decaestecker 2002)."""
    labeled_shares = shares = labeled.mean(axis=0) + 1e-9
    for _ in range(SHARE_STEPS):
        adjusted = unlabeled * (shares / labeled_shares)
        shares = np.mean(adjusted / adjusted.sum(axis=1, keepdims=True), axis=0)
    return shares


def _interval(error: float, deviation: float, n_labeled: int, n_unlabeled: int) -> tuple[float, float]:
    """Normal on the scale arcsin √error, where the variance of a share does not depend on the share."""
    line_variance = deviation**2 / (4 * error * (1 - error))
    variance = line_variance + SHARED_VARIANCE / n_labeled + 0.25 / n_unlabeled
    angles = stats.norm.interval(LEVEL, np.arcsin(np.sqrt(error)), np.sqrt(variance))
    low, high = np.sin(np.clip(angles, 0, np.pi / 2)) ** 2
    return float(low), float(high)
