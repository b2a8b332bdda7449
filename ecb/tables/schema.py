"""Deciding, from a sample of the whole file, how each column is read and which are left out."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecb.errors import InputError, Note, Remedy
from ecb.tables import cells
from ecb.tables.columns import (
    CategoryColumn,
    Column,
    DateColumn,
    NumberColumn,
    TextColumn,
    UnreadableCells,
    read_frame,
)
from ecb.tables.header import quote, require
from ecb.tables.options import DATE_ORDERS, DECIMAL_MARKS, Options
from ecb.tables.source import RawRows
from ecb.tables.words import Wording

FEW_LEVELS = 20
MANY_LEVELS = 1_000  # more than any user will label
_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z](Id|ID)$")


@dataclass
class Schema:
    """The columns in use, the reason why each other is not, and the file's decimal mark."""

    columns: list[Column] = field(default_factory=list)
    ignored: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    mark: str = "."

    def read(self, rows: RawRows, unreadable: UnreadableCells | None = None) -> pd.DataFrame:
        """The typed frame of rows from any table that has the columns in use."""
        names, theirs = [column.name for column in self.columns], rows.cells.column_names
        present = set(theirs)
        spellings = [name if name in present else require(name, theirs) for name in names]
        used = RawRows(rows.cells.select(spellings).rename_columns(names), rows.numbers)
        return read_frame(self.columns, used, unreadable)


class _Profile:
    """The distinct values of a column, and what they would be under either decimal mark."""

    def __init__(self, name: str, raw: pa.Array) -> None:
        self.name = name
        self.stored_as_codes = pa.types.is_dictionary(raw.type)
        tally = pc.value_counts(cells.tidied(raw).drop_null())
        self.levels, self.level_counts = tally.field("values"), np.asarray(tally.field("counts"))
        self.filled_share = self.level_counts.sum() / len(raw)
        filled = cells.is_filled(self.levels)
        self.text, self.counts = self.levels.filter(filled), self.level_counts[filled]
        self.point, self.comma = cells.numbers(self.text, "."), cells.numbers(self.text, ",")
        parsed = ~(np.isnan(self.point) & np.isnan(self.comma))
        share = self.counts[parsed].sum() / max(1, self.counts.sum())
        self.numeric = share >= 0.9 or (share > 0.5 and parsed.sum() > 5 * (~parsed).sum())
        self.integers = self.point[parsed] if (np.floor(self.point) == self.point)[parsed].all() else None
        lead = self.counts @ (np.isnan(self.comma).astype(int) - np.isnan(self.point))
        self.mark = None if not (self.numeric and lead) else "." if lead > 0 else ","


def infer_schema(rows: RawRows, n_rows: int, delimiter: str | None, options: Options) -> Schema:
    """`rows` is a sample of the feature columns of a file of `n_rows` rows."""
    profiles = [_Profile(name, rows[name]) for name in rows.cells.column_names]
    marks = {profile.mark for profile in profiles if profile.mark}
    schema = Schema(mark=DECIMAL_MARKS.get(options.decimal or "", "," if marks == {","} else "."))
    for profile in profiles:
        if _is_nested(rows.cells[profile.name].type):
            reading: Column | str = "lists or records"
        else:
            reading = _choose(profile, n_rows, len(rows), options)
        if isinstance(reading, str):
            schema.ignored[profile.name] = reading
            continue
        if isinstance(reading, NumberColumn):
            mark = DECIMAL_MARKS.get(options.decimal or "") or _decimal_mark(profile, marks, delimiter)
            reading = replace(reading, mark=mark)
        if isinstance(reading, CategoryColumn):
            schema.notes += lookalikes(reading.levels, profile.name)
        schema.columns.append(reading)
    _check_data_rows(rows, schema.columns)
    return schema


def _is_nested(stored: pa.DataType) -> bool:
    return pa.types.is_nested(stored) and not pa.types.is_dictionary(stored)


def _choose(profile: _Profile, n_rows: int, n_sampled: int, options: Options) -> Column | str:
    """The reading of one column, or the reason to leave it out."""
    name, levels = profile.name, profile.levels
    where = "" if n_sampled == n_rows else " in the sampled rows"
    if not len(profile.text) and len(levels) < 2:
        return f"empty{where}"
    if len(levels) == 1 and profile.filled_share == 1 and not np.isinf(profile.point).any():
        return f"one value{where}"
    if name not in options.categorical and not (profile.numeric and profile.stored_as_codes):
        if profile.numeric and not _is_code(profile, n_rows):
            return NumberColumn(name)
        if not profile.numeric and (date_format := _date_format(profile, options.dates)):
            return DateColumn(name, date_format)
        if not profile.numeric and _is_text(profile):
            return TextColumn(name)
        if _seldom_repeats(profile):
            return "an identifier"
    return CategoryColumn(name, tuple(sorted(cells.canonical(levels).unique().to_pylist())))


def _seldom_repeats(profile: _Profile) -> bool:
    n_levels, n_cells = len(profile.levels), profile.level_counts.sum()
    return bool(n_levels > 2 and n_levels > (0.5 if n_levels > FEW_LEVELS else 0.9) * n_cells)


def _is_text(profile: _Profile) -> bool:
    """Sentences are text, and so are names that share words, unless each has the rows to be a category."""
    n_levels, n_cells = len(profile.text), profile.counts.sum()
    if _ID_NAME.search(profile.name) or not n_levels:
        return False
    if n_levels <= FEW_LEVELS and not _seldom_repeats(profile):
        return False
    wording = Wording(profile.text)
    too_rare_to_learn = n_levels > min(MANY_LEVELS, n_cells / 5)
    return wording.is_prose or (too_rare_to_learn and wording.shares_words)


def _is_code(profile: _Profile, n_rows: int) -> bool:
    """Whether whole numbers name things: a tick beside blanks, an `id`, or a numbering of the rows."""
    values = profile.integers
    if values is None or not np.isfinite(values).all():
        return False
    if len(values) == 1 or _ID_NAME.search(profile.name):
        return True
    distinct = len(values) >= 10 and profile.counts.max() == 1
    return bool(distinct and np.ptp(values) < 1.5 * n_rows * profile.filled_share)


def _decimal_mark(profile: _Profile, marks: set[str], delimiter: str | None) -> str:
    """The column's own evidence counts first, then that of the other columns."""
    if profile.mark:
        return profile.mark
    doubtful = profile.text.filter(
        (profile.point != profile.comma) & ~np.isnan(profile.point + profile.comma)
    )
    if len(doubtful) and delimiter in (",", None) and not cells.matches(doubtful, ",").any():
        return "."
    if len(marks) == 1:
        return next(iter(marks))
    if len(doubtful) and (delimiter == ";" or marks or cells.matches(doubtful, ",").any()):
        raise InputError(
            f"{doubtful[0].as_py()!r} in column {quote(profile.name)} may have decimals or thousands",
            Remedy("pass", "decimal", *DECIMAL_MARKS),
        )
    return "."


def _date_format(profile: _Profile, order: str | None) -> str | None:
    """The format that fits nearly all of a column, if there is one."""
    text, enough = profile.text, 0.9 * profile.counts.sum()
    if profile.counts @ cells.matches(text, r"\d[-/.: ].*\d") <= enough:
        return None
    barred = {"day-first": cells.MONTH_FIRST, "month-first": cells.DAY_FIRST}.get(order or "", [])
    probe = text[:: max(1, len(text) // 8)]
    readings = {
        date_format: cells.days(text, date_format)
        for date_format in cells.DATE_FORMATS
        if not date_format.startswith(tuple(barred)) and np.isfinite(cells.days(probe, date_format)).any()
    }
    fits = {date_format: profile.counts @ np.isfinite(days) for date_format, days in readings.items()}
    best = [date_format for date_format, count in fits.items() if count == max(enough, *fits.values())]
    if len(best) > 1 and best[0] != cells.ISO:
        differing = np.abs(readings[best[0]] - readings[best[1]]) > 0
        if differing.any():
            raise InputError(
                f"{text[differing.argmax()].as_py()!r} in column {quote(profile.name)} may have the day or "
                "the month first",
                Remedy("pass", "dates", *DATE_ORDERS),
            )
    return best[0] if best else None


def _check_data_rows(rows: RawRows, columns: list[Column]) -> None:
    """A row of units or a repeated header has words in most columns of numbers."""
    measured = [column for column in columns if isinstance(column, NumberColumn)]
    unreadable = {column: column.read(rows)[1] for column in measured}
    for position, count in Counter(np.concatenate([[], *unreadable.values()]).astype(int)).most_common(1):
        if count > max(1, len(measured) / 2):
            column = next(column for column in measured if position in unreadable[column])
            raise InputError(
                f"{column.cite(rows, position)} is not a number, like most of that row; "
                "delete rows of units and repeated headers"
            )


def lookalikes(values: Iterable[str], name: str) -> list[Note]:
    """A warning if two values differ as if by a slip. They stay apart: `Aa` and `aa` can be real codes."""
    seen: dict[str, str] = {}
    for value in values:
        first = seen.setdefault(re.sub(r"\.0*$", "", " ".join(value.casefold().split())), value)
        if first != value:
            return [
                Note(f"{quote(first)} and {quote(value)} in column {quote(name)} count as different values")
            ]
    return []
