import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ecb.bench.protocols import Split, count_splits, count_unlabeled, inductive, large_scale, transductive
from ecb.datasets import Dataset
from ecb.datasets.preprocessing import prepare
from ecb.errors import InputError


def dataset(sizes, **extra):
    y = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    return Dataset("toy", np.zeros((len(y), 1)), y, "", **extra)


@given(st.lists(st.integers(10, 200), min_size=2, max_size=6), st.sampled_from([0.05, 0.1, 0.2]))
def test_folds_partition_the_rows_and_label_every_class(sizes, share):
    data = dataset(sizes)
    folds = [inductive(data, Split("inductive", share, index, 0, "none")) for index in range(10)]
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(sum(sizes)))
    for train, labeled, test in folds:
        assert sorted([*train, *test]) == list(range(sum(sizes)))
        assert np.isin(labeled, train).all()
        assert_allclose(np.bincount(data.y[test]), np.array(sizes) / 10, atol=1)
        assert_allclose(np.bincount(data.y[labeled]), share * np.bincount(data.y[train]), atol=1.3)
        assert len(set(data.y[labeled])) == len(sizes)


def test_each_share_draws_anew_on_the_same_fold():
    small, large = (inductive(dataset([500, 500]), Split("inductive", s, 0, 0, "none")) for s in (0.05, 0.2))
    assert_array_equal(small.test, large.test)
    assert np.isin(small.labeled, large.labeled).mean() < 0.5


def test_transductive_uses_official_splits_and_scores_the_rest():
    data = dataset([10, 10], official_splits={2: np.array([[3, 1]])})
    _, labeled, test = transductive(data, Split("transductive", 2.0, 0, 0, "none"))
    assert (labeled.tolist(), len(test), count_splits(data, "transductive", 2, 12)) == ([1, 3], 18, 1)
    with pytest.raises(InputError, match="too few rows"):
        count_splits(data, "transductive", 100, 12)


@pytest.mark.parametrize("n_test", [None, 300])
def test_large_scale_nests_its_unlabelled_rows(n_test):
    data = dataset([900, 100], n_test=n_test)
    few, more, every = (
        large_scale(data, Split("large_scale", 100, 0, 0, "none", n)) for n in (50, 200, None)
    )
    assert [len(rows.train) - 100 for rows in (few, more, every)] == [50, 200, count_unlabeled(data, 100)]
    assert set(few.labeled) == set(every.labeled) < set(few.train) < set(more.train) < set(every.train)
    assert len(every.test) == (n_test or 200)
    assert not np.isin(every.test, every.train).any()


def test_preprocessing_learns_from_training_rows_only():
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(5, 3, (40, 2)), rng.integers(2, size=40), np.full(40, 0.1)]
    X[::7, 0], X[30:, 1] = np.nan, 1e6
    train, test = np.arange(30), np.arange(30, 40)
    expected = make_pipeline(SimpleImputer(), StandardScaler()).fit(X[train]).transform(X)
    assert_allclose(np.vstack(prepare(X, train, test, "standard")), expected, atol=1e-9)
    assert_allclose(
        np.vstack(prepare(X, train, test, "numeric"))[:, :3], np.c_[expected[:, :2], X[:, 2]], atol=1e-9
    )
