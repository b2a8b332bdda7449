"""The table of runs: one row a split, built from the cells' records, and kept in a file."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ecb.bench.records import Record, Status
from ecb.errors import InputError
from ecb.files import atomic

COLUMNS = [
    *("experiment", "dataset", "algo", "settings", "tuning", "labels", "split", "seed", "status", "error"),
    *("fit_seconds", "predict_seconds", "cpu_seconds", "peak_mb", "balanced_error", "fold_oracle_error"),
    *("variant", "grid", "protocol", "scaling", "n_unlabeled", "n_rows", "n_features", "n_classes"),
    *("message", "curve", "data_fingerprint", "split_fingerprint", "source", "versions"),
    *("data_options", "recipe"),
]
SINCE_0_2 = ["data_options", "recipe"]  # older files lack these
COUNTS = ["split", "seed", "n_unlabeled", "n_rows", "n_features", "n_classes"]
MEASURES = ["labels", *(name for name in COLUMNS if name.endswith(("error", "seconds", "_mb")))]
TEXTS = [name for name in COLUMNS if name not in COUNTS + MEASURES]
USERS_TEXTS = ("experiment", "dataset", "data_options", "algo", "variant", "message")
DATA = ["dataset", "data_options", "data_fingerprint"]
# Rows that agree on these, and under the large-scale protocol on `n_unlabeled`, are the splits of one result.
SERIES = ["experiment", "protocol", "scaling", *DATA, "algo", "variant", "tuning", "grid", "labels", "seed"]
FORMULA = r"^(?='*[=+\-@\t\r])"  # text that a spreadsheet would run, or that looks like our escape of it


def build_runs(records: Iterable[Record]) -> pd.DataFrame:
    """A row a record. Only the oracle leaves several scores, of which the best on average is taken."""
    records, errors = list(records), defaultdict(list)
    for heading, outcome in records:
        if len(outcome.scores) > 1:
            errors[replace(heading, split=0)].append([score.error for score in outcome.scores])
    best = {series: int(np.mean(table, axis=0).argmin()) for series, table in errors.items()}
    rows = [_row(record, best.get(replace(record.heading, split=0), 0)) for record in records]
    return typed_runs(pd.DataFrame(rows, columns=COLUMNS))


def _row(record: Record, chosen: int) -> dict[str, Any]:
    heading, outcome = record
    row = vars(heading) | {name: value for name, value in vars(outcome).items() if value is not None}
    row["status"] = outcome.status.value
    if outcome.scores:
        row |= vars(outcome.scores[chosen])
        if heading.tuning == "oracle":
            row["fold_oracle_error"] = min(score.error for score in outcome.scores)
    return row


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
    """The table that `write_runs` wrote, in this or an earlier version, with any columns added by hand."""
    try:
        return _parse(path)
    except (ValueError, TypeError, OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise InputError(f"cannot read the runs in {path}: {cause}; restore the file or move it") from error


def _parse(path: Path) -> pd.DataFrame:
    header = pd.read_csv(path, nrows=0).columns
    if missing := [name for name in COLUMNS if name not in [*header, *SINCE_0_2]]:
        raise ValueError(f"split at commas, its first line has no column {missing[0]!r}")
    numbers = COUNTS + MEASURES
    types = {name: float if name in numbers else str for name in header}
    runs = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=dict.fromkeys(numbers, [""]))
    runs = typed_runs(runs.reindex(columns=[*COLUMNS, *header.difference(COLUMNS, sort=False)]))
    damaged = ~runs["status"].isin(list(Status)) | runs[["labels", "split", "seed"]].isna().any(axis=1)
    if damaged.any():
        raise ValueError(f"its row {damaged.argmax() + 1:,} is damaged")
    for name in USERS_TEXTS:
        runs[name] = runs[name].map({text: _unescape(text) for text in runs[name].unique()})
    return typed_runs(runs)


def typed_runs(runs: pd.DataFrame) -> pd.DataFrame:
    """Each column in its type, with "" for absent text."""
    types = dict.fromkeys(COUNTS, "Int64") | dict.fromkeys(MEASURES, float) | dict.fromkeys(TEXTS, str)
    return runs.astype(dict.fromkeys(TEXTS, object)).fillna(dict.fromkeys(TEXTS, "")).astype(types)


def _escape(text: str) -> str:
    return re.sub(FORMULA, "'", text)


def _unescape(text: str) -> str:
    return text.removeprefix("'") if re.match(FORMULA, text) else text
