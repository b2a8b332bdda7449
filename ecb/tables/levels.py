"""Features of a categorical column: indicators of its levels, and profiles that tell which are alike."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ecb.core.arrays import Array

COMMON_LEVELS = 256  # a column's commonest levels have an indicator whether or not they are labelled
LABELED_LEVELS = 2048  # shared by a table's columns, for rarer levels that occur in labelled rows
FEW_LEVELS = 20  # a hundred labels meet nearly all of so many levels, which then need no profiles
PROFILE_WIDTH = 8
HEIGHT = 2**0.5  # of an indicator: a column of two even levels then varies as much as a standardised number


@dataclass(frozen=True)
class LevelIndicators:
    """Indicators of `levels`, among which blank may be. If `pooled`, a last one stands for all others."""

    name: str
    levels: pd.Index
    pooled: bool

    @classmethod
    def fit(cls, column: pd.Series, labeled: Array, n_rare: int) -> Self:
        codes, levels = _codes(column)
        counts = np.bincount(codes, minlength=len(levels))
        by_count = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        common, rare = by_count[:COMMON_LEVELS], by_count[COMMON_LEVELS:]
        kept = np.union1d(common, rare[np.isin(rare, codes[labeled])][:n_rare])
        return cls(column.name, levels[kept], len(kept) < len(by_count))

    @property
    def sources(self) -> list[str]:
        return [self.name] * (len(self.levels) + self.pooled)

    def transform(self, frame: pd.DataFrame) -> Array:
        indicators = np.zeros((len(frame), len(self.levels) + 1), np.float32)
        indicators[np.arange(len(frame)), _positions(frame[self.name], self.levels)] = HEIGHT
        return indicators if self.pooled else indicators[:, :-1]


@dataclass(frozen=True)
class LevelProfiles:
    """Each level's mean of other features, so that a level without a label can borrow from those like it.

    No label goes into a profile. The last row of `profiles` is zero, for a level that was not seen.
    """

    name: str
    levels: pd.Index
    profiles: Array

    @classmethod
    def fit(cls, column: pd.Series, context: Array) -> Self:
        """`context` holds the other features of the same rows, centred."""
        codes, levels = _codes(column)
        entries = np.ones(len(codes), np.float32), (codes, np.arange(len(codes)))
        members = sparse.csr_array(entries, shape=(len(levels) + 1, len(codes)))
        counts = members.sum(axis=1)[:, None]
        means = members @ context / (counts + 1)  # one more row at the centre, as a rare level proves little
        axes = randomized_svd(means * np.sqrt(counts), PROFILE_WIDTH, random_state=0)[2]
        return cls(column.name, levels, means @ axes.T)

    @property
    def sources(self) -> list[str]:
        return [self.name] * self.profiles.shape[1]

    def transform(self, frame: pd.DataFrame) -> Array:
        return self.profiles[_positions(frame[self.name], self.levels)]


def _codes(column: pd.Series) -> tuple[Array, pd.Index]:
    """Each cell's position among the column's own levels, of which blank is the first."""
    return column.cat.codes.to_numpy(int) + 1, pd.Index([None, *column.cat.categories.tolist()], dtype=object)


def _positions(column: pd.Series, levels: pd.Index) -> Array:
    """Each cell's position among `levels`, or -1."""
    codes, own_levels = _codes(column)
    return levels.get_indexer(own_levels)[codes]
