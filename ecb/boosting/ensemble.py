"""The fitted predictor: every base learner folded into one network over distinct centres."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ecb.core.arrays import Array, Matrix
from ecb.core.basis import GaussianBasis
from ecb.core.threads import map_rows


class Learner(NamedTuple):
    centers: Array  # distinct row indices
    weights: Array  # a row for each centre, then the bias; a column for each class


@dataclass(frozen=True)
class Ensemble:
    centers: Matrix  # lifted
    widths: Array
    learners: list[Learner]
    basis: GaussianBasis
    weights: Array  # the learners' sum, the bias last

    @classmethod
    def fold(cls, rows: Matrix, widths: Array, learners: list[Learner]) -> Self:
        """Fold learners whose centres index `rows`. The ensemble is linear in its basis functions."""
        used = np.unique(np.concatenate([learner.centers for learner in learners]))
        learners = [Learner(np.searchsorted(used, centers), weights) for centers, weights in learners]
        total = np.zeros((len(used) + 1, learners[0].weights.shape[1]))
        for centers, weights in learners:
            total[np.r_[centers, -1]] += weights
        return cls(rows[used], widths[used], learners, GaussianBasis.around(rows[used], widths[used]), total)

    def logits(self, lifted: Matrix) -> Array:
        return self.basis.combine(lifted, self.weights[:-1]) + self.weights[-1]

    def staged_logits(self, lifted: Matrix) -> Iterator[Array]:
        """The logits after each learner."""
        logits = np.zeros(())
        for learner in self.learners:
            logits = logits + self._outputs(learner, lifted)
            yield logits

    def _outputs(self, learner: Learner, lifted: Matrix) -> Array:
        basis = GaussianBasis.around(self.centers[learner.centers], self.widths[learner.centers])
        hidden = map_rows(lambda at: basis.combine(lifted[at], learner.weights[:-1]), lifted.shape[0])
        return hidden + learner.weights[-1]
