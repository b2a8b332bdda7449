"""Tables II to IX of the paper, measured beside published."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ecb.report.contest import Contest, Entrant, entrant
from ecb.report.published import published
from ecb.report.results import (
    EXACT,
    LARGE,
    POOLED,
    REFERENCES,
    TUNINGS,
    Results,
    paper_sets,
    quoted,
    select,
    set_title,
)
from ecb.report.summary import labels_title
from ecb.report.table import Cell, Table

SHARES = {"a": 0.05, "b": 0.1, "c": 0.2}
PAPER_FIVE = ("mcssb", "regboost", "clusterreg", "cboost", "ecb_printed")
SELECTIONS = {"random": "Random", "kernel": "Kernel-based", "cluster": "Cluster-based"}
STATED_ORDERS = {
    "MCSSB": ("O(τcu² + τs³)", "O(m²)"),
    "RegBoost": ("O(vcm log m + cτs³ + τcvu)", "O(m²)"),
    "CBoost": ("O(ec²h²u + τcvu)", "O(m²)"),
    EXACT: ("O(ec²h²s + τ(cvu + dm + d log d))", "O(vu)"),
    POOLED: ("", ""),
}


def describe_sets(runs: pd.DataFrame, experiment: str, title: str, protocol: str) -> list[Table]:
    results, rows = select(runs, experiment), []
    for name in results.distinct("dataset", LARGE if protocol == "large_scale" else paper_sets(protocol)):
        result = results.one(dataset=name)
        counts = [result.cell(measure, ",.0f") for measure in ("n_classes", "n_rows", "n_features")]
        rows.append([Cell(set_title(name)), *counts])
    return [
        Table(title, ["Data set", "Classes", "Rows", "Features"], rows, ["Counted from the data as loaded."])
    ]


def transductive(runs: pd.DataFrame, experiment: str, number: str, labels: int) -> list[Table]:
    """Table III or IV, once for each tuning. The paper's rows come first, in its order."""
    everything, paper = select(runs, experiment).where(labels=labels), published()
    printed = paper[paper["table"] == number].drop_duplicates("algorithm")
    tables = []
    for tuning, how in TUNINGS.items():
        results, entrants = everything.where(tuning=tuning), []
        algos = printed["algo"].replace({"ecb": "ecb_printed"})
        for algo, name in zip(algos, printed["algorithm"], strict=True):
            only_quoted = Entrant(
                f"{name} (quoted only)", Results(), quoted("transductive", labels, name), False
            )
            entrants.append(entrant(results, algo) if algo else only_quoted)
        listed = [(algo, "") for algo in [*algos, "ecb"]]
        others = [("ecb", ""), *(method for method in results.distinct("method") if method not in listed)]
        entrants += [entrant(results, *method) for method in others]
        contest = Contest(everything.distinct("dataset", paper_sets("transductive")), entrants)
        title = f"Table {number}. Transductive error with {labels} labels, {how}"
        tables.append(contest.table(title, spread=False).transposed("Method"))
    return tables


def inductive_contests(results: Results) -> tuple[Contest, Contest]:
    """The paper's five methods, and every other one, each against ECB as printed."""
    datasets = results.distinct("dataset", paper_sets("inductive"))
    five = [entrant(results, algo) for algo in PAPER_FIVE]
    methods = results.distinct(
        "method", [(algo, "") for algo in ("majority", *REFERENCES, "ecb", "ecb_plus")]
    )
    others = [
        entrant(results, algo, variant) for algo, variant in methods if variant or algo not in PAPER_FIVE
    ]
    others = [replace(each, quotes={}) for each in [*others, five[-1]]]
    return Contest(datasets, five, five[-1]), Contest(datasets, others, others[-1])


def inductive(runs: pd.DataFrame) -> dict[str, list[Table]]:
    """Table VI, a file for each share of labels."""
    everything, paper = select(runs, "table6"), published()
    all_labels = _all_labels(runs)
    tallies = paper[paper["dataset_title"] == "Win/Tie/Loss"].set_index(["labels", "algo"])["mark"].to_dict()
    files: dict[str, list[Table]] = {}
    for part, share in SHARES.items():
        tables = files[f"table6{part}"] = []
        for tuning, how in TUNINGS.items():
            results = everything.where(labels=share, tuning=tuning)
            title = f"Table VI({part}). Inductive error with {labels_title(share)}, {how}"
            if not results:
                tables.append(Table(title))
                continue
            five, others = inductive_contests(results)
            more = {
                "Win/Tie/Loss, paper's test": [five.tally(each, as_paper=True) for each in five.entrants],
                "Win/Tie/Loss, quoted": [tallies.get((share, algo), "") for algo in PAPER_FIVE],
            }
            table = five.full_table(title, [replace(entrant(results, "ecb"), quotes={}), all_labels], more)
            notes = [
                "The paper's test is the one that reproduces its marks: one-sided and unpaired.",
                "The last two columns are not ranked. All labels: the best on the test rows of logistic "
                "regression, SVM and random forest, given every training label.",
            ]
            tables += [
                replace(table, notes=[*table.notes, *notes]),
                others.full_table(f"{title}: other methods"),
            ]
    return files


def _all_labels(runs: pd.DataFrame) -> Entrant:
    results = select(runs, "all_labels")
    return Entrant(
        "All labels", Results(sorted(results, key=lambda result: (bool(result.problem), result.error)))
    )


def selection_contest(runs: pd.DataFrame) -> Contest:
    results = select(runs, "table8").where(algo="ecb")
    entrants = [
        Entrant(
            name,
            results.where(selection=key),
            quoted("large_scale", 100, "ecb" if key == "cluster" else name),
        )
        for key, name in SELECTIONS.items()
    ]
    return Contest(results.distinct("dataset", [*paper_sets("large_scale"), *LARGE]), entrants, entrants[-1])


def selection(runs: pd.DataFrame) -> list[Table]:
    return [selection_contest(runs).table("Table VIII. Error of ECB by subset selection, with 100 labels")]


def growth(runs: pd.DataFrame) -> list[Table]:
    everything, tables = select(runs, "table9"), []
    header = ["Method", "Time exponent", "Memory exponent", "From rows", "To rows", "Gives out"]
    header += ["Time order (quoted)", "Memory order (quoted)"]
    notes = [
        "An exponent is the log-log slope against the unlabelled rows over the method's three largest "
        "sizes: 1 is linear and 2 quadratic. Time includes labelling every training row; memory is the "
        "peak on top of the data. ECB by default boosts on a bounded pool of rows. In the paper's orders m "
        "counts all rows, u unlabelled rows, c classes, τ rounds, s the subset, d candidates, v "
        "neighbours, h hidden nodes and e epochs."
    ]
    for dataset in everything.distinct("dataset") or ["covtype"]:
        rows = []
        for mode in everything.distinct("mode", STATED_ORDERS):
            results = everything.where(dataset=dataset, mode=mode)
            sizes = [float(result.n_unlabeled) for result in results.by_size()[-3:]] or [np.nan]
            slopes = [results.exponent(measure) for measure in ("fit_seconds", "peak_mb")]
            absent = "not measurable" if results.by_size() else results.one().problem
            cells = [Cell("" if np.isfinite(slope) else absent, slope) for slope in slopes]
            cells += [Cell(value=size, form=",.0f") for size in (sizes[0], sizes[-1])]
            end = results.first_failure()
            ending = f"{end.problem} at {end.n_unlabeled:,}" if end.n_unlabeled else ""
            rows.append([Cell(mode), *cells, Cell(ending), *map(Cell, STATED_ORDERS.get(mode, ("", "")))])
        tables.append(
            Table(
                f"Table IX. Growth of time and memory on {set_title(dataset)} ({everything.conditions()})",
                header,
                rows,
                notes,
            )
        )
    return tables
