"""The report: one description of its content, written as an HTML page and as Markdown."""

from base64 import b64encode
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ecb.report.figures import FIGURES, caption_path
from ecb.report.naming import set_title
from ecb.report.paper_tables import PAPER_FIVE
from ecb.report.table import TEMPLATES, Table, write_text
from ecb.report.tuning_budgets import budget_sentence
from ecb.report.verdicts import Ruling, verdicts

TITLE = "Efficient cluster-based boosting: what reproduces"
INTRODUCTION = (
    'The experiments of "Efficient Cluster-Based Boosting for Semisupervised Classification" (Soares, Chen '
    "and Yao, 2018), rerun by ecb-bench. Every method is our implementation or scikit-learn's, not the "
    "authors' code. Errors are percentages, and figures in [brackets] are quoted from the paper."
)
BASIS = (
    "Claims are judged on ECB as printed, tuned by cross-validation on the labelled rows alone. On the large "
    "sets it is untuned, and boosts on a bounded pool of rows unless a rule names the exact mode. "
    '"Refuted" means that the records contradict a claim beyond chance, and "not shown" that they neither '
    "establish nor contradict it. "
    "After ± stands the half-width of a 95% interval."
)


class Section(NamedTuple):
    title: str
    text: str
    items: list[str]  # names of figures and of table files
    is_open: bool = False  # whether its tables show without a click


SECTIONS = [
    Section(
        "The gap to the paper",
        "ECB as printed searches only the parameters of the paper's Table I. ECB with options also "
        "searches our additions to the method; untuned, the two are the same. Those further grid points were "
        "picked on four splits of the Chapelle sets, so they are development results there. An oracle sees "
        "the test rows, so it is no fair result.",
        ["gap", "gap_steps"],
        is_open=True,
    ),
    Section(
        "Beyond the paper: ECB+",
        "ECB+ is a stacked ensemble that shares no boosting with ECB. The confirmation sets played no part "
        "in its design, so they are the fairer test.",
        ["headline", "ecb_plus", "confirmation", "development"],
        is_open=True,
    ),
    Section(
        "A budget of labels",
        "What ecb-label and its peers make of a few labels on numeric, mixed and text tables, when the "
        "rows to label are drawn at random and when each method chooses them.",
        ["budget_curves", "budget"],
    ),
    Section(
        "Transductive sets",
        "The seven sets of Chapelle, Schölkopf and Zien, with their official splits and raw features. The "
        "error is measured on the unlabelled rows.",
        ["table2", "table3", "table4"],
    ),
    Section(
        "Inductive sets",
        "Twenty UCI sets in ten stratified folds, with a share of each training fold labelled. Folds share "
        "training rows, so t-tests over them find differences somewhat too readily. MCSSB and RegBoost are "
        "partly reconstructed.",
        ["ranks", "table5", "table6a", "table6b", "table6c"],
    ),
    Section(
        "Large sets",
        "100 random labels and held-out test rows. The exact mode boosts on all unlabelled rows, as the "
        "paper does; by default ECB boosts on a bounded pool of them.",
        ["fig2", "table7", "table9", "large_scale", "pool", "indicators"],
    ),
    Section(
        "Subsets and rounds",
        "How the subset's size and selection, and the number of rounds, change ECB's error and time.",
        ["fig3", "fig4", "fig5", "fig6", "table8"],
    ),
    Section(
        "Tuning",
        "How many settings each method's tuning chooses among.",
        ["budgets"],
    ),
    Section(
        "Ablations",
        "What each option of ECB, and each assumption of ECB+, is worth.",
        ["ablation", "ablation_plus"],
    ),
]


def write_pages(runs: pd.DataFrame, files: dict[str, list[Table]], folder: Path) -> list[Path]:
    """The figures must be under `folder` already."""
    found = verdicts(runs)
    outcomes = [verdict.outcome for verdict in found]
    counts = [f"{outcome.capitalize()}: {outcomes.count(outcome)}." for outcome in Ruling]
    rules: dict[str, list[str]] = {}
    for verdict in found:
        rules.setdefault(verdict.rule, []).append(verdict.claim)
    content = {
        "title": TITLE,
        "introduction": INTRODUCTION,
        "score": " ".join(counts),
        "basis": f"{BASIS} {budget_sentence(PAPER_FIVE)}",
        "verdicts": found,
        "rules": rules,
        "sections": [*SECTIONS, Section("Records", _provenance(runs), [])],
        "files": files,
        "captions": {name: caption_path(name, folder).read_text("utf-8").strip() for name in FIGURES},
        "image": lambda name: b64encode((folder / "figures" / f"{name}.png").read_bytes()).decode(),
    }
    pages = ("report.html", "README.md")
    return [
        write_text(folder / name, TEMPLATES.get_template(f"{name}.jinja").render(content)) for name in pages
    ]


def _provenance(runs: pd.DataFrame) -> str:
    counts = ", ".join(f"{n:,} {status}" for status, n in runs["status"].value_counts().items())
    absent = sorted(map(set_title, runs.loc[runs["status"] == "no data", "dataset"].unique()))
    versions = sorted(filter(None, runs["versions"].unique()))
    breakdown = f" ({counts})" if counts else ""
    sentences = [
        f"This report is computed from {len(runs):,} per-split records{breakdown}, each "
        "with its settings, seed, data fingerprint and library versions."
    ]
    if n_earlier := int(((runs["recipe"] == "") & (runs["status"] != "no data")).sum()):
        sentences.append(
            f"{n_earlier:,} of them were computed by version 0.1.0 and have no recipe; make report "
            "recomputes those."
        )
    if absent:
        sentences.append(
            f"No data: {', '.join(absent)}. The same commands fill those cells once the files are there."
        )
    if versions:
        sentences.append(f"Versions: {'; '.join(versions)}.")
    return " ".join(sentences)
