"""Making a table, a figure or the whole report by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from ecb.errors import unknown
from ecb.report import gap, our_tables, paper_tables
from ecb.report.budget import budget_tables
from ecb.report.table import OURS, Table, write_tables
from ecb.report.tuning_budgets import budgets


def _sets(experiment: str, title: str, protocol: str) -> Callable[[pd.DataFrame], list[Table]]:
    return partial(paper_tables.describe_sets, experiment=experiment, title=title, protocol=protocol)


# Each gives the tables of one file, or of several files by name.
TABLES: dict[str, Callable[[pd.DataFrame], list[Table] | dict[str, list[Table]]]] = {
    "table2": _sets("table2", "Table II. The transductive sets", "transductive"),
    "table3": partial(paper_tables.transductive, experiment="table3", number="III", labels=10),
    "table4": partial(paper_tables.transductive, experiment="table4", number="IV", labels=100),
    "table5": _sets("table5", "Table V. The UCI sets", "inductive"),
    "table6": paper_tables.inductive,
    "table7": _sets("table7", "Table VII. The large sets", "large_scale"),
    "table8": paper_tables.selection,
    "table9": paper_tables.growth,
    "budget": budget_tables,
    "budgets": budgets,
    "gap": gap.gap,
    "gap_steps": gap.gap_steps,
    "pool": our_tables.pool,
    "indicators": our_tables.indicators,
    "large_scale": our_tables.large_scale,
    "ablation": partial(our_tables.ablation, experiment="ablation", subject="ECB's options"),
    "ablation_plus": partial(our_tables.ablation, experiment="ablation_plus", subject=OURS),
    "development": partial(our_tables.further_sets, experiment="development"),
    "confirmation": partial(our_tables.further_sets, experiment="confirmation"),
    "ecb_plus": our_tables.ecb_plus,
}


def render(name: str, runs: pd.DataFrame, folder: Path) -> list[Path]:
    """Write the files of one name under `folder`. Whatever `runs` lacks reads "not run"."""
    if name == "budget":  # its figure has a name of its own
        return [*_write(_build(name, runs), folder), *render("budget_curves", runs, folder)]
    if name in TABLES:
        return _write(_build(name, runs), folder)
    from ecb.report.figures import FIGURES, write_figure  # matplotlib is slow to import
    from ecb.report.page import write_pages

    if name in FIGURES:
        return write_figure(name, runs, folder)
    if name != "report":
        raise unknown("table or figure", name, [*TABLES, *FIGURES, "report"])
    files = {file: tables for each in TABLES for file, tables in _build(each, runs).items()}
    figures = [path for each in FIGURES for path in write_figure(each, runs, folder)]
    return [*_write(files, folder), *figures, *write_pages(runs, files, folder)]


def _build(name: str, runs: pd.DataFrame) -> dict[str, list[Table]]:
    built = TABLES[name](runs)
    return built if isinstance(built, dict) else {name: built}


def _write(files: dict[str, list[Table]], folder: Path) -> list[Path]:
    return [path for name, tables in files.items() for path in write_tables(name, tables, folder)]
