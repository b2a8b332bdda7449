import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_blobs, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from ecb import ECBPlusClassifier
from ecb.core.workspace import sharing
from ecb.errors import InputError
from ecb.plus import committee


def hide(y, per_class):
    partial = np.full(len(y), -1)
    for label in np.unique(y):
        partial[np.flatnonzero(y == label)[:per_class]] = label
    return partial


def fit(X, y, **settings):
    return ECBPlusClassifier(random_state=0, **settings).fit(X, y)


def heaviest(model):
    return max(model.assumption_weights_, key=model.assumption_weights_.get)


@pytest.fixture(scope="module")
def blobs():
    return make_blobs(150, 4, centers=3, random_state=1)


def test_passes_scikit_learns_checks():
    check_estimator(ECBPlusClassifier(unlabeled=None), on_skip=None)


def test_unlabeled_rows_solve_two_moons():
    draws = [make_moons(600, noise=0.06, random_state=seed) for seed in range(5)]
    assert np.mean([fit(X, hide(y, 4)).score(X, y) for X, y in draws]) > 0.96
    assert np.mean([fit(X, hide(y, 4), assumptions=["labels"]).score(X, y) for X, y in draws]) < 0.9


def test_threads_change_no_number():
    X, y = make_moons(2500, noise=0.1, random_state=0)
    with threadpool_limits(1):
        alone = fit(X, hide(y, 4)).predict_proba(X)
    with threadpool_limits(2):
        np.testing.assert_array_equal(fit(X, hide(y, 4)).predict_proba(X), alone)


def test_trusts_clusters_when_they_are_the_classes():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=1000)
    model = fit(rng.normal(size=(1000, 120)) + 0.3 * y[:, None], hide(y, 20))
    assert heaviest(model) == "clusters"
    assert np.mean(model.transduction_ != y) < 0.08


def test_trusts_the_labels_when_clusters_mislead():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(800, 10))
    y = (X[:, 0] + X[:, 1] > 0).astype(int)
    X[:, 2:] += 3 * rng.normal(size=(4, 8))[rng.integers(4, size=800)]
    partial = hide(y, 50)
    model, plain = fit(X, partial), LogisticRegression().fit(X[partial >= 0], y[partial >= 0])
    assert heaviest(model) == "labels"
    assert model.score(X, y) > plain.score(X, y) - 0.03


@pytest.mark.parametrize("name", committee.ASSUMPTIONS)
def test_a_single_assumption_takes_all_weight(blobs, name):
    X, y = blobs
    model = fit(X, hide(y, 5), assumptions=[name])
    assert model.assumption_weights_ == pytest.approx(
        {other: float(other == name) for other in committee.ASSUMPTIONS}
    )
    assert model.score(X, y) > 0.95


def test_labeled_only_error_is_the_estimate_of_the_labels_alone():
    X, y = make_moons(200, noise=0.3, random_state=0)
    alone = fit(X, hide(y, 20), assumptions=["labels"])
    assert fit(X, hide(y, 20)).labeled_only_error_ == alone.error_estimate_ > 0


def test_random_labels_are_reported_as_chance():
    rng = np.random.default_rng(0)
    model = fit(rng.normal(size=(300, 20)), hide(rng.integers(2, size=300), 50))
    low, high = model.error_interval_
    assert low < 0.5 < high and low <= model.error_estimate_ <= high


@pytest.mark.parametrize("assumptions", [[], "labels", ["graph"], None])
def test_bad_assumptions_are_refused_with_the_choices(blobs, assumptions):
    with pytest.raises(InputError, match="labels, clusters, manifold"):
        fit(*blobs, assumptions=assumptions)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda X: X * 1e-6, id="tiny"),
        pytest.param(lambda X: X * 1e-200, id="squares vanish"),
        pytest.param(lambda X: X * 1e200, id="squares overflow"),
        pytest.param(lambda X: X + 1e6, id="offset"),
        pytest.param(lambda X: np.round(X / 4), id="repeated rows"),
        pytest.param(lambda X: np.c_[X, np.full(len(X), 0.1)], id="constant column"),
        pytest.param(sparse.csr_array, id="sparse"),
        pytest.param(lambda X: sparse.hstack([X, sparse.csr_array((len(X), 3000))]), id="wide sparse"),
        pytest.param(lambda X: np.tile(X, 300), id="wide dense"),
    ],
)
def test_awkward_features_with_one_label_a_class(blobs, change):
    X, y = change(blobs[0]), blobs[1]
    model = fit(X, hide(y, 1))
    assert model.score(X, y) > 0.9
    assert model.error_interval_ == (0, 1)
    for query in (X, X * 1e12, sparse.csr_array(X), sparse.csr_array(X).toarray()):
        np.testing.assert_allclose(model.predict_proba(query).sum(axis=1), 1)


@pytest.mark.parametrize("X", [np.eye(2), np.ones((2, 1)), np.zeros((40, 3)), sparse.csr_array((9, 2000))])
def test_rows_that_say_nothing_give_valid_probabilities(X):
    y = np.r_[0, 1, np.full(X.shape[0] - 2, -1)]
    np.testing.assert_allclose(fit(X, y).predict_proba(X).sum(axis=1), 1)


def test_many_classes():
    X, y = make_blobs(1000, 12, centers=100, random_state=0)
    assert fit(X, hide(y, 2)).score(X, y) > 0.98


def test_a_rare_class_survives_the_cap_on_labels(blobs, monkeypatch):
    monkeypatch.setattr(committee, "MAX_LABELS", 20)
    X, y = np.vstack([blobs[0], np.full(4, 12)]), np.r_[blobs[1], 3]
    model = fit(X, y)
    assert len(model.committee_.labeled) <= 20 + 4
    assert model.predict(X[-1:] + 0.1) == [3]


@pytest.mark.parametrize("row", [0, -1], ids=["labelled", "unlabelled"])
@pytest.mark.parametrize("cells", [0, slice(None)], ids=["one cell", "all cells"])
def test_a_wild_row_does_not_spoil_the_others(row, cells):
    X, y = make_blobs(400, 4, centers=3, cluster_std=2.0, random_state=1)
    wild, others = X.copy(), slice(1, -1)
    wild[row, cells] = 1e10
    before, after = (fit(each, hide(y, 15)).score(X[others], y[others]) for each in (X, wild))
    assert after == pytest.approx(before, abs=0.02)


def test_a_row_scores_the_same_in_any_batch():
    X, y = make_moons(2500, noise=0.1, random_state=0)
    scores = fit(X, hide(y, 1)).committee_.scores
    np.testing.assert_allclose(np.vstack([scores(X[:1]), scores(X[1:70])]), scores(X)[:70], atol=1e-9, rtol=0)


def test_sharing_changes_nothing(blobs):
    X, y = blobs
    with sharing():
        fit(X, hide(y, 2))
        second = fit(X, hide(y, 5))
    np.testing.assert_array_equal(second.predict_proba(X), fit(X, hide(y, 5)).predict_proba(X))


def test_a_mapped_file_is_neither_copied_nor_kept(tmp_path):
    X, y = make_blobs(400_000, 40, centers=2, random_state=0)
    np.save(tmp_path / "X.npy", X.astype(np.float32))
    X, partial = np.load(tmp_path / "X.npy", mmap_mode="r"), hide(y, 5)
    tracemalloc.start()
    model = fit(X, partial, pool_size=300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes
    assert np.array_equal(model.transduction_, y)
    assert len(pickle.dumps(model)) < model.transduction_.nbytes + 500_000
