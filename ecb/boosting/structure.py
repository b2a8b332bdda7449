"""All that the cluster-based methods learn without labels: Q, neighbours in Q, and basis widths."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from ecb.boosting.clustering import Partition, fit_partition
from ecb.boosting.neighbors import Neighborhood, find_neighbors, jittered, search_points
from ecb.core.arrays import Array, Matrix, row_max, sample
from ecb.core.basis import Frame, median_distance
from ecb.core.threads import map_rows
from ecb.core.workspace import shared

WIDTH_ROWS = 128  # a median over all pairs of a cluster would be quadratic
MIN_WIDTH = 0.01  # of the global width; narrower functions would lose their float32 accuracy


@dataclass(frozen=True, eq=False)
class Clusters:
    frame: Frame
    rows: Matrix  # lifted
    partition: Partition
    posteriors: Array  # Q
    assignment: Array  # the most probable cluster of each row
    confidence: Array  # max(q_n)
    widths: Array  # the width of a basis function centred on each row


@shared
def lift_rows(X: Matrix) -> tuple[Frame, Matrix]:
    frame = Frame.fit(X)
    if sparse.issparse(X):  # every centre is zero in unused columns, and hashed features have millions
        frame = replace(frame, columns=np.union1d(X.indices, [0]))
        return frame, frame.lift(X)
    return frame, map_rows(lambda rows: frame.lift(X[rows]), len(X))


@shared
def find_clusters(X: Matrix, clusterer: Any, n_clusters: int, n_landmarks: int, seed: int) -> Clusters:
    frame, rows = lift_rows(X)
    partition = fit_partition(rows, clusterer, n_clusters, n_landmarks, seed)
    posteriors = map_rows(lambda block: partition.posteriors(rows[block]).astype(np.float32), rows.shape[0])
    assignment = posteriors.argmax(axis=1).astype(np.int32)
    rng = np.random.default_rng(seed)
    widths = np.empty(len(assignment), np.float32)
    for cluster in np.flatnonzero(np.bincount(assignment)):
        members = np.flatnonzero(assignment == cluster)
        width = median_distance(rows[sample(members, WIDTH_ROWS, rng)][:, :-2])
        widths[members] = max(width or 1.0, MIN_WIDTH)  # 1 is the global width in this frame
    return Clusters(frame, rows, partition, posteriors, assignment, row_max(posteriors).ravel(), widths)


@shared
def find_neighborhood(clusters: Clusters, n_neighbors: int, search: str, seed: int) -> Neighborhood:
    points = jittered(search_points(clusters.posteriors, clusters.rows, seed), seed)
    return find_neighbors(points, n_neighbors, search, seed)
