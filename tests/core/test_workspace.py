import tracemalloc

import numpy as np
from numpy.testing import assert_array_equal
from scipy import sparse

from ecb import ECBClassifier
from ecb.core.workspace import Workspace, digest, shared, sharing
from tests.toy import blobs, hide


def test_results_are_kept_for_equal_arguments_inside_a_block():
    doubled, rows = shared(lambda values, factor: factor * values), np.ones(3)
    assert doubled(rows, 2) is not doubled(rows, 2)
    with sharing():
        assert doubled(rows, 2) is doubled(rows.copy(), 2)
        assert doubled(rows, 3) is not doubled(rows, 2)
        rows[1] = 5
        assert doubled(rows, 2).tolist() == [2, 10, 2]


def test_the_digest_tells_values_shapes_and_types_apart():
    values = np.arange(6.0)
    square = values.reshape(2, 3)
    variants = [values, values[::-1], values[::2], square, square.T, values.view(np.int64), 1, 1.0, True]
    variants += [sparse.csr_array(square), sparse.csr_array(square[::-1])]
    assert len(set(map(digest, variants))) == len(variants)


def test_the_least_recently_used_values_make_room():
    workspace = Workspace(max_bytes=30_000)
    for key in "abc":
        workspace.put(key, {"nested": np.zeros(1000)})
    workspace.get("a")
    workspace.put("d", np.zeros(1000))
    workspace.put("too large", np.zeros(4000))
    assert [key for key in [*"abcd", "too large"] if workspace.get(key) is not None] == ["a", "c", "d"]
    assert 24_000 < workspace.n_bytes < 30_000


def test_arrays_are_not_copied_to_be_measured(tmp_path):
    values = [np.zeros(10**6), np.memmap(tmp_path / "mapped", float, "w+", shape=10**6)]
    tracemalloc.start()
    Workspace().put(digest(values), values)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**6


def test_sharing_changes_no_result():
    X, truth, _ = blobs(spread=3)

    def probabilities():
        models = [ECBClassifier(sigma=sigma, n_estimators=3, random_state=0) for sigma in (0.1, 1)]
        return [model.fit(X, hide(truth, 3, seed)).predict_proba(X) for model in models for seed in (0, 1)]

    with sharing():
        found = probabilities()
    assert_array_equal(found, probabilities())
