import io

import numpy as np
import pytest
from scipy.io import savemat
from sklearn.neighbors import KNeighborsClassifier

from ecb.datasets import load, open_dataset, read_spec
from ecb.errors import InputError


def mat(**variables):
    stream = io.BytesIO()
    savemat(stream, variables)
    return stream.getvalue()


@pytest.mark.parametrize(("name", "published"), [("g241c", 44.05), ("g241d", 43.22)])
def test_official_splits_give_the_published_nearest_neighbor_error(name, published):
    data = open_dataset(read_spec(name))
    assert {count: rows.shape for count, rows in data.official_splits.items()} == {
        10: (12, 10),
        100: (12, 100),
    }
    errors = []
    for rows in data.official_splits[10]:
        wrong = KNeighborsClassifier(1).fit(data.X[rows], data.y[rows]).predict(data.X) != data.y
        errors.append(100 * np.delete(wrong, rows).mean())
    assert np.mean(errors) == pytest.approx(published, abs=0.005)


def test_text_is_csr():
    assert load("text")[0].format == "csr"


def test_secstr_coding_and_extra_rows(put):
    small = {"rows": 2, "extra_rows": 1, "fingerprint": None}
    spec = read_spec("secstr") | small
    symbols = np.random.default_rng(0).integers(21, size=(3, 15), dtype=np.uint8)
    put(spec, mat(T=symbols[:2], y=[[1], [0]]))
    put(spec, mat(T=symbols[2:]), 1)
    for index in (2, 3, 4):
        put(spec, mat(idxLabs=[[2]]), index)
    expected = np.zeros((3, 315))
    np.put_along_axis(expected, 15 * symbols.astype(int) + np.arange(15), 1, axis=1)
    X, y = load("secstr", extra=True, **small)
    np.testing.assert_array_equal(X, expected)
    assert y.tolist() == [1, 0, -1]
    plain = open_dataset(spec)
    assert plain.y.tolist() == [1, 0] and plain.official_splits[1].tolist() == [[1]]


@pytest.mark.parametrize("content", [b"", b"<html>" * 50, mat(X=np.eye(30))[:500], mat(Z=[1])], ids=len)
def test_damaged_file_is_named(put, content):
    spec = read_spec("bci")
    path = put(spec, content)
    for index in (1, 2):
        put(spec, mat(idxLabs=[[1]]), index)
    with pytest.raises(InputError, match=path.name):
        load("bci")
