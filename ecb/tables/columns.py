"""The three ways to read a column. Each is fixed once, and then serves every chunk and further file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.tables import cells
from ecb.tables.header import quote
from ecb.tables.source import Rows

LARGEST = 1e150  # the square of a larger number overflows when a column is scaled


@dataclass(frozen=True)
class Column:
    name: str

    def read(self, rows: Rows) -> tuple[Any, Array]:
        """A value for each row, and the positions of the cells that hold something else."""
        raise NotImplementedError

    def cite(self, rows: Rows, position: int) -> str:
        text = cells.as_text(rows[self.name][position : position + 1])[0].as_py()
        return f"{quote(text)} in column {quote(self.name)}, data row {rows.numbers[position]:,}"


def _strays(values: Array, text: pa.Array) -> Array:
    absent = np.flatnonzero(np.isnan(values))
    return absent[cells.is_filled(text.take(absent))]


@dataclass(frozen=True)
class NumberColumn(Column):
    mark: str = "."

    def read(self, rows: Rows) -> tuple[Array, Array]:
        raw, strays = rows[self.name], np.empty(0, int)
        plain = self.mark == "." or pa.types.is_floating(raw.type)
        if not plain or (values := cells.plain_numbers(raw)) is None:
            text = cells.tidied(raw)
            values = self._parse(text, rows)
            strays = _strays(values, text)
        if (huge := np.abs(values) > LARGEST).any():
            raise InputError(
                f"{self.cite(rows, int(huge.argmax()))} is infinite or beyond {LARGEST:g}; "
                "correct it, leave it blank, or pass --ignore COLUMN"
            )
        return values, strays

    def _parse(self, text: pa.Array, rows: Rows) -> Array:
        """A cell may use the other decimal mark, as long as that casts no doubt on cells like `1,234`."""
        values = cells.numbers(text, self.mark).copy()
        absent = np.flatnonzero(np.isnan(values))
        values[absent] = cells.numbers(text.take(absent), cells.OTHER_MARK[self.mark])
        if len(foreign := absent[~np.isnan(values[absent])]):
            doubtful = np.abs(cells.numbers(text, cells.OTHER_MARK[self.mark]) - values) > 0
            if doubtful.any():
                raise InputError(
                    f"{self.cite(rows, foreign[0])} does not have the decimal mark {self.mark!r}, so "
                    f"{text[doubtful.argmax()].as_py()!r} is ambiguous; use one mark throughout"
                )
        return values


@dataclass(frozen=True)
class DateColumn(Column):
    date_format: str = cells.ISO

    def read(self, rows: Rows) -> tuple[Array, Array]:
        text = cells.tidied(rows[self.name])
        values = cells.days(text, self.date_format)
        absent = np.isnan(values)
        values[absent] = cells.days(text.filter(absent), cells.ISO)
        return values, _strays(values, text)


@dataclass(frozen=True)
class CategoryColumn(Column):
    levels: tuple[str, ...] = ()

    def read(self, rows: Rows) -> tuple[pd.Categorical, Array]:
        text = cells.per_value(cells.tidied, cells.as_text(rows[self.name]))
        codes = np.asarray(pc.fill_null(pc.index_in(text, pa.array(self.levels, pa.string())), -1))
        unseen = np.flatnonzero((codes < 0) & np.asarray(text.is_valid()))
        return pd.Categorical.from_codes(codes, self.levels), unseen


@dataclass
class Strays:
    """Counts the cells of a file that do not fit their column's reading, and so count as missing."""

    counts: Counter[Column] = field(default_factory=Counter)
    examples: dict[Column, str] = field(default_factory=dict)

    def add(self, column: Column, rows: Rows, positions: Array) -> None:
        if len(positions):
            self.counts[column] += len(positions)
            self.examples.setdefault(column, column.cite(rows, positions[0]))

    def notes(self, n_rows: int) -> list[str]:
        """A line for each such column. Numbers or dates that mostly do not fit are an error."""
        notes = []
        for column, count in self.counts.items():
            fault = {NumberColumn: "is not a number", DateColumn: "is not a date in the column's format"}
            cause = f"{self.examples[column]} {fault.get(type(column), 'is a category not seen in fitting')}"
            if type(column) in fault and count > max(1, n_rows / 2):
                raise InputError(f"{cause}, like most of that column; write it as the labelled file does")
            notes.append(f"{cause}: read as missing" + (f", with {count - 1:,} more" if count > 1 else ""))
        return notes


def read_frame(columns: Sequence[Column], rows: Rows, strays: Strays | None = None) -> pd.DataFrame:
    """Numbers and dates as floats, categories as categoricals, NaN where a value is missing."""
    values = {}
    for column in columns:
        values[column.name], positions = column.read(rows)
        if strays is not None:
            strays.add(column, rows, positions)
    return pd.DataFrame(values)
