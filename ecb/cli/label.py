"""`ecb-label`: label the rest of a table with few labels."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ecb.cli.startup import importing
from ecb.cli.wording import flag, worded
from ecb.errors import InputError
from ecb.tables.options import SETTINGS, Options

if TYPE_CHECKING:
    from ecb.labeling.job import Job

_DESCRIPTION = """\
Label the rows of a table whose target is blank, learning from the labelled and the unlabelled rows.
Writes every row in order, its cells unchanged, with two more columns: predicted and confidence."""
_EXAMPLES = """\
examples:
  ecb-label plants.csv --target species -o labelled.csv
  ecb-label plants.xlsx --target species -o labelled.csv --ignore notes --unlabeled '?'
  ecb-label plants.csv --target species -o labelled.csv --suggest 20    (fill in labelled.suggested.csv)
  ecb-label plants.csv --target species -o labelled.csv --answers labelled.suggested.csv --suggest 20
  ecb-label plants.csv --target species -o labelled.csv --apply new.csv    (also writes labelled.new.csv)"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see --help\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ecb-label",
        usage="%(prog)s FILE --target COLUMN -o OUT [options]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("path", metavar="FILE", type=Path, help="CSV or TSV (also gz, bz2, xz, zst, zip), Parquet or xlsx")
    add("--target", metavar="COLUMN", required=True, help="the column of labels, blank where unknown")
    add(
        "-o", "--output", metavar="OUT", type=Path, required=True, help=".csv, .tsv, .csv.gz, .xlsx, .parquet"
    )
    add("--algo", metavar="NAME", default="ecb_plus", help="ecb_plus (default), ecb, logistic, forest, ...")
    add("--apply", metavar="NEW", type=Path, nargs="+", action="extend", default=[], help="label these too")
    add("--embed", metavar="MODEL", nargs="?", const=True, help="use the meaning of text, by an embedding")
    add("--balance", action="store_true", help="count every class alike, to find more of a rare one")
    add("--probabilities", action="store_true", help="also write a column for each class")
    add("--plot", metavar="IMAGE", nargs="?", const="", help="draw the result (default: OUT as .png)")
    add("--seed", metavar="N", type=int, default=0, help="of the sample and the model (default: 0)")
    add = parser.add_argument_group("labelling in rounds").add_argument
    add("--suggest", metavar="N", type=int, default=0, help="write a sheet of the N rows to label next")
    add("--answers", metavar="SHEET", type=Path, action="append", default=[], help="a sheet, filled in")
    add = parser.add_argument_group("reading the table").add_argument
    for name, metavar, meaning in (
        ("--ignore", "COLUMN", "columns to leave out"),
        ("--categorical", "COLUMN", "columns whose numbers are codes"),
        ("--unlabeled", "VALUE", "targets that mean no label, as a blank does"),
    ):
        add(name, metavar=metavar, nargs="+", action="extend", default=[], help=meaning)
    add("--encoding", metavar="NAME", default="utf-8", help="such as cp1252 or utf-16 (default: utf-8)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the one with the target)")
    add("--decimal", metavar="MARK", help="point or comma, where 1,234 is ambiguous")
    add("--dates", metavar="ORDER", help="day-first or month-first, where 01/02/2024 is ambiguous")
    return parser


def _job(args: argparse.Namespace) -> "Job":
    with importing():  # only now, so that --help is quick
        from ecb.labeling.job import Job
        from ecb.tables.writing import split_name

    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in vars(args).items()
    }
    options = Options(**{name: values.pop(name) for name in SETTINGS})
    if args.plot is not None:
        values["plot"] = Path(args.plot or args.output.parent / f"{split_name(args.output)[0]}.png")
    return Job(options=options, **values)


def _label(job: "Job") -> None:
    with importing():
        from rich.console import Console
        from rich.progress import Progress

        from ecb.labeling.run import run

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    task = bar.add_task("")

    def stage(name: str) -> Callable[[float], None]:
        bar.reset(task, description=name)
        bar.start()
        return lambda share: bar.update(task, completed=100 * share)

    try:
        for topic, text in run(job, stage):
            if console.is_terminal:
                bar.stop()
            _show(f"{topic:<12} {_plain(worded(text, flag))}\n")
    finally:
        if console.is_terminal:
            bar.stop()


def _show(line: str) -> None:
    """The files are still written when nobody reads the summary any more, as after `| head -1`."""
    try:
        sys.stdout.write(line)
        sys.stdout.flush()
    except OSError:  # a broken pipe, which Windows reports as an invalid argument
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _plain(text: str) -> str:
    """A file's name may hold line breaks or a terminal's control codes."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def main(argv: Sequence[str] | None = None) -> None:
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Being terminated unwinds as Ctrl-C does, which removes unfinished files.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="sklearn")
            _label(_job(args))
    except (InputError, OSError) as error:
        sys.exit(f"ecb-label: {_plain(worded(error, flag))}")
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        signal.signal(signal.SIGTERM, previous)
