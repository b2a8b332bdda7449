import ast
import pickle
import re
from pathlib import Path

import ecb
from ecb.cli.wording import config_key, flag, worded
from ecb.errors import InputError, Note, Remedy


def test_each_user_reads_the_remedy_in_their_own_spelling():
    error = pickle.loads(pickle.dumps(InputError("--x is odd", Remedy("pass", "decimal", "point", "comma"))))
    assert str(error) == "--x is odd; pass decimal='point' or decimal='comma'"
    assert worded(error, flag) == "--x is odd; pass --decimal point or --decimal comma"
    assert worded(error, config_key) == "--x is odd; pass dataset.decimal=point or dataset.decimal=comma"


def test_values_can_be_pasted_into_a_shell():
    note = Note("odd", Remedy("pass", "unlabeled", "-1", "$(x) y", ""))
    assert worded(note, flag) == "odd; pass --unlabeled=-1 or --unlabeled '$(x) y' or --unlabeled ''"


def test_only_the_commands_spell_a_flag():
    package = Path(ecb.__file__).parent
    texts = [
        (path.name, node.value)
        for path in package.rglob("*.py")
        if path.parent != package / "cli"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert [(name, text) for name, text in texts if re.search(r"(^|[\s`])--[a-z]{3}", text)] == []
