"""A two-dimensional picture of the given labels and the predictions."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from sklearn.utils.extmath import randomized_svd

from ecb.core.arrays import Array, sample
from ecb.labeling.model import Model

MAX_POINTS = 5_000
# Ten strong colours, then their pale twins. Classes beyond these share a grey.
_COLORS = [*map(colormaps["tab20"], (*range(0, 20, 2), *range(1, 20, 2)))]
_OTHER = (0.85, 0.85, 0.85, 1.0)


def draw(model: Model, classes: list[str], title: str) -> Figure:
    """Up to 5,000 labelled and 5,000 other rows on their first two principal components."""
    rng = np.random.default_rng(0)
    given, rest = (sample(np.flatnonzero(m), MAX_POINTS, rng) for m in (model.codes >= 0, model.codes < 0))
    rows = np.concatenate([rest, given])
    (x, y), shares = _project(model.X[rows])
    codes = np.where(model.codes[rows] < 0, model.predict(model.X[rows]), model.codes[rows])
    colors = np.array([*_COLORS, _OTHER])[np.minimum(codes, len(_COLORS))]
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    axes = figure.add_subplot()
    axes.scatter(x[: len(rest)], y[: len(rest)], c=colors[: len(rest)], s=12, alpha=0.5, linewidths=0)
    axes.scatter(x[len(rest) :], y[len(rest) :], c=colors[len(rest) :], s=45, edgecolors="black")
    axes.set_xlabel(f"first principal component ({shares[0]:.0%} of the variance)")
    axes.set_ylabel(f"second principal component ({shares[1]:.0%})")
    axes.set_title(_printable(title, 70))
    axes.spines[["top", "right"]].set_visible(False)
    entries = [(_printable(name, 30), _marker(color)) for name, color in zip(classes, _COLORS, strict=False)]
    if len(classes) > len(_COLORS):
        entries.append(("other classes", _marker(_OTHER)))
    entries += [("given label", _marker("white", 7, "black")), ("prediction", _marker("grey", 3.5))]
    legend = figure.legend(
        [marker for _, marker in entries], ["."] * len(entries), loc="outside right upper", frameon=False
    )
    # Set afterwards, because a legend may drop a label that starts with an underscore.
    for text, (name, _) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(name)
    return figure


def save_plot(path: Path, model: Model, classes: list[str], title: str) -> None:
    # Labels are not formulas, and in SVG they stay text, so that a viewer's fonts can show any script.
    settings: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none"}
    with rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(model, classes, title).savefig(path, dpi=150)


def _project(X: Array) -> tuple[Array, Array]:
    centered = np.pad(X - X.mean(axis=0), ((0, 0), (0, 1)))  # a table may have a single feature
    left, singular, _ = randomized_svd(centered, 2, random_state=0)
    return (left * singular).T, singular**2 / (np.square(centered).sum() or 1)


def _marker(color: Any, size: float = 7, edge: str = "none") -> Line2D:
    return Line2D(
        [], [], linestyle="", marker="o", markersize=size, markerfacecolor=color, markeredgecolor=edge
    )


def _printable(text: str, width: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= width else f"{text[:width]}..."
