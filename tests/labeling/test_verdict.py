import numpy as np
import pytest
from sklearn.datasets import make_moons

from ecb.labeling.model import fit_model
from ecb.labeling.verdict import Finding, compare_mistakes, judge_unlabeled
from ecb.methods.method import load_method


@pytest.mark.parametrize(
    ("ours", "theirs", "finding"),
    [
        (1, 0, Finding.WITHIN_NOISE),
        (10, 15, Finding.WITHIN_NOISE),
        (10, 16, Finding.HELPED),
        (16, 10, Finding.HARMED),
    ],
)
def test_six_straight_wins_are_the_first_beyond_noise(ours, theirs, finding):
    """Two-sided, n straight wins have probability 2 / 2**n."""
    assert compare_mistakes(np.arange(50) < ours, np.arange(50) < theirs).finding is finding


@pytest.mark.parametrize(
    ("algo", "n_rows", "finding"), [("logistic", 100, Finding.UNUSED), ("ecb_plus", 31, Finding.TOO_FEW)]
)
def test_no_verdict_without_unlabelled_rows_in_use(algo, n_rows, finding):
    X, y = make_moons(n_rows, noise=0.1, random_state=0)
    model = fit_model(load_method(algo), X, np.where(np.arange(n_rows) < 30, y, -1), seed=0)
    assert judge_unlabeled(model).finding is finding


def test_clusters_that_only_the_unlabelled_rows_show_are_a_help():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=1500)
    X = rng.normal(size=(1500, 200)) + 0.27 * y[:, None]
    verdict = judge_unlabeled(fit_model(load_method("ecb_plus"), X, np.where(np.arange(1500) < 24, y, -1), 0))
    assert verdict.n_tested == 24 and verdict.mistakes_with < verdict.mistakes_without
