"""The labels of a table. They are text from start to end, so `007`, `7` and `NA` can be classes like any."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.core.arrays import Array
from ecb.errors import InputError, Note, Remedy
from ecb.tables import cells
from ecb.tables.header import match, quote
from ecb.tables.source import RawRows, Table

MAX_CLASSES = 200
# Nobody gives a class one of these names. `NA`, `unknown` or `-1` may be a class, or stand for none.
_NEVER_A_CLASS = r"^(\?+|unlabell?ed|(?-i:nan|NaN)|<na>|#n/a|\\N)$"
_PLACEHOLDER = rf"{cells.MISSING}|^(-1|-9{{2,}}|tbd|todo|pending)$"


@dataclass(frozen=True)
class Target:
    """The column of labels.

    `marks` mean "no label", as a blank does; None stands for the usual ones, such as `?`. `answers` are
    further labels by row number, which fill blanks. `classes` give each label its one spelling.
    """

    name: str
    marks: tuple[str, ...] | None = None
    answers: Mapping[int, str] = field(default_factory=dict)
    classes: tuple[str, ...] = ()

    def labels(self, rows: RawRows, answers: bool = True) -> pa.Array:
        """The label of each row, null where it has none. Rows of another file take no `answers`."""
        column = match(self.name, rows.cells.column_names)
        labels = self._without_marks(rows[column] if column else pa.nulls(len(rows)))
        if answers and self.answers:
            answered = pc.index_in(pa.array(rows.numbers), pa.array(list(self.answers), pa.int64()))
            given = self._without_marks(pa.array(list(self.answers.values()), pa.string()))
            labels = pc.coalesce(labels, given.take(answered))
        classes = pa.array(self.classes, pa.string())
        return pc.coalesce(classes.take(pc.index_in(_keys(labels), _keys(classes))), labels)

    def _without_marks(self, raw: pa.Array) -> pa.Array:
        labels = cells.trimmed(raw)
        marked = pc.is_in(_keys(labels), _keys(pa.array(self.marks or (), pa.string())), skip_nulls=True)
        if self.marks is None:
            marked = cells.matches(labels, _NEVER_A_CLASS)
        return pc.if_else(marked, None, labels)


def usual_marks(labels: Sequence[str]) -> list[str]:
    """Those of `labels` that mean "no label" unless the user names other marks, such as `?`."""
    text = pa.array(labels, pa.string())
    return text.filter(cells.matches(cells.trimmed(text), _NEVER_A_CLASS)).to_pylist()


def _keys(labels: pa.Array) -> pa.Array:
    """Equal for the spellings of one class. Accents may be stored in either way, but `²` is not `2`."""
    return cells.per_value(lambda text: cells.canonical(cells.tidied(text, "NFC")), cells.as_text(labels))


def check_marks(table: Table, target: Target) -> list[Note]:
    """Report the marks that match no cell. If no row is unlabelled either, the user has mistyped."""
    marks = [mark for mark in target.marks or () if mark.strip()]
    unmatched = dict(zip(_keys(pa.array(marks, pa.string())).to_pylist(), marks, strict=True))
    any_unlabeled = False
    for rows in table.chunks() if unmatched else ():
        any_unlabeled |= target.labels(rows, answers=False).null_count > 0
        for key in _keys(rows[target.name]).unique().to_pylist():
            unmatched.pop(key, None)
        if not unmatched:
            break
    causes = [f"no cell of column {quote(target.name)} is {quote(mark)}" for mark in unmatched.values()]
    remedy = Remedy("name the value that means no label with", "unlabeled")
    if causes and not any_unlabeled:
        raise InputError(f"{causes[0]}, and none is blank", remedy)
    return [Note(cause, remedy) for cause in causes]


def find_placeholder(table: Table, target: Target) -> str | None:
    """The word that stands for "no label" in a target without blanks: its commonest value, such as `NA`."""
    counts: Counter[str] = Counter()
    for rows in table.chunks():
        labels = target.labels(rows, answers=False)
        counts.update(count_classes(labels))
        if labels.null_count or len(counts) > MAX_CLASSES + 1:
            return None
    commonest = counts.most_common(1)[0][0]
    one_of_two = len(counts) == 2  # such as -1 and 1, which are both classes
    return commonest if _placeholders([commonest]) and not one_of_two else None


def _placeholders(labels: Sequence[str]) -> list[str]:
    text = pa.array(labels, pa.string())
    return text.filter(cells.matches(_keys(text), _PLACEHOLDER)).to_pylist()


def doubtful_classes(classes: Sequence[str]) -> list[Note]:
    """A note on the first class whose name often means "no label"."""
    return [
        Note(f"{label!r} counts as a class", Remedy("if it means no label, pass", "unlabeled", label))
        for label in _placeholders(classes)[:1]
    ]


def count_classes(labels: pa.Array) -> Counter[str]:
    """The rows of each class, under a name that all its spellings share."""
    return Counter(_keys(labels.drop_null()).to_pylist())


def encode_classes(labels: pa.Array) -> tuple[list[str], Array]:
    """The classes in order, each as it is first spelt, and every row's index among them, or -1."""
    keys = _keys(labels)
    ordered = keys.unique().drop_null().sort()
    if (values := cells.plain_numbers(ordered)) is not None:  # 2 comes before 10
        ordered = ordered.take(np.argsort(values, kind="stable"))
    classes = labels.take(pc.index_in(ordered, keys)).to_pylist()
    return classes, np.asarray(pc.index_in(keys, ordered).fill_null(-1), dtype=np.int64)


def check_classes(counts: Counter[str], name: str, min_classes: int) -> None:
    """Refuse labels that cannot be the classes of a classifier."""
    column, total = f"column {quote(name)}", counts.total()
    if not counts and min_classes:
        raise InputError(f"{column} has no labels; label a few rows of each class")
    if len(counts) == 1 and min_classes > 1:
        raise InputError(f"{column} has only one class, {quote(next(iter(counts)))}; label rows of another")
    if _is_continuous(counts):
        raise InputError(
            f"{column} looks continuous, with {len(counts):,} different numbers in {total:,} labels; "
            "group them into classes, or choose another target"
        )
    if len(counts) > MAX_CLASSES:
        raise InputError(
            f"{column} has more than the limit of {MAX_CLASSES} classes; is it the right target?"
        )


def _is_continuous(counts: Counter[str]) -> bool:
    """Numbers that seldom repeat are measurements, unless they count off classes as 0, 1, 2 and so on."""
    text = cells.tidied(pa.array(list(counts), pa.string()))
    text = text.filter(cells.is_filled(text))
    values = np.fmin(cells.numbers(text, "."), cells.numbers(text, ","))
    if np.isfinite(values).sum() <= max(2, 0.9 * len(values)):
        return False
    values = values[np.isfinite(values)]
    seldom_repeat = len(values) > counts.total() / 2
    if (values != np.floor(values)).any():
        return seldom_repeat or len(values) > 50
    return seldom_repeat and len(values) > 10 and bool(np.ptp(values) >= len(values))
