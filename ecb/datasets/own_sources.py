"""A folder of tables, or a set on OpenML, as the files that `own_table` reads."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd
from pyarrow import parquet

from ecb.environment import cache_folder, is_offline
from ecb.errors import InputError, MissingDataError, Remedy
from ecb.files import atomic
from ecb.methods.specs import OPENML
from ecb.tables.writing import split_name

# Not .txt, which in a folder of data is more often a description than a table.
_TABLE_ENDINGS = (".csv", ".tsv", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods")
_HIDDEN = (".", "~$")  # the second marks Excel's lock files


def table_specs(spec: dict[str, Any]) -> list[dict[str, Any]]:
    """One description a table, for a description whose `path` is a file, a folder or `openml:ID`.

    Each has an absolute path, because workers may run in another folder.
    """
    if str(spec["path"]).startswith(OPENML):
        return [_openml_spec(spec)]
    path = Path(str(spec["path"])).expanduser().absolute()
    if not path.is_dir():
        return [spec | {"path": str(path)}]
    if spec.get("name"):
        raise InputError(f"the tables in {path} go by their files' names, so they cannot share a name")
    files = [file for file in sorted(path.iterdir()) if _is_table(file)]
    if not files:
        raise InputError(f"{path} holds no table: no file there ends in {', '.join(_TABLE_ENDINGS)}")
    stems = Counter(split_name(file)[0] for file in files)
    return [
        spec | {"path": str(file), "name": file.name if stems[split_name(file)[0]] > 1 else None}
        for file in files
    ]


def _is_table(path: Path) -> bool:
    _, ending = split_name(path)
    return path.is_file() and not path.name.startswith(_HIDDEN) and ending.lower().startswith(_TABLE_ENDINGS)


def _openml_spec(spec: dict[str, Any]) -> dict[str, Any]:
    number = spec["path"].removeprefix(OPENML)
    if not re.fullmatch("[1-9][0-9]*", number):
        raise InputError(f"{spec['path']!r} does not end in the number of an OpenML set, as {OPENML}61 does")
    path = cache_folder().absolute() / "openml" / f"{number}.parquet"
    if not path.is_file():
        _fetch(int(number), path)
    stored = parquet.read_schema(path).pandas_metadata["attributes"]
    target = spec.get("target") or stored["target"]
    if target is None:
        raise InputError(f"OpenML names no single target for set {number}", Remedy("name one with", "target"))
    name = spec.get("name") or f"{stored['name']} (OpenML {number})"
    return spec | {"path": str(path), "name": name, "target": target}


def _fetch(number: int, path: Path) -> None:
    """Keep the set as one file, which then serves every worker, and runs without a network."""
    from sklearn.datasets import fetch_openml

    if is_offline():
        raise MissingDataError(f"no data for OpenML set {number} (ECB_OFFLINE forbids downloads)")
    try:
        # The default parser fails under pandas 3.1 on categories that are numbers.
        fetched = fetch_openml(data_id=number, cache=False, parser="liac-arff")
    except (OSError, ValueError) as error:
        raise MissingDataError(f"no data for OpenML set {number} ({error})") from error
    if not isinstance(fetched.frame, pd.DataFrame):
        raise InputError(f"OpenML set {number} is sparse, and only tables can be read from there")
    target = fetched.target_names[0] if len(fetched.target_names) == 1 else None
    fetched.frame.attrs = {"name": fetched.details["name"], "target": target}
    with atomic(path) as draft:
        fetched.frame.to_parquet(draft, index=False)
