import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs

from ecb.plus import choosing
from ecb.plus.choosing import choose_rows


@pytest.fixture(scope="module")
def blobs():
    return make_blobs(600, 10, centers=8, random_state=0)


@pytest.mark.parametrize("seed", range(3))
def test_without_labels_each_cluster_gets_a_row(blobs, seed):
    X, y = blobs
    assert sorted(y[choose_rows(X, np.full(600, -1), 8, seed)]) == list(range(8))


def test_clusters_that_have_a_label_get_no_other(blobs):
    X, y = blobs
    codes, firsts = np.full(600, -1), np.unique(y, return_index=True)[1]
    codes[firsts[:5]] = 0
    assert sorted(y[choose_rows(X, codes, 3, seed=0)]) == [5, 6, 7]


def test_doubtful_rows_are_spread_along_the_boundary():
    X = np.random.default_rng(0).uniform(-1, 1, size=(1000, 2))
    second = 1 / (1 + np.exp(-10 * X[:, 0]))
    rows = choose_rows(X, np.r_[0, 1, np.full(998, -1)], 6, 0, np.c_[1 - second, second])
    assert np.abs(X[rows, 0]).max() < 0.2
    assert np.ptp(X[rows, 1]) > 1


def test_unfamiliar_rows_come_first_but_leave_room(blobs):
    X, y = blobs
    probabilities = np.where(y[:, None] == 0, 0.5, [1.0, 0.0])
    rows = choose_rows(X, np.full(600, -1), 10, 0, probabilities, unfamiliar=y >= 7)
    assert y[rows].tolist() == [7] * 4 + [0] * 6


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_no_row_is_a_copy_of_another_or_of_a_labelled_row(form):
    X, codes = form(np.tile(np.eye(6), (10, 1))), np.r_[np.full(58, -1), 0, 1]
    assert sorted(choose_rows(X, codes, 20, seed=0) % 6) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "codes, n, expected", [([0, 1, 0], 2, []), ([-1, -1, 0], 0, []), ([0, -1, 1], 2, [1])]
)
def test_little_or_nothing_to_choose(codes, n, expected):
    assert choose_rows(np.eye(3), np.array(codes), n, seed=0).tolist() == expected


def test_few_unfamiliar_rows_are_found_beyond_the_candidates(blobs, monkeypatch):
    monkeypatch.setattr(choosing, "N_CANDIDATES", 20)
    rows = choose_rows(blobs[0], np.full(600, -1), 40, 0, unfamiliar=np.arange(600) == 333)
    assert rows[0] == 333 and len(set(rows)) == 40
