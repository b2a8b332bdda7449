import numpy as np
import pytest
from sklearn.datasets import make_blobs

from ecb.labeling.model import fit_model
from ecb.methods.method import load_method


@pytest.fixture(scope="module")
def overlapping():
    X, y = make_blobs(700, centers=[[0, 0, 0], [2, 0, 0]], random_state=0)
    return X, y, np.where(np.arange(700) < 80, y, -1)


@pytest.mark.parametrize("algo", ["svm", "1nn", "majority", "ecb"])
def test_any_method_keeps_its_predictions_and_gets_a_true_estimate(overlapping, algo):
    X, y, codes = overlapping
    model = fit_model(load_method(algo), X, codes, seed=0)
    predictions, _ = model.classify(X[80:])
    assert np.array_equal(predictions.decisions, model.estimator.predict(X[80:]))
    low, high = model.estimate.interval
    assert low <= np.mean(predictions.decisions != y[80:]) <= high


def test_margins_become_confidences_that_vary_and_are_calibrated(overlapping):
    X, y, codes = overlapping
    probabilities = fit_model(load_method("svm"), X, codes, seed=0).probabilities(X[80:])
    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == y[80:]
    assert confidence.std() > 0.05 and confidence.mean() == pytest.approx(right.mean(), abs=0.07)


def test_copies_of_the_labels_do_not_hide_a_methods_errors(overlapping):
    X, y, codes = overlapping
    model = fit_model(load_method("1nn"), np.vstack([X, X[:80]]), np.r_[codes, y[:80]], seed=0)
    assert model.estimate.error == pytest.approx(np.mean(model.predict(X[80:]) != y[80:]), abs=0.08)


def test_one_label_a_class_gives_predictions_and_no_estimate():
    model = fit_model(load_method("logistic"), np.array([[0.0], [9], [1], [8]]), np.array([0, 1, -1, -1]), 0)
    assert model.predict(model.X).tolist() == [0, 1, 0, 1] and model.estimate.withheld
