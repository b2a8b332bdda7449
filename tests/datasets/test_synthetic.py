import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from ecb.datasets import load, read_spec


@pytest.mark.parametrize("real", ["susy", "hepmass"])
def test_has_the_real_shape_and_is_learnable_but_not_linear(real):
    name = f"synthetic_{real}"
    assert all(read_spec(name)[key] == read_spec(real)[key] for key in ("rows", "features"))
    X, y = load(name, rows=6000)
    linear, local = (
        1 - model.fit(X[:5000], y[:5000]).score(X[5000:], y[5000:])
        for model in (LogisticRegression(), KNeighborsClassifier(25))
    )
    assert 0.45 < y.mean() < 0.55
    assert 0.05 < local < linear - 0.03 and linear < 0.4


def test_smaller_set_is_a_prefix_and_the_seed_matters():
    small = load("synthetic_susy", rows=33_001)
    for part, whole in zip(small, load("synthetic_susy", rows=70_000), strict=True):
        np.testing.assert_array_equal(part, whole[:33_001])
    assert not np.array_equal(small[0][:9], load("synthetic_susy", rows=9, seed=1)[0])
