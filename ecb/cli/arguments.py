"""The command line of `ecb-bench`: its help, and its translation into Hydra's overrides."""

import os
import textwrap

from hydra.core.override_parser.types import Quote, QuotedString

from ecb.errors import InputError, unknown
from ecb.methods.specs import choices, is_table_source

GROUPS = ("experiment", "dataset", "algo", "tuning", "grid")
OPEN_GROUPS = ("experiment", "dataset", "algo")  # a user's own file may stand for a choice
PROTOCOLS = ("transductive", "inductive", "large_scale")
OPTIONS = {
    "output": "folder for the records and runs.csv (results/local)",
    "seed": "seed of the splits and the methods (0)",
    "workers": "processes that run cells (all cores)",
    "scheduler": "address of a Dask scheduler to run the cells on",
    "compare": "rivals: [svm,forest], or true for all shipped results (true for a method of your own)",
    "runs": "[FOLDER,FOLDER] compares finished runs, and runs nothing",
    "download": "'all' allows downloads over 100 MB (small)",
    "publish": "folder whose records, tables and figures this run updates",
    "recompute": "'all', or a 'sample' of the current published rows (sample for tables and figures)",
}
# Hydra's grammar would reject or reinterpret accents, brackets, commas and digits in these.
TEXT_KEYS = ("output", "publish", "scheduler", "dataset.path", "dataset.target", "dataset.name", "algo.name")
FLAGS_WITH_VALUE = ("--config-dir", "-cd", "--cfg", "-c", "--package", "-p", "--info", "-i")
USAGE = """\
Benchmark semi-supervised classifiers on the protocols of Soares, Chen and Yao (2018).

Examples:
  ecb-bench experiment=inductive algo=ecb
  ecb-bench experiment=transductive algo=ecb dataset=g241c tuning=cv output=my-run
  ecb-bench -m experiment=inductive dataset=wdbc algo=ecb algo.sigma=0.1,1 algo.n_estimators=20,50
  ecb-bench experiment=inductive dataset=wdbc algo=sklearn.naive_bayes.GaussianNB

Without dataset or algo, all of the experiment's run. Each of experiment, dataset and algo may be a
YAML file of your own, and takes settings: experiment.splits=3, experiment.labels=0.1, algo.sigma=1,
dataset=file dataset.path=FILE dataset.target=COLUMN. dataset=FOLDER takes every table in a folder, and
dataset=openml:61 a set from OpenML. -m sweeps over comma-separated values.
"""


def help_text() -> str:
    def section(items: dict[str, str]) -> str:
        lines = [
            textwrap.fill(text, 100, initial_indent=f"  {key:<12}", subsequent_indent=" " * 14)
            for key, text in items.items()
        ]
        return "\n".join(lines)

    groups = {group: ", ".join(choices(group)) for group in GROUPS}
    groups["experiment"] = ", ".join(_ordered_experiments())
    return f"{USAGE}\nChoices:\n{section(groups)}\n\nOptions (key=value):\n{section(OPTIONS)}\n"


def _ordered_experiments() -> list[str]:
    """The protocols, the tables, the figures, and then the others."""
    names = choices("experiment")
    tables, figures = ([name for name in names if name.startswith(start)] for start in ("table", "fig"))
    return list(dict.fromkeys([*PROTOCOLS, *tables, *figures, *names]))


def translate(arguments: list[str]) -> list[str]:
    """Check names before Hydra does, because it answers a mistyped key by offering to add it."""
    has_own_configs = any(argument.startswith(("--config-dir", "-cd")) for argument in arguments)
    flags, overrides = [], []
    for previous, argument in zip(["", *arguments], arguments, strict=False):
        if argument.startswith("-") or (previous in FLAGS_WITH_VALUE and "=" not in argument):
            flags.append(argument)
        else:
            overrides.append(
                _override(argument, has_own_configs, bool({"-m", "--multirun"} & set(arguments)))
            )
    return [*overrides, *flags]


def _override(argument: str, has_own_configs: bool, is_sweep: bool) -> str:
    key, equals, value = argument.partition("=")
    key = key.lstrip("+")
    root = key.replace("/", ".").partition(".")[0]
    if root == "hydra":
        return argument
    if not equals:
        raise InputError(f"{argument!r} is not of the form key=value; see ecb-bench --help")
    if root not in GROUPS and key not in OPTIONS:
        raise unknown("key", key, [*GROUPS, *OPTIONS])
    if key in TEXT_KEYS and not value.startswith(("'", '"')) and value != "null":
        return f"++{key}={_quote(value)}"
    if key == "runs":
        return f"++runs=[{','.join(map(_quote, _paths(value.removeprefix('[').removesuffix(']'))))}]"
    if key not in GROUPS:
        return f"++{key}={value}"
    return _choice_override(key, value, has_own_configs, is_sweep)


def _paths(value: str) -> list[str]:
    """A list split at its commas, unless it is one path that holds some."""
    is_one = os.access(value, os.F_OK)  # Path.exists raises on a list that is too long for a name
    return [value] if is_one else [part.strip(" '\"") for part in value.split(",")]


def _is_own(key: str, name: str) -> bool:
    """Whether a name stands for a user's file, class or tables, and not for a shipped choice."""
    if key not in OPEN_GROUPS or name in choices(key):
        return False
    return "." in name or (key == "dataset" and is_table_source(name))


def _choice_override(key: str, value: str, has_own_configs: bool, is_sweep: bool) -> str:
    names = _paths(value) if key == "dataset" else value.split(",")
    if len(names) > 1 and not is_sweep:
        raise InputError(f"add -m to run several values of {key}")
    for name in names:
        if not (_is_own(key, name) or has_own_configs or name in (*choices(key), "null") or "(" in name):
            raise unknown(key, name, choices(key))
    if any(_is_own(key, name) for name in names):
        return f"++{key}.source={','.join(map(_quote, names))}"
    return f"{key}={value}"


def _quote(text: str) -> str:
    return QuotedString(text.replace("${", "\\${"), Quote.single).with_quotes()
