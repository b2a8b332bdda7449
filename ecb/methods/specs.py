"""Reading the YAML description of a method, data set or experiment."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf

from ecb.errors import InputError, unknown

CONF = Path(__file__).parents[1] / "conf"
OPENML = "openml:"


def choices(group: str) -> list[str]:
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


def is_file(source: str) -> bool:
    return source.endswith((".yaml", ".yml"))


def is_table_source(source: str) -> bool:
    """Whether a data set is given by its tables (a file, a folder or OpenML), and not by a description."""
    if is_file(source) or source in choices("dataset"):
        return False
    return source.startswith(OPENML) or bool(source and Path(source).expanduser().exists())


def read_spec(group: str, source: str) -> dict[str, Any]:
    """The keys of a shipped choice, or of a user's own YAML file."""
    if is_file(source):
        return {"name": Path(source).stem} | _read(Path(source))
    if source not in choices(group):
        raise unknown(group, source, choices(group))
    return deepcopy(_read_shipped(CONF / group / f"{source}.yaml"))


def describe_changes(base: Mapping[str, Any], changes: Mapping[str, Any]) -> str:
    """What sets a changed description apart, as "key=value ...". Its name and title do not."""
    changed = [key for key in changes if key not in base or base[key] != changes[key]]
    return " ".join(f"{key}={changes[key]}" for key in sorted(changed) if key not in ("name", "title"))


def _read(path: Path) -> dict[str, Any]:
    try:
        # OmegaConf, unlike plain YAML, reads 1e-4 as a number.
        spec = OmegaConf.to_container(OmegaConf.load(path))
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise InputError(f"cannot read {path}: {' '.join(str(error).split())}") from error
    if not isinstance(spec, dict):
        raise InputError(f"{path} must hold keys and values, such as 'name: mine'")
    return {str(key): value for key, value in spec.items()}


_read_shipped = cache(_read)
