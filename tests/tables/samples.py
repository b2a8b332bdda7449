"""A small table with every kind of column, and ways to save it."""

import csv
import io

import numpy as np

from ecb.tables.columns import UnreadableCells, read_frame
from ecb.tables.options import Options
from ecb.tables.survey import survey


def plants(n_rows=60, labels=("oak", "ash", "elm"), every=4):
    """A header and rows of text. Row i is of class i modulo the number of labels; classes lie far apart."""
    rng = np.random.default_rng(0)
    rows = [["id", "length", "width", "colour", "seen", "species"]]
    for i in range(n_rows):
        k = i % len(labels)
        length, width = 3 + 4 * k + rng.normal(0, 0.3), 1200 + 400 * k + rng.normal(0, 30)
        color, seen = ["red", "dark green", "blå"][k % 3], f"2024-{1 + i % 11:02}-{1 + i % 28:02}"
        label = labels[k] if i // len(labels) % every == 0 else ""
        rows.append([str(i + 1), f"{length:.2f}", f"{width:.1f}", color, seen, label])
    return rows


def titles(count):
    """Names of products, which seldom repeat but share words."""
    rng = np.random.default_rng(0)
    makers, things = ["Acme", "Borel", "Corvin", "Dunlow"], ["kettle", "lamp", "drill", "chair"]
    return [f"{rng.choice(makers)} {rng.choice(things)} {rng.integers(100, 999)}" for _ in range(count)]


def as_csv(rows, delimiter=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def save(path, content):
    content = as_csv(content) if isinstance(content, list) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def edited(rows, column, change):
    at = rows[0].index(column)
    return [rows[0], *([*row[:at], change(row[at]), *row[at + 1 :]] for row in rows[1:])]


def read(path, target="species", **options):
    """The survey of a file, its typed sample, and the notes on cells that did not fit."""
    found = survey(path, Options(target, **options))
    frame = read_frame(found.schema.columns, found.sample, unreadable := UnreadableCells())
    return found, frame, unreadable.notes(found.n_rows)
