"""Finding the columns that were filled in together with the labels.

Such a column predicts the labelled rows and says nothing of the others. A model that leans on it looks
perfect in cross-validation, and fails where it is needed.
"""

import numpy as np
import pyarrow as pa
from scipy.stats import hypergeom

from ecb.core.arrays import Array
from ecb.tables import cells

NEARLY_ALL = 0.95
CHANCE = 1e-4  # low, because a table may have thousands of columns
PROBED_ROWS = 20


def leak(raw: pa.Array, codes: Array) -> str | None:
    """Why a column cannot be learnt from, if its unlabelled rows hold only a blank or a placeholder."""
    unlabeled = codes < 0
    if unlabeled.all() or not unlabeled.any() or pa.types.is_nested(raw.type):
        return None
    probe = cells.as_text(raw.take(np.flatnonzero(unlabeled)[:PROBED_ROWS]))
    if len(probe.unique()) > PROBED_ROWS // 2:  # most columns vary, which is quick to see
        return None
    values = _numbered(raw)
    filler = np.bincount(values[unlabeled]).argmax()
    is_filler = values == filler
    if is_filler[unlabeled].mean() < NEARLY_ALL:
        return None
    labels = codes[~unlabeled]
    # A sparse but honest column is blank in most rows of some class, however the labels were chosen.
    highest_share = (np.bincount(labels, is_filler[~unlabeled]) / np.maximum(1, np.bincount(labels))).max()
    if is_filler[unlabeled].all():
        filled = ~is_filler
        leaks = filler == 0 or highest_share < 0.5 or _one_to_one(values[filled], codes[filled])
    else:
        leaks = highest_share <= 1 - NEARLY_ALL
    return "filled only in labelled rows" if leaks and _chance(is_filler, unlabeled) < CHANCE else None


def _numbered(raw: pa.Array) -> Array:
    """A number for each distinct value, with 0 for blanks and the usual signs of a missing value."""
    encoded = cells.trimmed(raw).dictionary_encode()
    numbers = np.arange(1, len(encoded.dictionary) + 1) * cells.is_filled(encoded.dictionary)
    return np.append(numbers, 0)[np.asarray(encoded.indices.fill_null(-1))]


def _chance(is_filler: Array, unlabeled: Array) -> float:
    """The probability that as many fillers fall in the unlabelled rows by luck (Fisher's exact test)."""
    return float(
        hypergeom.sf(is_filler[unlabeled].sum() - 1, len(unlabeled), is_filler.sum(), unlabeled.sum())
    )


def _one_to_one(values: Array, codes: Array) -> bool:
    """Whether the values are other names for the classes, as a formula on the target gives."""
    return len(set(zip(values, codes, strict=True))) == len(set(values)) == len(set(codes))
