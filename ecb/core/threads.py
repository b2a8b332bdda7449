"""Threads take tiles of rows or whole tasks, and BLAS has one, so their number changes no result."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import joblib
import numpy as np
import sklearn.cluster  # noqa: F401  (loads OpenMP and scipy's BLAS before the controller looks for them)
from threadpoolctl import OpenBLASController, ThreadpoolController

from ecb.core.arrays import Array

T = TypeVar("T")

BLOCK_ROWS = 8192
_budget: ContextVar[int | None] = ContextVar("thread_budget", default=None)
_controller = cache(ThreadpoolController)
_cores = cache(joblib.cpu_count)


def limit_threads(count: int) -> AbstractContextManager[object]:
    """`threadpoolctl.threadpool_limits` without its search for libraries, which takes milliseconds."""
    return _controller().limit(limits=count)


@cache
def _libraries(api: str) -> ThreadpoolController:
    return _controller().select(user_api=api)


def _allowed(api: str) -> int:
    return min([_cores(), *(library.num_threads for library in _libraries(api).lib_controllers)])


class _BlasHold:
    """BLAS has one limit for the whole process, so the first caller lowers it and the last restores it.

    They may be different threads, and threadpoolctl ignores all threads but the last to take control.
    """

    def __init__(self) -> None:
        self._lock, self._holders = Lock(), 0

    def __enter__(self) -> int:
        with self._lock:
            if not self._holders:
                self._allowed = _allowed("blas")
                OpenBLASController.clear_controlling_thread(force=True)
                self._limit = _libraries("blas").limit(limits=1)
            self._holders += 1
            return self._allowed

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                OpenBLASController.clear_controlling_thread(force=True)
                self._limit.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


_blas_hold = _BlasHold()


@contextmanager
def own_threads() -> Iterator[int]:
    """Hold native libraries to one thread, and yield how many threads they were allowed before.

    So `OMP_NUM_THREADS` and `threadpoolctl.threadpool_limits` govern our threads too.
    """
    if (budget := _budget.get()) is not None:
        yield budget
        return
    with _blas_hold as blas_threads:
        budget = min(blas_threads, _allowed("openmp"))
        token = _budget.set(budget)
        try:
            with _libraries("openmp").limit(limits=1):  # this limit is the calling thread's own
                yield budget
        finally:
            _budget.reset(token)


def _start_worker() -> None:
    _budget.set(1)
    _libraries("openmp").limit(limits=1)


def map_tasks(function: Callable[..., T], *arguments: Iterable[Any]) -> list[T]:
    """`map` on all allowed threads. Give each task a generator of its own."""
    tasks = list(zip(*arguments, strict=False))
    with own_threads() as budget:
        if budget == 1 or len(tasks) < 2:
            return [function(*task) for task in tasks]
        with ThreadPoolExecutor(budget, initializer=_start_worker) as pool:
            return list(pool.map(lambda task: function(*task), tasks))


def row_blocks(n_rows: int, block_rows: int = BLOCK_ROWS) -> list[slice]:
    return [slice(start, min(start + block_rows, n_rows)) for start in range(0, n_rows, block_rows)]


def map_rows(
    function: Callable[[slice], Array], n_rows: int, block_rows: int = BLOCK_ROWS, out: Array | None = None
) -> Array:
    """Stack `function(rows)` over consecutive blocks of rows, computed on all allowed threads."""
    with own_threads():
        if out is None:
            if n_rows <= block_rows:
                return function(slice(0, n_rows))
            probe = function(slice(0, 1))
            out = np.empty((n_rows, *probe.shape[1:]), probe.dtype)

        def fill(rows: slice) -> None:
            out[rows] = function(rows)

        map_tasks(fill, row_blocks(n_rows, block_rows))
        return out
