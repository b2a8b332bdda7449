"""How many settings each method's tuning searches."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import pandas as pd

from ecb.methods.method import load_method, method_names, method_spec
from ecb.report.naming import listed, method_title
from ecb.report.results import Results, select
from ecb.report.table import Cell, Table

TUNED_EXPERIMENTS = ("table6", "table3", "table4")


class Budget(NamedTuple):
    n_points: int
    n_paper_points: int | None  # None for a method whose grid the paper does not give
    parameters: list[str]


@cache
def budget(algo: str) -> Budget:
    points = load_method(algo).candidates
    has_paper_grid = bool(method_spec(algo).get("paper_grid"))
    n_paper_points = len(load_method(algo, grid="paper_grid").candidates) if has_paper_grid else None
    return Budget(len(points), n_paper_points, sorted({name for point in points for name in point}))


def budget_sentence(algos: Iterable[str]) -> str:
    parts = [
        f"{budget(algo).n_points} of {budget(algo).n_paper_points} for {method_title(algo)}" for algo in algos
    ]
    return f"Tuning searches only part of each method's full grid (the paper's Table I): {listed(parts)}."


def budget_notes(results: Results, algos: Iterable[str]) -> list[str]:
    """The sentence, for a table of results that were tuned on the compact grids."""
    return [budget_sentence(algos)] if results.where(grid="default") else []


def budgets(runs: pd.DataFrame) -> list[Table]:
    tuned = Results(result for name in TUNED_EXPERIMENTS for result in select(runs, name) if result.grid)
    rows = []
    for algo in (algo for algo in tuned.distinct("algo") if algo in method_names()):
        n_points, n_paper_points, parameters = budget(algo)
        counts = [Cell(value=count, form=",.0f") if count else Cell() for count in (n_points, n_paper_points)]
        rows.append([Cell(method_title(algo, tuning="cv")), *counts, Cell(", ".join(parameters))])
    header = ["Method", "Settings searched", "Settings in the full grid", "Parameters varied"]
    notes = [
        "Cross-validation and the oracle search the same settings. A method with one setting is not tuned. "
        "The full grid is the paper's Table I, and a row that searched it says so."
    ]
    return [Table("Tuning budgets", header, rows, notes)]
