"""A private cache of finished cells, keyed by everything that decides them.

The splits of one method on one set share a file, one JSON line each, because a file a cell is slow to read
back. Lines are only ever appended, so several runs may share a store. A line counts whole or not at all.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from ecb.bench.records import Outcome

_LINE = msgspec.json.Decoder(tuple[str, Outcome])


class Key(NamedTuple):
    stem: str  # a hash of all but the split
    split: str


@dataclass(frozen=True)
class Store:
    folder: Path

    def get(self, keys: Iterable[Key]) -> dict[Key, Outcome]:
        """The outcomes of those keys that have an undamaged one."""
        wanted = set(keys)
        stems = {key.stem for key in wanted}
        return {key: outcome for stem in stems for key, outcome in self._read(stem) if key in wanted}

    def put(self, key: Key, outcome: Outcome) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._path(key.stem).open("ab", buffering=0) as stream:
            # The line break comes first, so that it ends whatever a killed run left.
            stream.write(b"\n" + msgspec.json.encode((key.split, outcome)))

    def _read(self, stem: str) -> Iterator[tuple[Key, Outcome]]:
        with suppress(FileNotFoundError):
            for line in self._path(stem).read_bytes().splitlines():
                with suppress(msgspec.DecodeError, UnicodeError):
                    split, outcome = _LINE.decode(line)
                    yield Key(stem, split), outcome

    def _path(self, stem: str) -> Path:
        return self.folder / f"{stem}.jsonl"
