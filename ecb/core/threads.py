"""Threads take tiles of rows or whole tasks, and BLAS has one, so their number changes no result."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import joblib
import numpy as np
import sklearn.cluster  # noqa: F401  (loads OpenMP and scipy's BLAS before the controller looks for them)
from threadpoolctl import ThreadpoolController

from ecb.core.arrays import Array

T = TypeVar("T")

BLOCK_ROWS = 8192
_budget: ContextVar[int | None] = ContextVar("thread_budget", default=None)
_controller = cache(ThreadpoolController)
_cores = cache(joblib.cpu_count)


def limit_threads(count: int) -> AbstractContextManager[object]:
    """`threadpoolctl.threadpool_limits` without its search for libraries, which takes milliseconds."""
    return _controller().limit(limits=count)


@contextmanager
def own_threads() -> Iterator[int]:
    """Hold native libraries to one thread, and yield how many threads they were allowed before.

    So `OMP_NUM_THREADS` and `threadpoolctl.threadpool_limits` govern our threads too.
    """
    if (budget := _budget.get()) is not None:
        yield budget
        return
    budget = min([_cores(), *(library.num_threads for library in _controller().lib_controllers)])
    token = _budget.set(budget)
    try:
        with limit_threads(1):
            yield budget
    finally:
        _budget.reset(token)


def map_tasks(function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """`map` on all allowed threads. Give each task a generator of its own."""
    with own_threads() as budget, ThreadPoolExecutor(budget, initializer=_budget.set, initargs=(1,)) as pool:
        return list((pool.map if budget > 1 else map)(function, *arguments))


def map_rows(function: Callable[[slice], Array], n_rows: int, block_rows: int = BLOCK_ROWS) -> Array:
    """Stack `function(rows)` over consecutive blocks of rows, computed on all allowed threads."""
    with own_threads():
        if n_rows <= block_rows:
            return function(slice(0, n_rows))
        probe = function(slice(0, 1))
        result = np.empty((n_rows, *probe.shape[1:]), probe.dtype)

        def fill(start: int) -> None:
            rows = slice(start, min(start + block_rows, n_rows))
            result[rows] = function(rows)

        map_tasks(fill, range(0, n_rows, block_rows))
        return result
