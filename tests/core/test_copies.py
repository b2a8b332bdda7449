import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ecb import LabeledKFold
from ecb.core.copies import copy_groups, hide_copies


def doubled(n_labels=20):
    """Rows 0 to n - 1 are labelled, and stand again, labelled, at the end."""
    X = np.random.default_rng(0).normal(size=(100, 3))
    codes = np.where(np.arange(100) < n_labels, np.arange(100) % 2, -1)
    return np.vstack([X, X[:n_labels]]), np.r_[codes, codes[:n_labels]]


@pytest.mark.parametrize(
    "form", [np.asarray, sparse.csr_matrix, np.ndarray.tolist, lambda X: pd.DataFrame(X).astype({0: str})]
)
def test_copies_are_held_out_together(form):
    X, codes = doubled()
    tests = [test for _, test in LabeledKFold(5).split(form(X), codes)]
    assert sorted(np.concatenate(tests)) == np.flatnonzero(codes >= 0).tolist()
    assert all(set(test[test < 100] + 100) == set(test[test >= 100]) for test in tests)


def test_rows_without_copies_get_the_folds_that_they_get_without_features():
    X, codes = (part[:100] for part in doubled())
    with_rows, without = (list(LabeledKFold(3).split(rows, codes)) for rows in (X, None))
    assert [test.tolist() for _, test in with_rows] == [test.tolist() for _, test in without]


def test_a_class_of_one_repeated_row_stays_in_training():
    X, codes = doubled()
    codes[[0, 100]] = 2
    assert all({0, 100} <= set(train) for train, _ in LabeledKFold(5).split(X, codes))


@pytest.mark.parametrize("n_labels", [40, 200])
def test_a_discrete_table_has_no_copies(n_labels):
    X = np.random.default_rng(0).integers(2, size=(200, 2))
    codes = np.where(np.arange(200) < n_labels, X[:, 0] ^ X[:, 1], -1)
    assert copy_groups(X, codes).tolist() == list(range(n_labels))


def test_copies_vote_and_no_class_is_lost():
    X = np.array([[0.0], [-0.0], [0], [1], [1], [1], [2]])
    assert hide_copies(X, np.array([1, 0, 0, 1, 1, 2, -1])).tolist() == [-1, 0, -1, 1, -1, 2, -1]
