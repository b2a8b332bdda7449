"""What was read and how good the result is likely to be, as topics with a line of text each."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from ecb.errors import Note
from ecb.labeling.model import Model
from ecb.labeling.verdict import judge_unlabeled
from ecb.plus.estimate import LEVEL
from ecb.tables.columns import CategoryColumn, Column, DateColumn, TextColumn
from ecb.tables.header import quote
from ecb.tables.survey import Survey
from ecb.tables.writing import defused

Line = tuple[str, str | Note]
MAX_LISTED = 20


def listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return ", ".join(items[:MAX_LISTED]) + more


def _name(text: str) -> str:
    return text if text.isprintable() and len(text) <= 40 and "," not in text else quote(text)


def _kind(column: Column) -> str:
    return {CategoryColumn: "Categories", DateColumn: "Dates", TextColumn: "Text"}.get(
        type(column), "Numbers"
    )


def describe_table(found: Survey) -> Iterator[Line]:
    table, schema = found.table, found.schema
    counts = np.bincount(found.codes[found.codes >= 0])
    titles = f", below {table.title_rows} title rows" if table.title_rows else ""
    yield "Read", f"{table.path}: {found.n_rows:,} rows, {counts.sum():,} of them labelled{titles}"
    yield "Classes", listed([f"{_name(c)} ({n:,})" for c, n in zip(found.classes, counts, strict=True)])
    for kind in ("Numbers", "Dates", "Categories", "Text"):
        if names := [_name(column.name) for column in schema.columns if _kind(column) == kind]:
            yield kind, listed(names)
    for reason in dict.fromkeys(schema.ignored.values()):
        names = [_name(name) for name, why in schema.ignored.items() if why == reason]
        yield "Ignored", f"{listed(names)}: {reason}"
    yield from (("Note", note) for note in schema.notes)
    classes = pa.array(found.classes, pa.string())
    if not defused(classes).equals(classes):
        yield "Note", "in CSV output, a prediction that a spreadsheet would run starts with an apostrophe"


def describe_model(model: Model) -> Iterator[Line]:
    method, n_unlabeled = model.method, int(np.count_nonzero(model.codes < 0))
    uses_unlabeled = method.semi_supervised and n_unlabeled > 0
    rows = f" and {n_unlabeled:,} unlabelled" if uses_unlabeled else ""
    yield "Model", f"{method.name}, fitted on {len(model.codes) - n_unlabeled:,} labelled{rows} rows"
    estimate = model.estimate
    if estimate.withheld:
        yield "Error", f"cannot be estimated, because {estimate.withheld.value}"
        return
    low, high = estimate.interval
    yield "Error", f"about {estimate.error:.1%} ({LEVEL:.0%} interval {low:.1%} to {high:.1%})"
    yield "Labels only", judge_unlabeled(model).finding.value
