import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit

from ecb.methods.logistic import LogisticClassifier


@pytest.mark.parametrize("C", [0.1, 10.0])
def test_c_weighs_the_loss_against_half_the_squared_weights(C):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 2))
    signs = np.sign(X[:, 0] + rng.normal(size=30))

    def objective(weights):
        margins = signs * (X @ weights[:2] + weights[2])
        return C * np.logaddexp(0, -margins).sum() + weights[:2] @ weights[:2] / 2

    best = minimize(objective, np.zeros(3)).x
    found = LogisticClassifier(C=C).fit(X, signs).predict_proba(X)[:, 1]
    np.testing.assert_allclose(found, expit(X @ best[:2] + best[2]), atol=1e-3)
