"""Several methods on the same data sets: their errors, marks against a control, tallies and ranks."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ecb.bench.protocols import FOLDS
from ecb.report.naming import method_title, set_title
from ecb.report.results import Result, Results, quoted
from ecb.report.stats import LEVEL, LOSS, ROUNDING, TIE, WIN, Ranking, nemenyi, paper_outcome, rank, tally
from ecb.report.table import Cell, Table

MARKS = {WIN: "●", TIE: "", LOSS: "○"}
# The control's outcome against a rival on one set, or None if their splits allow no test.
Test = Callable[[Result, Result], int | None]


def paired_test(control: Result, rival: Result, test_ratio: float = 0) -> int | None:
    difference = rival.minus(control, test_ratio)
    return difference.outcome if np.isfinite(difference.margin) else None


def corrected_test(control: Result, rival: Result) -> int | None:
    """The paired test, allowing for the training rows that the folds of the inductive protocol share."""
    return paired_test(control, rival, test_ratio=1 / (FOLDS - 1))


def papers_test(control: Result, rival: Result) -> int | None:
    if not np.isfinite(control.spread + rival.spread):
        return None
    n_splits = min(control.n_splits, rival.n_splits)
    return paper_outcome((control.error, control.spread), (rival.error, rival.spread), n_splits)


TEST_NAMES: dict[Test, str] = {
    corrected_test: "corrected t-test",
    paired_test: "paired t-test",
    papers_test: "paper's test",
}


@dataclass(frozen=True, eq=False)
class MethodResults:
    """One method's results on several data sets, and the paper's figures for it."""

    title: str
    results: Results
    quotes: dict[str, float] = field(default_factory=dict)
    is_run: bool = True  # false for a method that is only ever quoted

    @cached_property
    def _by_set(self) -> dict[str, Result]:
        return {result.dataset: result for result in reversed(self.results)}

    def on(self, dataset: str) -> Result:
        return self._by_set.get(dataset) or Result()

    def mean(self, datasets: Sequence[str], measure: str = "error") -> float:
        """NaN unless the method has a complete result on each set."""
        return float(np.mean([self.on(name).mean(measure) for name in datasets] or np.nan))

    def quoted_mean(self, datasets: Sequence[str]) -> float:
        return float(np.mean([self.quotes.get(name, np.nan) for name in datasets] or np.nan))


def method_results(results: Results, algo: str, variant: str = "") -> MethodResults:
    """One method among results that share a protocol, a label amount and a tuning."""
    first = results.one()
    quotes = {} if variant else quoted(first.protocol, first.labels, algo)
    return MethodResults(
        method_title(algo, variant, first.tuning), results.where(algo=algo, variant=variant), quotes
    )


@dataclass(frozen=True)
class Contest:
    """Methods on the same data sets. Each is tested against the `control`, if there is one."""

    datasets: Sequence[str]
    methods: Sequence[MethodResults]
    control: MethodResults | None = None
    test: Test = paired_test  # the one behind the marks
    absent: Collection[str] = ()  # sets that are shown, but kept out of means and ranks

    @cached_property
    def scored(self) -> list[str]:
        """The sets behind means and ranks: those that the control completed, or else any method."""
        by_control = self._completed([self.control]) if self.control else []
        return by_control or self._completed(self.methods)

    def _completed(self, methods: Sequence[MethodResults]) -> list[str]:
        present = (name for name in self.datasets if name not in self.absent)
        return [name for name in present if any(not each.on(name).problem for each in methods)]

    @cached_property
    def ranked(self) -> list[MethodResults]:
        return [each for each in self.methods if np.isfinite(each.mean(self.scored))]

    @cached_property
    def ranking(self) -> Ranking | None:
        errors = np.array([[each.on(name).error for each in self.ranked] for name in self.scored], ndmin=2)
        return rank(errors) if len(self.ranked) > 1 else None

    def named(self, title: str) -> MethodResults:
        """The method of this title, which has no results if it took no part."""
        return next((each for each in self.methods if each.title == title), MethodResults(title, Results()))

    def rank_of(self, method: MethodResults) -> float:
        if not self.ranking or method not in self.ranked:
            return np.nan
        return self.ranking.ranks[self.ranked.index(method)]

    def outcomes(self, rival: MethodResults, test: Test = paired_test) -> dict[str, int]:
        """The control's outcome on each set where both have the splits for a test."""
        if not self.control or rival is self.control:
            return {}
        outcomes = {name: test(self.control.on(name), rival.on(name)) for name in self.datasets}
        return {name: outcome for name, outcome in outcomes.items() if outcome is not None}

    def tally(self, rival: MethodResults, test: Test = paired_test) -> str:
        outcomes = self.outcomes(rival, test)
        return tally(outcomes.values()) if outcomes else ""

    def table(self, title: str, asides: Sequence[MethodResults] = (), spread: bool = True) -> Table:
        """A row a set, then the mean. `asides` are further columns that take no part in the contest."""
        everyone = [*self.methods, *asides]
        if not any(each.results for each in everyone):
            return Table(title)
        columns = [self._column(each, spread) for each in everyone]
        names = [*map(set_title, self.datasets), f"Mean of {len(self.scored)}"]
        n_methods = len(self.methods)
        rows = [
            [Cell(name), *lowest_in_bold(cells[:n_methods]), *cells[n_methods:]]
            for name, *cells in zip(names, *columns, strict=True)
        ]
        return Table(title, ["Data set", *(each.title for each in everyone)], rows, self._notes(spread))

    def _notes(self, spread: bool) -> list[str]:
        splits = Results(result for each in self.methods for result in each.results).count_splits()
        measure = "Mean error (%) ± standard deviation" if spread else "Mean error (%)"
        notes = [f"{measure} over {splits}; the lowest is in bold."]
        if self.control:
            notes.append(
                f"●/○: {self.control.title} is significantly better/worse (two-sided "
                f"{TEST_NAMES[self.test]} at {LEVEL:.0%})."
            )
        return notes

    def full_table(
        self, title: str, asides: Sequence[MethodResults] = (), more: dict[str, list[str]] | None = None
    ) -> Table:
        """The table with Win/Tie/Loss, `more` rows of text, and the mean ranks."""
        table = self.table(title, asides)
        if not table.rows:
            return table
        blanks = [Cell()] * len(asides)
        texts = {"Win/Tie/Loss": [self.tally(each, self.test) for each in self.methods]} | (more or {})
        tallies = [[Cell(name), *map(Cell, row), *blanks] for name, row in texts.items()]
        ranks = [Cell("Mean rank"), *(Cell(value=self.rank_of(each)) for each in self.methods), *blanks]
        return Table(
            title,
            table.header,
            [*table.rows, *tallies, ranks],
            [*table.notes, *self.friedman(has_control=True)],
        )

    def friedman(self, has_control: bool) -> list[str]:
        """A note on the test of the ranks, if there are sets enough for one."""
        if not self.ranking or len(self.scored) < 2:
            return []
        name, difference = self.critical_difference(has_control)
        return [
            f"Friedman test of {len(self.ranked)} methods on {len(self.scored)} sets: "
            f"{self.ranking.significance}; {name} critical difference {difference:.2f}."
        ]

    def critical_difference(self, has_control: bool) -> tuple[str, float]:
        """The test's name and its limit, against a control fixed beforehand or between any two methods."""
        if has_control and self.ranking:
            return "Bonferroni-Dunn", self.ranking.critical_difference
        return "Nemenyi", nemenyi(len(self.scored), len(self.ranked))

    def _column(self, method: MethodResults, spread: bool) -> list[Cell]:
        outcomes = self.outcomes(method, self.test) if method in self.methods else {}
        cells = []
        for name in self.datasets:
            cell = method.on(name).cell() if method.is_run else Cell()
            cells.append(
                cell._replace(
                    text=MARKS[outcomes.get(name, TIE)] + cell.text,
                    spread=cell.spread if spread else np.nan,
                    quoted=method.quotes.get(name, np.nan),
                )
            )
        return [*cells, Cell(value=method.mean(self.scored), quoted=method.quoted_mean(self.scored))]


def lowest_in_bold(cells: Sequence[Cell]) -> list[Cell]:
    values = [cell.value for cell in cells if np.isfinite(cell.value)]
    if len(values) < 2:
        return list(cells)
    return [cell._replace(bold=cell.value < min(values) + ROUNDING) for cell in cells]
