"""Whether more unlabelled rows are doubtful or remote than the labelled rows lead one to expect.

That is the trace of a class with no label which lies too near the others to form a region of its own.
"""

import numpy as np
from scipy import stats

from ecb.core.arrays import Array
from ecb.plus.coverage import Gaps

SIGNIFICANCE = 0.003  # at the best of many thresholds, so about 3% in all
MAX_TRUSTED_LABELS = 200  # more would detect the slight difference between held-out and final scores
HIDDEN = 1.3  # some of the class's rows look usual, so it is larger than its trace
SOUGHT_DOUBT = 1.0  # standard errors by which labels chosen for their doubt are more doubtful than the rest


def find_surplus(held_out: Array, unlabeled: Array, gaps: Gaps) -> float:
    """The share of the unlabelled rows that may be of an unknown kind, from both kinds of rows' scores."""
    labeled_doubt, unlabeled_doubt = (
        scores.mean(axis=1) - scores.max(axis=1) for scores in (held_out, unlabeled)
    )
    # Labels that were chosen for their doubt leave the easy rows far away, which is no sign of trouble.
    if stats.ranksums(labeled_doubt, unlabeled_doubt).statistic > SOUGHT_DOUBT:
        return 0.0
    traces = excess_share(labeled_doubt, unlabeled_doubt), excess_share(gaps.labeled, gaps.unlabeled)
    return min(1.0, HIDDEN * max(traces))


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
