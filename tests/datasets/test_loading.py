"""The real sets, against the counts that their publishers and the paper give."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from ecb.datasets import load, open_dataset, read_spec
from ecb.errors import MissingDataError

PACKAGED_UCI = {
    "balance": (4, [49, 288, 288]),
    "bupa": (6, [145, 200]),
    "contraceptive": (9, [629, 333, 511]),
    "ecoli": (6, [143, 77, 35, 20, 52]),
    "german": (24, [700, 300]),
    "glass": (9, [70, 76, 17, 13, 9, 29]),
    "haberman": (3, [225, 81]),
    "pima": (8, [500, 268]),
    "spect": (22, [55, 212]),
    "vehicle": (18, [218, 212, 217, 199]),
    "wdbc": (30, [357, 212]),
    "yeast": (8, [463, 35, 44, 51, 163, 244, 429, 20, 30]),
}
PACKAGED = PACKAGED_UCI | {
    "g241c": (241, [750, 750]),
    "g241d": (241, [752, 748]),
    "digit1": (241, [766, 734]),
    "usps": (241, [1200, 300]),
    "coil": (241, [250] * 6),
    "bci": (117, [200, 200]),
    "text": (11960, [750, 750]),
    "secstr": (315, [47856, 35823]),
    "nursery": (27, [4320, 2, 328, 4266, 4044]),
    "splice": (287, [767, 768, 1655]),
    "page_blocks": (10, [4913, 329, 28, 87, 115]),
    "movement_libras": (90, [24] * 15),
    "sylva": (216, [12281, 805]),
}
# The last number counts the rows with a missing value.
UNPACKAGED = {
    "australian": (14, [383, 307], 0),
    "dermatology": (34, [112, 61, 72, 49, 52, 20], 8),
    "heart_cleveland": (13, [164, 55, 36, 35, 13], 6),
    "horse_colic": (21, [232, 136], 361),
    "house_votes": (16, [267, 168], 203),
    "ionosphere": (33, [126, 225], 0),
    "mammographic": (5, [516, 445], 131),
    "transfusion": (4, [570, 178], 0),
    "shuttle": (9, [45586, 50, 171, 8903, 3267, 10, 13], 0),
    "covtype": (54, [211840, 283301, 35754, 2747, 9493, 17367, 20510], 0),
    "fashion_mnist": (784, [7000] * 10, 0),
}


@pytest.mark.parametrize("name", PACKAGED)
def test_packaged_set_needs_no_files_or_network(name, monkeypatch):
    monkeypatch.delenv("ECB_DATA", raising=False)
    features, counts = PACKAGED[name]
    X, y = load(name)
    assert X.shape == (sum(counts), features)
    assert np.bincount(y).tolist() == counts
    assert np.isfinite(X.sum())


@pytest.mark.parametrize("name", UNPACKAGED)
def test_unpackaged_set(name):
    features, counts, incomplete = UNPACKAGED[name]
    try:
        X, y = load(name)
    except MissingDataError as error:
        pytest.skip(str(error))
    assert X.shape == (sum(counts), features)
    assert np.bincount(y).tolist() == counts
    assert np.isnan(X).any(axis=1).sum() == incomplete


@pytest.mark.parametrize("name", PACKAGED_UCI)
def test_official_files_and_package_agree(name, monkeypatch):
    if not os.environ.get("ECB_DATA") or not Path(os.environ["ECB_DATA"], "uci", name).is_dir():
        pytest.skip("ECB_DATA does not hold the official files")
    official = load(name, package=None, fingerprint=None)
    monkeypatch.delenv("ECB_DATA")
    for ours, theirs in zip(load(name, fingerprint=None), official, strict=True):
        np.testing.assert_array_equal(ours, theirs, strict=True)


def test_wdbc_has_the_rows_of_scikit_learn():
    X, benign = load_breast_cancer(return_X_y=True)
    assert sorted(np.column_stack(load("wdbc")).tolist()) == sorted(np.c_[X, 1 - benign].tolist())


def test_changed_rule_applies_to_a_packaged_copy(monkeypatch):
    monkeypatch.delenv("ECB_DATA", raising=False)
    X, _ = load("wdbc", drop=[0, 2], features=29, fingerprint=None)
    np.testing.assert_allclose(X.sum(axis=0), load("wdbc")[0].sum(axis=0)[1:])


def test_import_is_light():
    code = "import sys, ecb.datasets; print(*{'sklearn', 'requests', 'scipy', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_fingerprint_is_the_pinned_one():
    spec = read_spec("glass")
    assert open_dataset(spec | {"fingerprint": None}).fingerprint == spec["fingerprint"]
