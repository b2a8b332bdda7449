"""What a run of `ecb-label` is asked to do, and whether it can."""

import os
from dataclasses import dataclass
from pathlib import Path

from ecb.errors import InputError, Remedy
from ecb.labeling.earlier import beside
from ecb.tables.options import Options
from ecb.tables.text import Embed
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
    answers: tuple[Path, ...] = ()
    embed: Embed = None
    probabilities: bool = False
    balance: bool = False

    @property
    def labeled_files(self) -> list[Path]:
        return [self.output, *(beside(self.output, split_name(path)[0]) for path in self.apply)]

    @property
    def sheet(self) -> Path:
        return beside(self.output, "suggested")

    @property
    def outputs(self) -> list[Path]:
        return [*self.labeled_files, *filter(None, [self.sheet if self.suggest else None, self.plot])]

    def check(self) -> None:
        """Refuse, before any work, a job that could not finish or would lose a file."""
        check_output_name(self.output)
        _check_range("suggest", self.suggest, MAX_SUGGESTIONS)
        _check_range("seed", self.seed, 2**32 - 1)
        if self.plot and self.plot.suffix.lower() not in PLOT_ENDINGS:
            raise InputError(f"cannot draw {self.plot}: end its name in {', '.join(PLOT_ENDINGS)}")
        for index, path in enumerate(self.outputs):
            if any(same_file(path, other) for other in self.outputs[:index]):
                raise InputError(f"two outputs would both be {path}", Remedy("rename a file of", "apply"))
            # The next sheet keeps all that it held.
            answers = () if path == self.sheet and self.suggest else self.answers
            if any(same_file(path, source) for source in (self.path, *self.apply, *answers)):
                remedy = Remedy("choose another name with", "output")
                raise InputError(f"{path} is an input, which is never overwritten", remedy)
            _check_writable(path)


def _check_range(setting: str, value: int, largest: int) -> None:
    if not 0 <= value <= largest:
        remedy = Remedy(f"give a number from 0 to {largest:,} to", setting)
        raise InputError(f"{value} is out of range", remedy)


def _check_writable(path: Path) -> None:
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if (path.exists() and not path.is_file()) or not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"cannot write {path}: choose a file in a folder that you may write to")


def same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()
