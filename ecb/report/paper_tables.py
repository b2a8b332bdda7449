"""Tables II to IX of the paper, measured beside published."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.report.contest import Contest, MethodResults, method_results, papers_test
from ecb.report.naming import TUNINGS, listed, set_title
from ecb.report.published import published
from ecb.report.results import (
    EXACT,
    FULL_GRID,
    LARGE,
    POOLED,
    REFERENCES,
    SLOPE_SIZES,
    Results,
    paper_sets,
    quoted,
    select,
)
from ecb.report.summary import labels_title
from ecb.report.table import Cell, Table
from ecb.report.tuning_budgets import budget_notes

SHARES = {"a": 0.05, "b": 0.1, "c": 0.2}
PAPER_FIVE = ("mcssb", "regboost", "clusterreg", "cboost", "ecb_printed")
SELECTIONS = {"random": "Random", "kernel": "Kernel-based", "cluster": "Cluster-based"}


class Orders(NamedTuple):
    """The growth that the paper's Table IX states."""

    time: str = ""
    memory: str = ""


STATED_ORDERS = {
    "MCSSB": Orders(time="O(τcu² + τs³)", memory="O(m²)"),
    "RegBoost": Orders(time="O(vcm log m + cτs³ + τcvu)", memory="O(m²)"),
    "CBoost": Orders(time="O(ec²h²u + τcvu)", memory="O(m²)"),
    EXACT: Orders(time="O(ec²h²s + τ(cvu + dm + d log d))", memory="O(vu)"),
    POOLED: Orders(),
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
    everything = Results(select(runs, experiment) + full_grid(runs)).where(labels=labels)
    paper = published()
    printed = paper[paper["table"] == number].drop_duplicates("algorithm")
    tables = []
    for tuning, how in TUNINGS.items():
        results = everything.where(tuning=tuning)
        algos = printed["algo"].replace({"ecb": "ecb_printed"})
        methods = [
            method_results(results, algo) if algo else _only_quoted(name, labels)
            for algo, name in zip(algos, printed["algorithm"], strict=True)
        ]
        shown = [(algo, "") for algo in algos]
        others = [method for method in results.distinct("method", [("ecb", "")]) if method not in shown]
        methods += [method_results(results, *method) for method in others]
        contest = Contest(everything.distinct("dataset", paper_sets("transductive")), methods)
        title = f"Table {number}. Transductive error with {labels} labels, {how}"
        table = contest.table(title, spread=False).transposed("Method")
        tables.append(replace(table, notes=[*table.notes, *budget_notes(results, PAPER_FIVE)]))
    return tables


def full_grid(runs: pd.DataFrame) -> Results:
    """The results that searched all of Table I, each as a variant of its method."""
    results = select(runs, "full_grid").where(grid="paper")
    return Results(replace(result, variant=FULL_GRID) for result in results)


def _only_quoted(name: str, labels: int) -> MethodResults:
    quotes = quoted("transductive", labels, name)
    return MethodResults(f"{name} (quoted only)", Results(), quotes, is_run=False)


def inductive_contests(results: Results) -> tuple[Contest, Contest]:
    """The paper's five methods, and every other one, each against ECB as printed."""
    datasets = results.distinct("dataset", paper_sets("inductive"))
    five = [method_results(results, algo) for algo in PAPER_FIVE]
    methods = results.distinct(
        "method", [(algo, "") for algo in ("majority", *REFERENCES, "ecb", "ecb_plus")]
    )
    others = [
        method_results(results, algo, variant)
        for algo, variant in methods
        if variant or algo not in PAPER_FIVE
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
                "Win/Tie/Loss, paper's test": [five.tally(each, papers_test) for each in five.methods],
                "Win/Tie/Loss, quoted": [tallies.get((share, algo), "") for algo in PAPER_FIVE],
            }
            table = five.full_table(
                title, [replace(method_results(results, "ecb"), quotes={}), all_labels], more
            )
            notes = [
                "The paper's test is the one that reproduces its marks: one-sided and unpaired.",
                "The last two columns are not ranked. All labels: the best on the test rows of logistic "
                "regression, SVM and random forest, given every training label.",
                *budget_notes(results, PAPER_FIVE),
            ]
            tables += [
                replace(table, notes=[*table.notes, *notes]),
                others.full_table(f"{title}: other methods"),
            ]
    return files


def _all_labels(runs: pd.DataFrame) -> MethodResults:
    results = select(runs, "all_labels")
    return MethodResults(
        "All labels", Results(sorted(results, key=lambda result: (bool(result.problem), result.error)))
    )


def selection_results(runs: pd.DataFrame) -> Results:
    """Table VIII's results: on all rows, as in the paper, for each set that has those; else on the pool."""
    everything = select(runs, "table8").where(algo="ecb")
    exact_sets = everything.where(mode=EXACT).distinct("dataset")
    return Results(each for each in everything if each.mode == EXACT or each.dataset not in exact_sets)


def selection_contest(results: Results) -> Contest:
    methods = [
        MethodResults(
            name,
            results.where(selection=key),
            quoted("large_scale", 100, "ecb" if key == "cluster" else name),
        )
        for key, name in SELECTIONS.items()
    ]
    return Contest(results.distinct("dataset", [*paper_sets("large_scale"), *LARGE]), methods, methods[-1])


def pooled_notes(results: Results) -> list[str]:
    """A warning for the sets on which the selections chose among the pool's rows alone."""
    names = [set_title(name) for name in results.where(mode=POOLED, problem="").distinct("dataset")]
    return [f"On {listed(names)} the subset came from a bounded pool, not from all rows"] if names else []


def selection(runs: pd.DataFrame) -> list[Table]:
    results = selection_results(runs)
    pooled = select(runs, "table8").where(mode=POOLED, selection="cluster")
    asides = (
        [MethodResults("Cluster-based, bounded pool", pooled)] if pooled and results.where(mode=EXACT) else []
    )
    title = "Table VIII. Error of ECB by subset selection, with 100 labels"
    table = selection_contest(results).table(title, asides)
    return [replace(table, notes=[*table.notes, *(f"{note}." for note in pooled_notes(results))])]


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
        modes = everything.distinct("mode", STATED_ORDERS)
        rows = [_growth_row(mode, everything.where(dataset=dataset, mode=mode)) for mode in modes]
        title = f"Table IX. Growth of time and memory on {set_title(dataset)} ({everything.conditions()})"
        tables.append(Table(title, header, rows, notes))
    return tables


def _growth_row(mode: str, results: Results) -> list[Cell]:
    sizes = [float(result.n_unlabeled) for result in results.by_size()[-SLOPE_SIZES:]]
    why_absent = "not measurable" if sizes else results.one().problem
    exponents = [results.exponent(measure) for measure in ("fit_seconds", "peak_mb")]
    span = [min(sizes, default=np.nan), max(sizes, default=np.nan)]
    failure = results.first_failure()
    return [
        Cell(mode),
        *(Cell(value=exponent) if np.isfinite(exponent) else Cell(why_absent) for exponent in exponents),
        *(Cell(value=size, form=",.0f") for size in span),
        Cell(f"{failure.problem} at {failure.n_unlabeled:,}" if failure.n_unlabeled else ""),
        *map(Cell, STATED_ORDERS.get(mode, Orders())),
    ]
