from dataclasses import replace

import pytest

from ecb.bench.reuse import check_sample, find_current
from ecb.bench.runner import run
from ecb.bench.runs import read_runs
from ecb.bench.store import Store
from ecb.methods.method import load_method
from ecb.report.published import SHIPPED_RECORDS


@pytest.mark.parametrize(("tuning", "n_current"), [("cv", 2), ("oracle", 0)])
def test_fewer_splits_are_current_unless_the_oracle_chose_on_more(plan, tmp_path, tuning, n_current):
    published = run(plan("logistic", tuning=tuning, splits=3), Store(tmp_path))
    counts = [len(find_current(plan("logistic", tuning=tuning, splits=n), published).rows) for n in (2, 3, 4)]
    assert counts == [n_current, 3, 0]


def test_an_edited_grid_outdates_and_another_library_version_does_not(plan, tmp_path, monkeypatch):
    published = run(plan("logistic", tuning="cv"), Store(tmp_path))
    monkeypatch.setattr("ecb.bench.provenance._version", lambda name: f"{name} 99")
    assert len(find_current(plan("logistic", tuning="cv"), published).rows) == 2
    monkeypatch.setattr(
        "ecb.bench.plan.load_method",
        lambda *given: replace(load_method(*given), candidates=[{"C": 1}, {"C": 2}]),
    )
    assert find_current(plan("logistic", tuning="cv"), published).outdated == [0, 1]


@pytest.mark.parametrize("algo", ["logistic", "mcssb", "ecb", "ecb_plus"])
def test_shipped_cells_recompute(plan, algo):
    entries = plan(algo, "table6", "wdbc", "none", labels=0.1)
    current = find_current(entries, read_runs(SHIPPED_RECORDS)).rows
    assert len(current) == len(entries), "the shipped records are outdated: run make report"
    sample = check_sample(entries, current, run)
    # Another processor's rounding may move one of a fold's 57 rows.
    assert len(sample) and (sample["recomputed"] - sample["error"]).abs().max() < 2
