"""Each rule can hold, be refuted, be left open, and decline to judge."""

import pytest

from ecb.report.paper_tables import PAPER_FIVE
from ecb.report.results import paper_sets
from ecb.report.verdicts import Ruling, verdicts

HOLDS, NOT_SHOWN, REFUTED, UNTESTED = Ruling
EXACT = [("ecb", {"pool_size": None})]


def outcome(runs, words):
    (found,) = [verdict.outcome for verdict in verdicts(runs) if words in verdict.claim]
    return found


@pytest.mark.parametrize(
    ("n_sets", "ecb", "expected"),
    [
        (20, 9, [HOLDS, HOLDS, NOT_SHOWN]),
        (20, 12, [REFUTED, HOLDS, NOT_SHOWN]),
        (20, 50, [REFUTED, NOT_SHOWN, NOT_SHOWN]),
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


def test_a_clear_loss_refutes_and_a_wide_interval_does_not(make):
    sets = paper_sets("inductive")

    def error(row):
        swing = 10 if sets.index(row["dataset"]) % 2 else -8
        return {"mcssb": 1, "ecb_printed": 30, "cboost": 30 - swing}.get(row["algo"], 20)

    runs = make("table6", "inductive", sets, PAPER_FIVE, [0.05, 0.1, 0.2], ["cv"], splits=2, error=error)
    assert [outcome(runs, words) for words in ("MCSSB", "CBoost")] == [REFUTED, NOT_SHOWN]


def test_a_steep_slope_through_scattered_times_is_not_shown(make):
    times = {10: 1, 20: 9, 40: 6}
    runs = make(
        "table9", "large_scale", ["covtype"], EXACT, sizes=times, splits=1,
        fit_seconds=lambda row: times[row["amount"]],
    )  # fmt: skip
    assert outcome(runs, "linearly") == NOT_SHOWN


@pytest.mark.parametrize(
    ("rises", "expected"),
    [([2, 2.1, 2.2], HOLDS), ([0, 0.1, 0], REFUTED), ([0, 6, 0], NOT_SHOWN), ([2, 2], UNTESTED)],
)
def test_late_overfitting(make, rises, expected):
    runs = make(
        "fig5", "large_scale", ["shuttle"], ["ecb"], splits=len(rises),
        curve=lambda row: "9 " + "5 " * 60 + str(5 + rises[row["split"]]),
    )  # fmt: skip
    assert outcome(runs, "overfits") == expected


def test_a_lucky_round_is_no_overfitting(make):
    def curve(row):
        return " ".join("2" if step == row["split"] else "5" for step in range(60))

    assert outcome(make("fig5", "large_scale", ["shuttle"], ["ecb"], curve=curve), "overfits") == REFUTED


@pytest.mark.parametrize(
    ("algos", "power", "expected"), [(EXACT, 1, HOLDS), (EXACT, 1.5, REFUTED), (["ecb"], 1, UNTESTED)]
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
    [
        ("covtype", 5, HOLDS),
        ("covtype", 10, NOT_SHOWN),
        ("covtype", 15, REFUTED),
        ("susy", 5, UNTESTED),
        ("shuttle", 5, UNTESTED),
    ],
)
def test_selection(make, dataset, cluster, expected):
    errors = {"selection=random": 20, "selection=kernel": 10, "selection=cluster": cluster}
    algos = [("ecb", dict([variant.split("=")])) for variant in errors]
    runs = make("table8", "large_scale", [dataset], algos, error=lambda row: errors[row["variant"]])
    assert outcome(runs, "selection") == expected


@pytest.mark.parametrize(("slow", "rest", "expected"), [(49, 99, HOLDS), (50, 99, REFUTED), (5, 5, UNTESTED)])
def test_few_rounds(make, slow, rest, expected):
    runs = make(
        "fig5",
        "large_scale",
        ["shuttle"],
        ["ecb"],
        curve=lambda row: "9 " * slow + "5 " * (rest + row["split"]),
    )
    assert outcome(runs, "Few rounds") == expected


@pytest.mark.parametrize(
    ("slope", "splits", "expected"), [(-1, 5, HOLDS), (0, 5, NOT_SHOWN), (1, 5, REFUTED), (-1, 2, UNTESTED)]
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
    assert outcome(more, "less error") == outcome(control, "through the loss") == expected
    assert outcome(control, "less error") == outcome(more, "through the loss") == UNTESTED
