"""Regularised boosting (Chen and Wang, 2011), reconstructed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ecb.baselines.base import class_scores
from ecb.baselines.boosting import Member, SVMBooster, Trainer
from ecb.baselines.geometry import (
    TINY,
    Points,
    gaussian,
    nearest,
    nearest_labels,
    neighborhood_radius,
    pairwise,
)
from ecb.baselines.graphs import edges
from ecb.baselines.machines import Machine
from ecb.core.arrays import Array, Matrix
from ecb.core.rules import Rule, count, positive
from ecb.core.workspace import shared

FIRST_SAMPLE_RATE = 0.1
MAX_MARGIN = 300.0  # keeps the exponential cost finite


@shared
def affinity(points: Points, n_neighbors: int) -> Matrix:
    """β_i ω_ij / K for the K neighbours j of each point i, where β rises with the density at i."""
    distances, neighbors = nearest(points, n_neighbors)
    width = neighborhood_radius(points, n_neighbors)
    density = gaussian(pairwise(points), width, np.float32).sum(axis=1, dtype=float)
    spread = np.ptp(density)
    density = (density - density.min()) / spread if spread else np.ones_like(density)
    strength = np.sin(np.pi / 2 * density**2) / neighbors.shape[1]
    return edges(strength[:, None] * gaussian(distances**2, width), neighbors)


@dataclass(frozen=True)
class MarginCost:
    """The cost of one two-class problem. `signs` is ±1 on labelled rows and 0 on the others."""

    affinities: Matrix
    signs: Array

    def split(self, margins: Array, guesses: Array) -> tuple[Array, Array]:
        """The parts P and Q of each row's cost that want its margin higher and lower."""
        unlabeled = self.signs == 0
        n_unlabeled = int(np.count_nonzero(unlabeled))
        positive = np.where(unlabeled, guesses, self.signs) > 0
        shares = np.where(unlabeled, 1 / max(n_unlabeled, 1), 1 / (len(margins) - n_unlabeled))
        up = shares * np.where(unlabeled, self.affinities @ positive, positive)
        down = shares * np.where(unlabeled, self.affinities @ ~positive, ~positive)
        factor = np.exp(margins.clip(-MAX_MARGIN, MAX_MARGIN))
        return up / factor, down * factor


@dataclass(kw_only=True, eq=False, repr=False)
class RegBoostClassifier(SVMBooster):
    """Boosts SVMs on a margin cost plus disagreement between neighbours in dense regions. Quadratic.

    More than two classes go one-versus-rest, and `objective_` is then the sum over the problems.

    Parameters
    ----------
    n_neighbors : int, default=5
        K.
    sample_rate : float, default=0.1
        The share of all rows drawn in each round after the first, which draws a tenth.

    See `SVMBooster` for the other parameters and the attributes.
    """

    n_neighbors: int = 5
    sample_rate: float = 0.1

    _rules: ClassVar[dict[str, Rule]] = {
        **SVMBooster._rules,
        "n_neighbors": count(),
        "sample_rate": positive(1),
    }

    def _rounds(self, trainer: Trainer) -> Iterator[tuple[list[Member], float]]:
        affinities = affinity(trainer.points, self.n_neighbors)
        signs = self._signs(trainer.codes).T
        guesses = self._signs(nearest_labels(trainer.points, trainer.codes)).T
        problems = [
            self._binary_rounds(trainer, MarginCost(affinities, given), guessed)
            for given, guessed in zip(signs, guesses, strict=True)
        ]
        directions = class_scores(np.eye(len(problems)))
        for results in zip(*problems, strict=True):
            members = [
                Member(machine, np.outer([-step, step], direction))
                for (machine, step, _), direction in zip(results, directions, strict=True)
                if machine is not None
            ]
            yield members, sum(objective for _, _, objective in results)

    def _binary_rounds(
        self, trainer: Trainer, cost: MarginCost, guesses: Array
    ) -> Iterator[tuple[Machine | None, float, float]]:
        """Each round's machine (None if refused), step and objective, after a round 0. Never ends."""
        margins, rate = np.zeros(len(guesses)), FIRST_SAMPLE_RATE
        up, down = cost.split(margins, guesses)
        objective = up.sum() + down.sum()
        yield None, 0.0, objective
        while True:
            counts = trainer.resample(abs(up - down), rate * len(margins))
            machine, predicted = trainer.fit((up > down).astype(int), counts)
            right = np.where(predicted, up, down).sum()
            wrong = max(objective - right, 0)
            step = np.log((right + TINY) / (wrong + TINY)) / 2
            trial = margins + step * (2 * predicted - 1)
            parts = cost.split(trial, trial)
            # The step is exact for fixed pseudo-labels, but refreshing them can raise the cost.
            accepted = step > 0 and np.sum(parts) < objective
            if accepted:
                margins, (up, down), objective = trial, parts, np.sum(parts)
            yield machine if accepted else None, step, objective
            rate = self.sample_rate
