"""Taking published rows in place of running their cells, and checking a sample of those rows."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.bench.plan import Entry
from ecb.bench.records import Status
from ecb.bench.runs import SERIES
from ecb.bench.store import Store

CELLS_A_METHOD = 2
QUICK_SECONDS = 1.0  # the sample is drawn from results whose every split took less than this

Run = Callable[[list[Entry], Store], pd.DataFrame]


class Reuse(NamedTuple):
    """Which entries of a plan, by position, the published rows stand for."""

    rows: pd.DataFrame  # the current rows, indexed by their entries' positions
    outdated: list[int]  # published, but from other code or settings
    missing: list[int]
    without_data: list[int]

    @property
    def left(self) -> list[int]:
        return sorted([*self.outdated, *self.missing, *self.without_data])


def find_current(entries: list[Entry], published: pd.DataFrame) -> Reuse:
    """A result is current if it has all the planned splits, made by the same code, settings and data."""
    published = published.reset_index(drop=True)
    is_absent_library = (published["status"] == Status.DECLINED) & (published["protocol"] != "large_scale")
    usable = published[~published["status"].isin([Status.FAILED, Status.NO_DATA]) & ~is_absent_library]
    stored: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
    for position, split, *key in usable[["split", *SERIES, "recipe"]].itertuples():
        stored[tuple(key)].setdefault(split, position)
    known_series = {key[:-1] for key in stored}
    current: dict[int, int] = {}
    outdated: list[int] = []
    missing: list[int] = []
    for key, planned in _results(entries).items():
        found = stored.get(key, {})
        # The oracle chooses by the mean over the splits, so its rows hold for those splits alone.
        is_oracle = entries[min(planned.values())].row.tuning == "oracle"
        if planned.keys() == found.keys() or (planned.keys() < found.keys() and not is_oracle):
            current |= {place: found[split] for split, place in planned.items()}
        elif key[:-1] in known_series and not found:
            outdated += planned.values()
        else:
            missing += planned.values()
    rows = published.loc[list(current.values())].set_axis(list(current))
    return Reuse(rows, outdated, missing, [place for place, entry in enumerate(entries) if not entry.cell])


def _results(entries: list[Entry]) -> dict[tuple[object, ...], dict[int, int]]:
    """The entries' positions, by result and split."""
    results: dict[tuple[object, ...], dict[int, int]] = defaultdict(dict)
    for place, (row, _, cell) in enumerate(entries):
        if cell is not None:
            results[tuple(getattr(row, name) for name in [*SERIES, "recipe"])][row.split] = place
    return results


def check_sample(entries: list[Entry], rows: pd.DataFrame, run: Run) -> pd.DataFrame:
    """Some reused rows of every method that can run here, with their errors `recomputed`."""
    sample = _sample(rows)
    with tempfile.TemporaryDirectory() as folder:  # an empty store, so that every cell really runs
        again = run([entries[place] for place in sample.index], Store(Path(folder)))
    return sample.assign(recomputed=again["error"].to_numpy())[again["status"].to_numpy() != Status.DECLINED]


def _sample(rows: pd.DataFrame) -> pd.DataFrame:
    """For each method, random rows of its quick results, or one of its quickest result if none is quick."""
    rows = rows[(rows["status"] == Status.OK) & (rows["tuning"] != "oracle")]
    # Splits share work, so only the slowest shows what one costs alone.
    seconds = rows.groupby([*SERIES, "recipe"])["cpu_seconds"].transform("max")
    rng, chosen = np.random.default_rng(0), []
    for _, costs in seconds.groupby(rows["algo"], sort=False):
        quick = costs.index[costs < QUICK_SECONDS]
        chosen += list(rng.permutation(quick)[:CELLS_A_METHOD]) if len(quick) else [costs.idxmin()]
    return rows.loc[sorted(chosen)]
