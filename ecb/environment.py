"""The environment variables that say where downloads are kept and whether they are allowed."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Where downloads, parsed arrays and the vectors of embedded texts are kept."""
    return Path(os.environ.get("ECB_CACHE") or platformdirs.user_cache_dir("ecb-bench")).expanduser()


def is_offline() -> bool:
    return os.environ.get("ECB_OFFLINE", "").lower() not in ("", "0", "false")
