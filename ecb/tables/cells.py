"""Reading the cells of one column as text, numbers or dates."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array

MISSING = r"^(\?+|-+|–|—|\.+|n/?a|n\.a\.?|nan|nat|null|none|nil|missing|unknown|#[a-z/0]+[!?]?)$"
_GROUPED = r"[1-9]\d{{0,2}}([{group} '’]\d{{3}})+"
_NUMBER = rf"^[-+]?((({_GROUPED}|\d+)([{{mark}}]\d*)?|[{{mark}}]\d+)(e[-+]?\d+)?|inf|infinity)$"
_SIGNS = "$€£¥% "
_AMOUNT = rf"[{_SIGNS}]*([\d.,].*?)[{_SIGNS}]*"
_NEGATIVE = rf"^(?:\({_AMOUNT}\)|{_AMOUNT}-|-{_AMOUNT})$"
OTHER_MARK = {".": ",", ",": "."}

ISO = "ISO8601"
DAY_FIRST = [f"%d{gap}%m{gap}{year}" for gap, year in product("/.-", ("%Y", "%y"))]
MONTH_FIRST = [f"%m{gap}%d{gap}{year}" for gap, year in product("/.-", ("%Y", "%y"))]
_NAMED_MONTH = ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y", "%d-%b-%y"]
_CLOCKS = ["%H:%M", "%H:%M:%S", "%I:%M %p", "%I:%M:%S %p"]
_DAYS = [*DAY_FIRST, *MONTH_FIRST, *_NAMED_MONTH]
DATE_FORMATS = [ISO, *_DAYS, *_CLOCKS, *map(" ".join, product(_DAYS, _CLOCKS))]


def as_text(cells: pa.Array) -> pa.Array:
    """Cells of any stored type as text. A whole number has no `.0`, and NaN is blank."""
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    try:
        return cells.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # lists, records and raw bytes
        return pa.array([None if value is None else str(value) for value in cells.to_pylist()], pa.string())


def per_value(function: Callable[[pa.Array], pa.Array], cells: pa.Array) -> pa.Array:
    """Apply an elementwise function, computing it once for each distinct value."""
    encoded = cells.dictionary_encode()
    return function(encoded.dictionary).take(encoded.indices)


def trimmed(cells: pa.Array) -> pa.Array:
    """Text without the spaces around it, null where nothing is left."""
    text = pc.utf8_trim_whitespace(as_text(cells))
    return pc.if_else(pc.equal(text, ""), None, text)


def tidied(cells: pa.Array, form: str = "NFKC") -> pa.Array:
    """Trimmed text with one Unicode form for each letter, digit and space."""
    text = trimmed(cells)
    if pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        return text
    return pa.array(text.to_pandas().str.normalize(form), pa.string())


def canonical(text: pa.Array) -> pa.Array:
    """One spelling for a value that programs write in several ways: `1` for `1.0`, `true` for `TRUE`.

    `007` is not `7`, and `1.000` may be a thousand.
    """
    text = pc.replace_substring_regex(text, r"^(-?(?:0|[1-9]\d*))[.,]00?$", r"\1")
    lower = pc.ascii_lower(text)
    return pc.if_else(pc.is_in(lower, pa.array(["true", "false"])), lower, text)


def category_keys(cells: pa.Array) -> pa.Array:
    """Equal for the cells of one category, whichever program stored them."""
    return canonical(tidied(cells))


def matches(text: pa.Array, pattern: str) -> Array:
    return np.asarray(pc.fill_null(pc.match_substring_regex(text, pattern, ignore_case=True), False))


def is_filled(text: pa.Array) -> Array:
    """Which tidied cells are neither blank nor a usual sign of a missing value, such as `?` or `n/a`."""
    return np.asarray(text.is_valid()) & ~matches(text, MISSING)


def plain_numbers(cells: pa.Array) -> Array | None:
    """The quick way: None unless every cell is blank or a number as programs write them."""
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        cells[:16].cast(pa.float64(), safe=False)  # a cast that fails is slow, so fail on a few cells
        return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return None


def numbers(text: pa.Array, mark: str) -> Array:
    """Tidied cells as numbers with that decimal mark, NaN where they are none.

    Thousands may be grouped, and a currency or percent sign is dropped. `(5)` and `5-` are negative.
    """
    text = pc.replace_substring(pc.replace_substring(pc.utf8_trim(text, _SIGNS), "−", "-"), "∞", "inf")
    if matches(text, rf"[-)]$|^-[{_SIGNS}]").any():
        text = pc.replace_substring_regex(text, _NEGATIVE, r"-\1\2\3")
    text = pc.if_else(matches(text, _NUMBER.format(mark=mark, group=OTHER_MARK[mark])), text, None)
    text = pc.replace_substring(pc.replace_substring_regex(text, f"[{OTHER_MARK[mark]} '’]", ""), mark, ".")
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False)


def days(text: pa.Array, date_format: str) -> Array:
    """Tidied cells as days since 1970, NaN where they do not have that format."""
    dated = pc.if_else(matches(text, r"\d.*[-/.: ].*\d"), text, None)  # not `2024`, nor `today`
    times = pd.to_datetime(dated.to_pandas(), format=date_format, errors="coerce", utc=True)
    instants = times.dt.tz_localize(None).to_numpy("datetime64[ms]")
    return (instants - np.datetime64(0, "ms")) / np.timedelta64(1, "D")
