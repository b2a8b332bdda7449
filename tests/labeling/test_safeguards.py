"""Typed work survives a run, and marks, new categories and copies of the target do not mislead it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from ecb import TableClassifier, suggest
from ecb.tables import cells, survey
from ecb.tables.options import Options
from tests.labeling.command import column, label, topic

SHEET = "out.suggested.csv"
CLASS = np.arange(40) % 2
TRUTH = np.array(["a", "b"])[CLASS]


def table(names=("a", "b"), n_labels=12, blank=None):
    x = CLASS * 9 + np.random.default_rng(0).normal(size=len(CLASS))
    species = [names[code] if row < n_labels else blank for row, code in enumerate(CLASS)]
    return pd.DataFrame({"x": x.round(3), "species": species})


def fill(**columns):
    pd.read_csv(SHEET, dtype=str).assign(**columns).to_csv(SHEET, index=False)
    return Path(SHEET).read_bytes()


@pytest.mark.parametrize(
    ("typed_into", "then"), [("species", ["--target", "use"]), ("use", []), ("use", ["--answers", SHEET])]
)
def test_a_sheet_filled_in_another_column_is_kept(typed_into, then):
    content = table(n_labels=0).assign(use=None)
    label("--suggest", "2", content=content)
    filled = fill(**{typed_into: "a"})
    label("--suggest", "2", *then, content=content)
    assert Path("out.suggested.edited.csv").read_bytes() == filled


def test_a_filled_sheet_is_the_remedy_and_is_never_an_applied_output():
    content = table(n_labels=0)
    label("--suggest", "2", content=content)
    filled = fill(species=["a", "b"])
    with pytest.raises(SystemExit, match=f"no labels.*--answers {SHEET}"):
        label(content=content)
    content.to_csv("suggested.csv", index=False)
    with pytest.raises(SystemExit, match="never overwritten"):
        label("--answers", SHEET, "--apply", "suggested.csv", content=content)
    assert Path(SHEET).read_bytes() == filled


def test_answers_that_look_like_numbers_stay_text_in_a_workbook():
    content = table(("1.10", "2.50"))
    Path("typed.csv").write_text("row,species\n21,1.10\n22,2.50\n")
    label("-o", "out.xlsx", "--answers", "typed.csv", "--suggest", "1", content=content)
    sheet = pd.read_excel("out.suggested.xlsx", dtype=object, engine="calamine")
    assert sheet["species"][:2].tolist() == ["1.10", "2.50"]


def test_answers_and_notes_stay_defused_from_round_to_round():
    content = table(("=A1", "-ve"))
    label("--suggest", "2", content=content)
    fill(species=["'=A1", "-ve"], remark="=B2")
    for _ in range(2):
        label("--suggest", "1", content=content)
        assert column("species", SHEET)[:2] == ["'=A1", "'-ve"] and column("remark", SHEET)[0] == "'=B2"
    assert set(column("predicted")) == {"'=A1", "'-ve"}


def test_a_placeholder_in_an_edited_output_is_no_answer():
    content = table(blank="unknown")
    label(content=content)
    output = pd.read_csv("out.csv")
    output.loc[20, "species"] = "a"
    output.to_csv("typed.csv", index=False)
    label("--answers", "typed.csv", "--suggest", "2", content=content)
    assert column("species", SHEET) == ["a", "", ""]


def test_apply_asks_what_a_placeholder_means_and_notes_new_categories():
    content = table(blank="unknown").assign(month=["Jan", "Jan", "Feb", "Feb"] * 10)
    content.drop(columns="species").assign(month=["Feb", "Mar", "Mar", "Mar"] * 10).to_csv(
        "new.csv", index=False
    )
    with pytest.raises(SystemExit, match="--unlabeled unknown or --unlabeled ''"):
        label("--apply", "new.csv", content=content)
    printed = label("--apply", "new.csv", "--unlabeled", "unknown", content=content)
    assert column("predicted", "out.new.csv") == TRUTH.tolist() and "'month'" in topic(printed, "Note")
    label("--apply", "new.csv", "--unlabeled", "", content=content)
    assert "unknown" in column("predicted")


def test_a_leak_is_found_though_the_sample_is_a_small_part(monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 30)
    content = table().assign(copy=table()["species"])
    pd.concat([content, *[content[12:]] * 80]).to_csv("in.csv", index=False)
    assert "copy" in survey.survey(Path("in.csv"), Options("species"), fully_labeled=True).schema.ignored


def test_the_truth_behind_hidden_labels_is_left_out():
    frame = table(n_labels=40)
    model = TableClassifier("logistic").fit(frame, frame["species"].where(frame.index < 12))
    assert [reading.name for reading in model.schema_.columns] == ["x"]


def test_a_question_mark_is_no_label_in_python():
    X, y = table()[["x"]], table(blank="?")["species"]
    model = TableClassifier("logistic").fit(X, y)
    assert model.transduction_.tolist() == TRUTH.tolist() and model.score(X, y) == 1
    assert len(chosen := suggest(X, y, 3, algo="logistic")) == 3 and chosen.min() >= 12
    assert "?" in TableClassifier("logistic", unlabeled=None).fit(X, y).classes_


def test_whole_floats_are_spelt_as_integers():
    values = pa.array([10000000002.0, 0.5, 1e300, np.inf, np.nan, None])
    for stored in (values, values.dictionary_encode()):
        assert cells.as_text(stored).to_pylist() == ["10000000002", "0.5", "1e+300", "inf", None, None]
