import numpy as np
import pandas as pd
import pytest

from ecb import suggest
from ecb.errors import InputError
from tests.labeling.command import ROWS, column, label
from tests.tables.samples import edited

THREE_GROUPS = np.random.default_rng(0).normal(size=(90, 2)) + 20 * np.eye(3)[np.arange(90) % 3, :2]


@pytest.mark.parametrize("kept", [(), ("oak",), ("oak", "ash", "elm")])
def test_the_command_chooses_the_same_rows(kept):
    label("--suggest", "5", "--seed", "2", content=edited(ROWS, "species", lambda x: x * (x in kept)))
    table = pd.read_csv("in.csv").set_axis(range(100, 160))
    positions = suggest(table.drop(columns="species"), table["species"], 5, random_state=2, algo="logistic")
    assert (positions + 1).tolist() == list(map(int, column("row", "out.suggested.csv")))


@pytest.mark.parametrize("y", [None, np.full(90, -1), np.full(90, np.nan), [None] * 90, [""] * 90])
def test_without_labels_each_group_gets_a_row(y):
    assert sorted(suggest(THREE_GROUPS, y, 3) % 3) == [0, 1, 2]


def test_no_more_than_the_unlabelled_rows():
    y = np.r_[np.arange(87) % 3, -1, -1, -1]
    assert sorted(suggest(THREE_GROUPS, y, 10, algo="1nn")) == [87, 88, 89]
    assert suggest(THREE_GROUPS, None, 0).size == 0


@pytest.mark.parametrize(("y", "n", "message"), [(None, -1, "n must be"), ([0, 1], 2, "there are 2 labels")])
def test_bad_input(y, n, message):
    with pytest.raises(InputError, match=message):
        suggest(THREE_GROUPS, y, n)
