"""Wording an error or a note for a command, whose users write each setting in their own way."""

import shlex

from ecb.errors import InputError, Note, Spelling
from ecb.tables.options import SETTINGS


def flag(setting: str, value: str | None) -> str:
    """A setting as an option of `ecb-label`."""
    name = f"--{setting.replace('_', '-')}"
    if value is None:
        return name
    gap = "=" if value.startswith("-") else " "  # or else the value would pass for another option
    return f"{name}{gap}{shlex.quote(value)}"


def config_key(setting: str, value: str | None) -> str:
    """A setting as an override of `ecb-bench`."""
    group = "dataset." if setting in SETTINGS else ""
    return f"{group}{setting}={'...' if value is None else shlex.quote(value)}"


def worded(problem: object, spell: Spelling) -> str:
    """The text of an error or a note, with its remedy, if it has one, in that spelling."""
    if isinstance(problem, InputError | Note):
        return Note(problem.cause, problem.remedy).worded(spell)
    return str(problem)
