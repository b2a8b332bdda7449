"""Check the error estimate against the true error, on real sets labelled in the ways that people use."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from ecb import TableClassifier, suggest
from ecb.core.arrays import Array
from ecb.core.workspace import sharing
from ecb.datasets import load
from ecb.errors import MissingDataError

SETS = (
    *("usps", "coil", "vehicle", "yeast", "pima", "contraceptive", "german", "page_blocks", "splice"),
    *("nursery", "shuttle", "covtype", "adult", "taxis", "mammography", "sms_spam"),
)
N_ROWS = 1500  # of each set; the smallest leaves 668 unlabelled rows to measure the error on
N_LABELS = 100
BATCH = 20
COMMON_CLASS = 0.04  # only a class with this share of the rows is left out


@dataclass(frozen=True)
class Draw:
    """A set's rows in a random order."""

    frame: pd.DataFrame
    truth: Array
    order: Array
    algo: str
    seed: int

    def targets(self, labeled: Array) -> Array:
        return np.where(np.isin(np.arange(len(self.truth)), labeled), self.truth, -1)


def random_rows(draw: Draw) -> Array:
    return draw.order[:N_LABELS]


def suggested(draw: Draw) -> Array:
    """Twenty random labels, then four rounds of suggestions."""
    return _add_suggestions(draw, draw.order[:BATCH])


def suggested_from_nothing(draw: Draw) -> Array:
    return _add_suggestions(draw, draw.order[:0])


def _add_suggestions(draw: Draw, labeled: Array) -> Array:
    while len(labeled) < N_LABELS:
        labeled = np.r_[labeled, suggest(draw.frame, draw.targets(labeled), BATCH, random_state=draw.seed)]
    return labeled


def repeated(draw: Draw) -> Array:
    """Other random rows, each once, twice or three times."""
    copies = np.random.default_rng(draw.seed).integers(1, 4, N_LABELS)
    return np.repeat(draw.order[-N_LABELS:], copies)


def balanced(draw: Draw) -> Array:
    """As many rows of each class, but at most half of it."""
    classes = draw.truth[draw.order]
    ranks = pd.Series(classes).groupby(classes).cumcount().to_numpy()
    allowed = ranks < np.bincount(classes)[classes] / 2
    return draw.order[allowed][np.argsort(ranks[allowed], kind="stable")[:N_LABELS]]


def sorted_block(draw: Draw) -> Array:
    """The top of the table, sorted by a random column that leaves two classes there."""
    for name in np.random.default_rng(draw.seed).permutation(draw.frame.columns):
        top = draw.frame[name].iloc[draw.order].sort_values(kind="stable").index[:N_LABELS].to_numpy()
        if len(np.unique(draw.truth[top])) > 1:
            return top
    return draw.order[:0]


def class_left_out(draw: Draw) -> Array:
    """Random rows of all but one common class, which the draws take in turn. Empty with two classes."""
    common = np.flatnonzero(np.bincount(draw.truth) >= COMMON_CLASS * len(draw.truth))
    left_out = common[draw.seed % len(common)]
    return draw.order[draw.truth[draw.order] != left_out][: N_LABELS if len(common) > 2 else 0]


WAYS: dict[str, Callable[[Draw], Array]] = {
    "random": random_rows,
    "suggested": suggested,
    "suggested from nothing": suggested_from_nothing,
    "repeated rows": repeated,
    "balanced by hand": balanced,
    "sorted block": sorted_block,
    "class left out": class_left_out,
}


def measure(draw: Draw, labeled: Array) -> dict[str, float]:
    """The true error on the other rows, beside the estimate. A row that is named twice stands twice."""
    others = np.setdiff1d(draw.order, labeled)
    rows = np.r_[labeled, others]
    model = TableClassifier(draw.algo, random_state=draw.seed)
    model.fit(draw.frame.iloc[rows], np.r_[draw.truth[labeled], np.full(len(others), -1)])
    low, high = model.error_interval_
    error = np.mean(model.transduction_[len(labeled) :] != draw.truth[others])
    return {"error": error, "estimate": model.error_estimate_, "low": low, "high": high}


def check_set(name: str, algo: str, seeds: range) -> list[dict[str, object]]:
    try:
        X, y = load(name)
    except MissingDataError:
        print(f"{name}: no data")
        return []
    rows = np.random.default_rng(seeds.start).permutation(np.flatnonzero(y >= 0))[:N_ROWS]
    frame = pd.DataFrame(X).iloc[rows].reset_index(drop=True)
    runs: list[dict[str, object]] = []
    for seed in seeds:
        draw = Draw(frame, y[rows], np.random.default_rng(seed).permutation(len(rows)), algo, seed)
        with sharing():
            for way, choose in WAYS.items():
                if len(np.unique(draw.truth[labeled := choose(draw)])) > 1:
                    runs.append({"set": name, "way": way} | measure(draw, labeled))
    return runs


def summarize(runs: pd.DataFrame) -> pd.Series:
    withheld = runs["estimate"].isna()
    given = runs[~withheld]
    shares = {
        "true error": runs["error"].mean(),
        "holds or withheld": (withheld | runs["error"].between(runs["low"], runs["high"])).mean(),
        "withheld": withheld.mean(),
        "mean miss": (given["estimate"] - given["error"]).abs().mean(),
        "mean width": (given["high"] - given["low"]).mean(),
    }
    return pd.Series(
        {"sets": runs["set"].nunique(), "runs": len(runs)} | {k: 100 * v for k, v in shares.items()}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algo", default="ecb_plus", help="the method whose error is estimated")
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seed", type=int, default=200, help="of the first draw")
    parser.add_argument("--draws", type=int, default=4)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.draws)
    found = Parallel(-1)(delayed(check_set)(name, args.algo, seeds) for name in args.sets)
    runs = pd.DataFrame([run for runs in found for run in runs])
    table = pd.DataFrame({way: summarize(runs[runs["way"] == way]) for way in WAYS}).T
    print(table.astype({"sets": int, "runs": int}).to_string(float_format="{:.1f}".format))


if __name__ == "__main__":
    main()
