import os
import subprocess
import sys
import time

import numpy as np
import pytest

from ecb.datasets import fingerprint, load, open_dataset
from ecb.errors import InputError

CONTENT = b"1,2,0\n3,4,1\n5,6,0\n"


@pytest.fixture
def spec(toy, put):
    put(toy, CONTENT)
    return toy | {"format": "csv", "classes": [0, 1]}


def test_second_opening_maps_the_cache_without_parsing(spec):
    first = open_dataset(spec)
    second = open_dataset(spec, progress=lambda *_: pytest.fail("parsed again"))
    assert isinstance(second.X, np.memmap) and second.X.dtype == np.float32 and not second.X.flags.writeable
    assert second.X.tolist() == [[1, 2], [3, 4], [5, 6]] and second.y.tolist() == [0, 1, 0]
    assert first.fingerprint == second.fingerprint == fingerprint(second.X, second.y)


def test_edit_with_the_same_size_and_time_is_seen(spec, put):
    path = put(spec, CONTENT)
    status = path.stat()
    before = open_dataset(spec)
    time.sleep(0.03)  # File times advance in ticks.
    put(spec, CONTENT.replace(b"6", b"7"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    after = open_dataset(spec)
    assert (before.X.max(), after.X.max()) == (6, 7) and before.fingerprint != after.fingerprint
    with pytest.raises(InputError, match="fingerprint"):
        open_dataset(spec | {"fingerprint": before.fingerprint})


def test_changed_rule_is_seen(spec):
    open_dataset(spec)
    assert open_dataset(spec | {"classes": [1, 0]}).y.tolist() == [1, 0, 1]


@pytest.mark.parametrize("kept", [0, 10, -1])
def test_truncated_cache_is_rebuilt(spec, folders, kept):
    open_dataset(spec)
    (path,) = (folders.cache / "arrays").iterdir()
    path.write_bytes(path.read_bytes()[:kept])
    assert open_dataset(spec).X.sum() == 21


def test_killed_run_leaves_only_a_draft_which_is_removed_later(folders):
    code = (
        "import os; from ecb.datasets import *;"
        "open_dataset(read_spec('synthetic_susy') | {'rows': 70000}, progress=lambda *_: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    (draft,) = (folders.cache / "arrays").iterdir()
    X, _ = load("synthetic_susy", rows=70000)
    assert X[-1].all() and not draft.exists()


def test_unusable_cache_folder_gets_one_line(spec, folders):
    folders.cache.write_text("a file")
    with pytest.raises(InputError, match="set ECB_CACHE"):
        open_dataset(spec)
