"""Cross-validation and scoring on partly labelled data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import _safe_indexing, check_random_state

from ecb.core.arrays import Array
from ecb.core.copies import copy_groups
from ecb.core.labels import UNLABELED, encode_labels, split_targets
from ecb.errors import InputError


class LabeledKFold(BaseCrossValidator):
    """Stratified folds of the labelled rows. Unlabelled rows are in every training set and no test set.

    Copies of a labelled row are held out together, unless the unlabelled rows repeat the labelled ones
    about as often. The only label of a class always stays in training, and there are fewer folds than
    `n_splits` when fewer labels than that can be held out.

    Examples
    --------
    >>> sorted(test.tolist() for _, test in LabeledKFold(2).split(None, ["a", "a", "b", None]))
    [[0], [1]]
    """

    def __init__(self, n_splits: int = 5, *, unlabeled: Any = UNLABELED, random_state: Any = 0) -> None:
        self.n_splits = n_splits
        self.unlabeled = unlabeled
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits if y is None else len(self._test_sets(X, y))

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        for test in self._test_sets(X, y):
            yield np.delete(np.arange(len(y)), test), test

    def _test_sets(self, X: Any, y: Any) -> list[Array]:
        if self.n_splits < 2:
            raise InputError(f"n_splits must be 2 or more, not {self.n_splits!r}")
        _, codes = encode_labels(y, self.unlabeled)
        tests = labeled_folds(X, codes, self.n_splits, self.random_state)
        if not tests:
            raise InputError("cross-validation needs a class with at least two labels, on rows that differ")
        return tests


def labeled_folds(X: Any, codes: Array, n_folds: int, random_state: Any) -> list[Array]:
    """The test sets of `LabeledKFold`; none if no label can be held out."""
    labeled = np.flatnonzero(codes >= 0)
    labels = codes[labeled]
    groups = np.arange(len(labeled)) if X is None else copy_groups(X, codes)
    pairs = np.unique(np.column_stack([labels, groups]), axis=0)
    is_only_group = np.bincount(pairs[:, 0])[labels] == 1
    # Each group is dealt a fold by its first row, class by class.
    leaders = np.unique(groups, return_index=True)[1]
    leaders = check_random_state(random_state).permutation(leaders)
    leaders = leaders[~np.isin(groups[leaders], groups[is_only_group])]
    leaders = leaders[np.argsort(labels[leaders], kind="stable")]
    dealt = [groups[leaders[fold::n_folds]] for fold in range(min(n_folds, len(leaders)))]
    return [labeled[np.isin(groups, members)] for members in dealt]


def labeled_scorer(estimator: Any, X: Any, y: Any) -> float:
    """Accuracy on the labelled rows, for `scoring=`. The mark is the final estimator's `unlabeled`, or -1."""
    final = estimator[-1] if hasattr(estimator, "steps") else estimator
    if hasattr(final, "without_marks"):  # a table has further marks, such as "?"
        y = final.without_marks(y)
    known, labels = split_targets(y, getattr(final, "unlabeled", UNLABELED))
    if not known.any():
        raise InputError("y has no labelled rows to score; split with LabeledKFold")
    return float(np.mean(estimator.predict(_safe_indexing(X, np.flatnonzero(known))) == labels))
