import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression

from ecb import suggest
from ecb.bench.experiments import load_experiments
from ecb.bench.peers import SkrubClassifier
from ecb.bench.plan import Planner, Request, parts_for
from ecb.bench.rounds import BudgetSplit, Task, buy_labels, divide, run_rounds
from ecb.bench.runner import run
from ecb.bench.store import Store
from ecb.datasets import Dataset
from ecb.methods.method import load_method
from ecb.methods.specs import read_spec
from tests.toy import blobs

OURS, SKRUB = "ecb.labeling.learner.TableLearner", "ecb.bench.peers.SkrubClassifier"
X, TRUTH, _ = blobs(150, spread=3)
CHOSEN = BudgetSplit("chosen_labels", 20, 0, 0, "none", earlier=(12,))


def task(source, **settings):
    return Task(load_method(source, settings), X, 120, "none", 0)


def entries(algo, protocol="chosen_labels"):
    keys = {"name": "small", "protocol": protocol, "datasets": "wdbc", "algos": algo, "labels": [10, 20, 30]}
    return Planner(Request()).plan(load_experiments(keys | {"splits": 1})[0])


@pytest.mark.parametrize("n_test", [None, 40])
def test_test_rows_are_never_in_the_pool(n_test):
    pool, test = divide(Dataset("toy", X, TRUTH, "", n_test=n_test), CHOSEN)
    assert sorted([*pool, *test]) == list(range(150)) and len(test) == (n_test or 30)
    assert n_test is None or sorted(test) == list(range(110, 150))


def test_our_rounds_are_those_of_suggest():
    expected = np.full(120, -1)
    for n in (12, 8):
        rows = suggest(X[:120], expected, n, algo="logistic")
        expected[rows] = TRUTH[rows]
    assert_array_equal(buy_labels(task(OURS, algo="logistic"), CHOSEN, TRUTH[:120]), expected)


def test_other_methods_start_at_random_and_then_take_the_smallest_margins():
    pool, truth = np.random.default_rng(0).permutation(X), TRUTH[np.random.default_rng(0).permutation(150)]
    ranked = np.sort(LogisticRegression().fit(pool[:12], truth[:12]).predict_proba(pool[12:120]))
    expected = [*range(12), *sorted(12 + np.argsort(ranked[:, -1] - ranked[:, -2])[:8])]
    codes = buy_labels(replace(task("logistic"), X=pool), CHOSEN, truth[:120])
    assert np.flatnonzero(codes >= 0).tolist() == expected


@pytest.mark.parametrize("source", [OURS, "logistic"])
def test_labels_that_were_not_bought_steer_nothing(source):
    codes = buy_labels(task(source), CHOSEN, TRUTH[:120])
    assert np.count_nonzero(codes >= 0) == 20
    assert_array_equal(buy_labels(task(source), CHOSEN, np.where(codes < 0, 7, codes)), codes)


def test_shared_rounds_give_each_cells_own_result(tmp_path):
    planned = entries("logistic") + entries("logistic", "random_labels")
    runs = run(planned, Store(tmp_path))
    assert runs["error"].tolist() == [run_rounds(entry.cell).scores[0].error for entry in planned]
    assert runs["error"][0] == runs["error"][3] and runs["error"].max() < 30


def test_a_missing_library_or_model_declines_with_the_reason(tmp_path, monkeypatch):
    planned = entries(SKRUB) + entries({"source": OURS, "embed": str(tmp_path)})
    monkeypatch.setitem(sys.modules, "skrub", None)
    runs = run(planned, Store(tmp_path))
    assert set(runs["status"]) == {"declined"}
    assert "'peers'" in runs["message"][0] and "model" in runs["message"][3]


def test_the_skrub_peer_is_skrubs_pipeline():
    skrub = pytest.importorskip("skrub")
    frame = pd.DataFrame({"length": X[:, 0], "side": pd.Categorical(np.where(X[:, 1] > 0, "left", "right"))})
    expected = skrub.tabular_pipeline(LogisticRegression()).fit(frame, TRUTH).predict_proba(frame)
    np.testing.assert_allclose(SkrubClassifier().fit(frame, TRUTH).predict_proba(frame), expected, atol=1e-3)


def test_a_chosen_set_runs_only_in_the_parts_that_list_it():
    parts = load_experiments(read_spec("experiment", "budget"))
    listed, other = (parts_for(Request({"source": name}), parts) for name in ("mpg", "pima"))
    assert {part.name for part in listed if part.algos} == {"budget_mixed"}
    assert listed[-1].renders == ["budget"] and other == parts
