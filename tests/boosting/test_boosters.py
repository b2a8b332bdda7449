import doctest
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import make_moons
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from ecb import CBoostClassifier, ClusterRegClassifier, ClusterRegMLPClassifier, ECBClassifier
from ecb.boosting import boosters, timing
from ecb.errors import InputError
from tests import transcription as paper
from tests.toy import blobs, hide


@pytest.fixture(scope="module")
def large():
    return blobs(40_000, per_class=20, spread=3)


def test_the_docstring_example_runs():
    assert doctest.testmod(boosters) == (0, 5)


def test_two_moons_with_three_labels_a_class():
    """A draw fails when a cluster gets no label, so the claim is about the typical draw, not the mean."""
    ours, svm = [], []
    for seed in range(21):
        X, truth = make_moons(1000, noise=0.1, random_state=seed)
        y = hide(truth, 3, seed)
        options = {"first_subset": "proportional", "rescale": True, "width_factor": 0.5}
        ours.append(1 - ECBClassifier(**options, random_state=seed).fit(X, y).score(X, truth))
        svm.append(1 - SVC().fit(X[y >= 0], y[y >= 0]).score(X, truth))
    assert np.median(ours) < np.median(svm) * 2 / 3


@pytest.mark.parametrize(
    "method", [ECBClassifier, CBoostClassifier, ClusterRegClassifier, ClusterRegMLPClassifier]
)
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("unit", [2.0**-660, 2.0**660])
def test_the_unit_of_the_values_changes_no_label(method, container, unit):
    X, _, y = blobs(spread=2)
    usual, extreme = (method(random_state=0).fit(container(X * factor), y) for factor in (1, unit))
    assert_array_equal(extreme.transduction_, usual.transduction_)


@pytest.mark.parametrize("clusterer", ["lsc", "kmeans"])
@pytest.mark.parametrize("value", [1e3, 1e10, 1e300])
def test_one_wild_row_spoils_no_other(clusterer, value):
    X, truth, y = blobs(600, per_class=10, spread=1.5)
    wild, row = X.copy(), np.flatnonzero(y < 0)[0]
    wild[row, 0] = value
    usual, spoilt = (ECBClassifier(clusterer=clusterer, random_state=0).fit(rows, y) for rows in (X, wild))
    assert spoilt.score(X, truth) == pytest.approx(usual.score(X, truth), abs=0.02)


def test_the_last_round_labels_the_pool_as_predict_does():
    X, _, y = blobs(2000, spread=3)
    model = ECBClassifier(pool_size=None, random_state=0).fit(X, y)
    assert_array_equal(model.transduction_[y < 0], model.predict(X)[y < 0])


def test_only_a_long_fit_logs_its_progress(caplog, monkeypatch):
    X, _, y = blobs()
    caplog.set_level("INFO")
    for quiet_seconds, n_lines in (1000, 0), (0, 5):
        monkeypatch.setattr(timing, "QUIET_SECONDS", quiet_seconds)
        ECBClassifier(n_estimators=2).fit(X, y)
        assert len(caplog.messages) == n_lines
    assert caplog.messages[-1].startswith("finished round 2 of 2")


def test_the_whole_method_labels_like_the_transcription():
    X, _, y = blobs(500, per_class=15, spread=2)
    assert np.mean(ECBClassifier(random_state=0).fit(X, y).predict(X) == paper.fit_and_label(X, y)) > 0.95


@pytest.mark.parametrize("booster", [ECBClassifier, CBoostClassifier])
@pytest.mark.parametrize("readout", ["ensemble", "neighbors"])
def test_a_stage_equals_a_shorter_fit(booster, readout):
    X, _, y = blobs(spread=3)
    long, short = (booster(n_estimators=n, readout=readout, random_state=0).fit(X, y) for n in (6, 2))
    stages = list(long.staged_predict_proba(X))
    assert (len(stages), long.n_iter_, long.termination_condition_) == (6, 6, "n_estimators")
    assert_allclose(stages[1], short.predict_proba(X), atol=1e-4)
    assert_allclose(stages[-1], long.predict_proba(X), atol=1e-4)


def test_zero_rounds_leave_the_initial_network():
    X, _, y = blobs()
    model = ECBClassifier(n_estimators=0, random_state=0).fit(X, y)
    assert len(model.ensemble_.learners) == 1
    assert_array_equal(list(model.staged_predict(X)), [model.predict(X)])


def test_early_stopping_spends_given_labels_and_says_why_it_stopped():
    X, _, y = blobs(per_class=10)
    model = ECBClassifier(n_estimators=500, early_stopping=True, random_state=0).fit(X, y)
    assert (model.termination_condition_, model.n_iter_ < 50) == ("validation_error", True)
    assert {"clustering", "neighbours", "selection", "base learners"} <= model.timings_.keys()
    with pytest.raises(InputError, match="two labels"):
        model.fit(X, blobs(per_class=1)[2])


def test_compression_keeps_the_predictions_and_the_stages(large):
    X, _, y = large
    small, full = (ECBClassifier(compress=flag, random_state=0).fit(X, y) for flag in (True, False))
    assert len(small.ensemble_.widths) < len(full.ensemble_.widths) / 2
    assert np.mean(small.transduction_ != full.transduction_) < 0.01
    assert_allclose(list(small.staged_predict_proba(X[:500]))[-1], small.predict_proba(X[:500]), atol=5e-3)


def test_a_pool_of_all_rows_is_the_exact_method():
    X, _, y = blobs(spread=3)
    exact, pooled, small = (
        ECBClassifier(pool_size=size, random_state=0).fit(X, y) for size in (None, 150, 20)
    )
    assert_array_equal(exact.predict_proba(X), pooled.predict_proba(X))
    assert len(small.ensemble_.widths) <= 12 + 20


def test_threads_change_no_number(large):
    X, _, y = large
    results = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(
                ECBClassifier(n_estimators=3, pool_size=10_000, random_state=0).fit(X, y).predict_proba(X)
            )
    assert_array_equal(*results)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_a_memory_map_is_not_copied(tmp_path):
    X = np.lib.format.open_memmap(tmp_path / "X.npy", "w+", np.float32, (400_000, 100))
    X[:, 0] = np.linspace(-1, 1, len(X))
    X = np.load(tmp_path / "X.npy", mmap_mode="r")
    y = hide((X[:, 0] > 0).astype(int), 10)
    with threadpool_limits(2):
        assert peak_bytes(lambda: ECBClassifier(n_estimators=2).fit(X, y)) < X.nbytes / 2


def test_unused_sparse_columns_cost_nothing():
    X, truth, y = blobs()
    wide = sparse.hstack([sparse.csr_array(X), sparse.csr_array((150, 2**20))], format="csr")
    model = ECBClassifier(random_state=0)
    assert peak_bytes(lambda: model.fit(wide, y)) < 50e6
    assert model.score(wide, truth) > 0.95


def test_a_quadratic_method_declines_with_the_size_it_needs():
    with pytest.raises(MemoryError, match="12,000.0 GB"):
        ClusterRegClassifier().fit(np.zeros((10**6, 1)), np.arange(10**6) % 2)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"selection": "best"}, "cluster or random or kernel"),
        ({"sigma": 0}, "sigma must be a number"),
        ({"n_estimators": 2.5}, "whole number"),
        ({"clusterer": "ward"}, "lsc, kmeans"),
        ({"alpha_min": 1}, "alpha_max"),
    ],
)
def test_a_wrong_setting_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        ECBClassifier(**setting).fit(*blobs()[::2])
