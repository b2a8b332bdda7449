"""From any classifier's scores to calibrated probabilities, decisions and an estimate of their error."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

from ecb.core.arrays import Array, Matrix, sample, softmax
from ecb.plus.coverage import Coverage
from ecb.plus.estimate import Estimate, Predictions, estimate_error
from ecb.plus.space import Space

SURVEYED_ROWS = 2000  # unlabelled rows that the estimate averages over
UNFAMILIAR_TRUST = 0.2  # the share of its lead over a blind guess that an unfamiliar row's class keeps


@dataclass(frozen=True)
class Survey:
    """A uniform sample of the unlabelled rows, and which of them no label speaks for."""

    coverage: Coverage
    rows: Matrix
    unfamiliar: Array

    @classmethod
    def take(
        cls, space: Space, X: Matrix, labeled: Array, unlabeled: Array, rng: np.random.Generator
    ) -> Self:
        rows = X[sample(unlabeled, SURVEYED_ROWS, rng)]
        coverage = Coverage.fit(space, X[labeled], rows, rng)
        return cls(coverage, rows, coverage.unfamiliar(rows))


@dataclass(frozen=True)
class Assessment:
    """`held_out` has the predictions for the rows `labeled`, each made without its own label."""

    coverage: Coverage
    sharpness: float
    offsets: Array  # added to the scores before deciding
    labeled: Array
    held_out: Predictions
    estimate: Estimate

    @classmethod
    def fit(
        cls,
        survey: Survey,
        score: Callable[[Matrix], Array],
        labeled: Array,
        held_out: Array,
        codes: Array,
        balance: bool,
    ) -> Self:
        """`held_out` and `codes` are the scores and classes of the rows `labeled`."""
        scores, unfamiliar = held_out, np.zeros(len(codes), bool)
        if survey.rows.shape[0]:
            scores, unfamiliar = score(survey.rows), survey.unfamiliar
        sharpness = fit_sharpness(held_out, codes)
        offsets = np.zeros(held_out.shape[1])
        if balance:
            offsets = -np.log(softmax(sharpness * scores).mean(axis=0) + 1e-9) / sharpness
        tested, surveyed = (
            Predictions(softmax(sharpness * each), np.argmax(each + offsets, axis=1))
            for each in (held_out, scores)
        )
        estimate = estimate_error(tested, codes, surveyed, unfamiliar)
        return cls(survey.coverage, sharpness, offsets, labeled, tested, estimate)

    def decide(self, scores: Array) -> Array:
        return np.argmax(scores + self.offsets, axis=1)

    def predictions(self, scores: Array, unfamiliar: Array) -> Predictions:
        probabilities, guess = softmax(self.sharpness * scores), 1 / scores.shape[1]
        probabilities[unfamiliar] = guess + UNFAMILIAR_TRUST * (probabilities[unfamiliar] - guess)
        return Predictions(probabilities, self.decide(scores))


def fit_sharpness(scores: Array, codes: Array) -> float:
    """The factor that turns scores into calibrated logits, under a log-normal prior for few labels."""
    has_peer = np.bincount(codes)[codes] > 1  # a class's only label is missed by any classifier
    scores, codes, usual = scores[has_peer], codes[has_peer], np.log(2 + 2 * np.log(scores.shape[1]))

    def loss(log_factor: float) -> float:
        logs = special.log_softmax(np.exp(log_factor) * scores, axis=1)
        return 2 * (log_factor - usual) ** 2 - logs[np.arange(len(codes)), codes].sum()

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 5), options={"xatol": 1e-2}).x))
