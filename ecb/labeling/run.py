"""One run of `ecb-label`: read the table and the answers, fit, and write all outputs or none."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from ecb.errors import InputError, Note, Remedy
from ecb.files import atomic
from ecb.labeling import summary
from ecb.labeling.classifier import TableClassifier
from ecb.labeling.earlier import has_typed_labels, keep_copy
from ecb.labeling.job import Job, same_file
from ecb.labeling.predict import added_names, open_further, predicted_columns, write_predictions
from ecb.labeling.sample import encode_sample
from ecb.labeling.sheet import Answers, check_all_lines, pick_rows, read_sheet, write_sheet
from ecb.labeling.suggest import next_rows
from ecb.labeling.summary import Line, counted, shortlist
from ecb.labeling.widening import WidenedTable, could_be_mistyped
from ecb.methods.method import load_method
from ecb.tables.columns import TextColumn
from ecb.tables.formats import open_table, reading
from ecb.tables.header import match, quote, require
from ecb.tables.options import Options
from ecb.tables.source import Progress, Table
from ecb.tables.survey import Survey, survey
from ecb.tables.target import Target, find_placeholder
from ecb.tables.text import embed_ahead, load_sentence_model
from ecb.tables.writing import check_output

Stage = Callable[[str], Progress]
"""Starts the step of that name, and returns the call that reports its progress."""


def run(job: Job, stage: Stage = lambda name: lambda share: None) -> Iterator[Line]:
    """Do the job, yielding its summary as it goes."""
    job.check()
    load_method(job.algo)  # a mistyped name should not wait for a large file to be read
    yield from _Run(job, stage).lines()


@dataclass
class _Run:
    """`closing` holds the lines that are only true once all files are in place."""

    job: Job
    stage: Stage
    answers: Answers = field(default_factory=Answers)
    notes: list[Note] = field(default_factory=list)
    closing: list[Line] = field(default_factory=list)
    foreign_sheet: InputError | None = None  # why the sheet to be replaced cannot be carried on
    unused_answers: Remedy | None = None  # how to use a filled sheet that was not named

    def lines(self) -> Iterator[Line]:
        job, sheet_before = self.job, _version(self.job.sheet)
        found = self._read()
        tables = [found.table, *(open_further(path, found) for path in job.apply)]
        yield from summary.describe_labels(found, self.answers)
        yield from summary.describe_columns(found, job.embed)
        yield from (("Note", note) for note in self.notes)
        self._embed(found)
        fitted = None
        if len(found.classes) > 1:
            fitted = self._fit(found, tables)
            yield from summary.describe_model(fitted, found.classes)
        else:
            yield "Note", "predictions need labels of two classes, so only the sheet is written"
        outputs = job.outputs if fitted else [job.sheet]
        with ExitStack() as stack:
            drafts = {path: stack.enter_context(atomic(path)) for path in outputs}
            if fitted:
                self._write_labels(found, tables, fitted, drafts)
            if job.suggest:
                self._write_sheet(found, fitted, drafts[job.sheet])
            if job.suggest and _version(job.sheet) != sheet_before:
                raise InputError(f"{job.sheet} was saved during the run, so nothing is replaced; run again")
            self._keep_edited_files(found, [path for path in job.labeled_files if path in drafts])
        yield from self.closing

    def _read(self) -> Survey:
        job, progress = self.job, self.stage("Reading")
        table = self._open_table()
        self._read_answers(table, self._with_marks(table))
        found = survey(
            table,
            job.options,
            job.seed,
            progress,
            min_classes=0,
            answers=self.answers.labels,
            fully_labeled=bool(job.apply),
        )
        self.answers.check_against(found)
        if len(found.classes) < 2 and not job.suggest:
            has = f"only one class, {quote(found.classes[0])}" if found.classes else "no labels"
            remedy = Remedy("label a few rows of each class, or have them chosen with", "suggest", "20")
            cause = f"{job.path}: column {quote(found.target.name)} has {has}"
            if self.unused_answers:
                raise InputError(f"{cause}, but {job.sheet} holds answers", self.unused_answers)
            raise InputError(cause, remedy)
        return found

    def _open_table(self) -> Table:
        """A table that is labelled through sheets alone needs no column for the target."""
        job, target = self.job, self.job.options.target
        with reading(job.path):
            table = open_table(job.path, [target], job.options)
            if match(target, table.names) or not (job.suggest or job.answers):
                return table
            if not job.answers and could_be_mistyped(target, table):
                advice = "if the target is new, add an empty column of that name"
                try:
                    require(target, table.names)
                except InputError as error:
                    raise InputError(f"{error.cause}; {advice}") from None
        self.notes.append(Note(f"the table has no column {quote(target)}, so all labels come from the sheet"))
        return WidenedTable(table, [target])

    def _with_marks(self, table: Table) -> Options:
        """The options, with the word that stands for "no label" in a target without blanks."""
        job, options = self.job, self.job.options
        if options.unlabeled or not (job.apply or job.answers):
            return options
        with reading(job.path):
            mark = find_placeholder(table, Target(options.target))
        if mark is None:
            return options
        if job.apply:  # the table may then be fully labelled
            raise InputError(
                f"{job.path}: {quote(mark)} is the commonest value of column {quote(options.target)}",
                Remedy("say whether it means no label or is a class, with", "unlabeled", mark, ""),
            )
        return replace(options, unlabeled=(mark,))

    def _read_answers(self, table: Table, options: Options) -> None:
        """Read the named sheets, and the one that is about to be replaced."""
        job = self.job
        sheets = [read_sheet(path, table, options) for path in dict.fromkeys(job.answers)]
        if job.sheet.exists() and not any(same_file(job.sheet, path) for path in job.answers):
            try:
                unnamed = read_sheet(job.sheet, table, options, strict=True)
            except InputError as error:
                unnamed, self.foreign_sheet = None, error
            if job.suggest:
                sheets.insert(0, unnamed)
            elif unnamed and not job.answers:
                self.unused_answers = Remedy("to use them, pass", "answers", str(job.sheet))
                self.notes.append(Note(f"{job.sheet} holds answers", self.unused_answers))
        for sheet in filter(None, sheets):
            self.answers.add(sheet)
        if job.answers and not self.answers.labels:
            self.notes.append(Note(f"no answer is typed in column {quote(job.options.target)} of the sheet"))

    def _embed(self, found: Survey) -> None:
        if self.job.embed and any(isinstance(column, TextColumn) for column in found.schema.columns):
            model = load_sentence_model(self.job.embed)  # between stages, as a download shows its own bar
            embed_ahead(model, found.schema.read(found.sample), self.stage("Embedding"))

    def _fit(self, found: Survey, tables: list[Table]) -> TableClassifier:
        job = self.job
        for table, path in zip(tables, job.labeled_files, strict=True):
            check_output(path, table, len(added_names(found.classes, job.probabilities)))
        self.stage("Fitting")
        return TableClassifier(job.algo, balance=job.balance, embed=job.embed).fit_survey(found, job.seed)

    def _write_labels(
        self, found: Survey, tables: list[Table], fitted: TableClassifier, drafts: dict[Path, Path]
    ) -> None:
        job, written = self.job, []
        for table, path in zip(tables, job.labeled_files, strict=True):
            progress = self.stage("Labelling")
            tally = write_predictions(table, drafts[path], found, fitted, job.probabilities, progress)
            if table is found.table:
                self.closing += summary.describe_predictions(tally, fitted.model_, found.classes)
            else:
                self.closing += summary.describe_further(tally, table.path)
            self.closing += [
                ("Note", Note(f"{table.path}: {note.cause}", note.remedy)) for note in tally.notes
            ]
            predicted, confidence, *others = tally.added
            added = f", {confidence} and {len(others)} probabilities" if others else f" and {confidence}"
            written.append(f"{path}: {counted(tally.n_rows, 'row')} with {predicted}{added}")
        if job.plot:
            from ecb.labeling.plot import save_plot  # matplotlib is slow to import

            save_plot(
                drafts[job.plot], fitted.model_, found.classes, f"{found.target.name} in {job.path.name}"
            )
            written.append(str(job.plot))
        self.closing += [("Wrote", text) for text in written]

    def _write_sheet(self, found: Survey, fitted: TableClassifier | None, draft: Path) -> None:
        job, kept = self.job, self.answers.numbers
        self.stage("Choosing rows")
        sample = fitted.sample_ if fitted else encode_sample(found, job.embed, job.seed)
        numbers = next_rows(sample, fitted.model_ if fitted else None, job.suggest, job.seed, kept)
        new = pick_rows(found.sample, numbers)
        guesses: Sequence[pa.Array] = ()
        if fitted and len(new):
            guesses = predicted_columns(fitted.classify(found.schema.read(new))[0], found.classes)
        write_sheet(draft, found, self.answers, new, guesses)
        if not len(new):
            self.closing.append(("Wrote", f"{job.sheet}: no row lacks a label, but for copies and blanks"))
            return
        below = f", below the {len(kept):,} that you filled in" if kept else ""
        self.closing.append(
            ("Wrote", f"{job.sheet}: label data rows {shortlist(list(map(str, numbers)))} next{below}")
        )
        advice = Remedy("then run again with", "answers", str(job.sheet))
        self.closing.append(("Next", Note(f"fill in the sheet's column {quote(found.target.name)}", advice)))

    def _keep_edited_files(self, found: Survey, outputs: list[Path]) -> None:
        """Copy each file that is about to be replaced and holds something that only a person knows."""
        if self.job.suggest and self.foreign_sheet:
            kept = f"the earlier sheet is not used, and is kept as {keep_copy(self.job.sheet)}"
            self.closing.append(("Kept", f"{kept}. {self.foreign_sheet.cause}"))
        elif self.job.suggest and self.job.sheet.exists():
            try:
                check_all_lines(self.job.sheet, found.table, self.job.options)
            except InputError as error:
                kept = f"the earlier sheet differs from the table, and is kept as {keep_copy(self.job.sheet)}"
                self.closing.append(("Kept", f"{kept}. {error.cause}"))
        for path in outputs:
            if path.exists() and has_typed_labels(path, self.job.options, found.target):
                copy = keep_copy(path)
                remedy = Remedy("to learn from them, pass", "answers", str(copy))
                cause = f"labels were typed into {path}, which is kept as {copy}"
                self.closing.append(("Kept", Note(cause, remedy if path == self.job.output else None)))


def _version(path: Path) -> tuple[int, int] | None:
    """Changes whenever the file is saved."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime_ns, path.stat().st_size
    return None
