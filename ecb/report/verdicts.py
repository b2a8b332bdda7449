"""A verdict on each claim of the paper, computed from the records by a stated rule."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.report.contest import method_results
from ecb.report.our_tables import paper_settings, pool_default
from ecb.report.paper_tables import PAPER_FIVE, SHARES, inductive_contests, selection_contest
from ecb.report.results import EXACT, Results, method_title, paper_sets, select, set_title
from ecb.report.stats import LEVEL, Difference, paired
from ecb.report.summary import labels_title

HOLDS, FAILS, UNTESTED = "holds", "does not hold", "could not be tested"
MIN_SETS = MIN_SPLITS = 5  # a test on fewer would fail a claim for want of power alone
TOLERANCE = 1.0  # points of error that count as no loss
MAX_EXPONENT = 1.2
FEW_ROUNDS = 50


class Verdict(NamedTuple):
    claim: str
    outcome: str
    evidence: list[str]
    rule: str


def verdicts(runs: pd.DataFrame) -> list[Verdict]:
    tuned = select(runs, "table6").where(tuning="cv")
    rivals = [beats(tuned, algo) for algo in ("mcssb", "regboost", "clusterreg")]
    return [
        equals_cboost(runs),
        *rivals,
        linear_time(runs),
        selection_wins(runs),
        few_rounds(runs),
        unlabeled_help(runs),
    ]


def _judge(
    claim: str, rule: str, passes: list[bool], evidence: list[str], results: Results | None = None
) -> Verdict:
    """The claim holds if every check passes. Sets that `results` lacks the data for are named."""
    absent = (results or Results()).where(problem="no data").distinct("dataset")
    text = evidence if passes else ["Too few complete results"]
    text = text + [f"No data: {', '.join(map(set_title, absent))}"] * bool(absent)
    return Verdict(claim, UNTESTED if not passes else HOLDS if all(passes) else FAILS, text, rule)


def _points(difference: Difference) -> str:
    return f"{difference.mean:+.2f} ± {difference.margin:.2f}"


def equals_cboost(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Tables III, IV and VI. For each set, take ECB's error less CBoost's, averaged over the label "
        f"amounts. The 95% interval of the mean over the sets must end below +{TOLERANCE:g} point."
    )
    gaps: dict[str, list[float]] = {}
    for _, results in paper_settings(runs):
        ecb, cboost = (method_results(results.where(tuning="cv"), algo) for algo in ("ecb_printed", "cboost"))
        for name in results.distinct("dataset"):
            if np.isfinite(gap := ecb.on(name).error - cboost.on(name).error):
                gaps.setdefault(name, []).append(gap)
    difference = paired(np.array([np.mean(each) for each in gaps.values()]))
    passes = [difference.mean + difference.margin < TOLERANCE] if len(gaps) >= MIN_SETS else []
    evidence = [f"ECB's error less CBoost's is {_points(difference)} points over {len(gaps)} sets"]
    return _judge("ECB is as accurate as CBoost", rule, passes, evidence)


def beats(tuned: Results, algo: str) -> Verdict:
    rule = (
        "Table VI, by the paper's own test. At each of the three shares of labels, Friedman's test of its "
        f"five methods must reject at {LEVEL:.0%}, and ECB must lead in mean rank by more than the "
        "Bonferroni-Dunn critical difference."
    )
    claim, passes, evidence = f"ECB beats {method_title(algo)}", [], []
    for share in SHARES.values():
        contest, _ = inductive_contests(tuned.where(labels=share))
        ranking, rival = contest.ranking, contest.methods[PAPER_FIVE.index(algo)]
        if not ranking or len(contest.scored) < MIN_SETS or len(contest.ranked) < len(PAPER_FIVE):
            return _judge(claim, rule, [], [])
        lead = contest.rank_of(rival) - contest.rank_of(contest.methods[-1])
        passes.append(ranking.p_value < LEVEL and lead > ranking.critical_difference)
        evidence.append(
            f"{labels_title(share)}: rank lead {lead:+.2f} (needs {ranking.critical_difference:.2f}), "
            f"Win/Tie/Loss {contest.tally(rival)}" + ", Friedman does not reject" * (ranking.p_value >= LEVEL)
        )
    return _judge(claim, rule, passes, evidence)


def linear_time(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Table IX and Fig. 2. On every set, the log-log slope of the exact mode's time over its three "
        f"largest sizes must be at most {MAX_EXPONENT}."
    )
    passes, evidence, seen = [], [], Results()
    for experiment in ("table9", "fig2"):
        exact = select(runs, experiment).where(mode=EXACT)
        seen += exact
        for name in exact.distinct("dataset"):
            results = exact.where(dataset=name)
            if np.isfinite(slope := results.exponent("fit_seconds")):
                passes.append(slope <= MAX_EXPONENT)
                end = results.first_failure()
                evidence.append(
                    f"{set_title(name)}: exponent {slope:.2f} up to {results.by_size()[-1].n_unlabeled:,} "
                    "rows" + (f" ({end.problem} at {end.n_unlabeled:,})" if end.n_unlabeled else "")
                )
    return _judge("ECB's time grows at most linearly with the unlabelled rows", rule, passes, evidence, seen)


def selection_wins(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Table VIII. On each of the paper's three sets that has records, cluster-based selection must beat "
        "both random and kernel-based selection by the paired t-test. The other large sets do not decide."
    )
    contest, passes, evidence = selection_contest(runs), [], []
    random, kernel, cluster = contest.methods
    for name in contest.datasets:
        leads = [rival.on(name).minus(cluster.on(name)) for rival in (random, kernel)]
        is_testable = cluster.on(name).n_splits >= MIN_SPLITS and all(
            np.isfinite(lead.margin) for lead in leads
        )
        if name in paper_sets("large_scale") and is_testable:
            passes.append(all(lead.outcome == 1 for lead in leads))
            evidence.append(
                f"{set_title(name)}: lead of {_points(leads[0])} points over random and {_points(leads[1])} "
                "over kernel-based"
            )
    evidence.append(f"Win/Tie/Loss on all large sets: {contest.tally(random)} and {contest.tally(kernel)}")
    return _judge("Cluster-based selection wins", rule, passes, evidence, cluster.results)


def few_rounds(runs: pd.DataFrame) -> Verdict:
    rule = (
        f"Fig. 5. On every set, the mean error must come within {TOLERANCE:g} point of its lowest value "
        f"in the first {FEW_ROUNDS} rounds."
    )
    results, passes, evidence = select(runs, "fig5").where(algo="ecb"), [], []
    for name in results.distinct("dataset"):
        curve = results.one(dataset=name).curves().mean(axis=0)
        if len(curve) > FEW_ROUNDS:
            needed = int(np.argmax(curve <= curve.min() + TOLERANCE)) + 1
            passes.append(needed <= FEW_ROUNDS)
            evidence.append(
                f"{set_title(name)}: round {needed} of {len(curve):,} "
                f"(first {curve[0]:.1f}%, lowest {curve.min():.1f}%, last {curve[-1]:.1f}%)"
            )
    return _judge("Few rounds suffice", rule, passes, evidence, results)


def unlabeled_help(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Two comparisons on each large set: the exact mode with the most unlabelled rows against the fewest "
        "(Fig. 2), and the default against unlabeled_weight=0, which drops them from the ensemble's loss. Of "
        f"those with at least {MIN_SPLITS} splits, more than half must show a gain by the paired t-test."
    )
    exact, pool, pairs = select(runs, "fig2").where(mode=EXACT), select(runs, "pool"), []
    for name in exact.distinct("dataset"):
        if len(sizes := exact.where(dataset=name).by_size()) > 1:
            few, many = sizes[0], sizes[-1]
            pairs.append((few, many, f"from {few.n_unlabeled:,} to {many.n_unlabeled:,} rows"))
    for result in pool:
        if result.settings.get("unlabeled_weight") == 0:
            pairs.append(
                (result, pool_default(pool.where(dataset=result.dataset)), "over unlabeled_weight=0")
            )
    gains, evidence = [], []
    for without, with_rows, how in pairs:
        if np.isfinite((gain := without.minus(with_rows)).mean):
            is_tested = without.n_splits >= MIN_SPLITS
            gains += [gain.outcome == 1] * is_tested
            size = _points(gain) if is_tested else f"{gain.mean:+.2f}"
            line = f"{set_title(without.dataset)}: gain of {size} points {how}"
            evidence.append(line + " (too few splits to test)" * (not is_tested))
    return _judge(
        "Unlabelled rows help", rule, [2 * sum(gains) > len(gains)] if gains else [], evidence, exact
    )
