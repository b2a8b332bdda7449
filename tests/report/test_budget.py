import numpy as np
import pandas as pd
import pytest

from ecb.report.budget import budget_tables, random_labels_needed
from ecb.report.render import render
from tests.report.conftest import made_up


def curve(protocol, labels, worth):
    """Made-up errors that fall by ten points each time the labels double."""

    def error(row):
        return 90 - 10 * np.log2(worth * row["labels"]) + 2 * (row["dataset"] == "coil")

    return made_up("budget_numeric", protocol, ["usps", "coil", "susy"], ["ecb_label"], labels, error=error)


RUNS = pd.concat([curve("random_labels", (64, 128, 256), 1), curve("chosen_labels", (32, 64), 2.5)])


def test_the_table_averages_the_sets_and_prices_the_chosen_labels():
    table = budget_tables(RUNS)[0]
    assert table.header == ["Method", "Rows", "32", "64", "128", "256"]
    assert [cell.figure for cell in table.rows[0][2:]] == ["", "31.00", "21.00", "11.00"]
    assert "64 chosen labels do as well as 160 random ones" in table.footnote


@pytest.mark.parametrize("error", [5, 40])
def test_no_price_is_made_up_beyond_the_curve(error):
    assert np.isnan(random_labels_needed({50: 30, 100: 20}, error))


def test_the_table_comes_with_its_figure(tmp_path):
    assert {"budget.md", "budget_curves.png"} <= {path.name for path in render("budget", RUNS, tmp_path)}
