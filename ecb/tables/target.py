"""The labels of a table. They are text from start to end, so `007`, `NA` and `-1` are classes like any."""

from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.errors import InputError
from ecb.tables import cells
from ecb.tables.header import quote

MAX_CLASSES = 200


def given_labels(raw: pa.Array, unlabeled: Collection[str]) -> pa.Array:
    """Labels without the spaces around them, null where blank or marked as unlabelled."""
    labels = cells.trimmed(raw)
    marks = pa.array([mark.strip() for mark in unlabeled], pa.string())
    return pc.if_else(pc.is_in(labels, marks), None, labels)


def check_classes(counts: Counter[str], name: str) -> None:
    """Refuse labels that cannot be the classes of a classifier."""
    column, total = f"column {quote(name)}", counts.total()
    if not counts:
        raise InputError(f"{column} has no labels; label a few rows of each class")
    if len(counts) == 1:
        raise InputError(f"{column} has only one class, {quote(next(iter(counts)))}; label rows of another")
    if _is_continuous(counts):
        raise InputError(
            f"{column} looks continuous, with {len(counts):,} different numbers in {total:,} labels; "
            "group them into classes, or choose another target"
        )
    if len(counts) > MAX_CLASSES:
        raise InputError(
            f"{column} has more than the limit of {MAX_CLASSES} classes; is it the right target?"
        )


def _is_continuous(counts: Counter[str]) -> bool:
    """Numbers that seldom repeat are measurements, unless they count off classes as 0, 1, 2 and so on."""
    text = cells.tidied(pa.array(list(counts), pa.string()))
    text = text.filter(cells.is_filled(text))
    values = np.fmin(cells.numbers(text, "."), cells.numbers(text, ","))
    if np.isfinite(values).sum() <= max(2, 0.9 * len(values)):
        return False
    values = values[np.isfinite(values)]
    seldom_repeat = len(values) > counts.total() / 2
    if (values != np.floor(values)).any():
        return seldom_repeat or len(values) > 50
    return seldom_repeat and len(values) > 10 and bool(np.ptp(values) >= len(values))
