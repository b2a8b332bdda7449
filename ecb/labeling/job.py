"""One run of `ecb-label`: survey, fit, and write all outputs or none."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ecb.errors import InputError
from ecb.files import atomic
from ecb.labeling.classifier import fit_table
from ecb.labeling.predict import open_further, write_predictions
from ecb.labeling.suggest import Suggestions
from ecb.labeling.summary import Line, describe_model, describe_table, listed
from ecb.methods.method import load_method
from ecb.tables.options import Options
from ecb.tables.source import Progress
from ecb.tables.survey import survey
from ecb.tables.writing import check_output_name, split_name

MAX_SUGGESTIONS = 1_000
PLOT_ENDINGS = (".png", ".pdf", ".svg")


@dataclass(frozen=True)
class Job:
    path: Path
    options: Options
    output: Path
    algo: str = "ecb_plus"
    apply: tuple[Path, ...] = ()
    suggest: int = 0
    plot: Path | None = None
    seed: int = 0

    def beside_output(self, word: str) -> Path:
        """`out.csv` and `new` give `out.new.csv`."""
        stem, ending = split_name(self.output)
        return self.output.with_name(f"{stem}.{word}{ending}")

    @property
    def labeled_files(self) -> list[Path]:
        return [self.output, *(self.beside_output(split_name(path)[0]) for path in self.apply)]

    @property
    def suggestions_file(self) -> Path:
        return self.beside_output("suggested")

    @property
    def outputs(self) -> list[Path]:
        extra = [self.suggestions_file if self.suggest else None, self.plot]
        return [*self.labeled_files, *filter(None, extra)]


def run(job: Job, stage: Callable[[str], Progress] = lambda name: lambda share: None) -> Iterator[Line]:
    """Do the job, yielding its summary as it goes. `stage` starts a step and returns its progress call."""
    _check(job)
    method = load_method(job.algo)
    found = survey(job.path, job.options, job.seed, stage("Reading"))
    tables = [found.table, *(open_further(path, found) for path in job.apply)]
    yield from describe_table(found)
    stage("Fitting")
    model = fit_table(found, method, job.seed)
    yield from describe_model(model.model)
    lines, suggestions = [], Suggestions(job.suggest)
    with ExitStack() as stack:
        drafts = {path: stack.enter_context(atomic(path)) for path in job.outputs}
        for table, path in zip(tables, job.labeled_files, strict=True):
            watch = suggestions.watch if job.suggest and table is found.table else None
            written = write_predictions(table, drafts[path], found, model, stage("Labelling"), watch)
            lines += [("Note", f"{table.path.name}: {note}") for note in written.notes]
            lines.append(("Wrote", f"{path}: {written.n_rows:,} rows with {' and '.join(written.added)}"))
        if job.suggest:
            numbers = suggestions.write(drafts[job.suggestions_file], found, model)
            advice = f"label data rows {listed(list(map(str, numbers)))} next"
            lines.append(
                ("Wrote", f"{job.suggestions_file}: {advice if numbers else 'no row lacks a label'}")
            )
        if job.plot:
            from ecb.labeling.plot import save_plot  # matplotlib is slow to import

            save_plot(
                drafts[job.plot], model.model, found.classes, f"{found.options.target} in {job.path.name}"
            )
            lines.append(("Wrote", str(job.plot)))
    yield from lines


def _check(job: Job) -> None:
    """Refuse, before any work, a job that could not finish or would lose a file."""
    check_output_name(job.output)
    if not 0 <= job.suggest <= MAX_SUGGESTIONS:
        raise InputError(f"--suggest must be from 0 to {MAX_SUGGESTIONS:,}, not {job.suggest}")
    if not 0 <= job.seed < 2**32:
        raise InputError(f"--seed must be from 0 to {2**32 - 1}, not {job.seed}")
    if job.plot and job.plot.suffix.lower() not in PLOT_ENDINGS:
        raise InputError(f"cannot draw {job.plot}: end its name in {', '.join(PLOT_ENDINGS)}")
    for index, path in enumerate(job.outputs):
        if any(_same_file(path, source) for source in (job.path, *job.apply)):
            raise InputError(f"{path} is an input, which is never overwritten; choose another name with -o")
        if any(_same_file(path, other) for other in job.outputs[:index]):
            raise InputError(f"two outputs would both be {path}; give the --apply files different names")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if (path.exists() and not path.is_file()) or not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"cannot write {path}: choose a file in a folder that you may write to")


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
