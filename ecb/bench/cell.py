"""The unit of work: one method on one split of one data set."""

import json
import threading
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from time import perf_counter, process_time
from typing import Any, TypeAlias

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from ecb.bench.protocols import PROTOCOLS, Rows, Split
from ecb.core.arrays import Array
from ecb.core.threads import limit_threads
from ecb.core.workspace import Workspace, sharing
from ecb.datasets import Dataset, fingerprint, open_dataset
from ecb.datasets.preprocessing import prepare
from ecb.errors import InputError
from ecb.methods.method import Method
from ecb.methods.tuning import Problem, Trial, Tried, choose_by_cv, try_candidates

Outcome: TypeAlias = dict[str, Any]
_kept = threading.local()  # a worker's current data set and training rows, and the work shared on them


@dataclass(frozen=True)
class Budget:
    seconds: float | None = None
    memory_gb: float | None = None
    threads: int = 1
    timed: bool = False  # runs alone and shares no work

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
    budget: Budget


def run_cell(cell: Cell, tried: Tried | None = None, on_start: Callable[[], None] = lambda: None) -> Outcome:
    """The status and the measurements. `on_start` is called between preparing the rows and fitting.

    Cells of one estimator on one split may be given the same `tried`, so that no fit is made twice.
    """
    facts: Outcome = {}
    try:
        data = _open(cell)
        rows = PROTOCOLS[cell.split.protocol](data, cell.split)
        facts = {"split_fingerprint": fingerprint(*(part.astype(np.int64) for part in rows))}
        facts["n_unlabeled"] = len(rows.train) - len(rows.labeled)
        if reason := _reason_to_decline(cell, len(rows.train)):
            return facts | {"status": "declined", "message": reason}
        problem = _pose(cell, data, rows, None if cell.curve else tried)
        on_start()
        shared_work = nullcontext() if cell.budget.timed else sharing(_kept.memo)
        with shared_work, limit_threads(cell.budget.threads), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.simplefilter("ignore", RuntimeWarning)
            return facts | {"status": "ok", "trials": _measure(cell, problem, data.y[rows.test])}
    except Exception as error:  # a method may raise anything, and the other cells must go on
        status = "memory" if isinstance(error, MemoryError) else "failed"
        return facts | {"status": status, "message": " ".join(f"{type(error).__name__}: {error}".split())}


def _open(cell: Cell) -> Dataset:
    data = getattr(_kept, "data", None)
    if data is None or data.fingerprint != cell.data_fingerprint:
        data = _kept.data = open_dataset(cell.data)
    if data.fingerprint != cell.data_fingerprint:
        raise InputError(f"{data.name} changed during the run, or differs on this worker")
    return data


def _reason_to_decline(cell: Cell, n_rows: int) -> str:
    estimator = cell.method.build()
    if hasattr(estimator, "check_size") and cell.method.semi_supervised:
        try:
            estimator.check_size(
                n_rows, None if cell.budget.memory_gb is None else 1e9 * cell.budget.memory_gb
            )
        except MemoryError as error:
            return str(error)
    return ""


def _pose(cell: Cell, data: Dataset, rows: Rows, tried: Tried | None) -> Problem:
    """The features and the visible labels. Splits on the same rows get the very same arrays."""
    is_transductive = cell.split.protocol == "transductive"
    identity = (cell.data_fingerprint, cell.split.rows_id)
    if getattr(_kept, "identity", None) != identity:
        _kept.identity = _kept.matrices = None
        _kept.matrices = prepare(
            data.X, rows.train, rows.test[: 0 if is_transductive else None], cell.split.scaling
        )
        _kept.identity, _kept.memo = identity, Workspace()
    X, new_rows = _kept.matrices
    if not cell.method.target.startswith("ecb."):  # others' estimators may write to their input
        X, new_rows = (X, new_rows) if cell.budget.is_supervised else (X.copy(), new_rows.copy())
    codes = np.full(len(rows.train), -1)
    codes[np.searchsorted(rows.train, rows.labeled)] = data.y[rows.labeled]
    queries, asked = (X[rows.test], rows.test) if is_transductive else (new_rows, None)
    return Problem(X, codes, queries, asked, cell.split.model_seed, {} if tried is None else tried)


def _measure(cell: Cell, problem: Problem, truth: Array) -> list[Outcome]:
    start, cpu_start = perf_counter(), process_time()
    candidates = cell.method.candidates if cell.tuning == "oracle" else [{}]
    if cell.tuning == "cv":
        candidates = [choose_by_cv(cell.method, problem, cell.inner_folds)]
    search_seconds, results = perf_counter() - start, []
    for trial in try_candidates(cell.method, problem, candidates):
        result = _score(trial, truth) | {"cpu_seconds": process_time() - cpu_start}
        result["settings"] = json.dumps(cell.method.settings | trial.settings, sort_keys=True)
        result["fit_seconds"] += search_seconds
        if cell.curve and hasattr(trial.estimator, "staged_predict"):
            stages = trial.estimator.staged_predict(problem.queries)
            result["curve"] = " ".join(f"{100 * np.mean(stage != truth):.2f}" for stage in stages)
        results.append(result)
        cpu_start = process_time()
    return results


def _score(trial: Trial, truth: Array) -> Outcome:
    if trial.predictions.shape != truth.shape:
        raise InputError(f"predict gave the shape {trial.predictions.shape}, not {truth.shape}")
    wrong = trial.predictions != truth
    sizes = np.bincount(truth)
    return {
        "error": 100 * float(wrong.mean()),
        "balanced_error": 100 * float(np.mean(np.bincount(truth, wrong)[sizes > 0] / sizes[sizes > 0])),
        "fit_seconds": trial.fit_seconds,
        "predict_seconds": trial.predict_seconds,
    }
