"""What every estimator of the paper's family, and ECB+, must do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

import ecb
from ecb.core.estimator import SemiSupervisedClassifier
from ecb.errors import InputError
from tests.toy import blobs, hide

CLASSES = [getattr(ecb, name) for name in ecb.__all__ if name.endswith("Classifier")]
ESTIMATORS = [each(random_state=0) for each in CLASSES if issubclass(each, SemiSupervisedClassifier)]
OPTIONS = ecb.ECBClassifier(
    clusterer="kmeans", first_subset="proportional", rescale=True, readout="neighbors", random_state=0
)
each = pytest.mark.parametrize(
    "estimator", [*ESTIMATORS, OPTIONS, ecb.ECBClassifier(selection="kernel", random_state=0)], ids=str
)


def expected_failures(estimator):
    return {"check_classifiers_classes": "it uses -1 as a class, which needs unlabeled=None"}


# ECB+ is slower, and takes these checks beside its other tests.
@parametrize_with_checks(
    [e for e in ESTIMATORS if not isinstance(e, ecb.ECBPlusClassifier)],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def degenerate_problems():
    X, truth, y = blobs()
    yield "repeated rows", np.repeat(X, 4, axis=0), np.repeat(y, 4)
    yield "one distinct row", np.ones_like(X), y
    yield "two distinct rows", (truth[:, None] > 0) * np.ones(4), y
    yield "constant columns", np.c_[X, np.zeros(150), np.full(150, 7.0)], y
    yield "a cluster without labels", X, np.where(truth == 2, -1, y)
    yield "one label a class", X, hide(truth, 1)
    yield "no unlabelled rows", X, truth
    yield "two rows", X[:2], np.array([0, 1])
    yield "five rows", X[:5], np.array([0, 1, -1, -1, -1])
    yield "one column", X[:, :1], y
    yield "an outlier", np.r_[X, [[1e12] * 4]], np.r_[y, -1]
    yield "empty sparse rows", sparse.csr_array((150, 4)), y


@each
@pytest.mark.parametrize("problem", list(degenerate_problems()), ids=lambda problem: problem[0])
@pytest.mark.filterwarnings("error")
def test_probabilities_are_finite_and_sum_to_one(estimator, problem):
    _, X, y = problem
    model = clone(estimator).fit(X, y)
    for queries in (X, np.full((2, X.shape[1]), [[1e9], [-1e200]])):
        probabilities = model.predict_proba(queries)
        assert probabilities.min() >= 0
        assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-6)
    assert_array_equal(model.transduction_[y >= 0], y[y >= 0])


@pytest.mark.parametrize("estimator", [e for e in [*ESTIMATORS, OPTIONS] if hasattr(e, "sigma")], ids=str)
@pytest.mark.parametrize("sigma", [0.0001, 0.001, 0.01, 0.05, 0.1, 0.5, 0.75, 1, 1.5, 2])
def test_every_sigma_of_table_one(estimator, sigma):
    X, _, y = blobs(spread=3)
    assert_allclose(clone(estimator).set_params(sigma=sigma).fit(X, y).predict_proba(X).sum(axis=1), 1)


@each
@pytest.mark.parametrize(
    "change",
    [lambda X: 1e-6 * X, lambda X: X + 1e6, sparse.csr_matrix, sparse.coo_array, pd.DataFrame, np.float32],
    ids=["tiny", "offset", "csr", "coo", "frame", "float32"],
)
def test_the_form_of_the_input_does_not_matter(estimator, change):
    X, truth, y = blobs()
    assert clone(estimator).fit(change(X), y).score(change(X), truth) > 0.95


@each
@pytest.mark.parametrize("blank", [None, np.nan, -1, pd.NA])
def test_text_labels(estimator, blank):
    X, _, y = blobs()
    names = np.array(["ant", "bee", "cow"])
    model = clone(estimator).fit(X, [blank if code < 0 else str(names[code]) for code in y])
    assert_array_equal(model.transduction_, names[clone(estimator).fit(X, y).transduction_])
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))


@each
def test_minus_one_is_never_silently_lost_as_a_class(estimator):
    X, truth, _ = blobs(n_classes=2)
    with pytest.raises(InputError, match="one class, 1.*unlabeled=None"):
        clone(estimator).fit(X, 2 * truth - 1)
    y = np.where(np.arange(150) < 20, 2.0 * truth - 1, np.nan)
    model = clone(estimator).set_params(unlabeled=None).fit(X, y)
    assert model.classes_.tolist() == [-1, 1]
    assert model.score(X, 2 * truth - 1) > 0.95


def test_score_ignores_unlabelled_rows():
    X, _, y = blobs()
    assert ecb.ECBClassifier(random_state=0).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    ("y", "message"),
    [([-1] * 4, "no labelled rows"), ([0.1, 0.7, 0.2, -1], "continuous"), (["a", 1, "a", 1], "mixes text")],
)
def test_unusable_labels_are_named(y, message):
    with pytest.raises(ValueError, match=message):
        ecb.ECBClassifier().fit(np.eye(4), y)
