import numpy as np
import pytest
from sklearn.datasets import make_blobs


@pytest.fixture(params=[2, 3], ids=["binary", "multiclass"])
def blobs(request):
    """Overlapping classes with four labels each: the rows, the partial labels and the full ones."""
    centers = 2 * np.eye(request.param, 4)
    X, truth = make_blobs(120, centers=centers, cluster_std=0.6, random_state=0)
    y = np.full_like(truth, -1)
    for code in range(request.param):
        y[np.flatnonzero(truth == code)[:4]] = code
    return X, y, truth
