"""Check ECB+'s error estimate and its probabilities against the true errors, on the benchmark's splits."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ecb.bench.cell import Cell
from ecb.bench.experiments import load_experiments
from ecb.bench.plan import Planner, Request
from ecb.bench.protocols import PROTOCOLS
from ecb.core.workspace import sharing
from ecb.datasets import open_dataset
from ecb.datasets.preprocessing import prepare
from ecb.methods.specs import read_spec

EXPERIMENTS = ("transductive", "inductive", "confirmation")
BINS = 10


def check(experiment: str, cells: list[Cell]) -> list[dict[str, object]]:
    """One row for each of some cells that train on the same rows."""
    data, protocol, found = open_dataset(cells[0].data), PROTOCOLS[cells[0].split.protocol], []
    X, everything = None, None
    with sharing():
        for cell in cells:
            rows = protocol(data, cell.split)
            if X is None:
                X, everything = prepare(data.X, rows.train, np.arange(len(data.y)), cell.split.scaling)
            y = np.where(np.isin(rows.train, rows.labeled), data.y[rows.train], -1)
            model = cell.method.build(cell.split.model_seed).fit(X, y)
            probabilities = model.predict_proba(everything[rows.test])
            right = model.classes_[probabilities.argmax(axis=1)] == data.y[rows.test]
            found.append(
                {"experiment": experiment, "labels": cell.split.labels, "dataset": data.name}
                | {"estimate": model.error_estimate_, "interval": model.error_interval_}
                | {"right": right, "confidence": probabilities.max(axis=1)}
            )
    return found


def calibration_error(fits: pd.DataFrame) -> float:
    """The mean gap between confidence and accuracy over bins of confidence, pooled over a set's splits."""
    confidence, right = np.concatenate(fits["confidence"].tolist()), np.concatenate(fits["right"].tolist())
    gaps = np.bincount(np.minimum(confidence * BINS, BINS - 1).astype(int), confidence - right)
    return float(np.abs(gaps).sum() / len(right))


def summarize(fits: pd.DataFrame) -> pd.Series:
    errors, (low, high) = 1 - fits["right"].map(np.mean), np.array(fits["interval"].tolist()).T
    shares = {
        "true error": errors.mean(),
        "estimate": fits["estimate"].mean(),
        "mean miss": (fits["estimate"] - errors).abs().mean(),
        "interval holds": np.mean((low <= errors) & (errors <= high)),
        "interval width": np.mean(high - low),
        "1 - confidence": 1 - fits["confidence"].map(np.mean).mean(),
        "calibration error": np.mean([calibration_error(each) for _, each in fits.groupby("dataset")]),
    }
    return 100 * pd.Series(shares)


def tasks() -> Iterator[tuple[str, list[Cell]]]:
    planner = Planner(Request(algo={"source": "ecb_plus"}))
    for name in EXPERIMENTS:
        entries = planner.plan(load_experiments(read_spec("experiment", name))[-1])
        cells = sorted((entry.cell for entry in entries if entry.cell), key=training_rows)
        yield from ((name, list(group)) for _, group in groupby(cells, training_rows))


def training_rows(cell: Cell) -> str:
    return repr((cell.data_fingerprint, cell.split.rows_id))


def main() -> None:
    found = Parallel(-1)(delayed(check)(*task) for task in tasks())
    fits = pd.DataFrame([row for rows in found for row in rows])
    table = fits.groupby(["experiment", "labels"], sort=False).apply(summarize, include_groups=False)
    print(table.to_string(float_format="{:.1f}".format))


if __name__ == "__main__":
    main()
