"""A user's own table: reading it, typing and encoding its columns, and writing it back."""

from ecb.datasets.table.benchmark import open_table_dataset
from ecb.datasets.table.encoding import make_encoder

__all__ = ["make_encoder", "open_table_dataset"]
