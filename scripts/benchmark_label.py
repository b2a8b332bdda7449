"""Time and peak memory of ecb-label on a large CSV file, beside pandas reading and rewriting it.

python scripts/benchmark_label.py --rows 5000000 --columns 18
python scripts/benchmark_label.py --covtype
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LABEL = "from ecb.cli.label import main; main()"
REWRITE = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"


def write_table(folder: Path, args: argparse.Namespace) -> None:
    """Write `in.csv`, with a few labels in the column `kind`, and every true class to `truth.npy`."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv

    from ecb.datasets import load

    rng = np.random.default_rng(0)
    if args.covtype:
        X, y = load("covtype")
    else:
        y = rng.integers(3, size=args.rows)
        X = rng.normal(0, 0.5, (3, args.columns))[y]
        X = (X + rng.standard_normal(X.shape)).round(4)
    hidden = np.ones(len(y), dtype=bool)
    hidden[rng.choice(len(y), args.labels, replace=False)] = False
    columns = {f"x{i}": X[:, i] for i in range(X.shape[1])}
    csv.write_csv(pa.table(columns | {"kind": pa.array(y, mask=hidden)}), folder / "in.csv")
    np.save(folder / "truth.npy", y)


def measure(title: str, code: str, *arguments: object) -> tuple[float, float]:
    """Run Python code in a process of its own, and return its wall and CPU seconds."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{title} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"== {title}: {wall:.1f} s, {cpu:.1f} CPU s, peak {peak / 1e9:.2f} GB", flush=True)
    return wall, cpu


def true_error(folder: Path) -> float:
    import numpy as np
    import pandas as pd

    result = pd.read_csv(folder / "out.csv", usecols=["kind", "predicted"])
    return (result["predicted"] != np.load(folder / "truth.npy"))[result["kind"].isna()].mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--columns", type=int, default=18)
    parser.add_argument("--labels", type=int, default=100)
    parser.add_argument("--covtype", action="store_true", help="use Covtype in place of generated rows")
    parser.add_argument("--algo", default="ecb_plus")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A child's peak memory starts at its parent's, so this process holds no data before measuring.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_table, (folder, args))
        source, output = folder / "in.csv", folder / "out.csv"
        print(f"== {source.stat().st_size / 1e6:,.0f} MB of CSV", flush=True)
        theirs = measure("pandas", REWRITE, source, output)
        ours = measure("ecb-label", LABEL, source, "--target", "kind", "-o", output, "--algo", args.algo)
        print(
            f"== ecb-label / pandas: {ours[0] / theirs[0]:.2f} in time, {ours[1] / theirs[1]:.2f} in CPU time"
        )
        print(f"== true error on the unlabelled rows: {true_error(folder):.1%}")


if __name__ == "__main__":
    main()
