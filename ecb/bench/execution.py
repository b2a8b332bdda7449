"""Spreading cells over local processes or a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from itertools import groupby
from typing import TypeAlias

from joblib import Parallel, delayed, parallel_config

from ecb.bench.cell import Cell, Outcome, run_cell
from ecb.bench.supervisor import supervise
from ecb.errors import InputError

Batch: TypeAlias = list[tuple[str, Cell]]
Finished: TypeAlias = list[tuple[str, Outcome]]

BATCH_FITS = 16  # roughly the most work that a killed run loses on each worker


def execute(cells: dict[str, Cell], workers: int, scheduler: str | None) -> Iterator[Finished]:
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
    return [(key, supervise(cell) if cell.budget.is_supervised else run_cell(cell)) for key, cell in batch]


def _batches(cells: dict[str, Cell]) -> list[Batch]:
    """Cells that train on the same rows follow each other, so that a worker can share their work."""
    groups: dict[object, Batch] = {}
    for key, cell in cells.items():
        groups.setdefault((cell.data_fingerprint, cell.split.rows_id), []).append((key, cell))
    batches = []
    for group in groups.values():
        for _, members in groupby(group, lambda item: (item[1].method.name, item[1].tuning, item[1].budget)):
            run = list(members)
            size = max(1, BATCH_FITS // expected_fits(run[0][1]))
            batches += [run[start : start + size] for start in range(0, len(run), size)]
    return batches


def expected_fits(cell: Cell) -> int:
    """A cell's rough cost, in small fits."""
    grid = len(cell.method.candidates)
    fits = {"none": 1, "oracle": grid, "cv": 1 + grid * cell.inner_folds * (grid > 1)}[cell.tuning]
    return fits * (BATCH_FITS if cell.budget.is_supervised else 1)


def _on_processes(batches: list[Batch], workers: int) -> Iterator[Finished]:
    if not batches:
        return
    with parallel_config(backend="loky", inner_max_num_threads=1):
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
