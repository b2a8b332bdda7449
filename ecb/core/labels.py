"""Turning partly labelled targets into class codes, in one place for every estimator."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ecb.core.arrays import Array
from ecb.errors import InputError

UNLABELED = -1
MISSING_AS_TEXT = ("", "nan", "<NA>")  # what missing values become in an array of strings


def split_targets(y: Any, unlabeled: Any = UNLABELED) -> tuple[Array, Array]:
    """The mask of the labelled rows, and their labels in the labels' own type.

    None, NaN and empty text always mean "no label". The mark also matches its text, because NumPy turns
    ``["a", -1]`` into strings.
    """
    missing, values = _drop_missing(y)
    marked = np.zeros(len(values), bool) if unlabeled is None else _is_marked(values, unlabeled)
    labels = values[~marked]
    if labels.dtype == object:
        kinds = {isinstance(label, str) for label in labels}
        if len(kinds) > 1:
            raise InputError("y mixes text and numbers; give every label the same type")
        if kinds == {False}:
            labels = np.array(labels.tolist())
    if unlabeled == UNLABELED and missing.any() and marked.any() and _are_numbers(labels):
        raise InputError(
            "y holds both -1 and missing values; if -1 is a class, pass unlabeled=None, "
            "and otherwise mark every unlabelled row in the same way"
        )
    known = ~missing
    known[known] = ~marked
    return known, labels


def _drop_missing(y: Any) -> tuple[Array, Array]:
    """The mask of the missing values, and the others. Nullable integers stay integers."""
    if isinstance(getattr(y, "dtype", None), pd.api.extensions.ExtensionDtype):
        missing = np.array(pd.isna(y))
        values = np.asarray(y[~missing])
    else:
        y = column_or_1d(np.asarray(y, dtype=object if isinstance(y, list | tuple) else None), warn=True)
        missing = pd.isna(y)
        values = y[~missing]
    if values.dtype.kind in "OU":
        blanks = [
            text for text in pd.unique(values) if isinstance(text, str) and text.strip() in MISSING_AS_TEXT
        ]
        is_blank = pd.Series(values, dtype=object).isin(blanks).to_numpy()
        missing[~missing], values = is_blank, values[~is_blank]
    return missing, values


def _is_marked(values: Array, mark: Any) -> Array:
    spellings = [mark, str(mark), *([str(float(mark))] if isinstance(mark, Integral) else [])]
    if values.dtype.kind in "OU":
        marked = pd.Series(values, dtype=object).isin(spellings).to_numpy()
    else:
        marked = values == mark
    if mark == UNLABELED and values.dtype.kind in "uU" and not marked.any():
        mangled = np.array(mark).astype(values.dtype).item()  # 255 in uint8; "-" in one-letter strings
        if np.any(values == mangled):
            raise InputError(
                f"y holds {mangled!r}, which is what -1 becomes in an array of {values.dtype}; "
                f"pass unlabeled={mangled!r}, or unlabeled=None if it is a class"
            )
    return marked


def _are_numbers(labels: Array) -> bool:
    return bool(pd.to_numeric(pd.Series(pd.unique(labels)), errors="coerce").notna().all())


def encode_labels(y: Any, unlabeled: Any = UNLABELED) -> tuple[Array, Array]:
    """The sorted classes, and for each row its index among them or -1."""
    known, labels = split_targets(y, unlabeled)
    if not known.any():
        raise InputError(f"y has no labelled rows: every value is missing or the mark {unlabeled!r}")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise InputError("y contains infinity; labels must be classes")
    classes, inverse = np.unique(labels, return_inverse=True)
    if classes.dtype.kind not in "iub":
        check_classification_targets(np.repeat(classes, 3))
    if len(classes) == 1:
        hint = f"; if {unlabeled!r} is a real class, pass unlabeled=None" if unlabeled is not None else ""
        raise InputError(f"the labelled rows hold only one class, {classes.tolist()[0]!r}{hint}")
    codes = np.full(len(known), UNLABELED, dtype=np.int32)
    codes[known] = inverse
    return classes, codes
