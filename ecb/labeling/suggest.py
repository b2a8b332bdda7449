"""The rows most worth labelling next: those the model is least sure of, spread over the data."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from ecb.core.arrays import Array
from ecb.labeling.classifier import TableModel
from ecb.labeling.predict import ADDED, added_columns
from ecb.tables.columns import read_frame
from ecb.tables.source import RawRows
from ecb.tables.survey import Lowest, Survey
from ecb.tables.writing import free_names, writer

CANDIDATES_PER_ROW = 5


class Suggestions:
    """Watches the predictions go by, and keeps the unlabelled rows whose two best classes are closest."""

    def __init__(self, count: int) -> None:
        self._count, self._doubtful = count, Lowest(CANDIDATES_PER_ROW * count)

    def watch(self, rows: RawRows, probabilities: Array, labeled: Array) -> None:
        self._doubtful.add(rows, np.where(labeled, np.inf, margins(probabilities)))

    def write(self, path: Path, found: Survey, model: TableModel) -> list[int]:
        """Write the chosen rows, and return their numbers among the data rows."""
        rows, probabilities = self._doubtful.rows(), np.empty((0, len(found.classes)))
        if len(rows):
            X = model.encoder.transform(read_frame(found.schema.columns, rows))
            probabilities = model.model.probabilities(X)
            chosen = spread(X, 1 - margins(probabilities), self._count)
            rows, probabilities = rows.take(chosen), probabilities[chosen]
        with writer(path, found.table, free_names(found.table, [*ADDED, "row"]), found.schema.mark) as write:
            write(rows, [*added_columns(probabilities, found.classes), pa.array(rows.numbers)])
        return rows.numbers.tolist()


def margins(probabilities: Array) -> Array:
    best = np.partition(probabilities, -2, axis=1)
    return best[:, -1] - best[:, -2]


def spread(X: Array, doubt: Array, count: int) -> Array:
    """The most doubtful row, then each time the row with most doubt times distance from those before it.

    The most doubtful rows alone are often near copies, and one label would settle them all.
    """
    chosen = [int(doubt.argmax())]
    distances = np.full(len(X), np.inf)
    while len(chosen) < min(count, len(X)):
        distances = np.minimum(distances, np.linalg.norm(X - X[chosen[-1]], axis=1))
        worth = doubt * distances
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
    return np.array(chosen)
