"""Files that an earlier run wrote and a person may have typed into since."""

import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.labeling.respelling import differing
from ecb.tables import cells
from ecb.tables.formats import open_table, reading
from ecb.tables.header import match
from ecb.tables.options import Options
from ecb.tables.source import RawRows, Table
from ecb.tables.survey import prediction_pairs
from ecb.tables.target import Target
from ecb.tables.writing import split_name

LEGACY_ENCODING = "cp1252"  # of Excel's plain "CSV" in the Americas and western Europe


def open_saved(path: Path, options: Options) -> Table:
    """Open a file that was written as UTF-8, and that a spreadsheet may have saved in its own encoding."""
    options = replace(options, sheet=None)
    try:
        return open_table(path, [options.target], replace(options, encoding="utf-8"))
    except InputError as error:
        if not error.remedy or error.remedy.setting != "encoding":
            raise
    encoding = LEGACY_ENCODING if options.encoding == "utf-8" else options.encoding
    return open_table(path, [options.target], replace(options, encoding=encoding))


def typed_labels(rows: RawRows, target: Target) -> Array:
    """Which rows of an output have a label that the run did not know.

    A run repeats each label that it knows as the prediction, with confidence 1.
    """
    labels = target.labels(rows, answers=False)
    typed = np.array(labels.is_valid())
    if pairs := prediction_pairs(rows.cells.column_names):
        predicted, confidence = (rows[name].filter(typed) for name in pairs[-1])
        changed = differing(predicted, labels.drop_null())
        typed[typed] = changed | ~cells.matches(cells.trimmed(confidence), r"^1([.,]0*)?$")
    return typed


def has_typed_labels(path: Path, options: Options, target: Target) -> bool:
    """Whether replacing this file could lose labels. It could if the file has the target but is damaged."""
    table = None
    try:
        with reading(path):
            table = open_saved(path, options)
            if not match(target.name, table.names):
                return False
            return any(typed_labels(rows, target).any() for rows in table.chunks())
    except InputError:
        return table is not None


def keep_copy(path: Path) -> Path:
    """Copy `out.csv` to `out.edited.csv`, or to `out.edited-2.csv` and so on if that exists."""
    names = (beside(path, f"edited-{n}" if n > 1 else "edited") for n in count(1))
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))


def beside(path: Path, word: str) -> Path:
    """`out.csv` and `new` give `out.new.csv`."""
    stem, ending = split_name(path)
    return path.with_name(f"{stem}.{word}{ending}")
