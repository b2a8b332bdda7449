"""The README's headline figures are those of the shipped records."""

from pathlib import Path

import pytest

from ecb.bench.runs import read_runs
from ecb.report.published import SHIPPED_RECORDS
from ecb.report.results import select
from ecb.report.standings import standings

README = Path(__file__).parents[1] / "README.md"


@pytest.fixture(scope="module")
def runs():
    return read_runs(SHIPPED_RECORDS)


@pytest.mark.parametrize(
    ("title", "experiment", "labels"),
    [
        ("7 Chapelle sets, 10 labels", "table3", 10),
        ("7 Chapelle sets, 100 labels", "table4", 100),
        ("20 UCI sets, 10% labels", "table6", 0.1),
        ("6 further sets, 100 labels", "development", 100),
        ("6 confirmation sets, 100 labels", "confirmation", 100),
    ],
)
def test_a_headline_row_shows_the_strongest_rival(runs, title, experiment, labels):
    (line,) = [line for line in README.read_text("utf-8").splitlines() if line.startswith(f"| {title}")]
    cells = [cell.strip(" *") for cell in line.split("|")[2:5]]
    results = [select(runs, experiment).where(labels=labels)]
    untuned = {each.algo: each.error for each in standings(results, ["none"])}
    rival = next(each for each in standings(results) if each.algo != "ecb_plus")
    assert cells == [
        f"{untuned['ecb_plus']:.1f}",
        f"{rival.error:.1f} ({rival.title})",
        f"{untuned['ecb']:.1f}",
    ]
