"""Building tables and figures on the published rows that are current, and saying which rows were which."""

from pathlib import Path

import numpy as np
import pandas as pd

from ecb.bench.plan import Entry
from ecb.bench.reuse import Run, check_sample, find_current
from ecb.bench.runs import read_runs
from ecb.bench.store import Store
from ecb.cli import display
from ecb.report.naming import listed

MAX_NAMED = 6


def run_with_published(entries: list[Entry], records: Path, store: Store, run: Run) -> pd.DataFrame:
    """The table of runs, for which only a sample and the cells that `records` lacks are computed."""
    reuse = find_current(entries, read_runs(records))
    display.note(f"{len(reuse.rows):,} rows are current in {records}, and are taken from there")
    for places, reason in ((reuse.outdated, "outdated"), (reuse.missing, "missing")):
        if places:
            names = _some([entries[place].row.algo for place in places])
            display.note(f"{len(places):,} rows are {reason} there, and are computed: {names}")
    if len(reuse.rows):
        _show_agreement(check_sample(entries, reuse.rows, run))
    computed = run([entries[place] for place in reuse.left], store).set_axis(reuse.left)
    return pd.concat([reuse.rows, computed]).sort_index().reset_index(drop=True)


def _show_agreement(sample: pd.DataFrame) -> None:
    gaps = (sample["recomputed"] - sample["error"]).abs()
    differing = sample[~np.isclose(gaps, 0)]
    text = (
        f"recomputed {len(sample)} of them, from {sample['algo'].nunique()} methods: "
        f"{len(sample) - len(differing)} have the same error"
    )
    for row in differing.itertuples():
        text += f"; {row.algo} on {row.dataset} has {row.recomputed:.2f}% for {row.error:.2f}%"
    display.note(f"{text}. Add recompute=all to take no row on trust")


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    if len(names) > MAX_NAMED:
        names[MAX_NAMED - 1 :] = [f"{len(names) - MAX_NAMED + 1} other methods"]
    return listed(names)
