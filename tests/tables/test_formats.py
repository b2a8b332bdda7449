import bz2
import csv
import datetime
import gzip
import io
import lzma
import unicodedata
import uuid
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from openpyxl import Workbook
from pyarrow import parquet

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
    "last delimiter below the header": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "last delimiter in the header": CLEAN.replace("\n", ",\n", 1),
    "last delimiters here and there": CLEAN.replace("oak\n", "oak,,\n"),
    "row names": as_csv([ROWS[0], *([i * i, *row] for i, row in enumerate(ROWS[1:]))], "\t"),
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
    keys = [uuid.uuid5(uuid.NAMESPACE_OID, str(i)) for i in frame.index]
    frame.assign(tags=[[1, 2]] * len(frame), key=keys).to_parquet(path := tmp_path / "a.parquet")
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
        (CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1) + "1,2,3,4,5,6,7\n", "data row 61 has 7 cells"),
        ("species," + ",".join(map(str, range(5000))), "limit of 5,000"),
    ],
    ids=lambda value: value[-24:],
)
def test_broken_files_get_one_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"a.csv: .*{message}") as caught:
        read(save(tmp_path / "a.csv", content))
    assert "\n" not in str(caught.value)


def test_a_repeated_header_among_categories(tmp_path):
    text = as_csv([[row[3], row[5]] for row in ROWS])
    with pytest.raises(InputError, match="data row 61 holds the names of the columns"):
        read(save(tmp_path / "a.csv", f"{text}\ufeff{text}"))


@pytest.mark.parametrize("index", [None, "key"])
def test_parquet_with_an_index_and_views(tmp_path, assert_clean, index):
    frame = pd.read_csv(io.StringIO(CLEAN))
    table = pa.Table.from_pandas(frame.set_axis(pd.Index(frame.index**2, name=index)))
    views = [x.with_type(pa.string_view()) if x.name in ("colour", "species") else x for x in table.schema]
    parquet.write_table(table.cast(pa.schema(views, table.schema.metadata)), path := tmp_path / "a.parquet")
    assert_clean(path)


def test_an_encrypted_archive(tmp_path):
    data = bytearray(zipped(CLEAN))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1  # the flag for encryption, in the archive's directory
    with pytest.raises(InputError, match="encrypted"):
        read(save(tmp_path / "a.zip", bytes(data)))


def merged(path, rows, *ranges):
    """A workbook whose cells start at B3, with merged ranges."""
    book = Workbook()
    for row in [[], [], *rows]:
        book.active.append([None, *(cell or None for cell in row)])
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(path)
    return path


def test_a_merged_cell_fills_its_range(tmp_path):
    rows = [["x", "species"], [1.5, "a"], [2.5], [3.5], [4.5], [5.5, "b"], [6.5]]
    found, frame, _ = read(merged(tmp_path / "a.xlsx", rows, "C4:C6", "C8:C9", "A1:F1", "H20:H30"))
    assert found.codes.tolist() == [0, 0, 0, -1, 1, 1] and frame["x"].tolist() == [x[0] for x in rows[1:]]


def test_a_header_of_two_rows(tmp_path, assert_clean):
    header = [["id", "Measures", "", "", "", "species"], ["", *ROWS[0][1:-1]]]
    assert_clean(merged(tmp_path / "a.xlsx", [*header, *ROWS[1:]], "B3:B4", "C3:F3", "G3:G4"))
