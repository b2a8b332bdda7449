"""Tables that the paper does not have: ablations, large sets and ECB+."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ecb.report.contest import Contest, MethodResults, lowest_in_bold, method_results
from ecb.report.naming import changes, method_title, set_title
from ecb.report.results import (
    LARGE,
    POOLED,
    Result,
    Results,
    select,
)
from ecb.report.standings import paper_settings, setting, standings
from ecb.report.stats import TIE
from ecb.report.table import OURS, Cell, Table

PAIRED = (
    "Errors are in percent, ± their standard deviation. A difference is in points over the same draws, "
    "± the half-width of its 95% interval; * marks one whose interval leaves out zero."
)


def _difference(result: Result, base: Result) -> Cell:
    difference = result.minus(base)
    mark = "" if difference.outcome == TIE else "*"
    return Cell(mark, difference.mean, difference.margin, form="+.2f")


def pool(runs: pd.DataFrame) -> list[Table]:
    everything, rows = select(runs, "pool"), []
    for dataset in everything.distinct("dataset"):
        results = everything.where(dataset=dataset)
        base = _pool_default(results)
        for result in results:
            change = Cell() if result is base else _difference(result, base)
            names = [set_title(dataset), _large_scale_title(result)]
            rows.append([*map(Cell, names), result.cell(), change, Cell(value=result.mean("fit_seconds"))])
    header = ["Data set", "Method", "Error", "Difference from the default", "Fit (s)"]
    notes = [
        f"{everything.conditions()}.",
        "unlabeled_weight=0 drops the unlabelled rows from the ensemble's loss.",
        PAIRED,
        "Fitting is on one thread, and includes labelling every training row.",
    ]
    return [Table("ECB's bounded pool against all unlabelled rows, and against none", header, rows, notes)]


def _pool_default(results: Results) -> Result:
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


def _large_scale_title(result: Result) -> str:
    """ECB's two modes go by their names, in place of the setting that chooses between them."""
    others = [part for part in changes(result.variant) if part != "pool_size=None"]
    return " ".join([result.mode, *others])


def _large_scale_row(result: Result) -> list[Cell]:
    is_generated = result.dataset.startswith("synthetic_")
    return [
        Cell(set_title(result.dataset)),
        Cell(_large_scale_title(result)),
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
            title, results = setting(sets, both.where(protocol=protocol), labels)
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


def further_sets(runs: pd.DataFrame, experiment: str) -> list[Table]:
    """ECB+ against the other methods, on the development or the confirmation sets."""
    results = select(runs, experiment)
    methods = [replace(method_results(results, *method), quotes={}) for method in results.distinct("method")]
    control = next((each for each in methods if each.title == OURS), None)
    contest = Contest(results.distinct("dataset"), methods, control)
    title = f"Error on the {experiment} sets, with 100 random labels and at most 20,000 unlabelled rows"
    return [contest.full_table(title).transposed("Method")]


def ecb_plus(runs: pd.DataFrame) -> list[Table]:
    covtype = select(runs, "large_scale").where(dataset="covtype")
    roles = {
        "development": [
            *paper_settings(runs),
            setting("Covtype", covtype, 100),
            setting("Development sets", select(runs, "development"), 100),
        ],
        "confirmation": [setting("Confirmation sets", select(runs, "confirmation"), 100)],
    }
    header = ["Setting", "Role", "Sets", OURS, "Strongest rival", "Which", "Rivals", "Paper's ECB"]
    header += ["Worst gap to logistic regression", "On"]
    rows = []
    for role, settings in roles.items():
        for name, results in settings:
            cells = {"Setting": Cell(name), "Role": Cell(role)} | _plus_cells(results)
            rows.append([cells.get(column, Cell()) for column in header])
    notes = [
        "Mean error (%). ECB+ is untuned. The strongest rival has the lowest mean among all the other "
        "methods run in that setting, untuned or tuned by cross-validation, and Rivals counts them. A "
        "positive gap is in points by which ECB+ is worse than untuned logistic regression."
    ]
    return [Table("ECB+ beside the strongest other method", header, rows, notes)]


def _plus_cells(results: Results) -> dict[str, Cell]:
    untuned = results.where(tuning="none")
    plus, logistic = method_results(untuned, "ecb_plus"), method_results(untuned, "logistic")
    sets = plus.results.where(problem="").distinct("dataset")
    if not sets:
        return {OURS: Cell(plus.results.one().problem)}
    rivals = [each for each in standings([results]) if each.algo != "ecb_plus"]
    rival_error, rival_title = (rivals[0].error, rivals[0].title) if rivals else (np.nan, "not run")
    ours, theirs = lowest_in_bold([Cell(value=plus.mean(sets)), Cell(value=rival_error)])
    gaps = [(plus.on(name).error - logistic.on(name).error, set_title(name)) for name in sets]
    gap, where = max((pair for pair in gaps if np.isfinite(pair[0])), default=(np.nan, "not run"))
    return {
        "Sets": Cell(value=len(sets), form=".0f"),
        OURS: ours,
        "Strongest rival": theirs,
        "Which": Cell(rival_title),
        "Rivals": Cell(value=len(rivals), form=".0f"),
        "Paper's ECB": Cell(quoted=method_results(untuned, "ecb").quoted_mean(sets)),
        "Worst gap to logistic regression": Cell(value=gap, form="+.2f"),
        "On": Cell(where),
    }
