"""Writing an Excel workbook, in which text stays text and numbers are numbers."""

import datetime
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter import Workbook

from ecb.errors import InputError, Remedy
from ecb.tables import cells
from ecb.tables.header import quote
from ecb.tables.source import RawRows, Table
from ecb.tables.target import MAX_CLASSES

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CHARS = 32_767
MAX_DIGITS = 15  # Excel rounds a longer whole number, which would spoil an identifier
_FIRST_FULL_YEAR = 1901  # Excel has no earlier dates, and miscounts the days of 1900
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_OTHER_FORMAT = Remedy("write CSV or Parquet with", "output")


def check_limits(table: Table, n_added: int) -> None:
    """Read a table through, and refuse it if a sheet cannot hold it with `n_added` more columns."""
    if len(table.names) + n_added > MAX_COLUMNS:
        raise InputError(f"an Excel sheet holds only {MAX_COLUMNS:,} columns", _OTHER_FORMAT)
    for rows in table.chunks():
        if rows.numbers[-1] > MAX_ROWS:
            raise InputError(f"an Excel sheet holds only {MAX_ROWS:,} data rows", _OTHER_FORMAT)
        for name in table.names:
            text = cells.as_text(rows[name])
            for long in text.filter(pc.greater(pc.binary_length(text), MAX_CHARS)).to_pylist():
                _check_length(long)


def _check_length(text: str) -> None:
    if len(text) > MAX_CHARS // 2 and len(text.encode("utf-16-le")) > 2 * MAX_CHARS:
        cause = f"an Excel cell holds only {MAX_CHARS:,} characters, and {quote(text)} has more"
        raise InputError(cause, _OTHER_FORMAT)


def own_values(table: Table, rows: RawRows, name: str, mark: str) -> list[Any]:
    """The cells of one of a table's columns, with the types that its file gave them."""
    if table.delimiter:
        return _numbers_or_text(rows[name], mark)
    stored = table.stored_values(name)
    return [stored.get(cell, cell) if isinstance(cell, str) else cell for cell in rows[name].to_pylist()]


def label_values(column: pa.Array) -> list[Any]:
    """The cells of an added column. Its text becomes numbers only if all of it is plain whole numbers."""
    if pa.types.is_string(column.type) and cells.matches(column.drop_null(), r"^(0|-?[1-9]\d*)$").all():
        return _numbers_or_text(column, ".")
    return column.to_pylist()


def _numbers_or_text(column: pa.Array, mark: str) -> list[Any]:
    """Cells of text as numbers, if most are numbers and none is a code: `007`, or `1.10` beside `1.1`."""
    values = column.to_pylist()
    text = cells.trimmed(column)
    is_number = cells.matches(text, rf"^-?\d{{1,{MAX_DIGITS}}}([{mark}]\d+)?(e[-+]\d\d?)?$")
    has_codes = cells.matches(text, rf"^(0\d+|\d{{{MAX_DIGITS + 1},}})$").any()
    if has_codes or 2 * is_number.sum() <= cells.is_filled(text).sum():
        return values
    numbers = cells.numbers(text, mark)
    spellings = cells.canonical(text.filter(is_number).unique()).unique()
    if len(np.unique(numbers[is_number])) < len(spellings) <= MAX_CLASSES:
        return values
    return [
        number if fits else value
        for number, fits, value in zip(numbers.tolist(), is_number, values, strict=True)
    ]


class _Sheet:
    def __init__(self, book: Workbook, header: Sequence[str]) -> None:
        self._sheet, self._row = book.add_worksheet(), 0
        self._times = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
        # Excel then keeps what is typed into a blank cell, such as the label 007, as it is typed.
        self._sheet.set_column(0, len(header) - 1, 18, book.add_format({"num_format": "@"}))
        self._general = book.add_format({"num_format": "General"})
        self._sheet.freeze_panes(1, 0)
        self.append([[name or None] for name in header])

    def append(self, columns: Sequence[Sequence[Any]]) -> None:
        for row in zip(*columns, strict=True):
            for position, value in enumerate(row):
                if value is not None:
                    self._write(position, value)
            self._row += 1

    def _write(self, position: int, value: Any) -> None:
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, position, value, self._general)
        elif _fits_as_number(value):
            self._sheet.write_number(self._row, position, float(value), self._general)
        elif (kind := _time_kind(value)) is not None:
            self._sheet.write_datetime(self._row, position, value, self._times[kind])
        elif value == value:  # NaN is a blank
            _check_length(text := str(value))
            self._sheet.write_string(self._row, position, text)


def _fits_as_number(value: Any) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return isinstance(value, int | Decimal) and abs(value) < 10**MAX_DIGITS


def _time_kind(value: Any) -> type | None:
    """The kind of date or time, unless Excel cannot hold it: it knows no time zones."""
    if getattr(value, "tzinfo", None) or getattr(value, "year", _FIRST_FULL_YEAR) < _FIRST_FULL_YEAR:
        return None
    return next((kind for kind in _TIME_FORMATS if isinstance(value, kind)), None)


@contextmanager
def sheet_writer(path: Path, header: Sequence[str]) -> Iterator[Callable[[Sequence[Sequence[Any]]], None]]:
    """Yield a function that adds rows, given as columns of Python values, below the header."""
    with (
        TemporaryDirectory() as scratch,
        path.open("wb") as stream,
        Workbook(stream, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        yield _Sheet(book, header).append
