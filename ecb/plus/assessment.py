"""From any classifier's scores to calibrated probabilities, decisions and an estimate of their error."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import optimize, special

from ecb.core.arrays import Array, Matrix, sample, softmax
from ecb.plus.coverage import Coverage, find_coverage
from ecb.plus.estimate import Blindness, Estimate, Predictions, estimate_error
from ecb.plus.space import Space
from ecb.plus.surplus import find_surplus, find_unlike_share

SAMPLED_ROWS = 2000  # unlabelled rows that the estimate averages over
UNFAMILIAR_TRUST = 0.2  # the share of its lead over a blind guess that an unfamiliar row's class keeps
JUDGE_WEIGHT = 0.9  # the rest is the classifier's own, which may know what the judge does not


class Scores(NamedTuple):
    """About P(class) - 1/c: of labelled rows, each without its own label, and of the sampled rows."""

    held_out: Array
    sampled: Array


@dataclass(frozen=True)
class UnlabeledSample:
    """A uniform sample of the unlabelled rows, which may be empty, and how the labels cover them."""

    rows: Matrix
    coverage: Coverage
    unlike_share: float

    @classmethod
    def draw(cls, space: Space, X: Matrix, labeled: Array, codes: Array, rng: np.random.Generator) -> Self:
        rows = X[sample(np.flatnonzero(codes < 0), SAMPLED_ROWS, rng)]
        known, others = space.embed(X[labeled]), space.embed(rows)
        unlike_share = find_unlike_share(known.components, others.components, rng) if rows.shape[0] else 0.0
        return cls(rows, find_coverage(space, known, others, rng), unlike_share)

    def scores(self, held_out: Array, score: Callable[[Matrix], Array]) -> Scores:
        """With no unlabelled row, the estimate is for new rows like the labelled ones."""
        return Scores(held_out, score(self.rows) if self.rows.shape[0] else held_out)

    def blindness(self, scores: Scores, codes: Array) -> Blindness:
        if not self.rows.shape[0]:
            return Blindness(0.0, 0.0)
        unfamiliar = float(self.coverage.unfamiliar(self.rows).mean())
        return Blindness(unfamiliar, find_surplus(scores.held_out, codes, scores.sampled, self.unlike_share))


@dataclass(frozen=True)
class Calibration:
    """Turns scores into probabilities and decisions."""

    sharpness: float
    offsets: Array  # added to the scores before deciding

    @classmethod
    def fit(cls, scores: Scores, codes: Array, balance: bool) -> Self:
        """The balanced error is least when each probability is divided by its class's share."""
        sharpness = fit_sharpness(scores.held_out, codes)
        shares = softmax(sharpness * scores.sampled).mean(axis=0) + 1e-9
        return cls(sharpness, -np.log(shares) / sharpness if balance else np.zeros_like(shares))

    def decide(self, scores: Array) -> Array:
        return np.argmax(scores + self.offsets, axis=1)

    def predictions(self, scores: Array, unfamiliar: Array | None = None) -> Predictions:
        probabilities, guess = softmax(self.sharpness * scores), 1 / scores.shape[1]
        if unfamiliar is not None:
            probabilities[unfamiliar] = guess + UNFAMILIAR_TRUST * (probabilities[unfamiliar] - guess)
        return Predictions(probabilities, self.decide(scores))


@dataclass(frozen=True)
class Assessment:
    """`held_out` has the predictions for the rows `labeled`, each made without its own label."""

    coverage: Coverage
    calibration: Calibration
    labeled: Array
    held_out: Predictions
    estimate: Estimate

    @classmethod
    def fit(
        cls,
        unlabeled: UnlabeledSample,
        labeled: Array,
        codes: Array,
        scores: Scores,
        balance: bool,
        judge: Scores | None = None,
    ) -> Self:
        """`codes` are the classes of the rows `labeled`.

        A `judge` scores the same rows, and says how likely each decision is to be right. A single
        classifier is a poor judge of itself when the labels crowd its boundary: each one moves it.
        """
        calibration = Calibration.fit(scores, codes, balance)
        held_out, sampled = map(calibration.predictions, scores)
        judged = [held_out, sampled]
        if judge is not None:
            opinions = map(Calibration.fit(judge, codes, balance=False).predictions, judge)
            judged = [_second_opinion(*pair) for pair in zip(judged, opinions, strict=True)]
        estimate = estimate_error(judged[0], codes, judged[1], unlabeled.blindness(judge or scores, codes))
        return cls(unlabeled.coverage, calibration, labeled, held_out, estimate)


def _second_opinion(own: Predictions, judge: Predictions) -> Predictions:
    probabilities = JUDGE_WEIGHT * judge.probabilities + (1 - JUDGE_WEIGHT) * own.probabilities
    return Predictions(probabilities, own.decisions)


def fit_sharpness(scores: Array, codes: Array) -> float:
    """The factor that turns scores into calibrated logits, under a log-normal prior for few labels."""
    has_peer = np.bincount(codes)[codes] > 1  # a class's only label is missed by any classifier
    scores, codes, usual = scores[has_peer], codes[has_peer], np.log(2 + 2 * np.log(scores.shape[1]))

    def loss(log_factor: float) -> float:
        logs = special.log_softmax(np.exp(log_factor) * scores, axis=1)
        return 2 * (log_factor - usual) ** 2 - logs[np.arange(len(codes)), codes].sum()

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 5), options={"xatol": 1e-2}).x))
