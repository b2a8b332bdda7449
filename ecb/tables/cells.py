"""Reading the cells of one column as text or numbers."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array

MISSING = r"^(\?+|-+|–|—|\.+|n/?a|n\.a\.?|nan|nat|null|none|nil|missing|unknown|#[a-z/0]+[!?]?)$"
_GROUPED = r"[1-9]\d{{0,2}}([{group} '’]\d{{3}})+"
_NUMBER = rf"^[-+]?((({_GROUPED}|\d+)([{{mark}}]\d*)?|[{{mark}}]\d+)(e[-+]?\d+)?|inf|infinity)$"
_SIGNS = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|Rs\.?|[% ])*"
_AMOUNT = rf"{_SIGNS}([\d.,].*?){_SIGNS}"
_NEGATIVE = rf"^(?:\({_AMOUNT}\)|{_AMOUNT}-|-{_AMOUNT})$"
_MEASURE = r"^(?P<amount>[-+−]?[\d.,][\d.,'’ ]*?) ?(?P<unit>[\pL°][\pL°/ ]{0,14}[23.]?)$"
_TO_FLOAT = pc.CastOptions.unsafe(pa.float64())
_MANY_CELLS = 2_500
_EXACT_INTEGERS = 2.0**53  # a double holds every whole number below this
OTHER_MARK = {".": ",", ",": "."}
# What R, pandas and databases write for a blank.
BLANK_WORDS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")


def as_text(cells: pa.Array) -> pa.Array:
    """Cells of any stored type as text. A whole number has no `.0`, and NaN is blank."""
    if pa.types.is_dictionary(cells.type) and pa.types.is_floating(cells.type.value_type):
        cells = cells.cast(cells.type.value_type)
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    if pa.types.is_float64(cells.type):  # whose cast gives a long whole number an exponent
        whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), _EXACT_INTEGERS))
        integers = pc.if_else(whole, cells, None).cast(pa.int64()).cast(pa.string())
        return pc.coalesce(integers, cells.cast(pa.string()))
    if not pa.types.is_duration(cells.type):  # whose cast is a count of some unit
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):  # lists, records and raw bytes
            return cells.cast(pa.string())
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
        if len(cells) > _MANY_CELLS:  # a cast that fails is slow, so fail on a few cells
            cells[:16].cast(options=_TO_FLOAT)
        return cells.cast(options=_TO_FLOAT).to_numpy(zero_copy_only=False)
    return None


def numbers(text: pa.Array, mark: str) -> Array:
    """Tidied cells as numbers with that decimal mark, NaN where they are none.

    Thousands may be grouped, and a currency or percent sign is dropped. `(5)` and `5-` are negative.
    """
    if matches(text, r"[^-+\d.,]|-$").any():
        text = pc.replace_substring(pc.replace_substring(text, "−", "-"), "∞", "inf")
        text = pc.replace_substring_regex(text, f"^{_SIGNS}|{_SIGNS}$", "")
        text = pc.replace_substring_regex(text, _NEGATIVE, r"-\1\2\3")
    text = pc.if_else(matches(text, _NUMBER.format(mark=mark, group=OTHER_MARK[mark])), text, None)
    text = pc.replace_substring(pc.replace_substring_regex(text, f"[{OTHER_MARK[mark]} '’]", ""), mark, ".")
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False)


def units(text: pa.Array) -> pa.Array:
    """The unit after each number, such as `kg`, in lower case and the singular; null where there is none."""
    written = pc.struct_field(pc.extract_regex(text, _MEASURE), "unit")
    return pc.replace_substring_regex(pc.utf8_lower(written), r"(\pL\pL)s?\.?$", r"\1")


def without_unit(text: pa.Array, unit: str) -> pa.Array:
    """Tidied cells without that unit. A cell with another unit keeps it, and so is no number."""
    if not unit:
        return text
    amounts = pc.struct_field(pc.extract_regex(text, _MEASURE), "amount")
    return pc.if_else(pc.equal(units(text), unit).fill_null(False), amounts, text)
