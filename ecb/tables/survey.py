"""One pass over a table: every labelled row, a uniform sample of the others, and how to read them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import InputError, Note, Remedy
from ecb.tables import cells
from ecb.tables.formats import open_table, reading
from ecb.tables.header import fold, match, quote, require, tidy
from ecb.tables.leaks import leak
from ecb.tables.options import Options
from ecb.tables.schema import Schema, infer_schema, lookalikes
from ecb.tables.source import Progress, RawRows, Table
from ecb.tables.target import (
    MAX_CLASSES,
    Target,
    check_classes,
    check_marks,
    count_classes,
    doubtful_classes,
    encode_classes,
    find_placeholder,
)

SAMPLE_ROWS = 50_000
SAMPLE_CELLS = 10_000_000
MAX_LABELED_ROWS = 100_000
MAX_LABELED_SCORES = 1_000_000  # labelled rows times classes
MAX_LABELED_CELLS = 20_000_000
MAX_GAPS = 0.02


@dataclass(frozen=True)
class Survey:
    """`sample` is in file order, and `codes` gives each of its rows an index into `classes`, or -1."""

    table: Table
    options: Options
    n_rows: int
    sample: RawRows
    classes: list[str]
    codes: Array
    schema: Schema
    target: Target


class Lowest:
    """Keeps the rows with the lowest keys. With random keys these are a uniform sample."""

    def __init__(self, size: int) -> None:
        self._size, self._bar = size, np.inf
        self._parts: list[RawRows] = []
        self._keys: list[Array] = []

    def add(self, rows: RawRows, keys: Array) -> None:
        """Offer rows. One with an infinite key is never kept."""
        chosen = np.flatnonzero(keys < self._bar)
        self._parts.append(rows.take(chosen))
        self._keys.append(keys[chosen])
        if sum(map(len, self._keys)) > 2 * self._size:
            self.rows()

    def rows(self) -> RawRows:
        """The rows kept so far, lowest key first."""
        keys = np.concatenate(self._keys)
        order = np.argsort(keys, kind="stable")[: self._size]
        self._parts, self._keys = [RawRows.join(self._parts).take(order)], [keys[order]]
        if len(order) == self._size:
            self._bar = keys[order[-1]]
        return self._parts[0]


class Sampler:
    """Keeps every labelled row and a uniform sample of the others, whatever the size of the chunks."""

    def __init__(self, n_features: int, seed: int) -> None:
        self._labeled: list[RawRows] = []
        self._others = Lowest(min(SAMPLE_ROWS, SAMPLE_CELLS // (n_features + 1)))
        self._rng = np.random.default_rng(seed)

    def add(self, rows: RawRows, labeled: Array) -> None:
        self._labeled.append(rows.take(np.flatnonzero(labeled)))
        self._others.add(rows, np.where(labeled, np.inf, self._rng.random(len(rows))))

    def rows(self) -> RawRows:
        """The rows kept, in the table's order."""
        sample = RawRows.join([*self._labeled, self._others.rows()])
        return sample.take(np.argsort(sample.numbers))


def survey(
    source: Path | Table,
    options: Options,
    seed: int = 0,
    progress: Progress | None = None,
    *,
    bounded: bool = True,
    min_classes: int = 2,
    answers: Mapping[int, str] | None = None,
    fully_labeled: bool = False,
) -> Survey:
    """Read a table, and refuse it if its labels and the `answers`, by row number, make too few classes.

    Unless `bounded`, there is no limit on the labelled rows. If the table may be `fully_labeled`, a target
    without blanks is no sign that a word such as `unknown` stands for them.
    """
    with reading(source.path if isinstance(source, Table) else source):
        table = source if isinstance(source, Table) else open_table(source, [options.target], options)
        options = resolve_columns(replace(options, target=_target_name(options.target, table)), table)
        target, notes = _find_target(table, options, answers or {}, fully_labeled)
        sample, n_rows = _sample(table, target, seed, progress, bounded)
        _check_totals(sample, table.names[0], n_rows)
        _check_repeated_header(sample, table, target.name)
        classes, codes = encode_classes(target.labels(sample))
        counts = Counter(classes[code] for code in codes[codes >= 0])
        check_classes(counts, target.name, min_classes)
        # A few rows that lack both the label and some column are gaps in a labelled table, and show no leak.
        only_gaps = fully_labeled and n_rows - counts.total() < MAX_GAPS * n_rows
        schema = choose_columns(table, sample, np.maximum(codes, 0) if only_gaps else codes, n_rows, options)
    schema.notes += [*notes, *lookalikes(classes, target.name), *doubtful_classes(classes)]
    target = replace(target, classes=tuple(classes))
    return Survey(table, options, n_rows, sample, classes, codes, schema, target)


def resolve_columns(options: Options, table: Table) -> Options:
    """The same options with the table's own spelling of each column. `a,b` stands for two columns."""

    def columns(names: tuple[str, ...]) -> tuple[str, ...]:
        split = ([name] if match(name, table.names) else name.split(",") for name in map(str, names))
        return tuple(require(name, table.names) for group in split for name in group)

    return replace(options, ignore=columns(options.ignore), categorical=columns(options.categorical))


def choose_columns(table: Table, sample: RawRows, codes: Array, n_rows: int, options: Options) -> Schema:
    """How to read each column beside the target, or why to leave it out."""
    left_out = dict.fromkeys(table.index_names, "the names of the rows")
    left_out |= dict.fromkeys(_earlier_output(table.names), "from an earlier run")
    left_out |= dict.fromkeys(options.ignore, "on request")
    left_out.pop(options.target, None)
    names = [name for name in table.names if name != options.target and name not in left_out]
    left_out |= {name: reason for name in names if (reason := leak(sample[name], codes))}
    features = RawRows(sample.cells.select([name for name in names if name not in left_out]), sample.numbers)
    schema = infer_schema(features, n_rows, table.delimiter, options)
    schema.ignored |= left_out
    if not schema.columns:
        reasons = "".join(f"; {quote(name)}: {why}" for name, why in list(schema.ignored.items())[:5])
        raise InputError(f"there is no column to learn from beside the target{reasons}")
    return schema


def _target_name(name: str, table: Table) -> str:
    name = require(name, table.names)
    if list(map(tidy, table.header)).count(name) > 1:
        raise InputError(f"more than one column is called {quote(name)}; rename all but the target")
    return name


def _find_target(
    table: Table, options: Options, answers: Mapping[int, str], fully_labeled: bool
) -> tuple[Target, list[Note]]:
    """The target with its marks for "no label": the user's, or else those that the column shows."""
    target = Target(options.target, options.unlabeled or None, answers)
    if options.unlabeled:
        return target, check_marks(table, target)
    if fully_labeled or (mark := find_placeholder(table, target)) is None:
        return target, []
    cause = f"no cell of column {quote(target.name)} is blank, so {quote(mark)} is taken to mean no label"
    return replace(target, marks=(mark,)), [Note(cause, Remedy("if it is a class, pass", "unlabeled", ""))]


def _sample(
    table: Table, target: Target, seed: int, progress: Progress | None, bounded: bool
) -> tuple[RawRows, int]:
    width = len(table.names)
    sampler = Sampler(width - 1, seed)
    counts: Counter[str] = Counter()
    for rows in table.chunks(progress):
        labels = target.labels(rows)
        counts.update(count_classes(labels))
        if len(counts) > MAX_CLASSES:
            check_classes(counts, target.name, min_classes=0)
        limit = min(MAX_LABELED_ROWS, MAX_LABELED_CELLS // width, MAX_LABELED_SCORES // max(1, len(counts)))
        if bounded and counts.total() > limit:
            raise InputError(
                f"more than the limit of {limit:,} rows are labelled",
                Remedy("fit on a part of the file and pass the whole with", "apply"),
            )
        sampler.add(rows, np.asarray(labels.is_valid()))
    return sampler.rows(), int(rows.numbers[-1])


def _check_repeated_header(sample: RawRows, table: Table, target: str) -> None:
    """Files that were joined end to end keep their headers, and the target's name would become a class."""
    named = pc.equal(pc.utf8_lower(cells.tidied(sample[target])), target.lower())
    suspects = sample.take(np.flatnonzero(named.fill_null(False))[:1])
    for number, row in zip(suspects.numbers, suspects.cells.to_pylist(), strict=True):
        echoes = sum(fold(str(cell)).lstrip("\ufeff") == fold(name) for name, cell in row.items())
        if echoes > len(table.names) / 2:
            raise InputError(f"data row {number:,} holds the names of the columns; delete repeated headers")


def _check_totals(sample: RawRows, first_column: str, n_rows: int) -> None:
    totals = cells.matches(cells.trimmed(sample[first_column]), "^(grand )?(totals?|sum):?$")
    if sample.numbers[totals].tolist() == [n_rows]:
        raise InputError(f"the last row, data row {n_rows:,}, is a row of totals; delete it")


def prediction_pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    """Each `predicted` among `names` that has its `confidence`, with any `_2` or the like."""
    endings = [name.removeprefix("predicted") for name in names if name.startswith("predicted")]
    pairs = [(f"predicted{ending}", f"confidence{ending}") for ending in endings]
    return [pair for pair in pairs if pair[1] in names]


def _earlier_output(names: list[str]) -> list[str]:
    """Earlier predictions repeat the given labels, so a model would learn nothing else."""
    added = [name for pair in prediction_pairs(names) for name in pair]
    later = names[names.index(added[0]) :] if added else []
    return added + [name for name in later if name.startswith("probability_")]
