"""Significance tests on errors."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from ecb.core.arrays import Array

LEVEL = 0.05
WIN, TIE, LOSS = 1, 0, -1  # the outcomes of a test, for the control
DIGITS = 9  # errors that agree to this many places differ by rounding alone
ROUNDING = 10.0**-DIGITS


class Difference(NamedTuple):
    """A mean difference and the half-width of its 95% interval, which one pair does not give."""

    mean: float
    margin: float

    @property
    def outcome(self) -> int:
        """The two-sided paired t-test, for differences taken as the rival's error less the control's."""
        if abs(self.mean) > self.margin + ROUNDING:
            return WIN if self.mean > 0 else LOSS
        return TIE


class Ranking(NamedTuple):
    ranks: Array  # each method's mean rank; 1 is best
    statistic: float  # Friedman's chi-squared
    p_value: float  # of its F form, by Iman and Davenport
    critical_difference: float  # Bonferroni-Dunn, between a control and any other method

    @property
    def significance(self) -> str:
        return "p < 0.001" if self.p_value < 0.001 else f"p = {self.p_value:.3f}"


def paired(differences: Array) -> Difference:
    n = len(differences)
    if n < 2:
        return Difference(float(differences[0]) if n else np.nan, np.nan)
    margin = special.stdtrit(n - 1, 1 - LEVEL / 2) * differences.std(ddof=1) / np.sqrt(n)
    return Difference(float(differences.mean()), float(margin))


def paper_outcome(control: tuple[float, float], rival: tuple[float, float], n: int) -> int:
    """The one-sided unpaired t-test on (mean, deviation) of n splits, which gives the paper's marks."""
    margin = special.stdtrit(2 * n - 2, 1 - LEVEL) * np.hypot(control[1], rival[1]) / np.sqrt(n)
    return Difference(rival[0] - control[0], margin).outcome


def tally(outcomes: Iterable[int]) -> str:
    """Win/Tie/Loss."""
    found = list(outcomes)
    return "/".join(str(found.count(outcome)) for outcome in (WIN, TIE, LOSS))


def rank(errors: Array) -> Ranking:
    """The tests of Demšar (2006), section 3.2.2, on a row for each data set and a column for each method."""
    n, k = errors.shape
    ranks = stats.rankdata(errors.round(DIGITS), axis=1).mean(axis=0)
    statistic = 12 * n / (k * (k + 1)) * float(np.sum((ranks - (k + 1) / 2) ** 2))
    slack = n * (k - 1) - statistic  # none is left when all sets agree
    f_value = (n - 1) * statistic / slack if slack > ROUNDING else np.inf
    p_value = special.fdtrc(k - 1, (k - 1) * (n - 1), f_value)
    critical = special.ndtri(1 - LEVEL / (2 * (k - 1))) * np.sqrt(k * (k + 1) / (6 * n))
    return Ranking(ranks, statistic, float(p_value), float(critical))
