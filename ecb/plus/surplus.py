"""Whether the unlabelled rows hold more of some kind of row than the labelled ones lead one to expect.

That is the trace of a class with no label which lies too near the others to form a region of its own.
"""

import numpy as np
from scipy import stats

from ecb.core.arrays import Array, sample, squared_distances
from ecb.plus.experts import fit_ridge

SIGNIFICANCE = 0.006  # at the best of many thresholds, so about one false alarm in ten
MAX_TRUSTED_LABELS = 200  # more would detect the slight difference between held-out and final scores
DOUBT_TOLERANCE = 0.01  # where all rows score nearly alike, a slight difference moves many ranks
HIDDEN = 1.9  # about half of such a class's rows look usual, so it is larger than its trace
MAX_SURPLUS = 0.45  # a larger class would leave a region of its own
SOUGHT_DOUBT = 2.0  # standard errors by which labels chosen for their doubt are more doubtful than the rest
N_CENTERS = 150
RIDGE = 0.01  # a row, for features of total variance 1


def find_surplus(held_out: Array, codes: Array, unlabeled: Array, unlike_share: float) -> float:
    """The share of the unlabelled rows that may be of an unknown kind, from both kinds of rows' scores."""
    labeled_doubt, unlabeled_doubt = _doubt(held_out), _doubt(unlabeled)
    # Labels that were chosen for their doubt, or by their class, are meant to be unlike the other rows.
    if stats.ranksums(labeled_doubt, unlabeled_doubt).statistic > SOUGHT_DOUBT:
        return 0.0
    trace = excess_share(labeled_doubt + DOUBT_TOLERANCE, unlabeled_doubt)
    if not _is_even(np.bincount(codes)):
        trace = max(trace, unlike_share)
    return min(MAX_SURPLUS, HIDDEN * trace)


def find_unlike_share(labeled: Array, unlabeled: Array, rng: np.random.Generator) -> float:
    """The excess of unlabelled points that a kernel ridge regression can tell from the labelled ones."""
    labeled = sample(labeled, MAX_TRUSTED_LABELS, rng)
    points = np.vstack([labeled, unlabeled]).astype(float)
    squared = squared_distances(points, sample(points, N_CENTERS, rng))
    features = np.exp(-2 * squared / (np.median(squared) + 1e-6))
    features -= features.mean(axis=0)
    features /= np.sqrt(features.var(axis=0).sum()) + 1e-6
    is_unlabeled = np.arange(len(points)) >= len(labeled)
    targets = is_unlabeled - is_unlabeled.mean()
    left_out = fit_ridge(features, targets[:, None], RIDGE * len(points))[1].ravel()
    return excess_share(left_out[~is_unlabeled], left_out[is_unlabeled])


def _doubt(scores: Array) -> Array:
    return scores.mean(axis=1) - scores.max(axis=1)


def _is_even(counts: Array) -> bool:
    """Whether most classes have the same number of labels, as when they were balanced by hand."""
    return bool(np.mean(counts >= counts.max() - 1) > 0.5)


def excess_share(usual: Array, suspect: Array) -> float:
    """The share of `suspect` that must go for its upper half to look like `usual`'s; 0 within chance."""
    n = min(len(usual), MAX_TRUSTED_LABELS)
    ranks = np.arange(1, n // 2 + 1)
    expected = ranks / (n + 1)
    thresholds = np.quantile(usual, 1 - expected, method="weibull")
    found = 1 - np.searchsorted(np.sort(suspect), thresholds, side="right") / len(suspect)
    # If both samples are alike, the count of usual values above a threshold is hypergeometric.
    above = np.round(found * len(suspect))
    chances = stats.hypergeom.cdf(ranks - 1, n + len(suspect), above + ranks - 1, n)
    best = chances.argmin()
    if chances[best] >= SIGNIFICANCE:
        return 0.0
    return float((found[best] - expected[best]) / (1 - expected[best]))
