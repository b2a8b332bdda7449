"""The critical-difference diagram and the learning curve of a user's comparison."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ecb.core.arrays import Array
from ecb.report import plot
from ecb.report.contest import Contest
from ecb.report.naming import set_title
from ecb.report.own_runs import Amount, Comparison
from ecb.report.summary import labels_title

PAGE_INCHES, ROW_INCHES, CHARACTER_INCHES = 7.0, 0.19, 0.065
AXIS_INCHES = 4.0  # kept free of the names at both sides
MAX_LINES = 10  # as many as there are colours to tell apart
MAX_SET_PANELS = 5  # beyond this, a learning curve shows the mean over the sets alone
BAR_STEP = 0.45  # rows between the bars that join methods


def write(ranked: Sequence[Comparison], curves: Sequence[Comparison], folder: Path) -> list[Path]:
    paths = []
    with plot.style():
        if any(contest.ranking for each in ranked for contest in each.contests.values()):
            paths += plot.save(critical_differences(ranked), "ranks", folder)
        if curves:
            paths += plot.save(learning_curves(curves), "learning_curve", folder)
    return paths


def critical_differences(comparisons: Sequence[Comparison]) -> Figure:
    """The diagram of Demšar (2006), a panel a contest."""
    cases = [
        (f"{each.protocol.replace('_', '-').capitalize()}, {amount.title}", contest)
        for each in comparisons
        for amount, contest in each.contests.items()
        if contest.ranking
    ]
    figure = Figure(layout="constrained")
    grid = figure.subplots(len(cases), squeeze=False)[:, 0]
    n_rows = [_draw_diagram(axes, *case) for axes, case in zip(grid, cases, strict=True)]
    grid[0].get_gridspec().set_height_ratios(n_rows)
    longest = max(len(each.title) for _, contest in cases for each in contest.ranked)
    width = max(PAGE_INCHES, AXIS_INCHES + 2 * CHARACTER_INCHES * longest)
    figure.set_size_inches(width, ROW_INCHES * sum(n_rows) + 0.6 * len(cases) + 0.3)
    figure.supxlabel(
        "Mean rank; 1 is best. A bar joins methods that Nemenyi's test cannot tell apart.", size=8
    )
    return figure


def _draw_diagram(axes: Axes, title: str, contest: Contest) -> float:
    """The better half is named at the left and the rest at the right. Returns the rows that it takes."""
    methods = sorted(contest.ranked, key=contest.rank_of)
    ranks, n = np.array([contest.rank_of(each) for each in methods]), len(methods)
    _, reach = contest.critical_difference(has_control=False)
    groups = indistinguishable(ranks, reach)
    for number, (first, last) in enumerate(groups, 1):
        ends = [ranks[first] - 0.005 * n, ranks[last] + 0.005 * n]
        axes.plot(ends, [BAR_STEP * number] * 2, color=plot.color("ecb"), linewidth=2.5, zorder=3)
    top = BAR_STEP * len(groups) + 1
    for place, (method, rank) in enumerate(zip(methods, ranks, strict=True)):
        is_left = place < n / 2
        edge, row = (1, top + place) if is_left else (n, top + n - 1 - place)
        axes.plot([rank, rank, edge], [0, row, row], color="#444444", linewidth=0.7, clip_on=False)
        offset, side = ((-4, 0), "right") if is_left else ((4, 0), "left")
        text = f"{method.title} ({rank:.2f})"
        axes.annotate(text, (edge, row), offset, textcoords="offset points", ha=side, va="center", size=8)
    n_sets = len(contest.scored)
    facts = "1 set" if n_sets == 1 else f"{n_sets} sets, critical difference {reach:.2f}"
    axes.set(title=f"{title} ({facts})", xlim=(1, n), ylim=(top + n / 2, 0), yticks=[])
    axes.xaxis.set(ticks_position="top", major_locator=MaxNLocator(12, integer=True))
    axes.spines[:].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.grid(False)
    return top + n / 2


def indistinguishable(ranks: Array, reach: float) -> list[tuple[int, int]]:
    """The first and last position of each longest run of sorted ranks that lie within `reach`."""
    groups: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + reach, side="right")) - 1
        if last > first and (not groups or last > groups[-1][1]):
            groups.append((first, last))
    return groups


def learning_curves(comparisons: Sequence[Comparison]) -> Figure:
    """The mean over the sets that every amount has, and each set if they are few."""
    cases: list[tuple[Comparison, str, list[str]]] = []
    for comparison in comparisons:
        first, *others = _by_labels(comparison).values()
        sets = [name for name in first.scored if all(name in contest.scored for contest in others)]
        if len(sets) != 1:
            cases.append((comparison, f"Mean of {len(sets)} sets", sets))
        if len(sets) <= MAX_SET_PANELS:
            cases += [(comparison, set_title(name), [name]) for name in sets]
    titles = _lowest_lines(cases)
    styles: dict[str, dict[str, Any]] = {
        title: {"color": f"C{number}", "marker": marker, "label": title}
        for number, (title, marker) in enumerate(zip(titles[:MAX_LINES], cycle("osD^v")))
    }
    figure, grid = plot.panels(len(cases), n_columns=min(len(cases), 3), width=2.6)
    for axes, (comparison, title, sets) in zip(grid, cases, strict=True):
        contests = _by_labels(comparison)
        positions = _label_axis(axes, list(contests))
        for name in (name for name in styles if name in comparison.titles.values()):
            axes.plot(positions, [each.named(name).mean(sets) for each in contests.values()], **styles[name])
        axes.set(title=title, ylabel=plot.UNITS["error"])
    if len(titles) > MAX_LINES:
        figure.suptitle(f"Left out: {len(titles) - MAX_LINES} methods with higher errors", size=9)
    return figure


def _by_labels(comparison: Comparison) -> dict[Amount, Contest]:
    """For each amount of labels, the contest with the most unlabelled rows."""
    scored = sorted(amount for amount, contest in comparison.contests.items() if contest.scored)
    largest = {amount.labels: amount for amount in scored}
    return {amount: comparison.contests[amount] for amount in largest.values()}


def _lowest_lines(cases: Sequence[tuple[Comparison, str, list[str]]]) -> list[str]:
    """The methods' titles: the user's own, then from the lowest mean error over all panels upwards."""
    errors: dict[str, list[float]] = {}
    for comparison, _, sets in cases:
        for title in comparison.titles.values():
            found = [contest.named(title).mean(sets) for contest in _by_labels(comparison).values()]
            errors.setdefault(title, []).extend(found)
    by_error = sorted(errors, key=lambda title: np.nan_to_num(np.mean(errors[title]), nan=np.inf))
    controls = [each.control for each, _, _ in cases if each.control]
    return list(dict.fromkeys([*controls, *by_error]))


def _label_axis(axes: Axes, amounts: Sequence[Amount]) -> list[float]:
    """Set up the x axis, and return the amounts' positions on it."""
    labels = [amount.labels for amount in amounts]
    # Shares and counts have no common scale, so a mixture is spaced evenly.
    is_mixed = min(labels) <= 1 < max(labels)
    positions = [float(place) for place in range(len(labels))] if is_mixed else np.log(labels).tolist()
    axes.set_xticks(positions, [labels_title(each).removesuffix(" labels") for each in labels])
    axes.set_xlabel("Labelled rows")
    return positions
