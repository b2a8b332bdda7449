"""Running the cells of a plan that the store does not hold yet."""

from collections.abc import Callable

import pandas as pd

from ecb.bench.cell import Cell
from ecb.bench.execution import execute, expected_fits
from ecb.bench.plan import Entry
from ecb.bench.records import Outcome, Record, Status
from ecb.bench.runs import build_runs
from ecb.bench.store import Store


def run(
    entries: list[Entry],
    store: Store,
    workers: int = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int, float], None] = lambda *_: None,
) -> pd.DataFrame:
    """The table of runs. `progress` gets the cells done, the cells to run and the share of work done."""
    planned = {entry.key: entry.cell for entry in entries if entry.cell is not None}
    outcomes = store.get(planned)
    cells = {key: cell for key, cell in planned.items() if key not in outcomes}
    n_done, work_done, work = 0, 0, sum(map(expected_fits, cells.values()))
    progress(0, len(cells), 0.0)
    for finished in execute(cells, workers, scheduler) if cells else []:
        for key, outcome in finished:
            if _is_final(outcome, cells[key]):
                store.put(key, outcome)
            outcomes[key] = outcome
            n_done, work_done = n_done + 1, work_done + expected_fits(cells[key])
        progress(n_done, len(cells), work_done / work)
    no_data = Outcome(Status.NO_DATA)
    return build_runs(Record(entry.row, outcomes[entry.key] if entry.cell else no_data) for entry in entries)


def _is_final(outcome: Outcome, cell: Cell) -> bool:
    """A failure may be the machine's, so it is tried again. Declining a stated limit is not."""
    has_limit = cell.limits.memory_gb is not None
    return outcome.status is Status.OK or (outcome.status is Status.DECLINED and has_limit)
