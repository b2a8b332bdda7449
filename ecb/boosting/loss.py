"""The cluster-regularised loss: Eq. 1, 2, 4, 9 and 10."""

import numpy as np

from ecb.boosting.cluster_labels import ClusterLabels
from ecb.boosting.columns import block_rows, with_last_class
from ecb.boosting.neighbors import Neighborhood
from ecb.boosting.smoother import Smoother
from ecb.boosting.structure import Clusters
from ecb.core.arrays import Array, one_hot, row_max, row_sum
from ecb.core.threads import map_rows, map_tasks, row_blocks
from ecb.core.workspace import shared

MAX_HALVINGS = 20
ROUNDING = 1e-6  # a relative change that float32 sums cannot tell from none


class ClusterLoss:
    """The targets and row weights that labels and clusters give to Eq. 1."""

    def __init__(self, clusters: Clusters, around: Neighborhood, codes: Array, sigma: float) -> None:
        self.clusters = clusters
        self.is_labeled = codes >= 0
        self.labeled = np.flatnonzero(self.is_labeled)
        self.unlabeled = np.flatnonzero(~self.is_labeled).astype(np.int32)
        self.labels = one_hot(codes[self.labeled], int(codes.max()) + 1)
        self.cluster_labels = ClusterLabels(clusters.posteriors[self.labeled], self.labels, sigma)
        self.smoother = _smoother(clusters, around, sigma)
        self.log_penalty_sums = self.smoother.log_penalty_sums

    def row_weights(self, unlabeled_weight: float, rows: Array | slice = slice(None)) -> Array:
        """1/l for a labelled row and λ max(q_n)/u for the others, as a column; l and u count `rows`."""
        is_labeled = self.is_labeled[rows]
        n_labeled = int(np.count_nonzero(is_labeled))
        scale = unlabeled_weight / max(1, len(is_labeled) - n_labeled)
        return np.where(is_labeled, 1 / n_labeled, scale * self.clusters.confidence[rows])[:, None]

    def initial_targets(self, rows: Array | slice = slice(None)) -> Array:
        """Eq. 4 on the unlabelled among `rows`, and the labels elsewhere."""
        rows = np.arange(len(self.is_labeled))[rows]
        is_labeled = self.is_labeled[rows]
        targets = np.empty((len(rows), self.labels.shape[1]))
        targets[is_labeled] = self.labels[np.searchsorted(self.labeled, rows[is_labeled])]
        targets[~is_labeled] = self.cluster_labels.estimate(self.clusters.posteriors[rows[~is_labeled]])
        return targets

    def targets(self, probabilities: Array, out: Array | None = None) -> Array:
        """Eq. 2 on unlabelled rows, and the labels elsewhere."""
        opinions = np.array(probabilities[:, :-1], np.float32, order="C")  # γ
        opinions[self.labeled] = self.labels[:, :-1]
        averages = self.smoother.average(opinions)
        targets = map_rows(
            lambda rows: with_last_class(averages[rows], 1), len(averages), block_rows(probabilities), out
        )
        return self.with_labels(targets)

    def with_labels(self, values: Array) -> Array:
        """Overwrite the labelled rows with their labels; for probabilities this gives γ."""
        values[self.labeled] = self.labels
        return values


@shared
def _smoother(clusters: Clusters, around: Neighborhood, sigma: float) -> Smoother:
    return Smoother(clusters.posteriors, around, sigma)


def cross_entropy(logits: Array, targets: Array, weights: Array) -> float:
    """Eq. 1, for targets that sum to 1 in each row."""
    shifted = logits - row_max(logits)
    return float(np.vdot(weights, np.log(row_sum(np.exp(shifted))) - row_sum(targets * shifted)))


def multiplier_derivatives(
    probabilities: Array, outputs: Array, targets: Array, weights: Array
) -> tuple[Array, Array]:
    """The gradient and Hessian of Eq. 1 in β, at β = 0, for a base learner with these linear outputs."""
    weighted = weights * outputs
    gradient = np.einsum("nk,nk->k", weighted, probabilities - targets)
    # Eq. 10's f_j (δ_jk - f_k), with 1 - f_j taken row by row: as a difference of sums it would cancel.
    hessian = -(weighted * probabilities).T @ (outputs * probabilities)
    variances = probabilities * (1 - probabilities)
    np.fill_diagonal(hessian, np.einsum("nk,nk,nk->k", weighted, outputs, variances))
    return gradient.astype(float), hessian.astype(float)


def loss_change(probabilities: Array, shifts: Array, targets: Array, weights: Array) -> float:
    """How much Eq. 1 rises when `shifts` are added to the logits. Not finite if they are far too large."""
    with np.errstate(all="ignore"):
        normalizers = (probabilities * np.exp(shifts)).sum(axis=1)
        return float(weights[:, 0] @ (np.log(normalizers) - (targets * shifts).sum(axis=1)))


def find_multipliers(
    probabilities: Array, outputs: Array, targets: Array, weights: Array, rate: float
) -> Array:
    """ηβ of Eq. 10 and 11, halved until the loss does not rise."""
    blocks = row_blocks(len(outputs), block_rows(outputs))

    def derivatives(rows: slice) -> tuple[Array, Array]:
        return multiplier_derivatives(probabilities[rows], outputs[rows], targets[rows], weights[rows])

    def change(rows: slice) -> float:
        return loss_change(probabilities[rows], step * outputs[rows], targets[rows], weights[rows])

    gradients, hessians = zip(*map_tasks(derivatives, blocks), strict=True)
    newton = _solve_newton(np.sum(hessians, axis=0), np.sum(gradients, axis=0))
    step = (-rate * newton).astype(outputs.dtype)
    for _ in range(MAX_HALVINGS):
        if -np.inf < sum(map_tasks(change, blocks)) <= ROUNDING * weights.sum():
            return step
        step /= 2
    return np.zeros_like(step)


def _solve_newton(hessian: Array, gradient: Array) -> Array:
    """The shortest β with Hβ = g."""
    if len(gradient) == 2:  # the two outputs are opposite, so H is singular and they share one multiplier
        curvature = hessian.sum()
        return np.full(2, gradient.sum() / curvature if curvature > 0 else 0.0)
    return np.linalg.lstsq(hessian, gradient, rcond=ROUNDING)[0]
