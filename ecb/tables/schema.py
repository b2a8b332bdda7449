"""Deciding, from a sample of the whole file, how each column is read and which are left out."""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from ecb.errors import InputError, Note, Remedy
from ecb.tables import cells, times
from ecb.tables.columns import (
    CategoryColumn,
    Column,
    DateColumn,
    DurationColumn,
    NumberColumn,
    TextColumn,
    UnreadableCells,
    read_frame,
)
from ecb.tables.header import quote, require
from ecb.tables.options import DATE_ORDERS, DECIMAL_MARKS, Options
from ecb.tables.profile import NEARLY_ALL, Profile
from ecb.tables.source import RawRows
from ecb.tables.words import Wording

FEW_LEVELS = 20
MANY_LEVELS = 1_000  # more than any user will label
_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z](Id|ID)$|^Unnamed: 0$")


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


def infer_schema(rows: RawRows, n_rows: int, delimiter: str | None, options: Options) -> Schema:
    """`rows` is a sample of the feature columns of a file of `n_rows` rows."""
    names = rows.cells.column_names
    profiles = _profiles(rows, delimiter, options)
    marks = {profile.mark for profile in profiles.values() if profile.mark}
    schema = Schema(mark=DECIMAL_MARKS.get(options.decimal or "", "," if marks == {","} else "."))
    for name in names:
        if (profile := profiles.get(name)) is None:
            reading: Column | str = NumberColumn(name)
        elif pa.types.is_nested(rows.cells[name].type):
            reading = "lists or records"
        elif isinstance(reading := _choose(profile, n_rows, len(rows), options), NumberColumn):
            mark = DECIMAL_MARKS.get(options.decimal or "") or _decimal_mark(profile, marks, delimiter)
            reading = NumberColumn(name, mark, profile.unit, profile.percent(mark))
        if isinstance(reading, str):
            schema.ignored[name] = reading
            continue
        if isinstance(reading, CategoryColumn):
            schema.notes += lookalikes(reading.levels, name)
        schema.columns.append(reading)
    _check_data_rows(rows, schema.columns, profiles)
    return schema


def _profiles(rows: RawRows, delimiter: str | None, options: Options) -> dict[str, Profile]:
    """A profile of each column that needs one. Most hold plain numbers, which are far quicker to tell."""
    names = rows.cells.column_names
    plain = {}
    if delimiter != ";" and options.decimal != "comma":
        candidates = (name for name in names if name not in options.categorical and not _ID_NAME.search(name))
        plain = {name: kind for name in candidates if (kind := _plain_kind(rows[name]))}
    profiles = {name: Profile(name, rows[name]) for name in names if name not in plain}
    has_commas = any(profile.mark == "," for profile in profiles.values())
    for name, kind in plain.items():
        if has_commas or kind is float:
            profiles[name] = Profile(name, rows[name])
            if profiles[name].mark and not has_commas:  # one column is enough to show the file's mark
                break
    return profiles


def _plain_kind(raw: pa.Array) -> type | None:
    """`int` or `float` for a column that can only be measurements, written as programs write numbers."""
    if pa.types.is_boolean(raw.type) or pa.types.is_dictionary(raw.type):
        return None
    if (values := cells.plain_numbers(raw)) is None:
        return None
    values = np.sort(values[np.isfinite(values)])
    if len(values) < 2 or values[0] == values[-1]:
        return None
    if (values != np.floor(values)).any():
        return float
    return int if (values[1:] == values[:-1]).any() else None  # or it may number the rows


def _choose(profile: Profile, n_rows: int, n_sampled: int, options: Options) -> Column | str:
    """The reading of one column, or the reason to leave it out."""
    name, levels = profile.name, profile.levels
    where = "" if n_sampled == n_rows else " in the sampled rows"
    if not len(profile.text) and len(levels) < 2:
        return f"empty{where}"
    if len(levels) == 1 and profile.filled_share == 1 and not np.isinf(profile.point).any():
        return f"one value{where}"
    if name in options.categorical or (profile.numeric and profile.stored_as_codes):
        return _category(profile)
    if profile.numeric and not _is_code(profile, n_rows):
        return NumberColumn(name)
    if not profile.numeric:
        if profile.share(np.isfinite(times.durations(profile.text))) >= NEARLY_ALL:
            return DurationColumn(name, times.has_minutes_first(profile.text))
        if date_format := _date_format(profile, options.dates):
            return DateColumn(name, date_format)
        if _is_text(profile):
            return TextColumn(name)
    return "an identifier" if _seldom_repeats(profile) else _category(profile)


def _category(profile: Profile) -> CategoryColumn:
    """`NA` stands for a blank in a column that has none, and is a value like any in one that has."""
    levels = set(cells.canonical(profile.levels).to_pylist())
    if profile.filled_share == 1 and len(words := levels.intersection(cells.BLANK_WORDS)) == 1:
        levels -= words
    return CategoryColumn(profile.name, tuple(sorted(levels)))


def _seldom_repeats(profile: Profile) -> bool:
    n_levels, n_cells = len(profile.levels), profile.level_counts.sum()
    return bool(n_levels > 2 and n_levels > (0.5 if n_levels > FEW_LEVELS else 0.9) * n_cells)


def _is_text(profile: Profile) -> bool:
    """Sentences are text, and so are names that share words, unless each has the rows to be a category."""
    n_levels, n_cells = len(profile.text), profile.counts.sum()
    if _ID_NAME.search(profile.name) or not n_levels:
        return False
    if n_levels <= FEW_LEVELS and not _seldom_repeats(profile):
        return False
    wording = Wording(profile.text)
    too_rare_to_learn = n_levels > min(MANY_LEVELS, n_cells / 5)
    return wording.is_prose or (too_rare_to_learn and wording.shares_words)


def _is_code(profile: Profile, n_rows: int) -> bool:
    """Whether whole numbers name things: a tick beside blanks, an `id`, or a numbering of the rows."""
    values = profile.integers
    if values is None or not np.isfinite(values).all():
        return False
    if len(values) == 1 or _ID_NAME.search(profile.name):
        return True
    if profile.unit or profile.share(cells.matches(profile.text, r"%|\p{Sc}")) > 0.5:
        return False
    distinct = len(values) >= 10 and profile.counts.max() == 1
    return bool(distinct and np.ptp(values) < 1.5 * n_rows * profile.filled_share)


def _decimal_mark(profile: Profile, marks: set[str], delimiter: str | None) -> str:
    """The column's own evidence counts first, then that of the other columns."""
    if profile.mark:
        return profile.mark
    doubtful = profile.amounts.filter(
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


def _date_format(profile: Profile, order: str | None) -> str | None:
    """The format that fits nearly all of a column, if there is one."""
    text, enough = profile.text, NEARLY_ALL * profile.counts.sum()
    if profile.share(cells.matches(text, times.LIKE_A_DATE)) < NEARLY_ALL:
        return None
    barred = {"day-first": times.MONTH_FIRST, "month-first": times.DAY_FIRST}.get(order or "", [])
    probe = text[:: max(1, len(text) // 8)]
    readings = {
        date_format: times.days(text, date_format)
        for date_format in times.DATE_FORMATS
        if date_format not in barred and np.isfinite(times.days(probe, date_format)).any()
    }
    # ISO dates may stand among those of any other format.
    is_iso = np.isfinite(readings.get(times.ISO, np.nan))
    fits = {
        date_format: profile.counts @ (np.isfinite(days) | is_iso) for date_format, days in readings.items()
    }
    best = [date_format for date_format, count in fits.items() if count == max(enough, *fits.values())]
    if len(best) > 1 and best[0] != times.ISO:
        differing = np.abs(readings[best[0]] - readings[best[1]]) > 0
        if differing.any():
            raise InputError(
                f"{text[differing.argmax()].as_py()!r} in column {quote(profile.name)} may have the day or "
                "the month first",
                Remedy("pass", "dates", *DATE_ORDERS),
            )
    return best[0] if best else None


def _check_data_rows(rows: RawRows, columns: list[Column], profiled: Container[str]) -> None:
    """A row of units or a repeated header has words in most columns of numbers."""
    measured = [column for column in columns if isinstance(column, NumberColumn)]
    unreadable = {column: column.read(rows)[1] for column in measured if column.name in profiled}
    for position, count in Counter(np.concatenate([[], *unreadable.values()]).astype(int)).most_common(1):
        if count > max(1, len(measured) / 2):
            column = next(column for column in unreadable if position in unreadable[column])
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
