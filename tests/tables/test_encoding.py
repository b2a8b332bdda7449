import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from ecb.methods.method import load_method
from ecb.tables.encoding import Encoder
from ecb.tables.levels import COMMON_LEVELS

FRAME = pd.DataFrame(
    {
        "size": [1, 2, np.nan, 4, 1e140],
        "flag": [0, 1, 0, np.nan, 1],
        "colour": pd.Categorical(["red", "blue", None, "red", "new"]),
        "note": pd.array(["a red one", None, "так", "a blue one", "又一个"], "string"),
        "late": pd.array([None] * 4 + ["only now"], "string"),
    }
)


def error(frame, truth, n_labels, model):
    """Of a model that is fitted to the first rows, on the others."""
    X = Encoder().fit_transform(frame, np.where(np.arange(len(truth)) < n_labels, truth, -1))
    return 1 - model.fit(X[:n_labels], truth[:n_labels]).score(X[n_labels:], truth[n_labels:])


def sentences(rng, n_rows):
    words = ["".join(letters) for letters in rng.choice(list("abcdefghijklmnop"), (200, 5))]
    return pd.array([" ".join(row) for row in rng.choice(words, (n_rows, 4))], "string")


def test_a_pickled_encoder_gives_unseen_rows_finite_features():
    encoder = Encoder().fit(FRAME[:4], np.array([0, 1, -1, 0]))
    features = pickle.loads(pickle.dumps(encoder)).transform(FRAME)
    np.testing.assert_array_equal(features, encoder.transform(FRAME))
    assert features.dtype == np.float32 and np.isfinite(features).all()


def test_column_order_changes_nothing():
    backwards = Encoder().fit_transform(FRAME.iloc[:, ::-1])
    np.testing.assert_array_equal(backwards, Encoder().fit_transform(FRAME))


@pytest.mark.parametrize("name", ["size", "flag", "colour", "note"])
def test_sources_name_the_column_behind_each_feature(name):
    encoder = Encoder().fit(FRAME)
    shuffled = FRAME.assign(**{name: FRAME[name].array.take([1, 2, 3, 4, 0])})
    moved = (encoder.transform(shuffled) != encoder.transform(FRAME)).any(axis=0)
    assert set(np.array(encoder.sources_)[moved]) == {name}


def test_levels_are_matched_by_name():
    encoder = Encoder().fit(FRAME[["colour"]])
    recoded = pd.DataFrame({"colour": pd.Categorical(["red", None], ["red", "other"])})
    np.testing.assert_array_equal(encoder.transform(recoded), encoder.transform(FRAME.iloc[[0, 2]]))


@pytest.mark.parametrize("algo", ["ecb_plus", "ecb", "logistic"])
@pytest.mark.parametrize("row", [0, 399], ids=["labelled", "unlabelled"])
def test_one_wild_row_hardly_changes_the_error_on_the_others(algo, row):
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    clean = pd.DataFrame(rng.normal(size=(400, 3)) + np.outer(truth, [5, 0, 0]), columns=list("abc"))
    clean["d"] = rng.uniform(1, 9, 400) * (rng.random(400) < 0.05)
    wild, codes = clean.copy(), np.where(np.arange(400) < 40, truth, -1)
    wild.iloc[row] = 9999999999
    errors = []
    for frame in (clean, wild):
        X = Encoder().fit_transform(frame, codes)
        predicted = load_method(algo).build(seed=0).fit(X, codes).predict(X)
        errors.append(np.mean(predicted[40:399] != truth[40:399]))
    assert errors[1] < errors[0] + 0.02


def test_being_blank_is_a_feature():
    truth = np.arange(200) % 2
    frame = pd.DataFrame({"x": np.where(truth, np.nan, np.random.default_rng(0).normal(size=200))})
    assert error(frame, truth, 30, LogisticRegression()) == 0


def test_every_labelled_level_of_many_is_learnt():
    rng, levels = np.random.default_rng(0), np.arange(3000) % 600
    frame = pd.DataFrame({"code": pd.Categorical(levels), "noise": rng.normal(size=3000)})
    assert error(frame, rng.integers(2, size=600)[levels], 2400, LogisticRegression()) == 0


def test_thousands_of_levels_make_few_features():
    frame = pd.DataFrame({"code": pd.Categorical(np.arange(10_000) % 5000)})
    codes = np.where(np.arange(10_000) % 100, -1, 0)
    assert len(Encoder().fit(frame, codes).sources_) <= COMMON_LEVELS + 50 + 1


def test_a_level_without_a_label_borrows_from_levels_with_rows_like_its_own():
    rng = np.random.default_rng(0)
    zones = rng.integers(100, size=3000)
    frame = pd.DataFrame({"zone": pd.Categorical(zones), "fare": zones % 2 + rng.normal(size=3000)})
    assert error(frame, zones % 2, 30, LogisticRegression()) < 0.05  # the fare alone allows 31%


def test_text_does_not_drown_numbers_nor_numbers_text():
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    noise = pd.DataFrame(rng.normal(size=(400, 3)), columns=list("abc")).assign(text=sentences(rng, 400))
    by_number = noise.assign(a=noise["a"] + 6 * truth)
    by_text = noise.assign(text=noise["text"] + np.where(truth, " refund", " delivery"))
    for frame in (by_number, by_text):
        assert error(frame, truth, 40, LogisticRegression()) < 0.03


def test_the_labels_bring_rows_of_one_class_nearer():
    rng, truth = np.random.default_rng(0), np.arange(400) % 2
    frame = pd.DataFrame(rng.normal(size=(400, 6)), columns=list("abcdef"))
    frame["text"] = sentences(rng, 400) + np.where(truth, " refund", " delivery")
    X = Encoder().fit_transform(frame)
    unweighted = 1 - KNeighborsClassifier().fit(X[:60], truth[:60]).score(X[60:], truth[60:])
    assert error(frame, truth, 60, KNeighborsClassifier()) < unweighted / 2


def test_a_row_stays_far_in_a_column_that_the_labels_find_useless():
    rng, truth = np.random.default_rng(0), np.arange(300) % 2
    text = sentences(rng, 300) + np.where(truth, " refund", " delivery")
    frame = pd.DataFrame({"x": np.r_[rng.normal(size=299), 1e6], "text": text})
    X = Encoder().fit_transform(frame, np.where(np.arange(300) < 60, truth, -1))
    nearest = np.linalg.norm(X[60:, None] - X[None, :60], axis=2).min(axis=1)
    assert nearest.argmax() == len(nearest) - 1
