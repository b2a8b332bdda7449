"""Several methods on the same data sets: their errors, marks against a control, tallies and ranks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ecb.report.results import Result, Results, method_title, quoted, set_title
from ecb.report.stats import LEVEL, Ranking, paper_outcome, rank, tally
from ecb.report.table import Cell, Table

MARKS = {1: "●", 0: "", -1: "○"}


@dataclass(frozen=True, eq=False)
class Entrant:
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


def entrant(results: Results, algo: str, variant: str = "") -> Entrant:
    """One method among results that share a protocol, a label amount and a tuning."""
    first = results.one()
    quotes = {} if variant else quoted(first.protocol, first.labels, algo)
    return Entrant(
        method_title(algo, variant, first.tuning), results.where(algo=algo, variant=variant), quotes
    )


@dataclass(frozen=True)
class Contest:
    datasets: Sequence[str]
    entrants: Sequence[Entrant]
    control: Entrant | None = None

    @cached_property
    def scored(self) -> list[str]:
        """The sets behind means and ranks: those that the control completed, or else any method."""
        for judges in ([self.control] if self.control else [], self.entrants):
            if found := [name for name in self.datasets if any(not each.on(name).problem for each in judges)]:
                return found
        return []

    @cached_property
    def ranked(self) -> list[Entrant]:
        return [each for each in self.entrants if np.isfinite(each.mean(self.scored))]

    @cached_property
    def ranking(self) -> Ranking | None:
        errors = np.array([[each.on(name).error for each in self.ranked] for name in self.scored], ndmin=2)
        return rank(errors) if len(self.ranked) > 1 else None

    def rank_of(self, method: Entrant) -> float:
        return (
            self.ranking.ranks[self.ranked.index(method)]
            if self.ranking and method in self.ranked
            else np.nan
        )

    def outcomes(self, rival: Entrant, as_paper: bool = False) -> dict[str, int]:
        """The control's outcome on each set where both have the splits for a test."""
        found = {}
        for name in self.datasets if self.control and rival is not self.control else []:
            ours, theirs = (self.control or rival).on(name), rival.on(name)
            if as_paper and np.isfinite(ours.spread + theirs.spread):
                n = min(ours.n_splits, theirs.n_splits)
                found[name] = paper_outcome((ours.error, ours.spread), (theirs.error, theirs.spread), n)
            elif not as_paper and np.isfinite((difference := theirs.minus(ours)).margin):
                found[name] = difference.outcome
        return found

    def tally(self, rival: Entrant, as_paper: bool = False) -> str:
        outcomes = self.outcomes(rival, as_paper)
        return tally(outcomes.values()) if outcomes else ""

    def table(self, title: str, asides: Sequence[Entrant] = (), spread: bool = True) -> Table:
        """A row a set, then the mean. `asides` are further columns that take no part in the contest."""
        everyone = [*self.entrants, *asides]
        if not any(each.results for each in everyone):
            return Table(title)
        columns = [self._column(each, spread) for each in everyone]
        names = [*map(set_title, self.datasets), f"Mean of {len(self.scored)}"]
        rows = []
        for name, cells in zip(names, zip(*columns, strict=True), strict=True):
            values = [cell.value for cell in cells[: len(self.entrants)] if np.isfinite(cell.value)]
            best = min(values) if len(values) > 1 else np.nan
            rivals = [cell._replace(bold=cell.value < best + 1e-9) for cell in cells[: len(self.entrants)]]
            rows.append([Cell(name), *rivals, *cells[len(self.entrants) :]])
        splits = Results(result for each in self.entrants for result in each.results).count_splits()
        notes = [f"Mean error (%){' ± standard deviation' * spread} over {splits}; the lowest is in bold."]
        if self.control:
            notes.append(
                f"●/○: {self.control.title} is significantly better/worse (two-sided paired t-test at "
                f"{LEVEL:.0%})."
            )
        return Table(title, ["Data set", *(each.title for each in everyone)], rows, notes)

    def full_table(
        self, title: str, asides: Sequence[Entrant] = (), more: dict[str, list[str]] | None = None
    ) -> Table:
        """The table with Win/Tie/Loss, `more` rows of text, and the mean ranks."""
        table, blanks = self.table(title, asides), [Cell()] * len(asides)
        if not table.rows:
            return table
        texts = {"Win/Tie/Loss": [self.tally(each) for each in self.entrants]} | (more or {})
        rows = [[Cell(name), *map(Cell, row), *blanks] for name, row in texts.items()]
        rows.append([Cell("Mean rank"), *(Cell(value=self.rank_of(each)) for each in self.entrants), *blanks])
        return Table(
            title, table.header, [*table.rows, *rows], [*table.notes, *filter(None, [self.friedman()])]
        )

    def friedman(self) -> str:
        if not self.ranking or len(self.scored) < 2:
            return ""
        return (
            f"Friedman test of {len(self.ranked)} methods on {len(self.scored)} sets: "
            f"{self.ranking.significance}; Bonferroni-Dunn critical difference "
            f"{self.ranking.critical_difference:.2f}."
        )

    def _column(self, method: Entrant, spread: bool) -> list[Cell]:
        outcomes, cells = self.outcomes(method) if method in self.entrants else {}, []
        for name in self.datasets:
            cell = method.on(name).cell() if method.is_run else Cell()
            text = MARKS[outcomes.get(name, 0)] + cell.text
            cells.append(
                Cell(text, cell.value, cell.spread if spread else np.nan, method.quotes.get(name, np.nan))
            )
        return [*cells, Cell(value=method.mean(self.scored), quoted=method.quoted_mean(self.scored))]
