"""What was read and how good the result is likely to be, as topics with a line of text each."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ecb.errors import Note, Remedy
from ecb.labeling.classifier import TableClassifier
from ecb.labeling.disputes import find_disputes
from ecb.labeling.importance import column_importance
from ecb.labeling.model import Model
from ecb.labeling.predict import Tally
from ecb.labeling.sheet import Answers
from ecb.labeling.verdict import Finding, UnlabeledEffect, judge_unlabeled
from ecb.plus.estimate import LEVEL, Estimate
from ecb.tables.columns import CategoryColumn, DateColumn, DurationColumn, NumberColumn, TextColumn
from ecb.tables.header import quote
from ecb.tables.survey import Survey
from ecb.tables.text import Embed
from ecb.tables.writing import defused

Line = tuple[str, str | Note]
"""A topic and what there is to say on it. An empty topic continues the line before."""

MAX_LISTED = 20
MAX_LINES = 10  # on one topic
MAX_COLUMNS = 5
RARE = 0.25  # of the labels that the commonest class has
NOTABLE_SURPLUS = 0.01  # of the unlabelled rows; less hardly moves the interval
_KINDS = {
    "Numbers": (NumberColumn, DurationColumn),
    "Dates": (DateColumn,),
    "Categories": (CategoryColumn,),
    "Text": (TextColumn,),
}


def shortlist(items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return ", ".join(items[:MAX_LISTED]) + more


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"


def _name(text: str) -> str:
    return text if text.isprintable() and len(text) <= 40 and "," not in text else quote(text)


def _under(topic: str, texts: Sequence[str | Note]) -> Iterator[Line]:
    return (("" if index else topic, text) for index, text in enumerate(texts))


def describe_labels(found: Survey, answers: Answers) -> Iterator[Line]:
    table, counts = found.table, np.bincount(found.codes[found.codes >= 0])
    titles = f", below {counted(table.title_rows, 'title row')}" if table.title_rows else ""
    yield "Read", f"{table.path}: {counted(found.n_rows, 'row')}, {counts.sum():,} of them labelled{titles}"
    if answers.labels:
        sources = " and ".join(str(sheet.path) for sheet in answers.sheets)
        yield "Answers", f"{len(answers.labels):,} from {sources}{_new_classes(found)}"
    if found.classes:
        yield (
            "Classes",
            shortlist([f"{_name(c)} ({n:,})" for c, n in zip(found.classes, counts, strict=True)]),
        )
    classes = pa.array(found.classes, pa.string())
    if not defused(classes).equals(classes):
        yield "Note", "in CSV output, a prediction that a spreadsheet would run starts with an apostrophe"


def _new_classes(found: Survey) -> str:
    """A slip of the finger makes a class too, so the classes that may be slips are named."""
    own = set(found.target.labels(found.sample, answers=False).drop_null().unique().to_pylist())
    counts = np.bincount(found.codes[found.codes >= 0])
    new = {name: count for name, count in zip(found.classes, counts, strict=True) if name not in own}
    if own and new:
        return f"; new classes: {shortlist(list(map(quote, new)))}"
    single = [quote(name) for name, count in new.items() if count == 1]
    return f"; given only once: {shortlist(single)}" if 0 < len(single) < len(new) / 2 else ""


def describe_columns(found: Survey, embed: Embed) -> Iterator[Line]:
    schema = found.schema
    for topic, kind in _KINDS.items():
        if names := [_name(column.name) for column in schema.columns if isinstance(column, kind)]:
            yield topic, shortlist(names)
    has_text = any(isinstance(column, TextColumn) for column in schema.columns)
    if has_text and not embed:
        yield "", Note("text is compared by its letters", Remedy("to use its meaning too, pass", "embed"))
    for reason in dict.fromkeys(schema.ignored.values()):
        names = [_name(name) for name, why in schema.ignored.items() if why == reason]
        yield "Ignored", f"{shortlist(names)}: {reason}"
    if embed and not has_text:
        yield "Note", "no column is read as text, so nothing is embedded"
    yield from (("Note", note) for note in schema.notes)


def describe_model(fitted: TableClassifier, classes: list[str]) -> Iterator[Line]:
    model = fitted.model_
    n_unlabeled = int(np.count_nonzero(model.codes < 0))
    others = f" and {n_unlabeled:,} unlabelled" if model.method.semi_supervised and n_unlabeled else ""
    yield "Model", f"{model.method.name}, fitted on {len(model.codes) - n_unlabeled:,} labelled{others} rows"
    yield from describe_error(model.estimate, model.balance)
    yield from _describe_ranges(model, fitted.sample_.encoder.sources_)
    yield "Labels only", describe_verdict(judge_unlabeled(model))
    yield from _describe_importance(model, fitted.sample_.encoder.sources_)
    disputes = [
        f"row {fitted.sample_.numbers[dispute.position]} is labelled {_name(classes[dispute.given])}, "
        f"but looks like {_name(classes[dispute.rival])} ({min(dispute.probability, 0.99):.0%})"
        for dispute in find_disputes(model)
    ]
    more = [f"and {len(disputes) - MAX_LISTED:,} more"] if len(disputes) > MAX_LISTED else []
    yield from _under("Check", [*disputes[:MAX_LISTED], *more])


def describe_error(estimate: Estimate, balance: bool) -> Iterator[Line]:
    if estimate.withheld:
        cause = f"cannot be estimated, because {estimate.withheld.value}"
        yield "Error", Note(cause, Remedy("choose more rows to label with", "suggest"))
        return
    low, high = estimate.interval
    yield "Error", f"about {estimate.error:.1%} ({LEVEL:.0%} interval {low:.1%} to {high:.1%})"
    if estimate.surplus_share >= NOTABLE_SURPLUS:
        cause = (
            "the labelled rows are not typical of the others, so a class may have no label yet, "
            "and the interval allows for that"
        )
        yield "Note", Note(cause, Remedy("look for it with", "suggest"))
    guess = f"always guessing the commonest class would get about {estimate.majority_error:.1%} wrong"
    if balance:
        yield "Majority", f"{guess}, but would find no other class; judge the model by its recall"
    elif high < estimate.majority_error:
        yield "Majority", guess
    else:
        yield "Majority", f"{guess}: as far as these labels show, the model is no better"


def _describe_ranges(model: Model, sources: list[str]) -> Iterator[Line]:
    ends = model.assessment.coverage.ends
    if ends is not None and len(ends.positions):
        names = shortlist([_name(name) for name in dict.fromkeys(sources[at] for at in ends.positions)])
        cause = f"many rows lie beyond the labelled range of {names}"
        yield (
            "Note",
            Note(cause, Remedy("label some of them, or leave out what does not matter with", "ignore")),
        )


def describe_verdict(verdict: UnlabeledEffect) -> Note:
    text = verdict.finding.value
    if verdict.n_tested:
        text = (
            f"{counted(verdict.mistakes_without, 'mistake')} in {verdict.n_tested:,} held-out labels, "
            f"against {verdict.mistakes_with:,} with the unlabelled rows: {text}"
        )
    return Note(text, Remedy("try", "algo", "logistic") if verdict.finding is Finding.HARMED else None)


def _describe_importance(model: Model, sources: list[str]) -> Iterator[Line]:
    if len(set(sources)) > 1 and (shares := column_importance(model.predict, model.X, sources, model.seed)):
        parts = [
            f"{_name(name)} {max(share, 0.01):.0%}" for name, share in list(shares.items())[:MAX_COLUMNS]
        ]
        yield "Columns", f"{', '.join(parts)} (predictions that change if the column is shuffled)"


def describe_predictions(tally: Tally, model: Model, classes: list[str]) -> Iterator[Line]:
    """Each class, or of many classes those that are found least."""
    recall, n_unlabeled = model.estimate.recall, int(tally.predicted.sum())
    tested = np.bincount(model.codes[model.tested], minlength=len(classes))
    shown = np.arange(len(classes)) if len(classes) <= MAX_LISTED else np.argsort(recall)[:MAX_LINES]
    texts: list[str | Note] = []
    for code in shown:
        found = "too few labels for a held-out recall"
        if not np.isnan(recall[code]):
            found = f"held-out recall {recall[code]:.0%} of {counted(tested[code], 'label')}"
        texts.append(f"{_name(classes[code])}: {counted(tally.predicted[code], 'row')}; {found}")
    if len(shown) < len(classes):
        texts.append(f"and {len(classes) - len(shown):,} more classes; those above have the lowest recall")
    elif not model.balance and ((recall < 0.5) & (tested < RARE * tested.max())).any():
        texts.append(Note("a rare class is mostly missed", Remedy("to find more of it, pass", "balance")))
    yield from _under("Predicted", texts)
    if n_unlabeled:
        yield "Unfamiliar", _unfamiliar(tally)


def _unfamiliar(tally: Tally) -> str:
    if not tally.n_unfamiliar:
        return "0 rows are unlike every labelled row"
    n_unlabeled = int(tally.predicted.sum())
    return (
        f"no label speaks for {tally.n_unfamiliar:,} of the {counted(n_unlabeled, 'unlabelled row')}; "
        "such rows are unlike every labelled one, and get a low confidence"
    )


def describe_further(tally: Tally, path: Path) -> Iterator[Line]:
    if tally.n_labeled:
        learnt = f", of which {tally.n_learnt:,} repeat rows that it learnt from" if tally.n_learnt else ""
        yield (
            "Score",
            f"{path}: the model's own predictions have {tally.n_wrong / tally.n_labeled:.1%} error, "
            f"{tally.n_wrong:,} wrong of {counted(tally.n_labeled, 'labelled row')}{learnt}",
        )
    if tally.n_unfamiliar:
        yield "Note", f"{path}: {_unfamiliar(tally)}"
