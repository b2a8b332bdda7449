"""The first ClusterReg (Soares, Chen and Yao 2012): a multilayer perceptron under the cluster loss."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from ecb.boosting.cluster_based import ClusterBasedClassifier
from ecb.boosting.loss import cross_entropy
from ecb.boosting.neighbors import Neighborhood
from ecb.boosting.smoother import neighbor_distances, neighbor_matrix
from ecb.boosting.structure import Clusters
from ecb.boosting.timing import Stopwatch
from ecb.core.arrays import Array, Matrix, dense, draw_seed, row_sum, softmax
from ecb.core.rules import count, positive
from ecb.core.workspace import shared

EPOCHS_PER_TARGET = 10
SPARSE_BELOW = 0.1  # the share of non-zero values under which rows are trained on as sparse


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterRegMLPClassifier(ClusterBasedClassifier):
    """One tanh layer, trained by L-BFGS. The penalty sin(π/2 s^κ) is a reconstruction.

    Ten epochs fit Eq. 4's labels. For `max_iter` more, the targets follow the network's own outputs
    at each row's neighbours, refreshed every ten epochs. `ECBClassifier` describes the other parameters.

    Parameters
    ----------
    n_hidden : int, default=15
    kappa : float, default=5.0
        κ, the steepness of the penalty.
    alpha : float, default=1e-3
        The weight decay.
    """

    n_hidden: int = 15
    kappa: float = 5.0
    alpha: float = 1e-3

    _rules = ClusterBasedClassifier._rules | {"n_hidden": count(), "kappa": positive(), "alpha": positive()}

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        loss, around = self._build_loss(_by_density(X), codes, draw_seed(rng), Stopwatch())
        inputs, penalties = _inputs(loss.clusters.rows), _penalties(loss.clusters, around, self.kappa)
        network = Perceptron(inputs.shape[1], self.n_hidden, len(self.classes_))
        flat = rng.normal(scale=0.1, size=network.size)
        targets, weights = loss.initial_targets(), loss.row_weights(self.unlabeled_weight)
        self.n_iter_ = 0
        for _ in range(1 + math.ceil(self.max_iter / EPOCHS_PER_TARGET)):
            arguments = (inputs, targets, weights, self.alpha)
            options = {"maxiter": EPOCHS_PER_TARGET, "maxcor": 3}
            result = minimize(network.loss, flat, arguments, "L-BFGS-B", jac=True, options=options)
            flat, self.n_iter_ = result.x, self.n_iter_ + result.nit
            _, logits = network.forward(flat, inputs)
            votes = penalties @ loss.with_labels(softmax(logits)) + 1e-12
            shares = np.where(loss.is_labeled[:, None], 1, row_sum(votes))
            targets = loss.with_labels(votes / row_sum(votes))
            weights = shares * loss.row_weights(self.unlabeled_weight)
        self.network_, self.weights_ = network, flat

    def _predict_proba(self, X: Matrix) -> Array:
        _, logits = self.network_.forward(self.weights_, _inputs(self.frame_.lift(X)))
        return softmax(logits)


@dataclass(frozen=True)
class Perceptron:
    """The shape of a network whose weights lie in one vector."""

    n_inputs: int
    n_hidden: int
    n_classes: int

    @property
    def size(self) -> int:
        return self.n_inputs * self.n_hidden + (self.n_hidden + 1) * self.n_classes

    def forward(self, flat: Array, inputs: Matrix) -> tuple[Array, Array]:
        """The hidden outputs and the logits."""
        first, second = self._layers(flat)
        hidden = np.tanh(inputs @ first.astype(inputs.dtype))
        return hidden, hidden @ second[:-1] + second[-1]

    def loss(
        self, flat: Array, inputs: Matrix, targets: Array, weights: Array, alpha: float
    ) -> tuple[float, Array]:
        """Eq. 5 and its gradient."""
        hidden, logits = self.forward(flat, inputs)
        errors = weights * (softmax(logits) - targets)
        _, second = self._layers(flat)
        back = (errors @ second[:-1].T * (1 - hidden**2)).astype(inputs.dtype)
        gradient = np.r_[(inputs.T @ back).ravel(), (hidden.T @ errors).ravel(), errors.sum(axis=0)]
        return cross_entropy(logits, targets, weights) + alpha * (flat @ flat) / 2, gradient + alpha * flat

    def _layers(self, flat: Array) -> tuple[Array, Array]:
        first, second = np.split(flat, [self.n_inputs * self.n_hidden])
        return first.reshape(-1, self.n_hidden), second.reshape(-1, self.n_classes)


@shared
def _by_density(X: Matrix) -> Matrix:
    """The rows in the format that their values call for.

    Only dense rows are centred, and the loss is not convex, so the caller's format must not decide.
    """
    n_nonzero = X.count_nonzero() if sparse.issparse(X) else np.count_nonzero(X)
    if n_nonzero >= SPARSE_BELOW * math.prod(X.shape):
        return dense(X)
    return X if sparse.issparse(X) else sparse.csr_array(X)


def _inputs(lifted: Matrix) -> Matrix:
    """The coordinates and a bias unit."""
    kept = lifted[:, np.r_[: lifted.shape[1] - 2, lifted.shape[1] - 1]]
    return kept if sparse.issparse(kept) else np.ascontiguousarray(kept)


@shared
def _penalties(clusters: Clusters, around: Neighborhood, kappa: float) -> Matrix:
    """The penalties over v. s is the correlation of two posteriors times one less their scaled distance."""
    posteriors, neighbors = clusters.posteriors.astype(float), around.neighbors()
    centred = posteriors - posteriors.mean(axis=1, keepdims=True)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    correlations = np.einsum("ng,nvg->nv", centred, centred[neighbors])
    distances = np.sqrt(neighbor_distances(posteriors, posteriors, neighbors) / 2)  # at most 1
    similarity = np.clip(correlations * (1 - distances), 0, 1)
    penalties = np.sin(np.pi / 2 * similarity**kappa) / around.n_neighbors
    return neighbor_matrix(penalties, neighbors, len(penalties))
