"""The comparison in which a run or a sweep ends, and that of runs finished earlier."""

import ast
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from hydra.core.override_parser.types import Quote, QuotedString

from ecb.bench.runs import read_runs
from ecb.cli import display
from ecb.errors import InputError, unknown
from ecb.methods.method import load_method, method_names
from ecb.report.comparison import compare
from ecb.report.naming import changes
from ecb.report.own_runs import MethodKey, join_runs, shipped_rivals
from ecb.report.published import SHIPPED_RECORDS

NO_RIVALS = (
    "no shipped result has the same data, splits, scaling and tuning, so there is nothing to compare with; "
    "name rivals to run with compare=[svm,forest]"
)


def named_rivals(choice: object) -> list[str]:
    """The methods that `compare=` names, checked before any work is done."""
    if choice is None or isinstance(choice, bool):
        return []
    names = [str(name) for name in choice] if isinstance(choice, list) else [str(choice)]
    for name in names:
        load_method(name)
    return list(dict.fromkeys(names))


@cache
def _shipped_records() -> pd.DataFrame:
    """Read once for all the jobs of a sweep."""
    return read_runs(SHIPPED_RECORDS)


def all_shipped(runs: pd.DataFrame) -> pd.DataFrame:
    return shipped_rivals(runs, _shipped_records())


def gather(names: list[str], runs: pd.DataFrame, measure: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
    """Each rival's rows on the splits of `runs`: shipped ones if they cover all, and else measured now."""
    shipped = all_shipped(runs)
    key = ["data_fingerprint", "split_fingerprint", "scaling", "tuning"]
    n_splits = len(runs.loc[runs["split_fingerprint"] != "", key].drop_duplicates())
    found = [runs[:0]]
    for name in names:
        rows = shipped[shipped["algo"] == name]
        if name not in set(runs.loc[runs["variant"] == "", "algo"]):
            found.append(rows if len(rows) == n_splits else measure(name))
    return pd.concat(found, ignore_index=True)


def show_comparison(runs: pd.DataFrame, rivals: pd.DataFrame, output: Path) -> bool:
    """Write and show what there is to compare. Returns whether two methods met."""
    findings = compare(runs, rivals, output, overrides)
    if findings.summary:
        display.show_markdown(findings.summary)
    for sentence, settings in findings.winners:
        display.show_line(f"{sentence}\n  {settings}")
    if findings.paths:
        display.note(f"wrote {', '.join(map(str, findings.paths))}")
    return bool(findings.summary)


def compare_finished(sources: list[str], choice: object, output: Path) -> None:
    """Compare the runs in these folders or files with each other, and with shipped rivals if asked."""
    paths = {source: Path(source).expanduser() for source in sources}
    runs = join_runs(
        {source: read_runs(path / "runs.csv" if path.is_dir() else path) for source, path in paths.items()}
    )
    rivals = all_shipped(runs) if choice else runs[:0]
    if names := named_rivals(choice):
        for name in set(names) - {*rivals["algo"], *runs["algo"]}:
            raise unknown("shipped rival on these splits", name, sorted(set(rivals["algo"])) or ["none"])
        rivals = rivals[rivals["algo"].isin(names)]
    if not show_comparison(runs, rivals, output):
        raise InputError(f"no two methods in {', '.join(sources)} ran on the same splits")


def overrides(method: MethodKey) -> str:
    """The arguments that choose this variant. A user's own method must still be named before them."""
    arguments = [f"algo={method.algo}"] if method.algo in method_names() else []
    for change in changes(method.variant):
        key, _, text = change.partition("=")
        value: Any = text
        with suppress(ValueError, SyntaxError):  # a variant holds Python's spelling, but for bare words
            value = ast.literal_eval(text)
        arguments.append(f"algo.{key}={_hydra_value(value)}")
    if method.tuning != "none":
        arguments.append(f"tuning={method.tuning}")
    if method.grid == "paper":
        arguments.append("grid=paper")
    return shlex.join(arguments) or "its defaults"


def _hydra_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_hydra_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_hydra_value, value))}]"
    if isinstance(value, str):
        is_bare_word = re.fullmatch(r"[A-Za-z_][\w.-]*", value, re.ASCII)
        return value if is_bare_word else QuotedString(value, Quote.double).with_quotes()
    return "null" if value is None else str(value).lower()
