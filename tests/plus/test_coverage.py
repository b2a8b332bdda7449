import numpy as np
import pytest
from sklearn.datasets import make_blobs

from ecb import ECBPlusClassifier
from ecb.plus import coverage
from ecb.plus.space import Space


def unfamiliar(X, labeled):
    space = Space.fit(X, 0)
    known, others = space.embed(X[labeled]), space.embed(np.delete(X, labeled, axis=0))
    return coverage.find_coverage(space, known, others, np.random.default_rng(0)).unfamiliar(X)


@pytest.mark.parametrize("n_labels", [2, 10, 100])
def test_random_labels_speak_for_nearly_all_rows(n_labels):
    draws = [np.random.default_rng(seed).standard_t(4, size=(600, 8)) for seed in range(10)]
    assert np.median([unfamiliar(X, np.arange(n_labels)).mean() for X in draws]) < 0.01


def test_the_rest_of_a_sorted_column_is_unfamiliar_among_many_columns():
    X = np.random.default_rng(0).normal(size=(1000, 40))
    order = np.argsort(X[:, 7])
    found = unfamiliar(X, order[:100])
    assert found[order[100:]].all() and not found[order[:100]].any()


def test_a_lone_wild_row_is_unfamiliar():
    X = np.random.default_rng(0).normal(size=(500, 3))
    X[-1] = 100
    assert unfamiliar(X, np.arange(50))[-1]


def test_a_label_speaks_for_its_rows_though_it_is_no_anchor(monkeypatch):
    monkeypatch.setattr(coverage, "MAX_ANCHORS", 20)
    X = np.random.default_rng(0).normal(size=(600, 3))
    X[[0, -1]] = 100
    assert not unfamiliar(X, np.arange(400))[-1]


def test_a_class_without_labels_gets_low_confidence_and_no_estimate():
    X, y = make_blobs(600, 6, centers=3, random_state=0)
    model = ECBPlusClassifier(random_state=0).fit(X, np.where((np.arange(600) < 90) & (y < 2), y, -1))
    confidence = model.predict_proba(X).max(axis=1)
    assert confidence[y == 2].max() <= 0.6 and np.median(confidence[y < 2]) > 0.95
    assert model.unfamiliar(X)[y == 2].all()
    assert np.isnan(model.error_estimate_) and model.error_interval_ == (0, 1)
