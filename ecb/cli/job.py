"""One job of `ecb-bench`: from a composed configuration to records, files and the closing table."""

from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from ecb.bench.experiments import Experiment, load_experiments
from ecb.bench.merging import add_runs
from ecb.bench.plan import Entry, Planner, Request, parts_for
from ecb.bench.records import Status
from ecb.bench.rounds import BUDGET_PROTOCOLS
from ecb.bench.runner import run
from ecb.bench.runs import read_runs, write_runs
from ecb.bench.store import Store
from ecb.cli import comparing, display
from ecb.cli.reusing import run_with_published
from ecb.core.rules import Rule, check_values, count, one_of
from ecb.errors import InputError, unknown
from ecb.methods.method import method_names
from ecb.methods.specs import choices, read_spec
from ecb.report.own_runs import shipped_rivals
from ecb.report.published import SHIPPED_RECORDS

RULES = {
    "seed": Rule(Integral, 0, 999_999),
    "workers": count(1, None),
    "download": one_of("small", "all"),
    "recompute": one_of("sample", "all", None),
    "tuning.name": one_of("none", "cv", "oracle"),
    "grid.key": one_of("grid", "paper_grid"),
    "grid.folds": count(2),
}
RECORDS = "records.csv.gz"
RIVALS = "rivals.csv"  # in the folder of a sweep's job that takes part in a comparison


def run_job(config: dict[str, Any], chosen: dict[str, str | None], sweep_folder: Path | None) -> int:
    """Run, store and show. Returns the number of failed cells."""
    request, output = _request(config, chosen), Path(config["output"])
    if config["runs"] is not None:
        _check_nothing_to_run(config)
        comparing.compare_finished(config["runs"], config["compare"], output)
        return 0
    experiments = parts_for(request, load_experiments(_experiment_spec(config)))
    names = comparing.named_rivals(config["compare"])
    _check_stored_runs(config)
    runs = _measure(experiments, request, config)
    if sweep_folder is not None:
        write_runs(runs, sweep_folder / "runs.csv")
    elif not config["publish"]:
        display.show_results(runs)
    display.show_problems(runs)
    _render(experiments, runs, config)
    if len(runs) and _ends_in_comparison(experiments, config):
        rivals = _rivals(names, runs, experiments, request, config)
        if sweep_folder is None:
            comparing.show_comparison(runs, rivals, output)
        else:
            write_runs(rivals, sweep_folder / RIVALS)
    return _count_failed(runs)


def compare_jobs(sweep_folder: Path, output: Path, has_named_rivals: bool) -> int:
    """Show a sweep's jobs together. Returns the number of failed cells."""
    paths = sorted(sweep_folder.glob("*/runs.csv"), key=lambda path: (len(path.parent.name), path))
    if not paths:
        return 0
    runs = pd.concat(map(read_runs, paths), ignore_index=True).drop_duplicates()
    display.show_results(runs, f"Comparison of {len(paths)} jobs")
    if files := sorted(sweep_folder.glob(f"*/{RIVALS}")):
        rivals = pd.concat(map(read_runs, files), ignore_index=True)
        # A shipped method that has only some of the seeds must not cut the comparison down to those.
        comparing.show_comparison(runs, rivals if has_named_rivals else shipped_rivals(runs, rivals), output)
    return _count_failed(runs)


def _count_failed(runs: pd.DataFrame) -> int:
    return int((runs["status"] == Status.FAILED).sum())


def _measure(experiments: list[Experiment], request: Request, config: dict[str, Any]) -> pd.DataFrame:
    """Run the cells that the store lacks, and add the rows of all to runs.csv."""
    output = Path(config["output"])
    with display.Bars() as bars:
        planner = Planner(request, bars.show_reading)
        with display.showing_logs():
            entries = [entry for experiment in experiments for entry in planner.plan(experiment)]
        for reason in planner.missing.values():
            display.note(reason)
        workers, store = config["workers"] or joblib.cpu_count(), Store(output / "records")

        def run_here(entries: list[Entry], store: Store) -> pd.DataFrame:
            return run(entries, store, workers, config["scheduler"], bars.show_cells)

        if entries and (records := _records_to_reuse(experiments, config)):
            runs = run_with_published(entries, records, store, run_here)
        else:
            runs = run_here(entries, store)
    if len(runs):
        _add_runs(runs, output / "runs.csv")
        display.note(
            f"{bars.n_run:,} cells run, the rest reused; one row a split is in {output / 'runs.csv'}"
        )
    return runs


def _is_whole_set(experiments: list[Experiment], config: dict[str, Any]) -> bool:
    """Whether the run publishes, or makes many of the paper's tables or figures."""
    return bool(config["publish"]) or sum(len(experiment.renders) for experiment in experiments) > 1


def _records_to_reuse(experiments: list[Experiment], config: dict[str, Any]) -> Path | None:
    default = "sample" if _is_whole_set(experiments, config) else "all"
    if (config["recompute"] or default) == "all":
        return None
    if config["publish"] and (published := Path(config["publish"], RECORDS)).exists():
        return published
    return SHIPPED_RECORDS


def _ends_in_comparison(experiments: list[Experiment], config: dict[str, Any]) -> bool:
    """By default every run does, but for a whole set, and for a budget, whose own tables compare."""
    if config["compare"] is not None:
        return config["compare"] is not False
    is_budget = any(experiment.protocol in BUDGET_PROTOCOLS for experiment in experiments)
    return not is_budget and not _is_whole_set(experiments, config)


def _rivals(
    names: list[str],
    runs: pd.DataFrame,
    experiments: list[Experiment],
    request: Request,
    config: dict[str, Any],
) -> pd.DataFrame:
    def measure(name: str) -> pd.DataFrame:
        plain = [replace(experiment, sweep={}) for experiment in experiments]
        rows = _measure(plain, replace(request, algo={"source": name}), config)
        display.show_problems(rows)
        return rows

    if names:
        return comparing.gather(names, runs, measure)
    is_own = request.algo is not None and request.algo["source"] not in method_names()
    if not (config["compare"] is True or (config["compare"] is None and is_own)):
        return runs[:0]
    shipped = comparing.all_shipped(runs)
    if shipped.empty:
        display.note(comparing.NO_RIVALS)
    return shipped


def _check_nothing_to_run(config: dict[str, Any]) -> None:
    for key in ("experiment", "dataset", "algo", "tuning", "publish"):
        if config.get(key):
            raise InputError(f"runs= compares finished runs as they are, so it takes no {key}=")


def _request(config: dict[str, Any], chosen: dict[str, str | None]) -> Request:
    nested = {
        f"{group}.{key}": value
        for group in ("tuning", "grid")
        for key, value in config.get(group, {}).items()
    }
    for key in nested.keys() - RULES.keys():
        raise unknown("key", key, [name for name in RULES if "." in name])
    check_values(config | nested, RULES)
    return Request(
        dataset=_choice("dataset", config, chosen),
        algo=_choice("algo", config, chosen),
        tuning=nested.get("tuning.name"),
        grid=nested["grid.key"],
        inner_folds=nested["grid.folds"],
        seed=config["seed"],
        large_downloads=config["download"] == "all",
    )


def _choice(group: str, config: dict[str, Any], chosen: dict[str, str | None]) -> dict[str, Any] | None:
    """A data set or method as its source and the changes to it."""
    given, name = config.get(group), chosen[group]
    if given is None or "source" in given:
        return given
    if name is None:
        raise InputError(
            f"{group}.{next(iter(given))} needs {group}=NAME; choose from: {', '.join(choices(group))}"
        )
    if name not in choices(group):  # from a folder given by --config-dir
        return {"source": given.get("_target_", "file"), "name": name} | given
    shipped = read_spec(group, name)
    return {"source": name} | {
        key: value for key, value in given.items() if (key, value) not in shipped.items()
    }


def _experiment_spec(config: dict[str, Any]) -> dict[str, Any]:
    spec = dict(config.get("experiment") or {})
    if "source" in spec:
        return read_spec("experiment", spec.pop("source")) | spec
    if "name" not in spec:
        raise InputError(
            f"name an experiment with experiment=NAME; choose from: {', '.join(choices('experiment'))}"
        )
    return spec


def _check_stored_runs(config: dict[str, Any]) -> None:
    """Refuse a damaged file before the work, not after it."""
    for folder, name in ((config["output"], "runs.csv"), (config["publish"], RECORDS)):
        if folder and Path(folder, name).exists():
            read_runs(Path(folder, name))


def _add_runs(runs: pd.DataFrame, path: Path) -> pd.DataFrame:
    runs, n_refused = add_runs(runs, path)
    if n_refused:
        display.note(f"{path} keeps its own rows for {n_refused:,} results, of which it has more good splits")
    return runs


def _render(experiments: list[Experiment], runs: pd.DataFrame, config: dict[str, Any]) -> None:
    names = [name for experiment in experiments for name in experiment.renders]
    folder = Path(config["publish"] or config["output"])
    if config["publish"]:
        runs = _add_runs(runs, folder / RECORDS)
    elif not len(runs):
        runs = read_runs(SHIPPED_RECORDS)
    if names:
        from ecb.report.render import render  # matplotlib is slow to import

        paths = [path for name in names for path in render(name, runs, folder)]
        display.note(f"wrote {len(paths)} files under {folder}: {', '.join(names)}")
