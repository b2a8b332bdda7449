import numpy as np
import pytest
from scipy import special
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

from ecb import ECBPlusClassifier
from ecb.plus.estimate import Blindness, Predictions, Withheld, class_shares, estimate_error, mean_error
from ecb.plus.surplus import excess_share, find_unlike_share

SEEING = Blindness(0, 0)


def draw(log_odds, rng):
    """Two-class predictions of class 1, and classes that follow them."""
    chance = special.expit(log_odds)
    predictions = Predictions(np.column_stack([1 - chance, chance]), (chance > 0.5).astype(int))
    return predictions, (rng.random(len(chance)) < chance).astype(int)


def test_with_many_labels_the_line_is_scikit_learns():
    rng = np.random.default_rng(0)
    tested, untested = rng.normal(size=20_000), rng.normal(2, size=500)
    right = rng.random(len(tested)) < special.expit(0.5 + 0.6 * tested)
    plain = LogisticRegression().fit(tested[:, None], right).predict_proba(untested[:, None])[:, 0].mean()
    assert mean_error(tested, right, untested)[0] == pytest.approx(plain, abs=0.002)


@pytest.mark.parametrize("labeled_spread", [3.0, 0.7], ids=["random labels", "doubtful labels"])
def test_the_interval_holds_however_rows_are_chosen(labeled_spread):
    rng, holds = np.random.default_rng(0), []
    for _ in range(50):
        held_out, codes = draw(rng.normal(0, labeled_spread, 100), rng)
        unlabeled, truth = draw(rng.normal(0, 3, 1000), rng)
        low, high = estimate_error(held_out, codes, unlabeled, SEEING).interval
        holds.append(low <= np.mean(unlabeled.decisions != truth) <= high and high - low < 0.25)
    assert np.mean(holds) >= 0.9


def test_blind_spots_widen_the_interval_upwards_and_then_withhold_it():
    rng = np.random.default_rng(0)
    rows = *draw(rng.normal(0, 5, 100), rng), draw(rng.normal(0, 5, 500), rng)[0]
    plain = estimate_error(*rows, SEEING).interval
    for blindness in (Blindness(0.2, 0), Blindness(0, 0.2)):
        low, high = estimate_error(*rows, blindness).interval
        assert (low, high) == pytest.approx((plain[0], 0.2 + 0.8 * plain[1]))
    blind = estimate_error(*rows, Blindness(0.4, 0))
    assert blind.withheld is Withheld.UNFAMILIAR and np.isnan(blind.error)


def test_class_shares_see_through_labels_balanced_by_hand():
    rng = np.random.default_rng(0)
    x = np.r_[rng.normal(-1.5, size=950), rng.normal(1.5, size=50)]
    shares = class_shares(np.full((1, 2), 0.5), draw(3 * x, rng)[0].probabilities)
    assert shares[1] == pytest.approx(0.05, abs=0.02)


def test_an_excess_is_found_and_chance_is_not():
    rng = np.random.default_rng(0)
    mixed = np.r_[rng.normal(size=700), rng.normal(5, size=300)]
    assert excess_share(rng.normal(size=100), mixed) == pytest.approx(0.3, abs=0.05)
    for size in (5, 1000):
        alarms = [excess_share(rng.normal(size=100), rng.normal(size=size)) > 0 for _ in range(100)]
        assert np.mean(alarms) <= 0.12
    assert excess_share(np.zeros(100), np.zeros(1000)) == 0


def test_a_kind_of_row_that_the_labels_lack_is_found_though_it_overlaps_them():
    rng = np.random.default_rng(0)
    shares = {0.0: [], 2.5: []}
    for shift, found in [*shares.items()] * 30:
        unlabeled = rng.normal(size=(500, 10))
        unlabeled[:150, 0] += shift
        found.append(find_unlike_share(rng.normal(size=(100, 10)), unlabeled, rng))
    assert np.mean(np.array(shares[0.0]) > 0) <= 0.25
    assert np.median(shares[2.5]) == pytest.approx(0.25, abs=0.1)


def test_copies_of_the_labels_change_no_estimate_by_much():
    X, y = make_blobs(500, 4, centers=2, cluster_std=12, random_state=0)
    partial = np.where(np.arange(500) < 60, y, -1)
    plain = ECBPlusClassifier(random_state=0).fit(X, partial)
    doubled = ECBPlusClassifier(random_state=0).fit(np.vstack([X, X[:60]]), np.r_[partial, y[:60]])
    assert plain.error_estimate_ > 0.15
    assert doubled.error_estimate_ == pytest.approx(plain.error_estimate_, abs=0.05)


def test_balance_finds_a_rare_class():
    X, y = make_blobs([1440, 60], centers=[[0, 0], [2, 0]], random_state=0)
    partial = np.where(np.arange(len(y)) < 200, y, -1)
    plain, balanced = (
        ECBPlusClassifier(balance=flag, random_state=0).fit(X, partial) for flag in (False, True)
    )
    assert balanced.predict(X[y == 1]).mean() > 0.65 > 0.45 > plain.predict(X[y == 1]).mean()
    low, high = balanced.error_interval_
    assert low < np.mean(balanced.predict(X[200:]) != y[200:]) < high
