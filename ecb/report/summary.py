"""One line for each result: the mean error, its spread, and the paper's figure."""

from collections import Counter
from collections.abc import Collection

import pandas as pd

from ecb.bench.runs import DATA, SERIES
from ecb.report.published import published

SAME_PAPER_ROW = {"ecb_printed": "ecb"}


def summarize(runs: pd.DataFrame) -> pd.DataFrame:
    """A row a series. `problems` counts the splits that did not end well, by status."""
    amount = runs["n_unlabeled"].where(runs["protocol"] == "large_scale").fillna(-1)
    groups = runs.assign(amount=amount).groupby([*SERIES, "amount"], sort=False)
    summary = groups.agg(
        error=("error", "mean"),
        spread=("error", "std"),
        splits=("error", "count"),
        fit_seconds=("fit_seconds", "mean"),
        peak_mb=("peak_mb", "max"),
        problems=("status", count_problems),
    ).reset_index()
    paper = published().dropna(subset="mean").query("dataset != '' and algo != ''")
    paper = paper.set_index(["protocol", "dataset", "algo", "labels"])["mean"].to_dict()
    algos = summary["algo"].replace(SAME_PAPER_ROW)
    keys = zip(summary["protocol"], summary["dataset"], algos, summary["labels"], strict=True)
    return summary.assign(paper=[paper.get(key, float("nan")) for key in keys])


def overall(summary: pd.DataFrame) -> pd.DataFrame:
    """Means over the data sets that have a complete result. `paper` is blank unless it covers them all."""
    complete = summary[(summary["problems"] == "") & summary["error"].notna()]
    groups = complete.groupby([name for name in SERIES if name not in DATA], sort=False)
    return (
        groups.agg(
            error=("error", "mean"),
            paper=("paper", lambda figures: figures.mean(skipna=False)),
            fit_seconds=("fit_seconds", "mean"),
            sets=("dataset", "nunique"),
            results=("dataset", "size"),
        )
        .reset_index()
        .query("sets == results")
    )


def labels_title(labels: float) -> str:
    if labels == 1:
        return "all labels"
    return f"{100 * labels:g}% labels" if labels < 1 else f"{labels:g} labels"


def count_problems(statuses: Collection[str], form: str = "{count} {status}") -> str:
    """The statuses other than "ok". One that only some of the splits have is counted, in that `form`."""
    counts = Counter(status for status in statuses if status != "ok")
    return ", ".join(
        status if count == len(statuses) else form.format(count=count, total=len(statuses), status=status)
        for status, count in counts.items()
    )
