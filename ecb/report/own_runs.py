"""Arranging any runs as contests: one for each protocol and amount of labels, with the seeds pooled."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from ecb.bench.runs import DATA
from ecb.report.contest import Contest, MethodResults, corrected_test, paired_test
from ecb.report.naming import SHORT_TUNINGS, changes, distinguishing, method_title, name_sets
from ecb.report.results import Result, Results, split_series, with_amounts
from ecb.report.summary import labels_title


class MethodKey(NamedTuple):
    """All that makes two results those of different methods."""

    algo: str
    variant: str
    tuning: str
    grid: str
    scaling: str
    origin: str  # the run that it came from, where several runs disagree on a method


METHOD = list(MethodKey._fields)
CASE = ["protocol", *DATA, "labels", "n_unlabeled"]
DRAW = [*CASE, "seed", "split"]
SAME_SPLIT = ["protocol", "scaling", "data_fingerprint", "split_fingerprint", "tuning"]


class Amount(NamedTuple):
    labels: float
    n_unlabeled: int | None  # None unless a set was run with several

    @property
    def title(self) -> str:
        if self.n_unlabeled is None:
            return labels_title(self.labels)
        return f"{labels_title(self.labels)}, {self.n_unlabeled:,} unlabelled"


@dataclass(frozen=True)
class Comparison:
    """The methods of one protocol, over the same splits."""

    protocol: str
    titles: dict[MethodKey, str]
    contests: dict[Amount, Contest]
    control: str | None  # the title of the one method that met the rivals; else each contest's best leads
    n_unshared: int  # the rows left out because some method lacks their split


def join_runs(finished: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Several runs, by name, as one. A method whose errors differ between them counts once for each."""
    runs = pd.concat([each.assign(origin=name) for name, each in finished.items()], ignore_index=True)
    method = [name for name in METHOD if name != "origin"]
    errors = with_amounts(runs).groupby([*method, *DRAW])["error"]
    differs = (errors.transform("nunique") > 1).groupby([runs[name] for name in method]).transform("any")
    return runs.assign(origin=runs["origin"].where(differs, ""))


def shipped_rivals(runs: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """The shipped rows of plain methods on the splits of `runs`, for each set where they have them all."""
    naming = ["dataset", "data_options", "labels", "n_unlabeled", "seed", "split"]
    splits = with_amounts(runs[runs["split_fingerprint"] != ""])[SAME_SPLIT + naming]
    splits = splits.drop_duplicates(SAME_SPLIT)
    case = [*CASE, "scaling", "tuning"]
    splits["n_wanted"] = splits.groupby(case)["split"].transform("size")
    rows = reference[reference["variant"] == ""].drop(columns=naming).merge(splits, on=SAME_SPLIT)
    # Untuned, ECB as printed is ECB, which would take two ranks.
    rows.loc[(rows["algo"] == "ecb_printed") & (rows["tuning"] == "none"), "algo"] = "ecb"
    rows = _one_row_each(rows.sort_values("grid", kind="stable"), [*SAME_SPLIT, "algo"]).sort_index()
    is_whole = rows.groupby([*case, "algo"])["split"].transform("size") == rows["n_wanted"]
    return rows[is_whole].drop(columns="n_wanted")


def arrange(runs: pd.DataFrame, rivals: pd.DataFrame) -> list[Comparison]:
    """A comparison for each protocol. A rival that is also among `runs` counts as those have it."""
    both = pd.concat([runs.assign(is_own=True), rivals.assign(is_own=False)], ignore_index=True)
    both["origin"] = both["origin"].fillna("") if "origin" in both else ""
    was_run = both.groupby(METHOD)["is_own"].transform("any")
    both = with_amounts(both[(both["status"] != "no data") & (both["is_own"] | ~was_run)])
    both = _same_wherever_read(both)
    both = name_sets(_one_row_each(both, [*METHOD, *DRAW]))
    return [_comparison(protocol, rows) for protocol, rows in both.groupby("protocol", sort=False)]


def _same_wherever_read(runs: pd.DataFrame) -> pd.DataFrame:
    """A table is one set, by whichever path it was read."""
    placeless = {
        options: " ".join(part for part in changes(options) if not part.startswith("path="))
        for options in runs["data_options"].unique()
    }
    copies = runs.groupby(["dataset", "data_fingerprint", runs["data_options"].map(placeless).to_numpy()])
    return runs.assign(data_options=copies["data_options"].transform("first"))


def _one_row_each(runs: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The first row that ended well, or else the first."""
    order = (runs["status"] != "ok").sort_values(kind="stable").index
    return runs[~runs.loc[order].duplicated(key).reindex(runs.index)]


def _comparison(protocol: str, runs: pd.DataFrame) -> Comparison:
    runs = runs.assign(method=runs.groupby(METHOD, sort=False).ngroup())
    titles = _titles([MethodKey(*key) for key in runs[METHOD].drop_duplicates().itertuples(index=False)])
    own = runs.loc[runs["is_own"], "method"].unique()
    control = list(titles.values())[own[0]] if len(own) == 1 else None
    # Means are comparable only on the same splits. A failed split stays, so that no method gains by failing.
    n_methods = runs.groupby(CASE)["method"].transform("nunique")
    is_kept = (runs.groupby(DRAW)["method"].transform("size") == n_methods) | (runs["status"] != "ok")
    is_nested = runs.groupby([*DATA, "labels"])["n_unlabeled"].nunique().max() > 1
    found: dict[Amount, dict[str, Results]] = {}
    for key, rows in split_series(runs[is_kept], [*METHOD, *CASE]):
        amount = Amount(key["labels"], key["n_unlabeled"] if is_nested else None)
        method = MethodKey(*(key[name] for name in METHOD))
        result = Result(protocol, key["dataset"], method.algo, method.variant, method.tuning, rows=rows)
        found.setdefault(amount, {}).setdefault(titles[method], Results()).append(result)
    contests = {amount: _contest(protocol, found[amount], control) for amount in sorted(found)}
    return Comparison(protocol, titles, contests, control, int((~is_kept).sum()))


def _titles(methods: Collection[MethodKey]) -> dict[MethodKey, str]:
    """Each method's plain name, and only as much more as it takes to tell it from the others."""
    tunings, scalings = {each.tuning for each in methods}, {each.scaling for each in methods}
    titles: dict[MethodKey, str] = {}
    for method in methods:
        siblings = [each for each in methods if each.algo == method.algo]
        name = method_title(method.algo, tuning=method.tuning)
        parts = [name, *distinguishing(method.variant, [each.variant for each in siblings])]
        if len(tunings) > 1:
            parts.append(SHORT_TUNINGS[method.tuning])
        if method.grid == "paper":
            parts.append("full grid")
        if len(scalings) > 1:
            parts.append(f"scaling={method.scaling}")
        if method.origin:
            parts.append(f"from {method.origin}")
        if ", ".join(parts) in titles.values():  # a user's method may be named like the title of another
            parts.append(method.algo)
        titles[method] = ", ".join(parts)
    return titles


def _contest(protocol: str, found: dict[str, Results], control: str | None) -> Contest:
    methods = {title: MethodResults(title, results) for title, results in found.items()}
    sets = [set(results.distinct("dataset")) for results in found.values()]
    datasets = Results(result for results in found.values() for result in results).distinct("dataset")
    # Means and ranks cover the sets that every method ran on, if there are any.
    absent = set(datasets) - shared if (shared := set.intersection(*sets)) else set()
    test = corrected_test if protocol == "inductive" else paired_test
    contest = Contest(datasets, list(methods.values()), methods.get(control or ""), test, absent)
    if control is None and contest.ranking:
        best = min(contest.ranked, key=lambda each: (contest.rank_of(each), each.mean(contest.scored)))
        return replace(contest, control=best)
    return contest
