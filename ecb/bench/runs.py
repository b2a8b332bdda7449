"""The table of runs: one row a split, built from the cells' records."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ecb.files import atomic

COLUMNS = [
    *("experiment", "dataset", "algo", "settings", "tuning", "labels", "split", "seed", "status", "error"),
    *("fit_seconds", "predict_seconds", "cpu_seconds", "peak_mb", "balanced_error", "fold_oracle_error"),
    *("variant", "grid", "protocol", "scaling", "n_unlabeled", "n_rows", "n_features", "n_classes"),
    *("message", "curve", "data_fingerprint", "split_fingerprint", "source", "versions"),
]
COUNTS = ["split", "seed", "n_unlabeled", "n_rows", "n_features", "n_classes"]
MEASURES = ["labels", *(name for name in COLUMNS if name.endswith(("error", "seconds", "_mb")))]
TEXTS = [name for name in COLUMNS if name not in COUNTS + MEASURES]
USERS_TEXTS = ("experiment", "dataset", "algo", "variant", "message")
# Rows that agree on these are the splits of one result.
SERIES = [
    "experiment",
    "protocol",
    "scaling",
    "dataset",
    "algo",
    "variant",
    "tuning",
    "grid",
    "labels",
    "seed",
]
FORMULA = r"^(?='*[=+\-@\t\r])"  # text that a spreadsheet would run, or that looks like our escape of it


def build_runs(records: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """Each record's chosen trial as a row. Only `tuning=oracle` leaves more than one to choose from."""
    series = defaultdict(list)
    for record in records:
        series[tuple(record[name] for name in [*SERIES, "amount"])].append(record)
    rows = []
    for members in series.values():
        errors = [[trial["error"] for trial in record["trials"]] for record in members if "trials" in record]
        best = int(np.mean(errors, axis=0).argmin()) if errors else 0
        for record in members:
            row = record | (record["trials"][best] if "trials" in record else {})
            if record["tuning"] == "oracle" and "trials" in record:
                row["fold_oracle_error"] = min(trial["error"] for trial in record["trials"])
            rows.append(row)
    return _typed(pd.DataFrame(rows, columns=COLUMNS))


def write_runs(runs: pd.DataFrame, path: Path) -> None:
    # Errors keep more digits, so that means that tie still do when read back.
    table = runs.round({name: 12 if name.endswith("error") else 6 for name in MEASURES[1:]})
    table["labels"] = table["labels"].map("{:.10g}".format)
    for name in USERS_TEXTS:
        table[name] = table[name].map({text: _escape(text) for text in table[name].unique()})
    compression = (
        {"method": "gzip", "compresslevel": 6, "mtime": 0, "filename": ""} if path.suffix == ".gz" else None
    )
    with atomic(path) as draft, draft.open("wb") as stream:
        table.to_csv(stream, index=False, compression=compression, lineterminator="\n")


def read_runs(path: Path) -> pd.DataFrame:
    blanks = dict.fromkeys(COUNTS + MEASURES, [""])
    runs = pd.read_csv(path, dtype=dict.fromkeys(TEXTS, str), keep_default_na=False, na_values=blanks)
    for name in USERS_TEXTS:
        runs[name] = runs[name].map({text: _unescape(text) for text in runs[name].unique()})
    return _typed(runs)


def update_runs(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """New results replace old ones of the same series, but absent data never replaces a result."""
    both = pd.concat([old.assign(age=1), new.assign(age=0)], ignore_index=True)
    both["age"] += 2 * (both["status"] == "no data")
    groups = both.groupby(SERIES, sort=False)
    kept = both[both["age"] == groups["age"].transform("min")]
    return kept.loc[groups.ngroup()[kept.index].sort_values(kind="stable").index, COLUMNS].reset_index(
        drop=True
    )


def _typed(runs: pd.DataFrame) -> pd.DataFrame:
    types = dict.fromkeys(COUNTS, "Int64") | dict.fromkeys(MEASURES, float) | dict.fromkeys(TEXTS, str)
    return runs.astype(dict.fromkeys(TEXTS, object)).fillna(dict.fromkeys(TEXTS, "")).astype(types)


def _escape(text: str) -> str:
    return re.sub(FORMULA, "'", text)


def _unescape(text: str) -> str:
    return text.removeprefix("'") if re.match(FORMULA, text) else text
