"""Figures 2 to 6 of the paper, the critical-difference diagram and the headline figure."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ecb.report import plot
from ecb.report.budget import draw_budget
from ecb.report.contest import Contest, method_results
from ecb.report.naming import listed, method_title, set_title
from ecb.report.paper_tables import SELECTIONS, SHARES, inductive_contests
from ecb.report.results import POOLED, Result, Results, select
from ecb.report.standings import Standing, headline_settings, standings
from ecb.report.summary import labels_title
from ecb.report.table import LEGEND, OURS, write_text

X_TITLES = {"n_unlabeled": "Unlabelled rows", "subset_size": "Subset size (rows)"}
N_HEADLINE_RIVALS = 4


class Drawing(NamedTuple):
    figure: Figure
    caption: str


def _style(result: Result, by_selection: bool = False) -> dict[str, Any]:
    is_pooled, label, shade = result.mode == POOLED, result.mode, result.algo
    if by_selection:
        rows = "bounded pool" if is_pooled else "all rows"
        label = f"{SELECTIONS.get(result.selection, result.selection)}, {rows}"
        shade = result.algo if result.selection == "cluster" else result.selection
    return {"label": label, "color": plot.color(shade), "linestyle": "--" if is_pooled else "-"}


def _drawn_sets(results: Results) -> list[str]:
    """A set without a complete result gets no panel."""
    return results.where(problem="").distinct("dataset")


def _caption(subject: str, results: Results) -> str:
    """The subject, the conditions in words, and the sets that are left out."""
    drawn = _drawn_sets(results)
    sentences = [subject]
    if complete := results.where(problem=""):
        sentences.append(
            f"Lines are means, and bands one standard deviation, over {complete.conditions()}. "
            f"Each split has {labels_title(complete[0].labels)}."
        )
    if any(result.problem for result in results if result.dataset in drawn):
        sentences.append(
            "A cross marks the first size at which a method ran out of time or memory, or declined because "
            "it would."
        )
    absent: dict[str, list[str]] = {}
    for name in results.distinct("dataset"):
        if name not in drawn:
            is_missing = results.one(dataset=name).problem == "no data"
            absent.setdefault("data" if is_missing else "a complete result", []).append(set_title(name))
    sentences += [f"Left out for want of {what}: {listed(names)}." for what, names in absent.items()]
    return " ".join(sentences)


def sweep(runs: pd.DataFrame, experiment: str, x: str, subject: str, by_selection: bool = False) -> Drawing:
    """Error above time, a column a set; or time alone, for each way to select the subset."""
    everything = select(runs, experiment, timing=by_selection)
    names = _drawn_sets(everything)
    measures = ["fit_seconds"] if by_selection else ["error", "fit_seconds"]
    cases = [(name, measure) for measure in measures for name in names]
    figure, grid = plot.panels(len(cases), n_columns=len(names) if len(names) > 1 else len(measures))
    for axes, (name, measure) in zip(grid, cases, strict=True):
        results = everything.where(dataset=name)
        kinds = dict.fromkeys((each.mode, each.selection) for each in results)
        lines = [results.where(mode=mode, selection=selection) for mode, selection in kinds]
        plot.draw_lines(axes, [(line, _style(line[0], by_selection)) for line in lines], x, measure)
        sizes = results.where(problem="").distinct("n_unlabeled")
        title = f"{set_title(name)}, {sizes[0]:,} unlabelled" if len(sizes) == 1 else set_title(name)
        axes.set(title=title, xlabel=X_TITLES[x], ylabel=plot.UNITS[measure])
    return Drawing(figure, _caption(subject, everything))


def rounds(runs: pd.DataFrame) -> Drawing:
    everything = select(runs, "fig5")
    names = _drawn_sets(everything)
    figure, grid = plot.panels(len(names), n_columns=len(names))
    for axes, name in zip(grid, names, strict=True):
        for result in everything.where(dataset=name):
            if (curves := result.curves()).size:
                spread = curves.std(axis=0, ddof=min(1, len(curves) - 1))
                x = np.arange(curves.shape[1]) + 1
                plot.band(axes, x, curves.mean(axis=0), spread, **_style(result))
        plot.log_axis(axes, "x")
        axes.set(title=set_title(name), xlabel="Rounds (base learners)", ylabel=plot.UNITS["error"])
    return Drawing(figure, _caption("Fig. 5. Error after each round of boosting.", everything))


def ranks(runs: pd.DataFrame) -> Drawing:
    everything, cases = select(runs, "table6").where(tuning="cv"), []
    for share in SHARES.values():
        contests = inductive_contests(everything.where(labels=share))
        for contest, group in zip(contests, ["The paper's methods", "Other methods"], strict=True):
            if contest.ranking and contest.control in contest.ranked and len(contest.scored) > 1:
                cases.append((f"{group}, {labels_title(share)}", contest))
    figure, grid = plot.panels(len(cases), n_columns=2, height=2.3, width=5.1)
    for axes, (title, contest) in zip(grid, cases, strict=True):
        axes.set_title(title)
        _draw_ranks(axes, contest)
    caption = (
        "Critical-difference diagram for Table VI, tuned by cross-validation. Rank 1 is best. A method "
        "outside the band differs from ECB as printed by the Bonferroni-Dunn test at 5%."
    )
    return Drawing(figure, f"{caption} {LEGEND[OURS]}")


def _draw_ranks(axes: Axes, contest: Contest) -> None:
    assert contest.control and contest.ranking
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


def headline(runs: pd.DataFrame) -> Drawing:
    groups = {title: group for title, group in headline_settings(runs).items() if standings(group)}
    figure, grid = plot.panels(len(groups), n_columns=1, height=1.9, width=6.5)
    for axes, (title, settings) in zip(grid, groups.items(), strict=True):
        _draw_means(axes, settings)
        axes.set_title(title)
    caption = (
        f"Mean error of ECB+, of its {N_HEADLINE_RIVALS} strongest rivals among all the methods run, and of "
        "ECB. Each rival is shown at its better of untuned and tuned by cross-validation; ECB+ is untuned. "
        "A whisker is the standard deviation over the splits, averaged over the sets."
    )
    return Drawing(figure, f"{caption} {LEGEND[OURS]}")


def _draw_means(axes: Axes, settings: Sequence[Results]) -> None:
    everyone = standings(settings)
    strongest = [each for each in everyone if each.algo != "ecb_plus"][:N_HEADLINE_RIVALS]
    ours = [each for each in everyone if each in strongest or each.algo == "ecb_plus"]
    if default := [each for each in standings(settings, ["none"]) if each.algo == "ecb" and each not in ours]:
        ours += default
    quotes = [method_results(results, "ecb").quoted_mean(_drawn_sets(results)) for results in settings]
    for row, each in enumerate(ours):
        _draw_bar(axes, row, each, color=plot.color(each.algo))
    paper = Standing("ecb", f"{method_title('ecb')}, quoted from the paper", float(np.mean(quotes)), np.nan)
    _draw_bar(axes, len(ours), paper, color="white", edgecolor=plot.color("ecb"), hatch="////")
    axes.set_yticks(range(len(ours) + 1), [each.title for each in [*ours, paper]])
    axes.margins(x=0.1)
    axes.grid(False)
    n_sets = len({name for results in settings for name in _drawn_sets(results)})
    axes.set(ylim=(len(ours) + 0.6, -0.6), xlabel=f"Mean error (%) over {n_sets} sets")


def _draw_bar(axes: Axes, row: int, standing: Standing, **style: Any) -> None:
    error, spread = np.nan_to_num([standing.error, standing.spread])
    axes.barh(row, error, 0.7, xerr=spread or None, error_kw={"lw": 0.8}, **style)
    text = f"{error:.1f}" if np.isfinite(standing.error) else "none"
    axes.annotate(text, (error + spread, row), (3, 0), textcoords="offset points", va="center")


FIGURES: dict[str, Callable[[pd.DataFrame], Drawing]] = {
    "headline": headline,
    "ranks": ranks,
    "budget_curves": lambda runs: Drawing(*draw_budget(runs)),
    "fig2": partial(
        sweep,
        experiment="fig2",
        x="n_unlabeled",
        subject="Fig. 2. Error and time against the unlabelled rows.",
    ),
    "fig3": partial(
        sweep, experiment="fig3", x="subset_size", subject="Fig. 3. Error and time against the subset size."
    ),
    "fig4": partial(
        sweep,
        experiment="fig4",
        x="subset_size",
        subject="Fig. 4. Error and time against the subset size on further sets; the paper shows Acoustic.",
    ),
    "fig5": rounds,
    "fig6": partial(
        sweep,
        experiment="fig6",
        x="subset_size",
        subject="Fig. 6. ECB's time against the subset size, for each way to select the subset.",
        by_selection=True,
    ),
}


def write_figure(name: str, runs: pd.DataFrame, folder: Path) -> list[Path]:
    """The picture as PNG and PDF, and its caption as text."""
    with plot.style():
        figure, caption = FIGURES[name](runs)
        return [*plot.save(figure, name, folder), write_text(caption_path(name, folder), f"{caption}\n")]


def caption_path(name: str, folder: Path) -> Path:
    return folder / "figures" / f"{name}.txt"
