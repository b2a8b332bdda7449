"""Eq. 4, the labels that a row gets from its cluster before any network is fitted."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from ecb.boosting.smoother import normalized_penalties
from ecb.core.arrays import Array

PAIRS_AT_ONCE = 2**20


@dataclass(frozen=True)
class ClusterLabels:
    """The labelled rows' posteriors and class indicators."""

    posteriors: Array
    labels: Array
    sigma: float

    def estimate(self, posteriors: Array) -> Array:
        """The labels in each row's cluster, weighted by Eq. 3; uniform where there are none."""
        n_classes = self.labels.shape[1]
        estimates = np.full((len(posteriors), n_classes), 1 / n_classes)
        label_clusters, row_clusters = self.posteriors.argmax(axis=1), posteriors.argmax(axis=1)
        for cluster in np.intersect1d(label_clusters, row_clusters):
            inside, members = label_clusters == cluster, np.flatnonzero(row_clusters == cluster)
            for rows in np.array_split(members, 1 + len(members) * inside.sum() // PAIRS_AT_ONCE):
                squared = cdist(posteriors[rows], self.posteriors[inside], "sqeuclidean")
                estimates[rows] = normalized_penalties(squared, self.sigma) @ self.labels[inside]
        return estimates
