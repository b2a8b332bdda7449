"""A verdict on each claim of the paper, computed from the records by a stated rule."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from ecb.core.arrays import Array
from ecb.report.contest import method_results
from ecb.report.naming import method_title, set_title
from ecb.report.paper_tables import (
    PAPER_FIVE,
    SHARES,
    inductive_contests,
    pooled_notes,
    selection_contest,
    selection_results,
)
from ecb.report.results import EXACT, Result, Results, paper_sets, select
from ecb.report.standings import paper_settings
from ecb.report.stats import LEVEL, LOSS, TIE, WIN, Difference, paired
from ecb.report.summary import labels_title

MIN_SETS, MIN_SPLITS = 5, 3  # a test on fewer would leave any claim not shown
TOLERANCE = 1.0  # points of error that count as no loss
MAX_EXPONENT = 1.2
FEW_ROUNDS = 50


class Ruling(StrEnum):
    HOLDS = "holds"
    NOT_SHOWN = "not shown"
    REFUTED = "refuted"
    UNTESTED = "could not be tested"


FROM_TEST = {WIN: Ruling.HOLDS, TIE: Ruling.NOT_SHOWN, LOSS: Ruling.REFUTED}


class Check(NamedTuple):
    """What one set, or one share of labels, says about a claim."""

    outcome: Ruling
    evidence: str


class Verdict(NamedTuple):
    claim: str
    outcome: Ruling
    evidence: list[str]
    rule: str


def verdicts(runs: pd.DataFrame) -> list[Verdict]:
    tuned = select(runs, "table6").where(tuning="cv")
    return [
        equals_cboost(runs),
        *(beats(tuned, algo) for algo in ("mcssb", "regboost", "clusterreg")),
        linear_time(runs),
        selection_wins(runs),
        few_rounds(runs),
        overfits_late(runs),
        more_rows_help(runs),
        loss_helps(runs),
    ]


def _every(outcomes: list[Ruling]) -> Ruling:
    """For a claim about all cases, which one counter-example refutes."""
    if Ruling.REFUTED in outcomes:
        return Ruling.REFUTED
    return Ruling.NOT_SHOWN if Ruling.NOT_SHOWN in outcomes else Ruling.HOLDS


def _most(outcomes: list[Ruling]) -> Ruling:
    """For a claim about a tendency: whatever more than half of the cases say."""
    return next((each for each in Ruling if 2 * outcomes.count(each) > len(outcomes)), Ruling.NOT_SHOWN)


def _judge(
    claim: str,
    rule: str,
    checks: Sequence[Check],
    results: Sequence[Result] = (),
    combine: Callable[[list[Ruling]], Ruling] = _every,
) -> Verdict:
    """The checks that could be made decide. Sets that `results` lacks the data for are named."""
    outcomes: list[Ruling] = [check.outcome for check in checks if check.outcome is not Ruling.UNTESTED]
    evidence = [check.evidence for check in checks] or ["Too few complete results"]
    if absent := Results(results).where(problem="no data").distinct("dataset"):
        evidence.append(f"No data: {', '.join(map(set_title, absent))}")
    return Verdict(claim, combine(outcomes) if outcomes else Ruling.UNTESTED, evidence, rule)


def _decide(holds: bool, is_refuted: bool) -> Ruling:
    if holds:
        return Ruling.HOLDS
    return Ruling.REFUTED if is_refuted else Ruling.NOT_SHOWN


def _on_splits(result: Result, outcome: Ruling, evidence: str) -> Check:
    """A check on one set, which counts only if it has splits enough."""
    evidence = f"{set_title(result.dataset)}: {evidence}"
    if result.n_splits < MIN_SPLITS:
        return Check(Ruling.UNTESTED, f"{evidence} (too few splits to test)")
    return Check(outcome, evidence)


def _points(difference: Difference) -> str:
    margin = f" ± {difference.margin:.2f}" if np.isfinite(difference.margin) else ""
    return f"{difference.mean:+.2f}{margin}"


def equals_cboost(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Tables III, IV and VI. For each set, take ECB's error less CBoost's, averaged over the label "
        f"amounts. The claim holds if the 95% interval of the mean over the sets ends below +{TOLERANCE:g} "
        "point, and is refuted if it starts above."
    )
    gaps: dict[str, list[float]] = {}
    for _, results in paper_settings(runs):
        ecb, cboost = (method_results(results.where(tuning="cv"), algo) for algo in ("ecb_printed", "cboost"))
        for name in results.distinct("dataset"):
            if np.isfinite(gap := ecb.on(name).error - cboost.on(name).error):
                gaps.setdefault(name, []).append(gap)
    excess = paired(np.array([np.mean(each) for each in gaps.values()]))
    check = Check(
        _decide(excess.high < TOLERANCE, excess.low > TOLERANCE),
        f"ECB's error less CBoost's is {_points(excess)} points over {len(gaps)} sets",
    )
    return _judge("ECB is as accurate as CBoost", rule, [check] if len(gaps) >= MIN_SETS else [])


def beats(tuned: Results, algo: str) -> Verdict:
    rule = (
        "Table VI, by the paper's own test. At each of the three shares of labels, Friedman's test of its "
        f"five methods must reject at {LEVEL:.0%}, and ECB must lead in mean rank by more than the "
        "Bonferroni-Dunn critical difference. The claim is refuted if the rival so leads at any share."
    )
    claim, checks = f"ECB beats {method_title(algo)}", []
    for share in SHARES.values():
        contest, _ = inductive_contests(tuned.where(labels=share))
        ranking, rival = contest.ranking, contest.methods[PAPER_FIVE.index(algo)]
        if not ranking or len(contest.scored) < MIN_SETS or len(contest.ranked) < len(PAPER_FIVE):
            return _judge(claim, rule, [])
        lead = Difference(
            contest.rank_of(rival) - contest.rank_of(contest.methods[-1]), ranking.critical_difference
        )
        evidence = (
            f"{labels_title(share)}: rank lead {lead.mean:+.2f} (needs {lead.margin:.2f}), "
            f"Win/Tie/Loss {contest.tally(rival)}"
        )
        if ranking.p_value < LEVEL:
            checks.append(Check(FROM_TEST[lead.outcome], evidence))
        else:
            checks.append(Check(Ruling.NOT_SHOWN, f"{evidence}, Friedman does not reject"))
    return _judge(claim, rule, checks)


def linear_time(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Table IX and Fig. 2. On every set, the log-log slope of the exact mode's time over its three "
        f"largest sizes must be at most {MAX_EXPONENT}. The claim is refuted if the 95% interval of a slope "
        "starts above that."
    )
    checks, seen = [], Results()
    for experiment in ("table9", "fig2"):
        exact = select(runs, experiment).where(mode=EXACT)
        seen += exact
        for name in exact.distinct("dataset"):
            results = exact.where(dataset=name)
            if np.isfinite(slope := results.exponent("fit_seconds")):
                lowest = slope - results.exponent_margin("fit_seconds")
                largest, failure = results.by_size()[-1], results.first_failure()
                evidence = f"{set_title(name)}: exponent {slope:.2f} up to {largest.n_unlabeled:,} rows"
                if failure.n_unlabeled:
                    evidence += f" ({failure.problem} at {failure.n_unlabeled:,})"
                checks.append(Check(_decide(slope <= MAX_EXPONENT, lowest > MAX_EXPONENT), evidence))
    return _judge("ECB's time grows at most linearly with the unlabelled rows", rule, checks, seen)


def selection_wins(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Table VIII. On each of the paper's three sets that has records, cluster-based selection must beat "
        "both random and kernel-based selection by the paired t-test. The claim is refuted if it loses to "
        "either. The other large sets do not decide."
    )
    results = selection_results(runs)
    contest, checks = selection_contest(results), []
    random, kernel, cluster = contest.methods
    for name in paper_sets("large_scale"):
        over_random, over_kernel = (rival.on(name).minus(cluster.on(name)) for rival in (random, kernel))
        if np.isfinite(over_random.mean + over_kernel.mean):
            outcome = _every([FROM_TEST[over_random.outcome], FROM_TEST[over_kernel.outcome]])
            leads = f"{_points(over_random)} points over random and {_points(over_kernel)} over kernel-based"
            checks.append(_on_splits(cluster.on(name), outcome, f"lead of {leads}"))
    if contest.tally(random):
        tallies = f"Win/Tie/Loss on all large sets: {contest.tally(random)} and {contest.tally(kernel)}"
        checks += [Check(Ruling.UNTESTED, remark) for remark in (tallies, *pooled_notes(results))]
    return _judge("Cluster-based selection wins", rule, checks, cluster.results)


def _long_runs(results: Results) -> list[Result]:
    """For each set, a result with more than a few rounds: the exact mode's, if it was run."""
    long = Results(result for result in results if result.curves().shape[1] > FEW_ROUNDS)
    by_set = [long.where(dataset=name) for name in long.distinct("dataset")]
    return [(each.where(mode=EXACT) or each).one() for each in by_set]


def _at_best_round(curves: Array) -> Array:
    """Each split's error at the round that is best on the other splits, so that luck does not choose it."""
    others = curves.sum(axis=0) - curves if len(curves) > 1 else curves
    return curves[np.arange(len(curves)), others.argmin(axis=1)]


def few_rounds(runs: pd.DataFrame) -> Verdict:
    rule = (
        f"Fig. 5. On every set, the mean error must come within {TOLERANCE:g} point of its lowest value in "
        f"the first {FEW_ROUNDS} rounds. The claim is refuted if the later rounds gain more than that by the "
        "paired t-test."
    )
    results, checks = select(runs, "fig5").where(algo="ecb"), []
    for result in _long_runs(results):
        curves = result.curves()
        curve = curves.mean(axis=0)
        needed = int(np.argmax(curve <= curve.min() + TOLERANCE)) + 1
        late_gain = paired(_at_best_round(curves[:, :FEW_ROUNDS]) - _at_best_round(curves))
        evidence = (
            f"{set_title(result.dataset)}: round {needed} of {len(curve):,} "
            f"(first {curve[0]:.1f}%, lowest {curve.min():.1f}%, last {curve[-1]:.1f}%)"
        )
        checks.append(Check(_decide(needed <= FEW_ROUNDS, late_gain.low > TOLERANCE), evidence))
    return _judge("Few rounds suffice", rule, checks, results)


def overfits_late(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Fig. 5. For each split, take the last round's error less that of the round which is best on the "
        "other splits. The claim holds if this rise is significant on more than half of the sets. It is "
        f"refuted if on more than half it is not, and its 95% interval ends below {TOLERANCE:g} point."
    )
    results, checks = select(runs, "fig5").where(algo="ecb"), []
    for result in _long_runs(results):
        curves = result.curves()
        rise = paired(curves[:, -1] - _at_best_round(curves))
        evidence = f"rise of {_points(rise)} points by round {curves.shape[1]:,}"
        checks.append(_on_splits(result, _decide(rise.outcome == WIN, rise.high < TOLERANCE), evidence))
    return _judge("ECB overfits in late rounds", rule, checks, results, _most)


def _gain(without: Result, with_rows: Result, how: str) -> list[Check]:
    gain = without.minus(with_rows)
    if np.isnan(gain.mean):
        return []
    return [_on_splits(without, FROM_TEST[gain.outcome], f"gain of {_points(gain)} points {how}")]


def more_rows_help(runs: pd.DataFrame) -> Verdict:
    rule = (
        "Fig. 2. On each set, the exact mode with the most unlabelled rows meets itself with the fewest, by "
        "the paired t-test. The claim holds if it wins on more than half of the sets, and is refuted if it "
        "loses on more than half."
    )
    exact, checks = select(runs, "fig2").where(mode=EXACT), []
    for name in exact.distinct("dataset"):
        if len(sizes := exact.where(dataset=name).by_size()) > 1:
            few, many = sizes[0], sizes[-1]
            checks += _gain(few, many, f"from {few.n_unlabeled:,} to {many.n_unlabeled:,} rows")
    return _judge("More unlabelled rows give less error", rule, checks, exact, _most)


def loss_helps(runs: pd.DataFrame) -> Verdict:
    rule = (
        "On each large set, ECB meets itself with the unlabelled rows dropped from the ensemble's loss "
        "(unlabeled_weight=0), by the paired t-test. The claim holds if it wins on more than half of the "
        "sets, and is refuted if it loses on more than half."
    )
    pool, checks = select(runs, "pool"), []
    for without in (result for result in pool if result.settings.get("unlabeled_weight") == 0):
        alike = pool.where(dataset=without.dataset, mode=without.mode)
        with_rows = next((each for each in alike if each.settings.get("unlabeled_weight") != 0), Result())
        checks += _gain(without, with_rows, "over a loss without them")
    claim = "The unlabelled rows help through the loss (our question; the paper does not test it)"
    return _judge(claim, rule, checks, pool, _most)
