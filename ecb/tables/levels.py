"""Features of a categorical column: an indicator a level, for a bounded number of levels."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ecb.core.arrays import Array

COMMON_LEVELS = 256  # a column's commonest levels have an indicator whether or not they are labelled
LABELED_LEVELS = 2048  # shared by a table's columns, for rarer levels that occur in labelled rows


@dataclass(frozen=True)
class LevelFeatures:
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
        codes, levels = _codes(frame[self.name])
        indicators = np.zeros((len(frame), len(self.levels) + 1), bool)
        indicators[np.arange(len(frame)), self.levels.get_indexer(levels)[codes]] = True  # -1 is the last
        return indicators if self.pooled else indicators[:, :-1]


def _codes(column: pd.Series) -> tuple[Array, pd.Index]:
    """Each cell's position among the levels, of which blank is the first."""
    return column.cat.codes.to_numpy(int) + 1, pd.Index([None, *column.cat.categories], dtype=object)
