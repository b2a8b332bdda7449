"""Fitting a method and choosing its settings. Nothing here is ever given a hidden label."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from time import perf_counter
from typing import Any

import numpy as np

from ecb.core.arrays import Array, Matrix
from ecb.core.workspace import Workspace, digest
from ecb.methods.method import Method
from ecb.methods.model_selection import labeled_folds


@dataclass(frozen=True)
class Problem:
    """What a method may know. The queries are new rows, or else `asked` indexes training rows."""

    X: Matrix
    codes: Array
    queries: Matrix
    asked: Array | None
    seed: int
    workspace: Workspace | None = None  # where trials are kept, so that no fit is made twice


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    predictions: Array
    fit_seconds: float
    predict_seconds: float
    estimator: Any


def fit(method: Method, estimator: Any, X: Matrix, codes: Array) -> Any:
    """Fit to all rows, or to the labelled rows alone if the method is a supervised one."""
    if method.semi_supervised:
        estimator.fit(X, codes.copy())
    else:
        estimator.fit(X[codes >= 0], codes[codes >= 0])
    return estimator


def try_candidates(method: Method, problem: Problem, candidates: list[dict[str, Any]]) -> Iterator[Trial]:
    """One trial a candidate. A trial that was made before comes without its estimator."""
    if (workspace := problem.workspace) is None:
        yield from _make_trials(method, problem, candidates)
        return
    inputs = digest(problem.X, problem.codes, problem.queries, problem.asked, problem.seed)
    estimator = method.target, method.folder, method.semi_supervised
    keys = [(inputs, estimator, repr(method.settings | candidate)) for candidate in candidates]
    kept = [workspace.get(key) for key in keys]
    new = [candidate for candidate, trial in zip(candidates, kept, strict=True) if trial is None]
    trials = _make_trials(method, problem, new)
    for key, candidate, old in zip(keys, candidates, kept, strict=True):
        trial = next(trials) if old is None else replace(old, settings=candidate)
        workspace.put(key, replace(trial, estimator=None))
        yield trial


def _make_trials(method: Method, problem: Problem, candidates: list[dict[str, Any]]) -> Iterator[Trial]:
    """Adjacent candidates that differ only in their rounds share one fit."""
    is_staged = hasattr(method.locate(method.target), "staged_predict")
    last: tuple[dict[str, Any], Any, float] | None = None
    for candidate in candidates:
        family = [other for other in candidates if is_staged and _differ_in_rounds_only(candidate, other)]
        longest = max(family, key=lambda other: other["n_estimators"], default=candidate)
        if last is None or last[0] != longest:
            start = perf_counter()
            estimator = fit(method, method.build(problem.seed, **longest), problem.X, problem.codes)
            last = longest, estimator, perf_counter() - start
        start = perf_counter()
        predictions = _predict(
            method, last[1], problem, None if candidate == longest else candidate["n_estimators"]
        )
        yield Trial(candidate, predictions, last[2], perf_counter() - start, last[1])


def choose_by_cv(method: Method, problem: Problem, folds: int) -> dict[str, Any]:
    """The first candidate with the fewest mistakes on held-out labels.

    Held-out rows lose their label but stay among the rows, so that every fold shares the label-free work.
    """
    if len(method.candidates) == 1:
        return method.candidates[0]
    mistakes = np.zeros(len(method.candidates))
    for held_out in labeled_folds(problem.X, problem.codes, folds, problem.seed):
        codes = problem.codes.copy()
        codes[held_out] = -1
        inner = replace(problem, codes=codes, queries=problem.X[held_out], asked=held_out)
        trials = try_candidates(method, inner, method.candidates)
        mistakes += [np.count_nonzero(trial.predictions != problem.codes[held_out]) for trial in trials]
    return method.candidates[mistakes.argmin()]


def _differ_in_rounds_only(one: dict[str, Any], other: dict[str, Any]) -> bool:
    has_rounds = bool(one.get("n_estimators") and other.get("n_estimators"))
    return has_rounds and one | {"n_estimators": 0} == other | {"n_estimators": 0}


def _predict(method: Method, estimator: Any, problem: Problem, rounds: int | None) -> Array:
    if rounds is not None:
        return deque(islice(estimator.staged_predict(problem.queries), rounds), maxlen=1)[0]
    if problem.asked is None or not method.semi_supervised or not hasattr(estimator, "transduction_"):
        return np.asarray(estimator.predict(problem.queries))
    predictions = np.asarray(estimator.transduction_)[problem.asked]
    if (undecided := predictions < 0).any():  # self-training leaves its doubtful rows at -1
        predictions[undecided] = estimator.predict(problem.queries[undecided])
    return predictions
