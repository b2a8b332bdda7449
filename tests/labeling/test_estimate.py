import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_predict

from ecb import LabeledKFold
from ecb.labeling.estimate import Estimate, differ, estimate_error
from ecb.labeling.model import Model
from ecb.labeling.summary import describe_model
from ecb.methods.method import load_method


def model(name, X, codes):
    method = load_method(name)
    return Model(method, method.build(seed=0), X, np.asarray(codes))


def test_cross_validation_agrees_with_scikit_learn():
    X, y = make_classification(100, random_state=0)
    found = estimate_error(model("majority", X, y), seed=0)
    for name, error in (("majority", found.error), ("logistic", found.labeled_only_error)):
        assert error == np.mean(cross_val_predict(load_method(name).build(), X, y, cv=LabeledKFold(5)) != y)
    assert found.clear and found.interval == pytest.approx((found.error - 0.08, found.error + 0.08), abs=0.01)


def test_single_labels_give_no_estimate():
    assert estimate_error(model("logistic", np.eye(3), [0, 1, -1]), seed=0) is None


@pytest.mark.parametrize(("wins", "clear"), [(0, False), (4, False), (5, True)])
def test_five_straight_wins_are_the_first_beyond_noise(wins, clear):
    """Two-sided, n straight wins have probability 2 / 2**n."""
    assert differ(np.arange(50) < 10, np.arange(50) < 10 + wins) == clear


@pytest.mark.parametrize(
    ("reference", "clear", "verdict"),
    [(0.22, False, "within noise"), (0.5, True, "rows helped"), (0.02, True, "did harm")],
)
def test_the_verdict(reference, clear, verdict):
    lines = dict(describe_model(model("ecb", None, [0, 1, -1]), Estimate(0.2, (0.1, 0.3), reference, clear)))
    assert verdict in lines["Labels only"]
