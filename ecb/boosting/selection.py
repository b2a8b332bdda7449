"""Choosing each base learner's rows and centres: Algorithm 2 and its alternatives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from scipy.linalg import solve_triangular

from ecb.boosting.loss import ClusterLoss
from ecb.core.arrays import Array, Matrix, sample
from ecb.core.basis import GaussianBasis

SELECTIONS = ("cluster", "random", "kernel")
DEPENDENCE_THRESHOLD = 0.01  # ν. The paper gives none; a much smaller one accepts every row
SCAN_ROWS = 128

RowValues: TypeAlias = Callable[[Array], Array]  # a value for each class, on the rows asked for


class Selector(Protocol):
    shared: Array  # the centres that every learner has

    def select(self, targets: RowValues, rng: np.random.Generator, first: bool) -> tuple[Array, Array]:
        """A learner's training rows, and its centres besides the shared ones."""


@dataclass
class AllRows:
    """CBoost's choice: train on every row, around uniformly drawn centres."""

    n_rows: int
    n_centers: int

    def __post_init__(self) -> None:
        self.shared = np.empty(0, int)

    def select(self, targets: RowValues, rng: np.random.Generator, first: bool) -> tuple[Array, Array]:
        rows = np.arange(self.n_rows)
        return rows, sample(rows, self.n_centers, rng)


@dataclass
class Subsets:
    """ECB's choice: all labelled rows and at most `size` (s) unlabelled ones, which are the centres too."""

    loss: ClusterLoss
    method: str
    size: int
    n_candidates: int
    outlier_quantile: float
    first_subset: str
    max_centers: int

    def __post_init__(self) -> None:
        labeled, unlabeled = self.loss.labeled, self.loss.unlabeled
        n_own = min(self.size, len(unlabeled), self.max_centers // 2)
        n_shared = min(len(labeled), self.max_centers - n_own)
        self.shared = labeled[np.arange(n_shared) * len(labeled) // n_shared]  # evenly spaced
        # θ is a quantile, because a fixed one would exclude every row at a small σ.
        self._threshold = np.quantile(self.loss.log_penalty_sums, self.outlier_quantile) - 1e-9
        clusters = self.loss.clusters
        assignment = clusters.assignment[unlabeled]
        narrow = assignment.astype(np.min_scalar_type(assignment.max(initial=0)))  # sorts in linear time
        self._by_cluster = unlabeled[np.argsort(narrow, kind="stable")]
        self._cluster_sizes = np.bincount(assignment)
        self._mass = np.r_[0, clusters.confidence[self._by_cluster].cumsum(dtype=float)]
        self._bounds = self._mass[np.r_[0, self._cluster_sizes.cumsum()]]

    def select(self, targets: RowValues, rng: np.random.Generator, first: bool) -> tuple[Array, Array]:
        chosen = self._choose(targets, rng, first)
        return np.r_[self.loss.labeled, chosen], sample(chosen, self.max_centers - len(self.shared), rng)

    def _choose(self, targets: RowValues, rng: np.random.Generator, first: bool) -> Array:
        if self.method == "random" or not len(self.loss.unlabeled):
            return sample(self.loss.unlabeled, self.size, rng)
        if self.method == "kernel":
            candidates = rng.permutation(sample(self.loss.unlabeled, self.n_candidates, rng))
            return candidates[self._independent(self.loss.clusters.rows[candidates])]
        candidates = self.candidates(rng)
        if first and self.first_subset == "proportional":
            return candidates[: self.size]
        ranked = np.sort(targets(candidates), axis=1)
        margins = ranked[:, -1] - ranked[:, -2]
        return candidates[np.argsort(margins, kind="stable")[: self.size]]

    def candidates(self, rng: np.random.Generator) -> Array:
        """Lines 4 to 10: i.i.d. draws from each cluster by Q, less repeats and outliers, in random order."""
        quotas = np.ceil(self._cluster_sizes * self.n_candidates / len(self._by_cluster)).astype(int)
        # A row owns a stretch of the cumulative confidence, so a uniform point picks it in proportion to Q.
        points = rng.uniform(np.repeat(self._bounds[:-1], quotas), np.repeat(self._bounds[1:], quotas))
        rows = self._by_cluster[np.unique(np.searchsorted(self._mass[1:-1], np.sort(points)))]
        return rng.permutation(rows[self.loss.log_penalty_sums[rows] >= self._threshold])

    def _independent(self, rows: Matrix) -> Array:
        """The dictionary costs its size cubed, so it ends at `max_centers`; later rows fill the subset."""
        kept = independent_rows(rows, min(self.size, self.max_centers))
        if len(kept) < self.max_centers:
            return kept
        return np.r_[kept, np.arange(kept[-1] + 1, rows.shape[0])][: self.size]


def independent_rows(lifted: Matrix, limit: int) -> Array:
    """Approximate linear dependence (Engel, Mannor and Meir 2004), at the median distance as width.

    Scans the rows in order and keeps each that those before it cannot represent within ν.
    """
    kept: list[int] = []
    factor = np.zeros((limit, limit))  # of the kept rows' kernel matrix
    for start in range(0, lifted.shape[0], SCAN_ROWS):
        block = lifted[start : start + SCAN_ROWS]
        basis = GaussianBasis.around(block, np.ones(block.shape[0]))
        known = len(kept)
        loadings = np.zeros((limit, block.shape[0]))
        if known:
            loadings[:known] = solve_triangular(
                factor[:known, :known], basis.values(lifted[kept]), lower=True
            )
        residual = basis.values(block) - loadings[:known].T @ loadings[:known]
        for row in np.flatnonzero(residual.diagonal() > DEPENDENCE_THRESHOLD):
            count = len(kept)
            column = residual[row] - loadings[known:count, row] @ loadings[known:count]
            if column[row] > DEPENDENCE_THRESHOLD:
                loadings[count] = column / np.sqrt(column[row])
                factor[count] = loadings[:, row]
                kept.append(start + int(row))
                if len(kept) == limit:
                    return np.array(kept)
    return np.array(kept, dtype=int)
