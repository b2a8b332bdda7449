"""The table of runs as results: each holds the splits of one method on one data set."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import linregress

from ecb.bench.runs import SERIES
from ecb.core.arrays import Array
from ecb.report.naming import listed, method_title, name_sets, settings_in_words
from ecb.report.published import published
from ecb.report.stats import Difference, paired, t_quantile
from ecb.report.summary import SAME_PAPER_ROW, count_problems
from ecb.report.table import TRIVIAL, Cell

LARGE = ("secstr", "acoustic", "shuttle", "covtype", "hepmass", "susy")
REFERENCES = ("logistic", "svm", "forest", "self_training", "label_spreading")
EXACT, POOLED = "ECB, all rows (exact)", "ECB, bounded pool (default)"
FULL_GRID = "on the full grid"
TRIVIAL_MARGIN = 0.1  # points of error
SLOPE_SIZES = 3  # only the largest sizes show the growth; fixed costs hide it at the others
SPLITS_A_SEED = 10**6  # more than any run has, so that a seed and a split make one number
FACTS = ("protocol", "dataset", "algo", "variant", "tuning", "labels", "n_unlabeled")
NUMBERS = [
    "error",
    "fold_oracle_error",
    "fit_seconds",
    "predict_seconds",
    "peak_mb",
    "n_rows",
    "n_features",
    "n_classes",
]


@dataclass(frozen=True, eq=False)
class Result:
    """With no rows, it is a result that was not run."""

    protocol: str = ""
    dataset: str = ""
    algo: str = ""
    variant: str = ""
    tuning: str = ""
    labels: float = 0
    n_unlabeled: int = 0  # 0 outside the large-scale protocol
    grid: str = ""  # empty if untuned
    majority_error: float = np.nan
    rows: dict[str, Array] = field(default_factory=lambda: defaultdict(lambda: np.empty(0)))

    @cached_property
    def problem(self) -> str:
        """Why the result is not complete, or ""."""
        return (
            count_problems(self.rows["status"], "{count} of {total} {status}") if self.n_splits else "not run"
        )

    @cached_property
    def error(self) -> float:
        return self.mean("error")

    @cached_property
    def spread(self) -> float:
        return self.deviation("error")

    @cached_property
    def settings(self) -> dict[str, Any]:
        return json.loads(next(iter(self.rows["settings"]), "") or "{}")

    @property
    def n_splits(self) -> int:
        return len(self.rows["status"])

    @property
    def method(self) -> tuple[str, str]:
        return self.algo, self.variant

    @property
    def mode(self) -> str:
        """The method's name where growth matters, which tells ECB's exact mode from its bounded pool."""
        if self.algo != "ecb":
            return method_title(self.algo)
        return EXACT if self.settings.get("pool_size", 0) is None else POOLED

    @property
    def selection(self) -> str:
        return str(self.settings.get("selection", "cluster"))

    def mean(self, measure: str) -> float:
        """NaN unless every split ended well: the others alone would flatter the method."""
        return np.nan if self.problem else float(self.rows[measure].mean())

    def deviation(self, measure: str) -> float:
        return np.nan if self.problem or self.n_splits < 2 else float(self.rows[measure].std(ddof=1))

    def cell(self, measure: str = "error", form: str = ".2f") -> Cell:
        if measure != "error":
            return Cell(self.problem, self.mean(measure), form=form)
        is_trivial = self.algo != "majority" and self.error >= self.majority_error - TRIVIAL_MARGIN
        return Cell(TRIVIAL if is_trivial else self.problem, self.error, self.spread)

    def minus(self, other: "Result", test_ratio: float = 0) -> Difference:
        """This error less the other's, over the draws that they share. `paired` explains `test_ratio`."""
        if self.problem or other.problem:
            return paired(np.empty(0))
        theirs = dict(zip(other.rows["draw"], other.rows["error"], strict=True))
        mine = zip(self.rows["draw"], self.rows["error"], strict=True)
        return paired(np.array([error - theirs[draw] for draw, error in mine if draw in theirs]), test_ratio)

    def curves(self) -> Array:
        """The error after each round, a row a split. A run that stopped early keeps its last error."""
        found = [np.array(text.split(), float) for text in self.rows["curve"] if text and not self.problem]
        length = max(map(len, found), default=0)
        return np.array([np.pad(curve, (0, length - len(curve)), "edge") for curve in found], ndmin=2)


class Results(list[Result]):
    def where(self, **facts: Any) -> "Results":
        found: Iterable[Result] = self
        for name, value in facts.items():
            found = [result for result in found if getattr(result, name) == value]
        return Results(found)

    def one(self, **facts: Any) -> Result:
        return next(iter(self.where(**facts)), Result())

    def distinct(self, fact: str, first: Iterable[Any] = ()) -> list[Any]:
        """The values in `first`, then any others that occur."""
        return list(dict.fromkeys([*first, *(getattr(result, fact) for result in self)]))

    def by_size(self) -> "Results":
        """The complete results, from the fewest unlabelled rows to the most."""
        return Results(sorted(self.where(problem=""), key=lambda result: result.n_unlabeled))

    def first_failure(self) -> Result:
        """The incomplete result with the fewest unlabelled rows."""
        failures = (result for result in self if result.problem)
        return min(failures, key=lambda result: result.n_unlabeled, default=Result())

    def exponent(self, measure: str) -> float:
        """The log-log slope against the unlabelled rows, over the three largest sizes."""
        largest = self.by_size()[-SLOPE_SIZES:]
        sizes = [result.n_unlabeled for result in largest]
        means = [result.mean(measure) for result in largest]
        if len(set(sizes)) < SLOPE_SIZES or not all(value > 0 for value in [*sizes, *means]):
            return np.nan
        slope, _ = np.polyfit(np.log(sizes), np.log(means), 1)
        return float(slope)

    def exponent_margin(self, measure: str) -> float:
        """Half the width of the exponent's 95% interval, from the scatter of the splits about the line."""
        largest = self.by_size()[-SLOPE_SIZES:]
        sizes = np.repeat([each.n_unlabeled for each in largest], [each.n_splits for each in largest])
        values = np.concatenate([each.rows[measure] for each in largest])
        return t_quantile(len(values) - 2) * linregress(np.log(sizes), np.log(values)).stderr

    def count_splits(self) -> str:
        """Such as "10 splits" or "5 to 10 splits", for the complete results."""
        counts = [each.n_splits for each in self.where(problem="")] or [0]
        fewest, most = min(counts), max(counts)
        if fewest < most:
            return f"{fewest} to {most} splits"
        return "1 split" if most == 1 else f"{most} splits"

    def conditions(self) -> str:
        """The splits, and the settings that all these results share, in words."""
        shared = {
            key: value
            for key, value in self.one().settings.items()
            if all((key, value) in each.settings.items() for each in self)
        }
        words = listed(settings_in_words(shared))
        return f"{self.count_splits()} with {words}" if words else self.count_splits()


def select(runs: pd.DataFrame, experiment: str, timing: bool = False) -> Results:
    """An experiment's results. Generated sets are left out, unless they are wanted for their `timing`."""
    floors = _majority_errors(runs)
    runs = runs[runs["experiment"] == experiment]
    if not timing:
        runs = runs[~runs["dataset"].str.startswith("synthetic_")]
    runs = name_sets(with_amounts(runs)).sort_values(["seed", "grid"], kind="stable")
    first: dict[tuple[Any, ...], dict[str, Any]] = {}
    found = Results()
    for key, rows in split_series(runs, [*SERIES, "n_unlabeled"]):
        facts = {name: key[name] for name in FACTS}
        # A further seed, grid or scaling stands as a variant.
        plain = first.setdefault(tuple(facts.values()), key)
        further = [f"{name}={key[name]}" for name in ("seed", "grid", "scaling") if key[name] != plain[name]]
        facts["variant"] = " ".join([key["variant"], *further]).strip().replace("grid=paper", FULL_GRID)
        floor = floors.get((key["protocol"], key["data_fingerprint"], key["labels"]), np.nan)
        found.append(Result(**facts, grid=key["grid"], majority_error=floor, rows=rows))
    return found


def with_amounts(runs: pd.DataFrame) -> pd.DataFrame:
    """With `n_unlabeled` at 0 wherever it was not chosen, but merely follows from the split."""
    return runs.assign(n_unlabeled=runs["n_unlabeled"].where(runs["protocol"] == "large_scale").fillna(0))


def split_series(runs: pd.DataFrame, key: list[str]) -> Iterator[tuple[dict[str, Any], dict[str, Array]]]:
    """Each group's values of `key`, and its rows as `Result` holds them, in order of first appearance."""
    columns = {name: runs[name].to_numpy(float, na_value=np.nan) for name in NUMBERS}
    columns |= {name: runs[name].to_numpy(object) for name in ("status", "settings", "curve")}
    columns["draw"] = runs["seed"].to_numpy(np.int64) * SPLITS_A_SEED + runs["split"].to_numpy(np.int64)
    values = runs[key].to_numpy(object)
    groups = runs.groupby(key, sort=False).indices.values()
    for positions in sorted(groups, key=min):
        rows = {name: column[positions] for name, column in columns.items()}
        yield dict(zip(key, values[positions[0]], strict=True)), rows


def _majority_errors(runs: pd.DataFrame) -> dict[tuple[str, str, float], float]:
    key = ["protocol", "data_fingerprint", "labels"]
    rows = runs.loc[runs["algo"] == "majority", [*key, "split_fingerprint", "error"]].dropna()
    errors = rows.drop_duplicates([*key, "split_fingerprint"]).groupby(key)["error"]
    # A few labels can have the wrong majority, which raises the mean but not the median.
    return dict(np.minimum(errors.mean(), errors.median()).items())


@cache
def paper_sets(protocol: str) -> tuple[str, ...]:
    paper = published()
    return tuple(name for name in paper.loc[paper["protocol"] == protocol, "dataset"].unique() if name)


def quoted(protocol: str, labels: float, algo: str) -> dict[str, float]:
    """The paper's errors by data set. A method that we do not have goes by its printed name."""
    return _quotes().get((protocol, labels, SAME_PAPER_ROW.get(algo, algo)), {})


@cache
def _quotes() -> dict[tuple[str, float, str], dict[str, float]]:
    found: dict[tuple[str, float, str], dict[str, float]] = defaultdict(dict)
    for row in published().dropna(subset="mean").itertuples():
        found[row.protocol, row.labels, row.algo or row.algorithm][row.dataset] = row.mean
    return found
