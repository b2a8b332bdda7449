import numpy as np
import pandas as pd
import pytest

from ecb import ECBClassifier
from ecb.core.labels import encode_labels
from ecb.errors import InputError


@pytest.mark.parametrize(
    "y",
    [
        ["a", "b", ""],
        ["a", "b", "  "],
        np.array(["a", "b", np.nan]),
        np.array(["a", "b", -1.0]),
        np.array(["a", "b", str(pd.NA)]),
        pd.Series(["a", "b", ""], dtype="string"),
        pd.Series(["a", "b", None], dtype="category"),
    ],
)
def test_every_spelling_of_no_label(y):
    classes, codes = encode_labels(y)
    assert (classes.tolist(), codes.tolist()) == (["a", "b"], [0, 1, -1])


@pytest.mark.parametrize("dtype", ["Int64", "UInt8", "int64[pyarrow]", pd.CategoricalDtype([3, 7])])
def test_nullable_integers_stay_integers(dtype):
    classes, codes = encode_labels(pd.Series([7, None, 3], dtype=dtype))
    assert (classes.dtype.kind in "iu", classes.tolist(), codes.tolist()) == (True, [3, 7], [1, -1, 0])


@pytest.mark.parametrize(("dtype", "mark"), [(np.uint8, 255), (np.uint16, 65535), ("U1", "-")])
def test_a_mangled_mark_is_refused_until_it_is_explained(dtype, mark):
    y = np.array([0, 1, -1]).astype(dtype)
    with pytest.raises(InputError, match=f"unlabeled={mark!r}"):
        encode_labels(y)
    assert encode_labels(y, mark)[1].tolist() == [0, 1, -1]
    assert len(encode_labels(y, None)[0]) == 3


@pytest.mark.parametrize("y", [[-1, 0, 1, np.nan], ["-1", "0", "1", None], pd.array([-1, 0, 1, None])])
def test_minus_one_beside_missing_values_is_ambiguous(y):
    with pytest.raises(InputError, match="unlabeled=None"):
        encode_labels(y)
    assert encode_labels(y, None)[1].tolist() == [0, 1, 2, -1]


def test_minus_one_cannot_be_a_class_among_words():
    assert encode_labels(["a", "b", -1, None])[1].tolist() == [0, 1, -1, -1]


def test_numpy_booleans_are_flags():
    ECBClassifier(rescale=np.True_).check_params()
    with pytest.raises(InputError, match="n_estimators"):
        ECBClassifier(n_estimators=np.True_).check_params()
