"""A private cache of finished cells: one JSON record each, keyed by everything that decides it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ecb.files import atomic


@dataclass(frozen=True)
class Store:
    folder: Path

    def get(self, key: str) -> dict[str, Any] | None:
        """The cell's record, unless it is absent or damaged."""
        try:
            return json.loads(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, key: str, record: dict[str, Any]) -> None:
        with atomic(self._path(key)) as draft:
            draft.write_text(json.dumps(record), encoding="utf-8")

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.json"
