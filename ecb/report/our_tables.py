"""Tables that the paper does not have: ablations, large sets, ECB+, and the gap to the paper."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.report.contest import Contest, MethodResults, method_results
from ecb.report.paper_tables import SHARES
from ecb.report.results import (
    LARGE,
    POOLED,
    REFERENCES,
    Result,
    Results,
    method_title,
    paper_sets,
    select,
    set_title,
)
from ecb.report.stats import TIE
from ecb.report.summary import labels_title
from ecb.report.table import OURS, Cell, Table

PAIRED = (
    "Errors are in percent, ± their standard deviation. A difference is in points over the same draws, "
    "± the half-width of its 95% interval; * marks one whose interval leaves out zero."
)


class Setting(NamedTuple):
    title: str
    results: Results


def paper_settings(runs: pd.DataFrame) -> list[Setting]:
    """The results of Tables III, IV and VI, by protocol and label amount."""
    few, more, uci = (select(runs, name) for name in ("table3", "table4", "table6"))
    return [
        _setting("Chapelle", few, 10),
        _setting("Chapelle", more, 100),
        *(_setting("UCI", uci, share) for share in SHARES.values()),
    ]


def _setting(sets: str, results: Results, labels: float) -> Setting:
    return Setting(f"{sets}, {labels_title(labels)}", results.where(labels=labels))


def _difference(result: Result, base: Result) -> Cell:
    difference = result.minus(base)
    mark = "" if difference.outcome == TIE else "*"
    return Cell(mark, difference.mean, difference.margin, form="+.2f")


def pool(runs: pd.DataFrame) -> list[Table]:
    everything, rows = select(runs, "pool"), []
    for dataset in everything.distinct("dataset"):
        results = everything.where(dataset=dataset)
        base = pool_default(results)
        for result in results:
            change = Cell() if result is base else _difference(result, base)
            names = [set_title(dataset), method_title(*result.method)]
            rows.append([*map(Cell, names), result.cell(), change, Cell(value=result.mean("fit_seconds"))])
    header = ["Data set", "Method", "Error", "Difference from the default", "Fit (s)"]
    notes = [
        f"{everything.conditions()}.",
        "pool_size=None boosts on all rows; unlabeled_weight=0 drops them from the ensemble's loss.",
        PAIRED,
        "Fitting is on one thread, and includes labelling every training row.",
    ]
    return [Table("ECB's bounded pool against all unlabelled rows, and against none", header, rows, notes)]


def pool_default(results: Results) -> Result:
    unchanged = (each for each in results.where(mode=POOLED) if each.settings.get("unlabeled_weight") != 0)
    return next(unchanged, Result())


def indicators(runs: pd.DataFrame) -> list[Table]:
    standard, numeric = (select(runs, f"indicators_{name}") for name in ("standard", "numeric"))
    both, rows = Results(standard + numeric), []
    for dataset in both.distinct("dataset"):
        for method in both.distinct("method"):
            scaled, kept = (each.one(dataset=dataset, method=method) for each in (standard, numeric))
            names = [set_title(dataset), method_title(*method)]
            rows.append([*map(Cell, names), scaled.cell(), kept.cell(), _difference(kept, scaled)])
    header = ["Data set", "Method", "All standardised", "0/1 columns left alone", "Difference"]
    return [
        Table("Error by the scaling of indicator columns", header, rows, [f"{both.count_splits()}.", PAIRED])
    ]


def large_scale(runs: pd.DataFrame) -> list[Table]:
    everything, rows = select(runs, "large_scale", timing=True), []
    header = ["Data set", "Method", "Error", "Unlabelled rows", "Fit (s)", "Memory (MB)", "Predict (s)"]
    for dataset in everything.distinct("dataset", LARGE):
        results = everything.where(dataset=dataset)
        if all(result.problem == "no data" for result in results):
            absent = {"Data set": set_title(dataset), "Error": results.one().problem}
            rows.append([Cell(absent.get(column, "")) for column in header])
        else:
            rows += map(_large_scale_row, results)
    notes = [
        f"Mean error (%) ± standard deviation on held-out rows, over {everything.count_splits()}.",
        "Fitting includes labelling every training row. Memory is the mean peak on top of the data.",
    ]
    return [Table("Error, time and memory on the large sets", header, rows, notes)]


def _large_scale_row(result: Result) -> list[Cell]:
    is_generated = result.dataset.startswith("synthetic_")
    return [
        Cell(set_title(result.dataset)),
        Cell(method_title(*result.method)),
        Cell(result.problem or "timing only") if is_generated else result.cell(),
        Cell(value=result.n_unlabeled, form=",.0f"),
        Cell(value=result.mean("fit_seconds")),
        Cell(value=result.mean("peak_mb"), form=",.0f"),
        Cell(value=result.mean("predict_seconds")),
    ]


def ablation(runs: pd.DataFrame, experiment: str, subject: str) -> list[Table]:
    """The mean error of each variant in each setting, then on each Chapelle set."""
    both = Results(select(runs, f"{experiment}_transductive") + select(runs, f"{experiment}_inductive"))
    default_first = Results(sorted(both, key=lambda result: bool(result.variant)))
    variants = default_first.distinct("method")
    contests = {}
    for protocol, sets in [("transductive", "Chapelle"), ("inductive", "UCI")]:
        for labels in both.where(protocol=protocol).distinct("labels"):
            title, results = _setting(sets, both.where(protocol=protocol), labels)
            methods = [
                MethodResults(variant or "default", results.where(algo=algo, variant=variant))
                for algo, variant in variants
            ]
            contests[title] = Contest(results.distinct("dataset"), methods)
    names = [Cell(method_title(*method)) for method in variants]
    rows = list(zip(names, *map(_changes_from_first, contests.values()), strict=True))
    notes = ["Mean error (%) over the sets, untuned, with the change from the first row in parentheses."]
    by_set = [
        contest.table(f"Ablation of {subject} by set: {name}", spread=False).transposed("Variant")
        for name, contest in contests.items()
        if name.startswith("Chapelle")
    ]
    return [Table(f"Ablation of {subject}", ["Variant", *contests], rows, notes), *by_set]


def _changes_from_first(contest: Contest) -> list[Cell]:
    first, cells = contest.methods[0], []
    for method in contest.methods:
        mean = method.mean(contest.scored)
        change = mean - first.mean(contest.scored)
        if np.isnan(mean):
            cells.append(Cell("incomplete" if method.results else "not run"))
        elif method is first or np.isnan(change):
            cells.append(Cell(value=mean))
        else:
            cells.append(Cell(f"({change:+.2f})", mean))
    return cells


def confirmation(runs: pd.DataFrame) -> list[Table]:
    results = select(runs, "confirmation")
    methods = [replace(method_results(results, *method), quotes={}) for method in results.distinct("method")]
    control = next((each for each in methods if each.title == OURS), None)
    contest = Contest(results.distinct("dataset"), methods, control)
    title = "Error on the confirmation sets, with 100 random labels and at most 20,000 unlabelled rows"
    return [contest.full_table(title).transposed("Method")]


def ecb_plus(runs: pd.DataFrame) -> list[Table]:
    settings = [(*setting, "development") for setting in paper_settings(runs)]
    settings.append(
        ("Covtype, 100 labels", select(runs, "large_scale").where(dataset="covtype"), "development")
    )
    settings.append(("Confirmation sets, 100 labels", select(runs, "confirmation"), "confirmation"))
    rows = [
        [Cell(name), Cell(role), *_plus_cells(results.where(tuning="none"))]
        for name, results, role in settings
    ]
    header = ["Setting", "Role", "Sets", OURS, "Best reference", "Which", "Paper's ECB"]
    header += ["Worst gap to logistic regression", "On"]
    notes = [
        "Mean error (%), untuned. The best reference is the lowest mean among those run of logistic "
        "regression, SVM, random forest, self-training and label spreading. A positive gap is in points by "
        "which ECB+ is worse."
    ]
    return [Table("ECB+ beside the best untuned reference", header, rows, notes)]


def _plus_cells(results: Results) -> list[Cell]:
    plus, logistic = method_results(results, "ecb_plus"), method_results(results, "logistic")
    sets = plus.results.where(problem="").distinct("dataset")
    if not sets:
        return [Cell(), Cell(plus.results.one().problem), *[Cell()] * 5]
    means = [(method_results(results, algo).mean(sets), method_title(algo)) for algo in REFERENCES]
    gaps = [(plus.on(name).error - logistic.on(name).error, set_title(name)) for name in sets]
    best, which = min((pair for pair in means if np.isfinite(pair[0])), default=(np.nan, "not run"))
    gap, where = max((pair for pair in gaps if np.isfinite(pair[0])), default=(np.nan, "not run"))
    return [
        Cell(value=len(sets), form=".0f"),
        Cell(value=plus.mean(sets), bold=plus.mean(sets) < best),
        Cell(value=best, bold=best < plus.mean(sets)),
        Cell(which),
        Cell(quoted=method_results(results, "ecb").quoted_mean(sets)),
        Cell(value=gap, form="+.2f"),
        Cell(where),
    ]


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
        "split."
    ]
    caution = [
        "Points of error that each step removes; the last four columns add up to the gap. A negative "
        "remainder means that the oracle passes the paper's quoted figure. A gap that closes this way is "
        "consistent with choosing settings on the test rows, and is no proof of it."
    ]
    return [
        Table("From ECB as printed to the paper's figure", header, levels, notes),
        Table("What explains the gap", parts, steps, caution),
    ]
