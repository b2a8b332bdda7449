"""Spreading cells over local processes or a Dask cluster."""

import os
import uuid
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from functools import lru_cache
from typing import TypeAlias

from joblib import Parallel, delayed, parallel_config

from ecb.bench.cell import Cell
from ecb.bench.records import Outcome, Status
from ecb.bench.rounds import BudgetSplit, runner_of
from ecb.bench.store import Key
from ecb.bench.supervisor import follow, supervise
from ecb.core.workspace import Workspace
from ecb.errors import InputError, Remedy

Batch: TypeAlias = list[tuple[Key, Cell]]
Finished: TypeAlias = list[tuple[Key, Outcome]]

BATCH_FITS = 16  # a killed run loses a batch on each worker


def execute(cells: dict[Key, Cell], workers: int, scheduler: str | None) -> Iterator[Finished]:
    """Outcomes by key, as they come."""
    run_id = uuid.uuid4()
    if scheduler is not None:
        yield from _on_cluster(_batches(cells), run_id, scheduler)
        return
    left = {key: cell for key, cell in cells.items() if cell.limits.threads == 1}
    try:
        for finished in _on_processes(_batches(left), run_id, workers):
            yield finished
            for key, _ in finished:
                del left[key]
    except BrokenExecutor:
        # One crash ends joblib's whole run. In processes of their own, only the guilty cells fail.
        yield from ([(key, supervise(cell))] for key, cell in left.items())
    finally:
        _workspace.cache_clear()
    # Cells with several threads run one at a time.
    yield from ([(key, supervise(cell))] for key, cell in cells.items() if cell.limits.threads != 1)


@lru_cache(maxsize=1)
def _workspace(run_id: uuid.UUID) -> Workspace:
    """This process's workspace, which lasts from batch to batch of one run."""
    return Workspace()


def _run_batch(batch: Batch, run_id: uuid.UUID) -> Finished:
    return [
        (key, supervise(cell) if cell.limits.is_supervised else runner_of(cell)(cell, _workspace(run_id)))
        for key, cell in batch
    ]


def _batches(cells: dict[Key, Cell]) -> list[Batch]:
    """Cells that train on the same rows follow each other, so that a worker can share their work."""
    groups: dict[object, dict[str, dict[object, Batch]]] = defaultdict(lambda: defaultdict(dict))
    for key, cell in cells.items():
        by_split = groups[cell.data_fingerprint, cell.split.rows_id][cell.method.target]
        by_split.setdefault(_company(key, cell), []).append((key, cell))
    return [batch for group in groups.values() for runs in group.values() for batch in _pack(runs.values())]


def _company(key: Key, cell: Cell) -> object:
    """Equal for cells that ask for the same fits, and so must go to one worker."""
    if isinstance(cell.split, BudgetSplit):
        return key.stem, cell.split.protocol
    is_tuned = len(cell.method.candidates) > 1 and cell.tuning != "none"
    return cell.split if is_tuned else key


def _pack(runs: Iterable[Batch]) -> Iterator[Batch]:
    """Join small runs of cells, which would take longer to send than to fit."""
    batch: Batch = []
    for run in runs:
        if batch and sum(expected_fits(cell) for _, cell in batch + run) > BATCH_FITS:
            yield batch
            batch = []
        batch += run
    yield batch


def expected_fits(cell: Cell) -> int:
    """A cell's rough cost, in small fits."""
    grid = len(cell.method.candidates)
    search = grid * cell.inner_folds if grid > 1 else 0
    fits = {"none": 1, "oracle": grid, "cv": search + 1}[cell.tuning]
    is_large = cell.split.protocol not in ("transductive", "inductive") or cell.limits.is_supervised
    return fits * BATCH_FITS if is_large else fits


def _on_processes(batches: list[Batch], run_id: uuid.UUID, workers: int) -> Iterator[Finished]:
    if not batches:
        return
    backend = parallel_config("loky", inner_max_num_threads=1, initializer=follow, initargs=(os.getpid(),))
    with backend, warnings.catch_warnings():
        # joblib replaces a worker that has grown, as ours do by their shared kernels. No cell is lost.
        warnings.filterwarnings("ignore", "A worker stopped")
        yield from Parallel(workers, return_as="generator_unordered", batch_size=1)(
            delayed(_run_batch)(batch, run_id) for batch in batches
        )


def _on_cluster(batches: list[Batch], run_id: uuid.UUID, scheduler: str) -> Iterator[Finished]:
    """Dask reruns the batches of a lost worker, and gives up on one that keeps killing its workers."""
    try:
        from distributed import Client, as_completed

        client = Client(scheduler, timeout=10, set_as_default=False)
    except ImportError as error:
        raise InputError("a scheduler needs Dask: install the extra 'dask'") from error
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {scheduler}: {error}", Remedy("check", "scheduler")
        ) from error
    with client:
        futures = {client.submit(_run_batch, batch, run_id, pure=False): batch for batch in batches}
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except Exception as error:
                failure = Outcome(Status.FAILED, f"{type(error).__name__} on the cluster")
                yield [(key, failure) for key, _ in futures[future]]
