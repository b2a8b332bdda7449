"""Made-up runs in the real schema. Nothing here is a measurement."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from ecb.bench.runs import COLUMNS, typed_runs
from ecb.report.results import LARGE, REFERENCES, paper_sets

ABSENT = ("acoustic", "hepmass", "susy")
EXACT = {"pool_size": None}
SIZES = (1000, 3000, 10_000, 30_000)
BOOSTERS = ["mcssb", "regboost", "clusterreg", "cboost", "ecb_printed", "ecb", "ecb_plus"]


def made_up(
    experiment,
    protocol,
    datasets,
    algos,
    labels=(100,),
    tunings=("none",),
    sizes=(5000,),
    splits=5,
    **measures,
):
    """A row a split. An algo is a name or (name, settings); a measure is a value or a function of the row."""
    rng, rows = np.random.default_rng(0), []
    for dataset, algo, amount, tuning, size, split in product(
        datasets, algos, labels, tunings, sizes, range(splits)
    ):
        name, settings = (algo, {}) if isinstance(algo, str) else algo
        row = {
            "experiment": experiment, "protocol": protocol, "dataset": dataset, "algo": name,
            "labels": amount, "amount": size,
            "variant": " ".join(f"{key}={value}" for key, value in sorted(settings.items())),
            "settings": json.dumps(settings), "tuning": tuning, "grid": "" if tuning == "none" else "default",
            "split": split, "seed": 0, "scaling": "standard", "status": "no data",
        }  # fmt: skip
        if dataset not in ABSENT:
            error = 50 if name == "majority" else 10 + 2 * len(name) + rng.normal()
            row |= {
                "status": "ok", "error": error,
                "fold_oracle_error": error - 2 if tuning == "oracle" else None,
                "fit_seconds": size * settings.get("subset_size", 100) * rng.uniform(1, 1.2) / 1e5,
                "predict_seconds": 0.1, "peak_mb": size / 100, "n_unlabeled": size, "n_rows": 1500,
                "n_features": 241, "n_classes": 2, "data_fingerprint": dataset,
                "split_fingerprint": f"{amount}-{size}-{split}", "versions": "numpy=2",
            }  # fmt: skip
            for key, value in measures.items():
                row[key] = value(row) if callable(value) else value
            if row["status"] != "ok":
                row |= {"error": None, "fit_seconds": None, "peak_mb": None}
        rows.append(row)
    return typed_runs(pd.DataFrame(rows, columns=COLUMNS))


def everything(n_sets=20, splits=10):
    chapelle, uci = paper_sets("transductive")[:n_sets], paper_sets("inductive")[:n_sets]
    small = {"tunings": ("cv", "none", "oracle"), "splits": splits}
    algos, shares = ["majority", *REFERENCES, *BOOSTERS], (0.05, 0.1, 0.2)
    graphs = [
        "1nn",
        "lem_1nn",
        "qc_cmn",
        "discrete_reg",
        "sgt",
        "laplacian_rls",
        "tsvm",
        "cluster_kernel",
        "data_dep_reg",
        "lds",
        "adaboost",
        "assemble",
        "poisson",
    ]
    growing = ["mcssb", "regboost", "cboost", ("ecb", EXACT), "ecb"]
    limits = {
        "sizes": SIZES,
        "status": lambda row: "declined" if row["algo"] != "ecb" and row["n_unlabeled"] > 10_000 else "ok",
    }
    subsets = [("ecb", mode | {"subset_size": size}) for mode in (EXACT, {}) for size in (50, 200, 1000)]
    selections = [{"selection": name} for name in ("random", "kernel", "cluster")]
    options = ["ecb", ("ecb", {"clusterer": "kmeans"}), ("ecb", {"unlabeled_weight": 0})]
    views = ["ecb_plus", ("ecb_plus", {"assumptions": ["labels", "clusters"]})]

    def curve(row):
        return " ".join(f"{row['error'] + 9 / step:.2f}" for step in range(1, 1001))

    parts = [
        made_up("table2", "transductive", chapelle, ["majority"], splits=1),
        made_up("table3", "transductive", chapelle, algos + graphs, [10], **small),
        made_up("table4", "transductive", chapelle, algos + graphs, [100], **small),
        made_up("table5", "inductive", uci, ["majority"], [0.1], splits=1),
        made_up("table6", "inductive", uci, algos, shares, **small),
        made_up("all_labels", "inductive", uci, REFERENCES[:3], [1]),
        made_up("table7", "large_scale", LARGE, ["majority"], splits=1),
        made_up("table8", "large_scale", LARGE, [("ecb", each) for each in selections]),
        made_up("table9", "large_scale", ["covtype"], growing, **limits),
        made_up("pool", "large_scale", ["shuttle", "covtype"], ["ecb", ("ecb", EXACT), options[2]]),
        made_up(
            "large_scale",
            "large_scale",
            [*LARGE, "synthetic_susy"],
            ["majority", "logistic", "ecb", "ecb_plus"],
        ),
        made_up(
            "confirmation", "inductive", ["nursery", "splice"], ["majority", *REFERENCES, "ecb", "ecb_plus"]
        ),
        made_up("fig2", "large_scale", LARGE[:3], growing, **limits),
        made_up("fig3", "large_scale", ["secstr"], subsets),
        made_up("fig4", "large_scale", LARGE[1:4], subsets),
        made_up("fig5", "large_scale", LARGE[:4], [("ecb", {"n_estimators": 1000})], curve=curve),
        made_up(
            "fig6",
            "large_scale",
            ["covtype", "hepmass", "shuttle"],
            [("ecb", each | {"subset_size": size}) for each in selections for size in SIZES[:3]],
        ),
    ]
    parts += [
        made_up(f"indicators_{name}", "large_scale", ["covtype"], ["ecb", "forest"], scaling=name)
        for name in ("standard", "numeric")
    ]
    for name, variants in [("ablation", options), ("ablation_plus", views)]:
        parts.append(made_up(f"{name}_transductive", "transductive", chapelle, variants, [10, 100]))
        parts.append(made_up(f"{name}_inductive", "inductive", uci, variants, [0.1]))
    return pd.concat(parts, ignore_index=True)


@pytest.fixture(scope="session")
def make():
    return made_up


@pytest.fixture(scope="session")
def runs():
    return everything(n_sets=5, splits=3)
