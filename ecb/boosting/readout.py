"""Predicting with Eq. 2's estimate ŷ in place of the ensemble's own output."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ecb.boosting.neighbors import query_tree, search_points
from ecb.boosting.smoother import neighbor_distances, neighbor_matrix, normalized_penalties
from ecb.boosting.structure import Clusters
from ecb.core.arrays import Array, Matrix, one_hot, softmax


@dataclass(frozen=True)
class NeighborReadout:
    """Averages γ over a row's neighbours in Q among the pool."""

    clusters: Clusters
    tree: cKDTree
    codes: Array
    n_neighbors: int
    sigma: float
    seed: int

    def smoother(self, lifted: Matrix) -> Matrix:
        posteriors = self.clusters.partition.posteriors(lifted).astype(np.float32)
        points = search_points(posteriors, lifted, self.seed)
        neighbors = query_tree(self.tree, points, min(self.n_neighbors, self.tree.n), "approximate")
        squared = neighbor_distances(posteriors, self.clusters.posteriors, neighbors)
        return neighbor_matrix(
            normalized_penalties(squared.astype(float), self.sigma), neighbors, self.tree.n
        )

    def opinions(self, pool_logits: Array) -> Array:
        """γ: the label of a labelled row, and the ensemble's probabilities elsewhere."""
        labels = one_hot(self.codes, pool_logits.shape[1])
        return labels + (self.codes < 0)[:, None] * softmax(pool_logits)
