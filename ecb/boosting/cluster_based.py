"""The parameters and first steps that ClusterReg, CBoost and ECB share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ecb.boosting.loss import ClusterLoss
from ecb.boosting.neighbors import SEARCHES, Neighborhood
from ecb.boosting.structure import find_clusters, find_neighborhood
from ecb.boosting.timing import Stopwatch
from ecb.core.arrays import Array, Matrix, draw_seed
from ecb.core.estimator import SemiSupervisedClassifier
from ecb.core.rules import count, number, one_of, positive
from ecb.errors import InputError, unknown

CLUSTERERS = ("lsc", "kmeans")


@dataclass(kw_only=True, eq=False, repr=False)
class ClusterBasedClassifier(SemiSupervisedClassifier):
    """Clusters the rows and finds their neighbours in Q. `ECBClassifier` describes the parameters."""

    unlabeled_weight: float = 1.0
    sigma: float = 0.5
    clusters_per_class: int = 2
    clusterer: Any = "lsc"
    n_landmarks: int = 200
    n_neighbors: int = 30
    neighbors: str = "exact"
    max_iter: int = 50
    unlabeled: Any = -1
    random_state: Any = None

    _rules = {
        "unlabeled_weight": number(),
        "sigma": number(1e-12, 1e12),
        "clusters_per_class": count(),
        "n_landmarks": count(),
        "n_neighbors": count(),
        "neighbors": one_of(*SEARCHES),
        "max_iter": count(),
    }

    def check_params(self) -> None:
        super().check_params()
        if self.clusterer not in CLUSTERERS and not hasattr(self.clusterer, "predict"):
            raise unknown("clusterer", self.clusterer, [*CLUSTERERS, "an estimator with fit and predict"])

    def _build_loss(
        self, X: Matrix, codes: Array, seed: int, clock: Stopwatch
    ) -> tuple[ClusterLoss, Neighborhood]:
        n_clusters = int(self.clusters_per_class) * len(self.classes_)
        with clock("clustering"):
            clusters = find_clusters(X, self.clusterer, n_clusters, self.n_landmarks, seed)
        clock.report("clustered the rows")
        with clock("neighbours"):
            around = find_neighborhood(clusters, self.n_neighbors, self.neighbors, seed)
            loss = ClusterLoss(clusters, around, codes, self.sigma)
        clock.report("found the neighbours")
        self.frame_, self.timings_ = clusters.frame, clock.seconds
        return loss, around


class ClusterLabelClassifier(ClusterBasedClassifier):
    """Eq. 4 by itself, on the clusters that ECB finds with the same seed: what boosting starts from."""

    def _fit(self, X: Matrix, codes: Array, rng: np.random.Generator) -> None:
        loss, _ = self._build_loss(X, codes, draw_seed(rng), Stopwatch())
        self.partition_, self.cluster_labels_ = loss.clusters.partition, loss.cluster_labels

    def _predict_proba(self, X: Matrix) -> Array:
        return self.cluster_labels_.estimate(self.partition_.posteriors(self.frame_.lift(X)))


@dataclass(kw_only=True, eq=False, repr=False)
class RadialClassifier(ClusterBasedClassifier):
    """Adds the parameters of an RBF network."""

    alpha_min: float = 0.2
    alpha_max: float = 0.5
    width_factor: float = 1.0

    _rules = ClusterBasedClassifier._rules | {
        "alpha_min": positive(),
        "alpha_max": positive(),
        "width_factor": number(1e-3, 1e3),
    }

    def check_params(self) -> None:
        super().check_params()
        if self.alpha_min > self.alpha_max:
            raise InputError(f"alpha_min ({self.alpha_min}) must not exceed alpha_max ({self.alpha_max})")
