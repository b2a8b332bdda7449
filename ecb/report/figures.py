"""Figures 2 to 6 of the paper, the critical-difference diagram and the headline figure."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ecb.report import plot
from ecb.report.contest import Contest, method_results
from ecb.report.our_tables import paper_settings
from ecb.report.paper_tables import SELECTIONS, SHARES, inductive_contests
from ecb.report.results import (
    POOLED,
    REFERENCES,
    Result,
    Results,
    method_title,
    select,
    set_title,
)
from ecb.report.summary import labels_title

X_TITLES = {"n_unlabeled": "Unlabelled rows", "subset_size": "Subset size s (rows)"}
BANDS = "Lines are means and bands one standard deviation over the splits, each with 100 labels."


def _style(result: Result, by_selection: bool) -> dict[str, Any]:
    is_pooled, label, shade = result.mode == POOLED, result.mode, result.algo
    if by_selection:
        label = SELECTIONS.get(result.selection, result.selection) + (
            ", bounded pool" if is_pooled else ", all rows"
        )
        shade = result.algo if result.selection == "cluster" else result.selection
    return {"label": label, "color": plot.color(shade), "linestyle": "--" if is_pooled else "-"}


def sweep(
    runs: pd.DataFrame, experiment: str, datasets: Sequence[str], x: str, by_selection: bool = False
) -> Figure:
    """Error above time, a column a set; or time alone, for each way to select the subset."""
    everything = select(runs, experiment, timing=by_selection)
    names = everything.distinct("dataset", datasets)
    measures = ["fit_seconds"] if by_selection else ["error", "fit_seconds"]
    cases = [(name, measure) for measure in measures for name in names]
    n_columns = 3 if by_selection else max(len(names), 2)
    figure, grid = plot.panels(-(-len(cases) // n_columns), n_columns)
    for axes, (name, measure) in zip(grid.flat, cases, strict=False):
        results = everything.where(dataset=name)
        kinds = dict.fromkeys((each.mode, each.selection) for each in results)
        lines = [results.where(mode=mode, selection=selection) for mode, selection in kinds]
        plot.draw_lines(axes, [(line, _style(line[0], by_selection)) for line in lines], x, measure)
        sizes = results.where(problem="").distinct("n_unlabeled")
        title = set_title(name) + (f", {sizes[0]:,} unlabelled" if len(sizes) == 1 else "")
        axes.set(title=title, xlabel=X_TITLES[x], ylabel=plot.UNITS[measure])
    for axes in grid.flat[len(cases) :]:
        axes.remove()
    return _with_conditions(figure, everything)


def _with_conditions(figure: Figure, results: Results) -> Figure:
    if results:
        figure.suptitle(results.conditions(), size=8, color="#555555")
    return figure


def rounds(runs: pd.DataFrame) -> Figure:
    everything = select(runs, "fig5")
    names = everything.distinct("dataset", ["secstr", "acoustic", "shuttle", "covtype"])
    figure, grid = plot.panels(1, len(names), width=2.7)
    for axes, name in zip(grid.flat, names, strict=True):
        results = everything.where(dataset=name)
        for result in results:
            if (curves := result.curves()).size:
                spread = curves.std(axis=0, ddof=min(1, len(curves) - 1))
                x = np.arange(curves.shape[1]) + 1
                plot.band(axes, x, curves.mean(axis=0), spread, **_style(result, False))
        if axes.lines:
            plot.log_axis(axes, "x")
        else:
            plot.say_absent(axes, results.one().problem or "not run")
        axes.set(title=set_title(name), xlabel="Rounds (base learners)", ylabel=plot.UNITS["error"])
    return _with_conditions(figure, everything)


def ranks(runs: pd.DataFrame) -> Figure:
    everything = select(runs, "table6").where(tuning="cv")
    figure, grid = plot.panels(len(SHARES), 2, height=2.3, width=5.1)
    for row, share in zip(grid, SHARES.values(), strict=True):
        contests = inductive_contests(everything.where(labels=share))
        for axes, contest, group in zip(row, contests, ["The paper's methods", "Other methods"], strict=True):
            axes.set_title(f"{group}, {labels_title(share)}")
            _draw_ranks(axes, contest)
    return figure


def _draw_ranks(axes: Axes, contest: Contest) -> None:
    if not contest.ranking or contest.control not in contest.ranked or len(contest.scored) < 2:
        plot.say_absent(axes, "not run")
        return
    center, reach = contest.rank_of(contest.control), contest.ranking.critical_difference
    axes.axvspan(
        center - reach,
        center + reach,
        color=plot.color("ecb_printed"),
        alpha=0.18,
        linewidth=0,
        label="Within the critical difference of ECB as printed",
    )
    order = sorted(contest.ranked, key=contest.rank_of, reverse=True)
    for row, each in enumerate(order):
        place = (contest.rank_of(each), row)
        axes.plot(*place, "o", color=plot.color(each.results[0].algo), markersize=7)
        axes.annotate(f"{place[0]:.2f}", place, (7, 0), textcoords="offset points", va="center", size=8)
    axes.set_yticks(range(len(order)), [each.title for each in order])
    axes.set(xlim=(0.8, 1.1 * len(order)), ylim=(-0.6, len(order) - 0.4), xticks=range(1, len(order) + 1))
    axes.set_xlabel(
        f"Mean rank, {len(contest.scored)} sets (CD {reach:.2f}, Friedman {contest.ranking.significance})"
    )


def headline(runs: pd.DataFrame) -> Figure:
    few, more, *uci = paper_settings(runs)
    groups = {few.title: [few], more.title: [more], "UCI, 5 to 20% labels": uci}
    algos = ["ecb_plus", "ecb", *REFERENCES]
    figure, grid = plot.panels(1, len(groups), height=2.7, width=3.3)
    for axes, (title, settings) in zip(grid.flat, groups.items(), strict=True):
        _draw_means(axes, [each.results.where(tuning="none", variant="") for each in settings], algos)
        axes.set_title(title)
    names = [*map(method_title, algos), "ECB, quoted from the paper (tuned)"]
    grid[0, 0].set_yticks(range(len(names)), names)
    grid[0, 0].set_ylim(len(names) - 0.4, -0.6)
    figure.supxlabel(
        "Measured untuned. ECB+ was developed on these sets: its figures are development results.", size=8
    )
    return figure


def _draw_means(axes: Axes, settings: list[Results], algos: list[str]) -> None:
    """Bars over the sets that any method completed. A whisker is the mean of the sets' deviations."""
    cases = [(results, results.where(problem="").distinct("dataset")) for results in settings]
    if not all(sets for _, sets in cases):
        plot.say_absent(axes, "not run")
        return
    bars: list[tuple[float, float, dict[str, Any]]] = []
    for algo in algos:
        found = [results.one(algo=algo, dataset=name) for results, sets in cases for name in sets]
        mean, spread = np.mean([(each.error, each.spread) for each in found], axis=0).tolist()
        bars.append((mean, spread, {"color": plot.color(algo)}))
    paper = float(np.mean([method_results(results, "ecb").quoted_mean(sets) for results, sets in cases]))
    bars.append((paper, np.nan, {"color": "white", "edgecolor": plot.color("ecb"), "hatch": "////"}))
    for row, (mean, spread, style) in enumerate(bars):
        axes.barh(
            row, np.nan_to_num(mean), 0.7, xerr=spread if spread > 0 else None, error_kw={"lw": 0.8}, **style
        )
        text, end = f"{mean:.1f}" if np.isfinite(mean) else "not run", np.nansum([mean, spread])
        axes.annotate(text, (end, row), (3, 0), textcoords="offset points", va="center")
    axes.margins(x=0.2)
    axes.grid(False)
    axes.set(yticks=[], ylim=(len(bars) - 0.4, -0.6))
    axes.set_xlabel(f"Mean error (%) over {len({name for _, sets in cases for name in sets})} sets")


class Drawing(NamedTuple):
    draw: Callable[[pd.DataFrame], Figure]
    caption: str


FIGURES = {
    "headline": Drawing(
        headline,
        "Mean untuned error on the Chapelle and UCI sets. A whisker is the standard "
        "deviation over the splits, averaged over the sets.",
    ),
    "ranks": Drawing(
        ranks,
        "Critical-difference diagram for Table VI, tuned by cross-validation. Rank 1 is best. A method "
        "outside the band differs from ECB as printed by the Bonferroni-Dunn test at 5%.",
    ),
    "fig2": Drawing(
        partial(sweep, experiment="fig2", datasets=["secstr", "acoustic", "shuttle"], x="n_unlabeled"),
        f"Fig. 2. Error and time against the unlabelled rows. {BANDS} A cross marks the first size at which "
        "a method ran out of time or memory, or declined because it would.",
    ),
    "fig3": Drawing(
        partial(sweep, experiment="fig3", datasets=["secstr"], x="subset_size"),
        f"Fig. 3. Error and time against the subset size on SecStr. {BANDS}",
    ),
    "fig4": Drawing(
        partial(sweep, experiment="fig4", datasets=["acoustic", "shuttle", "covtype"], x="subset_size"),
        "Fig. 4. Error and time against the subset size on Acoustic, as in the paper, and on two more "
        f"sets. {BANDS}",
    ),
    "fig5": Drawing(rounds, f"Fig. 5. Error after each round of boosting. {BANDS}"),
    "fig6": Drawing(
        partial(
            sweep,
            experiment="fig6",
            datasets=["covtype", "hepmass", "susy", "secstr", "shuttle"],
            x="subset_size",
            by_selection=True,
        ),
        f"Fig. 6. ECB's time against the subset size, for each way to select the subset. {BANDS}",
    ),
}


def write_figure(name: str, runs: pd.DataFrame, folder: Path) -> list[Path]:
    with matplotlib.style.context(["default", plot.STYLE]):
        return plot.save(FIGURES[name].draw(runs), name, folder)
