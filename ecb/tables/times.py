"""Reading tidied cells as dates, times of day and durations, all in days."""

from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.tables.cells import matches

ISO = "ISO8601"
DAY_FIRST = [f"%d{gap}%m{gap}{year}" for gap, year in product("/.-", ("%Y", "%y"))]
MONTH_FIRST = [f"%m{gap}%d{gap}{year}" for gap, year in product("/.-", ("%Y", "%y"))]
_NAMED_MONTH = ["%d %b %Y", "%b %d %Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %y", "%d/%b/%Y", "%b %Y", "%b-%y"]
DATE_FORMATS = [ISO, *DAY_FIRST, *MONTH_FIRST, *_NAMED_MONTH]
LIKE_A_DATE = r"\d.*[-/.: ].*\d|^[a-z]{3,9}[ -]\d{2,4}$"  # not `2024`, nor `today`
_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S %z"]
# Each rule takes out a part that varies within a column, or that no format has.
_RESPELLINGS = {
    r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ": "",
    r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?": r"\1",
    r"(\d)(st|nd|rd|th)\b": r"\1",
    r",? +": " ",
    r"(?i)(:\d\d) ?([ap]m)": r"\1 \2",
    r"(:.*) (UTC|[A-Z]{2,3}T)$": r"\1",
}
_DURATION = (
    r"(?i)^(?:(?P<days>-?\d+) days?,? \+?)?(?P<minus>-?)(?P<first>\d+):(?P<second>[0-5]\d)"
    r"(?::(?P<third>[0-5]\d))?(?:[.,](?P<fraction>\d+))?(?: ?(?P<half>[ap])\.?m\.?)?$"
)


def days(text: pa.Array, date_format: str) -> Array:
    """Days since 1970, NaN where a cell's date has another format. Any cell may have a time of day."""
    text = pc.if_else(matches(text, LIKE_A_DATE), text, None)
    if matches(text, "[a-z]{2}|,|  ").any():
        for pattern, replacement in _RESPELLINGS.items():
            text = pc.replace_substring_regex(text, pattern, replacement)
    values = np.full(len(text), np.nan)
    for clock in [""] if date_format == ISO else _CLOCKS:
        pending = np.flatnonzero(np.isnan(values) & (matches(text, ":") if clock else text.is_valid()))
        if len(pending):
            values[pending] = _parsed(text.take(pending), date_format + clock)
    return values


def _parsed(text: pa.Array, time_format: str) -> Array:
    times = pd.to_datetime(text.to_pandas(), format=time_format, errors="coerce", utc=True)
    instants = times.dt.tz_localize(None).to_numpy("datetime64[ms]")
    return (instants - np.datetime64(0, "ms")) / np.timedelta64(1, "D")


def durations(text: pa.Array, minutes_first: bool = False) -> Array:
    """`31:05:00`, `1 day, 7:05:00` or `7:05 pm` in days, NaN where a cell is none of them.

    `7:05` is hours and minutes, unless `minutes_first`. `7:05.3` is always minutes and seconds.
    """
    parts = pc.extract_regex(text, _DURATION)

    def has(name: str, value: str = ".") -> Array:
        return matches(parts.field(name), value)

    def number(name: str, prefix: str = "") -> Array:
        digits = pc.binary_join_element_wise(prefix, pc.if_else(has(name), parts.field(name), "0"), "")
        return np.asarray(digits.cast(pa.float64()))

    first = np.where(has("half"), number("first") % 12 + 12 * has("half", "p"), number("first"))
    seconds = 60 * first + number("second")
    has_hours = has("third") | ~(has("fraction") | minutes_first)
    seconds = np.where(has_hours, 60 * seconds + number("third"), seconds) + number("fraction", "0.")
    values = number("days") + np.where(has("minus"), -seconds, seconds) / (24 * 60 * 60)
    return np.where(parts.is_valid(), values, np.nan)


def has_minutes_first(text: pa.Array) -> bool:
    """Whether a column is like a stopwatch's, with `59:30` beside `1:02:10`."""
    beyond_a_day = r"^(2[4-9]|[3-9]\d):\d\d"
    short, long = matches(text, rf"{beyond_a_day}$"), matches(text, rf"{beyond_a_day}:")
    return bool(short.any() and matches(text, ":.*:").any() and not long.any())
