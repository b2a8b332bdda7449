"""The ways to read a column. Each is fixed once, and then serves every chunk and further file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import InputError, Note, Remedy
from ecb.tables import cells, times
from ecb.tables.header import quote
from ecb.tables.source import RawRows

LARGEST = 1e150  # the square of a larger number overflows when a column is scaled


@dataclass(frozen=True)
class Column:
    name: str
    misfit: ClassVar[str] = "is not a number"

    def read(self, rows: RawRows) -> tuple[Any, Array]:
        """A value for each row, and the positions of the cells that hold something else."""
        raise NotImplementedError

    def cite(self, rows: RawRows, position: int) -> str:
        text = cells.as_text(rows[self.name][position : position + 1])[0].as_py()
        return f"{quote(text)} in column {quote(self.name)}, data row {rows.numbers[position]:,}"


def _unreadable(values: Array, text: pa.Array) -> Array:
    absent = np.flatnonzero(np.isnan(values))
    return absent[cells.is_filled(text.take(absent))]


@dataclass(frozen=True)
class NumberColumn(Column):
    """`unit` is dropped from the cells that have it, and `percent` is the value of `1%`."""

    mark: str = "."
    unit: str = ""
    percent: float = 0.01

    def read(self, rows: RawRows) -> tuple[Array, Array]:
        raw, unreadable = rows[self.name], np.empty(0, int)
        plain = self.mark == "." or pa.types.is_floating(raw.type)
        if not plain or (values := cells.plain_numbers(raw)) is None:
            text = cells.tidied(raw)
            values = self._parse(cells.without_unit(text, self.unit), rows)
            values[cells.matches(text, "%")] *= self.percent
            unreadable = _unreadable(values, text)
        if (huge := np.abs(values) > LARGEST).any():
            raise InputError(
                f"{self.cite(rows, int(huge.argmax()))} is infinite or beyond {LARGEST:g}",
                Remedy("correct it, leave it blank, or pass", "ignore", self.name),
            )
        return values, unreadable

    def _parse(self, text: pa.Array, rows: RawRows) -> Array:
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
    date_format: str = times.ISO
    misfit = "is not a date in the column's format"

    def read(self, rows: RawRows) -> tuple[Array, Array]:
        text = cells.tidied(rows[self.name])
        values = times.days(text, self.date_format)
        absent = np.isnan(values)
        values[absent] = times.days(text.filter(absent), times.ISO)
        return values, _unreadable(values, text)


@dataclass(frozen=True)
class DurationColumn(Column):
    """Durations or times of day, in days."""

    minutes_first: bool = False
    misfit = "is not a time"

    def read(self, rows: RawRows) -> tuple[Array, Array]:
        text = cells.tidied(rows[self.name])
        values = times.durations(text, self.minutes_first)
        return values, _unreadable(values, text)


@dataclass(frozen=True)
class CategoryColumn(Column):
    levels: tuple[str, ...] = ()
    misfit = "is a category not seen in fitting"

    def read(self, rows: RawRows) -> tuple[pd.Categorical, Array]:
        text = cells.per_value(cells.category_keys, cells.as_text(rows[self.name]))
        codes = np.asarray(pc.fill_null(pc.index_in(text, pa.array(self.levels, pa.string())), -1))
        absent = np.flatnonzero(codes < 0)
        unseen = absent[cells.is_filled(text.take(absent))]
        return pd.Categorical.from_codes(codes, self.levels), unseen


@dataclass(frozen=True)
class TextColumn(Column):
    def read(self, rows: RawRows) -> tuple[Any, Array]:
        return pd.array(cells.tidied(rows[self.name]).to_pandas(), dtype="string"), np.empty(0, int)


@dataclass
class UnreadableCells:
    """Counts the cells of a file that do not fit their column's reading, and so count as missing."""

    counts: Counter[Column] = field(default_factory=Counter)
    examples: dict[Column, str] = field(default_factory=dict)
    with_values: set[str] = field(default_factory=set)

    def add(self, column: Column, rows: RawRows, values: Any, positions: Array) -> None:
        if column.name not in self.with_values and not pd.isna(values).all():
            self.with_values.add(column.name)
        if len(positions):
            self.counts[column] += len(positions)
            self.examples.setdefault(column, column.cite(rows, positions[0]))

    def notes(self, n_rows: int, is_whole_file: bool = True) -> list[Note]:
        """A note for each such column. Few readable numbers or dates are an error.

        So is a whole file with no known category in a column, which a small batch of rows may well have.
        """
        notes = []
        for column, count in self.counts.items():
            cause = f"{self.examples[column]} {column.misfit}"
            is_lost = column.name not in self.with_values
            if isinstance(column, CategoryColumn):
                if count > 1 and is_lost and is_whole_file:
                    remedy = Remedy("write it as the labelled file does, or pass", "ignore", column.name)
                    raise InputError(f"{cause}, like all of that column", remedy)
            elif count > 1 and (is_lost or count > n_rows / 2):
                raise InputError(f"{cause}, like most of that column; write it as the labelled file does")
            more = f", with {count - 1:,} more" if count > 1 else ""
            notes.append(Note(f"{cause}: read as missing{more}"))
        return notes


def read_frame(
    columns: Sequence[Column], rows: RawRows, unreadable: UnreadableCells | None = None
) -> pd.DataFrame:
    """Numbers and dates as floats, categories as categoricals, and free text as strings."""
    values = {}
    for column in columns:
        values[column.name], positions = column.read(rows)
        if unreadable is not None:
            unreadable.add(column, rows, values[column.name], positions)
    return pd.DataFrame(values)
