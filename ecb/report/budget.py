"""What a budget of labels buys: error against their number, on random rows and on chosen ones."""

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from ecb.report.naming import listed, method_title, set_title
from ecb.report.results import Results, select
from ecb.report.table import Cell, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GROUPS = {
    "budget_numeric": "Numeric sets",
    "budget_mixed": "Mixed tables",
    "budget_sms": "SMS spam",
    "budget_banking": "Banking77",
}
ROWS = {"random_labels": "random", "chosen_labels": "chosen"}


class Look(NamedTuple):
    title: str
    color: str


METHODS = {
    "ecb_label": Look("ecb-label", "#d55e00"),
    "ecb_label_embed": Look("ecb-label with the embedding", "#0072b2"),
    "skrub_logistic": Look("skrub, logistic regression", "#999999"),
    "skrub_forest": Look("skrub, random forest", "#009e73"),
    "embedding_logistic": Look("Logistic regression on the embedding", "#cc79a7"),
}
PROTOCOL = (
    "Mean error (%) on held-out rows: Banking77's official ones, and otherwise a new fifth for each draw. "
    "Rows are chosen in rounds that end at the counts shown, by ecb-label as it suggests them, and by the "
    "other methods by the smallest margin after a random first round. ECB+, which ecb-label fits, was "
    "developed on these sets."
)


class Curve(NamedTuple):
    """One method's results on a group of sets, under one way to pick the rows."""

    look: Look
    rows: str
    results: Results

    def errors(self, datasets: list[str]) -> dict[float, float]:
        """The mean over the sets at each count of labels. It is NaN unless they all have a result."""
        return {
            labels: float(np.mean([self.results.one(dataset=name, labels=labels).error for name in datasets]))
            for labels in sorted(self.results.distinct("labels"))
        }


def budget_tables(runs: pd.DataFrame) -> list[Table]:
    groups = {title: select(runs, name) for name, title in GROUPS.items()}
    tables = [_by_labels(title, results) for title, results in groups.items()]
    several = {title: results for title, results in groups.items() if len(_sets(results)) > 1}
    details = [_by_set(title, results) for title, results in several.items()]
    return [*tables, *details, _one_label(select(runs, "budget_one_label"))]


def random_labels_needed(random: dict[float, float], error: float) -> float:
    """The count at which a curve first falls to `error`, linear in its logarithm; NaN if not within it."""
    for (fewer, above), (more, below) in pairwise(random.items()):
        if above >= error >= below and above > below:
            return fewer * (more / fewer) ** ((above - error) / (above - below))
    return np.nan


def _sets(results: Results) -> list[str]:
    """The sets that there was data for."""
    return [name for name in results.distinct("dataset") if results.one(dataset=name).problem != "no data"]


def _curves(results: Results) -> list[Curve]:
    curves = []
    for algo, variant in results.distinct("method"):
        look = METHODS.get(algo, Look(method_title(algo, variant), "#444444"))
        for protocol, rows in ROWS.items():
            if found := results.where(method=(algo, variant), protocol=protocol):
                curves.append(Curve(look, rows, found))
    return curves


def _by_labels(title: str, results: Results) -> Table:
    datasets, counts = _sets(results), sorted(results.distinct("labels"))
    heading = f"{title}: error against the number of labels"
    if not datasets:
        return Table(heading)
    rows, notes, random = [], [PROTOCOL], {}
    for curve in _curves(results):
        errors = curve.errors(datasets)
        cells = [_mean_cell(curve.results.where(labels=labels), errors.get(labels)) for labels in counts]
        rows.append([Cell(curve.look.title), Cell(curve.rows), *cells])
        if curve.rows == "random":
            random[curve.look] = errors
        elif np.isfinite(needed := random_labels_needed(random.get(curve.look, {}), errors[max(errors)])):
            notes.append(
                f"{curve.look.title}: {max(errors):g} chosen labels do as well as {needed:.0f} random ones."
            )
    notes.append(f"The means are over {results.count_splits()} of {listed(list(map(set_title, datasets)))}.")
    return Table(heading, ["Method", "Rows", *(f"{labels:g}" for labels in counts)], rows, notes)


def _mean_cell(results: Results, error: float | None) -> Cell:
    if error is None:
        return Cell()
    if np.isnan(error):
        return Cell(next((each.problem for each in results if each.problem), "not run"))
    return results[0].cell() if len(results) == 1 else Cell(value=error)


def _by_set(title: str, results: Results) -> Table:
    """At the count nearest to 100."""
    labels, datasets = min(results.distinct("labels"), key=lambda count: abs(count - 100)), _sets(results)
    rows = []
    for curve in _curves(results):
        cells = [curve.results.one(dataset=name, labels=labels).cell() for name in datasets]
        rows.append([Cell(curve.look.title), Cell(curve.rows), *cells])
    header = ["Method", "Rows", *map(set_title, datasets)]
    return Table(f"{title}: error on each set with {labels:g} labels", header, rows)


def _one_label(results: Results) -> Table:
    datasets, rows = _sets(results), []
    for method in results.distinct("method") if datasets else []:
        found = [results.one(method=method, dataset=name) for name in datasets]
        mean = Cell(value=float(np.mean([each.error for each in found])))
        rows.append([Cell(method_title(*method)), *(each.cell() for each in found), mean])
    notes = [f"Mean error (%) on the unlabelled rows, over {results.count_splits()}."]
    return Table("Error with one label a class", ["Method", *map(set_title, datasets), "Mean"], rows, notes)


def draw_budget(runs: pd.DataFrame) -> tuple["Figure", str]:
    """The figure, with a panel for each group that has a result, and its caption."""
    from ecb.report import plot  # matplotlib is slow to import

    groups = {
        title: found for name, title in GROUPS.items() if (found := select(runs, name)).where(problem="")
    }
    figure, panels = plot.panels(len(groups), min(len(groups), 2), width=4)
    for axes, (title, results) in zip(panels, groups.items(), strict=True):
        for curve in _curves(results):
            errors = curve.errors(_sets(results))
            line = "o-" if curve.rows == "chosen" else "o--"
            label = f"{curve.look.title}, {curve.rows} rows"
            axes.plot(list(errors), list(errors.values()), line, color=curve.look.color, label=label)
        axes.set(title=title, xlabel="Labels", ylabel=plot.UNITS["error"])
    return figure, f"Error against the number of labels. {PROTOCOL}"
