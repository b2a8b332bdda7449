"""Turning partly labelled targets into class codes, in one place for every estimator."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ecb.core.arrays import Array
from ecb.errors import InputError

UNLABELED = -1


def split_targets(y: Any, unlabeled: Any = UNLABELED) -> tuple[Array, Array]:
    """The mask of the labelled rows, and their labels in the labels' own type.

    None and NaN always mean "no label". The mark also matches its text, because NumPy turns
    ``["a", -1]`` into strings.
    """
    y = column_or_1d(np.asarray(y, dtype=object if isinstance(y, list | tuple) else None), warn=True)
    known = ~pd.isna(y)
    if unlabeled is not None and y.dtype.kind in "OU":
        known &= ~pd.Series(y, dtype=object).isin([unlabeled, str(unlabeled)]).to_numpy()
    elif unlabeled is not None:
        known &= y != unlabeled
    labels = y[known]
    if labels.dtype == object:
        kinds = {isinstance(label, str) for label in labels}
        if len(kinds) > 1:
            raise InputError("y mixes text and numbers; give every label the same type")
        if kinds == {False}:
            labels = np.array(labels.tolist())
    return known, labels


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
