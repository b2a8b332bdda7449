"""`make bench`: time, memory and error of fitting plus labelling every row, beside the peers.

Each run has a fresh process and the same threads. Name cases to run only those: `make bench ARGS=100k`.
"""

import argparse
import multiprocessing
import tempfile
import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, NamedTuple

import graphlearning
import joblib
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from threadpoolctl import threadpool_limits

import ecb
from ecb.bench.supervisor import anonymous_bytes
from ecb.core.basis import Frame, GaussianBasis
from ecb.core.threads import map_rows, map_tasks
from tests.transcription import fit_and_label


class Case(NamedTuple):
    rows: int
    columns: int
    classes: int = 2
    is_sparse: bool = False
    only: tuple[str, ...] = ()


CASES = {
    "1500": Case(1500, 18),
    "100k": Case(100_000, 18),
    "1m": Case(1_000_000, 18),
    "5m": Case(5_000_000, 18),
    "wide": Case(70_000, 784, 10),
    "sparse": Case(100_000, 20_000, is_sparse=True),
    "26-class": Case(100_000, 18, 26),
    "1.05m": Case(1_050_000, 27, only=("ECB, 200 rounds",)),
    "10.5m": Case(10_500_000, 27, only=("ECB, 200 rounds",)),
}


def ours(name: str, **settings: Any) -> Callable[[Any, np.ndarray], np.ndarray]:
    estimator = getattr(ecb, name)(random_state=0, **settings)
    return lambda X, y: estimator.fit(X, y).transduction_


def self_training(X: Any, y: np.ndarray) -> np.ndarray:
    return SelfTrainingClassifier(LogisticRegression(max_iter=1000)).fit(X, y).predict(X)


def self_training_alone(X: Any, y: np.ndarray) -> np.ndarray:
    """Its many small products are quicker on one thread, and a peer is timed at its best."""
    with threadpool_limits(1):
        return self_training(X, y)


def spreading(X: Any, y: np.ndarray) -> np.ndarray:
    return LabelSpreading(kernel="knn", n_jobs=-1).fit(X, y).transduction_


def poisson(X: Any, y: np.ndarray) -> np.ndarray:
    labeled = np.flatnonzero(y >= 0)
    return graphlearning.ssl.poisson(graphlearning.weightmatrix.knn(X, 10)).fit_predict(labeled, y[labeled])


# Each method, and the most rows that it is tried on.
METHODS = {
    "ECB": (ours("ECBClassifier"), np.inf),
    "ECB, 200 rounds": (ours("ECBClassifier", n_estimators=200), np.inf),
    "ECB+": (ours("ECBPlusClassifier"), np.inf),
    "self-training, 1 thread": (self_training_alone, np.inf),
    "self-training": (self_training, 1_000_000),
    "label spreading": (spreading, 100_000),
    "Poisson (graphlearning)": (poisson, 100_000),
    "transcription": (fit_and_label, 100_000),
}
DENSE_ONLY = ("Poisson (graphlearning)", "transcription")


def generate(case: Case) -> tuple[Any, np.ndarray, np.ndarray]:
    """Rows, true classes, and the classes with all but 100 labels hidden."""
    rng = np.random.default_rng(0)
    if case.is_sparse:  # 40 words a row, from a Zipf-like vocabulary that leans with the class
        truth = rng.integers(2, size=case.rows)
        words = (case.columns ** rng.random((case.rows, 40))).astype(np.int32) - 1
        leaning = rng.random(words.shape) < 0.2
        words[leaning] = (words // 2 * 2 + truth[:, None])[leaning]
        starts = np.arange(case.rows + 1, dtype=np.int32) * 40
        X = sparse.csr_array((np.full(words.size, 40**-0.5), words.ravel(), starts), shape=case[:2])
        X.sum_duplicates()
    else:
        informative = 10 if case.columns < 100 else 30
        redundant = 4 if case.columns < 100 else 400
        X, truth = make_classification(
            *case[:2],
            n_informative=informative,
            n_redundant=redundant,
            n_classes=case.classes,
            random_state=0,
        )
        X = X.astype(np.float32)
    order = rng.permutation(case.rows)
    firsts = np.unique(truth[order], return_index=True)[1]
    labeled = np.r_[order[firsts], np.delete(order, firsts)][:100]
    y = np.full(case.rows, -1)
    y[labeled] = truth[labeled]
    return X, truth, y


def measure(method: str, path: Path) -> dict[str, float]:
    warnings.simplefilter("ignore")
    X, truth, y = joblib.load(path)
    function, readings = METHODS[method][0], [anonymous_bytes()]

    def watch() -> None:
        while True:
            readings.append(anonymous_bytes())
            sleep(0.01)

    threading.Thread(target=watch, daemon=True).start()
    times: list[float] = []
    while sum(times) < 2 and len(times) < 5:  # quick runs are repeated, and the best counts
        start = perf_counter()
        labels = function(X, y)
        times.append(perf_counter() - start)
    error = 100 * np.mean((labels != truth)[y < 0])
    return {"seconds": min(times), "MB": (max(readings) - readings[0]) / 1e6, "error %": error}


def run_case(name: str, path: Path, limit: float) -> pd.DataFrame:
    case, rows = CASES[name], []
    joblib.dump(generate(case), path)
    for method in case.only or METHODS:
        if case.rows > METHODS[method][1] or (case.is_sparse and method in DENSE_ONLY):
            continue
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                result: dict[str, Any] = pool.apply_async(measure, (method, path)).get(limit)
            except multiprocessing.TimeoutError:
                result = {"note": f"stopped at {limit:g} s"}
        rows.append({"case": name, "method": method} | result)
    table = pd.DataFrame(rows, columns=["case", "method", "seconds", "MB", "error %", "note"])
    table.insert(3, "× first", table["seconds"] / table["seconds"].iloc[0])
    return table


def kernel_rates() -> str:
    """The kernel pass (lifting, two products and `exp`) beside `exp` alone, in values a second."""
    X = generate(Case(500_000, 18))[0]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of: kernel {' '.join(CASES)}")
    parser.add_argument("--limit", type=float, default=60, help="seconds after which a run is stopped")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - {"kernel", *CASES}:
        parser.error(f"unknown cases {sorted(unknown)}; choose from: kernel {' '.join(CASES)}")
    print(f"{joblib.cpu_count()} cores; MB is the peak beyond the input; 100 labels")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.cases or ["kernel", *CASES]:
            if name == "kernel":
                print(kernel_rates(), flush=True)
            else:
                table = run_case(name, Path(folder) / "case", arguments.limit)
                print(
                    f"\n{table.to_string(index=False, float_format='{:.2f}'.format, na_rep='')}", flush=True
                )


if __name__ == "__main__":
    main()
