import pickle

import numpy as np
import pandas as pd

from ecb.tables.encoding import make_encoder

FRAME = pd.DataFrame(
    {
        "size": [1, 2, np.nan, 4, 1e140],
        "flag": [0, 1, 0, np.nan, 1],
        "colour": pd.Categorical(["red", "blue", None, "red", "new"]),
        "note": pd.array(["a red one", None, "так", "a blue one", "又一个"], "string"),
    }
)


def test_unseen_rows_stay_finite_in_single_precision():
    encoder = pickle.loads(pickle.dumps(make_encoder().fit(FRAME[:4])))
    assert np.abs(encoder.transform(FRAME[4:])).max() == 100


def test_column_order_changes_nothing():
    backwards = make_encoder().fit_transform(FRAME.iloc[:, ::-1])
    np.testing.assert_array_equal(backwards, make_encoder().fit_transform(FRAME))
