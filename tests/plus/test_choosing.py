import numpy as np
from sklearn.datasets import make_blobs

from ecb.plus.choosing import choose_rows


def test_without_labels_each_cluster_gets_a_row():
    X, y = make_blobs(600, 10, centers=8, random_state=0)
    assert sorted(y[choose_rows(X, np.full(600, -1), 8, seed=0)]) == list(range(8))


def test_no_row_is_a_copy_of_another_or_of_a_labelled_row():
    X = np.tile(np.eye(6), (10, 1))
    codes = np.r_[np.full(58, -1), 0, 1]
    assert sorted(choose_rows(X, codes, 20, seed=0) % 6) == [0, 1, 2, 3]
