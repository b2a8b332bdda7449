"""Whether a cell still holds its value after a spreadsheet has opened the file and saved it again."""

from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from ecb.core.arrays import Array
from ecb.tables import cells
from ecb.tables.header import fold

FEWEST_DIGITS = 3  # as in 1.23E-05, the shortest form to which a spreadsheet rounds a number
MOST_DIGITS = 15  # a spreadsheet stores no more
LONGEST_DATE = 40  # characters; a longer text is not worth parsing
LONGEST_CELL = 32_767  # characters; a spreadsheet cuts off the rest


def differing(original: pa.Array, saved: pa.Array) -> Array:
    """Which saved cells hold another value than the original. A cell that was emptied shows nothing."""
    if pa.types.is_floating(original.type):  # a workbook shows all the digits of a single-precision number
        original = original.cast(pa.float64())
    original, saved = cells.tidied(original), cells.tidied(saved)
    equal = np.asarray(pc.fill_null(pc.equal(original, saved), False))
    differs = cells.is_filled(saved) & ~equal
    positions = np.flatnonzero(differs)
    original, saved = original.take(positions).fill_null(""), saved.take(positions)
    texts = zip(original.to_pylist(), saved.to_pylist(), strict=True)
    numbers = zip(_numbers(original), _numbers(saved), strict=True)
    for position, (old, new), (old_values, new_values) in zip(positions, texts, numbers, strict=True):
        same = _same_text(old, new) or any(_rounds_to(a, b) for a in old_values for b in new_values)
        if not same and not (old_values and new_values):
            same = _same_time(old, new)
        differs[position] = not same
    return differs


def _numbers(text: pa.Array) -> list[list[float]]:
    """What each cell would be under either decimal mark, if it is a number. `15%` may be stored as 0.15."""
    readings = np.column_stack([cells.numbers(text, mark) for mark in ".,"])
    shares = np.where(cells.matches(text, "%")[:, None], readings / 100, np.nan)
    readings = np.hstack([readings, shares])
    return [row[np.isfinite(row)].tolist() for row in readings]


def _same_text(old: str, new: str) -> bool:
    """Case and spacing aside. A letter that cp1252 lacks becomes `?`, and `31:05` gains seconds."""
    old = old[:LONGEST_CELL]
    legacy = old.encode("cp1252", "replace").decode("cp1252")
    return fold(new).lstrip("'") in (fold(old).lstrip("'"), fold(legacy), f"{old}:00")


def _rounds_to(old: float, new: float) -> bool:
    if new == 0:
        return old == 0
    shown = Decimal(repr(new)).normalize()
    digits = min(max(len(shown.as_tuple().digits), FEWEST_DIGITS), MOST_DIGITS - 1)
    last_place = 10.0 ** (shown.adjusted() - digits + 1)
    return abs(old - new) <= 0.51 * last_place  # half a unit, with room for binary rounding


def _same_time(old: str, new: str) -> bool:
    """A spreadsheet writes the day and month in its own order, and drops the seconds."""
    return any(abs(a - b) < timedelta(minutes=1) for a in _times(old) for b in _times(new))


def _times(text: str) -> list[datetime]:
    if len(text) > LONGEST_DATE:
        return []
    orders = [False] if text[:4].isdigit() else [False, True]  # after a year, the month always comes first
    with suppress(ValueError, ArithmeticError):
        return [parser.parse(text, dayfirst=order, ignoretz=True) for order in orders]
    return []
