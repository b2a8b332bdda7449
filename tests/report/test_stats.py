import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ecb.bench.runs import COLUMNS, read_runs, write_runs
from ecb.report.published import published
from ecb.report.stats import paired, paper_outcome, rank, tally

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


def test_equal_means_tie_after_the_records_are_read_back(tmp_path):
    mistakes = np.array([1, 1, 1, 0, 0, 3])
    runs = pd.DataFrame({"error": 100 * mistakes / 69}).reindex(columns=COLUMNS)
    write_runs(runs.assign(experiment="", dataset="", algo="", variant="", message=""), tmp_path / "runs.csv")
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
