import bz2
import csv
import datetime
import gzip
import io
import lzma
import unicodedata
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook

from ecb.errors import InputError
from ecb.tables import delimited
from tests.tables.samples import as_csv, edited, load, plants, read, save

ROWS = plants()
CLEAN = as_csv(ROWS)


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("plants.csv", data)
    return buffer.getvalue()


def workbook(path, **sheets):
    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zip": zipped,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
SAVED = {
    "bom": "\ufeff" + CLEAN,
    "bom and quotes": "\ufeff" + as_csv(ROWS, quoting=csv.QUOTE_ALL),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip("\n"),
    "tabs": as_csv(ROWS, "\t"),
    "decimal commas": as_csv(ROWS, ";").replace(".", ","),
    "quoted decimal commas": as_csv(edited(ROWS, "length", lambda x: x.replace(".", ","))),
    "thousands": as_csv(edited(ROWS, "width", lambda x: f"${float(x):,}")),
    "titles": 'Plants\n"two\nlines",,,,,\ntarget,species\n\n' + CLEAN,
    "empty rows": as_csv([*ROWS[:5], [], [""] * 6, ["  "], *ROWS[5:], [" "] * 6]),
    "spaces": CLEAN.replace(",", " , "),
    "capitals": CLEAN.replace("species", "Species"),
    "split accents": unicodedata.normalize("NFD", CLEAN[:500]) + CLEAN[500:],
    "last delimiter": CLEAN.replace("\n", ",\n"),
    "day first": as_csv(edited(ROWS, "seen", lambda x: f"{x[8:]}/{x[5:7]}/{x[:4]}")),
    "month first": as_csv(edited(ROWS, "seen", lambda x: f"{int(x[5:7])}/{int(x[8:])}/{x[2:4]}")),
}


@pytest.fixture
def assert_clean(tmp_path):
    clean, expected, _ = read(save(tmp_path / "clean.csv", CLEAN))

    def check(path, **options):
        found, frame, notes = read(path, **options)
        pd.testing.assert_frame_equal(frame, expected)
        assert (found.classes, found.codes.tolist(), notes) == (clean.classes, clean.codes.tolist(), [])

    return check


def test_the_clean_file_agrees_with_pandas(tmp_path):
    _, frame, _ = read(path := save(tmp_path / "a.csv", CLEAN))
    expected = pd.read_csv(path, parse_dates=["seen"]).drop(columns=["id", "species"])
    expected["seen"] = (expected["seen"] - pd.Timestamp(0)).dt.days
    assert frame.to_dict("list") == expected.to_dict("list")


@pytest.mark.parametrize("name", SAVED)
def test_text_as_people_save_it(tmp_path, assert_clean, name):
    assert_clean(save(tmp_path / "植物 (é).CSV", SAVED[name]))


@pytest.mark.parametrize("ending", PACKERS)
def test_archives_whole_and_cut_off(tmp_path, assert_clean, ending):
    data = PACKERS[ending](CLEAN.encode())
    assert_clean(path := save(tmp_path / f"a.csv.{ending}", data))
    with pytest.raises(InputError, match="cut off"):
        read(save(path, data[:-20]))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_must_be_named(tmp_path, assert_clean, encoding):
    assert_clean(path := save(tmp_path / "a.csv", CLEAN.encode(encoding)), encoding=encoding)
    with pytest.raises(InputError, match="encoding='cp1252'"):
        read(path)


def test_parquet(tmp_path, assert_clean):
    frame = pd.read_csv(io.StringIO(CLEAN), parse_dates=["seen"], dtype={"colour": "category"})
    frame.assign(tags=[[1, 2]] * len(frame)).to_parquet(path := tmp_path / "a.parquet")
    assert_clean(path)
    with pytest.raises(InputError, match="cut off"):
        read(save(path, path.read_bytes()[:-50]))


def test_workbooks(tmp_path, assert_clean):
    rows = edited(edited(ROWS, "length", float), "seen", datetime.date.fromisoformat)
    path = workbook(tmp_path / "a.xlsx", notes=[["read me"]], data=[["Plants"], [], *rows])
    assert_clean(path)
    with pytest.raises(InputError, match="cut off"):
        read(save(path, path.read_bytes()[:-50]))
    assert_clean(workbook(path, old=rows[:9], new=rows), sheet="new")
    with pytest.raises(InputError, match="'old', 'new' all fit.*sheet="):
        read(path)


def test_whole_labels_beside_blanks_have_no_decimals(tmp_path):
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5, 3.5], "species": [1, None, -1, None]})
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    assert read(tmp_path / "a.parquet")[0].classes == read(tmp_path / "a.xlsx")[0].classes == ["-1", "1"]


@pytest.mark.parametrize("block_chars", [1, 7, 100])
def test_blocks_may_end_inside_quotes(tmp_path, monkeypatch, block_chars):
    monkeypatch.setattr(delimited, "BLOCK_CHARS", block_chars)
    rows = edited(plants(12), "colour", lambda x: f'"{x}",\r\n\n1,2,3,4,5,6\n')
    path = save(tmp_path / "a.csv", as_csv(rows) + '13,1,2,5" pot,2024-01-01,\n')
    found = read(path)[0].sample.cells.to_pylist()
    assert [[cell or "" for cell in row.values()] for row in found] == load(path)[1:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        (as_csv(ROWS[:1]), "no rows below the header"),
        (CLEAN[:-20], "data row 60 has 3 cells and the header 6.*cut off"),
        (CLEAN.replace("dark green", "dark, green"), "data row 2 has 7 cells.*quote"),
        (CLEAN.replace(",oak", ',"oak', 1), "never closed"),
        (CLEAN.replace("species", "specie"), "no column 'species'; the columns are 'specie', 'id'"),
        (CLEAN.replace("colour", "species"), "more than one column"),
        (CLEAN + "Total,400,96000,,,\n", "row of totals"),
        (as_csv([ROWS[0], ["", "cm", "mm", "", "", ""], *ROWS[1:]]), "'cm' in column 'length', data row 1"),
        (CLEAN + CLEAN, "repeated headers"),
        ("species," + ",".join(map(str, range(5000))), "limit of 5,000"),
    ],
    ids=lambda value: value[-24:],
)
def test_broken_files_get_one_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"a.csv: .*{message}") as caught:
        read(save(tmp_path / "a.csv", content))
    assert "\n" not in str(caught.value)
