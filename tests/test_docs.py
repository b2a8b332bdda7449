"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from scripts import api
from tests.toy import blobs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(bash|python)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def write_plants(folder):
    X, truth, y = blobs(200, per_class=8)
    colours = np.random.default_rng(0).choice(["red", "green"], 200)
    plants = pd.DataFrame({"id": range(1, 201), "length": X[:, 0], "width": X[:, 1], "colour": colours})
    names = np.array(["oak", "ash", "elm", ""])
    plants.to_csv(folder / "new_plants.csv", index=False)
    plants.assign(species=names[y]).to_csv(folder / "plants.csv", index=False)
    plants.assign(species=names[truth]).to_csv(folder / "all_plants.csv", index=False)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    write_plants(tmp_path)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    environment["LOKY_MAX_CPU_COUNT"] = "1"  # workers would take longer to start than these examples to run
    for language, code in blocks(page):
        command = ["bash", "-ec", code] if language == "bash" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        assert "nothing to compare" not in done.stdout


@pytest.mark.parametrize("page", [*PAGES, ROOT / "results/README.md"], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_api_page_is_current():
    is_current = api.PAGE.read_text(encoding="utf-8") == api.page()
    assert is_current, "a public docstring or signature has changed; run make api"
