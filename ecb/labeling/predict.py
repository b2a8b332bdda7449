"""Streaming a table through a fitted model into its output file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import Note
from ecb.labeling.classifier import TableModel
from ecb.tables.columns import UnreadableCells, read_frame
from ecb.tables.formats import open_table, reading
from ecb.tables.header import require
from ecb.tables.source import Progress, RawRows, Table
from ecb.tables.survey import Survey
from ecb.tables.writing import free_names, writer

ADDED = ("predicted", "confidence")
Watcher = Callable[[RawRows, Array, Array], None]
"""Sees each chunk, its class probabilities, and which of its rows have a given label."""


@dataclass(frozen=True)
class Written:
    n_rows: int
    added: list[str]
    notes: list[Note]


def open_further(path: Path, found: Survey) -> Table:
    """Open another file that has the columns in use, in any order. It needs no target."""
    used = [column.name for column in found.schema.columns]
    with reading(path):
        table = open_table(path, used, found.options)
        for name in used:
            require(name, table.names)
    return table


def added_columns(probabilities: Array, classes: list[str]) -> list[pa.Array]:
    predicted = pa.array(classes, pa.string()).take(probabilities.argmax(axis=1))
    return [predicted, pa.array(probabilities.max(axis=1).astype(float).round(4))]


def write_predictions(
    table: Table,
    path: Path,
    found: Survey,
    model: TableModel,
    progress: Progress,
    watch: Watcher | None = None,
) -> Written:
    """Write every row of `table` with its class. A given label is kept, with confidence 1."""
    names = [column.name for column in found.schema.columns]
    spellings = [require(name, table.names) for name in names]
    added, strays = free_names(table, ADDED), UnreadableCells()
    with reading(table.path), writer(path, table, added, found.schema.mark) as write:
        for rows in table.chunks(progress):
            features = RawRows(rows.cells.select(spellings).rename_columns(names), rows.numbers)
            probabilities = model.probabilities(read_frame(found.schema.columns, features, strays))
            predicted, confidence = added_columns(probabilities, found.classes)
            given = found.target.labels(rows, answers=table is found.table)
            write(rows, [pc.coalesce(given, predicted), pc.if_else(given.is_valid(), 1.0, confidence)])
            if watch:
                watch(rows, probabilities, np.asarray(given.is_valid()))
        n_rows = int(rows.numbers[-1])
        return Written(n_rows, added, strays.notes(n_rows))
