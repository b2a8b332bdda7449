"""Features of numeric columns, on a common scale that no single cell can spoil."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ecb.core.arrays import Array

WILD_GAP = 2.0  # wild cells lie beyond a gap this many times as wide as the values before it
WILD_SHARE = 0.05  # more cells than this are a group in their own right, unless all hold one value
KNEE = 1.5  # a column stays about linear within this multiple of its 10% to 90% range
FARTHEST_FITTED = 8.0  # standard deviations: far from other rows, yet not enough to steer a model alone
FARTHEST = 100.0  # bounds the rows that come after the fit


class Piece(NamedTuple):
    """One feature: a column clipped to `low` and `high`, with its tails drawn in by an arcsinh."""

    column: int
    low: float
    high: float
    origin: float
    knee: float
    is_indicator: bool = False


@dataclass(frozen=True)
class NumberFeatures:
    """A standardised feature for each column, one for its wild cells on either side, and one for blanks."""

    names: list[str]
    pieces: pd.DataFrame
    center: Array
    spread: Array
    with_blanks: Array

    @classmethod
    def fit(cls, frame: pd.DataFrame) -> Self:
        values = frame.to_numpy(float, na_value=np.nan)
        pieces = pd.DataFrame([piece for column in enumerate(values.T) for piece in _pieces(*column)])
        bent = _bend(values, pieces)
        center = bent.mean(axis=0, dtype=float)
        least_spread = np.abs(bent - center).max(axis=0) / FARTHEST_FITTED
        spread = np.maximum(bent.std(axis=0, dtype=float), least_spread)
        # Indicators stay 0 or 1: standardised, a rare one would outweigh every other column.
        indicators = pieces["is_indicator"].to_numpy()
        center[indicators] = -np.arcsinh(pieces["origin"][indicators])
        spread[indicators | (spread == 0)] = np.arcsinh(1)
        with_blanks = np.flatnonzero(np.isnan(values).any(axis=0))
        return cls(list(frame), pieces, center.astype(np.float32), spread.astype(np.float32), with_blanks)

    @property
    def sources(self) -> list[str]:
        return [self.names[column] for column in (*self.pieces["column"], *self.with_blanks)]

    def transform(self, frame: pd.DataFrame) -> Array:
        values = frame[self.names].to_numpy(float, na_value=np.nan)
        scaled = (_bend(values, self.pieces) - self.center) / self.spread
        scaled.clip(-FARTHEST, FARTHEST, out=scaled)
        return np.hstack([scaled, np.isnan(values[:, self.with_blanks])])


def _bend(values: Array, pieces: pd.DataFrame) -> Array:
    """Each piece's value before it is standardised. A blank cell lies at the origin."""
    low, high, origin, knee = pieces[["low", "high", "origin", "knee"]].to_numpy().T
    offsets = values[:, pieces["column"]]
    offsets.clip(low, high, out=offsets)
    offsets -= origin
    with np.errstate(over="ignore"):
        offsets /= knee
        return np.arcsinh(np.nan_to_num(offsets.astype(np.float32), copy=False))


def _pieces(column: int, values: Array) -> Iterator[Piece]:
    """The usual range of a column, then the stretches beyond it that hold wild cells."""
    cells = np.sort(values[np.isfinite(values)]) if np.isfinite(values).any() else np.zeros(1)
    low, high = -_wild_bound(-cells[::-1]), _wild_bound(cells)
    usual = cells[(low <= cells) & (cells <= high)]
    median = usual[(len(usual) - 1) // 2]
    is_indicator = bool(np.all((usual == 0) | (usual == 1)))
    knee = 1.0 if is_indicator else _knee(usual, median)
    yield Piece(column, low, high, median, knee, is_indicator)
    if np.isfinite(low):
        yield Piece(column, -np.inf, low, low, knee)
    if np.isfinite(high):
        yield Piece(column, high, np.inf, high, knee)


def _knee(cells: Array, median: float) -> float:
    """Cells at the median are left out, so that a column of mostly zeros is measured by its other values."""
    others = cells[cells != median]
    if not len(others):
        return abs(median) or 1.0
    tenth = len(others) // 10
    return KNEE * (max(others[-1 - tenth], median) - min(others[tenth], median))


def _wild_bound(cells: Array) -> float:
    """The largest of the sorted cells that is not wild, or infinity if none above it is."""
    # The smallest and largest values may be sentinels such as -9999, however many cells hold them.
    start, stop = cells.searchsorted(cells[0], "right"), cells.searchsorted(cells[-1], "left")
    if start >= stop:
        return np.inf
    inner = cells[start:stop]
    others = inner[inner != cells[len(cells) // 2]]  # or both quartiles of a column of mostly zeros are zero
    reference = others if len(others) else inner
    quarter = len(reference) // 4
    lower_quartile, upper_quartile = reference[quarter], reference[-1 - quarter]
    # The values before a gap may all be equal. Their width is then the step to the nearest other value.
    below = cells[cells.searchsorted(lower_quartile) - 1]
    above = cells[cells.searchsorted(lower_quartile, "right")]
    least_width = min(lower_quartile - below, above - lower_quartile)
    n_usual = min(stop, int((1 - WILD_SHARE) * len(cells)))
    first = max(cells.searchsorted(upper_quartile), n_usual - 1)
    widths = np.maximum(cells[first:stop] - lower_quartile, least_width)
    gaps = np.flatnonzero(np.diff(cells[first : stop + 1]) > WILD_GAP * widths)
    return cells[first + gaps[0]] if len(gaps) else np.inf
