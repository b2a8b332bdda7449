import bz2
import gzip
import io
import struct

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from ecb.datasets import load, open_dataset, read_spec, streams
from ecb.errors import InputError, MissingDataError

ROWS = 120
NAMES = ["susy", "hepmass", "acoustic", "fashion_mnist"]


def csv_gz(*columns, header=""):
    stream = io.BytesIO()
    np.savetxt(stream, np.column_stack(columns), delimiter=",", header=header)
    return gzip.compress(stream.getvalue())


def libsvm_bz2(X, y):
    stream = io.BytesIO()
    dump_svmlight_file(X, y + 1, stream, zero_based=False)
    return bz2.compress(stream.getvalue())


def idx_gz(array):
    header = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
    return gzip.compress(header + array.astype(np.uint8).tobytes())


def miniature(name):
    """A set's description at a small size, its files in the official format, and the arrays in them."""
    spec = read_spec(name) | {"rows": ROWS, "n_test": 20, "fingerprint": None}
    rng = np.random.default_rng(0)
    X = rng.normal(size=(ROWS, spec["features"])).astype(np.float32)
    X[X < -1] = 0
    y = rng.integers(len(spec["classes"]), size=ROWS)
    train, test = slice(100), slice(100, None)
    if name == "susy":
        files = [csv_gz(y, X)]
    elif name == "hepmass":
        header = ",".join(["label", *(f"f{column}" for column in range(27))])
        files = [csv_gz(y[train], X[train], header=header), csv_gz(y[test], X[test], y[test], header=header)]
    elif name == "acoustic":
        files = [libsvm_bz2(X[part], y[part]) for part in (train, test)]
    else:
        X = rng.integers(256, size=X.shape)
        files = [idx_gz(array[part]) for part in (train, test) for array in (X.reshape(-1, 28, 28), y)]
    return spec, files, X, y


@pytest.fixture(autouse=True)
def several_chunks(monkeypatch):
    monkeypatch.setattr(streams, "_CHUNK_BYTES", 8000)


@pytest.mark.parametrize("name", NAMES)
def test_official_format_through_a_download(name, server):
    spec, files, X, y = miniature(name)
    for file, content in zip(spec["files"], files, strict=True):
        server.files[file] = content
    done = []
    data = open_dataset(
        spec | {"url": server.url, "mirror": None, "system_folder": None},
        large_downloads=True,
        progress=lambda description, count, total: description.startswith("Preparing") and done.append(count),
    )
    np.testing.assert_array_equal(data.X, X)
    np.testing.assert_array_equal(data.y, y)
    assert data.n_test == 20
    assert len(done) > 2 and done == sorted(done) and done[-1] == ROWS


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b"<html>\n" * 9])
def test_damaged_file_is_named_and_not_cached(name, damage, put, folders):
    spec, files, _, _ = miniature(name)
    for index, content in enumerate(files):
        put(spec, content, index)
    path = put(spec, damage(files[0]))
    with pytest.raises(InputError, match=path.name):
        open_dataset(spec)
    assert not list((folders.cache / "arrays").iterdir())


def test_excerpt_is_never_taken_for_the_set(put):
    spec, files, _, _ = miniature("susy")
    path = put(spec, files[0])
    with pytest.raises(InputError, match="found 120 rows of 18 features instead of 5,000,000"):
        load("susy")
    path.rename(path.with_name("SUSY.EXCERPT.csv.gz"))
    with pytest.raises(MissingDataError):
        load("susy")


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        (np.ones((ROWS, 9)), "found 9 columns instead of 19"),
        (np.ones((ROWS, 20)), "found 20 columns instead of 19"),
        (np.ones((ROWS + 1, 19)), "more than the expected 120 rows"),
        (np.full((ROWS, 19), 0.5), "label 0.5 is not among 0, 1"),
        (np.c_[np.ones((ROWS, 18)), np.full(ROWS, np.inf)], "infinite"),
    ],
)
def test_wrong_table_is_refused(table, reason, put):
    spec = miniature("susy")[0]
    put(spec, csv_gz(table))
    with pytest.raises(InputError, match=reason):
        open_dataset(spec)


def test_unix_compress_with_spaces(toy, put):
    toy |= {"format": "csv", "files": ["toy.Z"], "delimiter": " ", "classes": [1, 2]}
    # Valid LZW without repeats: each byte is one 9-bit code.
    text = b"1 2 1\n3 ? 2\n5 6 1\n"
    codes = sum(byte << 9 * at for at, byte in enumerate(text))
    put(toy, b"\x1f\x9d\x90" + codes.to_bytes(-(-9 * len(text) // 8), "little"))
    data = open_dataset(toy)
    np.testing.assert_array_equal(np.c_[data.X, data.y], [[1, 2, 0], [3, np.nan, 1], [5, 6, 0]])
