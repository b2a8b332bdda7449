"""A user's method against the shipped results, on the very same splits."""

from pathlib import Path

import numpy as np
import pandas as pd

from ecb.report.contest import Contest, MethodResults
from ecb.report.results import TUNINGS, Results, method_title, select
from ecb.report.summary import labels_title
from ecb.report.table import Cell, Table, markdown, write_tables

SAME_SPLIT = ["protocol", "scaling", "data_fingerprint", "split_fingerprint", "tuning"]
NAMING = ["dataset", "labels", "seed", "split"]
NO_MATCH = (
    "No shipped result has the same data, splits, scaling and tuning, so there is nothing to compare with."
)


def compare(runs: pd.DataFrame, reference: pd.DataFrame, folder: Path) -> tuple[str, list[Path]]:
    """A short Markdown summary, and the files under `folder`/tables that hold the full comparison."""
    shipped = _same_splits(runs, reference)
    # A split that did not end well stays, so that a method cannot gain by failing.
    matched = pd.MultiIndex.from_frame(runs[SAME_SPLIT]).isin(pd.MultiIndex.from_frame(shipped[SAME_SPLIT]))
    own = runs[matched | (runs["status"] != "ok")]
    both = pd.concat([own.assign(experiment="own"), shipped.assign(experiment="shipped")], ignore_index=True)
    mine, theirs = select(both, "own"), select(both, "shipped")
    summaries, details = [], []
    for protocol, tuning, method in dict.fromkeys((each.protocol, each.tuning, each.method) for each in mine):
        name = method_title(*method, tuning)
        title = f"{name} against the shipped results: {protocol.replace('_', '-')}, {TUNINGS[tuning]}"
        facts = {"protocol": protocol, "tuning": tuning}
        if contests := _contests(
            f"{name} (this run)", mine.where(method=method, **facts), theirs.where(**facts)
        ):
            summaries.append(_summary(title, contests))
            for amount, contest in contests.items():
                table = contest.full_table(f"{title}, {amount}")
                details.append(
                    table.transposed("Method") if len(contest.methods) > len(contest.datasets) else table
                )
    if not summaries:
        return NO_MATCH, []
    return "\n".join(map(markdown, summaries)), write_tables("comparison", [*details, *summaries], folder)


def _same_splits(runs: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """The plain methods' rows on the splits of `runs`, under its names. A row that ended well comes first."""
    splits = runs.loc[runs["split_fingerprint"] != "", SAME_SPLIT + NAMING].drop_duplicates(SAME_SPLIT)
    plain = reference[reference["variant"] == ""].drop(columns=NAMING)
    rows = plain.merge(splits, on=SAME_SPLIT)
    # Untuned, ECB as printed is ECB, which would take two ranks.
    rows.loc[(rows["algo"] == "ecb_printed") & (rows["tuning"] == "none"), "algo"] = "ecb"
    rows = rows.assign(failed=rows["status"] != "ok").sort_values(["failed", "grid"], kind="stable")
    return rows.drop_duplicates([*SAME_SPLIT, "algo"]).sort_index().drop(columns="failed")


def _contests(name: str, mine: Results, theirs: Results) -> dict[str, Contest]:
    """One for each amount of labels, and of unlabelled rows where a set was run with several."""
    is_nested = len({(each.dataset, each.labels) for each in mine}) < len(mine)
    contests = {}
    for labels, size in dict.fromkeys((each.labels, is_nested * each.n_unlabeled) for each in mine):
        facts = {"labels": labels} | ({"n_unlabeled": size} if is_nested else {})
        own = MethodResults(name, mine.where(**facts))
        # Means are comparable only if the shipped method has all the splits that the user's has.
        rivals = Results(
            each
            for each in theirs.where(**facts)
            if (result := own.on(each.dataset)).problem or set(each.rows["draw"]) == set(result.rows["draw"])
        )
        methods = [
            MethodResults(method_title(algo, "", rivals[0].tuning), rivals.where(algo=algo))
            for algo in rivals.distinct("algo")
        ]
        if methods:
            amount = labels_title(labels) + f", {size:,} unlabelled" * is_nested
            contests[amount] = Contest(rivals.distinct("dataset"), [own, *methods], own)
    return contests


def _summary(title: str, contests: dict[str, Contest]) -> Table:
    """A row a method, best first."""
    cells: dict[str, dict[str, Cell]] = {}
    for amount, contest in contests.items():
        for each in contest.methods:
            rank, mean = contest.rank_of(each), each.mean(contest.scored)
            text = f"({rank:.1f})" if np.isfinite(rank) else "" if np.isfinite(mean) else "incomplete"
            cell = Cell(
                f"{text} {contest.tally(each)}".strip(),
                mean,
                bold=each is contest.control and not np.isnan(mean),
            )
            cells.setdefault(each.title, {})[amount] = cell
    rows = [
        [Cell(name), *(row.get(amount, Cell("not run")) for amount in contests)]
        for name, row in cells.items()
    ]
    rows.sort(key=lambda row: np.nan_to_num(sum(cell.value for cell in row[1:]), nan=np.inf))
    header = [f"{amount}, {len(each.scored)}/{len(each.datasets)} sets" for amount, each in contests.items()]
    notes = ["Mean error (%), mean rank in parentheses, and this run's Win/Tie/Loss by the paired t-test."]
    return Table(title, ["Method", *header], rows, notes)
