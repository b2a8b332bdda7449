"""Algorithm 1."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ecb.boosting.ensemble import Learner
from ecb.boosting.loss import ClusterLoss, find_multipliers
from ecb.boosting.network import fit_network
from ecb.boosting.selection import Selector
from ecb.boosting.timing import Stopwatch
from ecb.core.arrays import Array, softmax
from ecb.core.basis import GaussianBasis
from ecb.core.threads import map_rows

LEARNER_WEIGHT_RANGE = (1e-4, 1.0)  # each base learner draws its own λ from here
KEPT_VALUES = 2**26  # at most this many outputs of the shared centres are kept between rounds
ZERO_RESIDUAL = 1e-12


@dataclass
class Booster:
    """The training state. `learners` yields small predictors that need none of it."""

    loss: ClusterLoss
    selector: Selector
    widths: Array
    unlabeled_weight: float
    learning_rate: float
    alpha_range: tuple[float, float]
    max_iter: int
    rescale: bool
    rng: np.random.Generator
    clock: Stopwatch

    def learners(self) -> Iterator[tuple[Learner, Array]]:
        """The initial network and then one a round, each with the ensemble's logits Z' on the pool."""
        loss = self.loss
        self._keep_shared_outputs()
        targets = loss.initial_targets()
        learner, logits = self._fit_learner(targets, targets, first=True)
        yield learner, logits
        weights = loss.row_weights(self.unlabeled_weight)
        while True:
            with self.clock("targets"):
                probabilities = softmax(logits)
                targets = loss.targets(probabilities)  # Eq. 2
                residuals = (targets - probabilities) * (weights > 0 if self.rescale else weights)  # Eq. 9
            if np.abs(residuals).max() < ZERO_RESIDUAL:
                return
            learner, outputs = self._fit_learner(targets, residuals, first=False)
            with self.clock("line search"):
                step = find_multipliers(logits, outputs, targets, weights, self.learning_rate)  # Eq. 10
                logits = logits + step * outputs  # Eq. 11
            yield Learner(learner.centers, learner.weights * step), logits

    def _fit_learner(self, targets: Array, goals: Array, first: bool) -> tuple[Learner, Array]:
        """One RBF network, fitted to Eq. 4's labels or to softmax(r), and its outputs on the pool."""
        pool, n_kept = self.loss.clusters.rows, self._kept.shape[1]
        with self.clock("selection"):
            rows, own_centers = self.selector.select(targets, self.rng, first)
        with self.clock("base learners"):
            centers = np.r_[self.selector.shared, own_centers]
            basis = self._basis(centers[n_kept:])
            values = np.hstack([self._kept[rows], basis.values(pool[rows])])
            alpha = self.rng.uniform(*self.alpha_range)
            # λ = 0 switches the unlabelled rows off in the base learners too, to be a true control.
            own_weight = self.rng.uniform(*LEARNER_WEIGHT_RANGE) * (self.unlabeled_weight > 0)
            goals = goals[rows] if first else softmax(goals[rows])
            row_weights = self.loss.row_weights(own_weight, rows)
            weights = fit_network(values, goals, row_weights, alpha, self.max_iter, self.rescale)
        with self.clock("outputs"):
            kept, fresh = weights[:n_kept].astype(np.float32), weights[n_kept:-1]
            outputs = map_rows(
                lambda at: self._kept[at] @ kept + basis.combine(pool[at], fresh), len(targets)
            )
        return Learner(centers, weights), outputs + weights[-1]

    def _keep_shared_outputs(self) -> None:
        pool = self.loss.clusters.rows
        with self.clock("outputs"):
            basis = self._basis(self.selector.shared[: KEPT_VALUES // pool.shape[0]])
            self._kept = map_rows(lambda at: basis.values(pool[at]), pool.shape[0])

    def _basis(self, centers: Array) -> GaussianBasis:
        return GaussianBasis.around(self.loss.clusters.rows[centers], self.widths[centers])
