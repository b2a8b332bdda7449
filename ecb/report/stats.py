"""Significance tests on errors."""

from collections.abc import Iterable
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ecb.core.arrays import Array

LEVEL = 0.05
WIN, TIE, LOSS = 1, 0, -1  # the outcomes of a test, for the control
DIGITS = 9  # errors that agree to this many places differ by rounding alone
ROUNDING = 10.0**-DIGITS
# For each number of methods, the most sets for which Friedman's test is counted out in under a second.
EXACT_UP_TO = {2: 200, 3: 25, 4: 10, 5: 5, 6: 3, 7: 2, 8: 2}


class Difference(NamedTuple):
    """A mean difference and the half-width of its 95% interval, which one pair does not give."""

    mean: float
    margin: float

    @property
    def low(self) -> float:
        return self.mean - self.margin

    @property
    def high(self) -> float:
        return self.mean + self.margin

    @property
    def outcome(self) -> int:
        """The two-sided paired t-test, for differences taken as the rival's error less the control's."""
        if abs(self.mean) > self.margin + ROUNDING:
            return WIN if self.mean > 0 else LOSS
        return TIE


class Ranking(NamedTuple):
    ranks: Array  # each method's mean rank; 1 is best
    statistic: float  # Friedman's chi-squared
    p_value: float  # exact for few sets, and otherwise of the statistic's F form, by Iman and Davenport
    critical_difference: float  # Bonferroni-Dunn, between a control and any other method

    @property
    def significance(self) -> str:
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"


def paired(differences: Array, test_ratio: float = 0) -> Difference:
    """The paired t-test's interval.

    Folds that share training rows vary less than independent ones would. For those, `test_ratio`, the
    test rows divided by the training rows, gives the correction of Nadeau and Bengio (2003).
    """
    n = len(differences)
    if n < 2:
        return Difference(float(differences[0]) if n else np.nan, np.nan)
    standard_error = differences.std(ddof=1) * np.sqrt(1 / n + test_ratio)
    return Difference(float(differences.mean()), float(t_quantile(n - 1) * standard_error))


def t_quantile(degrees: int) -> float:
    """The standard errors in half of a 95% interval."""
    return special.stdtrit(degrees, 1 - LEVEL / 2)


def paper_outcome(control: tuple[float, float], rival: tuple[float, float], n: int) -> int:
    """The one-sided unpaired t-test on (mean, deviation) of n splits, which gives the paper's marks."""
    (control_mean, control_spread), (rival_mean, rival_spread) = control, rival
    standard_error = np.hypot(control_spread, rival_spread) / np.sqrt(n)
    margin = special.stdtrit(2 * n - 2, 1 - LEVEL) * standard_error
    return Difference(rival_mean - control_mean, margin).outcome


def tally(outcomes: Iterable[int]) -> str:
    """Win/Tie/Loss."""
    found = list(outcomes)
    return "/".join(str(found.count(outcome)) for outcome in (WIN, TIE, LOSS))


def wilcoxon(differences: Array) -> float:
    """The exact two-sided p-value of the signed-ranks test. Sets on which the methods tie are left out.

    With tied ranks, scipy takes a second for 13 sets and approximates beyond that.
    """
    differences = differences.round(DIGITS)
    differences = differences[differences != 0]
    ranks = (2 * stats.rankdata(abs(differences))).astype(int)  # doubled, as tied ranks end in a half
    chances = np.ones(1)  # of each sum of the positive ranks, if every sign is a coin's toss
    for value in ranks:
        gap = np.zeros(value)
        chances = (np.r_[chances, gap] + np.r_[gap, chances]) / 2
    smaller_sum = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * float(chances[: smaller_sum + 1].sum()))


def holm(p_values: Array) -> Array:
    """Adjusted so that the chance of any false rejection among them all is at most the level."""
    order = np.argsort(p_values)
    n_remaining = np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(n_remaining * p_values[order])
    return np.minimum(adjusted, 1)


def rank(errors: Array) -> Ranking:
    """The tests of Demšar (2006), section 3.2.2, on a row for each data set and a column for each method."""
    n, k = errors.shape
    ranks = stats.rankdata(errors.round(DIGITS), axis=1)
    mean_ranks = ranks.mean(axis=0)
    statistic = float(np.sum((mean_ranks - (k + 1) / 2) ** 2)) * 12 * n / (k * (k + 1))
    is_small = n <= EXACT_UP_TO.get(k, 1)
    p_value = _exact_friedman(ranks) if is_small else _iman_davenport(statistic, n, k)
    normal_quantile = special.ndtri(1 - LEVEL / (2 * (k - 1)))
    return Ranking(mean_ranks, statistic, p_value, float(normal_quantile * _rank_error(n, k)))


def nemenyi(n_sets: int, n_methods: int) -> float:
    """The critical difference between any two mean ranks, where no method is the control."""
    quantile = stats.studentized_range.ppf(1 - LEVEL, n_methods, np.inf) / np.sqrt(2)
    return float(quantile * _rank_error(n_sets, n_methods))


def _rank_error(n_sets: int, n_methods: int) -> float:
    """The standard error of the difference of two mean ranks, if all methods are equally good."""
    return np.sqrt(n_methods * (n_methods + 1) / (6 * n_sets))


def _iman_davenport(statistic: float, n: int, k: int) -> float:
    slack = n * (k - 1) - statistic  # none is left when all sets agree
    f_value = (n - 1) * statistic / slack if slack > ROUNDING else np.inf
    return float(special.fdtrc(k - 1, (k - 1) * (n - 1), f_value))


def _exact_friedman(ranks: Array) -> float:
    """The chance of rank sums at least this uneven, if each set orders the methods at random."""
    # Which method has which sum does not matter, so sorted sums stand for all of their orders.
    sums, chances = ranks[:1], np.ones(1)
    for row in ranks[1:]:
        orders = np.array(list(permutations(row)))
        extended = np.sort(sums[:, None] + orders).reshape(-1, len(row))
        sums, position = np.unique(extended, axis=0, return_inverse=True)
        chances = np.bincount(position.ravel(), np.repeat(chances, len(orders))) / len(orders)
    observed = np.sum(ranks.sum(axis=0) ** 2)
    return float(chances[np.sum(sums**2, axis=1) >= observed].sum())
