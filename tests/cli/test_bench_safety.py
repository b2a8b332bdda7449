"""No run of the command loses a stored result or leaves a process behind, however it ends."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from ecb.bench.runs import read_runs, write_runs
from tests.cli.test_bench import SMALL, runs, write_table

ROOT = Path(__file__).parents[2]
ONE = [*SMALL, "experiment.labels=0.2", "compare=false"]
AWKWARD = [*ONE, "dataset=haberman", "algo=tests.bench.awkward.Awkward"]
# The commands are forked, so that they start at once, and the read of runs.csv is slow, so that they overlap.
SIX_AT_ONCE = """
import multiprocessing, sys, time
import ecb.cli.job
from ecb.bench import merging
from ecb.cli.bench import main

read = merging.read_runs
merging.read_runs = lambda path: (read(path), time.sleep(0.1))[0]
commands = []
for seed in range(6):
    sys.argv.append(f"seed={seed}")
    commands.append(multiprocessing.get_context("fork").Process(target=main))
    commands[-1].start()
    sys.argv.pop()
for command in commands:
    command.join()
"""


def start(folder, *arguments, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | variables
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, *arguments], cwd=folder, env=environment, **pipes)


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_six_commands_at_once_lose_no_row(tmp_path):
    start(tmp_path, "-c", SIX_AT_ONCE, *ONE, "dataset=haberman", "algo=majority").communicate()
    assert runs(tmp_path / "results/local").groupby("seed").size().to_dict() == dict.fromkeys(range(6), 2)


def test_a_shorter_or_failed_rerun_leaves_the_fuller_result(bench):
    def publish(splits, act):
        Path("mine.yaml").write_text(f"_target_: tests.bench.awkward.Awkward\nact: {act}\n")
        arguments = [*ONE, "dataset=haberman", "algo=mine.yaml", "publish=shipped"]
        messages = bench(*arguments, f"experiment.splits={splits}")[2]
        return messages, [
            Path(path).read_bytes() for path in ("results/local/runs.csv", "shipped/records.csv.gz")
        ]

    _, files = publish(4, "nothing")
    assert publish(2, "nothing")[1] == files
    for messages, after in (publish(2, "dawdle"), publish(4, "raise")):
        assert after == files and "keeps its own rows" in messages


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_command_and_its_results_stay(bench, tmp_path, number):
    bench(*AWKWARD)
    before = Path("results/local/runs.csv").read_bytes()
    (fits := tmp_path / "fits").mkdir()
    arguments = [*AWKWARD, "workers=2", "algo.act=hang", f"algo.folder={fits}"]
    with start(tmp_path, "-m", "ecb.cli.bench", *arguments) as command:
        wait_for(lambda: any(fits.iterdir()))
        workers = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(number)
        stopped = time.monotonic()
        wait_for(lambda: not any(map(is_alive, workers)))
        assert len(workers) >= 2 and time.monotonic() - stopped < 30  # a cell hangs for 60 s
        assert number == signal.SIGKILL or b"run the same command to resume" in command.communicate()[1]
    assert Path("results/local/runs.csv").read_bytes() == before


def test_a_damaged_table_of_runs_stops_the_command_before_any_work(bench):
    Path("out").mkdir()
    Path("out/runs.csv").write_text("experiment;dataset\n")
    status, _, message = bench(*AWKWARD, "output=out")
    assert (status, message.count("\n")) == (2, 1) and "runs.csv" in message
    assert Path("out/runs.csv").read_text() == "experiment;dataset\n" and not Path("out/records").exists()


def test_options_of_a_file_give_results_of_their_own(bench):
    write_table("my.csv")
    own = ["algo=logistic", "dataset=file", "dataset.path=my.csv", "dataset.target=kind"]
    table = bench("-m", *ONE, *own, "dataset.ignore=x0,x1")[1]
    assert "ignore=x0" in table and "ignore=x1" in table
    assert runs().groupby(["data_options", "data_fingerprint"]).size().tolist() == [2, 2]


def test_a_rerun_replaces_the_rows_that_version_0_1_wrote_for_a_file(bench, tmp_path):
    shutil.copytree(ROOT / "tests/bench/version_0_1", tmp_path, dirs_exist_ok=True)
    bench(*ONE, "algo=majority", "dataset=file", "dataset.path=own.csv", "dataset.target=kind", "output=.")
    assert len(runs(".")) == 18 and runs(".")["recipe"].count() == 2


def test_a_console_that_lacks_a_letter_still_shows_the_table(tmp_path):
    write_table(tmp_path / "żółw.csv")
    own = ["algo=majority", "dataset=file", "dataset.path=żółw.csv", "dataset.target=kind"]
    command = start(tmp_path, "-m", "ecb.cli.bench", *ONE, *own, PYTHONIOENCODING="cp1252")
    assert "ó" in command.communicate()[0].decode("cp1252") and command.returncode == 0


def test_a_launcher_without_slurm_gets_one_line(bench, monkeypatch):
    pytest.importorskip("submitit")
    monkeypatch.setenv("PATH", "")
    status, _, message = bench("-m", *AWKWARD, "hydra/launcher=submitit_slurm")
    assert (status, message.count("\n")) == (2, 1) and "srun" in message


def test_a_launchers_time_limit_is_not_the_methods_failure(bench):
    def give_up(*_):
        raise RuntimeError("Job not requeued because: timed-out too many times.")

    previous = signal.signal(signal.SIGUSR2, give_up)
    try:
        status, _, message = bench("-m", *AWKWARD, "algo.act=get warned")
    finally:
        signal.signal(signal.SIGUSR2, previous)
    assert (status, message.count("\n")) == (2, 1) and "timeout_min; run the same command" in message
    assert not Path("results/local/runs.csv").exists()


def test_current_published_rows_are_taken_checked_and_completed(bench):
    def publish(output, algos, *more):
        arguments = [*ONE, "dataset=haberman", "experiment.splits=4", "tuning=cv", "publish=shipped"]
        return bench(*arguments, f"experiment.algos=[{algos}]", f"output={output}", *more)[2]

    publish("first", "majority,1nn,logistic")
    records = read_runs(path := Path("shipped/records.csv.gz"))
    records.loc[records["algo"] == "1nn", "error"] = 99.0
    records.loc[records["algo"] == "logistic", "recipe"] = "of older code"
    write_runs(records, path)
    messages = publish("second", "majority,svm,1nn,logistic")
    assert (
        "8 rows are current" in messages
        and "recomputed 4 of them, from 2 methods: 2 have the same" in messages
    )
    assert "outdated there, and are computed: logistic" in messages and "8 cells run" in messages
    assert "missing there, and are computed: svm" in messages and "% for 99.00%" in messages
    assert runs("second")["algo"][::4].tolist() == ["majority", "svm", "1nn", "logistic"]
    assert "16 cells run" in publish("third", "majority,svm,1nn,logistic", "recompute=all")
    assert read_runs(path)["error"].max() < 99
