import stat
import subprocess
import sys
from pathlib import Path

import pytest

from ecb.files import atomic

WRITER = """
import sys
from pathlib import Path
from ecb.files import atomic
with atomic(Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(draft, flush=True)
    sys.stdin.read()
"""


def write(path, text):
    with atomic(path) as draft:
        draft.write_text(text)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("bits", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_draft_is_private(tmp_path, bits):
    (path := tmp_path / "out.csv").write_text("old")
    path.chmod(bits)
    with atomic(path) as draft:
        draft.write_text("new")
        assert mode(draft.parent) == 0o700
    assert (path.read_text(), mode(path)) == ("new", bits)


def test_a_new_file_gets_the_usual_mode(tmp_path):
    write(tmp_path / "new", "")
    (tmp_path / "plain").touch()
    assert mode(tmp_path / "new") == mode(tmp_path / "plain")


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    write(path := tmp_path / "out.csv", "old")
    with pytest.raises(KeyboardInterrupt), atomic(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_draft_is_cleared_only_once_its_writer_is_dead(tmp_path):
    (own := tmp_path / ".0123abcd.out.csv").touch()
    command = [sys.executable, "-c", WRITER, tmp_path / "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
        draft = Path(writer.stdout.readline().strip())
        write(other := tmp_path / "other.csv", "")
        assert draft.read_text() == "half"
        writer.kill()
    write(other, "")
    assert set(tmp_path.iterdir()) == {own, other}


def test_drafts_of_one_process_leave_each_other_alone(tmp_path):
    with atomic(tmp_path / "first") as draft:
        draft.write_text("1")
        write(tmp_path / "second", "2")
    assert {path.read_text() for path in tmp_path.iterdir()} == {"1", "2"}
