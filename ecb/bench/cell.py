"""The unit of work: one method on one split of one data set."""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from time import perf_counter, process_time
from typing import Any

import joblib
import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from ecb.bench.protocols import PROTOCOLS, Split, SplitRows
from ecb.bench.records import Outcome, Score, Status
from ecb.core.arrays import Array, Matrix
from ecb.core.threads import limit_threads
from ecb.core.workspace import Workspace, digest, sharing
from ecb.datasets.dataset import Dataset, fingerprint
from ecb.datasets.loading import open_dataset
from ecb.datasets.preprocessing import prepare
from ecb.errors import InputError
from ecb.methods.method import Method
from ecb.methods.tuning import Problem, choose_by_cv, try_candidates


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    memory_gb: float | None = None
    timed: bool = False  # shares no work
    threads: int | None = 1  # None is all the cores of the worker that runs the cell

    @property
    def is_supervised(self) -> bool:
        return self.timed or self.seconds is not None or self.memory_gb is not None


@dataclass(frozen=True)
class Cell:
    data: dict[str, Any]  # the data set's description; workers open it themselves
    data_fingerprint: str
    split: Split
    method: Method
    tuning: str
    inner_folds: int
    curve: bool  # whether to score every round
    limits: Limits

    @property
    def data_key(self) -> tuple[str, str]:
        return repr(self.data), self.data_fingerprint


def run_cell(
    cell: Cell, workspace: Workspace | None = None, on_start: Callable[[], None] = lambda: None
) -> Outcome:
    """The status and the measurements. `on_start` is called between preparing the rows and fitting.

    Cells that are given one `workspace` share their data, their label-free work and their fits.
    """
    workspace, outcome = workspace or Workspace(), Outcome(Status.OK)
    try:
        data = open_data(cell, workspace)
        rows = PROTOCOLS[cell.split.protocol](data, cell.split)
        outcome = outcome_on(rows)
        if reason := _reason_to_decline(cell, len(rows.train)):
            return replace(outcome, status=Status.DECLINED, message=reason)
        problem = _pose(cell, data, rows, workspace)
        on_start()
        with conditions(cell.limits, workspace):
            return replace(outcome, scores=tuple(_measure(cell, problem, data.y[rows.test])))
    except Exception as error:  # a method may raise anything, and the other cells must go on
        return failure(outcome, error)


def outcome_on(rows: SplitRows) -> Outcome:
    """An outcome that so far holds only the facts of its split."""
    split_fingerprint = fingerprint(*(part.astype(np.int64) for part in rows))
    return Outcome(
        Status.OK, split_fingerprint=split_fingerprint, n_unlabeled=len(rows.train) - len(rows.labeled)
    )


def failure(outcome: Outcome, error: Exception) -> Outcome:
    status = Status.MEMORY if isinstance(error, MemoryError) else Status.FAILED
    return replace(outcome, status=status, message=" ".join(f"{type(error).__name__}: {error}".split()))


@contextmanager
def conditions(limits: Limits, workspace: Workspace) -> Iterator[None]:
    threads = limits.threads or joblib.cpu_count()
    shared_work = nullcontext() if limits.timed else sharing(workspace)
    with shared_work, limit_threads(threads), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def open_data(cell: Cell, workspace: Workspace) -> Dataset:
    data = workspace.remember(cell.data_key, lambda: open_dataset(cell.data))
    if data.fingerprint != cell.data_fingerprint:
        raise InputError(f"{data.name} changed during the run, or differs on this worker")
    return data


def _reason_to_decline(cell: Cell, n_rows: int) -> str:
    estimator, gigabytes = cell.method.build(), cell.limits.memory_gb
    if hasattr(estimator, "check_size") and cell.method.semi_supervised:
        try:
            estimator.check_size(n_rows, None if gigabytes is None else 1e9 * gigabytes)
        except MemoryError as error:
            return str(error)
    return ""


def _pose(cell: Cell, data: Dataset, rows: SplitRows, workspace: Workspace) -> Problem:
    """The features and the visible labels."""
    codes = np.full(len(rows.train), -1)
    codes[np.searchsorted(rows.train, rows.labeled)] = data.y[rows.labeled]
    is_transductive = cell.split.protocol == "transductive"
    X, new_rows = _matrices(cell, data, rows, codes, workspace)
    if not cell.method.target.startswith("ecb.") and not cell.limits.is_supervised:
        X, new_rows = X.copy(), new_rows.copy()  # others' estimators may write to their input
    queries, asked = (X[rows.test], rows.test) if is_transductive else (new_rows, None)
    # A trial that is reused has no estimator to draw a curve with.
    reuses_trials = not cell.curve and not cell.limits.timed
    return Problem(X, codes, queries, asked, cell.split.model_seed, workspace if reuses_trials else None)


def _matrices(
    cell: Cell, data: Dataset, rows: SplitRows, codes: Array, workspace: Workspace
) -> tuple[Matrix, Matrix]:
    """The prepared training rows and new rows. Only the encoder of a table looks at the labels."""
    new = rows.test[:0] if cell.split.protocol == "transductive" else rows.test
    labels = codes if isinstance(data.X, pd.DataFrame) else None
    key = digest(data.fingerprint, rows.train, new, cell.split.scaling, labels)
    if (matrices := workspace.get(key)) is None:
        workspace.clear(keep=cell.data_key)  # the rest was work on other rows
        matrices = prepare(data.X, rows.train, new, cell.split.scaling, labels)
        workspace.put(key, matrices)
    return matrices


def _measure(cell: Cell, problem: Problem, truth: Array) -> Iterator[Score]:
    start, cpu_start = perf_counter(), process_time()
    candidates = cell.method.candidates if cell.tuning == "oracle" else [{}]
    if cell.tuning == "cv":
        candidates = [choose_by_cv(cell.method, problem, cell.inner_folds)]
    search_seconds = perf_counter() - start
    for trial in try_candidates(cell.method, problem, candidates):
        error, balanced_error = errors_of(trial.predictions, truth)
        yield Score(
            settings=json.dumps(cell.method.settings | trial.settings, sort_keys=True),
            error=error,
            balanced_error=balanced_error,
            fit_seconds=search_seconds + trial.fit_seconds,
            predict_seconds=trial.predict_seconds,
            cpu_seconds=process_time() - cpu_start,
            curve=_curve(trial.estimator, problem.queries, truth) if cell.curve else "",
        )
        cpu_start = process_time()


def errors_of(predictions: Array, truth: Array) -> tuple[float, float]:
    """The error, and its mean over the classes, in percent."""
    if predictions.shape != truth.shape:
        raise InputError(f"predict gave the shape {predictions.shape}, not {truth.shape}")
    wrong = predictions != truth
    sizes, mistakes = np.bincount(truth), np.bincount(truth, wrong)
    return 100 * float(wrong.mean()), 100 * float(np.mean(mistakes[sizes > 0] / sizes[sizes > 0]))


def _curve(estimator: Any, queries: Matrix, truth: Array) -> str:
    stages = estimator.staged_predict(queries) if hasattr(estimator, "staged_predict") else []
    return " ".join(f"{100 * np.mean(stage != truth):.2f}" for stage in stages)
