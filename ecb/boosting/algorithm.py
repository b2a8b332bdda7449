"""Algorithm 1."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from ecb.boosting.columns import block_rows, empty_columns, with_last_class
from ecb.boosting.ensemble import Learner
from ecb.boosting.loss import ClusterLoss, find_multipliers
from ecb.boosting.network import NetworkLoss, design_matrix, design_rows, fit_network
from ecb.boosting.selection import RowValues, Selector
from ecb.boosting.timing import Stopwatch
from ecb.core.arrays import Array, softmax
from ecb.core.basis import GaussianBasis
from ecb.core.threads import map_rows

LEARNER_WEIGHT_RANGE = (1e-4, 1.0)  # each base learner draws its own λ from here
KEPT_VALUES = 2**29  # the shared centres' outputs are kept between rounds if there are no more than this
ZERO_RESIDUAL = 1e-7  # float32 probabilities resolve no less


@dataclass(frozen=True)
class Reading:
    """Departures from the paper as printed. `ECBClassifier` describes them."""

    standardize: bool = False
    summed_loss: bool = False
    weigh_residuals: bool = True
    propagate: bool = False


@dataclass
class Booster:
    """The training state. `learners` yields small predictors that need none of it."""

    loss: ClusterLoss
    selector: Selector
    width_factor: float
    unlabeled_weight: float
    learning_rate: float
    alpha_range: tuple[float, float]
    max_iter: int
    reading: Reading
    rng: np.random.Generator
    clock: Stopwatch

    def learners(self) -> Iterator[tuple[Learner, Array]]:
        """The initial network and then one a round, each with the ensemble's logits Z' on the pool.

        The next round overwrites those logits.
        """
        loss, clock, reading = self.loss, self.clock, self.reading
        weights = loss.row_weights(self.unlabeled_weight).astype(np.float32, copy=False)
        logits, probabilities, targets, outputs = (
            empty_columns(len(weights), loss.labels.shape[1]) for _ in range(4)
        )

        def residuals(rows: Array | slice) -> Array:  # Eq. 9
            differences = targets[rows].astype(float) - probabilities[rows]
            return differences * (weights[rows] if reading.weigh_residuals else weights[rows] > 0)

        def is_fitted(rows: Array | slice) -> bool:
            return bool(np.all(abs(residuals(rows)) <= ZERO_RESIDUAL * weights[rows]))

        self._keep_shared_outputs()
        learner = self._fit_learner(loss.initial_targets, loss.initial_targets, first=True)  # Eq. 4
        yield learner, self._outputs(learner, out=logits)
        if reading.propagate:
            targets[:] = loss.initial_targets()
        while True:
            with clock("targets"):
                _update(probabilities, lambda rows: softmax(logits[rows]))
                loss.targets(targets if reading.propagate else probabilities, out=targets)  # Eq. 2
            if is_fitted(loss.labeled) and is_fitted(slice(None)):
                return
            learner = self._fit_learner(targets.__getitem__, lambda rows: softmax(residuals(rows)))
            self._outputs(learner, out=outputs)
            with clock("line search"):
                step = find_multipliers(
                    probabilities, outputs, targets, weights, self.learning_rate
                )  # Eq. 10
                _update(logits, lambda rows, step=step: logits[rows] + step * outputs[rows])  # Eq. 11
            yield Learner(learner.centers, learner.weights * step), logits

    def _fit_learner(self, targets: RowValues, goals: RowValues, first: bool = False) -> Learner:
        """One RBF network, on rows selected by their `targets` and fitted to their `goals`."""
        with self.clock("selection"):
            rows, own_centers = self.selector.select(targets, self.rng, first)
        with self.clock("base learners"):
            centers = np.concatenate([self.selector.shared, own_centers])
            design = self._design(rows, centers)
            alpha = self.rng.uniform(*self.alpha_range)
            if self.reading.summed_loss:
                alpha /= len(self.loss.is_labeled)
            # λ = 0 switches the unlabelled rows off in the base learners too, to be a true control.
            own_weight = self.rng.uniform(*LEARNER_WEIGHT_RANGE) * (self.unlabeled_weight > 0)
            row_weights = self.loss.row_weights(own_weight, rows)
            network = NetworkLoss(design, np.asfortranarray(goals(rows)), row_weights, alpha)
            return Learner(centers, fit_network(network, self.max_iter, self.reading.standardize))

    def _design(self, rows: Array, centers: Array) -> Array:
        """Φ on `rows`. The first of the `centers` may have their outputs kept."""
        pool, basis = self.loss.clusters.rows, self._basis(centers[self._kept.shape[1] :])

        def block(part: slice) -> Array:
            return design_matrix(self._kept[rows[part]], basis.values(pool[rows[part]]))

        return map_rows(block, len(rows), design_rows(len(centers)))

    def _outputs(self, learner: Learner, out: Array) -> Array:
        """A network's linear outputs on the pool."""
        pool, n_kept = self.loss.clusters.rows, self._kept.shape[1]
        with self.clock("outputs"):
            basis = self._basis(learner.centers[n_kept:])
            kept, fresh, bias = np.split(learner.weights[:, :-1].astype(np.float32), [n_kept, -1])

            def block(rows: slice) -> Array:
                return with_last_class(self._kept[rows] @ kept + basis.combine(pool[rows], fresh) + bias)

            return map_rows(block, len(out), out=out)

    def _keep_shared_outputs(self) -> None:
        pool, shared = self.loss.clusters.rows, self.selector.shared
        with self.clock("outputs"):
            basis = self._basis(shared if len(shared) * pool.shape[0] <= KEPT_VALUES else shared[:0])
            self._kept = map_rows(lambda rows: basis.values(pool[rows]), pool.shape[0])

    def _basis(self, centers: Array) -> GaussianBasis:
        clusters = self.loss.clusters
        return GaussianBasis.around(clusters.rows[centers], self.width_factor * clusters.widths[centers])


def _update(values: Array, function: Callable[..., Array]) -> None:
    """Overwrite each block of rows with `function(rows)`."""
    map_rows(function, len(values), block_rows(values), out=values)
