"""The tables and figures in which any run of two or more methods ends."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from ecb.report.contest import (
    TEST_NAMES,
    Contest,
    MethodResults,
    lowest_in_bold,
    paired_test,
    papers_test,
)
from ecb.report.naming import TUNINGS, changes, distinguishing, listed, method_title, set_title
from ecb.report.own_runs import Comparison, MethodKey, arrange
from ecb.report.stats import LEVEL, holm, wilcoxon
from ecb.report.table import Cell, Table, markdown, write_tables

MIN_CURVE_POINTS = 3
MIN_WILCOXON_SETS = 6  # on fewer, even a win on every set has p above 5%
# How the user would ask for a method again.
Spell = Callable[[MethodKey], str]


@dataclass(frozen=True)
class Findings:
    summary: str  # Markdown; empty if there were no two methods to compare
    winners: list[tuple[str, str]]  # for each method that was swept, a sentence and its best settings
    paths: list[Path]


def compare(runs: pd.DataFrame, rivals: pd.DataFrame, folder: Path, spell: Spell) -> Findings:
    """Write the tables and the ranks if there are several methods, and the curve if several amounts."""
    comparisons = [each for each in arrange(runs, rivals) if each.contests]
    contested = [each for each in comparisons if len(each.titles) > 1]
    curves = [each for each in comparisons if _count_label_amounts(each) >= MIN_CURVE_POINTS]
    summaries, winners, tables, paths = [], [], [], []
    for comparison in contested:
        overview, best = _overview(comparison), _winners(comparison, spell)
        summaries.append(markdown(overview))
        winners += best
        notes = [*overview.notes, *(f"{sentence} {settings}" for sentence, settings in best)]
        tables += [replace(overview, notes=notes), *_details(comparison)]
    if contested or curves:
        from ecb.report import own_figures  # matplotlib is slow to import

        paths += write_tables("comparison", tables, folder) if tables else []
        paths += own_figures.write(contested, curves, folder)
    return Findings("\n".join(summaries), winners, paths)


def _count_label_amounts(comparison: Comparison) -> int:
    return len({amount.labels for amount, contest in comparison.contests.items() if contest.scored})


def _heading(comparison: Comparison) -> str:
    protocol = comparison.protocol.replace("_", "-").capitalize()
    tunings = {method.tuning for method in comparison.titles}
    return f"{protocol} error, {TUNINGS[tunings.pop()]}" if len(tunings) == 1 else f"{protocol} error"


def _overall_error(comparison: Comparison, title: str) -> float:
    """The mean over the amounts of labels; NaN unless the method completed each that any method did."""
    contests = [contest for contest in comparison.contests.values() if contest.ranked]
    return float(np.mean([contest.named(title).mean(contest.scored) for contest in contests] or np.nan))


def _best_first(comparison: Comparison) -> list[MethodKey]:
    errors = [_overall_error(comparison, title) for title in comparison.titles.values()]
    methods = list(comparison.titles)
    return [methods[position] for position in np.argsort(errors, kind="stable")]  # NaN sorts last


def _overview(comparison: Comparison) -> Table:
    """A row a method, best first."""
    titles = [comparison.titles[method] for method in _best_first(comparison)]
    columns = {}
    for amount, contest in comparison.contests.items():
        heading = f"{amount.title}, {len(contest.scored)}/{len(contest.datasets)} sets"
        columns[heading] = [_overview_cell(contest, contest.named(title)) for title in titles]
    if len(columns) > 1:
        columns["Mean"] = [Cell(value=_overall_error(comparison, title)) for title in titles]
    rows = list(zip(map(Cell, titles), *map(lowest_in_bold, columns.values()), strict=True))
    return Table(_heading(comparison), ["Method", *columns], rows, _overview_notes(comparison))


def _overview_cell(contest: Contest, method: MethodResults) -> Cell:
    mean, rank = method.mean(contest.scored), contest.rank_of(method)
    if np.isnan(mean):
        return Cell("incomplete" if method.results else "not run")
    parts = [f"({rank:.1f})" if np.isfinite(rank) else "", contest.tally(method, contest.test)]
    return Cell(" ".join(filter(None, parts)), mean)


def _overview_notes(comparison: Comparison) -> list[str]:
    contests = list(comparison.contests.values())
    control = comparison.control or "the best-ranked method"
    notes = [
        "Mean error (%) over the sets and all seeds, the mean rank in parentheses, and the Win/Tie/Loss of "
        f"{control} against each other one by the {TEST_NAMES[contests[0].test]}."
    ]
    for algo in dict.fromkeys(method.algo for method in comparison.titles):
        variants = [method.variant for method in comparison.titles if method.algo == algo]
        own = distinguishing(variants[0], variants)
        if shared := [part for part in changes(variants[0]) if part not in own]:
            notes.append(f"{method_title(algo)} has {listed(shared)}.")
    if any(method.tuning == "oracle" for method in comparison.titles):
        notes.append("An oracle chooses settings on the test rows, so it is optimistic.")
    if absent := sorted({set_title(name) for contest in contests for name in contest.absent}):
        notes.append(f"Not every method ran on {listed(absent)}, which means and ranks leave out.")
    if comparison.n_unshared:
        notes.append(f"{comparison.n_unshared:,} results are left out, as other methods lack their splits.")
    return notes


def _winners(comparison: Comparison, spell: Spell) -> list[tuple[str, str]]:
    """The best variant of each method that ran with several."""
    sweeps: dict[MethodKey, list[MethodKey]] = {}
    for method in _best_first(comparison):
        sweeps.setdefault(method._replace(variant="", origin=""), []).append(method)
    winners = []
    for best, *others in sweeps.values():
        is_swept = any(other.variant != best.variant for other in others)
        if is_swept and np.isfinite(error := _overall_error(comparison, comparison.titles[best])):
            sentence = (
                f"The best of {len(others) + 1} settings of {method_title(best.algo)} has {error:.2f}% "
                "error, which is optimistic because it was picked on the test rows:"
            )
            winners.append((sentence, spell(best)))
    return winners


def _details(comparison: Comparison) -> list[Table]:
    tables = []
    for amount, contest in comparison.contests.items():
        title = f"{_heading(comparison)}, {amount.title}"
        by_set = contest.table(title)
        is_wide = len(contest.methods) > len(contest.datasets)
        tables.append(by_set.transposed("Method") if is_wide else by_set)
        if contest.control:
            tables.append(_tests(f"{title}: tests", contest, has_control=bool(comparison.control)))
    return tables


def _tests(title: str, contest: Contest, has_control: bool) -> Table:
    """A row a method: its rank, and every test of the control against it."""
    assert contest.control
    tests = list(dict.fromkeys([contest.test, paired_test, papers_test]))
    p_values = wilcoxon_against_control(contest, has_control)
    unranked = [each for each in contest.methods if each not in contest.ranked]
    rows = [
        [
            Cell(each.title),
            Cell(value=each.mean(contest.scored)),
            Cell(value=contest.rank_of(each)),
            _p_cell(p_values.get(each, np.nan)),
            *(Cell(contest.tally(each, test)) for test in tests),
        ]
        for each in [*sorted(contest.ranked, key=contest.rank_of), *unranked]
    ]
    header = ["Method", "Mean error", "Mean rank", "Wilcoxon-Holm p"]
    header += [TEST_NAMES[test].capitalize() for test in tests]
    family = "the comparisons with it" if has_control else "all pairs, since it was picked as the best"
    notes = [
        f"{contest.control.title} against each method. Wilcoxon's signed-ranks test is across the sets, with "
        f"Holm's correction for {family}; * marks p below {LEVEL:g}.",
        f"The t-tests are within each set, and give its Win/Tie/Loss at {LEVEL:.0%}. The paper's is "
        "one-sided and unpaired.",
    ]
    if contest.test is not paired_test:
        notes.append("The corrected one (Nadeau and Bengio) allows for folds that share training rows.")
    if len(contest.scored) < MIN_WILCOXON_SETS:
        notes.append(f"Wilcoxon's test cannot reject on fewer than {MIN_WILCOXON_SETS} sets.")
    return Table(title, header, rows, [*notes, *contest.friedman(has_control)])


def wilcoxon_against_control(contest: Contest, has_control: bool) -> dict[MethodResults, float]:
    """Holm's p-value for each ranked rival. A control that was picked as the best pays for all pairs."""
    errors = {each: np.array([each.on(name).error for name in contest.scored]) for each in contest.ranked}
    pairs = [pair for pair in combinations(errors, 2) if contest.control in pair or not has_control]
    adjusted = holm(np.array([wilcoxon(errors[one] - errors[other]) for one, other in pairs]))
    return {
        other if one is contest.control else one: float(p_value)
        for (one, other), p_value in zip(pairs, adjusted, strict=True)
        if contest.control in (one, other)
    }


def _p_cell(p_value: float) -> Cell:
    return Cell("*" if p_value < LEVEL else "", p_value, form=".2g")
