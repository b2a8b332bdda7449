import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecb.tables.scaling import FARTHEST, NumberFeatures

RNG = np.random.default_rng(0)
COLUMNS = {
    "normal": RNG.normal(20, 3, 300),
    "skewed": RNG.lognormal(0, 1, 300),
    "mostly zero": RNG.uniform(1, 50, 300) * (RNG.random(300) < 0.04),
    "indicator": (RNG.random(300) < 0.3).astype(float),
    "counts": RNG.poisson(0.2, 300).astype(float),
}


def encode(values, new=None):
    features = NumberFeatures.fit(pd.DataFrame({"x": values}))
    return features.transform(pd.DataFrame({"x": values if new is None else new}))


def gaps(features):
    return np.linalg.norm(features[:, None] - features[None], axis=2)


def test_an_ordinary_column_is_about_standardised():
    values = COLUMNS["normal"]
    np.testing.assert_allclose(encode(values)[:, 0], (values - values.mean()) / values.std(), atol=0.25)


def test_an_indicator_stays_zero_or_one():
    for values in ([0.0, 1, 0, 0], [1.0, 1, 0, 1]):
        np.testing.assert_allclose(encode(values)[:, 0], values, atol=1e-6)


@pytest.mark.parametrize("wild", [[9999999999], [-9999] * 4, [1e140, -1e9, 2e9]], ids=str)
@pytest.mark.parametrize("kind", COLUMNS)
def test_wild_cells_are_far_away_and_leave_the_others_as_they_were(kind, wild):
    values = COLUMNS[kind]
    features = encode(np.r_[values, wild])
    np.testing.assert_allclose(gaps(features[:300]), gaps(encode(values)), rtol=0.2, atol=1e-5)
    assert gaps(features)[300, :300].min() > 5


@pytest.mark.parametrize("n_sentinels", [100, 3000])
def test_a_common_sentinel_leaves_the_real_values_apart(n_sentinels):
    real, sentinels = np.split(encode(np.r_[COLUMNS["normal"], [-9999] * n_sentinels]), [300])
    assert real[:, 0].std() > 0.5
    assert np.abs(real[:, 1] - sentinels[0, 1]).min() > 2


def test_a_large_group_far_away_is_not_wild():
    values = np.r_[COLUMNS["normal"], 1000 + COLUMNS["normal"][:60], 2000 + COLUMNS["normal"][:60]]
    features = encode(values)
    assert features.shape[1] == 1 and features[-1, 0] - features[300, 0] > 1


def test_a_blank_is_the_median_and_a_feature_of_its_own():
    features = encode([1, 2, np.nan, 4])
    assert features[2, 0] == features[1, 0] and features[:, 1].tolist() == [0, 0, 1, 0]


def test_later_rows_are_the_farther_the_wilder():
    features = encode(COLUMNS["normal"], [35, 100, 1e4, 1e140])[:, 0]
    assert (np.diff(features) > 0).all() and features[1] > 8 and features[-1] == FARTHEST


@pytest.mark.parametrize("unit", [1e-200, 1e100])
def test_units_do_not_matter(unit):
    np.testing.assert_allclose(encode(COLUMNS["skewed"] * unit), encode(COLUMNS["skewed"]), atol=1e-5)


@given(st.lists(st.floats(-1e150, 1e150) | st.sampled_from([0.0, 1.0, np.nan]), min_size=1, max_size=30))
def test_any_column_gives_finite_features_that_keep_its_order(values):
    features = encode(values, np.sort([*np.nan_to_num(values), -1e150, 1e150]))
    assert np.isfinite(features).all() and (np.diff(features, axis=0) >= 0).all()
