import json
import os
from contextlib import nullcontext

import pytest
from pandas.testing import assert_frame_equal

from ecb.bench.cell import run_cell
from ecb.bench.runner import run
from ecb.bench.runs import read_runs, write_runs
from ecb.bench.store import Store
from ecb.report.published import published
from ecb.report.summary import summarize


def awkward(act, folder=""):
    return {"source": "tests.bench.awkward.Awkward", "act": act, "folder": str(folder)}


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "records")


@pytest.mark.parametrize("dataset", ["g241c", "g241d", "digit1", "usps", "coil", "bci", "text"])
def test_one_nearest_neighbour_gives_the_papers_rows(plan, store, dataset):
    errors = summarize(run(plan("1nn", "transductive", dataset, splits=12), store))["error"].round(2).tolist()
    if dataset == "text":  # tied distances
        assert 38.86 <= errors[0] <= 39.76 and 30.73 <= errors[1] <= 30.78
    else:
        assert errors == published().query("algo == '1nn' and dataset == @dataset")["mean"].tolist()


def test_workers_change_no_number(plan, tmp_path):
    entries = plan("ecb", splits=4, labels=[0.1, 0.2])
    one, two = (run(entries, Store(tmp_path / str(n)), workers=n)["error"].tolist() for n in (1, 2))
    assert one == two


def test_only_unfinished_or_damaged_cells_run_again(plan, store, tmp_path):
    (fits := tmp_path / "fits").mkdir()
    entries = plan(awkward("nothing", fits), splits=5)
    run(entries[:3], store)
    (path,) = store.folder.iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    for _ in range(2):
        assert (run(entries, store)["status"] == "ok").all()
    assert len(list(fits.iterdir())) == 3 + 3


def test_the_key_follows_settings_seed_tuning_and_data(plan):
    plans = [plan("ecb"), plan({"source": "ecb", "sigma": 1}), plan("ecb", seed=1), plan("ecb", tuning="cv")]
    plans += [
        plan("ecb", dataset="bupa"),
        plan("ecb", scaling="none"),
        plan("cboost"),
        plan("ecb", labels=0.1),
    ]
    assert len({entries[0].key for entries in plans}) == len(plans)
    assert plan("ecb")[0].key == plan("ecb", name="renamed")[0].key


def test_the_key_follows_a_methods_source_and_its_imports(plan, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_method.py").write_text(
        "from own_helper import K\nfrom sklearn.svm import SVC\nclass Own(SVC): pass\n"
    )
    keys = set()
    for value in (1, 2):
        (tmp_path / "own_helper.py").write_text(f"K = {value}\n")
        keys.add(plan("own_method.Own")[0].key)
    assert len(keys) == 2


def test_the_oracle_takes_the_best_mean_and_notes_the_best_of_each_fold(plan, store):
    source, values = "sklearn.neighbors.KNeighborsClassifier", [1, 5, 15]
    fixed = [run(plan({"source": source, "n_neighbors": k}, splits=6), store)["error"] for k in values]
    oracle = run(plan({"source": source, "grid": {"n_neighbors": values}}, tuning="oracle", splits=6), store)
    best = min(range(3), key=lambda index: fixed[index].mean())
    assert oracle["error"].tolist() == fixed[best].tolist()
    assert {json.loads(text)["n_neighbors"] for text in oracle["settings"]} == {values[best]}
    assert oracle["fold_oracle_error"].tolist() == list(map(min, *fixed))


@pytest.mark.parametrize(("act", "workers", "cause"), [("raise", 1, "no luck"), ("crash", 2, "exit code 7")])
def test_a_failure_is_recorded_and_spares_the_other_cells(plan, store, act, workers, cause):
    entries = plan(awkward(act)) + plan("majority")
    runs = run(entries, store, workers)
    assert runs["status"].tolist() == ["failed", "failed", "ok", "ok"]
    assert cause in runs["message"][0]
    to_run = []
    run(entries, store, workers, progress=lambda done, total, share: to_run.append(total))
    assert to_run[0] == 2


def test_a_method_that_writes_to_its_input_harms_no_other_cell(plan, store):
    entries = plan(awkward("scribble") | {"semi_supervised": True}, labels=[0.1, 0.2])
    assert (run(entries, store)["status"] == "ok").all()


@pytest.mark.parametrize(
    ("algo", "limits", "status"),
    [
        (awkward("hang"), {"time_limit": 0.3}, "timeout"),
        (awkward("grow"), {"memory_limit": 0.5}, "memory"),
        ("mcssb", {"memory_limit": 1, "dataset": "secstr"}, "declined"),
        ("ecb", {}, "ok"),
    ],
)
def test_limits_stop_a_cell(plan, store, algo, limits, status):
    entries = plan(algo, "large_scale", splits=1, **limits)
    row = run(entries, store).iloc[0]
    assert row["status"] == status
    to_run = []
    run(entries, store, progress=lambda done, total, share: to_run.append(total))
    assert to_run[0] == (status in ("timeout", "memory"))
    assert status != "declined" or "GB" in row["message"]
    assert status != "ok" or min(row["peak_mb"], row["cpu_seconds"], row["predict_seconds"]) > 0


def test_a_timed_cell_takes_its_threads_from_the_machine_that_runs_it(plan, monkeypatch):
    cell, asked = plan("majority", timed=True)[0].cell, []
    monkeypatch.setattr("joblib.cpu_count", lambda: 37)
    monkeypatch.setattr("ecb.bench.cell.limit_threads", lambda count: nullcontext(asked.append(count)))
    run_cell(cell)
    run_cell(plan("majority", timed=True, threads=1)[0].cell)
    assert asked == [37, 1]


def test_a_cluster_survives_a_killed_worker(plan, store, tmp_path):
    distributed = pytest.importorskip("distributed")
    (fits := tmp_path / "fits").mkdir()
    entries = plan(awkward("crash once", fits), splits=6) + plan("ecb", time_limit=60)
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        runs = run(entries, store, scheduler=cluster.scheduler_address)
    assert (runs["status"] == "ok").all()
    assert runs["error"][6:].tolist() == run(plan("ecb"), Store(tmp_path / "local"))["error"].tolist()
    workers = {path.name.split("-")[0] for path in fits.glob("*-*")}
    assert (fits / "crashed").exists() and len(workers) > 1 and str(os.getpid()) not in workers


@pytest.mark.parametrize("name", ["=1+1", "'=x", "NA", "007", "-a,b"])
def test_names_survive_the_file_and_are_no_formulas(plan, store, tmp_path, name):
    runs = run(plan({"source": "majority", "name": name}), store).round(6)
    write_runs(runs, tmp_path / "runs.csv")
    assert_frame_equal(read_runs(tmp_path / "runs.csv"), runs)
    assert ",=" not in (tmp_path / "runs.csv").read_text()


@pytest.mark.parametrize("experiment", ["inductive", "transductive"])
def test_cells_that_share_fits_give_their_own_results(plan, tmp_path, experiment):
    algos = [{"source": name, "n_estimators": 2, "n_landmarks": 30} for name in ("ecb_printed", "ecb")]
    plans = [plan(algo, experiment, tunings=["cv", "oracle"], labels=20) for algo in algos]
    entries = [entry for each in plans for entry in each]
    store = Store(tmp_path)
    run(entries, store)
    for entry in entries:
        outcomes = store.get([entry.key])[entry.key], run_cell(entry.cell)
        shared, alone = ([(score.settings, score.error) for score in each.scores] for each in outcomes)
        assert shared == alone


def test_no_fit_is_made_twice_on_one_split(plan, store, tmp_path):
    (fits := tmp_path / "fits").mkdir()
    algo = {
        "source": "tests.bench.awkward.Awkward",
        "folder": str(fits),
        "grid": {"act": ["nothing", "dawdle"]},
    }
    run(plan(algo, splits=1, tunings=["cv", "oracle"]), store)
    assert len(list(fits.iterdir())) == 2 * (3 + 1)
