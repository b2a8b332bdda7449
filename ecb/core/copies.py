"""Labelled rows that repeat each other. Cross-validation must not test a row on its own copy."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import _safe_indexing

from ecb.core.arrays import Array

COMPARED_ROWS = 2000  # unlabelled rows that are searched for copies of labelled ones
FEW_UNLABELED = 20  # fewer say nothing of how often rows repeat
DISCRETE_REPEATS = 10


def copy_groups(X: Any, codes: Array) -> Array:
    """A number for each labelled row, which its copies share.

    In a table of a few discrete columns the unlabelled rows repeat the labelled ones too. A copy in
    training is then what a new row meets, so each row is a group of its own.
    """
    labeled, unlabeled = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
    unlabeled = unlabeled[:: 1 + len(unlabeled) // COMPARED_ROWS]
    groups, others = np.split(number_rows(X, np.r_[labeled, unlabeled]), [len(labeled)])
    sizes = np.bincount(groups)
    if len(others) < FEW_UNLABELED:
        is_discrete = sizes.mean() >= DISCRETE_REPEATS
    else:
        is_discrete = np.mean(others < len(sizes)) >= np.mean(sizes[groups] > 1) / 2
    return np.arange(len(labeled)) if is_discrete else groups


def hide_copies(X: Any, codes: Array) -> Array:
    """The codes with one label for each group of copies: the first of its commonest label.

    A class that would lose every such vote keeps its first row.
    """
    labeled = np.flatnonzero(codes >= 0)
    groups, labels = copy_groups(X, codes), codes[labeled]
    _, pairs, votes = np.unique(groups * (labels.max() + 1) + labels, return_inverse=True, return_counts=True)
    order = np.argsort(-votes[pairs], kind="stable")
    kept = order[np.unique(groups[order], return_index=True)[1]]
    classes, firsts = np.unique(labels, return_index=True)
    kept = np.r_[kept, firsts[~np.isin(classes, labels[kept])]]
    visible = np.full_like(codes, -1)
    visible[labeled[kept]] = labels[kept]
    return visible


def number_rows(X: Any, positions: Array) -> Array:
    """Equal numbers for equal rows, counted from 0 in order of first appearance."""
    if sparse.issparse(X):
        rows = sparse.csr_array(X)[positions]
        rows.sum_duplicates()
        rows.eliminate_zeros()
        spans = map(slice, rows.indptr[:-1], rows.indptr[1:])
        keys = [hash((rows.indices[span].tobytes(), rows.data[span].tobytes())) for span in spans]
    elif isinstance(X, np.ndarray) and X.dtype.kind in "fiub":
        keys = [hash((X[position] + 0).tobytes()) for position in positions]  # adding 0 turns -0.0 into 0.0
    else:
        keys = pd.util.hash_pandas_object(pd.DataFrame(_safe_indexing(X, positions)), index=False).tolist()
    return pd.factorize(np.array(keys))[0]
