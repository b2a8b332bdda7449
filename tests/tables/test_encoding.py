import pickle

import numpy as np
import pandas as pd

from ecb.tables.encoding import make_encoder

FRAME = pd.DataFrame(
    {
        "size": [1, 2, np.nan, 9, 1e140],
        "flag": [0, 1, 0, np.nan, 1],
        "colour": pd.Categorical(["red", "blue", None, "red", "new"]),
        "late": [np.nan] * 4 + [1e140],
    }
)


def test_numbers_are_scaled_and_indicators_are_not():
    sizes = np.array([1, 2, 2, 9])
    colors = [[0, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 1]]
    expected = np.column_stack([(sizes - sizes.mean()) / sizes.std(), [0, 1, 0, 0], np.zeros(4), colors])
    np.testing.assert_allclose(make_encoder().fit_transform(FRAME[:4]), expected)


def test_unseen_rows_stay_finite_in_single_precision():
    encoder = pickle.loads(pickle.dumps(make_encoder().fit(FRAME[:4])))
    assert encoder.transform(FRAME[4:]).tolist() == [[100, 1, 100, 0, 0, 0]]


def test_column_order_changes_nothing():
    backwards = make_encoder().fit_transform(FRAME.iloc[:, ::-1])
    np.testing.assert_array_equal(backwards, make_encoder().fit_transform(FRAME))
