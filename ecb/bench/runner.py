"""Running the cells of a plan that the store does not hold yet."""

from collections.abc import Callable

import pandas as pd

from ecb.bench.cell import Outcome
from ecb.bench.execution import execute, expected_fits
from ecb.bench.plan import Entry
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
    planned = {entry.key: entry for entry in entries if entry.cell is not None}
    outcomes = {
        key: outcome for key, outcome in store.get(planned).items() if _is_final(outcome, planned[key])
    }
    cells = {key: entry.cell for key, entry in planned.items() if key not in outcomes and entry.cell}
    n_done, work_done, work = 0, 0, sum(map(expected_fits, cells.values()))
    progress(0, len(cells), 0.0)
    for finished in execute(cells, workers, scheduler) if cells else []:
        for key, outcome in finished:
            store.put(key, outcome)
            outcomes[key] = outcome
            n_done, work_done = n_done + 1, work_done + expected_fits(cells[key])
        progress(n_done, len(cells), work_done / work)
    return build_runs(
        entry.row | (outcomes[entry.key] if entry.cell else {"status": "no data"}) for entry in entries
    )


def _is_final(outcome: Outcome, entry: Entry) -> bool:
    """A failure may be the machine's, so it is tried again. Declining a stated limit is not."""
    has_limit = entry.cell is not None and entry.cell.budget.memory_gb is not None
    return outcome["status"] == "ok" or (outcome["status"] == "declined" and has_limit)
