"""Spreading cells over local processes or a Dask cluster."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import groupby
from typing import TypeAlias

from joblib import Parallel, delayed, parallel_config

from ecb.bench.cell import Cell, Outcome, run_cell
from ecb.bench.store import Key
from ecb.bench.supervisor import supervise
from ecb.errors import InputError
from ecb.methods.tuning import Tried

Batch: TypeAlias = list[tuple[Key, Cell]]
Finished: TypeAlias = list[tuple[Key, Outcome]]

BATCH_FITS = 16  # a killed run loses a batch on each worker


def execute(cells: dict[Key, Cell], workers: int, scheduler: str | None) -> Iterator[Finished]:
    """Outcomes by key, as they come."""
    if scheduler is not None:
        yield from _on_cluster(_batches(cells), scheduler)
        return
    left = {key: cell for key, cell in cells.items() if not cell.budget.timed}
    try:
        for finished in _on_processes(_batches(left), workers):
            yield finished
            for key, _ in finished:
                del left[key]
    except BrokenExecutor:
        # One crash ends joblib's whole run. In processes of their own, only the guilty cells fail.
        yield from ([(key, supervise(cell))] for key, cell in left.items())
    yield from (run_batch([(key, cell)]) for key, cell in cells.items() if cell.budget.timed)


def run_batch(batch: Batch) -> Finished:
    finished = []
    with warnings.catch_warnings():
        # The grid of `logistic` sets C, whose successor needs scikit-learn 1.10 and so Python 3.12.
        warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)
        for _, alike in groupby(batch, lambda item: _trials_id(item[1])):
            tried: Tried = {}
            finished += [
                (key, supervise(cell) if cell.budget.is_supervised else run_cell(cell, tried))
                for key, cell in alike
            ]
    return finished


def _trials_id(cell: Cell) -> tuple[object, ...]:
    """Equal for cells that may ask for the same fits."""
    return cell.data_fingerprint, cell.split, cell.method.target, cell.method.folder


def _batches(cells: dict[Key, Cell]) -> list[Batch]:
    """Cells that train on the same rows follow each other, so that a worker can share their work."""
    groups: dict[object, dict[str, dict[object, Batch]]] = defaultdict(lambda: defaultdict(dict))
    for key, cell in cells.items():
        by_split = groups[cell.data_fingerprint, cell.split.rows_id][cell.method.target]
        # The cells of a grid's estimator go together, because they ask for the same fits.
        together = _trials_id(cell) if len(cell.method.candidates) > 1 and cell.tuning != "none" else key
        by_split.setdefault(together, []).append((key, cell))
    return [batch for group in groups.values() for runs in group.values() for batch in _pack(runs.values())]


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
    fits = {"none": 1, "oracle": grid, "cv": 1 + grid * cell.inner_folds * (grid > 1)}[cell.tuning]
    return fits * (BATCH_FITS if cell.split.protocol == "large_scale" or cell.budget.is_supervised else 1)


def _on_processes(batches: list[Batch], workers: int) -> Iterator[Finished]:
    if not batches:
        return
    with parallel_config(backend="loky", inner_max_num_threads=1), warnings.catch_warnings():
        # joblib replaces a worker that has grown, as ours do by their shared kernels. No cell is lost.
        warnings.filterwarnings("ignore", "A worker stopped")
        yield from Parallel(workers, return_as="generator_unordered", batch_size=1)(
            map(delayed(run_batch), batches)
        )


def _on_cluster(batches: list[Batch], scheduler: str) -> Iterator[Finished]:
    """Dask reruns the batches of a lost worker, and gives up on one that keeps killing its workers."""
    try:
        from distributed import Client, as_completed

        client = Client(scheduler, timeout=10, set_as_default=False)
    except ImportError as error:
        raise InputError("scheduler= needs Dask: install the extra 'dask'") from error
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client:
        futures = {client.submit(run_batch, batch, pure=False): batch for batch in batches}
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except Exception as error:
                failure = {"status": "failed", "message": f"{type(error).__name__} on the cluster"}
                yield [(key, failure) for key, _ in futures[future]]
