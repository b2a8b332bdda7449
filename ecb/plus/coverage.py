"""Finding the rows that no label speaks for.

A region is unfamiliar if it has no labelled row, though it is so large that random labels would hardly
have missed it. Three kinds of region are tried: all that lies far from every label, a cluster, and one end
of a column. None of this reads a class.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse, stats
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from ecb.core.arrays import Array, Matrix, draw_seed, sample, squared_distances
from ecb.plus.space import Coordinates, Space

FALSE_ALARMS = 0.01  # how often each kind of region may be flagged under random labels
MAX_ANCHORS = 500  # labelled rows that distances are measured to
USUAL_QUANTILE = 0.95  # of the distances from one labelled row to the next; the rest may be wild rows
# A row is unfamiliar even if it is alone, once it lies this many usual distances from every label, and at
# least the length of a typical row.
REMOTE = 3.0
SAME_ROW = 0.01  # a shorter distance is rounding
CLUSTER_COUNTS = (3, 8, 20)


@dataclass(frozen=True)
class Reach:
    """The points farther than `radius` from all `anchors`."""

    anchors: Array
    radius: float

    def holds(self, points: Array) -> Array:
        return squared_distances(points.astype(float), self.anchors).min(axis=1) > self.radius**2


@dataclass(frozen=True)
class Cells:
    """The points whose nearest centre is one of the `empty` ones."""

    centers: Array
    empty: Array

    def holds(self, points: Array) -> Array:
        return self.empty[squared_distances(points, self.centers).argmin(axis=1)]


@dataclass(frozen=True)
class Ends:
    """The rows with a value below `low` or above `high` in one of the columns at `positions`."""

    positions: Array
    low: Array
    high: Array

    def holds(self, columns: Array) -> Array:
        values = columns[:, self.positions]
        return np.any((values < self.low) | (values > self.high), axis=1)


@dataclass(frozen=True)
class Coverage:
    space: Space
    regions: list[Reach | Cells]
    ends: Ends | None

    def unfamiliar(self, X: Matrix) -> Array:
        rows = self.space.embed(X)
        inside = [region.holds(rows.components) for region in self.regions]
        if self.ends is not None:
            inside.append(self.ends.holds(rows.columns))
        return np.any(inside, axis=0)


def find_coverage(
    space: Space, labeled: Coordinates, unlabeled: Coordinates, rng: np.random.Generator
) -> Coverage:
    """From the distinct labelled rows and a uniform sample of the others, which may be empty."""
    points = labeled.components, unlabeled.components
    ends = None if sparse.issparse(labeled.columns) else _find_ends(labeled.columns, unlabeled.columns)
    return Coverage(space, [_find_reach(*points, rng), *_find_cells(*points, rng)], ends)


def _is_neglected(labels_inside: int, share: Array | float, n_labeled: int, n_regions: int) -> Array:
    """Whether a region with this share of all rows has too few labels for chance, among so many regions."""
    return stats.binom.cdf(labels_inside, n_labeled, share) < FALSE_ALARMS / n_regions


def _find_reach(labeled: Array, unlabeled: Array, rng: np.random.Generator) -> Reach:
    anchors = sample(labeled, MAX_ANCHORS, rng).astype(float)  # float32 would blur the shortest distances
    between = squared_distances(anchors, anchors)
    np.fill_diagonal(between, np.inf)
    gaps = np.sqrt(between.min(axis=1))
    usual = max(float(np.quantile(gaps, USUAL_QUANTILE, method="higher")), SAME_ROW)
    share = float(np.mean(np.r_[gaps > usual, Reach(anchors, usual).holds(unlabeled)]))
    labels_inside = int(np.sum(gaps > usual)) + 1  # the row that set the radius counts too
    is_neglected = _is_neglected(labels_inside, share, len(anchors), n_regions=1)
    reach = Reach(anchors, usual if is_neglected else max(REMOTE * usual, 1.0))
    # The anchors may be a sample, but every label speaks for the rows around it.
    return Reach(np.vstack([reach.anchors, labeled[reach.holds(labeled)]]), reach.radius)


def _find_cells(labeled: Array, unlabeled: Array, rng: np.random.Generator) -> list[Cells]:
    found = []
    for count in CLUSTER_COUNTS:
        if count >= len(unlabeled):
            break
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # repeated rows leave fewer clusters
            model = KMeans(count, n_init=1, max_iter=20, random_state=draw_seed(rng)).fit(unlabeled)
        shares = np.bincount(model.labels_, minlength=count) / (len(unlabeled) + len(labeled))
        has_label = np.bincount(model.predict(labeled), minlength=count) > 0
        empty = ~has_label & _is_neglected(0, shares, len(labeled), count)
        if empty.any():
            found.append(Cells(model.cluster_centers_, empty))
    return found


def _find_ends(labeled: Array, unlabeled: Array) -> Ends:
    low, high = labeled.min(axis=0), labeled.max(axis=0)
    too_low, too_high = (
        _is_neglected(0, outside.sum(axis=0) / (len(unlabeled) + len(labeled)), len(labeled), 2 * len(low))
        for outside in (unlabeled < low, unlabeled > high)
    )
    low, high = np.where(too_low, low, -np.inf), np.where(too_high, high, np.inf)
    positions = np.flatnonzero(too_low | too_high)
    return Ends(positions, low[positions], high[positions])
