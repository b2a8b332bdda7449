"""Running a cell in a process of its own, which is killed when it passes its time or memory limit."""

import multiprocessing
import os
import threading
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from time import monotonic, sleep
from typing import Any

import psutil

from ecb.bench.cell import Cell
from ecb.bench.records import Outcome, Status
from ecb.bench.rounds import runner_of

POLL_SECONDS = 0.01
FOLLOW_SECONDS = 0.2


def supervise(cell: Cell) -> Outcome:
    """The cell's outcome, with `peak_mb`: the most memory that it took on top of its prepared rows."""
    context = _context()
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(cell, sender, os.getpid()))
    process.start()
    sender.close()
    try:
        return _watch(cell, psutil.Process(process.pid), receiver)
    except (EOFError, psutil.NoSuchProcess):
        process.join()
        return Outcome(Status.FAILED, f"the cell's process died with exit code {process.exitcode}")
    finally:
        with suppress(psutil.NoSuchProcess):
            for descendant in psutil.Process(process.pid).children(recursive=True):
                descendant.kill()
        process.kill()
        process.join()
        receiver.close()


def _context() -> Any:
    # Dask's workers are daemons, which multiprocessing would not let have children.
    multiprocessing.current_process().daemon = False
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "ecb.boosting.boosters", "ecb.baselines"])
    return context


def _watch(cell: Cell, process: psutil.Process, receiver: Connection) -> Outcome:
    seconds, gigabytes = cell.limits.seconds, cell.limits.memory_gb
    start, baseline, peak = None, 0, 0
    while True:
        if receiver.poll(POLL_SECONDS):
            used, outcome = receiver.recv()
            if outcome is not None:
                return replace(outcome, peak_mb=(max(peak, used) - baseline) / 1e6 if start else None)
            start, baseline, peak = monotonic(), used, used
        used = anonymous_bytes(process)
        peak = max(peak, used)
        if gigabytes is not None and used > 1e9 * gigabytes:
            return Outcome(Status.MEMORY, f"stopped at the limit of {gigabytes:g} GB")
        if seconds is not None and start is not None and monotonic() - start > seconds:
            return Outcome(Status.TIMEOUT, f"stopped at the limit of {seconds:g} s")


def _work(cell: Cell, sender: Connection, supervisor: int) -> None:
    follow(supervisor)
    outcome = runner_of(cell)(cell, on_start=lambda: sender.send((anonymous_bytes(), None)))
    sender.send((anonymous_bytes(), outcome))
    threading.Event().wait()  # the supervisor may still be reading this process's memory


def follow(pid: int) -> None:
    """End this process when that one ends, so that a killed run leaves no worker or cell running."""

    def wait_and_exit() -> None:
        with suppress(psutil.NoSuchProcess):
            leader = psutil.Process(pid)
            while leader.is_running() and leader.status() != psutil.STATUS_ZOMBIE:
                sleep(FOLLOW_SECONDS)
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


def anonymous_bytes(process: psutil.Process | None = None) -> int:
    """Resident memory without mapped files, which the system can drop at will."""
    memory = (process or psutil.Process()).memory_info()
    return memory.rss - getattr(memory, "shared", 0)
