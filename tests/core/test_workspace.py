import numpy as np
from numpy.testing import assert_array_equal

from ecb import ECBClassifier
from ecb.core.workspace import shared, sharing
from tests.toy import blobs, hide


def test_results_are_kept_only_for_the_same_objects_inside_a_block():
    doubled, rows = shared(lambda values, factor: factor * values), np.ones(3)
    assert doubled(rows, 2) is not doubled(rows, 2)
    with sharing():
        assert doubled(rows, 2) is doubled(rows, 2)
        assert doubled(rows, 3) is not doubled(rows, 2)
        assert doubled(rows.copy(), 2) is not doubled(rows, 2)


def test_sharing_changes_no_result():
    X, truth, _ = blobs(spread=3)

    def probabilities():
        models = [ECBClassifier(sigma=sigma, n_estimators=3, random_state=0) for sigma in (0.1, 1)]
        return [model.fit(X, hide(truth, 3, seed)).predict_proba(X) for model in models for seed in (0, 1)]

    with sharing():
        found = probabilities()
    assert_array_equal(found, probabilities())
