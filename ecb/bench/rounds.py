"""The protocols of a labelling budget: the labels go to random rows, or to rows that the method chooses.

Choosing goes by rounds. Each round sees the labels of the earlier ones, and no others.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter, process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import get_tags

from ecb.bench.cell import Cell, conditions, errors_of, failure, open_data, outcome_on, run_cell
from ecb.bench.protocols import TEST_SHARE, Split, SplitRows
from ecb.bench.records import Outcome, Score, Status
from ecb.core.arrays import Array
from ecb.core.workspace import Workspace, shared
from ecb.datasets.dataset import Dataset
from ecb.datasets.preprocessing import prepare
from ecb.errors import InputError
from ecb.methods.method import Method
from ecb.methods.tuning import fit

BUDGET_PROTOCOLS = ("random_labels", "chosen_labels")
# Every round is a fit, so the rows are bounded. Banking77's official ones fit within these.
MAX_POOL_ROWS, MAX_TEST_ROWS = 12_000, 5_000


@dataclass(frozen=True)
class BudgetSplit(Split):
    earlier: tuple[int, ...] = ()  # how many labels there are after each earlier round

    @property
    def rows_id(self) -> tuple[object, ...]:
        return "budget", self.seed, self.index


@dataclass(frozen=True)
class Task:
    """What a method may know: the features of the pool, in random order, followed by the test rows'."""

    method: Method
    X: Any
    n_pool: int
    scaling: str
    seed: int


class Fit(NamedTuple):
    estimator: Any  # None while the labels hold one class or none
    pool: Any  # in the form that the estimator takes
    predictions: Array
    fit_seconds: float = 0.0
    predict_seconds: float = 0.0


def runner_of(cell: Cell) -> Callable[..., Outcome]:
    return run_rounds if isinstance(cell.split, BudgetSplit) else run_cell


def run_rounds(
    cell: Cell, workspace: Workspace | None = None, on_start: Callable[[], None] = lambda: None
) -> Outcome:
    """As `run_cell`. Cells that are given one `workspace` share their earlier rounds."""
    assert isinstance(cell.split, BudgetSplit)
    workspace, outcome = workspace or Workspace(), Outcome(Status.OK)
    try:
        data = open_data(cell, workspace)
        pool, test = divide(data, cell.split)
        # Methods choose different rows, so the split is identified by the random ones.
        outcome = outcome_on(SplitRows(pool, pool[: int(cell.split.labels)], test))
        if reason := _reason_to_decline(cell.method):
            return replace(outcome, status=Status.DECLINED, message=reason)
        X = _take(data.X, np.r_[pool, test])
        task = Task(cell.method, X, len(pool), cell.split.scaling, cell.split.model_seed)
        on_start()
        with conditions(cell.limits, workspace):
            start = process_time()
            fitted = _fit(task, buy_labels(task, cell.split, data.y[pool]))
            score = _score(cell.method, fitted, data.y[test], process_time() - start)
        return replace(outcome, scores=(score,))
    except Exception as error:  # a method may raise anything, and the other cells must go on
        return failure(outcome, error)


def divide(data: Dataset, split: Split) -> tuple[Array, Array]:
    """The pool in random order, and the test rows: the official ones, or a new fifth for each draw."""
    known = split.random(4, split.index).permutation(np.flatnonzero(data.y >= 0))
    if data.n_test:
        is_test = known >= len(data.y) - data.n_test
    else:
        is_test = np.arange(len(known)) < round(TEST_SHARE * len(known))
    return known[~is_test][:MAX_POOL_ROWS], known[is_test][:MAX_TEST_ROWS]


def buy_labels(task: Task, split: BudgetSplit, truth: Array) -> Array:
    """The pool's codes once the budget is spent, with -1 for the rows that were not asked about."""
    codes = np.full(task.n_pool, -1)
    if split.protocol == "random_labels":
        codes[: int(split.labels)] = truth[: int(split.labels)]
        return codes
    for total in (*split.earlier, int(split.labels)):
        rows = _choose(task, codes, total - int(np.count_nonzero(codes >= 0)))
        codes[rows] = truth[rows]
    return codes


@shared
def _choose(task: Task, codes: Array, n: int) -> Array:
    """By the method's own `suggest`, or else by margin sampling, which starts with random rows."""
    fitted, unlabeled = _fit(task, codes), np.flatnonzero(codes < 0)
    estimator = task.method.build(task.seed) if fitted.estimator is None else fitted.estimator
    if hasattr(estimator, "suggest"):
        return np.asarray(estimator.suggest(fitted.pool, codes.copy(), n))[:n]
    if fitted.estimator is None:
        return unlabeled[:n]
    runner_up, best = np.sort(estimator.predict_proba(fitted.pool)[unlabeled], axis=1)[:, -2:].T
    return unlabeled[np.argsort(best - runner_up, kind="stable")[:n]]


@shared
def _fit(task: Task, codes: Array) -> Fit:
    estimator, start = task.method.build(task.seed), perf_counter()
    pool_rows, test_rows = np.split(np.arange(task.X.shape[0]), [task.n_pool])
    if hasattr(estimator, "__sklearn_tags__") and get_tags(estimator).input_tags.string:
        pool, test = _take(task.X, pool_rows), _take(task.X, test_rows)
    else:
        pool, test = prepare(task.X, pool_rows, test_rows, task.scaling, codes)
    if len(np.unique(codes[codes >= 0])) < 2:
        return Fit(None, pool, np.full(len(test_rows), codes.max()))
    fit(task.method, estimator, pool, codes)
    fitted = perf_counter()
    predictions = np.asarray(estimator.predict(test))
    return Fit(estimator, pool, predictions, fitted - start, perf_counter() - fitted)


def _take(X: Any, rows: Array) -> Any:
    return X.iloc[rows].reset_index(drop=True) if isinstance(X, pd.DataFrame) else X[rows]


def _score(method: Method, fitted: Fit, truth: Array, cpu_seconds: float) -> Score:
    settings = json.dumps(method.settings, sort_keys=True)
    errors = errors_of(fitted.predictions, truth)
    return Score(settings, *errors, fitted.fit_seconds, fitted.predict_seconds, cpu_seconds)


def _reason_to_decline(method: Method) -> str:
    """An optional library or model that is not to be had."""
    try:
        getattr(method.build(), "check_available", lambda: None)()
    except InputError as error:
        return str(error)
    return ""
