"""A user's fully labelled table as a data set of the benchmark."""

import logging
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ecb.datasets.dataset import Dataset, fingerprint
from ecb.errors import InputError, Remedy, unknown
from ecb.tables.columns import UnreadableCells, read_frame
from ecb.tables.formats import reading
from ecb.tables.header import quote
from ecb.tables.options import Options
from ecb.tables.survey import survey
from ecb.tables.writing import split_name

_OPTIONS = {option.name: option.default for option in fields(Options) if option.name != "unlabeled"}
_KEYS = ("format", "name", "path", *_OPTIONS)
_log = logging.getLogger(__name__)


def open_table_dataset(spec: Mapping[str, Any]) -> Dataset:
    """Read the table that `spec`, with the keys of `conf/dataset/file.yaml`, describes.

    `X` is a data frame of floats, categoricals and text for `Encoder`. Columns left out are logged.
    """
    options, path = _options(spec), Path(str(spec["path"])).expanduser()
    return _open(path, options, str(spec.get("name") or split_name(path)[0]))


def _open(path: Path, options: Options, title: str) -> Dataset:
    found = survey(path, options, bounded=False, fully_labeled=True)
    with reading(path):
        if blank := found.n_rows - np.count_nonzero(found.codes >= 0):
            raise InputError(
                f"column {quote(found.options.target)} is blank in {blank:,} of {found.n_rows:,} rows, such "
                f"as data row {found.sample.numbers[found.codes.argmin()]:,}; the benchmark needs every "
                "label, and ecb-label fills in missing ones"
            )
        X = read_frame(found.schema.columns, found.sample, unreadable := UnreadableCells())
        notes = [note.cause for note in (*found.schema.notes, *unreadable.notes(found.n_rows))]
    for note in [*(f"ignored {quote(name)}: {why}" for name, why in found.schema.ignored.items()), *notes]:
        _log.info("%s: %s", path.name, note)
    return Dataset(title, X, found.codes, frame_fingerprint(X, found.codes))


def frame_fingerprint(X: pd.DataFrame, codes: np.ndarray) -> str:
    return fingerprint(np.array(X.columns, dtype=object), *(_content(X[name]) for name in X), codes)


def _content(column: pd.Series) -> Any:
    if column.dtype == "category":
        return column.cat.codes
    return column.to_numpy(object, na_value="") if column.dtype == "string" else column


def _options(spec: Mapping[str, Any]) -> Options:
    for key in spec:
        if key not in _KEYS:
            raise unknown("key", f"dataset.{key}", _KEYS)
    for key, meaning in (("path", "the file"), ("target", "the column of labels")):
        if spec.get(key) is None:
            raise InputError(
                f"the table's {key} is not set", Remedy(f"name {meaning} with", f"dataset.{key}")
            )
    # YAML reads a column called 2024 as a number.
    values: dict[str, Any] = {}
    for key, default in _OPTIONS.items():
        if (value := spec.get(key)) is not None:
            listed = [value] if isinstance(value, str | int | float) else value
            values[key] = tuple(map(str, listed)) if default == () else str(value)
    return Options(**values, unlabeled=("",))  # only a blank is no label
