"""Each rule can hold, fail, and decline to judge."""

import pytest

from ecb.report.paper_tables import PAPER_FIVE
from ecb.report.results import paper_sets
from ecb.report.verdicts import FAILS, HOLDS, UNTESTED, verdicts

EXACT = [("ecb", {"pool_size": None})]


def outcome(runs, words):
    (found,) = [verdict.outcome for verdict in verdicts(runs) if words in verdict.claim]
    return found


@pytest.mark.parametrize(
    ("n_sets", "ecb", "expected"),
    [
        (20, 9, [HOLDS, HOLDS, FAILS]),
        (20, 12, [FAILS, HOLDS, FAILS]),
        (20, 50, [FAILS] * 3),
        (4, 9, [UNTESTED] * 3),
    ],
)
def test_claims_on_accuracy(make, n_sets, ecb, expected):
    errors = dict(zip(PAPER_FIVE, [40, 30, ecb + 0.5, 10, ecb], strict=True))
    runs = make(
        "table6", "inductive", paper_sets("inductive")[:n_sets], errors, [0.05, 0.1, 0.2], ["cv", "oracle"],
        splits=2,
        error=lambda row: 0 if row["tuning"] == "oracle" else errors[row["algo"]],
    )  # fmt: skip
    assert [outcome(runs, words) for words in ("CBoost", "MCSSB", "ClusterReg")] == expected


@pytest.mark.parametrize(
    ("algos", "power", "expected"), [(EXACT, 1, HOLDS), (EXACT, 1.5, FAILS), (["ecb"], 1, UNTESTED)]
)
def test_linear_time_is_judged_on_the_exact_mode(make, algos, power, expected):
    runs = make(
        "table9",
        "large_scale",
        ["covtype"],
        algos,
        sizes=[10, 20, 40],
        fit_seconds=lambda row: row["amount"] ** power,
    )
    assert outcome(runs, "linearly") == expected


@pytest.mark.parametrize(
    ("dataset", "cluster", "expected"),
    [("covtype", 5, HOLDS), ("covtype", 15, FAILS), ("susy", 5, UNTESTED), ("shuttle", 5, UNTESTED)],
)
def test_selection(make, dataset, cluster, expected):
    errors = {"selection=random": 20, "selection=kernel": 10, "selection=cluster": cluster}
    algos = [("ecb", dict([variant.split("=")])) for variant in errors]
    runs = make("table8", "large_scale", [dataset], algos, error=lambda row: errors[row["variant"]])
    assert outcome(runs, "selection") == expected


@pytest.mark.parametrize(("slow", "rest", "expected"), [(49, 99, HOLDS), (50, 99, FAILS), (5, 5, UNTESTED)])
def test_few_rounds(make, slow, rest, expected):
    runs = make(
        "fig5",
        "large_scale",
        ["shuttle"],
        ["ecb"],
        curve=lambda row: "9 " * slow + "5 " * (rest + row["split"]),
    )
    assert outcome(runs, "rounds") == expected


@pytest.mark.parametrize(
    ("slope", "splits", "expected"), [(-1, 5, HOLDS), (0, 5, FAILS), (1, 5, FAILS), (-1, 2, UNTESTED)]
)
def test_unlabeled_rows(make, slope, splits, expected):
    more = make(
        "fig2",
        "large_scale",
        ["shuttle"],
        EXACT,
        sizes=[1, 9],
        splits=splits,
        error=lambda row: 20 + slope * row["amount"],
    )
    control = make(
        "pool", "large_scale", ["shuttle"], ["ecb", ("ecb", {"unlabeled_weight": 0})], splits=splits,
        error=lambda row: 20 + slope * (not row["variant"]),
    )  # fmt: skip
    assert outcome(more, "rows help") == outcome(control, "rows help") == expected
