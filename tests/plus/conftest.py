import numpy as np
import pytest
from sklearn.datasets import make_blobs

from ecb.plus.experts import Examples
from ecb.plus.space import Space


@pytest.fixture(scope="session")
def table():
    """Three classes that overlap."""
    return make_blobs(240, 5, centers=3, cluster_std=4.0, random_state=0)


@pytest.fixture(scope="session")
def space(table):
    return Space.fit(table[0], seed=0)


@pytest.fixture(scope="session")
def pool(table, space):
    return space.embed(table[0])


@pytest.fixture(scope="session")
def examples(table, pool):
    return Examples(pool.take(np.arange(30)), table[1][:30], 3)
