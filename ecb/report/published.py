"""The paper's own figures, under our names for its data sets and methods. Always shown as quoted."""

from functools import cache
from pathlib import Path

import pandas as pd

from ecb.methods.specs import choices, read_spec

REFERENCE = Path(__file__).parents[1] / "reference"
SHIPPED_RECORDS = REFERENCE / "records.csv.gz"
PROTOCOLS = {"III": "transductive", "IV": "transductive", "VIII": "large_scale"}
# The paper's names that are not the title of one of our methods.
ALIASES = {"ClusterReg": "clusterreg", "Cluster-based": "ecb"}


def title(group: str, name: str) -> str:
    """How tables name a method (group "algo") or a data set. A user's own keeps its name."""
    return str(read_spec(group, name).get("title", name)) if name in choices(group) else name


@cache
def published() -> pd.DataFrame:
    """`published.csv` with `protocol`, numeric `labels`, and our `dataset` and `algo` names or "".

    The printed names are in `dataset_title` and `algorithm`.
    """
    table = pd.read_csv(
        REFERENCE / "published.csv",
        dtype={"labels": str},
        keep_default_na=False,
        na_values={"mean": [""], "std": [""]},
    )
    names = {group: {title(group, name): name for name in choices(group)} for group in ("dataset", "algo")}
    return table.assign(
        protocol=table["table"].map(PROTOCOLS).fillna("inductive"),
        labels=[float(text[:-1]) / 100 if text.endswith("%") else float(text) for text in table["labels"]],
        dataset_title=table["dataset"],
        dataset=table["dataset"].map(names["dataset"]).fillna(""),
        algo=table["algorithm"].map(names["algo"] | ALIASES).fillna(""),
    )
