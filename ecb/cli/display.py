"""What `ecb-bench` shows in the terminal. Users' text is never read as markup."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, Self

import pandas as pd
from rich import box
from rich.console import Console
from rich.markdown import Markdown
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Table

from ecb.cli.wording import config_key, worded
from ecb.report.summary import labels_title, overall, summarize

LOG_SECONDS = 30  # between progress lines, where there is no terminal to draw a bar on
MAX_PROBLEMS = 10
EXTRAS = {"paper": ("paper", "{:.2f}"), "fit_seconds": ("fit s", "{:.2f}"), "peak_mb": ("MB", "{:.0f}")}
HEADERS = {"amount": "unlabelled", "variant": "settings", "data_options": "data"}
DISTINGUISHING = ["experiment", "protocol", "dataset", "algo", "variant", "tuning", "grid", "scaling", "seed"]


def _console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 200
    return console


def note(text: object) -> None:
    _console(stderr=True).print(worded(text, config_key), soft_wrap=True)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def showing_logs() -> Iterator[None]:
    """Show what the library logs, such as the columns that it leaves out of a table."""
    logger, handler = logging.getLogger("ecb"), _Notes()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


class Bars:
    """Progress bars for reading data and running cells, with an estimate of the time left."""

    def __init__(self) -> None:
        columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
        console = _console(stderr=True)
        self._progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._tasks: dict[str, TaskID] = {}
        self._start = self._logged = monotonic()
        self.n_run = 0

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._progress.stop()

    def show_reading(self, description: str, done: int, total: int | None) -> None:
        self._show("data", description, done, total)

    def show_cells(self, done: int, total: int, share: float) -> None:
        self.n_run, text = done, f"{done:,} of {total:,} cells"
        if not done:
            self._start = monotonic()
        else:
            minutes, seconds = divmod(round((monotonic() - self._start) * (1 - share) / share), 60)
            text += f", about {minutes}:{seconds:02} left"
        self._show("cells", text, share, 1)

    def _show(self, name: str, text: str, done: float, total: float | None) -> None:
        if name not in self._tasks:
            self._tasks[name] = self._progress.add_task(text)
        self._progress.update(self._tasks[name], description=text, completed=done, total=total)
        if self._progress.disable and monotonic() - self._logged > LOG_SECONDS:
            self._logged = monotonic()
            note(text)


def show_results(runs: pd.DataFrame, heading: str = "Error (%)") -> None:
    """Mean ± standard deviation over the splits, beside the paper's figure."""
    if not len(runs):
        return
    summary = summarize(runs)
    means = overall(summary).query("sets > 1")
    means = means.assign(
        dataset=[f"mean of {n}" for n in means["sets"]], data_options="", amount=-1, problems=""
    )
    keys, amounts = _row_keys(summary), summary["labels"].unique()
    extras = {name: EXTRAS[name] for name in EXTRAS if summary[name].notna().any()}
    if "peak_mb" not in extras:  # the times of cells that share cores and work are not comparable
        extras.pop("fit_seconds", None)
    table = _empty_table(summary, keys, heading)
    for labels in amounts:
        for header in (labels_title(labels), *(header for header, _ in extras.values())):
            table.add_column(f" {header}", justify="right", no_wrap=True)
    for part in (summary, means):
        for values, group in part.groupby(keys, sort=False):
            by_labels = {row["labels"]: row for row in group.to_dict("records")}
            cells = [text for labels in amounts for text in _cells(by_labels.get(labels, {}), extras)]
            table.add_row(*("" if value == -1 else str(value) for value in values), *cells)
        table.add_section()
    _console().print(table)


def _row_keys(summary: pd.DataFrame) -> list[str]:
    """The columns that it takes to tell the results apart."""
    keys = [name for name in DISTINGUISHING if summary[name].nunique() > 1 or name == "dataset"]
    for name in ("data_options", "amount"):
        if (summary.groupby([*keys, "labels"])[name].nunique() > 1).any():
            keys.append(name)
    return keys


def _empty_table(summary: pd.DataFrame, keys: list[str], heading: str) -> Table:
    first = summary.iloc[0].to_dict() | {"tuning": f"tuning={summary['tuning'].iloc[0]}"}
    common = [first[name] for name in ("experiment", "algo", "variant", "tuning") if name not in keys]
    caption = "± is the standard deviation over splits."
    if summary["paper"].notna().any():
        caption += " 'paper' is quoted, and was tuned."
    if (summary["tuning"] == "oracle").any():
        caption += " oracle chooses settings on the test rows, so it is optimistic."
    title = ", ".join(filter(None, [heading, *common]))
    table = Table(title=title, caption=caption, box=box.SIMPLE_HEAD, padding=0, show_edge=False)
    for key in keys:
        table.add_column(HEADERS.get(key, key), overflow="fold")
    return table


def _cells(row: dict[str, Any], extras: dict[str, tuple[str, str]]) -> list[str]:
    def figure(name: str, form: str) -> str:
        return form.format(row[name]) if pd.notna(row.get(name)) else ""

    measured = figure("error", "{:.2f}") + figure("spread", " ±{:5.2f}")
    if row.get("problems"):
        measured = f"{measured} ({row['problems']})" if measured else row["problems"]
    return [measured, *(figure(name, form) for name, (_, form) in extras.items())]


def show_problems(runs: pd.DataFrame) -> None:
    counts = runs[runs["message"] != ""].groupby(["status", "algo", "dataset", "message"]).size()
    counts = counts.sort_index(key=lambda statuses: statuses != "failed", level=0, sort_remaining=False)
    for (status, algo, dataset, message), n_cells in counts.head(MAX_PROBLEMS).items():
        note(f"{status}: {algo} on {dataset}, {n_cells} cells: {message}")
    if len(counts) > MAX_PROBLEMS:
        note(f"and {len(counts) - MAX_PROBLEMS} more in the message column of runs.csv")


def show_line(text: str) -> None:
    """Unwrapped, so that it can be pasted."""
    _console().print(text, soft_wrap=True)


def show_markdown(text: str) -> None:
    _console().print(Markdown(text))
