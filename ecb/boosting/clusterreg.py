"""ClusterReg: a single network under the cluster-regularised loss."""

from dataclasses import dataclass, replace

import numpy as np

from ecb.boosting.cluster_based import RadialClassifier
from ecb.boosting.ensemble import Ensemble, Learner
from ecb.boosting.network import NetworkLoss, design_matrix, irls
from ecb.boosting.timing import Stopwatch
from ecb.core.arrays import Array, Matrix, draw_seed, softmax
from ecb.core.basis import GaussianBasis

PRETRAINING_EPOCHS = 10
SETTLED = 1e-3  # the largest change of a target between epochs


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterRegClassifier(RadialClassifier):
    """One RBF network with a centre on every row (Soares, Chen and Yao 2012). Quadratic in the rows.

    Ten IRLS epochs on Eq. 4's labels come first. Each of at most `max_iter` more follows Eq. 2,
    divided by v, on the network's own outputs. `ECBClassifier` describes the parameters.
    """

    _square_arrays = 1.5

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        clock = Stopwatch()
        loss, around = self._build_loss(X, codes, draw_seed(rng), clock)
        rows, widths = loss.clusters.rows, self.width_factor * loss.clusters.widths
        with clock("network"):
            design = design_matrix(GaussianBasis.around(rows, widths).values(rows))
            alpha = rng.uniform(self.alpha_min, self.alpha_max)
            network = NetworkLoss(
                design, loss.initial_targets(), loss.row_weights(self.unlabeled_weight), alpha
            )
            weights = irls(network, PRETRAINING_EPOCHS, tolerance=1e-2)
            # Dividing Eq. 2 by v, not by the penalties' sum, only rescales a row's weight.
            shares = np.where(loss.is_labeled, 1, np.exp(loss.log_penalty_sums) / around.n_neighbors)
            network = replace(network, row_weights=network.row_weights * shares[:, None])
            self.n_iter_ = 0
            while self.n_iter_ < self.max_iter:
                targets = loss.targets(network.probabilities(weights))
                if self.n_iter_ and np.abs(targets - network.targets).max() < SETTLED:
                    break
                network = replace(network, targets=targets)
                weights = irls(network, 1, weights)
                self.n_iter_ += 1
        self.network_ = Ensemble.fold(rows, widths, [Learner(np.arange(len(codes)), weights)])

    def _predict_proba(self, X: Matrix) -> Array:
        return softmax(self.network_.logits(self.frame_.lift(X)))
