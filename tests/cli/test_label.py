import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import ecb
from ecb.cli.label import main
from ecb.tables import delimited, survey
from tests.labeling.command import ROWS, TRUTH, column, label
from tests.tables.samples import as_csv, edited, load, plants, save


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_default_labels_every_row_and_explains_itself():
    printed = label("--ignore", "seen", algo=())
    assert [row[:-2] for row in load(Path("out.csv"))] == ROWS and column("predicted") == TRUTH
    for given, confidence in zip(column("species"), map(float, column("confidence")), strict=True):
        assert confidence == 1 if given else 1 / 3 < confidence <= 1
    for fact in ("60 rows, 15 of them labelled", "ash (5)", "id: an identifier", "ecb_plus", "Columns"):
        assert fact in printed
    assert "90% interval" in printed and "within noise" in printed


@pytest.mark.parametrize("algo", ["ecb", "svm", "forest"])
def test_other_methods(algo):
    assert ("does not use unlabelled rows" in label("--algo", algo)) == (algo != "ecb")
    assert column("predicted") == TRUTH


def test_labels_survive_and_formulas_do_not():
    labels = ["007", "NA", "None", "-1", "1", "=[b]1+1[/b]"]
    printed = label(content=plants(72, labels, every=2))
    assert column("predicted") == [*labels[:5], "'=[b]1+1[/b]"] * 12
    assert "=[b]1+1[/b] (6)" in printed and "--unlabeled=-1" in printed


def test_a_given_label_is_kept_against_the_model():
    rows = edited(ROWS, "species", lambda x: x or "-1")
    rows[5][-1] = "oak"
    label("--unlabeled", "-1", content=rows)
    assert column("predicted") == [*TRUTH[:4], "oak", *TRUTH[5:]]


def test_a_semicolon_file_stays_one():
    label()
    expected = "\ufeff" + as_csv(load(Path("out.csv")), ";").replace(".", ",")
    label(content="\ufeffPlants\r\n" + as_csv(ROWS, ";", lineterminator="\r\n").replace(".", ","))
    assert Path("out.csv").read_text(encoding="utf-8") == expected


def test_an_earlier_output_keeps_its_columns_and_they_are_not_learnt_from():
    label()
    first = load(Path("out.csv"))
    assert "predicted, confidence: from an earlier run" in label(content=first)
    assert column("confidence_2") == column("confidence") and load(Path("out.csv"))[0][:-2] == first[0]


def test_compressed_and_parquet_output():
    label()
    label("-o", "out.tsv.gz")
    assert gzip.decompress(Path("out.tsv.gz").read_bytes()).decode() == as_csv(load(Path("out.csv")), "\t")
    (frame := pd.read_csv("in.csv", parse_dates=["seen"])).to_parquet("in.parquet")
    main(["in.parquet", "--target", "species", "-o", "out.parquet", "--algo", "logistic"])
    result = pd.read_parquet("out.parquet")
    pd.testing.assert_frame_equal(result.iloc[:, :-2], frame)
    assert result["predicted"].tolist() == TRUTH


def test_further_files_may_differ_in_order_and_dialect():
    rows = [[*row[-2::-1], "more"] for row in ROWS]
    rows[2][1] = "purple"
    save(Path("new.csv"), as_csv(rows, ";").replace(".", ","))
    assert "'purple' in column 'colour', data row 2 is a category not seen" in label("--apply", "new.csv")
    assert column("predicted", "out.new.csv", ";") == TRUTH


def test_suggestions_include_a_row_between_classes():
    label("--suggest", "4", "--plot", content=[*ROWS, ["61", "5", "1400", "", "2024-06-15", ""]])
    numbers = column("row", "out.suggested.csv")
    assert "61" in numbers and len(set(numbers)) == 4 and numbers == column("id", "out.suggested.csv")
    assert column("species", "out.suggested.csv") == [""] * 4
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    assert "no row lacks a label" in label("--suggest", "4", content=plants(every=1))


def test_the_plot_shows_labels_as_text():
    labels = ["$\\bad{$", "_first", "<b>漢"]
    label("--plot", "a.svg", content=plants(labels=labels))
    picture = Path("a.svg").read_text(encoding="utf-8")
    assert all(f">{text.replace('<', '&lt;').replace('>', '&gt;')}</text>" in picture for text in labels)


def test_late_cells_outside_the_sample(monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ROWS", 20)
    monkeypatch.setattr(delimited, "BLOCK_CHARS", 5000)
    rows = plants(900, every=50)
    rows[-1][1] = "long"
    assert "'long' in column 'length', data row 900 is not a number" in label(content=rows)
    assert column("predicted") == TRUTH * 15
    rows[-1][1] = "inf"
    with pytest.raises(SystemExit, match="data row 900 is infinite"):
        label("--suggest", "2", content=rows)
    assert column("predicted") == TRUTH * 15 and len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "kind"], "no column 'kind'"),
        (["--target", "length"], "continuous"),
        (["--algo", "ebc"], "choose from.*ecb"),
        (["--encoding", "klingon"], "unknown encoding"),
        (["--suggest", "-1"], "from 0 to 1,000"),
        (["--plot", "a.doc"], "cannot draw"),
        (["-o", "out.doc"], "cannot write"),
        (["-o", "in.csv/out.csv"], "cannot write"),
        (["-o", "in.csv"], "never overwritten"),
        (["-o", "soft.csv"], "never overwritten"),
        (["-o", "hard.csv", "--apply", "short.csv"], "never overwritten"),
        (["--apply", "in.csv", "./in.csv"], "two outputs"),
        (["--apply", "absent.csv"], "absent.csv: no such file"),
        (["--apply", "short.csv"], "short.csv: no column 'seen'"),
        (["--apply", "words.csv"], "words.csv: .*not a number, like most of that column"),
    ],
)
def test_a_refusal_is_one_line_and_changes_no_file(arguments, message):
    Path("soft.csv").symlink_to(save(Path("in.csv"), ROWS))
    os.link(save(Path("short.csv"), [row[:4] for row in ROWS]), "hard.csv")
    save(Path("words.csv"), edited(ROWS, "length", lambda x: f"{x} cm"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(SystemExit, match=message) as caught:
        label(*arguments)
    assert "\n" not in caught.value.code
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_help_loads_no_heavy_library():
    code = "from ecb.cli.label import main; main(['--help'])"
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and "examples:" in done.stdout and "numpy" not in done.stderr


def test_the_files_are_written_when_nobody_reads_the_summary():
    save(Path("in.csv"), ROWS)
    reading, writing = os.pipe()
    os.close(reading)
    arguments = ["in.csv", "--target", "species", "-o", "out.csv", "--algo", "logistic"]
    command = [sys.executable, "-c", "from ecb.cli.label import main; main()", *arguments]
    environment = os.environ | {"PYTHONPATH": str(Path(ecb.__file__).parents[1])}
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, env=environment)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"") and column("predicted") == TRUTH


def test_a_console_without_a_letter_gets_its_code(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    save(Path("żółć.csv"), ROWS)
    main(["żółć.csv", "--target", "species", "-o", "out.csv", "--algo", "logistic"])
    assert "\\u017có\\u0142\\u0107.csv: 60 rows" in sys.stdout.buffer.getvalue().decode("cp1252")
