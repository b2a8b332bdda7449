"""Small partly labelled problems."""

import numpy as np
from sklearn.datasets import make_blobs

from ecb.boosting.loss import ClusterLoss
from ecb.boosting.structure import find_clusters, find_neighborhood


def hide(truth, per_class, seed=0):
    rng, y = np.random.default_rng(seed), np.full(len(truth), -1)
    for label in np.unique(truth):
        y[rng.choice(np.flatnonzero(truth == label), per_class, replace=False)] = label
    return y


def blobs(n_rows=150, n_classes=3, per_class=4, spread=1.0, seed=0):
    """Rows, their true classes, and the classes with most hidden."""
    centers = 6 * np.eye(n_classes, max(4, n_classes))
    X, truth = make_blobs(n_rows, centers=centers, cluster_std=spread, random_state=seed)
    return X, truth, hide(truth, per_class, seed)


def cluster_loss(X, y, sigma=0.5, n_clusters=4, search="exact"):
    """A loss over soft clusters, and its neighbours."""
    clusters = find_clusters(X, "kmeans", n_clusters, 20, 0)
    around = find_neighborhood(clusters, 10, search, 0)
    return ClusterLoss(clusters, around, y, sigma), around.neighbors()


def numeric_gradient(function, point, step=1e-6):
    """Central differences; the point's axes come first."""
    shifts = step * np.eye(point.size).reshape(point.size, *point.shape)
    slopes = np.array([(function(point + shift) - function(point - shift)) / (2 * step) for shift in shifts])
    return slopes.reshape(point.shape + slopes.shape[1:])
