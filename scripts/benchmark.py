"""`make bench`: time, memory and error of fitting plus labelling every row, beside the peers.

Each run has a fresh process. Name cases to run only those: `make bench ARGS=100k`. New runs replace their
own rows in the output folder and leave the others.
"""

import argparse
import multiprocessing
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter, process_time, sleep
from typing import Any

import joblib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from ecb.bench.supervisor import anonymous_bytes
from ecb.core.basis import Frame, GaussianBasis
from ecb.core.threads import map_rows, map_tasks
from ecb.errors import MissingDataError
from scripts.benchmark_cases import (
    ALL_ROWS,
    CASES,
    LABELS,
    LARGE_CASES,
    OWN_SAMPLE,
    SAMPLE,
    Method,
    hide_labels,
    mixture,
)

EVERY_CASE = CASES | LARGE_CASES
KEYS = ["case", "fitted on", "method"]
COLUMNS = [*KEYS, "seconds", "CPU seconds", "MB", "error %", "note"]
MARKERS = {ALL_ROWS: "o", SAMPLE: "^", OWN_SAMPLE: "D", LABELS: "s"}
PLOTTED = ("100k", "1m", "sparse", "covtype", "fashion_mnist", "secstr")
REPEAT_SECONDS, MAX_REPEATS = 1.0, 5  # quick runs are repeated, and the best counts
LIMIT, LARGE_LIMIT = 60.0, 600.0


def measure(method: Method, path: Path) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    X, truth, y = joblib.load(path)
    readings = [anonymous_bytes()]

    def watch() -> None:
        while True:
            readings.append(anonymous_bytes())
            sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    times: list[tuple[float, float]] = []
    while sum(wall for wall, _ in times) < REPEAT_SECONDS and len(times) < MAX_REPEATS:
        wall, cpu = perf_counter(), process_time()
        labels = method.run(X, y)
        times.append((perf_counter() - wall, process_time() - cpu))
    wall, cpu = min(times)
    megabytes = (max(readings) - readings[0]) / 1e6
    error = 100 * np.mean((labels != truth)[(y < 0) & (truth >= 0)])
    return {"seconds": wall, "CPU seconds": cpu, "MB": megabytes, "error %": error}


def run_case(name: str, methods: list[Method], limit: float) -> Iterator[dict[str, Any]]:
    case = EVERY_CASE[name]
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["scripts.benchmark_cases"])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "case"
        X, truth = case.data()
        joblib.dump((X, truth, hide_labels(truth, case.n_labels)), path)
        del X
        for method in methods:
            with context.Pool(1) as pool:
                try:
                    result = pool.apply_async(measure, (method, path)).get(limit)
                except multiprocessing.TimeoutError:
                    result = {"note": f"stopped at {limit:g} s"}
            yield {"case": name, "fitted on": method.fitted_on, "method": method.name} | result


def merge(rows: list[dict[str, Any]], path: Path) -> pd.DataFrame:
    """Put the rows into the CSV file at `path`, in place of earlier runs of the same methods."""
    earlier = pd.read_csv(path).to_dict("records") if path.exists() else []
    latest = {tuple(row[key] for key in KEYS): row for row in [*earlier, *rows]}
    runs = pd.DataFrame(latest.values(), columns=COLUMNS).round(3)
    runs.to_csv(path, index=False)
    return runs


def table(runs: pd.DataFrame, name: str) -> str:
    lines = [
        f"## {EVERY_CASE[name].title}\n",
        "| fitted on | method | seconds | CPU seconds | MB | error % |",
        "|---|---|--:|--:|--:|--:|",
    ]
    for fitted_on in MARKERS:
        for run in runs[(runs["case"] == name) & (runs["fitted on"] == fitted_on)].to_dict("records"):
            figures = (
                f"{run['seconds']:.2f} | {run['CPU seconds']:.2f} | {run['MB']:,.0f} | {run['error %']:.1f}"
            )
            if pd.notna(run["note"]):
                figures = f"{run['note']} | | |"
            lines.append(f"| {fitted_on} | {run['method']} | {figures} |")
    return "\n".join(lines) + "\n"


def plot(runs: pd.DataFrame) -> Figure:
    """Error against time, a panel a case. A method that ran on one thread and on all has its better time."""
    runs = runs.dropna(subset="seconds").sort_values("seconds")
    runs = runs.assign(method=runs["method"].str.removesuffix(", one thread")).drop_duplicates(KEYS)
    colors = {method: f"C{index}" for index, method in enumerate(sorted(set(runs["method"])))}
    figure = Figure((11, 6.5), layout="constrained")
    for panel, name in zip(figure.subplots(2, 3).flat, PLOTTED, strict=True):
        for run in runs[runs["case"] == name].to_dict("records"):
            marker, color = MARKERS[run["fitted on"]], colors[run["method"]]
            panel.scatter(run["seconds"], run["error %"], 60, color, marker=marker, alpha=0.85)
        panel.set(xscale="log", xlim=(0.003, 100), xlabel="seconds", ylabel="error (%)")
        panel.set_title(EVERY_CASE[name].title, fontsize=9)
        panel.grid(alpha=0.3)
        panel.set_visible(name in set(runs["case"]))
    for method, color in colors.items():
        panel.scatter([], [], color=color, label=method)
    for fitted_on, marker in MARKERS.items():
        panel.scatter([], [], color="none", edgecolor="black", marker=marker, label=f"fitted on {fitted_on}")
    figure.legend(loc="outside lower center", ncols=6, frameon=False, fontsize=9)
    return figure


def write(runs: pd.DataFrame, folder: Path) -> None:
    tables = [table(runs, name) for name in EVERY_CASE if name in set(runs["case"])]
    heading = "# Time, memory and error\n\n`make bench` writes this page. MB is the peak beyond the input.\n"
    (folder / "tables.md").write_text("\n".join([heading, *tables]), encoding="utf-8")
    plot(runs).savefig(folder / "error_against_time.png", dpi=110)


def kernel_rates() -> str:
    """The kernel pass (lifting, two products and `exp`) beside `exp` alone, in values a second."""
    X = mixture(500_000, 18)[0]
    frame, weights = Frame.fit(X), np.ones((512, 2), np.float32)
    basis = GaussianBasis.around(frame.lift(X[:512]), np.ones(512))
    tile = np.linspace(-5, 0, 2**16, dtype=np.float32)

    def rate(work: Callable[[], object], threads: int) -> float:
        times = []
        for _ in range(5):
            with threadpool_limits(threads):
                start = perf_counter()
                work()
                times.append(perf_counter() - start)
        return len(X) * 512 / min(times) / 1e6

    def kernel() -> object:
        return map_rows(lambda rows: basis.combine(frame.lift(X[rows]), weights), len(X))

    def exponentials(n_tiles: int) -> None:
        out = np.empty_like(tile)
        for _ in range(n_tiles):
            np.exp(tile, out=out)

    def alone() -> object:
        return map_tasks(exponentials, [len(X) * 256 // len(tile)] * 2)

    (exp_one, exp_two), (one, two) = ([rate(work, n) for n in (1, 2)] for work in (alone, kernel))
    return (
        f"exp alone: {exp_one:.0f} M/s, and {exp_two / exp_one:.2f}× on two threads. "
        f"Kernel pass: {one:.0f} M/s ({one / exp_one:.0%} of it), and {two / one:.2f}× on two threads."
    )


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    names = f"kernel {' '.join(EVERY_CASE)}"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=f"any of: {names}")
    parser.add_argument(
        "--method", action="append", help="run only this method, such as ECB+; may be repeated"
    )
    parser.add_argument("--limit", type=float, help="seconds after which a run is stopped")
    parser.add_argument("--output", type=Path, default=Path("results/local/speed"))
    arguments = parser.parse_args(argv)
    if unknown := set(arguments.cases) - {"kernel", *EVERY_CASE}:
        parser.error(f"unknown cases {sorted(unknown)}; choose from: {names}")
    known = {method.name for case in EVERY_CASE.values() for method in case.methods}
    if unknown := set(arguments.method or ()) - known:
        parser.error(f"unknown methods {sorted(unknown)}; choose from {sorted(known)}")
    arguments.method = arguments.method or known
    return arguments


def main(argv: list[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    arguments.output.mkdir(parents=True, exist_ok=True)
    print(f"{joblib.cpu_count()} cores; writing to {arguments.output}\n")
    for name in arguments.cases:
        if name == "kernel":
            print(kernel_rates(), flush=True)
            continue
        methods = [method for method in EVERY_CASE[name].methods if method.name in arguments.method]
        limit = arguments.limit or (LARGE_LIMIT if name in LARGE_CASES else LIMIT)
        try:
            runs = merge(list(run_case(name, methods, limit)), arguments.output / "runs.csv")
        except MissingDataError as error:
            print(f"Skipped {name}: {error}\n", flush=True)
            continue
        write(runs, arguments.output)
        print(table(runs, name), flush=True)


if __name__ == "__main__":
    main()
