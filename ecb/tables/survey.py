"""One pass over a table: every labelled row, a uniform sample of the others, and how to read them."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ecb.core.arrays import Array
from ecb.errors import InputError
from ecb.tables import cells
from ecb.tables.formats import open_table, reading
from ecb.tables.header import match, quote, require, tidy
from ecb.tables.options import Options
from ecb.tables.schema import Schema, infer_schema, lookalikes
from ecb.tables.source import Progress, Rows, Table
from ecb.tables.target import MAX_CLASSES, check_classes, given_labels

SAMPLE_ROWS = 50_000
SAMPLE_CELLS = 10_000_000
MAX_LABELED_ROWS = 100_000
MAX_LABELED_SCORES = 1_000_000  # labelled rows times classes
MAX_LABELED_CELLS = 20_000_000


@dataclass(frozen=True)
class Survey:
    """`sample` is in file order, and `codes` gives each of its rows an index into `classes`, or -1."""

    table: Table
    options: Options
    n_rows: int
    sample: Rows
    classes: list[str]
    codes: Array
    schema: Schema


class Lowest:
    """Keeps the rows with the lowest keys. With random keys these are a uniform sample."""

    def __init__(self, size: int) -> None:
        self._size, self._bar = size, np.inf
        self._parts: list[Rows] = []
        self._keys: list[Array] = []

    def add(self, rows: Rows, keys: Array) -> None:
        """Offer rows. One with an infinite key is never kept."""
        chosen = np.flatnonzero(keys < self._bar)
        self._parts.append(rows.take(chosen))
        self._keys.append(keys[chosen])
        if sum(map(len, self._keys)) > 2 * self._size:
            self.rows()

    def rows(self) -> Rows:
        """The rows kept so far, lowest key first."""
        keys = np.concatenate(self._keys)
        order = np.argsort(keys, kind="stable")[: self._size]
        self._parts, self._keys = [Rows.join(self._parts).take(order)], [keys[order]]
        if len(order) == self._size:
            self._bar = keys[order[-1]]
        return self._parts[0]


def survey(
    path: Path, options: Options, seed: int = 0, progress: Progress | None = None, bounded: bool = True
) -> Survey:
    """Read a file once. Unless `bounded`, there is no limit on the labelled rows."""
    with reading(path):
        table = open_table(path, [options.target], options)
        options = _resolve(options, table)
        sample, n_rows = _sample(table, options, np.random.default_rng(seed), progress, bounded)
        _check_totals(sample, table.names[0], n_rows)
        left_out = dict.fromkeys(_earlier_output(table.names), "from an earlier run")
        left_out |= dict.fromkeys(options.ignore, "on request")
        left_out.pop(options.target, None)
        features = Rows(sample.cells.drop_columns([options.target, *left_out]), sample.numbers)
        schema = infer_schema(features, n_rows, table.delimiter, options)
        schema.ignored |= left_out
        classes, codes = _encode(sample, options)
        if not schema.columns:
            reasons = "".join(f"; {quote(name)}: {why}" for name, why in list(schema.ignored.items())[:5])
            raise InputError(f"there is no column to learn from beside the target{reasons}")
    schema.notes += lookalikes(classes, options.target)
    return Survey(table, options, n_rows, sample, classes, codes, schema)


def _resolve(options: Options, table: Table) -> Options:
    """The same options with the table's own spelling of each column. `a,b` stands for two columns."""

    def columns(names: tuple[str, ...]) -> tuple[str, ...]:
        split = ([name] if match(name, table.names) else name.split(",") for name in names)
        return tuple(require(name, table.names) for group in split for name in group)

    target = require(options.target, table.names)
    if list(map(tidy, table.header)).count(target) > 1:
        raise InputError(f"more than one column is called {quote(target)}; rename all but the target")
    return replace(
        options, target=target, ignore=columns(options.ignore), categorical=columns(options.categorical)
    )


def _sample(
    table: Table, options: Options, rng: np.random.Generator, progress: Progress | None, bounded: bool
) -> tuple[Rows, int]:
    width = len(table.names)
    labeled, others = [], Lowest(min(SAMPLE_ROWS, SAMPLE_CELLS // width))
    counts: Counter[str] = Counter()
    for rows in table.chunks(progress):
        labels = given_labels(rows[options.target], options.unlabeled)
        known = np.asarray(labels.is_valid())
        counts.update(labels.drop_null().to_pylist())
        if len(counts) > MAX_CLASSES:
            check_classes(counts, options.target)
        limit = min(MAX_LABELED_ROWS, MAX_LABELED_CELLS // width, MAX_LABELED_SCORES // max(1, len(counts)))
        if bounded and counts.total() > limit:
            raise InputError(
                f"more than the limit of {limit:,} rows are labelled; "
                "fit on a part of the file and pass the whole with --apply"
            )
        labeled.append(rows.take(np.flatnonzero(known)))
        others.add(rows, np.where(known, np.inf, rng.random(len(rows))))
    sample = Rows.join([*labeled, others.rows()])
    return sample.take(np.argsort(sample.numbers)), int(rows.numbers[-1])


def _encode(sample: Rows, options: Options) -> tuple[list[str], Array]:
    """Spellings that differ only in how an accent is stored are one class, spelt as at first."""
    encoded = given_labels(sample[options.target], options.unlabeled).dictionary_encode()
    first: dict[str, str] = {}
    labels = [first.setdefault(unicodedata.normalize("NFC", x), x) for x in encoded.dictionary.to_pylist()]
    classes = [first[key] for key in sorted(first)]
    codes = np.array([*map(classes.index, labels), -1])[np.asarray(encoded.indices.fill_null(-1))]
    counts = np.bincount(codes[codes >= 0]).tolist()
    check_classes(Counter(dict(zip(classes, counts, strict=True))), options.target)
    return classes, codes


def _check_totals(sample: Rows, first_column: str, n_rows: int) -> None:
    totals = cells.matches(cells.trimmed(sample[first_column]), "^(grand )?(totals?|sum):?$")
    if sample.numbers[totals].tolist() == [n_rows]:
        raise InputError(f"the last row, data row {n_rows:,}, is a row of totals; delete it")


def _earlier_output(names: list[str]) -> list[str]:
    """Earlier predictions repeat the given labels, so a model would learn nothing else."""
    endings = [name.removeprefix("predicted") for name in names if name.startswith("predicted")]
    pairs = [(f"predicted{ending}", f"confidence{ending}") for ending in endings]
    return [name for pair in pairs if pair[1] in names for name in pair]
