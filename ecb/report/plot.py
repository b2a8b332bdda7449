"""What the figures share: the style, a colour for each method, panels of lines, and saving."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager
from math import ceil
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, NullFormatter

from ecb.core.arrays import Array
from ecb.files import atomic
from ecb.report.results import Result, Results

STYLE = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "lines.markersize": 4,
    "text.parse_math": False,  # names stay text
    "axes.formatter.useoffset": False,
    "pdf.fonttype": 42,
}
COLORS = {
    "ecb": "#0072b2",
    "ecb_printed": "#56b4e9",
    "ecb_plus": "#d55e00",
    "cboost": "#009e73",
    "mcssb": "#e69f00",
    "regboost": "#cc79a7",
    "clusterreg": "#6a3d9a",
    "kernel": "#8c510a",
    "random": "#444444",
}
# The multiples of a power of ten that get a tick, on a logarithmic axis that spans more than this factor.
TICKS = [(150, (1,)), (30, (1, 3)), (4, (1, 2, 5)), (0, tuple(range(1, 10)))]
FAILURE_STEP = 0.07  # of a panel's height, between the crosses at its top
LEGEND_CHARACTERS_AN_INCH, LEGEND_HANDLE_CHARACTERS, LEGEND_ROW_INCHES = 16, 9, 0.2
FAILURES = {"timeout": "out of time", "memory": "out of memory"}
UNITS = {"error": "Test error (%)", "fit_seconds": "Time to fit and label (s)"}


def color(name: str) -> str:
    """The references share one grey, and are always named beside their marks."""
    return COLORS.get(name, "#999999")


def style() -> AbstractContextManager[None]:
    """Our style, whatever the user's own settings of matplotlib."""
    return matplotlib.style.context(["default", STYLE])


def panels(
    n_panels: int, n_columns: int, height: float = 2.7, width: float = 3.3
) -> tuple[Figure, list[Axes]]:
    """Panels in rows. With none, the figure reads "not run"."""
    n_columns = max(n_columns, 1)
    n_rows = max(ceil(n_panels / n_columns), 1)
    figure = Figure(figsize=(max(width * n_columns, 6), height * n_rows + 0.4), layout="constrained")
    if not n_panels:
        figure.text(0.5, 0.5, "not run", ha="center", color="#666666", size=11)
    return figure, [figure.add_subplot(n_rows, n_columns, place + 1) for place in range(n_panels)]


def log_axis(axes: Axes, which: str) -> None:
    """A logarithmic axis with plain numbers, or with 100k and 1M where it reaches so far."""
    axes.set(**{f"{which}scale": "log"})
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_view_interval()
    steps = next(steps for span, steps in TICKS if high / low > span)
    axis.set_major_locator(LogLocator(subs=steps))
    if high < 1_000_000:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    else:  # such numbers would run into each other
        axis.set_major_formatter(EngFormatter(sep=""))
    axis.set_minor_formatter(NullFormatter())


def band(axes: Axes, x: Sequence[float] | Array, mean: Array, spread: Array, **style: Any) -> None:
    axes.plot(x, mean, **style)
    # The floor keeps a wide band from running off a logarithmic axis.
    low = np.maximum(mean - spread, mean / 10)
    axes.fill_between(x, low, mean + spread, color=style["color"], alpha=0.13, linewidth=0)


def draw_lines(axes: Axes, lines: list[tuple[Results, dict[str, Any]]], x: str, measure: str) -> None:
    """Each line's measure against a fact or setting, with a cross where it first gives out."""

    def position(result: Result) -> float:
        return result.n_unlabeled if x == "n_unlabeled" else result.settings.get(x, 0)

    failures = []
    for results, style in lines:
        ordered = sorted(filter(position, results), key=position)
        if done := [each for each in ordered if not each.problem]:
            mean, spread = np.array([(each.mean(measure), each.deviation(measure)) for each in done]).T
            band(axes, list(map(position, done)), mean, spread, marker="o", **style)
        failures += [(each, style) for each in ordered if each.problem][:1]
    for row, (result, style) in enumerate(failures):
        _mark_failure(axes, (position(result), 0.96 - FAILURE_STEP * row), result.problem, style)
    log_axis(axes, "x")
    if measure != "error":
        log_axis(axes, "y")
    _clear_top(axes, min(FAILURE_STEP * len(failures), 0.5))


def _mark_failure(axes: Axes, place: tuple[float, float], problem: str, style: dict[str, Any]) -> None:
    """`place` is a position along x and a share of the panel's height."""
    transform = axes.get_xaxis_transform()
    axes.plot(*place, "X", markersize=7, color=style["color"], label=style["label"], transform=transform)
    text = FAILURES.get(problem, problem)
    axes.annotate(text, place, (-6, 0), transform, "offset points", ha="right", va="center", size=7)


def _clear_top(axes: Axes, share: float) -> None:
    """Raise the upper limit, so that this share of the panel's height is free of lines."""
    scale = axes.yaxis.get_transform()
    bottom, top = scale.transform(np.array(axes.get_ylim()))
    raised = bottom + (top - bottom) / (1 - share)
    axes.set_ylim(top=scale.inverted().transform(np.array([raised]))[0])


def _add_legend(figure: Figure) -> None:
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
    if entries:
        room = figure.get_figwidth() * LEGEND_CHARACTERS_AN_INCH
        n_columns = max(int(room / (max(map(len, entries)) + LEGEND_HANDLE_CHARACTERS)), 1)
        figure.legend(
            entries.values(), entries.keys(), loc="outside lower center", ncols=n_columns, handlelength=3
        )
        figure.set_figheight(
            figure.get_figheight() + LEGEND_ROW_INCHES * (ceil(len(entries) / n_columns) - 1)
        )


def save(figure: Figure, name: str, folder: Path) -> list[Path]:
    """Letter the panels, add one legend for them all, and write a PNG and a PDF file."""
    if len(figure.axes) > 1:
        for letter, axes in zip(ascii_lowercase, figure.axes, strict=False):
            axes.set_title(f"({letter}) {axes.get_title()}")
    _add_legend(figure)
    logging.getLogger("fontTools").setLevel(logging.WARNING)  # it logs each step of embedding a font
    paths = []
    for ending, metadata in {"png": {"Software": None}, "pdf": {"CreationDate": None}}.items():
        paths.append(folder / "figures" / f"{name}.{ending}")
        with atomic(paths[-1]) as draft:
            figure.savefig(draft, dpi=140, metadata=metadata)
        figure.set_layout_engine("none")  # the first layout serves both files
    return paths
