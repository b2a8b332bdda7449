"""Streaming a table through a fitted model into its output file."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array, one_hot, sample
from ecb.errors import Note
from ecb.labeling.classifier import TableClassifier
from ecb.labeling.shift import describe_shifts
from ecb.plus.estimate import Predictions
from ecb.tables.columns import UnreadableCells
from ecb.tables.formats import open_table, reading
from ecb.tables.header import require
from ecb.tables.source import Progress, RawRows, Table
from ecb.tables.survey import Lowest, Survey
from ecb.tables.writing import free_names, writer

ADDED = ("predicted", "confidence")
DECIMALS = 4
MOST_CONFIDENT = 0.9999  # 1 marks a given label, which is how a label typed into an output is told from one
COMPARED_ROWS = 5_000


@dataclass
class Tally:
    """What became of a file's rows. `predicted` and `n_unfamiliar` count those without a label."""

    added: list[str]
    predicted: Array
    n_rows: int = 0
    n_unfamiliar: int = 0
    n_labeled: int = 0
    n_wrong: int = 0  # labelled rows for which the model predicts another class
    n_learnt: int = 0  # labelled rows of a further file that repeat a labelled row of the first
    notes: list[Note] = field(default_factory=list)

    def add(self, given: pa.Array, predicted: pa.Array, decisions: Array, unfamiliar: Array) -> None:
        unlabeled = np.asarray(given.is_null())
        self.predicted += np.bincount(decisions[unlabeled], minlength=len(self.predicted))
        self.n_rows += len(given)
        self.n_unfamiliar += int(unfamiliar[unlabeled].sum())
        self.n_labeled += len(given) - given.null_count
        self.n_wrong += pc.sum(pc.not_equal(given, predicted), min_count=0).as_py()


class FileComparison:
    """Watches a further file go by, to compare its rows with those that the model was fitted on."""

    def __init__(self, found: Survey) -> None:
        self._found, self._rng, self._rows = found, np.random.default_rng(0), Lowest(COMPARED_ROWS)
        self._learnt = _fingerprints(found.schema.read(found.sample.take(np.flatnonzero(found.codes >= 0))))
        self.n_learnt = 0

    def add(self, rows: RawRows, typed: pd.DataFrame, labeled: Array) -> None:
        self._rows.add(rows, self._rng.random(len(rows)))
        self.n_learnt += int(_fingerprints(typed[labeled]).isin(self._learnt).sum())

    def notes(self) -> list[Note]:
        schema, rows = self._found.schema, self._found.sample
        fitted = schema.read(rows.take(sample(np.arange(len(rows)), COMPARED_ROWS, self._rng)))
        return list(map(Note, describe_shifts(schema.columns, fitted, schema.read(self._rows.rows()))))


def _fingerprints(typed: pd.DataFrame) -> pd.Series:
    return pd.util.hash_pandas_object(typed, index=False)


def open_further(path: Path, found: Survey) -> Table:
    """Open another file that has the columns in use, in any order. It needs no target."""
    used = [column.name for column in found.schema.columns]
    with reading(path):
        table = open_table(path, used, found.options)
        for name in used:
            require(name, table.names)
    return table


def added_names(classes: list[str], probabilities: bool) -> list[str]:
    return [*ADDED, *(f"probability_{name}" for name in classes if probabilities)]


def predicted_columns(predictions: Predictions, classes: list[str]) -> tuple[pa.Array, pa.Array]:
    """The class that was decided on for each row, and its probability."""
    decisions = predictions.decisions
    confidence = _rounded(predictions.probabilities[np.arange(len(decisions)), decisions])
    return pa.array(classes, pa.string()).take(decisions), pa.array(confidence)


def _rounded(probabilities: Array) -> Array:
    return np.minimum(probabilities.astype(float).round(DECIMALS), MOST_CONFIDENT)


def _probability_columns(predictions: Predictions, given: pa.Array, classes: list[str]) -> list[pa.Array]:
    codes = np.asarray(pc.index_in(given, pa.array(classes, pa.string())).fill_null(-1))
    values, labeled = _rounded(predictions.probabilities), np.asarray(given.is_valid())
    values[labeled] = one_hot(codes[labeled], len(classes))
    return list(map(pa.array, values.T))


def write_predictions(
    table: Table, path: Path, found: Survey, fitted: TableClassifier, probabilities: bool, progress: Progress
) -> Tally:
    """Write every row of `table` with its class. A given label is kept, with confidence 1."""
    classes, unreadable = found.classes, UnreadableCells()
    comparison = None if table is found.table else FileComparison(found)
    tally = Tally(free_names(table, added_names(classes, probabilities)), np.zeros(len(classes), int))
    with reading(table.path), writer(path, table, tally.added, found.schema.mark) as write:
        for rows in table.chunks(progress):
            typed = found.schema.read(rows, unreadable)
            given = found.target.labels(rows, answers=table is found.table)
            predictions, unfamiliar = fitted.classify(typed)
            predicted, confidence = predicted_columns(predictions, classes)
            added = [pc.coalesce(given, predicted), pc.if_else(given.is_valid(), 1.0, confidence)]
            if probabilities:
                added += _probability_columns(predictions, given, classes)
            write(rows, added)
            tally.add(given, predicted, predictions.decisions, unfamiliar)
            if comparison:
                comparison.add(rows, typed, np.asarray(given.is_valid()))
        tally.notes = unreadable.notes(tally.n_rows)
        if comparison:
            tally.notes += comparison.notes()
            tally.n_learnt = comparison.n_learnt
    return tally
