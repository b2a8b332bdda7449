"""Finding the rows that no label speaks for.

A region is unfamiliar if it has no labelled row, though it is so large that random labels would hardly
have missed it. Three kinds of region are tried: all that lies far from every label, one end of a column,
and a cluster. None of this reads a class.
"""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse, stats
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from ecb.core.arrays import Array, Matrix, sample
from ecb.plus.space import Space

FALSE_ALARMS = 0.01  # how often each kind of region may be flagged under random labels
MAX_ANCHORS = 500  # labelled rows that distances are measured to
USUAL_QUANTILE = 0.95  # of the distances from one labelled row to the next; the rest may be wild rows
REMOTE = 3.0  # a row at this multiple of the usual distance is unfamiliar even if it is alone
CLUSTER_COUNTS = (3, 8, 20)


@dataclass(frozen=True)
class Reach:
    """The rows farther than `radius` from all `anchors`."""

    anchors: Array
    radius: float

    def holds(self, points: Array) -> Array:
        return _squared_distances(points, self.anchors).min(axis=1) > self.radius**2


@dataclass(frozen=True)
class Cells:
    """The rows whose nearest centre is one of the `empty` ones."""

    centers: Array
    empty: Array

    def holds(self, points: Array) -> Array:
        return self.empty[_squared_distances(points, self.centers).argmin(axis=1)]


@dataclass(frozen=True)
class Ends:
    """The rows with a value outside the labelled rows' range in one of `columns`."""

    columns: Array
    low: Array
    high: Array

    def holds(self, X: Matrix) -> Array:
        if not len(self.columns):
            return np.zeros(X.shape[0], bool)
        values = X[:, self.columns]
        values = values.toarray() if sparse.issparse(values) else values
        return ((values < self.low) | (values > self.high)).any(axis=1)


@dataclass(frozen=True)
class Coverage:
    space: Space
    regions: list[Reach | Cells]
    ends: Ends

    @classmethod
    def fit(cls, space: Space, labeled: Matrix, unlabeled: Matrix, rng: np.random.Generator) -> Self:
        """From the distinct labelled rows and a uniform sample of the others, which may be empty."""
        anchors, points = space.embed(labeled).components, space.embed(unlabeled).components
        regions = [_find_reach(anchors, points, rng), *_find_cells(anchors, points, rng)]
        return cls(space, regions, _find_ends(labeled, unlabeled))

    def unfamiliar(self, X: Matrix) -> Array:
        points = self.space.embed(X).components
        return np.any([self.ends.holds(X), *(region.holds(points) for region in self.regions)], axis=0)


def _is_neglected(
    inside: Array | int, labeled_inside: int, n_unlabeled: int, n_labeled: int, tries: int
) -> Array:
    """Whether a region with `inside` unlabelled rows has too few labels for chance, in so many tries."""
    chance = stats.hypergeom.cdf(labeled_inside, n_unlabeled + n_labeled, inside + labeled_inside, n_labeled)
    return chance < FALSE_ALARMS / tries


def _find_reach(labeled: Array, points: Array, rng: np.random.Generator) -> Reach:
    anchors = sample(labeled, MAX_ANCHORS, rng)
    between = _squared_distances(anchors, anchors)
    np.fill_diagonal(between, np.inf)
    gaps = np.sqrt(between.min(axis=1))
    # Discrete rows may all have a labelled copy, so the radius has a floor, in typical lengths of a row.
    usual = max(float(np.quantile(gaps, USUAL_QUANTILE, method="higher")), 0.01)
    beyond = int(Reach(anchors, usual).holds(points).sum())
    if _is_neglected(beyond, int(np.sum(gaps > usual)) + 1, len(points), len(anchors), tries=10):
        return Reach(anchors, usual)
    return Reach(anchors, max(REMOTE * usual, 1.0))


def _find_cells(labeled: Array, points: Array, rng: np.random.Generator) -> list[Cells]:
    found = []
    for count in [count for count in CLUSTER_COUNTS if count < len(points)]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # repeated rows leave fewer clusters
            model = KMeans(count, n_init=1, max_iter=20, random_state=int(rng.integers(2**31)))
            model.fit(np.vstack([points, labeled]))
        sizes = np.bincount(model.labels_[: len(points)], minlength=count)
        has_label = np.bincount(model.labels_[len(points) :], minlength=count) > 0
        empty = ~has_label & _is_neglected(sizes, 0, len(points), len(labeled), tries=count)
        if empty.any():
            found.append(Cells(model.cluster_centers_, empty))
    return found


def _find_ends(labeled: Matrix, unlabeled: Matrix) -> Ends:
    if sparse.issparse(labeled):
        return Ends(np.empty(0, int), np.empty(0), np.empty(0))
    low, high = labeled.min(axis=0), labeled.max(axis=0)
    sizes = len(unlabeled), len(labeled)
    too_low = _is_neglected((unlabeled < low).sum(axis=0), 0, *sizes, tries=2 * len(low))
    too_high = _is_neglected((unlabeled > high).sum(axis=0), 0, *sizes, tries=2 * len(low))
    columns = np.flatnonzero(too_low | too_high)
    return Ends(columns, np.where(too_low, low, -np.inf)[columns], np.where(too_high, high, np.inf)[columns])


def _squared_distances(points: Array, centers: Array) -> Array:
    points, centers = points.astype(float), centers.astype(float)
    squared = points @ (-2 * centers.T) + np.sum(centers**2, axis=1)
    squared += np.sum(points**2, axis=1)[:, None]
    return np.maximum(squared, 0, out=squared)
