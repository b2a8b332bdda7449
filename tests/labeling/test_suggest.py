import numpy as np

from ecb.labeling.suggest import spread


def test_near_copies_come_last():
    X, doubt = np.array([[0], [0], [0.01], [5]]), np.array([1, 1, 0.99, 0.6])
    assert spread(X, doubt, 9).tolist() == [0, 3, 2, 1]
