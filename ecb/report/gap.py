"""Tables that explain the gap between ECB as we run it and the paper's figures."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.report.contest import Contest, MethodResults, method_results
from ecb.report.naming import method_title
from ecb.report.paper_tables import full_grid
from ecb.report.results import FULL_GRID, Results, paper_sets, quoted, select
from ecb.report.standings import paper_settings
from ecb.report.summary import labels_title
from ecb.report.table import Cell, Table
from ecb.report.tuning_budgets import budget_sentence


class Stages(NamedTuple):
    """Mean errors on the way from ECB as printed to the paper's figure."""

    printed: float
    with_options: float
    oracle_per_set: float
    oracle_per_split: float
    paper: float


def _stages(results: Results) -> tuple[int, Stages]:
    """The number of the paper's sets that have every stage, and the means over them."""
    printed = method_results(results.where(tuning="cv"), "ecb_printed")
    options = method_results(results.where(tuning="cv"), "ecb")
    oracle = method_results(results.where(tuning="oracle"), "ecb")
    sets = [
        dataset
        for dataset in paper_sets(results.one().protocol)
        if not any(each.on(dataset).problem for each in (printed, options, oracle))
    ]
    return len(sets), Stages(
        printed=printed.mean(sets),
        with_options=options.mean(sets),
        oracle_per_set=oracle.mean(sets),
        oracle_per_split=oracle.mean(sets, "fold_oracle_error"),
        paper=printed.quoted_mean(sets),
    )


def gap(runs: pd.DataFrame) -> list[Table]:
    """From the leak-free error as printed to the paper's, one step at a time."""
    levels, steps = [], []
    for name, results in paper_settings(runs):
        n_sets, stages = _stages(results)
        start = [Cell(name), Cell(value=n_sets, form=".0f") if n_sets else Cell("not run")]
        *measured, paper = stages
        levels.append([*start, *(Cell(value=mean) for mean in measured), Cell(quoted=paper)])
        drops = [stages.printed - paper, *-np.diff(stages)]
        steps.append([*start, *(Cell(value=drop, form="+.2f") for drop in drops)])
    header = ["Setting", "Sets", "As printed, cross-validated", "With options, cross-validated"]
    header += ["Oracle per set (optimistic)", "Oracle per split (optimistic)", "Paper"]
    parts = ["Setting", "Sets", "Gap to the paper", "Our options", "Choosing on test rows, per set"]
    parts += ["Choosing per split", "Unexplained"]
    notes = [
        "Mean error (%). An oracle picks the grid point with the lowest test error, for each set or each "
        "split.",
        budget_sentence(["ecb_printed"]),
    ]
    caution = [
        "Points of error that each step removes; the last four columns add up to the gap. A negative "
        "remainder means that the oracle passes the paper's quoted figure. A gap that closes this way is "
        "consistent with choosing settings on the test rows, and is no proof of it."
    ]
    return [
        Table("From ECB as printed to the paper's figure", header, levels, notes),
        Table("What explains the gap", parts, steps, caution),
        _grid_cost(runs),
    ]


def _grid_cost(runs: pd.DataFrame) -> Table:
    """ECB as printed under the oracle, on the compact grid and on all of Table I."""
    everything, rows = full_grid(runs).where(tuning="oracle"), []
    for name, results in paper_settings(runs):
        first = results.one()
        alike = everything.where(protocol=first.protocol, labels=first.labels)
        full = method_results(alike, "ecb_printed", FULL_GRID)
        compact = method_results(results.where(tuning="oracle"), "ecb_printed")
        if sets := full.results.where(problem="").distinct("dataset"):
            means = [compact.mean(sets), full.mean(sets), full.mean(sets, "fold_oracle_error")]
            start = [Cell(name), Cell(value=len(sets), form=".0f")]
            rows.append(
                [*start, *(Cell(value=mean) for mean in means), Cell(quoted=compact.quoted_mean(sets))]
            )
    header = [
        "Setting",
        "Sets",
        "Compact grid, per set",
        "Full grid, per set",
        "Full grid, per split",
        "Paper",
    ]
    notes = ["Mean error (%) with settings chosen on the test rows, so all of these are optimistic."]
    return Table("ECB as printed on all of Table I's settings (oracle)", header, rows, notes)


def gap_steps(runs: pd.DataFrame) -> list[Table]:
    """The error after each stage of the method, and under other readings of it, on the Chapelle sets."""
    everything, tables = select(runs, "gap_steps"), []
    title = "From the clusters' labels to the ensemble"
    for labels in everything.distinct("labels"):
        results = everything.where(labels=labels)
        steps = [
            MethodResults(method_title(*method), results.where(method=method))
            for method in results.distinct("method")
        ]
        paper = MethodResults(
            "ECB (quoted only)", Results(), quoted("transductive", labels, "ecb"), is_run=False
        )
        contest = Contest(results.distinct("dataset"), [*steps, paper])
        tables.append(contest.table(f"{title}, {labels_title(labels)}", spread=False).transposed("Step"))
    return tables or [Table(title)]
