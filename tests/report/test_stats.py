from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ecb.bench.runs import read_runs, write_runs
from ecb.report.published import published
from ecb.report.stats import holm, nemenyi, paired, paper_outcome, rank, tally, wilcoxon

# The ranks of four variants of C4.5 on 14 sets: Demšar (2006), JMLR 7, Table 6.
DEMSAR = [
    [4, 1, 4, 4, 4, 1, 3, 2.5, 4, 2.5, 4, 3, 4, 3],
    [3, 2, 1, 1, 2, 2.5, 2, 2.5, 3, 2.5, 2.5, 2, 1, 1],
    [2, 3, 2, 3, 3, 4, 4, 4, 2, 2.5, 1, 4, 2, 4],
    [1, 4, 3, 2, 1, 2.5, 1, 1, 1, 2.5, 2.5, 1, 3, 2],
]


def test_ranking_gives_the_worked_example():
    ranking = rank(np.transpose(DEMSAR))
    assert ranking.ranks == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert ranking.statistic == pytest.approx(9.28, abs=5e-3)
    assert stats.f.isf(ranking.p_value, 3, 39) == pytest.approx(3.69, abs=5e-3)
    assert ranking.critical_difference == pytest.approx(2.394 * np.sqrt(4 * 5 / (6 * 14)), abs=5e-4)


def test_two_sets_that_agree_on_three_methods_prove_little():
    assert rank(np.array([[1.0, 2, 3], [4, 5, 6]])).p_value == pytest.approx(1 / 6)


@pytest.mark.parametrize(("n_sets", "n_methods"), [(8, 2), (2, 3), (4, 3), (2, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_exact_friedman_equals_scipys_count_of_all_permutations(n_sets, n_methods, seed):
    errors = np.random.default_rng(seed).integers(4, size=(n_sets, n_methods)) + np.arange(
        n_methods, dtype=float
    )

    def unevenness(*ranks, axis):
        return sum(each.sum(axis) ** 2 for each in ranks)

    ranks = stats.rankdata(errors, axis=1).T
    counted = stats.permutation_test(ranks, unevenness, permutation_type="samples", alternative="greater")
    assert rank(errors).p_value == pytest.approx(counted.pvalue)


def test_one_set_rejects_nothing():
    assert rank(np.arange(30.0)[None]).p_value == 1


def test_nemenyi_gives_the_worked_example():
    assert nemenyi(14, 4) == pytest.approx(1.25, abs=5e-3)  # Demšar (2006), section 3.2.2


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=8))
def test_wilcoxon_equals_a_count_of_all_signs(values):
    differences = np.array([value for value in values if value])
    ranks = stats.rankdata(abs(differences))
    sums = [abs(ranks @ signs) for signs in product([-1, 1], repeat=len(ranks))]
    expected = np.mean(np.array(sums) >= abs(ranks @ np.sign(differences)))
    noise = 1e-13 * np.arange(len(values))
    assert wilcoxon(np.array(values) + noise) == pytest.approx(expected)


@given(st.integers(0, 1000), st.integers(2, 40))
def test_wilcoxon_equals_scipys(seed, n):
    differences = np.random.default_rng(seed).normal(0.5, size=n)
    assert wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences, method="exact").pvalue)


def test_holm_gives_the_answer_of_statsmodels():
    adjusted = holm(np.array([0.04, 0.001, 0.03, 0.012, 0.6, 0.03]))
    assert adjusted == pytest.approx([0.12, 0.006, 0.12, 0.06, 0.6, 0.12])  # multipletests, 0.15


@given(st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_holm_is_the_closed_bonferroni_test(values):
    p_values = np.array(values)
    subsets = [np.array(mask) for mask in product([False, True], repeat=len(values))]
    closed = [
        max(min(1, subset.sum() * p_values[subset].min()) for subset in subsets if subset[index])
        for index in range(len(values))
    ]
    assert holm(p_values) == pytest.approx(closed)


def test_corrected_t_test_gives_the_answer_of_baycomp():
    """The figures are the 95% intervals of its CorrelatedTTest, for one and two runs of ten folds."""
    once = np.array([1.8, 3.5, 0, 5.3, -1.7, 3.5, 1.8, 0, 5.2, 1.7])
    assert paired(once, 1 / 9) == pytest.approx((2.11, 2.3845376))
    assert paired(np.r_[once, once - 1], 1 / 9) == pytest.approx((1.61, 1.9248216))


def test_equal_means_tie_after_the_records_are_read_back(make, tmp_path):
    mistakes = np.array([1, 1, 1, 0, 0, 3])
    runs = make("any", "inductive", ["wdbc"], ["a", "b"], splits=3).assign(error=100 * mistakes / 69)
    write_runs(runs, tmp_path / "runs.csv")
    means = read_runs(tmp_path / "runs.csv")["error"].to_numpy().reshape(2, 3).mean(axis=1)
    assert rank(np.array([means, means])).ranks.tolist() == [1.5, 1.5]


@given(st.integers(0, 1000), st.integers(2, 20), st.integers(3, 8))
def test_friedman_statistic_equals_scipys(seed, n_sets, n_methods):
    errors = np.random.default_rng(seed).random((n_sets, n_methods))
    assert rank(errors).statistic == pytest.approx(stats.friedmanchisquare(*errors.T).statistic, abs=1e-9)


@given(st.integers(0, 1000), st.integers(2, 30), st.floats(-2, 2))
def test_paired_test_equals_scipys(seed, n, shift):
    control, rival = np.random.default_rng(seed).normal([[0], [shift]], size=(2, n))
    ours, theirs = paired(rival - control), stats.ttest_rel(rival, control)
    assert (ours.mean - ours.margin, ours.mean + ours.margin) == pytest.approx(theirs.confidence_interval())
    assert ours.outcome == (theirs.pvalue < 0.05) * np.sign(theirs.statistic)


@pytest.mark.parametrize(
    ("differences", "outcome"), [([], 0), ([9], 0), ([0, 0], 0), ([1e-14] * 3, 0), ([-2, -2], -1)]
)
def test_degenerate_differences(differences, outcome):
    assert paired(np.array(differences, float)).outcome == outcome


def test_papers_test_gives_237_of_its_240_marks():
    cells = published().query("protocol == 'inductive' and dataset != ''")
    pairs = cells.query("algo != 'ecb'").merge(cells.query("algo == 'ecb'"), on=["table", "dataset"])
    missed = {
        (row.table, row.dataset, row.algo_x)
        for row in pairs.itertuples()
        if paper_outcome((row.mean_y, row.std_y), (row.mean_x, row.std_x), 10)
        != {"win": 1, "": 0, "loss": -1}[row.mark_x]
    }
    assert len(pairs) == 240
    assert missed == {
        ("VIa", "australian", "mcssb"),
        ("VIa", "australian", "clusterreg"),
        ("VIa", "german", "clusterreg"),
    }


def test_tally_counts_wins_first():
    assert tally([1, -1, 1, 0, 1, 0]) == "3/2/1"
