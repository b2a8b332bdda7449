"""Running `ecb-label` in this process, on `in.csv` in the current folder."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from ecb.cli.label import main
from ecb.labeling import classifier
from ecb.labeling.model import fit_model
from tests.tables.samples import load, plants, save

ROWS = plants()
TRUTH = ["oak", "ash", "elm"] * 20
_MODELS = {}


def _fit_once(method, X, codes, *settings):
    """Most tests fit the same rows, which takes most of a run's time."""
    key = method.name, X.tobytes(), codes.tobytes(), settings
    if key not in _MODELS:
        _MODELS[key] = fit_model(method, X, codes, *settings)
    return _MODELS[key]


def label(*arguments, content=ROWS, algo=("--algo", "logistic")):
    """What the command printed."""
    save(Path("in.csv"), content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content)
    with redirect_stdout(io.StringIO()) as printed, patch.object(classifier, "fit_model", _fit_once):
        main(["in.csv", "--target", "species", "-o", "out.csv", *algo, *arguments])
    return printed.getvalue()


def column(name, file="out.csv", delimiter=","):
    header, *rows = load(Path(file), delimiter)
    return [row[header.index(name)] for row in rows]


def topic(printed, name):
    """The lines of the summary on one topic."""
    lines, current = [], None
    for line in printed.splitlines():
        current = line[:13].strip() or current
        if current == name:
            lines.append(line[13:])
    return "\n".join(lines)
