"""Adding a run to the results that a file holds, so that no split that ended well is ever lost."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ecb.bench.records import Status
from ecb.bench.runs import SERIES, read_runs, write_runs
from ecb.files import locked

# What a user asks for. A file's content may change between two runs that agree on these.
REQUEST = [name for name in SERIES if name != "data_fingerprint"]


class Merged(NamedTuple):
    runs: pd.DataFrame
    n_refused: int  # new results that were left out, because the stored ones are fuller


@dataclass
class _Result:
    """The rows of one series, as positions in a table."""

    data: str
    amount: int  # of unlabelled rows, where the protocol varies it
    recipe: tuple[str, ...] | None  # splits may be mixed only if this is known and equal
    rows: dict[int, int] = field(default_factory=dict)  # by split
    good: set[int] = field(default_factory=set)  # the splits that ended well


def add_runs(runs: pd.DataFrame, path: Path) -> Merged:
    """Merge `runs` into the file, which other processes may be adding to as well."""
    with locked(path):
        merged = merge_runs(read_runs(path), runs) if path.exists() else Merged(runs, 0)
        write_runs(merged.runs, path)
    return merged


def merge_runs(old: pd.DataFrame, new: pd.DataFrame) -> Merged:
    """A new result replaces the old one if it ended well on every split on which the old one did.

    Otherwise the old result stays, and gains the splits that it lacks if the same code made both.
    """
    both = pd.concat([_with_options_of(new, old), new], ignore_index=True)
    stored, n_refused = _results(both[: len(old)]), 0
    for request, results in _results(both[len(old) :]).items():
        for result in results:
            n_refused += not _place(result, stored[request])
    kept = [result for results in stored.values() for result in results]
    positions = [result.rows[split] for result in kept for split in sorted(result.rows)]
    return Merged(both.iloc[positions].reset_index(drop=True), n_refused)


def _with_options_of(new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """Version 0.1 did not record the options of a user's table, so its content has to identify it."""
    own = new[new["data_options"].str.contains(r"(?:^| )path=") & (new["data_fingerprint"] != "")]
    options = dict(zip(own["data_fingerprint"], own["data_options"], strict=True))
    found = old["data_fingerprint"].map(lambda fingerprint: options.get(fingerprint, "")).astype(str)
    return old.assign(data_options=old["data_options"].where(old["data_options"] != "", found))


def _results(runs: pd.DataFrame) -> dict[tuple[Any, ...], list[_Result]]:
    amounts = runs["n_unlabeled"].where(runs["protocol"] == "large_scale").fillna(-1)
    requests = zip(*(runs[name].tolist() for name in REQUEST), strict=True)
    found: dict[tuple[Any, ...], dict[tuple[str, int], _Result]] = defaultdict(dict)
    for row, request, amount in zip(runs.itertuples(), requests, amounts, strict=True):
        first = _Result(row.data_fingerprint, amount, _recipe(row))
        result = found[request].setdefault((row.data_fingerprint, amount), first)
        if row.split not in result.good:
            result.rows[row.split] = row.Index
        if row.status == Status.OK:
            result.good.add(row.split)
    return defaultdict(list, {request: list(results.values()) for request, results in found.items()})


def _recipe(row: Any) -> tuple[str, ...] | None:
    """The oracle's choice depends on the other splits, so its rows never mix."""
    return (row.recipe, row.versions) if row.recipe and row.tuning != "oracle" else None


def _place(new: _Result, stored: list[_Result]) -> bool:
    """Put a result among the stored ones of its request. False if it had to be left out."""
    if not new.data:  # absent data says nothing against a result
        stored[:] = [old for old in stored if old.data] or [new]
        return True
    for old in stored:
        if (old.data, old.amount) == (new.data, new.amount) and not old.good <= new.good:
            if new.recipe is None or new.recipe != old.recipe:
                return False
            old.rows |= {split: row for split, row in new.rows.items() if split not in old.good}
            old.good |= new.good
            return True
    replaced = [old for old in stored if not old.data or (old.amount == new.amount and old.good <= new.good)]
    stored.insert(stored.index(replaced[0]) if replaced else len(stored), new)
    stored[:] = [result for result in stored if result not in replaced]
    return True
