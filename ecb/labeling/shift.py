"""Columns whose values in a further file are unlike those that the model was fitted on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from ecb.core.arrays import Array
from ecb.tables.columns import Column, DateColumn, TextColumn
from ecb.tables.header import quote

# A shift must be both large and beyond chance, so that neither a huge file nor a tiny one cries wolf.
LARGE_SHARE = 0.3
OUTSIDE_SHARE = 0.03  # values beyond the fitted range matter sooner: most of a column may be zeros
CHANCE = 1e-4  # low, because every column is tested
WILD_SHARE = 0.002  # of the fitted values at each end, which are left out of their range
TEXT_LENGTH_RATIO = 3


def describe_shifts(columns: list[Column], fitted: pd.DataFrame, further: pd.DataFrame) -> Iterator[str]:
    """A sentence for each column that has shifted between two typed samples."""
    for column in columns:
        old, new = fitted[column.name], further[column.name]
        if change := _blanks(old, new) or _values(column, old.dropna(), new.dropna()):
            yield f"column {quote(column.name)} {change}"


def _blanks(old: pd.Series, new: pd.Series) -> str | None:
    if new.isna().all() and old.notna().mean() > 0.5:
        return "is all blank, or has no value that the model knows"
    if _shares_differ(old.isna().to_numpy(), new.isna().to_numpy(), LARGE_SHARE):
        return f"is blank or unknown in {new.isna().mean():.0%} of the rows, against {old.isna().mean():.0%}"
    return None


def _values(column: Column, old: pd.Series, new: pd.Series) -> str | None:
    if old.empty or new.empty:
        return None
    if isinstance(old.dtype, pd.CategoricalDtype):
        return _levels(old, new)
    if isinstance(column, TextColumn):
        return _lengths(old.str.len().to_numpy(float), new.str.len().to_numpy(float))
    if _has_moved(old.to_numpy(), new.to_numpy()):
        return f"has shifted: it runs from {_span(column, new)}, against {_span(column, old)}"
    return None


def _levels(old: pd.Series, new: pd.Series) -> str | None:
    before, after = old.value_counts(normalize=True), new.value_counts(normalize=True)
    level = (after - before).abs().idxmax()
    if _shares_differ((old == level).to_numpy(), (new == level).to_numpy(), LARGE_SHARE):
        return f"has shifted: {after[level]:.0%} of it is {quote(str(level))}, against {before[level]:.0%}"
    return None


def _lengths(old: Array, new: Array) -> str | None:
    before, after = np.median(old), np.median(new)
    if max(before, after) > TEXT_LENGTH_RATIO * min(before, after) and _has_moved(old, new):
        return f"has shifted: its texts have about {after:,.0f} characters, against {before:,.0f}"
    return None


def _has_moved(old: Array, new: Array) -> bool:
    low, high = np.quantile(old, [WILD_SHARE, 1 - WILD_SHARE])
    if _shares_differ((old < low) | (old > high), (new < low) | (new > high), OUTSIDE_SHARE):
        return True
    test = stats.ks_2samp(old, new, method="asymp")
    return bool(test.statistic >= LARGE_SHARE and test.pvalue < CHANCE)


def _shares_differ(old: Array, new: Array, gap: float) -> bool:
    if abs(new.mean() - old.mean()) < gap:
        return False
    return bool(stats.fisher_exact([[rows.sum(), (~rows).sum()] for rows in (old, new)]).pvalue < CHANCE)


def _span(column: Column, values: pd.Series) -> str:
    ends = values.quantile([0.01, 0.99], interpolation="nearest")
    if isinstance(column, DateColumn):
        low, high = (np.datetime64(round(day * 24 * 60), "m") for day in ends)
        return f"{low} to {high}"
    return "{:.4g} to {:.4g}".format(*ends)
