from pathlib import Path

import pandas as pd
import pytest

from ecb.labeling import run
from tests.labeling.command import ROWS, TRUTH, column, label, topic
from tests.tables.samples import edited, load, plants, save

SHEET = "out.suggested.csv"
BLANK = edited(ROWS, "species", lambda _: "")
NO_TARGET = [row[:-1] for row in ROWS]


def read(path=SHEET):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def filled(path=SHEET):
    sheet = read(path)
    return sheet.assign(species=[TRUTH[int(number) - 1] for number in sheet["row"]])


def answer():
    """Fill in the sheet, and return its answers by row."""
    filled().to_csv(SHEET, index=False)
    return answers()


def answers(path=SHEET):
    pairs = zip(column("row", path), column("species", path), strict=True)
    return {int(number): text for number, text in pairs if text}


def given(path="out.csv"):
    """The rows that the run knew the label of."""
    return {number for number, text in enumerate(column("confidence", path), 1) if text == "1"}


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("table", [BLANK, NO_TARGET, edited(ROWS, "species", lambda x: x * (x == "oak"))])
def test_rounds_from_nothing_label_the_table(table):
    label("--suggest", "6", "--plot", content=table)
    assert set(files()) == {"in.csv", SHEET} and load(Path(SHEET))[0] == ["row", "species", *ROWS[0][:-1]]
    first = answer()
    assert len(first) == 6 and set(first.values()) == set(TRUTH)
    label("--answers", SHEET, "--suggest", "3", content=table)
    assert answers() == first and len(set(column("row", SHEET))) == 9
    second = answer()
    assert topic(label("--answers", SHEET, content=table), "Answers").startswith(f"9 from {SHEET}")
    assert column("predicted") == TRUTH and given() >= set(second) and answers() == second
    assert [row[:-2] for row in load(Path("out.csv"))] == table or table is NO_TARGET


def test_repeating_the_command_keeps_and_uses_the_answers():
    label("--suggest", "4")
    untouched = files()
    label("--suggest", "4")
    assert files() == untouched
    typed = answer()
    for _ in range(2):
        assert "19 of them labelled" in label("--suggest", "4")
        assert answers() == typed and len(column("row", SHEET)) == 8 and set(files()) == set(untouched)
    assert f"pass --answers {SHEET}" in label() and answers() == typed


def test_notes_stay_beside_their_rows_and_a_noted_row_is_not_asked_again():
    label("--suggest", "4")
    sheet = filled().assign(why=["=sure", "", "can't tell", ""])
    sheet.loc[2:, "species"] = ""
    sheet.iloc[::-1].to_csv(SHEET, index=False)
    for _ in range(2):
        label("--answers", SHEET, "--suggest", "50")
    kept = read()[["row", "species", "why"]]
    written = sheet.loc[[2, 1, 0], list(kept)].replace("=sure", "'=sure")  # a note is never a formula
    assert kept[:3].values.tolist() == written.values.tolist()
    assert kept["row"].is_unique and len(kept) == 45 and set(kept["why"][3:]) == {""}


def as_in_germany(sheet):
    sheet["seen"] = pd.to_datetime(sheet["seen"]).dt.strftime("%d.%m.%Y")
    typed = sheet.astype({"length": float, "width": float, "row": float})
    typed.to_csv("saved.csv", index=False, sep=";", decimal=",", encoding="cp1252")
    return "saved.csv"


def as_in_america(sheet):
    sheet["seen"] = [f"{day.month}/{day.day}/{day:%y}" for day in pd.to_datetime(sheet["seen"])]
    sheet["width"] = [f"{float(width):,.2f}" for width in sheet["width"]]
    sheet.sort_values("length").iloc[:, ::-1].to_csv("saved.csv", index=False, encoding="utf-8-sig")
    return "saved.csv"


def as_workbook(sheet):
    types = {"row": int, "id": int, "length": float, "seen": "datetime64[s]"}
    sheet.astype(types).to_excel("saved.xlsx", index=False)
    return "saved.xlsx"


@pytest.mark.parametrize("resave", [as_in_germany, as_in_america, as_workbook])
def test_a_sheet_that_a_spreadsheet_saved(resave):
    label("--suggest", "9", content=BLANK)
    sheet = filled()
    label("--answers", resave(sheet.copy()), "--suggest", "2", content=BLANK)
    assert answers() == dict(zip(map(int, sheet["row"]), sheet["species"], strict=True))
    assert given() == set(answers()) and load(Path(SHEET))[0][-2:] == ["predicted", "confidence"]


def test_a_sheet_of_the_first_release():
    filled(Path(__file__).parent / "data/sheet_0.1.0.csv").to_csv(SHEET, index=False)
    label("--answers", SHEET, "--suggest", "2")
    assert answers() == {44: "ash", 23: "ash", 22: "oak", 17: "ash"} and given() >= set(answers())
    assert load(Path(SHEET))[0] == ["row", "species", *ROWS[0][:-1], "predicted", "confidence"]


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "tsv"])
def test_the_sheet_has_the_format_of_the_output(ending):
    path, pandas_format = f"out.suggested.{ending}", {"xlsx": "excel", "tsv": "csv"}.get(ending, ending)
    options = {"sep": "\t"} if ending == "tsv" else {}
    reading = {"engine": "calamine"} if ending == "xlsx" else options
    label("--suggest", "6", "-o", f"out.{ending}", content=BLANK)
    sheet = getattr(pd, f"read_{pandas_format}")(path, **reading)
    sheet["species"] = [TRUTH[number - 1] for number in sheet["row"]]
    getattr(sheet, f"to_{pandas_format}")(path, index=False, **options)
    for _ in range(2):
        printed = label("--suggest", "2", "-o", f"out.{ending}", content=BLANK)
    after = getattr(pd, f"read_{pandas_format}")(path, **reading)
    assert after["species"].dropna().tolist() == sheet["species"].tolist() and len(after) == 8
    assert not topic(printed, "Kept")


def test_a_table_may_have_a_column_called_row_and_blank_or_repeated_names():
    table = [
        ["row", "", "a", "a", "seen", "species"],
        *([f"{61 - int(row[0])}", *row[1:]] for row in BLANK[1:]),
    ]
    label("--suggest", "6", content=table)
    sheet = read()
    sheet.assign(species=[TRUTH[int(number) - 1] for number in sheet["row_2"]]).to_csv(SHEET, index=False)
    label("--suggest", "1", content=table)
    assert given() == set(map(int, sheet["row_2"]))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([ROWS[0], *ROWS[:0:-1]], "row .* has .* in column 'id', but .* sorted or edited"),
        (edited(ROWS, "length", lambda x: f"{float(x) + 0.01:.2f}"), "in column 'length'"),
        (ROWS[:7], "in.csv has no row"),
        ([["a", "b", "c", "d", "e", "species"], *ROWS[1:]], "not written for in.csv"),
    ],
)
def test_answers_to_another_table_are_refused_but_never_lost(table, message):
    label("--suggest", "4")
    typed = answer()
    with pytest.raises(SystemExit, match=message):
        label("--answers", SHEET, "--suggest", "4", content=table)
    assert answers() == typed
    assert "out.suggested.edited.csv" in topic(label("--suggest", "4", content=table), "Kept")
    assert answers("out.suggested.edited.csv") == typed and not answers()


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("row,species\n1,elm\n", "row 1 is 'elm' in a.csv but 'oak' in in.csv"),
        ("row,species\n5,ash\n5,elm\n", "row 5 has two answers in a.csv, 'ash' and 'elm'"),
        ("row,species\n5,ash\n,elm\n", "data row 2 has no row number"),
        ("row,species\n0,ash\n", "no row number"),
        ("id,species\n5,ash\n", "no column 'row'"),
        ("row,kind\n5,ash\n", "no column 'species'"),
    ],
)
def test_doubtful_answers_change_no_file(sheet, message):
    save(Path("a.csv"), sheet)
    with pytest.raises(SystemExit, match=message):
        label("--answers", "a.csv", "--suggest", "2")
    assert set(files()) == {"in.csv", "a.csv"}


def test_answers_may_repeat_the_table_and_each_other_in_any_spelling():
    save(Path("a.csv"), "row,species\n1,1.0\n4,1\n4,1.0\n5,22\n")
    printed = label("--answers", "a.csv", content=plants(labels=["1", "2", "3"]))
    assert topic(printed, "Classes") == "1 (6), 2 (5), 3 (5), 22 (1)"
    assert topic(printed, "Answers") == "3 from a.csv; new classes: '22'"
    save(Path("a.csv"), "row,species\n1,oak\n4,oak\n2,ash\n5,ash\n7,oka\n")
    assert "given only once: 'oka'" in label("--answers", "a.csv", content=BLANK)


@pytest.mark.parametrize(("target", "table"), [("specis", BLANK), ("kind", ROWS), ("color", NO_TARGET)])
def test_a_target_that_may_be_mistyped_is_not_added(target, table):
    with pytest.raises(SystemExit, match=f"no column '{target}'"):
        label("--suggest", "2", "--target", target, content=table)


def test_without_labels_the_refusal_points_to_suggestions():
    with pytest.raises(SystemExit, match="has no labels.*--suggest 20"):
        label(content=BLANK)


def test_a_sheet_saved_during_the_run_is_not_replaced(monkeypatch):
    label("--suggest", "4")
    choose = run.next_rows
    monkeypatch.setattr(run, "next_rows", lambda *arguments: (answer(), choose(*arguments))[1])
    with pytest.raises(SystemExit, match="saved during the run"):
        label("--suggest", "4")
    assert len(answers()) == 4


@pytest.mark.parametrize(("row", "text"), [(4, "oak"), (5, "elm"), (1, "ash")])
def test_a_label_typed_into_the_output_is_kept(row, text):
    """It may confirm a prediction, correct one, or correct a given label."""
    label()
    for copy in ("out.edited.csv", "out.edited-2.csv"):
        output = read("out.csv")
        output.loc[row - 1, "species"] = text
        output.to_csv("out.csv", index=False)
        typed = Path("out.csv").read_bytes()
        assert f"--answers {copy}" in topic(label(), "Kept") and Path(copy).read_bytes() == typed
    if row > 1:
        assert topic(label("--answers", copy), "Answers").startswith("1 from")
        assert row in given() and column("predicted")[row - 1] == text


def test_an_output_that_nobody_typed_into_is_just_replaced():
    label(content=plants(labels=["=a", "1.0", "c"], every=3))
    label()
    label(content=plants(every=5))
    assert set(files()) == {"in.csv", "out.csv"}
