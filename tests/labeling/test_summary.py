import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ecb.labeling.importance import TRIED_COLUMNS, TRIED_ROWS, column_importance
from tests.labeling.command import ROWS, TRUTH, column, label, topic
from tests.tables.samples import edited, plants, save


def shop(n_rows=400, n_labeled=100, share=0.5, gap=6, seed=0):
    """A table in which only `price` tells the classes apart, and its truth."""
    rng = np.random.default_rng(seed)
    rare = rng.random(n_rows) < share
    table = pd.DataFrame(
        {
            "age": rng.normal(size=n_rows).round(3),
            "price": (rng.normal(20, 1, n_rows) + gap * rare).round(2),
            "refund": (rng.random(n_rows) < 0.1) * rng.uniform(1, 9, n_rows).round(2),
            "till": rng.choice(["a", "b", "c"], n_rows),
        }
    )
    truth = np.where(rare, "rare", "usual")
    return table.assign(species=np.where(np.arange(n_rows) < n_labeled, truth, "")), truth


def test_the_summary_agrees_with_the_file():
    table, truth = shop(gap=2.5)
    printed, predicted = label(content=table), np.array(column("predicted"))[100:]
    (line,) = [line for line in printed.splitlines() if line.startswith("Error")]
    error, level, low, high = map(float, re.findall(r"([\d.]+)%", line))
    assert level == 90 and low < error < high and low < 100 * np.mean(predicted != truth[100:]) < high
    for name in ("rare", "usual"):
        count, labels = np.sum(predicted == name), np.sum(truth[:100] == name)
        assert re.search(rf"{name}: {count} rows; held-out recall [89]\d% of {labels} labels", printed)
    assert topic(printed, "Columns").startswith("price") and "no better" not in printed
    assert topic(printed, "Unfamiliar").startswith("0 rows")


def test_a_rare_class_that_is_missed_and_then_hunted():
    table, truth = shop(1500, 300, share=0.05, gap=1.5)
    rare, printed = truth[300:] == "rare", label(content=table)
    assert "no better" in topic(printed, "Majority") and "--balance" in topic(printed, "Predicted")
    assert "is labelled rare" not in printed
    assert np.mean(np.array(column("predicted"))[300:][rare] == "rare") < 0.2
    label("--balance", "--probabilities", content=table)
    output = pd.read_csv("out.csv")
    assert np.mean(output["predicted"][300:][rare] == "rare") > 0.4
    chosen = np.where(output["predicted"] == "rare", output["probability_rare"], output["probability_usual"])
    assert output["confidence"].tolist() == chosen.tolist()


def test_rows_far_from_every_label_are_counted_and_suggested_first():
    table, _ = shop()
    table.loc[250:, "age"] += 12
    printed = label("--suggest", "3", content=table)
    assert "cannot be estimated" in topic(printed, "Error") and "%" not in topic(printed, "Error")
    assert "labelled range of age;" in printed
    assert 150 <= int(re.search(r"speaks for (\d+) of the 300", printed)[1]) < 170
    assert int(column("row", "out.suggested.csv")[0]) > 250


@pytest.mark.parametrize("algo", ["logistic", "ecb_plus"])
def test_wrong_labels_are_listed_for_a_second_look(algo):
    table, truth = shop()
    assert not topic(label("--algo", algo, content=table), "Check")
    rare, usual = np.argmax(truth == "rare"), np.argmax(truth == "usual")
    table.loc[[rare, usual], "species"] = ["usual", "rare"]
    lines = topic(label("--algo", algo, content=table), "Check")
    assert set(re.findall(r"row (\d+) is labelled \w+, but looks like (\w+)", lines)) == {
        (str(rare + 1), "rare"),
        (str(usual + 1), "usual"),
    }


def test_probabilities_sum_to_one_and_are_not_learnt_from():
    label("--probabilities")
    output = pd.read_csv("out.csv")
    probabilities = output[["probability_ash", "probability_elm", "probability_oak"]]
    assert probabilities.sum(axis=1).tolist() == pytest.approx([1] * 60, abs=3e-4)
    assert probabilities.idxmax(axis=1).str.removeprefix("probability_").tolist() == TRUTH
    assert probabilities.max(axis=1).tolist() == output["confidence"].tolist()
    assert topic(label(content=output), "Numbers") == "length, width"


def test_a_labelled_further_file_scores_the_models_own_predictions():
    rows = plants(every=1)
    for row in rows[4:7]:
        row[-1] = "yew"
    save(Path("new.csv"), rows)
    score = topic(label("--apply", "new.csv"), "Score")
    assert "5.0% error, 3 wrong of 60 labelled rows, of which 15 repeat" in score
    save(Path("new.csv"), edited(ROWS, "species", lambda _: ""))
    assert not topic(label("--apply", "new.csv"), "Score")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("price", lambda values: values * 100),
        ("age", lambda values: values / 100),
        ("refund", lambda values: values * 100),
        ("price", lambda values: ""),
        ("price", lambda values: values.where(values.index % 2 == 0)),
        ("till", lambda values: ""),
        ("till", lambda values: "a"),
    ],
)
def test_a_shifted_column_is_named_and_no_other(name, change):
    further = shop(seed=1)[0].drop(columns="species")
    further.assign(**{name: change(further[name])}).to_csv("new.csv", index=False)
    notes = topic(label("--apply", "new.csv", content=shop()[0]), "Note")
    assert re.findall(r"new.csv: column '(\w+)'", notes) == [name]


def test_further_files_of_the_same_kind_raise_no_alarm():
    names = [f"new{n_rows}.csv" for n_rows in (1, 3, 20, 6000)]
    for seed, name in enumerate(names, 1):
        shop(int(name[3:-4]), seed=seed)[0].to_csv(name, index=False)
    assert "column" not in topic(label("--apply", *names, content=shop()[0]), "Note")


def test_text_without_an_embedding_mentions_it():
    words = {
        "oak": "lobed leaves and acorns",
        "ash": "black buds and keys",
        "elm": "rough and toothed leaves",
    }
    table = [
        ["about", "species"],
        *([f"{words[k]}, tree {row[0]}", row[-1]] for k, row in zip(TRUTH, ROWS[1:], strict=True)),
    ]
    assert "--embed" in topic(label(content=table), "Text") and column("predicted") == TRUTH
    assert "--embed" not in label()


def test_shuffling_a_wide_table_is_bounded_and_finds_the_column_in_use():
    X, predicted = np.random.default_rng(0).normal(size=(2000, 300)), []

    def predict(rows):
        predicted.append(len(rows))
        return (rows[:, 250] + rows[:, 251] > 0).astype(int)

    shares = column_importance(predict, X, [f"x{i // 2}" for i in range(300)], seed=0)
    assert shares == {"x125": pytest.approx(0.5, abs=0.08)}  # a shuffled row agrees by chance alone
    assert sum(predicted) == TRIED_ROWS * (TRIED_COLUMNS + 1)
