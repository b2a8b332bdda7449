"""A table in a file of any format, which can be read again and again in chunks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.tables.header import distinct_names

MAX_COLUMNS = 5_000
CHUNK_CELLS = 2_000_000
MIN_CHUNK_ROWS = 1_200  # with fewer, the fixed cost of each column outweighs that of its cells
MAX_CHUNK_ROWS = 100_000
Progress = Callable[[float], None]


class NoRowsError(InputError):
    """A table that has a header and nothing else."""


@dataclass(frozen=True)
class RawRows:
    """Cells as the file has them, null where blank, and each row's number among the data rows, from 1."""

    cells: pa.Table
    numbers: Array

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, name: str) -> pa.Array:
        column = self.cells[name]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def take(self, positions: Array) -> "RawRows":
        return RawRows(self.cells.take(positions), self.numbers[positions])

    @staticmethod
    def join(parts: Sequence["RawRows"]) -> "RawRows":
        return RawRows(pa.concat_tables(p.cells for p in parts), np.concatenate([p.numbers for p in parts]))


class Table(ABC):
    """`header` holds the column names as written, `names` a distinct and tidy name for each."""

    delimiter: str | None = None
    byte_order_mark = False
    index_names: Sequence[str] = ()  # columns that only name the rows

    def __init__(self, path: Path, header: Sequence[str], title_rows: int = 0) -> None:
        if not any(cell.strip() for cell in header):
            raise InputError("the file is empty")
        if len(header) > MAX_COLUMNS:
            raise InputError(f"{len(header):,} columns are more than the limit of {MAX_COLUMNS:,}")
        self.path, self.header, self.title_rows = path, list(header), title_rows
        self.names = distinct_names(header)
        self.chunk_rows = int(np.clip(CHUNK_CELLS // len(header), MIN_CHUNK_ROWS, MAX_CHUNK_ROWS))

    @abstractmethod
    def _blocks(self) -> Iterator[tuple[pa.Table, float]]:
        """Consecutive rows, with the share of the file that has been read."""

    def stored_values(self, name: str) -> Mapping[str, Any]:
        """The numbers, dates and truth values that a column's cells stand for, if they are read as text."""
        return {}

    def chunks(self, progress: Progress | None = None) -> Iterator[RawRows]:
        count = 0
        for block, share in self._blocks():
            for start in range(0, len(block), self.chunk_rows):
                cells = block.slice(start, self.chunk_rows).rename_columns(self.names)
                yield RawRows(cells, np.arange(count + 1, count + 1 + len(cells)))
                count += len(cells)
            if progress:
                progress(share)
        if not count:
            raise NoRowsError("there are no rows below the header")


def drop_empty_rows(cells: pa.Table) -> pa.Table:
    """Spreadsheets save an empty row as a row of blank cells."""
    empty = np.ones(len(cells), dtype=bool)
    for column in cells.columns:
        empty &= pc.fill_null(pc.utf8_is_space(column), True).to_numpy()
        if not empty.any():
            return cells
    return cells.filter(~empty)
