"""The cluster-regularised loss: Eq. 1, 2, 4, 9 and 10."""

import numpy as np
from scipy.spatial.distance import cdist

from ecb.boosting.neighbors import neighbor_matrix, normalized_penalties
from ecb.boosting.structure import Clusters, Neighborhood
from ecb.core.arrays import Array, Matrix, one_hot, row_max, row_sum, softmax
from ecb.core.workspace import shared

MAX_HALVINGS = 20
PAIRS_AT_ONCE = 2**20


class ClusterLoss:
    """The targets and row weights that labels and clusters give to Eq. 1."""

    def __init__(self, clusters: Clusters, around: Neighborhood, codes: Array, sigma: float) -> None:
        self.clusters, self.sigma = clusters, sigma
        self.is_labeled = codes >= 0
        self.labeled, self.unlabeled = np.flatnonzero(self.is_labeled), np.flatnonzero(~self.is_labeled)
        self.labels = one_hot(codes[self.labeled], int(codes.max()) + 1)
        self.smoother, self.log_penalty_sums = _smoother(around, sigma)

    def row_weights(self, unlabeled_weight: float, rows: Array | slice = slice(None)) -> Array:
        """1/l for a labelled row and λ max(q_n)/u for the others, as a column; l and u count `rows`."""
        is_labeled = self.is_labeled[rows]
        n_labeled = int(np.count_nonzero(is_labeled))
        scale = unlabeled_weight / max(1, len(is_labeled) - n_labeled)
        return np.where(is_labeled, 1 / n_labeled, scale * self.clusters.confidence[rows])[:, None]

    def initial_targets(self) -> Array:
        """Eq. 4: the labels in a row's cluster, weighted by Eq. 3; uniform where there are none."""
        posteriors, assignment = self.clusters.posteriors, self.clusters.assignment
        targets = np.full((len(assignment), self.labels.shape[1]), 1 / self.labels.shape[1])
        for cluster in np.unique(assignment[self.labeled]):
            inside = assignment[self.labeled] == cluster
            members = np.flatnonzero(assignment == cluster)
            for rows in np.array_split(members, 1 + len(members) * inside.sum() // PAIRS_AT_ONCE):
                squared = cdist(posteriors[rows], posteriors[self.labeled[inside]], "sqeuclidean")
                targets[rows] = normalized_penalties(squared, self.sigma)[0] @ self.labels[inside]
        return self.with_labels(targets)

    def targets(self, probabilities: Array) -> Array:
        """Eq. 2 on unlabelled rows, and the labels elsewhere."""
        return self.with_labels(self.smoother @ self.with_labels(probabilities.copy()))

    def with_labels(self, values: Array) -> Array:
        """Overwrite the labelled rows with their labels; for probabilities this gives γ."""
        values[self.labeled] = self.labels
        return values


@shared
def _smoother(around: Neighborhood, sigma: float) -> tuple[Matrix, Array]:
    weights, log_sums = normalized_penalties(around.squared, sigma)
    return neighbor_matrix(weights, around.neighbors, len(weights)), log_sums


def cross_entropy(logits: Array, targets: Array, weights: Array) -> float:
    """Eq. 1, for targets that sum to 1 in each row."""
    shifted = logits - row_max(logits)
    return float(np.vdot(weights, np.log(row_sum(np.exp(shifted))) - row_sum(targets * shifted)))


def multiplier_derivatives(
    probabilities: Array, outputs: Array, targets: Array, weights: Array
) -> tuple[Array, Array]:
    """The gradient and Hessian of Eq. 1 in β, at β = 0, for a base learner with these linear outputs."""
    gradient = (weights.T @ ((probabilities - targets) * outputs)).ravel()
    spread = probabilities * outputs
    return gradient, np.diag((weights.T @ (spread * outputs)).ravel()) - (weights * spread).T @ spread


def find_multipliers(logits: Array, outputs: Array, targets: Array, weights: Array, rate: float) -> Array:
    """ηβ of Eq. 10 and 11, halved until the loss does not rise."""
    gradient, hessian = multiplier_derivatives(softmax(logits), outputs, targets, weights)
    # With two classes the outputs are opposite, so the Hessian is singular.
    step = -rate * np.linalg.lstsq(hessian, gradient, rcond=1e-9)[0]
    before = cross_entropy(logits, targets, weights)
    for _ in range(MAX_HALVINGS):
        if cross_entropy(logits + step * outputs, targets, weights) <= before:
            return step
        step /= 2
    return np.zeros_like(step)
